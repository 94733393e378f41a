"""Which rung of the ladder a budget pays for. A run and the estimate that comes before it both work it out here."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from research.agents.researcher.sweep import LARGEST_WINDOW
from research.flow.budget import GATHERING_SHARE, Budget
from research.flow.options import DEPTHS, Ceilings, Options

# Of what the budget leaves for research: the rest is for the coder and the critic or, with the web on, for pages.
FILES_SHARE, SHARE_BESIDE_WEB = 0.95, 0.5
# In tokens: the writer's room for pages beside the files, and a window's instructions and reply.
ROOM_FOR_PAGES = 8000
WINDOW_OVERHEAD = 500
# Windows end between units, so they are not quite full.
WINDOW_FILL = 0.8


class Capacity(NamedTuple):
    """Of one role's model: the tokens of passages that a prompt holds, and the price of one, or 0 if it is unknown."""

    room: int
    token_price: float

    @property
    def window(self) -> int:
        return min(LARGEST_WINDOW, self.room)

    @property
    def overhead(self) -> float:
        """What a sweep sends for each token of text."""
        return 1 + WINDOW_OVERHEAD / self.window


class Rung(BaseModel):
    """It depends on the budget, so it is stored."""

    name: Literal["whole", "sweep", "search"]
    # What a sweep may take, in all and in one window.
    tokens: int
    calls: int
    window: int
    # How much of the text it reads, and about what the reading costs.
    share: float = 1
    cost_usd: float = 0


def rung_for(size: int, options: Options, budget: Budget, reader: Capacity, writer: Capacity | None) -> Rung:
    """Without a `writer`, the text is not to be read whole."""
    left, share = budget.left_to_gather(reader.token_price), files_share(options)
    calls = int(left.calls * share)
    tokens = int(min(left.tokens * share / reader.overhead, calls * reader.window * WINDOW_FILL))
    rung = Rung(name="sweep" if size <= tokens else "search", tokens=tokens, calls=calls, window=reader.window)
    # Each fixed heading has a writer of its own.
    writers = len(options.template.outline) + 1 if options.template else 1
    if (
        writer
        and size <= min(writer.room - ROOM_FOR_PAGES * options.web, budget.left_to_gather(writer.token_price).tokens)
        and (writers == 1 or size * writers <= DEPTHS[options.depth].repeated_tokens)
    ):
        rung.name, rung.cost_usd = "whole", size * writers * writer.token_price
    else:
        rung.share, rung.cost_usd = min(1, tokens / size), min(size, tokens) * reader.overhead * reader.token_price
    return rung


def raised_for(size: int, options: Options, reader: Capacity) -> Ceilings:
    """The depth's own ceilings, with room to sweep this much more."""
    own, scale = DEPTHS[options.depth].ceilings, 1 / GATHERING_SHARE / files_share(options)
    tokens = int(size * reader.overhead * scale)
    return Ceilings(
        calls=own.calls + int(size / reader.window / WINDOW_FILL * scale),
        tokens=own.tokens + tokens,
        cost_usd=own.cost_usd + tokens * reader.token_price,
        minutes=own.minutes * (1 + tokens / own.tokens),
    )


def files_share(options: Options) -> float:
    return SHARE_BESIDE_WEB if options.web else FILES_SHARE
