"""What a call may spend. The run's budget fills this in; a call outside a run has no limit."""

from dataclasses import dataclass

from research.llm.types import UnusableReply


class BudgetSpent(UnusableReply):
    """A call was not made, or was stopped too early to be of use. The role is left to work without a model."""


@dataclass(frozen=True)
class Demand:
    """One request, in tokens."""

    prompt: int
    # With less room than this for the reply, the request is not worth making.
    expected: int
    # Worth waiting for, while other calls hold it.
    needed: int
    cap: int
    # Dollars for the prompt, and for each token of the reply.
    prompt_price: float
    token_price: float


class Allowance:
    @property
    def seconds_left(self) -> float | None:
        return None

    async def admit(self, demand: Demand) -> int:
        """The cap that can be paid for, held until `release`. Raises BudgetSpent if there is too little."""
        return demand.cap

    def covers(self, written: int) -> bool:
        """Whether a reply that has come this far may go on."""
        return True

    def release(self) -> None:
        """The request has ended, and has been charged."""

    def run_out(self) -> None:
        """The call ended because it had used what it was allowed."""
