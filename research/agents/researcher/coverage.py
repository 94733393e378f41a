"""What a run read, and what it did not, for the top of the report."""

from math import floor

from research.agents.common.dossier import Dossier
from research.agents.common.drafts import Reading
from research.agents.common.prompting import size_of
from research.agents.researcher.gathering import unread
from research.evidence.sources import Source
from research.flow.run import Run
from research.flow.sources import Sources
from research.messages import in_language
from research.report.report import Coverage, Report
from research.search.addresses import addresses_in
from research.search.types import Hit


def is_swept(sources: Sources, dossier: Dossier, file: Source) -> bool:
    return dossier.swept.issuperset(sources.passages_of(file)) and not parts_left_out(file)


def silent_files(sources: Sources, dossier: Dossier) -> list[str]:
    """The names of the files that the reader went through to the end, and kept nothing of."""
    useful = {passage.source for passage in dossier.kept}
    files = [one for one in dossier.documents.values() if one.kind == "file" and one.key not in useful]
    return [file.title for file in files if is_swept(sources, dossier, file)]


def reading_of(sources: Sources, dossier: Dossier) -> Reading | None:
    if not (files := [source for source in sources.values() if source.kind == "file"]):
        return None
    readable = all(file.status == "read" and not parts_left_out(file) for file in files)
    readable &= not sources.shortlist.unopened
    return Reading(
        files=len(files) + sources.shortlist.unopened,
        whole=readable and bool(dossier.whole),
        swept=readable and all(is_swept(sources, dossier, file) for file in files),
        silent=silent_files(sources, dossier),
    )


async def measure_coverage(run: Run, report: Report) -> Coverage:
    """Also gives each source its `seen`."""
    sources = run.sources
    met = [source for source in sources.values() if source.kind != "calculation"]
    for source in met:
        source.seen = floor(1000 * sources.share_seen(source)) / 1000
    files = [source for source in met if source.kind == "file"]
    pages = [source for source in met if source.kind == "page" and source.status == "read"]
    rest = [one for file in files for one in sources.passages_of(file) if one not in sources.seen]
    rest_tokens = size_of(rest) if run.has_model else 0
    price = await run.step("ladder/price", lambda: run.calls.token_price("reader"), float) if rest_tokens else 0
    silent = report.coverage.absent if report.coverage else []
    return Coverage(
        files=len(files) + sources.shortlist.unopened,
        unopened=sources.shortlist.unopened,
        whole_files=sum(file.seen == 1 and not parts_left_out(file) for file in files),
        files_seen=share_seen(files, sources.shortlist.unopened_characters),
        rows=sum(sources.rows_used.values()),
        pages=len(pages),
        pages_seen=share_seen(pages),
        searched=sum(source.status == "read" for source in met),
        rest_tokens=rest_tokens,
        rest_cost_usd=price * rest_tokens or None,
        absent=[name for name in silent if all(name != cited.title for cited in report.references)],
    )


def share_seen(sources: list[Source], unopened: int = 0) -> float:
    seen = sum((source.seen or 0) * len(source.content.text) for source in sources)
    return seen and seen / (unopened + sum(len(source.content.text) for source in sources))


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
