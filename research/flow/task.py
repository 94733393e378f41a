"""What was asked. It is all of a run that a prompt or a plain decision needs."""

from dataclasses import dataclass, field
from datetime import date

from pydantic import BaseModel

from research.evidence.sources import Source
from research.flow.options import DEPTHS, Depth, Options


class Earlier(BaseModel):
    """The report that a follow-up question starts from."""

    question: str
    # The questions that led to it, the first one first.
    before: list[str] = []
    # It was asked of files alone, so its words have never gone to a search.
    private: bool = False
    summary: str = ""
    private_summary: bool = False
    sources: list[Source] = []


@dataclass
class Task:
    question: str
    options: Options
    language: str
    # The day on which the question was asked, so that a resumed run builds the same prompts.
    today: date
    earlier: Earlier | None = field(default=None, kw_only=True)
    # What the user added to the question while reviewing the plan.
    remarks: list[str] = field(default_factory=list, kw_only=True)
    has_model: bool = field(default=False, init=False)

    @property
    def depth(self) -> Depth:
        return DEPTHS[self.options.depth]
