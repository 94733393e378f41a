"""What someone asks for, and all that it is checked for before it is admitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from research.config.configuration import Configuration, configured_workflows
from research.config.tool_servers import servers_for
from research.flow.options import MAX_QUESTION_CHARACTERS, Options
from research.library.changes import NOT_LENT, files_now, scope_now
from research.library.collections import collections_of
from research.library.documents import Upload
from research.library.scopes import Scope, all_files, files_in
from research.library.storage import storage_of
from research.models import Document, Query, Watch
from research.reading.text import clean, one_line
from research.refusals import Refused, blaming
from research.report.columns import checked_columns
from research.runs.earlier import legacy_of, origin_of
from research.runs.loans import may_follow
from research.search.addresses import clean_domain
from research.search.types import Filters
from research.text.languages import clean_language
from research.workflows.catalogue import check_installed, find
from research.workflows.coding.ordering import check_agent
from research.workflows.faults import BadWorkflow


@dataclass(frozen=True)
class Submission:
    owner: User
    question: str
    options: Options = field(default_factory=Options)
    uploads: Sequence[Upload] = ()
    # Files that the owner already has here.
    documents: Sequence[Document] = ()
    # The libraries, or the parts of them, whose files it takes too.
    scope: Scope = field(default_factory=Scope)
    parent: Query | None = None
    # The query that this runs again, perhaps in other words.
    repeats: Query | None = None
    # The watch that asks for it.
    watch: Watch | None = None
    # How the files differ from those of the query before it.
    changes: Sequence[str] = ()
    fresh: bool = False
    # Sending one key twice gives the first query again, so that a double click starts one run.
    idempotency_key: str = ""
    # The caller runs it, outside the queue and the quotas.
    inline: bool = False
    # It comes from a page, so a person will see it if the run waits.
    attended: bool = False
    # Not the caller's choice: the scope holds more files than a run takes.
    uses_index: bool = False


def context_of(submission: Submission) -> dict[str, str]:
    """What a follow-up keeps of its parent, which may be deleted before it."""
    parent, repeats = submission.parent, submission.repeats
    if parent is None:
        return {"follows": repeats.follows, "earlier_question": repeats.earlier_question} if repeats else {}
    private = not (parent.options.get("web") or parent.options.get("no_search"))
    keeps_question = parent.owner_id == submission.owner.pk or not private
    return {
        "follows": Query.Follows.FILES if private else Query.Follows.REPORT,
        "earlier_question": parent.question if keeps_question else "",
    }


def checked_question(text: str) -> str:
    if len(text) > MAX_QUESTION_CHARACTERS:
        message = _("The question has %(count)s characters, and the limit is %(limit)s. Attach long text as a file.")
        raise Refused(message % {"count": f"{len(text):,}", "limit": f"{MAX_QUESTION_CHARACTERS:,}"}, "question")
    question = clean(text).strip()
    if not any(character.isalnum() for character in question):
        raise Refused(_("The question is empty. Write what you want to know."), "question")
    return question


def with_scope(submission: Submission) -> Submission:
    """The scope's files join its documents, if a run can take them all. Otherwise the index will choose."""
    scope, before = submission.scope, submission.repeats or submission.parent
    if not scope:
        if scope.is_narrowed:
            raise Refused(_("A folder, kind or date narrows a library or a collection. Choose one."), "library")
        return submission
    if not (files_in(submission.owner, scope).exists() or (before and scope == scope_now(before))):
        if scope.is_narrowed:
            raise Refused(_("No file is of that folder, kind and date."), "library")
        if scope.library:
            raise Refused(_("Your library is empty. Add files to it first."), "library")
        raise Refused(_("The collection is empty. Add files to it first."), "collections")
    most = submission.options.most_files
    documents = all_files(submission.owner, scope, submission.documents, most - len(submission.uploads))
    if documents is not None:
        return replace(submission, documents=documents)
    if submission.options.columns:
        message = _("A grid has at most %(limit)d rows. Narrow the files by folder, kind or date.")
        raise Refused(message % {"limit": most}, "library")
    return replace(submission, uses_index=True)


def check_storage(submission: Submission) -> None:
    if submission.uploads and not submission.inline:
        storage = storage_of(submission.owner)
        for upload in submission.uploads:
            storage.take(upload.name, upload.size)


def checked_options(submission: Submission, configuration: Configuration) -> Options:
    options, files = with_checked_columns(submission), len(submission.uploads) + len(submission.documents)
    if files > options.most_files:
        message = _("That is %(count)d files, and a run takes at most %(limit)d.")
        raise Refused(message % {"count": files, "limit": options.most_files}, "files")
    check_servers(submission, configuration)
    # Servers that are named keep a question off the web, as files do.
    files += submission.uses_index + len(options.servers or ())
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
    with blaming("language"):
        language = options.language and clean_language(options.language)
    # A question without files goes to the web, unless it repeats or follows one that stayed off it.
    stays_off = submission.repeats or context_of(submission).get("follows") == Query.Follows.FILES
    web = options.web or not (files or options.no_search or stays_off)
    # Nothing of a checked report goes to a search, nor by a follow-up unless its user says so.
    web = web and not options.factcheck
    check_legacy(submission, has_more=bool(web or files or options.no_search or options.factcheck))
    checked = {"language": language, "filters": checked_filters(options.filters), "web": web, "further_reads": 0}
    return options.model_copy(update=checked)


def check_servers(submission: Submission, configuration: Configuration) -> None:
    """One that the user may not use is as unknown as one that is not there."""
    known = [server.name for server in servers_for(submission.owner, submission.options, configuration)]
    if unknown := [name for name in submission.options.servers or () if name not in known]:
        raise Refused(_("There is no MCP server called “%(name)s” that you may use.") % {"name": unknown[0]}, "servers")


def with_checked_columns(submission: Submission) -> Options:
    options, has_files = submission.options, bool(submission.uploads or submission.documents)
    with blaming("columns"):
        columns = checked_columns(options.columns)
    if columns and not has_files:
        raise Refused(why_no_rows(submission.repeats), "columns")
    if columns and (options.web or options.servers or options.workflow):
        raise Refused(_("A grid is answered from its files alone, without the web or a workflow."), "columns")
    # A watch pays only for the files that have changed.
    afresh = submission.fresh and has_files and not submission.watch
    return options.model_copy(update={"columns": columns, "afresh": afresh, "attended": submission.attended})


def why_no_rows(before: Query | None) -> str:
    if before and not ((now := files_now(before)).files or files_in(before.owner, now.scope).exists()):
        if NOT_LENT in now.changes:
            return _("This grid's files are no longer shared with you.")
        if before.options.get("columns"):
            return _("This grid's files have been removed.")
    return _("A grid has a row for each file. Add files, or leave the columns out.")


def check_legacy(submission: Submission, *, has_more: bool) -> None:
    """What it takes from an earlier report must be enough to go on, and must stay where its owner keeps it."""
    parent, options = submission.parent, submission.options
    if parent and not may_follow(submission.owner, parent):
        raise Refused(_("Only a query's owner and its editors can follow it up."), "parent")
    legacy = legacy_of(origin_of(parent, submission.repeats), submission.owner)
    # To a watch, that its files are gone is news.
    if not (has_more or legacy.keys or submission.watch):
        message = _("The files that this was asked of are gone or no longer shared. Choose others, or add the web.")
        raise Refused(message, "question")
    lenders = {one for one in legacy.lenders.values() if isinstance(one, Query)}
    shared = {one.pk for one in legacy.lenders.values() if not isinstance(one, Query)}
    shared |= {
        *submission.scope.collections,
        *(file.collection_id for file in submission.documents if file.collection_id),
    }
    if options.search_with_file_text and shared - {one.pk for one in collections_of(submission.owner, managed=True)}:
        raise Refused(_("Only a collection's managers can let searches use text from it."), "search_with_file_text")
    if parent and parent.owner_id != submission.owner.pk and parent.documents.exists():
        lenders.add(parent)
    allowed = all(one.options.get("web") and one.options.get("search_with_file_text") for one in lenders)
    if options.search_with_file_text and not allowed:
        raise Refused(_("Only their owner can let searches use text from these files."), "search_with_file_text")


def check_workflow(submission: Submission) -> None:
    """Only a command that runs the query itself may name a file."""
    options = submission.options
    try:
        check_agent(options, from_command=submission.inline)
        if submission.inline and options.workflow:
            find(options.workflow, configured_workflows(), files=True).parse(options.arguments)
        else:
            check_installed(options.workflow, options.arguments, configured_workflows())
    except BadWorkflow as error:
        raise Refused(str(error), error.field) from error


def checked_filters(filters: Filters) -> Filters:
    def domains(name: str) -> tuple[str, ...]:
        with blaming(name):
            return tuple(sorted({clean_domain(text) for text in getattr(filters, name)}))

    def words(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({one_line(word).lower() for word in given} - {""}))

    return Filters(
        when=filters.when,
        allow_domains=domains("allow_domains"),
        deny_domains=domains("deny_domains"),
        include=words(filters.include),
        exclude=words(filters.exclude),
    )
