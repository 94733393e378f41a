"""What a run writes in one transaction.

A run does this some fifty times, and building the same statements anew took a sixth of a busy worker's CPU. So they
are written out here, in SQL that SQLite and PostgreSQL share.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from research.db.statements import changes, insert
from research.llm.types import CallRecord
from research.messages import dumps, packed
from research.models import Plan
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
STEPS = 'research_step (query_id, "key", result, seconds, created)'
EVENTS = "research_event (query_id, sequence, type, data, created)"
CALLS = """research_call
    (query_id, role, model, messages, reply, error, prompt_tokens, completion_tokens, cost_usd, seconds, created)"""
SET_PLAN = "UPDATE research_plan SET steps = %s WHERE query_id = %s"


class NewEvent(NamedTuple):
    sequence: int
    type: str
    data: dict[str, Any]
    created: datetime


class NewStep(NamedTuple):
    key: str
    result: str
    seconds: float


@dataclass
class Batch:
    events: list[NewEvent] = field(default_factory=list)
    steps: list[NewStep] = field(default_factory=list)
    calls: list[CallRecord] = field(default_factory=list)
    plan: list[dict[str, Any]] | None = None
    # How long the run has taken, and what a later job is doing.
    seconds: float | None = None
    progress: str | None = None
    # Further writes that must be committed with these or not at all.
    actions: list[Callable[[], object]] = field(default_factory=list)


@transaction.atomic(savepoint=False)
def write_batch(lease: Lease, owner_id: int, batch: Batch) -> None:
    assert lease.query_id
    applied = advance_query(lease, batch)
    progress = batch.progress and dumps(batch.progress)
    if not changes(ADVANCE_JOB, [bool(batch.steps), progress, lease.job_id, lease.epoch]):
        raise LeaseLost
    if not applied:
        return  # The database took this batch, but went away before it could say so.
    query, moment = lease.query_id.hex, connection.ops.adapt_datetimefield_value
    insert(STEPS, [(query, *step, moment(timezone.now())) for step in batch.steps], "ON CONFLICT DO NOTHING")
    events = [(sequence, type, json.dumps(packed(data)), moment(at)) for sequence, type, data, at in batch.events]
    insert(EVENTS, [(query, *event) for event in events])
    log_calls(lease, owner_id, batch.calls)
    if batch.plan is not None and not changes(SET_PLAN, [json.dumps(batch.plan), query]):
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
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        insert(CALLS, [(lease.query_id.hex, *columns_of(call), now) for call in calls])
        quotas.count_calls(owner_id, calls)


def columns_of(call: CallRecord) -> tuple[object, ...]:
    words = call.role, call.model, json.dumps(call.messages), call.reply, dumps(call.error)
    return *words, call.prompt_tokens, call.completion_tokens, call.cost_usd, call.seconds
