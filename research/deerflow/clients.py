"""Go DeerFlow's clients ask with a GET, which browsers repeat by themselves. Asking again must not pay again."""

from django.contrib.auth.models import User
from django.db import transaction

from research.config.configuration import load_configuration
from research.models import Query, Status
from research.runs.cache import cache_key
from research.runs.submission import checked_options, checked_question
from research.runs.submit import Submission, submit
from research.usage import quotas


@transaction.atomic
def join_or_submit(owner: User, text: str) -> Query:
    """The run of this question that is under way, cached or imported; failing those, a new one."""
    question, configuration = checked_question(text), load_configuration()
    submission = Submission(owner, question)
    options = checked_options(submission, configuration).model_dump(mode="json")
    key = cache_key(Query(owner=owner, question=question, options=options), [], configuration)
    quotas.lock_user(owner.pk)
    if under_way := owner.queries.filter(cache_key=key, status__in=[Status.QUEUED, Status.RUNNING]).first():
        return under_way
    # These clients open an entry of their history by asking its question.
    latest = owner.queries.filter(question=question, report__isnull=False).first()
    if latest and "deerflow_folder" in latest.options:
        return latest
    return submit(submission, configuration).query
