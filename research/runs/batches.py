"""What a run writes in one transaction.

A run does this some fifty times, and building the same statements anew took a sixth of a busy worker's CPU. So they
are written out here, in SQL that SQLite and PostgreSQL share.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Field, Model

from research.db.statements import changes
from research.llm.types import CallRecord
from research.messages import dumps
from research.models import Call, Event, Plan, Step
from research.runs.events import announce
from research.runs.jobs import Lease, LeaseLost
from research.usage import quotas

# An unknown cost is NULL, and makes the sum unknown too.
ADVANCE_QUERY = """
    UPDATE research_query SET sequence = sequence + %s, seconds = COALESCE(%s, seconds), call_count = call_count + %s,
        prompt_tokens = prompt_tokens + %s, completion_tokens = completion_tokens + %s, cost_usd = cost_usd + %s
    WHERE id = %s AND sequence = COALESCE(%s, sequence)"""
# Storing a step is progress, so whatever killed an earlier worker was not this run.
ADVANCE_JOB = """
    UPDATE research_job SET crashes = CASE WHEN %s THEN 0 ELSE crashes END, progress = COALESCE(%s, progress)
    WHERE id = %s AND epoch = %s"""


@dataclass
class Batch:
    events: list[Event] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    calls: list[CallRecord] = field(default_factory=list)
    plan: list[dict[str, Any]] | None = None
    # How long the run has taken, and what a later job is doing.
    seconds: float | None = None
    progress: str | None = None
    # Further writes that must be committed with these or not at all.
    actions: list[Callable[[], object]] = field(default_factory=list)


@transaction.atomic
def write_batch(lease: Lease, owner_id: int, batch: Batch) -> None:
    assert lease.query_id
    applied = advance_query(lease, batch)
    progress = batch.progress and dumps(batch.progress)
    if not changes(ADVANCE_JOB, [bool(batch.steps), progress, lease.job_id, lease.epoch]):
        raise LeaseLost
    if not applied:
        return  # The database took this batch, but went away before it could say so.
    insert(batch.steps, "ON CONFLICT DO NOTHING")
    insert(batch.events)
    log_calls(lease, owner_id, batch.calls)
    if batch.plan is not None and not Plan.objects.filter(query_id=lease.query_id).update(steps=batch.plan):
        Plan.objects.create(query_id=lease.query_id, steps=batch.plan)
    for action in batch.actions:
        action()
    if batch.events:
        announce(lease.query_id)


@transaction.atomic
def write_calls(lease: Lease, owner_id: int, calls: list[CallRecord]) -> None:
    """Money is counted even when the lease is gone, as after a cancel or a delete."""
    if advance_query(lease, Batch(calls=calls)):
        log_calls(lease, owner_id, calls)
    elif quotas.lock_user(owner_id):
        quotas.count_calls(owner_id, calls)


def advance_query(lease: Lease, batch: Batch) -> bool:
    """Locks the query's row. False if it is gone, or the batch's events do not follow its last."""
    assert lease.query_id
    calls, last = batch.calls, batch.events[0].sequence - 1 if batch.events else None
    costs = [call.cost_usd for call in calls if call.cost_usd is not None]
    tokens = [sum(call.prompt_tokens for call in calls), sum(call.completion_tokens for call in calls)]
    totals = [len(calls), *tokens, sum(costs) if len(costs) == len(calls) else None]
    return changes(ADVANCE_QUERY, [len(batch.events), batch.seconds, *totals, lease.query_id.hex, last])


def log_calls(lease: Lease, owner_id: int, calls: list[CallRecord]) -> None:
    assert lease.query_id
    if calls:
        insert([Call(query_id=lease.query_id, **vars(call)) for call in calls])
        quotas.count_calls(owner_id, calls)


def insert(rows: Sequence[Model], ending: str = "") -> None:
    if rows:
        statement, columns = insertion(type(rows[0]))
        database = connections[DEFAULT_DB_ALIAS]
        values = [[own.get_db_prep_save(getattr(row, own.attname), database) for own in columns] for row in rows]
        with database.cursor() as cursor:
            cursor.executemany(f"{statement} {ending}", values)


@cache
def insertion(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    columns = [column for column in model._meta.fields if not column.primary_key]
    names, slots = ", ".join(f'"{column.column}"' for column in columns), ", ".join(["%s"] * len(columns))
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({slots})", columns
