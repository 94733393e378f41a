"""Ceilings on a run's calls, tokens, cost and time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from research.flow.options import Ceilings
from research.llm.types import CallRecord, UnusableReply

# Gathering stops at this share of a ceiling; the rest is held back to write up and check what was found.
GATHERING_SHARE = 0.55


class BudgetSpent(UnusableReply):
    """A call was not made. Like an unusable reply, it leaves the role to work without a model."""


@dataclass
class Spend:
    calls: int = 0
    tokens: int = 0
    cost_usd: float = 0

    def add(self, other: "Spend", times: int = 1) -> None:
        self.calls += other.calls * times
        self.tokens += other.tokens * times
        self.cost_usd += other.cost_usd * times


class Budget:
    def __init__(self, ceilings: Ceilings, spent: Spend | None = None, seconds: float = 0) -> None:
        self.ceilings = ceilings
        self.charged = spent or Spend()
        # With the most that calls under way may come to, so that parallel calls cannot overshoot together.
        self.spent = replace(self.charged)
        self.began = time.monotonic() - seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def charge(self, call: CallRecord) -> None:
        spend = Spend(1, call.prompt_tokens + call.completion_tokens, call.cost_usd or 0)
        self.charged.add(spend)
        self.spent.add(spend)

    def obstacle(self, wanted: Spend, *, gathering: bool) -> str:
        """Names the ceiling that this spend would pass, or is empty."""
        share = GATHERING_SHARE if gathering else 1
        ceilings, spent = self.ceilings, self.spent
        if spent.calls + wanted.calls > max(1, ceilings.calls * share):
            return f"{ceilings.calls} model calls (RESEARCH_MAX_CALLS)"
        if spent.tokens + wanted.tokens > ceilings.tokens * share:
            return f"{ceilings.tokens:,} tokens (RESEARCH_MAX_TOKENS)"
        if spent.cost_usd + wanted.cost_usd > ceilings.cost_usd * share:
            return f"${ceilings.cost_usd:.4g} (RESEARCH_MAX_COST, or what is left of the monthly quota)"
        if self.seconds > ceilings.minutes * 60 * share:
            return f"{ceilings.minutes:g} minutes (RESEARCH_MAX_MINUTES)"
        return ""

    @contextmanager
    def reserve(self, wanted: Spend, *, gathering: bool) -> Iterator[None]:
        if obstacle := self.obstacle(wanted, gathering=gathering):
            raise BudgetSpent(describe(obstacle))
        self.spent.add(wanted)
        try:
            yield
        finally:
            self.spent.add(wanted, -1)


def describe(obstacle: str) -> str:
    return f"Some work was left undone to stay within the run's ceiling of {obstacle}."
