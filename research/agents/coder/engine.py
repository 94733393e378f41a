"""A process that answers a model's SQL from tables in memory, and lets it do nothing but read them (see queries.py).

Each line of input is JSON: some rows of a table, or a query, which gets one line in answer.
"""

import json
import re
import signal
import sqlite3
import statistics
import sys
from collections.abc import Callable
from typing import Any

from research.reading.squeezing import restored

TYPES = {"integer": "INTEGER", "decimal": "REAL", "text": "TEXT"}
READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
TOKEN = re.compile(r"""'[^']*'|`[^`]*`|\[[^\]]*]|--[^\n]*|/\*.*?\*/|"(?P<name>(?:[^"]|"")*)"|/""", re.S)
MOST_ROWS, MOST_CHARACTERS = 10_000, 2_000_000
# In one statement. A statement for each row takes twice as long.
CELLS_AT_ONCE = 900


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def strictly(token: re.Match[str]) -> str:
    """Left to itself, SQLite makes 3 of 7 / 2, and takes a misspelt "name" for a text, whose sum is 0."""
    if token["name"] is not None:
        return quoted(token["name"].replace('""', '"'))
    return "* 1.0 /" if token[0] == "/" else token[0]


def quantile(values: list[float], share: float) -> float:
    if not 0 <= share <= 1:
        raise ValueError(share)
    values.sort()
    below, part = divmod(share * (len(values) - 1), 1)
    return values[int(below)] + (part and part * (values[int(below) + 1] - values[int(below)]))


def aggregate(work_out: Callable[..., float], fewest: int = 1) -> Any:
    class Aggregate:
        def __init__(self) -> None:
            self.values: list[float] = []

        def step(self, value: float | None, *more: float) -> None:
            if value is not None:
                self.values.append(value)
                self.more = more

        def finalize(self) -> float | None:
            return work_out(self.values, *self.more) if len(self.values) >= fewest else None

    return Aggregate


def connect() -> sqlite3.Connection:
    # Sorting through temporary files takes half the time and memory, and a newer memdb keeps those in memory too.
    name, store = (
        ("file:tables?vfs=memdb", "FILE") if sqlite3.sqlite_version_info >= (3, 40) else (":memory:", "MEMORY")
    )
    database = sqlite3.connect(name, uri=True)
    database.executescript(f"PRAGMA temp_store = {store}; PRAGMA journal_mode = OFF")
    database.create_aggregate("median", 1, aggregate(statistics.median))
    database.create_aggregate("stddev", 1, aggregate(statistics.stdev, fewest=2))
    database.create_aggregate("quantile", 2, aggregate(quantile))
    return database


def add_rows(database: sqlite3.Connection, table: str, columns: dict[str, str], cells: list[list[str]]) -> None:
    typed = ", ".join(f"{quoted(name)} {TYPES[kind]}" for name, kind in columns.items())
    database.execute(f"CREATE TABLE IF NOT EXISTS {quoted(table)} ({typed})")
    width, places = len(columns), ", ".join("?" if all(column) else "nullif(?, '')" for column in cells)
    values = [""] * (width * len(cells[0]))
    for place, column in enumerate(cells):
        values[place::width] = column
    step = width * max(1, CELLS_AT_ONCE // width)
    for start in range(0, len(values), step):
        some = values[start : start + step]
        database.execute(
            f"INSERT INTO {quoted(table)} VALUES " + ",".join([f"({places})"] * (len(some) // width)), some
        )


def answer(database: sqlite3.Connection, query: str) -> str:
    found = database.execute(TOKEN.sub(strictly, query))
    # A column without a name is called by its expression.
    names = [column[0].replace("`", '"').replace("* 1.0 /", "/") for column in found.description or ()]
    if len(set(names)) < len(names):
        raise ValueError("Give each column of the result its own name")
    rows = found.fetchmany(MOST_ROWS + 1)
    reply = json.dumps({"rows": [dict(zip(names, row, strict=True)) for row in rows]})
    if len(rows) > MOST_ROWS or len(reply) > MOST_CHARACTERS:
        raise ValueError(f"The result is too large ({MOST_ROWS} rows at most). Count, sum or filter in the query")
    return reply


def main() -> None:
    seconds, megabytes, joint = float(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    database, is_loaded = connect(), False
    for request in map(json.loads, sys.stdin.buffer):
        if "query" not in request:
            cells = [restored(part).split(joint) for part in request["cells"]]
            add_rows(database, request["table"], request["columns"], cells)
            continue
        if not is_loaded:
            database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY)
            # CPU time, for all queries together. The signal ends the process wherever it is.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            is_loaded = True
        try:
            print(answer(database, request["query"]), flush=True)
        except (sqlite3.Error, ValueError, TypeError) as error:
            print(json.dumps({"error": str(error)[:1000]}), flush=True)


if __name__ == "__main__":
    main()
