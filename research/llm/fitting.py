"""Divides a model's window between prompt and reply, and divides it again when the prompt did not fit."""

from dataclasses import dataclass

from research.llm.dialect import Dialect
from research.llm.tokens import estimate_messages
from research.llm.types import Message, Prompt

REASONING_HEADROOM = 8000
# For the chat template, and for the error in our estimate.
USABLE = 0.95
SMALLEST_CAP = 64
MOST_SHRINKS = 6


@dataclass
class Fitting:
    prompt: Prompt
    dialect: Dialect
    window: int
    expected_output: int
    operator_cap: int | None
    # The server's tokens for each that we estimate; above 1 where its tokenizer suits the language badly.
    density: float
    ceiling: int | None = None
    shrinks: int = 0

    def pack(self) -> tuple[list[Message], int]:
        """The messages, and the cap on the reply."""
        wanted = self.wanted_output()
        room = int((self.window * USABLE - min(wanted, self.window // 3)) / self.density)
        messages = self.prompt(min(room, self.ceiling or room))
        # Some servers reject a request whose prompt and cap together exceed the window.
        left = int(self.window * USABLE - estimate_messages(messages) * self.density)
        return messages, min(wanted, max(left, self.window // 8, SMALLEST_CAP))

    def wanted_output(self) -> int:
        headroom = REASONING_HEADROOM if self.dialect.reasons else 0
        wanted = self.operator_cap or self.expected_output + headroom
        return min(wanted, self.dialect.output_limit or wanted)

    def shrink(self, sent: list[Message], window: int | None, counted: int | None = None) -> bool:
        """Takes in what the server told of its window and of the prompt; false if the request cannot get smaller."""
        size, before = estimate_messages(sent), self.pack()
        explained = False
        if counted and counted > size * self.density:
            self.density, explained = counted / size, bool(window)
        if window and window < self.window:
            self.window, explained = window, True
        if not window:
            self.window = min(self.window, max(size, 1024))
        if not explained or self.pack() == before:
            self.ceiling = size * 2 // 3
        self.shrinks += 1
        return self.shrinks <= MOST_SHRINKS and self.pack() != before


def was_cut_silently(estimated: int, counted: int) -> bool:
    """Ollama keeps about half a window of a prompt that is too long, and only its count shows it.

    No window is so small that it leaves under 256 tokens: such a count is a gateway's placeholder.
    """
    return 256 <= counted < estimated / 2 and estimated > 1500
