"""What a follow-up or a rerun keeps of the query before it. Neither reaches further unless its user says so."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from research.evidence.sources import digest_in
from research.flow.options import Options
from research.library.changes import FilesNow, files_now
from research.models import Document, Query
from research.refusals import WrongState
from research.report.columns import Column
from research.runs.loans import may_follow
from research.runs.submit import Submission, Submitted, submit


def inheriting(submission: Submission) -> Submission:
    """With its parent's files, filters and language, wherever it sets none of its own."""
    parent = submission.parent
    if parent is None:
        return submission
    earlier, given = Options.model_validate(parent.options), submission.options.model_dump(exclude_unset=True)
    # An example does without a model so that it costs nothing, which was not the user's choice.
    kept = {"language"} if earlier.example else {"language", "no_model"}
    has_files = bool(submission.uploads or submission.documents or submission.scope or submission.scope.is_narrowed)
    # Leave to use the web was given for the earlier files, not for new ones.
    same_sources = not (has_files or submission.options.no_search or submission.options.columns)
    if earlier.web and same_sources:
        kept |= {"web", "search_with_file_text"} if submission.owner.pk == parent.owner_id else {"web"}
    if not earlier.servers or (same_sources and submission.owner.pk == parent.owner_id):
        kept.add("servers")
    filters = earlier.filters.model_dump() | given.get("filters", {})
    options = Options.model_validate(earlier.model_dump(include=kept) | given | {"filters": filters})
    # A colleague borrows the files that the report cites, and gets no others.
    if submission.owner.pk != parent.owner_id or options.no_search:
        return replace(submission, options=options)
    # The answer may be in a file that the report did not cite.
    cited = parent.sources.filter(kind="file", content__isnull=False).values_list("key", flat=True)
    now = files_now(parent, only=set(map(digest_in, cited)) if has_files else None)
    return replace(
        submission,
        options=options,
        documents=list(dict.fromkeys([*submission.documents, *now.files])),
        scope=submission.scope if has_files else now.scope,
        changes=now.changes,
    )


def repeating(query: Query, *, web: bool = False, no_search: bool = False) -> Submission:
    """An earlier question with its options and files, past the caches. It may turn to the web, or do without search."""
    if (web or no_search) and query.options.get("factcheck"):
        raise WrongState(_("A check reads only the sources that its report cites."))
    changes = {"web": web, "no_search": no_search, "columns": []} if web or no_search else {}
    options = Options.model_validate({**query.options, **changes, **({"servers": None} if no_search else {})})
    now = FilesNow() if options.no_search else files_now(query)
    return Submission(
        query.owner,
        query.question,
        options,
        documents=now.files,
        parent=parent_of(query),
        repeats=query,
        scope=now.scope,
        changes=now.changes,
        fresh=True,
    )


def extending(query: Query, columns: Sequence[Column], files: Sequence[Document]) -> Submission:
    """A grid with more in it. The cells that it has are not paid for again."""
    again = repeating(query)
    if not again.options.columns:
        raise WrongState(_("This report has no grid."))
    options = again.options.model_copy(update={"columns": (*again.options.columns, *columns)})
    return replace(again, options=options, documents=list(dict.fromkeys([*again.documents, *files])), fresh=False)


def parent_of(query: Query) -> Query | None:
    """If its owner may still follow it up."""
    return query.parent if query.parent and may_follow(query.owner, query.parent) else None


def submit_again(query: Query) -> Submitted:
    return submit(repeating(query))
