"""A run's journal in the database. What piles up during one write goes into the next, in order."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from django.utils import timezone

from research.db.database import in_company, in_database
from research.db.storable import storable
from research.llm.types import CallRecord
from research.models import Job, Query, Step
from research.models.trail import event_json
from research.runs.batches import Batch, NewEvent, NewStep, write_batch, write_calls
from research.runs.jobs import Lease

Listener = Callable[[dict[str, Any]], None]

# An event waits this long for others to share its transaction. A finished step does not wait.
GATHER_SECONDS = 0.04
# Drafts come all the time from every section, and would make half of a run's writes.
BETWEEN_DRAFTS_SECONDS = 0.3
# These tell of what is happening now, and never of work that an earlier attempt finished.
NEVER_REPLAYED = {"draft", "usage", "workflow:error", "workflow:waiting"}


class DatabaseJournal:
    def __init__(self, lease: Lease, query: Query, listener: Listener | None = None) -> None:
        """Reads what earlier attempts stored, so it is made on the database's thread."""
        self.lease, self.query, self.listener = lease, query, listener
        self.is_research = lease.kind == Job.RESEARCH
        self.steps = self.stored_steps()
        resumes = self.is_research and query.sequence > 0
        earlier = query.events.exclude(type__in=NEVER_REPLAYED).values_list("type", "data") if resumes else []
        self.already_told = Counter(fingerprint(type, data) for type, data in earlier)
        self.began = time.monotonic() - query.seconds
        self.plan: list[dict[str, Any]] = []
        self.batch = Batch()
        self.writing = asyncio.Lock()
        self.written = 0.0
        self.timer: asyncio.TimerHandle | None = None
        self.unawaited: set[asyncio.Task[None]] = set()
        # Once a write has failed nothing more is written, or the events would have a gap.
        self.broken: Exception | None = None
        self.on_broken: Callable[[], object] | None = None
        # Runs in every transaction that records a call.
        self.after_calls: Callable[[], object] | None = None

    def stored_steps(self) -> dict[str, str]:
        return dict(self.query.steps.values_list("key", "result"))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    async def store(self, key: str, result: str, seconds: float) -> None:
        self.batch.steps.append(NewStep(key, result, seconds))
        await self.flush()
        self.steps[key] = result

    async def forget(self, keys: Collection[str]) -> None:
        self.batch.actions.append(Step.objects.filter(query_id=self.query.pk, key__in=list(keys)).delete)
        await self.flush()
        for key in keys:
            del self.steps[key]

    def emit(self, type: str, data: Mapping[str, Any]) -> None:
        data = storable(data)
        if self.is_research:
            self.follow_plan(type, data)
            self.add_event(type, data)
        elif type == "log":
            self.batch.progress = data["message"]
        rest = self.written + BETWEEN_DRAFTS_SECONDS - time.monotonic() if type == "draft" else 0
        self.write_within(max(rest, GATHER_SECONDS))

    def record(self, call: CallRecord) -> None:
        self.batch.calls.append(call)
        query = self.query
        query.call_count += 1
        query.prompt_tokens += call.prompt_tokens
        query.completion_tokens += call.completion_tokens
        query.cost_usd = None if query.cost_usd is None or call.cost_usd is None else query.cost_usd + call.cost_usd
        usage = {"calls": query.call_count, "tokens": query.prompt_tokens + query.completion_tokens}
        self.emit("usage", {**usage, "costUsd": query.cost_usd})

    def add_event(self, type: str, data: dict[str, Any]) -> None:
        if self.already_told and self.already_told[mark := fingerprint(type, data)] > 0:
            self.already_told[mark] -= 1
            return
        self.query.sequence += 1
        self.batch.events.append(NewEvent(self.query.sequence, type, data, timezone.now()))

    def follow_plan(self, type: str, data: dict[str, Any]) -> None:
        if type == "plan":
            self.batch.plan = self.plan = data["steps"]
        elif type == "plan:step":
            self.batch.plan = self.plan = [step | data if step["id"] == data["id"] else step for step in self.plan]

    def write_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if not self.timer or loop.time() + seconds < self.timer.when():
            self.stop_timer()
            self.timer = loop.call_later(seconds, self.start_writing)

    def start_writing(self) -> None:
        self.timer = None
        self.unawaited.add(task := asyncio.create_task(self.write()))
        task.add_done_callback(self.unawaited.discard)

    def stop_timer(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer = None

    async def flush(self) -> None:
        # Shielded: a write that has begun must be followed through, or its calls would be counted twice or never.
        await asyncio.shield(self.write())
        if self.broken:
            raise self.broken

    async def write(self) -> None:
        async with self.writing:
            self.stop_timer()
            if self.broken or self.batch == Batch():
                return
            batch, self.batch, self.written = self.batch, Batch(), time.monotonic()
            if self.is_research:
                batch.seconds = self.seconds
            if batch.calls and self.after_calls:
                batch.actions.append(self.after_calls)
            try:
                # An action may change objects, so it cannot be repeated for a neighbour's sake.
                await (in_database(self.commit, batch) if batch.actions else in_company(partial(self.commit, batch)))
            except Exception as error:
                self.broken = error
                self.batch.calls[:0] = batch.calls
                if self.on_broken:
                    self.on_broken()
                return
            if self.listener:
                for event in batch.events:
                    self.listener(event_json(self.query.pk, *event))

    async def close(self) -> None:
        """Writes what is left. If the lease is gone, that is only the calls, which were paid for all the same."""
        await self.write()
        if calls := self.batch.calls:
            self.batch = Batch()
            await in_database(self.commit_calls, calls)

    def commit(self, batch: Batch) -> None:
        write_batch(self.lease, self.query.owner_id, batch)

    def commit_calls(self, calls: list[CallRecord]) -> None:
        write_calls(self.lease, self.query.owner_id, calls)


def fingerprint(type: str, data: Mapping[str, Any]) -> str:
    return json.dumps([type, {name: value for name, value in data.items() if name != "durationMs"}], sort_keys=True)
