"""What a user gave a run that it did not read, for the top of the report."""

from research.agents.researcher.gathering import unread
from research.evidence.sources import Source
from research.flow.run import Run
from research.messages import in_language
from research.search.addresses import addresses_in
from research.search.types import Hit


def unread_lines(run: Run) -> list[str]:
    """Files, and addresses in the question, with those that share a cause on one line. Then parts of files."""
    named = {unread(run, Hit(url=address, title="")).key for address in addresses_in(run.question)}
    given = [source for source in run.sources.values() if source.kind == "file" or source.key in named]
    by_cause: dict[str, list[str]] = {}
    for source in given:
        if source.status != "read":
            by_cause.setdefault(in_language(source.reason or "", run.language), []).append(source.url or source.title)
    parts = [in_language(part, run.language) for source in given for part in parts_left_out(source)]
    return [*(f"{', '.join(names)}: {cause}" for cause, names in by_cause.items()), *dict.fromkeys(parts)]


def parts_left_out(source: Source) -> list[str]:
    """A table's own warnings are about how to calculate with it."""
    advice = {warning for table in source.content.tables for warning in table.warnings}
    return [warning for warning in source.content.warnings if warning not in advice]
