"""For what is asked many times a second. Django takes ten times as long to build a statement as to run it."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, TypeVarTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

Arguments = TypeVarTuple("Arguments")
Rows = list[tuple[Any, ...]]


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
