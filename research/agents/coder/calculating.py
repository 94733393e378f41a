"""The coder works out what the question needs from cited figures and whole tables. Its work can be cited."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Annotated

from pydantic import BaseModel, FiniteFloat

from research.agents.coder.grounding import is_stated, numbers_in, unexplained
from research.agents.coder.sandbox import Execution, run_code
from research.agents.common.dossier import Dossier
from research.agents.common.plans import Lenient, heading
from research.agents.common.prompting import Shelf, as_data, prompt, whole_question
from research.agents.researcher.gathering import digest
from research.citing.citations import cite
from research.evidence.passages import LONGEST, TITLE_JOINT, is_row
from research.evidence.sources import Source
from research.flow.calls import Request
from research.flow.run import Run
from research.flow.sources import Sources
from research.flow.task import Task
from research.llm.replies import repair_prompt
from research.llm.types import Reply, UnusableReply
from research.messages import msg
from research.reading.text import clean
from research.reading.types import Cell, Content, Table
from research.report.phrases import phrase
from research.report.report import Calculation

MOST_PASSAGES = 40
MOST_PRINTED_TABLES = 12
# In rows. A writer can count or add up so many by eye, and the check confirms it.
SMALL_TABLE = 20
SAMPLE_ROWS, SAMPLE_VALUES = 3, 12
CITABLE_ROWS = 60


class Figure(BaseModel):
    name: str
    value: FiniteFloat
    # Empty for a figure from the question.
    passage: Annotated[str | int, Lenient] = ""


class Program(BaseModel):
    title: Annotated[str, Lenient] = ""
    figures: list[Figure] = []
    code: str


@dataclass
class Materials:
    shelf: Shelf
    tables: dict[str, Table]


def needs_calculation(task: Task, dossier: Dossier) -> bool:
    """A planner may overlook that a file holds data. A printed page's small tables are read like its text."""
    files = [source.content for source in dossier.given if source.kind == "file" and gives_tables(source)]
    has_data = any(len(table.rows) > SMALL_TABLE or not file.page_starts for file in files for table in file.tables)
    return dossier.plan.calculate or (has_data and task.options.depth != "quick")


async def calculate(run: Run, dossier: Dossier, wanted: str = "") -> None:
    """Code that fails is sent back once with its error. After that the report goes on without it."""
    tables = tables_of(dossier) | dict(registers(run.sources, dossier))
    # Rows of a table that the code gets whole would only tempt the model to copy them.
    found = dossier.passages()[: MOST_PASSAGES + len(dossier.kept)]
    found = [*run.sources.with_units(found), *(dossier.whole if dossier.plan.calculate else ())]
    passages = [one for one in found if not (is_row(one.text) and gives_tables(run.sources[one.source]))]
    shelf = Shelf(run, [*dossier.calculated(run.sources), *passages], as_written=bool(dossier.documents))
    materials = Materials(shelf, tables)
    asked = prompt(
        run, "code", materials.shelf, [describe(name, table) for name, table in tables.items()], wanted=wanted
    )
    request = Request("calculate", "coder", asked, 2000, tolerate="outage", gathering=True)
    try:
        program = await run.calls.decide(request, Program)
        try:
            calculation = await carry_out(run, program, materials)
        except UnusableReply as problem:
            run.progress.log(msg("The calculation failed, and is tried again. %(cause)s", cause=problem))
            again = repair_prompt(asked, Reply(text=program.model_dump_json()), str(problem))
            calculation = await carry_out(
                run, await run.calls.decide(replace(request, prompt=again), Program), materials
            )
    except UnusableReply as problem:
        run.progress.fall_back("short_coder", msg("make the calculation"), problem)
        return
    if calculation and calculation not in dossier.calculations:
        dossier.calculations.append(calculation)
        run.sources[calculation.source] = as_source(run, calculation)
        run.progress.emit("calculation", title=calculation.title, code=calculation.code, output=calculation.output)


async def carry_out(run: Run, program: Program, materials: Materials) -> Calculation | None:
    code = clean(program.code).strip().removeprefix("```python").strip("`\n")
    if not code:
        return None
    inputs, citations = [], []
    for figure in program.figures:
        passage = next(iter(materials.shelf.pick([figure.passage])), None)
        if not is_stated(figure.value, passage.text if passage else whole_question(run), run.language):
            place = figure.passage or msg("the question")
            raise UnusableReply(
                msg(
                    "The figure %(name)s = %(value)s is not in %(place)s.",
                    name=figure.name,
                    value=f"{figure.value:.12g}",
                    place=place,
                )
            )
        origin = f" ({run.sources[passage.source].title})" if passage else ""
        inputs.append(f"{heading(figure.name)} = {figure.value:.12g}{origin}")
        citations += [cite(passage)] if passage else []
    values = {
        "figures": {
            figure.name: int(figure.value) if figure.value.is_integer() else figure.value for figure in program.figures
        },
        "tables": {
            name: [dict(zip(t.columns, row, strict=False)) for row in t.rows] for name, t in materials.tables.items()
        },
    }
    key = digest(json.dumps([code, values["figures"]]))
    execution = await run.step(f"calculate/{key}", lambda: run_code(code, values), Execution)
    if execution.error:
        raise UnusableReply(msg("The code failed: %(cause)s", cause=execution.error))
    for name, table in tables_used(code, materials.tables).items():
        inputs.append(f"{name} ({len(table.rows)} × {len(table.columns)})")
        for warning in table.warnings:
            run.progress.notice(warning)
    calculation = Calculation(
        source=f"calculation-{key}",
        title=heading(program.title) or phrase(run.language, "calculation"),
        code=code,
        inputs=inputs,
        output=execution.output,
        citations=citations,
        artifacts=execution.artifacts,
    )
    vet_numbers(run, calculation, materials)
    return calculation


def tables_used(code: str, tables: dict[str, Table]) -> dict[str, Table]:
    """Code that names none of them may still go through them all."""
    return {name: table for name, table in tables.items() if name in code} or (tables if "tables" in code else {})


def vet_numbers(task: Task, calculation: Calculation, materials: Materials) -> None:
    """A number that the model typed may be a factor, shown as its assumption, but never a result."""
    labels = (str(cell) for table in materials.tables.values() for cell in (*table.columns, *labels_in(table)))
    known = "\n".join([whole_question(task), *calculation.inputs, *(c.quote for c in calculation.citations), *labels])
    typed = unexplained(calculation.code, known, task.language)
    if printed := set(typed) & set(numbers_in(as_source(task, calculation).content.text)):
        raise UnusableReply(
            msg(
                "The output's %(value)s was typed in. Take it from `figures`, or work it out.",
                value=f"{min(printed):.12g}",
            )
        )
    if typed:
        calculation.inputs.append(
            phrase(task.language, "assumed", figures=", ".join(f"{number:.12g}" for number in typed))
        )


def labels_in(table: Table) -> list[object]:
    """Values that code may well name, such as years: those of the first column, and of columns with few."""
    columns = [dict.fromkeys(column) for column in zip(*table.rows, strict=False)]
    return [
        value for place, column in enumerate(columns) if not place or len(column) <= 50 for value in list(column)[:500]
    ]


def gives_tables(source: Source) -> bool:
    """A filing has hundreds of small tables, whose figures are better taken from the passages that were kept."""
    content = source.content
    return bool(content.tables) and (not content.page_starts or len(content.tables) <= MOST_PRINTED_TABLES)


def tables_of(dossier: Dossier) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for source in filter(gives_tables, dossier.sources()):
        for number, table in enumerate(source.content.tables, 1):
            name = source.title if len(source.content.tables) == 1 else f"{source.title} / {number}. {table.name}"
            tables[f"{name} ({len(tables) + 1})" if name in tables else name] = table
    return tables


def registers(sources: Sources, dossier: Dossier) -> Iterator[tuple[str, Table]]:
    """A file of many short entries, each under its heading, is a table too, so that code can count them."""
    for source in (one for one in dossier.documents.values() if not one.content.tables):
        entries = groupby(sources.passages_of(source), key=lambda passage: passage.title.rpartition(TITLE_JOINT)[2])
        rows: list[list[Cell]] = [[title, "\n".join(one.text for one in entry)] for title, entry in entries]
        if len(rows) > max(SMALL_TABLE, len(source.content.text) / LONGEST):
            yield source.title, Table(name=source.title, columns=["heading", "text"], rows=rows)


def describe(name: str, table: Table) -> str:
    lines = [
        f"tables[{json.dumps(name, ensure_ascii=False)}], {len(table.rows)} rows. Columns, with their distinct values:"
    ]
    for column, cells in zip(table.columns, zip(*table.rows, strict=False), strict=False):
        values = list(dict.fromkeys(cell for cell in cells if cell is not None))
        shown = values if len(values) <= SAMPLE_VALUES else [*values[:SAMPLE_ROWS], "…", values[-1]]
        kinds = " and ".join(sorted({"text" if isinstance(value, str) else "numbers" for value in values}))
        sample = as_data(", ".join(repr(value)[:60] for value in shown))
        lines.append(f"- {json.dumps(column, ensure_ascii=False)} ({kinds}; {cells.count(None)} empty): {sample}")
    return "\n".join([*lines, *(f"Mind: {as_data(warning)}" for warning in [*table.notes, *table.warnings])])


def as_source(task: Task, calculation: Calculation) -> Source:
    rows = [
        " | ".join([artifact.title, *(f"{name}: {cell}" for name, cell in zip(artifact.columns, row, strict=True))])
        for artifact in calculation.artifacts
        for row in artifact.rows[:CITABLE_ROWS]
    ]
    content = Content(title=calculation.title, text="\n".join(filter(None, [calculation.output, *rows])))
    return Source(
        key=calculation.source, kind="calculation", title=calculation.title, retrieved=task.today, content=content
    )
