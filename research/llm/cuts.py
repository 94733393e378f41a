"""Ollama answers a prompt that is too long from a part of it, and only its count of the tokens shows that."""

import re

from research.llm.tokens import estimate_messages, estimate_tokens
from research.llm.types import Message

# It keeps half a window from the prompt's end, and these few tokens more from its start.
KEPT_FROM_START = 16
SMALLEST_WINDOW = 2048
# A whole prompt is seldom counted at less than this share of our estimate.
WELL_BELOW = 0.7
REPEATS = re.compile(r"(.)\1{2,}", re.DOTALL)


def is_half_of(window: int, counted: int) -> bool:
    """True of every prompt that was cut, and of a whole one by chance."""
    return 0 <= counted - window // 2 <= KEPT_FROM_START


def window_shown_by(sent: list[Message], counted: int) -> int | None:
    """After a cut. A count from which whole messages are missing says nothing about the window."""
    if is_half_of(usual := usual_window(counted), counted):
        return usual
    return 2 * counted if len(sent) <= 2 and 2 * counted >= SMALLEST_WINDOW else None


def usual_window(counted: int) -> int:
    return max(SMALLEST_WINDOW, 1 << counted.bit_length())


def was_cut(sent: list[Message], counted: int, window: int) -> bool:
    if not counted or counted >= estimate_messages(sent) * WELL_BELOW:
        return False
    # Rules and padding take far fewer tokens than we estimate.
    text = REPEATS.sub(r"\1", "".join(message["content"] for message in sent))
    share = counted / max(1, estimate_tokens(text))
    if is_half_of(window, counted) or is_half_of(usual_window(counted), counted):
        return share < WELL_BELOW
    # The instructions and the last message are always kept, so a count far below theirs is a gateway's placeholder.
    kept = [message for message in sent[:-1] if message["role"] == "system"] + sent[-1:]
    least = min(256, estimate_messages(kept) // 2)
    # Some gateways count four characters as a token, which for Chinese is far below the truth with nothing lost.
    return least <= counted < len(text) / 5 and share < 0.5
