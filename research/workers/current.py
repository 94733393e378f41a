from contextvars import ContextVar
from uuid import UUID

# The query that this task works for. Log lines carry it.
current_query: ContextVar[UUID | None] = ContextVar("current_query", default=None)
