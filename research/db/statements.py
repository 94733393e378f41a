"""For what is asked many times a second. Django takes ten times as long to build a statement as to run it."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, TypeVarTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet

Arguments = TypeVarTuple("Arguments")
Rows = list[tuple[Any, ...]]
ROWS_A_STATEMENT = 50


def prepared(build: Callable[[*Arguments], "QuerySet[Any, Any]"]) -> Callable[[*Arguments], Rows]:
    """Builds a `values_list` once for the same arguments, so it must depend on nothing else, such as the time.

    Values come as the database's driver gives them: only numbers and text are alike everywhere.
    """

    @lru_cache(maxsize=128)
    def statement(*arguments: *Arguments) -> tuple[str, Sequence[Any]]:
        return build(*arguments).query.sql_with_params()

    @wraps(build)
    def ask(*arguments: *Arguments) -> Rows:
        try:
            return rows(*statement(*arguments))
        except EmptyResultSet:
            return []

    return ask


def rows(statement: str, values: Sequence[Any]) -> Rows:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def changes(statement: str, values: Sequence[Any]) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return bool(cursor.rowcount)


def insert(into: str, added: Sequence[Sequence[Any]], ending: str = "") -> None:
    """Many rows a statement, since after each statement the thread has to wait for the interpreter again."""
    for start in range(0, len(added), ROWS_A_STATEMENT):
        some = added[start : start + ROWS_A_STATEMENT]
        slots = ", ".join([f"({', '.join(['%s'] * len(some[0]))})"] * len(some))
        changes(f"INSERT INTO {into} VALUES {slots} {ending}", [value for row in some for value in row])


def lock(model: type[Model], key: object, column: str = "pk") -> None:
    """Holds a row until the transaction ends. On SQLite, the transaction already holds the whole database."""
    if connection.features.has_select_for_update and key is not None:
        list(model._default_manager.select_for_update(no_key=True).filter(**{column: key}).values_list("pk"))
