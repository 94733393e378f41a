"""Runs a model's code in Monty, which has no files, network or environment to reach."""

import math
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ValidationError

from research.agents.coder.queries import Queries
from research.messages import Wording, msg
from research.reading.text import clean, one_line
from research.reading.types import Cell, Table
from research.report.report import Artifact

SECONDS = 5
MEGABYTES = 256
MOST_OUTPUT = 6000
MOST_ARTIFACTS, MOST_ROWS, MOST_COLUMNS = 6, 2000, 30


class Execution(BaseModel):
    output: str = ""
    artifacts: list[Artifact] = []
    error: Wording = ""


async def run_code(code: str, inputs: dict[str, Any], tables: dict[str, Table] | None = None) -> Execution:
    """`tables` are those that it may query with sql()."""
    import pydantic_monty as monty

    artifacts: list[Artifact] = []

    def show(title: Any, columns: Any, rows: Any, chart: Any = None) -> None:
        if len(artifacts) == MOST_ARTIFACTS:
            raise ValueError(f"show() takes at most {MOST_ARTIFACTS} tables")
        artifacts.append(as_artifact(title, columns, rows, chart))

    queries = Queries(tables or {})
    printed = monty.CollectString(max_bytes=4 * MOST_OUTPUT)
    limits: monty.ResourceLimits = {
        "max_feed_duration_secs": SECONDS,
        "max_memory": MEGABYTES << 20,
        "max_total_sleep_secs": 0,
    }
    try:
        async with (
            monty.AsyncMonty(request_timeout=6 * SECONDS, execution_clock="cpu") as pool,
            pool.checkout(limits=limits) as session,
        ):
            functions = {"show": show, "sql": queries.sql}
            step = await session.feed_start(code, inputs=inputs, external_lookup=functions, print_callback=printed)
            while not isinstance(step, monty.MontyComplete):
                # Answered here, since the code would have to await a coroutine.
                if isinstance(step, monty.AsyncFunctionSnapshot) and step.function_name == "sql":
                    step = await step.resume(await answered(queries, step.args))
                else:
                    step = await step.resume_auto()
    except monty.MontyError as error:
        return Execution(
            error=msg(
                "%(cause)s (Code has %(seconds)s s and %(megabytes)s MB, and no files.)",
                cause=one_line(str(error))[:400],
                seconds=SECONDS,
                megabytes=MEGABYTES,
            )
        )
    finally:
        await queries.close()
    output = clean(printed.output).strip()
    if len(output) > MOST_OUTPUT:
        return Execution(error=msg("It printed more than %(limit)s characters. Print results only.", limit=MOST_OUTPUT))
    return Execution(
        output=output, artifacts=artifacts, error="" if output or artifacts else msg("It printed nothing.")
    )


async def answered(queries: Queries, arguments: tuple[Any, ...]) -> Any:
    try:
        if [type(argument) for argument in arguments] != [str]:
            raise ValueError("sql() takes the text of a query, and no parameters")
        return {"return_value": await queries.sql(arguments[0])}
    except ValueError as error:
        return {"exception": error}


def as_artifact(title: Any, columns: Any, rows: Any, chart: Any) -> Artifact:
    """Raises ValueError, which the code sees."""
    if len(rows) > MOST_ROWS or not 0 < len(columns) <= MOST_COLUMNS:
        raise ValueError(f"show() takes at most {MOST_ROWS} rows, and 1 to {MOST_COLUMNS} columns")
    cells = [[row.get(column) for column in columns] if isinstance(row, dict) else list(row) for row in rows]
    if any(len(row) != len(columns) for row in cells):
        raise ValueError("show() needs one value for each column in every row")
    try:
        return Artifact(
            title=one_line(str(title))[:200],
            columns=[one_line(str(column))[:200] for column in columns],
            rows=[[as_cell(value) for value in row] for row in cells],
            chart=chart or None,
        )
    except ValidationError:
        raise ValueError('chart must be "bar", "line" or None') from None


def as_cell(value: Any) -> Cell:
    if isinstance(value, float | Decimal):
        return float(f"{value:.12g}") if math.isfinite(value) else None
    return value if value is None or (type(value) is int and abs(value) < 10**18) else one_line(str(value))[:500]
