"""From a question to a queued run, or to its answer in the cache."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils.translation import gettext as _

from research.errors import SettingsError
from research.evidence.languages import clean_language, detect
from research.flow.options import MAX_QUESTION_CHARACTERS, Options
from research.models import Document, Query
from research.reading.text import clean, one_line
from research.reading.types import MAX_FILES
from research.runs import jobs, quotas
from research.runs.cache import cache_key, find_cached
from research.runs.configuration import Configuration, configured_workflows, load_configuration
from research.runs.documents import Upload, drop_unused, store_upload
from research.runs.refusals import Refused
from research.search.addresses import clean_domain
from research.search.types import Filters
from research.workflows.catalogue import check_installed, find
from research.workflows.faults import BadWorkflow

# No one can sign up under this name, since usernames have no spaces.
COMMAND_LINE_OWNER = "command line"
# Threads that meet at SQLite's own lock sleep for up to 0.1 s between tries. Here each goes on as soon as it can.
ADMITTING = threading.Lock()


@dataclass(frozen=True)
class Submission:
    owner: User
    question: str
    options: Options = field(default_factory=Options)
    uploads: Sequence[Upload] = ()
    # Files that the owner already has here.
    documents: Sequence[Document] = ()
    parent: Query | None = None
    fresh: bool = False
    # Sending one key twice gives the first query again, so that a double click starts one run.
    idempotency_key: str = ""
    # The caller runs it, outside the queue and the quotas.
    inline: bool = False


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
    options = checked_options(submission, configuration)
    check_workflow(submission)
    stored: list[Document] = []
    try:
        stored.extend(store_upload(submission.owner, upload) for upload in submission.uploads)
        with ADMITTING if connection.vendor == "sqlite" else nullcontext():
            return admit(submission, question, options, [*submission.documents, *stored], configuration)
    finally:
        drop_unused(document.pk for document in stored)


def submit_again(query: Query) -> Submitted:
    return submit(repeating(query))


def repeating(query: Query, *, web: bool = False, no_search: bool = False) -> Submission:
    """An earlier question with its options and files, past the caches. It may turn to the web, or do without search."""
    changes = {"web": web, "no_search": no_search} if web or no_search else {}
    options = Options.model_validate({**query.options, **changes})
    documents = [] if options.no_search else list(query.documents.defer("data", "content"))
    return Submission(query.owner, query.question, options, documents=documents, parent=query.parent, fresh=True)


@transaction.atomic
def admit(
    submission: Submission, question: str, options: Options, documents: list[Document], configuration: Configuration
) -> Submitted:
    owner, once = submission.owner, submission.idempotency_key
    quotas.lock_user(owner.pk)
    if once and (first := Query.objects.filter(owner=owner, idempotency_key=once).first()):
        return Submitted(first)
    key = cache_key(question, options, documents, submission.parent, configuration)
    if not submission.fresh and (cached := find_cached(owner, key, configuration)):
        return Submitted(cached, cached=True)
    if not submission.inline:
        quotas.allow_new_run(owner.pk, configuration)
    quotas.count_run(owner.pk)
    query = Query.objects.create(
        owner=owner,
        question=question,
        options=options.model_dump(mode="json"),
        language=options.language or detect(question),
        parent=submission.parent,
        cache_key=key,
        idempotency_key=once,
    )
    query.documents.add(*documents)
    jobs.enqueue(query, inline=submission.inline)
    return Submitted(query)


def checked_question(text: str) -> str:
    if len(text) > MAX_QUESTION_CHARACTERS:
        message = _("The question has %(count)s characters, and the limit is %(limit)s. Attach long text as a file.")
        raise Refused(message % {"count": f"{len(text):,}", "limit": f"{MAX_QUESTION_CHARACTERS:,}"}, "question")
    question = clean(text).strip()
    if not any(character.isalnum() for character in question):
        raise Refused(_("The question is empty. Write what you want to know."), "question")
    return question


def checked_options(submission: Submission, configuration: Configuration) -> Options:
    options, files = submission.options, len(submission.uploads) + len(submission.documents)
    if files > MAX_FILES:
        message = _("That is %(count)d files, and a run takes at most %(limit)d.")
        raise Refused(message % {"count": files, "limit": MAX_FILES}, "files")
    if options.no_search and (files or options.web):
        raise Refused(
            _("An answer without search uses neither files nor the web. Choose one or the other."), "no_search"
        )
    if options.no_search and (options.no_model or not configuration.model.configured):
        message = _(
            "An answer without search needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
        )
        raise Refused(message, "no_search")
    if submission.parent and not submission.parent.report_id:
        raise Refused(_("A follow-up starts from a report, and that query has none."), "parent")
    try:
        language = options.language and clean_language(options.language)
    except SettingsError as error:
        raise Refused(str(error), "language") from error
    # Without files of its own, a follow-up to a report on files alone stays off the web unless it is told otherwise.
    inherited = Options.model_validate(submission.parent.options) if submission.parent else None
    web = options.web or not (
        files or options.no_search or (inherited and not inherited.web and not inherited.no_search)
    )
    return options.model_copy(update={"language": language, "filters": checked_filters(options.filters), "web": web})


def check_workflow(submission: Submission) -> None:
    """Only a command that runs the query itself may name a file."""
    options = submission.options
    try:
        if submission.inline and options.workflow:
            find(options.workflow, configured_workflows(), files=True).parse(options.arguments)
        else:
            check_installed(options.workflow, options.arguments, configured_workflows())
    except BadWorkflow as error:
        raise Refused(str(error), error.field) from error


def checked_filters(filters: Filters) -> Filters:
    def domains(name: str) -> tuple[str, ...]:
        try:
            return tuple(sorted({clean_domain(text) for text in getattr(filters, name)}))
        except SettingsError as error:
            raise Refused(str(error), name) from error

    def words(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({one_line(word).lower() for word in given} - {""}))

    return Filters(
        when=filters.when,
        allow_domains=domains("allow_domains"),
        deny_domains=domains("deny_domains"),
        include=words(filters.include),
        exclude=words(filters.exclude),
    )
