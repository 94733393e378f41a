"""From a question to a queued run, or to its answer in the cache."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils.translation import gettext as _

from research.config.configuration import Configuration, load_configuration
from research.flow.options import Options
from research.library.documents import drop_unused, store_upload
from research.models import Document, Query, RequestKey
from research.models.operation import COMMAND_LINE_OWNER
from research.refusals import WrongState
from research.runs import jobs
from research.runs.cache import cache_key, find_cached
from research.runs.request_keys import fingerprint, first_use
from research.runs.submission import (
    Submission,
    check_storage,
    check_workflow,
    checked_options,
    checked_question,
    context_of,
    with_scope,
)
from research.text.languages import detect
from research.usage import quotas
from research.usage.spending import allow_run

__all__ = ["Submission", "Submitted", "command_line_owner", "submit"]

# Threads that meet at SQLite's own lock sleep for up to 0.1 s between tries. Here each goes on as soon as it can.
ADMITTING = threading.Lock()


@dataclass(frozen=True)
class Submitted:
    query: Query
    cached: bool = False


def command_line_owner() -> User:
    return User.objects.get_or_create(username=COMMAND_LINE_OWNER, defaults={"is_active": False, "password": "!"})[0]


def submit(submission: Submission, configuration: Configuration | None = None) -> Submitted:
    """Raises `Refused`, or `SettingsError` when the portal's own settings are wrong."""
    configuration = configuration or load_configuration()
    question = checked_question(submission.question)
    submission = with_scope(submission)
    options = checked_options(submission, configuration)
    check_workflow(submission)
    check_storage(submission)
    stored: list[Document] = []
    try:
        for upload in submission.uploads:
            stored.append(store_upload(submission.owner, upload, beside=[*submission.documents, *stored]))
        # In a transaction we hold SQLite's lock already, and whoever holds this one may be waiting for that.
        with ADMITTING if connection.vendor == "sqlite" and not connection.in_atomic_block else nullcontext():
            documents = list(dict.fromkeys([*submission.documents, *stored]))
            return admit(submission, question, options, documents, configuration)
    finally:
        drop_unused(document.pk for document in stored)


@transaction.atomic
def admit(
    submission: Submission, question: str, options: Options, documents: list[Document], configuration: Configuration
) -> Submitted:
    owner, once, request = submission.owner, submission.idempotency_key, request_of(submission, question, options)
    quotas.lock_user(owner.pk)
    if first := first_use(owner, once, question, request):
        return Submitted(first.query, first.cached)
    if submission.watch and submission.watch.under_way():
        raise WrongState(_("The watch's last rerun is still under way."))
    query = Query(
        owner=owner,
        question=question,
        options=options.model_dump(mode="json"),
        language=options.language or detect(question),
        parent=submission.parent,
        repeats=submission.repeats,
        watched_by=submission.watch,
        scope=submission.scope.model_dump(mode="json", exclude_defaults=True),
        uses_index=submission.uses_index,
        changes=list(submission.changes),
        **context_of(submission),
    )
    query.cache_key = cache_key(query, documents, configuration)
    cached = None if submission.fresh else find_cached(owner, query.cache_key, configuration)
    if not cached:
        if not submission.inline:
            quotas.allow_new_run(owner.pk, configuration)
        allow_run(owner.pk, options, configuration)
        quotas.count_run(owner.pk)
        query.save(force_insert=True)
        query.documents.add(*documents)
        jobs.enqueue(query, inline=submission.inline)
    if once:
        RequestKey.objects.create(owner=owner, key=once, request=request, query=cached or query, cached=bool(cached))
    return Submitted(cached or query, cached=bool(cached))


def request_of(submission: Submission, question: str, options: Options) -> str:
    """The library may change between two tries of one request, so the files that it decides on do not count."""
    before = submission.repeats or submission.parent
    chosen = [] if submission.scope or before else submission.documents
    names = sorted([*(upload.name for upload in submission.uploads), *(file.name for file in chosen)])
    origins = [query and query.pk for query in (submission.parent, submission.repeats)]
    return fingerprint(question, options.model_dump(mode="json"), names, submission.scope.model_dump_json(), origins)
