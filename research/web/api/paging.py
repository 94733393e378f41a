from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from ninja import Schema
from pydantic import Field

M = TypeVar("M", bound=Model)


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)

    def page(self, rows: QuerySet[M], describe: Callable[[M], dict[str, Any]]) -> dict[str, Any]:
        return {"items": [describe(row) for row in rows[self.offset : self.offset + self.limit]], "count": rows.count()}
