"""A grid's columns: the questions that are put to every file. Cheap to import."""

import re
from typing import Any, Literal

from pydantic import BaseModel, model_validator
from pydantic_core import PydanticCustomError

from research.errors import SettingsError
from research.messages import msg
from research.reading.text import one_line

MAX_ROWS, MAX_COLUMNS = 1000, 30
LONGEST_QUESTION, MOST_CHOICES, LONGEST_CHOICE = 500, 20, 80

Kind = Literal["text", "yes_no", "number", "date", "choice"]
NAMES: dict[Kind, str] = {
    "text": "text 文本",
    "yes_no": "yesno yesorno 是否 是或否",
    "number": "number 数字",
    "date": "date 日期",
}
KINDS = {name: kind for kind, names in NAMES.items() for name in names.split()}
# A Chinese keyboard gives the wide brackets and bar.
TYPED, BAR = re.compile(r"(.*\S) ?[\[［【]([^\[\]［］【】]+)[\]］】]"), re.compile(r" ?[|｜] ?")


class Column(BaseModel, frozen=True, extra="forbid"):
    """As one line, it is the question and then its kind: [yes/no], [number], [date], or choices as in [A | B]."""

    question: str
    kind: Kind = "text"
    choices: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def from_line(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if typed := TYPED.fullmatch(line := one_line(given)):
            if kind := KINDS.get(re.sub(r"[\W_]", "", typed[2].lower())):
                return {"question": typed[1], "kind": kind}
            if BAR.search(typed[2]):
                return {"question": typed[1], "kind": "choice", "choices": BAR.split(typed[2])}
        return {"question": line}

    @model_validator(mode="after")
    def has_choices_only_for_a_choice(self) -> "Column":
        if self.choices and self.kind != "choice":
            raise PydanticCustomError("choices", "Only a column of the kind choice has choices")
        return self

    def __str__(self) -> str:
        kind = " | ".join(self.choices) or self.kind.replace("_", "/")
        return self.question if self.kind == "text" else f"{self.question} [{kind}]"


def columns_in(text: str) -> tuple[Column, ...]:
    """One on each line."""
    return tuple(Column.model_validate(line) for line in text.splitlines() if line.strip())


def checked_columns(given: tuple[Column, ...]) -> tuple[Column, ...]:
    """Tidied, and each once. Raises `SettingsError`."""
    columns = tuple(dict.fromkeys(map(tidied, given)))
    if len(columns) > MAX_COLUMNS:
        raise SettingsError(
            msg("That is %(count)s columns, and a grid has at most %(limit)s.", count=len(columns), limit=MAX_COLUMNS)
        )
    return columns


def tidied(column: Column) -> Column:
    question, choices = one_line(column.question), tuple(dict.fromkeys(filter(None, map(one_line, column.choices))))
    if not any(map(str.isalnum, question)):
        raise SettingsError(msg("A column is empty. Write the question to put to each file."))
    if len(question) > LONGEST_QUESTION:
        raise SettingsError(
            msg("A column's question may have %(limit)s characters. Shorten it.", limit=LONGEST_QUESTION)
        )
    if column.kind == "choice" and not (2 <= len(choices) <= MOST_CHOICES and max(map(len, choices)) <= LONGEST_CHOICE):
        raise SettingsError(
            msg(
                "“%(question)s” needs 2 to %(most)s choices, of up to %(limit)s characters each.",
                question=question,
                most=MOST_CHOICES,
                limit=LONGEST_CHOICE,
            )
        )
    return Column(question=question, kind=column.kind, choices=choices)
