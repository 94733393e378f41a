"""Ceilings on a run's calls, tokens, cost and time."""

import asyncio
import math
import time
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass

from research.flow.options import Ceilings
from research.llm.allowance import Allowance, BudgetSpent, Demand
from research.llm.types import CallRecord
from research.messages import msg

# Gathering stops at this share of a ceiling; the rest is held back to write up and check what was found.
GATHERING_SHARE = 0.55
# Room for reasoning that a model may never use takes no more of what is left, so that others can run beside it.
SPARE_SHARE = 0.25
# A timer may fire this many seconds early.
CLOCK_SLACK = 0.05


@dataclass
class Spend:
    calls: int = 0
    tokens: int = 0
    cost_usd: float = 0

    def add(self, other: "Spend") -> None:
        self.calls += other.calls
        self.tokens += other.tokens
        self.cost_usd += other.cost_usd


class Budget:
    def __init__(
        self, ceilings: Ceilings, spent: Spend | None = None, seconds: float = 0, fixed: Collection[str] = ()
    ) -> None:
        """`fixed` names the ceilings that the operator set."""
        self.ceilings = self.own = ceilings
        self.fixed = fixed
        # The most that a monthly limit lets the run come to.
        self.quota = {"cost_usd": math.inf, "tokens": math.inf}
        self.charged = spent or Spend()
        # The most that each request under way may come to, so that parallel calls cannot overshoot together.
        self.held: dict[Share, Spend] = {}
        self.released = asyncio.Event()
        self.began = time.monotonic() - seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def widen(self, more: Ceilings) -> None:
        """For work whose price the user was shown. The operator's ceilings and the user's quota hold all the same."""
        sums = {name: own + getattr(more, name) for name, own in self.own if name not in self.fixed}
        self.own = self.own.model_copy(update=sums)
        self.hold_to_quota()

    def leave(self, left: float, assumed_price: float) -> None:
        """`left` is in dollars. Where a price is only assumed, they hold as tokens too."""
        self.quota["cost_usd"] = self.charged.cost_usd + left
        if assumed_price:
            self.quota["tokens"] = int(self.charged.tokens + left / assumed_price)
        self.hold_to_quota()

    def hold_to_quota(self) -> None:
        lower = {name: min(getattr(self.own, name), most) for name, most in self.quota.items()}
        self.ceilings = self.own.model_copy(update=lower)

    def charge(self, call: CallRecord) -> None:
        self.charged.add(Spend(1, call.prompt_tokens + call.completion_tokens, call.cost_usd or 0))

    def left_to_gather(self, token_price: float) -> Spend:
        """Its tokens are those that the money left would pay for too."""
        calls = int(self.ceilings.calls * GATHERING_SHARE) - self.charged.calls
        tokens = self.ceilings.tokens * GATHERING_SHARE - self.charged.tokens
        cost = self.ceilings.cost_usd * GATHERING_SHARE - self.charged.cost_usd
        return Spend(max(0, calls), max(0, int(min(tokens, cost / token_price) if token_price else tokens)), cost)

    def obstacle(self, wanted: Spend, *, gathering: bool) -> str:
        """Names the ceiling that this spend would pass, or is empty."""
        share = GATHERING_SHARE if gathering else 1
        ceilings, spent = self.ceilings, self.charged
        if spent.calls + wanted.calls > max(1, ceilings.calls * share):
            return msg("%(calls)s model calls (RESEARCH_MAX_CALLS)", calls=ceilings.calls)
        if spent.tokens + wanted.tokens > ceilings.tokens * share:
            if ceilings.tokens < self.own.tokens:
                return msg("%(tokens)s tokens (what is left of a monthly limit)", tokens=f"{ceilings.tokens:,}")
            return msg("%(tokens)s tokens (RESEARCH_MAX_TOKENS)", tokens=f"{ceilings.tokens:,}")
        if spent.cost_usd + wanted.cost_usd > ceilings.cost_usd * share:
            return msg(
                "$%(cost_usd)s (RESEARCH_MAX_COST, or what is left of the monthly quota)",
                cost_usd=f"{ceilings.cost_usd:.4g}",
            )
        if self.seconds >= ceilings.minutes * 60 * share:
            return describe_minutes(ceilings)
        return ""


class Share(Allowance):
    """One call's part of the budget. A request's cap is paid for in advance, since reasoning may not be streamed."""

    def __init__(self, budget: Budget, *, gathering: bool) -> None:
        self.budget, self.gathering = budget, gathering
        # The ceiling that ended the call, and the one that last made its cap smaller.
        self.reached = self.nearest = ""
        self.prompt_tokens = self.cap = 0
        self.prompt_price = self.token_price = 0.0

    @property
    def seconds_left(self) -> float:
        return self.budget.ceilings.minutes * 60 * (GATHERING_SHARE if self.gathering else 1) - self.budget.seconds

    async def admit(self, demand: Demand) -> int:
        self.prompt_tokens, self.prompt_price, self.token_price = demand.prompt, demand.prompt_price, demand.token_price
        while True:
            if obstacle := self.obstacle(demand.expected, beside_others=False):
                self.nearest = obstacle
                raise BudgetSpent(describe(obstacle))
            most = self.affordable(demand.cap)
            spare = int(self.affordable(int(demand.cap / SPARE_SHARE)) * SPARE_SHARE)
            if not self.obstacle(needed := min(most, demand.needed), beside_others=True):
                break
            await self.budget.released.wait()
        cap = max(needed, min(spare, self.affordable(demand.cap, beside_others=True)))
        self.nearest = self.obstacle(int(demand.cap / SPARE_SHARE), beside_others=True)
        self.hold(cap)
        return cap

    def covers(self, written: int) -> bool:
        if written <= self.cap:
            return True
        self.nearest = self.obstacle(written, beside_others=True)
        self.hold(written)
        return not self.nearest

    def release(self) -> None:
        self.budget.held.pop(self, None)
        self.budget.released.set()
        self.budget.released.clear()

    def run_out(self) -> None:
        late = self.seconds_left < CLOCK_SLACK
        self.reached = describe_minutes(self.budget.ceilings) if late else self.nearest

    def hold(self, cap: int) -> None:
        self.cap, self.budget.held[self] = cap, self.spend(cap)

    def spend(self, written: int) -> Spend:
        return Spend(1, self.prompt_tokens + written, self.prompt_price + self.token_price * written)

    def obstacle(self, written: int, *, beside_others: bool) -> str:
        wanted = self.spend(written)
        for share, held in self.budget.held.items():
            if beside_others and share is not self:
                wanted.add(held)
        return self.budget.obstacle(wanted, gathering=self.gathering)

    def affordable(self, most: int, *, beside_others: bool = False) -> int:
        """The longest reply, up to `most` tokens, that passes no ceiling."""
        return bisect_left(range(1, most + 1), True, key=lambda n: bool(self.obstacle(n, beside_others=beside_others)))


def describe_minutes(ceilings: Ceilings) -> str:
    return msg("%(minutes)s minutes (RESEARCH_MAX_MINUTES)", minutes=f"{ceilings.minutes:g}")


def describe(obstacle: str) -> str:
    return msg("Some work was left undone to stay within the run's ceiling of %(obstacle)s.", obstacle=obstacle)
