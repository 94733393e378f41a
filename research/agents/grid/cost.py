"""What a grid takes. The price that is shown before it, and the ceilings that it runs under, both come from here."""

import hashlib
import json
from typing import NamedTuple

from research.agents.critic.judge import MOST_SENTENCES
from research.flow.options import Ceilings
from research.reading.version import parser_version

# In tokens: a row's instructions, and for each cell its question, the answer and the judge's look at it.
ROW_PROMPT, CELL_PROMPT, CELL_REPLY = 250, 90, 35
# A reply's token costs up to this many of a prompt's.
REPLY_PRICE = 8
# Room for repairs, for reasoning, and for the share of a budget that a sweep may not use.
MARGIN = 3
MINUTES_A_CALL = 0.5


class Need(NamedTuple):
    calls: int
    prompt: int
    reply: int

    def ceilings(self, token_price: float) -> Ceilings:
        return Ceilings(
            calls=MARGIN * self.calls,
            tokens=MARGIN * (self.prompt + self.reply),
            cost_usd=MARGIN * token_price * (self.prompt + REPLY_PRICE * self.reply),
            minutes=MARGIN * MINUTES_A_CALL * self.calls,
        )


def need_of(size: int, rows: int, cells: int, window: int) -> Need:
    """`size` is the files' tokens, and `window` how many of them one of a sweep's calls takes."""
    reads = rows + size // window
    return Need(
        reads + cells // MOST_SENTENCES + 1, size + reads * ROW_PROMPT + cells * CELL_PROMPT, cells * CELL_REPLY
    )


def maker_for(reader: tuple[str, str] | None, language: str, question: str) -> str:
    """All that shapes an answer besides the file and the column, and so decides whether it is paid for again.

    `reader` is the endpoint and its model.
    """
    shaping = [parser_version(), reader, language, question.casefold().split()]
    return hashlib.sha256(json.dumps(shaping).encode()).hexdigest()[:16]
