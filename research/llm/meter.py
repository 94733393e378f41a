"""Watches a reply as it arrives, and ends one that loops, ignores its cap or can no longer be paid for."""

from enum import Enum, auto
from os.path import commonprefix

from research.llm.allowance import Allowance
from research.llm.answer import Answer
from research.llm.tokens import estimate_tokens

COUNT_EVERY = 64
# A loop says one thing at least so often, over at least so many characters. Tables and refrains stay below that.
LEAST_REPEATS = 4
LEAST_LOOP = 1500
# We only estimate the tokens, so a server is not taken to ignore its cap until it is far past it.
PAST_CAP = 3


class Stop(Enum):
    LOOP = auto()
    CAP = auto()
    CEILING = auto()


class Stopped(Exception):
    """Ends the reading of a stream, which hangs up on the server."""


class Meter:
    def __init__(self, answer: Answer, cap: int, allowance: Allowance) -> None:
        self.answer, self.cap, self.allowance = answer, cap, allowance
        self.stop: Stop | None = None
        # Of the text, when the model looped in it.
        self.worth_keeping: int | None = None
        self.tokens = self.parts_seen = self.thoughts_seen = self.counted_at = self.searched_at = 0

    def check(self) -> None:
        answer = self.answer
        if answer.finish_reason or answer.characters - self.counted_at < COUNT_EVERY:
            return
        self.tokens += estimate_tokens("".join(answer.parts[self.parts_seen :] + answer.thoughts[self.thoughts_seen :]))
        self.parts_seen, self.thoughts_seen = len(answer.parts), len(answer.thoughts)
        self.counted_at = answer.characters
        if self.loops():
            self.stop = Stop.LOOP
        elif not self.allowance.covers(self.tokens):
            self.stop = Stop.CEILING
        elif self.tokens > PAST_CAP * self.cap + COUNT_EVERY:
            self.stop = Stop.CAP
        if self.stop:
            answer.finish_reason = "length"
            raise Stopped

    def loops(self) -> bool:
        answer = self.answer
        # Less often as the text grows, so that the work stays in step with its length.
        if answer.characters - self.searched_at < max(LEAST_LOOP // 4, self.searched_at // 8):
            return False
        self.searched_at = answer.characters
        self.worth_keeping = length_before_loop(answer.content)
        return self.worth_keeping is not None or length_before_loop("".join(answer.thoughts)) is not None


def length_before_loop(text: str) -> int | None:
    """If the text ends in a loop, how much of it holds all that it says."""
    ending = text[-LEAST_LOOP // 2 :]
    earlier = text.rfind(ending, 0, len(text) - 1)
    if len(text) < LEAST_LOOP or earlier < 0:
        return None
    period, backwards = len(text) - len(ending) - earlier, text[::-1]
    span = period + len(commonprefix([backwards, backwards[period:]]))  # noqa: RUF071
    if span < max(LEAST_LOOP, LEAST_REPEATS * period):
        return None
    # The loop may seem to start early, where the sentence before it ends as the repeated one does.
    return len(text) - span + period * 3 // 2
