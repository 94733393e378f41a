"""The tables that the coder gets, and what it is told of them."""

import json
from collections.abc import Iterator
from itertools import groupby

from research.agents.common.dossier import Dossier
from research.agents.common.prompting import as_data
from research.evidence.passages import LONGEST, TITLE_JOINT
from research.evidence.sources import Source
from research.flow.sources import Sources
from research.reading.types import Cell, PackedColumn, Table

MOST_PRINTED_TABLES = 12
# In rows. A writer can count or add up so many by eye, and the check confirms it.
SMALL_TABLE = 20
SAMPLE_ROWS, SAMPLE_VALUES = 3, 12
FEW_VALUES = 50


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


def tables_used(code: str, tables: dict[str, Table]) -> dict[str, Table]:
    """Code that names none of them may still go through them all."""
    goes_through = "tables" in code or "sql(" in code
    return {name: table for name, table in tables.items() if name in code} or (tables if goes_through else {})


def values_of(table: Table) -> Iterator[tuple[list[Cell], int]]:
    """Each column's distinct values, and how many cells it has empty. Of a large table's many, the first and last."""
    for column in table.packed:
        yield [unpacked(column, value) for value in dict.fromkeys([*column.values, column.last]) if value], column.empty
    for cells in zip(*table.rows, strict=False):
        yield list(dict.fromkeys(cell for cell in cells if cell is not None)), cells.count(None)


def unpacked(column: PackedColumn, value: str) -> Cell:
    return value if column.kind == "text" else int(value) if column.kind == "integer" else float(value)


def labels_in(table: Table) -> list[Cell]:
    """Values that code may well name, such as years: those of the first column, and of columns with few."""
    columns = enumerate(values for values, _ in values_of(table))
    return [value for place, values in columns if not place or len(values) <= FEW_VALUES for value in values[:500]]


def describe(name: str, table: Table) -> str:
    quoted = json.dumps(name, ensure_ascii=False)
    where = f"Only in sql(): {quoted}" if table.packed else f"tables[{quoted}]"
    lines = [f"{where}, {table.length} rows. Columns, with their distinct values:"]
    for column, (values, empty) in zip(table.columns, values_of(table), strict=False):
        shown = values if len(values) <= SAMPLE_VALUES else [*values[:SAMPLE_ROWS], "…", values[-1]]
        kinds = " and ".join(sorted({"text" if isinstance(value, str) else "numbers" for value in values}))
        sample = as_data(", ".join(repr(value)[:60] for value in shown))
        lines.append(f"- {json.dumps(column, ensure_ascii=False)} ({kinds}; {empty} empty): {sample}")
    return "\n".join([*lines, *(f"Mind: {as_data(warning)}" for warning in [*table.notes, *table.warnings])])
