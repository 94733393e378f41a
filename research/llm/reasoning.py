"""Separates a model's answer from the reasoning that some servers leave in front of it."""

import re

TAGS = ("think", "thinking", "thought", "reasoning")
NAME = "|".join(TAGS)
# Only a tag that starts a line opens a block: an answer may well be about these tags.
BLOCKS = re.compile(rf"^(?:[ \t]*<({NAME})>.*?(?:</\1>|\Z))+", re.DOTALL | re.MULTILINE | re.IGNORECASE)
CLOSING = re.compile(r"(?<![`'\" ])</think>|</think>(?=\n)")


def end_of_unopened_block(text: str) -> int:
    """Some chat templates write the opening tag themselves, so that only the closing one is in the reply."""
    closing = CLOSING.search(text) if "</think>" in text else None
    if not closing or "<think>" in text[: closing.start()]:
        return 0
    inside_json = text.lstrip().startswith(("{", "```")) and text[closing.start() - 1] != "\n"
    return 0 if inside_json else closing.end()


def without_reasoning(text: str) -> str:
    if "<" in text:
        text = BLOCKS.sub("", text[end_of_unopened_block(text) :])
    return text.strip()


def visible_so_far(text: str) -> str:
    """Like `without_reasoning`, for a text that may end in the middle of an opening tag."""
    text = without_reasoning(text)
    before, _, last_line = text.rpartition("\n")
    started = last_line.strip().lower()
    return before.rstrip() if any(f"<{tag}>".startswith(started) for tag in TAGS) else text
