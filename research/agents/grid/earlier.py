"""Cells that an earlier grid has paid for, or that its user has corrected or reviewed."""

import hashlib
import json

from research.evidence.sources import Source, digest_in
from research.flow.run import Run
from research.reading.version import parser_version
from research.report.grids import kept_cells
from research.report.report import Citation, Grid, Sentence

# By the file's key, then by the column as a line.
Known = dict[str, dict[str, Sentence]]


async def maker_of(run: Run) -> str:
    """Stands for all that shapes an answer, besides the file's bytes and the column."""
    model = run.has_model and [run.services.model.base_url, await run.calls.models.model_for("reader")]
    asked = " ".join([run.question, *run.remarks]).casefold().split()
    return hashlib.sha256(json.dumps([parser_version(), model, run.language, asked]).encode()).hexdigest()[:16]


async def known_cells(run: Run, grid: Grid, files: list[Source]) -> Known:
    wanted, found = set(grid.columns), dict[str, dict[str, Sentence]]()
    for earlier in await run.services.earlier_grids():
        is_alike = earlier.maker == grid.maker and not run.options.afresh
        for key, column, cell in kept_cells(earlier, is_alike=is_alike):
            if column in wanted:
                found.setdefault(digest_in(key), {}).setdefault(str(column), cell)
    return {
        file.key: {column: moved(cell, file) for column, cell in found[digest_in(file.key)].items()}
        for file in files
        if digest_in(file.key) in found
    }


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
