"""A watch's reruns: asking for one, on time or at once, and keeping what it found."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django_q.models import Schedule

from research import chores
from research.agents.watcher.updating import Updated
from research.config.configuration import load_configuration
from research.db.database import in_database
from research.errors import ResearchError
from research.evidence.sources import digest_in
from research.library.changes import files_now
from research.messages import counted, msg
from research.models import Image, Job, Loan, Notification, Query, Watch
from research.models.operation import COMMAND_LINE_OWNER
from research.refusals import Refused, WrongState
from research.runs import control
from research.runs.follow_ups import repeating
from research.runs.loans import WITHHELD, is_withheld
from research.runs.results import stored_report
from research.runs.submit import submit
from research.runs.telling import tell
from research.runs.watched import left_this_month, note_failure, note_success, pause
from research.usage.spending import still_needed
from research.watches.baseline import baseline_of
from research.watches.keeping import next_run

STILL_FRESH = timedelta(hours=1)
UNCHANGED_KEPT = 7
NOTHING_REACHED = msg("None of the cited sources could be reached.")


class Halted(Refused):
    """Trying again tomorrow would not help."""


def rerun(watch: Watch, *, inline: bool = False) -> Query:
    """Raises `Refused`, as when the last one is still under way."""
    earlier, owner, configuration = baseline_of(watch), watch.query.owner, load_configuration()
    if not (owner.is_active or owner.username == COMMAND_LINE_OWNER):
        raise Halted(msg("Its owner's account was switched off."))
    if is_withheld(earlier, owner):
        raise Halted(WITHHELD)
    submission = repeating(earlier)
    options = submission.options.model_copy(update={"review": False})
    # The index of a large library might not choose them again, and they would seem to be gone.
    cited = files_now(earlier, only=set(map(digest_in, stored_report(earlier).numbers()))).files
    documents = list(dict.fromkeys([*submission.documents, *cited]))
    if (needed := still_needed(options, 0, configuration)) > (left := left_this_month(watch, configuration.model)):
        raise Halted(
            msg(
                "Only $%(left).2f is left of this watch's limit of $%(limit).2f a month, "
                "and a new report needs about $%(needed).2f. Raise the limit, or resume it next month.",
                left=left,
                limit=watch.monthly_cost_usd,
                needed=max(needed, 0.01),
            )
        )
    submission = replace(submission, options=options, documents=documents, watch=watch, inline=inline)
    return submit(submission, configuration).query


def job_for_command(watch: Watch) -> Job:
    """It goes on with a rerun that was cut off or still waits, unless what that one has read is stale by now."""
    if last := watch.under_way():
        if last.created > timezone.now() - STILL_FRESH:
            return control.retry(last, inline=True)
        control.cancel(last)
    return rerun(watch, inline=True).jobs.get()


def ask_for_due() -> None:
    """However many times were missed, and however many machines look, each becomes one chore."""
    for watch in (
        Watch.objects.filter(schedule__next_run__lte=timezone.now()).select_related("schedule").defer("memory")
    ):
        assert watch.schedule
        due = watch.schedule.next_run
        with transaction.atomic():
            if Schedule.objects.filter(pk=watch.schedule_id, next_run=due).update(next_run=next_run(watch)):
                chores.ask_for(Job.WATCH, f"{watch.pk} {due.isoformat()}")


async def start_rerun(subject: str) -> None:
    watch_id, due = subject.split()
    await in_database(when_due, int(watch_id), due)


def when_due(watch_id: int, due: str) -> None:
    """After a kill it may come again."""
    watch = Watch.objects.defer("memory").filter(pk=watch_id, schedule__isnull=False).first()
    if watch is None:
        return
    if watch.reruns.filter(created__gte=max(datetime.fromisoformat(due), timezone.now() - STILL_FRESH)).exists():
        return
    try:
        rerun(watch)
    except Halted as error:
        with transaction.atomic():
            pause(watch, str(error))
    except WrongState:
        # The last one is still under way.
        return
    except ResearchError as error:
        with transaction.atomic():
            note_failure(watch.pk, str(error))


def keep_outcome(query: Query, updated: Updated) -> None:
    """In the transaction that stores its report."""
    watch, update = Watch.objects.defer("memory").filter(pk=query.watched_by_id or 0).first(), updated.report.update
    if not (watch and update):
        return
    earlier = baseline_of(watch, besides=query)
    Watch.objects.filter(pk=watch.pk).update(memory=updated.memory.model_dump(mode="json"))
    if updated.blind:
        note_failure(watch.pk, NOTHING_REACHED)
    else:
        note_success(watch.pk)
    drop_unchanged(watch)
    # It quotes the earlier report's sources, and so is open only to those who may see them.
    lent = earlier.loans.filter(cited=True).values("source", "lender_id", "collection_id")
    Loan.objects.bulk_create((Loan(query=query, **loan) for loan in lent), ignore_conflicts=True)
    if update.changes:
        detail = counted("%(count)s change", "%(count)s changes", len(update.changes))
        tell(query.owner_id, Notification.Kind.CHANGE, query, detail)
        return
    Query.objects.filter(pk=query.pk).update(unchanged=True, cache_key="", repeats=earlier)
    shown = Image.objects.filter(query=earlier, name__in=[image.name for image in updated.report.images])
    copies = (Image(query=query, name=image.name, data=image.data) for image in shown)
    Image.objects.bulk_create(copies, ignore_conflicts=True)


def drop_unchanged(watch: Watch) -> None:
    """Older reruns that found nothing. One stays if it was put to use, or while its cost counts against the limit."""
    older = list(watch.reruns.filter(unchanged=True).values_list("pk", flat=True))[UNCHANGED_KEPT - 1 :]
    unused = dict.fromkeys(["share_token", "members", "comments", "follow_ups", "turns", "podcast"])
    idle = Query.objects.filter(pk__in=older, title="", **unused)
    idle.filter(Q(call_count=0) | Q(created__lt=timezone.now() - timedelta(days=31)), report__version=1).delete()
