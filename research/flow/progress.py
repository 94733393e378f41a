"""What a run tells its user: as it goes, and with its result."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from research.flow.journal import Journal
from research.llm.allowance import BudgetSpent
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.phrases import phrase


class Progress:
    def __init__(self, journal: Journal, language: str) -> None:
        self.journal, self.language = journal, language
        self.current_phase, self.silent = "", False
        self.notices: list[str] = []
        self.shortfalls: list[str] = []

    @contextmanager
    def phase(self, title: str) -> Iterator[None]:
        """Groups the events inside it under a title."""
        outer, self.current_phase, began = self.current_phase, title, time.monotonic()
        self.emit("workflow:phase:start", phase=title)
        try:
            yield
        finally:
            self.current_phase = outer
        self.emit("workflow:phase:end", phase=title, durationMs=round((time.monotonic() - began) * 1000))

    @contextmanager
    def superseded(self) -> Iterator[None]:
        """Work inside it is only being replayed: it tells nothing, and none of its shortfalls stays."""
        notices, shortfalls, self.silent = len(self.notices), len(self.shortfalls), True
        try:
            yield
        finally:
            self.silent = False
        del self.notices[notices:], self.shortfalls[shortfalls:]

    def log(self, message: str) -> None:
        """Shows one line of progress."""
        self.emit("log", message=str(message), **({"phase": self.current_phase} if self.current_phase else {}))

    def notice(self, message: str) -> None:
        """Tells the user something that stays with the result."""
        if message not in self.notices:
            self.notices.append(message)
            self.emit("notice", message=message)

    def fall_short(self, phrase_key: str, cause: str, **values: str) -> None:
        """Makes the report partial. Its reader is told what is missing, and its owner also why."""
        if (shortfall := phrase(self.language, phrase_key, **values)) not in self.shortfalls:
            self.shortfalls.append(shortfall)
        self.notice(cause)

    def fall_back(self, phrase_key: str, doing: str, problem: UnusableReply, **values: str) -> None:
        """For a role that had to work without its model. A spent budget has already said so itself."""
        if not isinstance(problem, BudgetSpent):
            self.fall_short(
                phrase_key, msg("The model could not %(doing)s. %(cause)s", doing=doing, cause=problem), **values
            )

    def emit(self, type: str, **data: Any) -> None:
        if not self.silent:
            self.journal.emit(type, data)
