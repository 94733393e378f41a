"""Shows a reply while it is being written."""

import time
from collections.abc import Callable

from research.llm.answer import Answer
from research.llm.reasoning import visible_so_far

INTERVAL = 0.2


class LiveText:
    def __init__(self, on_text: Callable[[str], None] | None, redact: Callable[[str], str]) -> None:
        self.on_text = on_text
        self.redact = redact
        self.answer = Answer()
        self.hold_back = False
        self.shown = ""
        # An unfinished reply that is being asked for again: better than nothing, if that cannot be paid for.
        self.earlier = ""
        self.due = 0.0

    def follow(self, answer: Answer, *, hold_back: bool) -> None:
        """With `hold_back`, everything is taken for reasoning until a closing tag says otherwise."""
        self.answer, self.hold_back = answer, hold_back

    @property
    def text(self) -> str:
        content = self.answer.content
        return "" if self.hold_back and "</think>" not in content else self.redact(visible_so_far(content))

    def update(self) -> None:
        if not self.on_text or not self.answer.parts or (now := time.monotonic()) < self.due:
            return
        self.due = now + INTERVAL
        if (text := self.text) != self.shown:
            self.shown = text
            self.on_text(text)
