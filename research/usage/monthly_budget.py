"""A run's budget, held also to what is left of a monthly limit."""

import math

from research.flow.budget import Budget, Spend
from research.messages import msg


class MonthlyBudget(Budget):
    most_tokens = math.inf

    def leave(self, left: float, assumed_price: float) -> None:
        """Where a price is only assumed, the dollars that are left hold as tokens."""
        if assumed_price:
            self.most_tokens = self.charged.tokens + left / assumed_price
        self.hold_to(math.inf if assumed_price else self.charged.cost_usd + left)

    def hold_to(self, quota: float) -> None:
        super().hold_to(quota)
        self.ceilings = self.ceilings.model_copy(update={"tokens": int(min(self.own.tokens, self.most_tokens))})

    def obstacle(self, wanted: Spend, *, gathering: bool) -> str:
        found = super().obstacle(wanted, gathering=gathering)
        if "RESEARCH_MAX_TOKENS" in found and self.most_tokens < self.own.tokens:
            return msg("%(tokens)s tokens (what is left of a monthly limit)", tokens=f"{self.ceilings.tokens:,}")
        return found
