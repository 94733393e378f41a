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
    trims: int = 0
    room: int = 0

    def pack(self) -> tuple[list[Message], int]:
        """The messages, and the cap on the reply."""
        wanted = self.wanted_output()
        for_reply = self.window * 3 // 5 if self.dialect.reasons_at_length else self.window // 3
        room = int((self.window * USABLE - min(wanted, for_reply)) / self.density)
        self.room = min(room, self.ceiling or room)
        messages = [encodable(message) for message in self.prompt(self.room)]
        # Some servers reject a request whose prompt and cap together exceed the window.
        left = int(self.window * USABLE - estimate_messages(messages) * self.density)
        return messages, min(wanted, max(left, self.window // 8, SMALLEST_CAP))

    def wanted_output(self) -> int:
        headroom = REASONING_HEADROOM if self.dialect.may_reason or self.dialect.reasons else 0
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

    def trim(self, sent: list[Message], share: float) -> bool:
        """Shortens this prompt without concluding anything about the window; false if it cannot get shorter."""
        self.ceiling = int(estimate_messages(sent) * share)
        self.trims += 1
        return self.trims <= MOST_SHRINKS and estimate_messages(self.pack()[0]) < estimate_messages(sent)

    def learn_density(self, sent: list[Message], counted: int) -> None:
        # In a short prompt, the chat template would outweigh the text.
        if (estimated := estimate_messages(sent)) > 500:
            self.density = max(self.density, min(3.0, counted / estimated))

    def make_room_for_reply(self, sent: list[Message], counted: int, cap: int) -> bool:
        """True if the prompt was larger than we thought, so that the window ended the reply, and it can be shorter."""
        if counted + cap <= self.window:
            return False
        self.learn_density(sent, counted)
        return estimate_messages(self.pack()[0]) < 0.9 * estimate_messages(sent)


def encodable(message: Message) -> Message:
    """JSON from a search service or a model can hold half an emoji, which UTF-8 cannot."""
    return {"role": message["role"], "content": message["content"].encode(errors="replace").decode()}
