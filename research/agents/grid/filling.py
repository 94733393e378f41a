"""The grid: a row for each file, and a column for each question. Its cost grows with the text, not with the cells."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from research.agents.common.plans import Plan
from research.agents.common.prompting import room_for, size_of
from research.agents.grid.checking import Case, cases_in, judge_cells
from research.agents.grid.cost import Need, need_of
from research.agents.grid.earlier import Known, known_cells, maker_of
from research.agents.grid.quoting import quote_row
from research.agents.grid.reading import read_row
from research.agents.reporter.brief import title_for
from research.agents.researcher.giving_up import NoEvidence
from research.agents.researcher.sweep import LARGEST_WINDOW
from research.errors import SettingsError
from research.evidence.retrieval.ranking import Likeness
from research.evidence.sources import Source
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import counted, msg, series
from research.report.columns import Column, tidied
from research.report.grids import blank, recount, status_of
from research.report.phrases import phrase
from research.report.report import Grid, Report, Section, Sentence

# Hosted models take this many side by side. At a smaller server, other runs must not queue behind a whole grid.
ROWS_AT_ONCE = 64
# In characters, of a cell on the page of a run that is under way.
PREVIEW = 160


class Filled(NamedTuple):
    row: list[Sentence]
    cases: list[Case]


async def fill_grid(run: Run, columns: Sequence[Column], title: str = "") -> Report:
    files = run.files
    if not any(file.status == "read" for file in files):
        raise NoEvidence(series([msg("No file could be read."), *(file.named_reason() for file in files[:5])]))
    head = [phrase(run.language, "grid_file"), *(column.question for column in columns)]
    grid = Grid(head=head, rows=[], columns=list(columns), files=[file.key for file in files])
    with run.progress.phase("Research"):
        run.progress.emit("grid", head=head, files=[file.title for file in files])
        grid.maker = await run.step("grid/maker", lambda: maker_of(run), str)
        known: Known = await run.steps.once("grid/known", lambda: known_cells(run, grid, files), Known)
        # Where nobody saw the price of the planner's columns, they stay within the depth's ceilings.
        if run.has_model and (run.options.columns or run.options.attended):
            await tell_price(run, need := await need_for(run, files, len(columns), known))
            prices = [await run.calls.token_price("reader"), await run.calls.token_price("critic")]
            run.budget.widen(need.ceilings(max(prices)))
        filled = await fill_rows(run, grid, files, known)
    grid.rows = [one.row for one in filled]
    grid.unfinished = [file.key for file in files if not run.sources.seen.issuperset(run.sources.passages_of(file))]
    with run.progress.phase("Write"):
        await judge_cells(run, [case for one in filled for case in one.cases])
    section = Section(heading=phrase(run.language, "grid"), blocks=[grid])
    report = Report(title=title or title_for(run.question), language=run.language, sections=[section])
    report.kind = "report" if run.has_model else "brief"
    recount(report)
    return report


def columns_of(plan: Plan) -> list[Column]:
    """A kind that the planner got wrong, such as a choice of one, leaves a column of text."""
    columns = []
    for step in plan.steps:
        try:
            columns.append(tidied(Column.model_validate(step.title)))
        except SettingsError:
            columns.append(Column(question=step.title))
    return list(dict.fromkeys(columns))


async def need_for(run: Run, files: list[Source], columns: int, known: Known) -> Need:
    wanted = [(file, count) for file in files if (count := columns - len(known.get(file.key, {})))]
    size = await asyncio.to_thread(lambda: sum(size_of(run.sources.passages_of(file)) for file, _ in wanted))
    window = min(await room_for(run, "reader"), LARGEST_WINDOW)
    return need_of(size, len(wanted), sum(count for _, count in wanted), window)


async def tell_price(run: Run, need: Need) -> None:
    """A command has no page that shows it beforehand."""
    from research.llm.prices import cost_of

    endpoint, model = run.services.model, await run.calls.models.model_for("reader")
    if cost := cost_of(model, endpoint.base_url, need.prompt, need.reply, hosted=not endpoint.local):
        run.progress.log(msg("The grid will cost about $%(cost)s.", cost=f"{max(cost, 0.01):.2f}"))


async def fill_rows(run: Run, grid: Grid, files: list[Source], known: Known) -> list[Filled]:
    model = run.services.model
    at_once = model.concurrency or (1 if model.local else ROWS_AT_ONCE)
    turns, done = asyncio.Semaphore(min(at_once + 1, ROWS_AT_ONCE) if run.has_model else 1), 0
    likeness = {} if run.has_model else await by_meaning(run, grid.columns)

    async def fill(place: int, file: Source) -> Filled:
        nonlocal done
        async with turns:
            cells = await fill_row(run, grid.columns, file, known.get(file.key, {}), likeness.get(file.key, []))
        shown = [
            {"status": status_of(cell), "text": cell.text[:PREVIEW] + "…" * (len(cell.text) > PREVIEW)}
            for cell in cells
        ]
        run.progress.emit("grid:row", row=place, cells=shown)
        done += 1
        run.progress.log(
            counted("Filled %(done)s of %(count)s row", "Filled %(done)s of %(count)s rows", len(files), done=done)
        )
        name = Sentence(text=file.title, label=True, quoted=True, reason=file.reason or "")
        return Filled([name, *cells], await asyncio.to_thread(cases_in, run, grid.columns, cells))

    return results(await parallel(fill(place, file) for place, file in enumerate(files)))


async def by_meaning(run: Run, columns: list[Column]) -> dict[str, list[Likeness]]:
    if not run.meaning:
        return {}
    from research.agents.grid.likeness import likeness_by_file

    return await likeness_by_file(run.meaning, [column.question for column in columns])


async def fill_row(
    run: Run, columns: list[Column], file: Source, known: dict[str, Sentence], likeness: list[Likeness]
) -> list[Sentence]:
    cells = {column: known[str(column)] for column in columns if str(column) in known}
    wanted = [column for column in columns if column not in cells]
    if file.status != "read":
        cells |= {column: blank("unread", run.language, file.reason or "") for column in wanted}
    elif not run.has_model:
        quoted = await asyncio.to_thread(quote_row, run.sources.passages_of(file), columns, likeness, run.language)
        cells = dict(zip(columns, quoted, strict=True)) | cells
    elif wanted:
        cells |= await read_row(run, f"grid/{file.key}", file, wanted)
    else:
        # An earlier run read it for these columns.
        run.sources.seen.update(run.sources.passages_of(file))
    for column, cell in cells.items():
        cell.context = "" if cell.label else f"{file.title}, {column.question}"
    return [cells[column] for column in columns]
