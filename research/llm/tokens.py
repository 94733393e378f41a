"""Token counts without a tokenizer: each model has its own, and most would have to be downloaded."""

import math
from collections.abc import Iterable

from research.llm.types import Message

MESSAGE_OVERHEAD = 8

# Tokens for each character, by the first byte of its UTF-8 form.
WEIGHTS: list[tuple[Iterable[int], float]] = [
    (b"abcdefghijklmnopqrstuvwxyz ", 0.24),
    (b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", 0.5),
    (b"0123456789", 1.0),  # Many open models spend a token on every digit.
    (b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t", 0.7),
    (range(0xC2, 0xCE), 1.5),  # Accented Latin letters, which split the word around them.
    (range(0xCE, 0xE2), 0.5),  # Greek, Cyrillic, Hebrew, Arabic, Indic scripts, Thai.
    (range(0xE2, 0xF0), 1.05),  # Symbols, Chinese, Japanese, Korean.
    (range(0xF0, 0xF5), 2.5),  # Emoji and rare ideographs.
]
KIND_OF_BYTE = {byte: kind for kind, (members, _) in enumerate(WEIGHTS) for byte in members}
KINDS = bytes(KIND_OF_BYTE.get(byte, len(WEIGHTS)) for byte in range(256))


def estimate_tokens(text: str) -> int:
    """About how many tokens a current model makes of the text, erring a little high."""
    kinds = text.encode(errors="replace").translate(KINDS)
    return math.ceil(sum(kinds.count(kind) * weight for kind, (_, weight) in enumerate(WEIGHTS)))


def estimate_messages(messages: Iterable[Message]) -> int:
    return sum(estimate_tokens(message["content"]) + MESSAGE_OVERHEAD for message in messages)
