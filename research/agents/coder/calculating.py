"""The coder works out what the question needs from cited figures and whole tables. Its work can be cited."""

import json
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Annotated

from pydantic import BaseModel, FiniteFloat

from research.agents.coder.grounding import is_stated, numbers_in, unexplained
from research.agents.coder.sandbox import Execution, run_code
from research.agents.coder.tables import (
    SMALL_TABLE,
    describe,
    gives_tables,
    labels_in,
    registers,
    tables_of,
    tables_used,
)
from research.agents.common.dossier import Dossier
from research.agents.common.plans import Lenient, heading
from research.agents.common.prompting import Shelf, prompt, whole_question
from research.agents.researcher.gathering import digest
from research.citing.citations import cite
from research.evidence.passages import is_row
from research.evidence.sources import Source
from research.flow.calls import Request
from research.flow.run import Run
from research.flow.task import Task
from research.llm.replies import repair_prompt
from research.llm.types import Reply, UnusableReply
from research.messages import msg
from research.reading.text import clean
from research.reading.types import Content, Table
from research.report.phrases import phrase
from research.report.report import Calculation

MOST_PASSAGES = 40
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
    has_data = any(table.length > SMALL_TABLE or not file.page_starts for file in files for table in file.tables)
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
    described, has_large = list(starmap(describe, tables.items())), any(table.packed for table in tables.values())
    asked = prompt(run, "code", shelf, described, wanted=wanted, has_large=has_large)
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
            name: [dict(zip(table.columns, row, strict=False)) for row in table.rows]
            for name, table in materials.tables.items()
            if not table.packed
        },
    }
    used = tables_used(code, materials.tables)
    key = digest(json.dumps([code, values["figures"]]))
    execution = await run.step(f"calculate/{key}", lambda: run_code(code, values, used), Execution)
    if execution.error:
        raise UnusableReply(msg("The code failed: %(cause)s", cause=execution.error))
    for name, table in used.items():
        inputs.append(f"{name} ({table.length} × {len(table.columns)})")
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
    run.sources.rows_used |= {name: table.length for name, table in used.items()}
    return calculation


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
