"""What a follow-up keeps of the query that it follows."""

from dataclasses import replace

from research.flow.options import Options
from research.runs.submit import Submission


def inheriting(submission: Submission) -> Submission:
    """With its parent's files, filters and language, wherever it sets none of its own."""
    parent, documents = submission.parent, submission.documents
    if parent is None:
        return submission
    earlier, given = Options.model_validate(parent.options), submission.options.model_dump(exclude_unset=True)
    kept = {"language", "no_model"}
    # Leave to use the web was given for the earlier files, not for new ones.
    if not (submission.uploads or documents or submission.options.no_search):
        kept |= {"web", "search_with_file_text"}
        # The answer may be in a file that the report did not cite. A colleague has only what it did cite.
        if submission.owner.pk == parent.owner_id:
            documents = list(parent.documents.defer("data", "content"))
    filters = earlier.filters.model_dump() | given.get("filters", {})
    options = Options.model_validate(earlier.model_dump(include=kept) | given | {"filters": filters})
    return replace(submission, options=options, documents=documents)
