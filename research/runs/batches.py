"""What a run writes in one transaction."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import F

from research.llm.types import CallRecord
from research.models import Call, Event, Plan, Query, Step
from research.runs import quotas
from research.runs.events import announce
from research.runs.jobs import Lease, LeaseLost, lock_query


@dataclass
class Batch:
    events: list[Event] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    calls: list[CallRecord] = field(default_factory=list)
    plan: list[dict[str, Any]] | None = None
    query_changes: dict[str, Any] = field(default_factory=dict)
    job_changes: dict[str, Any] = field(default_factory=dict)
    # Further writes that must be committed with these or not at all.
    actions: list[Callable[[], object]] = field(default_factory=list)


@transaction.atomic
def write_batch(lease: Lease, owner_id: int, batch: Batch) -> None:
    query = Query.objects.filter(pk=lease.query_id)
    changes = {**batch.query_changes, **totals(batch.calls)}
    if batch.events:
        query = query.filter(sequence=batch.events[0].sequence - 1)
        changes["sequence"] = batch.events[-1].sequence
    applied = query.update(**changes or {"sequence": F("sequence")})
    # Storing a step is progress, so whatever killed an earlier worker was not this run.
    if not lease.held().update(crashes=0 if batch.steps else F("crashes"), **batch.job_changes):
        raise LeaseLost
    if not applied:
        return  # The database took this batch, but went away before it could say so.
    Step.objects.bulk_create(batch.steps, ignore_conflicts=True)
    Event.objects.bulk_create(batch.events)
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
    if lock_query(lease.query_id):
        Query.objects.filter(pk=lease.query_id).update(**totals(calls))
        log_calls(lease, owner_id, calls)
    elif quotas.lock_user(owner_id):
        quotas.count_calls(owner_id, calls)


def log_calls(lease: Lease, owner_id: int, calls: list[CallRecord]) -> None:
    if calls:
        Call.objects.bulk_create(Call(query_id=lease.query_id, **asdict(call)) for call in calls)
        quotas.count_calls(owner_id, calls)


def totals(calls: list[CallRecord]) -> dict[str, Any]:
    if not calls:
        return {}
    costs = [call.cost_usd for call in calls if call.cost_usd is not None]
    return {
        "call_count": F("call_count") + len(calls),
        "prompt_tokens": F("prompt_tokens") + sum(call.prompt_tokens for call in calls),
        "completion_tokens": F("completion_tokens") + sum(call.completion_tokens for call in calls),
        "cost_usd": F("cost_usd") + sum(costs) if len(costs) == len(calls) else None,
    }
