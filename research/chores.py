"""Jobs without a query, such as indexing. They share the runs' queue, leases and recovery, but no user's quota."""

from datetime import timedelta

from django.db.models.functions import Now

from research.models import Job


def ask_for(kind: str, subject: str = "", *, after: timedelta = timedelta(0)) -> None:
    """A chore waits once for each subject, however often it is asked for. One that is under way is done once more.

    That is also how a chore goes on later, or tries again. Workers find it by themselves within a moment.
    """
    # SQLite compares times as text, and a sum has more digits, which would put it after the present.
    due = Now() + after if after else Now()
    Job.objects.update_or_create(query=None, kind=kind, subject=subject, defaults={"due": due, "error": ""})
