"""Cells that an earlier grid has paid for, or that its user has corrected or reviewed."""

from collections.abc import Iterator

from research.agents.grid.cost import maker_for
from research.evidence.sources import Source, digest_in
from research.flow.run import Run
from research.report.columns import Column
from research.report.grids import is_kept
from research.report.report import Citation, Grid, Sentence

# By the file's key, then by the column as a line.
Known = dict[str, dict[str, Sentence]]


async def maker_of(run: Run) -> str:
    model = (run.services.model.base_url, await run.calls.models.model_for("reader")) if run.has_model else None
    return maker_for(model, run.language, " ".join([run.question, *run.remarks]))


async def known_cells(run: Run, grid: Grid, files: list[Source]) -> Known:
    known: Known = {}
    met = set[tuple[str, Column]]()
    for earlier in await run.services.earlier_grids():
        is_alike = earlier.maker == grid.maker and not run.options.afresh
        for file, key, row in rows_for(files, earlier):
            is_whole, own = is_alike and key not in earlier.unfinished, known.setdefault(file.key, {})
            for column, cell in zip(earlier.columns, row[1:], strict=True):
                # A mark that was taken back must not return from an older grid.
                unmarked = cell.reviewed and (file.key, column) in met
                offered = cell.model_copy(update={"reviewed": False}) if unmarked else cell
                taken = own.get(str(column))
                is_better = not taken or (cell.edited and not taken.edited)
                if is_better and column in grid.columns and is_kept(offered, is_whole=is_whole):
                    own[str(column)] = moved(offered, file)
                met.add((file.key, column))
    return known


def rows_for(files: list[Source], earlier: Grid) -> Iterator[tuple[Source, str, list[Sentence]]]:
    """A file is known by its bytes. Among copies, each has its own corrections, so there its name decides."""
    rows: dict[str, list[tuple[str, list[Sentence]]]] = {}
    for key, row in zip(earlier.files, earlier.rows, strict=True):
        rows.setdefault(digest_in(key), []).append((key, row))
    for file in files:
        if copies := rows.get(digest_in(file.key)):
            yield file, *next(((key, row) for key, row in copies if row[0].text == file.title), copies[0])


def moved(cell: Sentence, file: Source) -> Sentence:
    """A newer parser may have shifted the quoted words, or read them otherwise."""
    citations = [new for citation in cell.citations if (new := located(citation, file))]
    doubt = {"verdict": "unchecked", "reason": ""} if len(citations) < len(cell.citations) else {}
    return cell.model_copy(update={"citations": citations, **doubt})


def located(citation: Citation, file: Source) -> Citation | None:
    text, quote = file.content.text, citation.quote
    start = citation.start if text.startswith(quote, citation.start) else text.find(quote)
    place = {"source": file.key, "start": start, "end": start + len(quote)}
    return citation.model_copy(update=place) if start >= 0 else None
