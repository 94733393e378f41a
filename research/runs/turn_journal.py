"""The journal of a chat's turn. A thread is its asker's alone, so nothing of it goes into the query's log or bill."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F

from research.db.storable import storable
from research.llm.types import CallRecord
from research.models import Turn
from research.runs.batches import Batch
from research.runs.jobs import Lease
from research.runs.journal import DatabaseJournal, Listener
from research.usage import quotas


class TurnJournal(DatabaseJournal):
    def __init__(self, lease: Lease, turn: Turn, listener: Listener | None = None) -> None:
        self.turn, self.row = turn, Turn.objects.filter(pk=turn.pk)
        self.draft = ""
        super().__init__(lease, turn.query, listener)

    def stored_steps(self) -> dict[str, str]:
        return dict(self.turn.steps)

    async def store(self, key: str, result: str, seconds: float) -> None:
        self.steps[key] = result
        self.batch.actions.append(partial(self.row.update, steps=dict(self.steps)))
        self.batch.actions.append(partial(self.lease.held().update, crashes=0))
        await self.flush()

    def emit(self, type: str, data: Mapping[str, Any]) -> None:
        if type == "draft":
            self.draft = self.draft[: data["offset"]] + storable(data["text"])
            self.batch.actions.append(self.write_draft)
            if self.listener:
                self.listener({"type": type, "text": self.draft})
        super().emit(type, data)

    def write_draft(self) -> None:
        self.row.update(draft=self.draft)

    def record(self, call: CallRecord) -> None:
        self.batch.calls.append(call)

    def commit(self, batch: Batch) -> None:
        """A call is counted together with its step, or a kill between the two would have it paid twice."""
        paying = [partial(self.pay, batch.calls)] if batch.calls else []
        super().commit(replace(batch, calls=[], actions=[*paying, *batch.actions]))

    @transaction.atomic
    def commit_calls(self, calls: list[CallRecord]) -> None:
        if quotas.lock_user(self.turn.user_id):
            self.pay(calls)

    def pay(self, calls: list[CallRecord]) -> None:
        quotas.count_calls(self.turn.user_id, calls)
        for call in calls:
            self.row.update(
                calls=F("calls") + 1,
                prompt_tokens=F("prompt_tokens") + call.prompt_tokens,
                completion_tokens=F("completion_tokens") + call.completion_tokens,
                cost_usd=None if call.cost_usd is None else F("cost_usd") + call.cost_usd,
            )
