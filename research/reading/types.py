"""What reading a page or file gives. Cheap to import."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ModelWrapValidatorHandler,
    SerializationInfo,
    field_serializer,
    model_validator,
)

from research.errors import ResearchError
from research.messages import Wording, msg
from research.reading.squeezing import restored, squeezed

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_FILES = 200
# Of one file, and of all files in a run. A worker needs about ten bytes of memory for each.
MAX_CHARACTERS = 150_000_000
EXCERPT = msg("The page shows only an abstract or the beginning of its text.")
# Of a file's tables, so many are kept as rows, which plain Python goes through. Tables past that are packed.
MAX_CELLS = 200_000
# Between the cells of a column. No clean text has it.
JOINT = "\x01"
# In characters. A longer text is stored compressed, since storing it makes several copies.
LONG_TEXT, TEXT_PART = 10_000_000, 2_000_000

Cell = str | int | float | None


@dataclass(frozen=True)
class ReadingSettings:
    allow_private: tuple[str, ...] = ()
    contact: str = ""
    proxy: str = field(default="", repr=False)
    # Hosts that are reached without the proxy, as NO_PROXY lists them.
    no_proxy: str = ""
    # A Chromium program or a DevTools address, which may hold a token.
    browser: str = field(default="", repr=False)


class PackedColumn(BaseModel):
    kind: Literal["integer", "decimal", "text"]
    # Each is some rows' cells, joined and compressed. A table's columns are parted at the same rows.
    parts: list[str] = []
    # The first distinct values, the last value, and how many cells have none.
    values: list[str] = []
    last: str = ""
    empty: int = 0


class Table(BaseModel):
    name: str
    columns: list[str]
    rows: list[list[Cell]]
    # The lines above and below it, such as "in thousands".
    notes: list[str] = []
    # What whoever calculates with it must know, such as an ambiguous column or a row of totals.
    warnings: list[Wording] = []
    # A large table has these in place of `rows`.
    packed: list[PackedColumn] = []
    packed_rows: int = 0

    @property
    def length(self) -> int:
        return self.packed_rows or len(self.rows)


class Picture(BaseModel):
    url: str
    caption: str = ""


class Place(BaseModel):
    """Where the text from `start` up to the next place stands in its file."""

    start: int
    # A file inside the file: an archive's member, or an attachment.
    member: str = ""
    # Of a PDF that is such a member.
    page: int | None = None
    printed_page: str = ""
    recognised: bool = False
    slide: int | None = None
    sheet: str = ""
    # Of the first line. Each further line is the next row.
    row: int | None = None
    # For each empty row among them, how many lines stand before it.
    gaps: list[int] = []


def bare_doi(stated: str) -> str:
    return found[0] if (found := re.search(r"10\.\d{4,9}/[!-\[\]-z]{1,200}$", stated.strip())) else ""


class Paper(BaseModel):
    """What citing a paper takes, besides its title and authors."""

    venue: str = ""
    kind: Literal["journal", "conference", "other"] = "other"
    year: int | None = None
    doi: Annotated[str, AfterValidator(bare_doi)] = ""
    abstract_only: bool = False

    def facts(self) -> list[str]:
        where = ", ".join(map(str, filter(None, [self.venue, self.year])))
        return list(filter(None, [where, self.doi and f"doi:{self.doi}"]))


class Content(BaseModel):
    """The text has one paragraph, heading, list item or table row a line. A heading starts with "# ".

    A table row repeats its column heads ("State: Ohio | Total: 72"), so any slice of whole lines can stand alone.
    """

    title: str
    text: str
    published: date | None = None
    authors: list[str] = []
    paper: Paper | None = None
    # Where each page of a PDF begins in the text.
    page_starts: list[int] = []
    places: list[Place] = []
    # The number that is printed on each page, such as "iv" or "F-2", or "". Empty if the pages are simply counted.
    page_labels: list[str] = []
    # Pages, counted from 1: those whose text was recognised from a picture, in whole or in part; those that were not
    # read, being scans or damaged; and those that were read but for their large pictures.
    recognised_pages: list[int] = []
    unread_pages: list[int] = []
    unread_pictures: list[int] = []
    # Whole tables of a file, for the coder.
    tables: list[Table] = []
    pictures: list[Picture] = []
    # What a reader should know about how this was read, such as pages that are only pictures.
    warnings: list[Wording] = []
    # A long text and its compressed parts, so that they are made once.
    _squeezed: tuple[str, list[str]] | None = None

    @field_serializer("text", when_used="json")
    def stored_text(self, text: str, info: SerializationInfo) -> str | list[str]:
        if len(text) <= LONG_TEXT or not info.round_trip:
            return text
        if not self._squeezed or self._squeezed[0] is not text:
            self._squeezed = text, [squeezed(text[at : at + TEXT_PART]) for at in range(0, len(text), TEXT_PART)]
        return self._squeezed[1]

    @model_validator(mode="wrap")
    @classmethod
    def with_whole_text(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not (isinstance(data, dict) and isinstance(parts := data.get("text"), list)):
            return validate(data)
        content, text = validate(data | {"text": ""}), ""
        for part in parts:
            # CPython extends it in place, where a join would hold the text twice.
            text += restored(part)
        content.text, content._squeezed = text, (text, parts)
        return content

    def page_at(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    def place_at(self, offset: int) -> Place:
        index = bisect_right(self.places, offset, key=lambda place: place.start)
        return self.places[index - 1] if index else Place(start=0)

    def row_at(self, offset: int) -> int | None:
        place = self.place_at(offset)
        if not place.row:
            return None
        lines = self.text.count("\n", place.start, offset)
        return place.row + lines + bisect_right(place.gaps, lines)

    def printed_number(self, page: int | None) -> str:
        """Only where it differs from the page's place in the file."""
        label = self.page_labels[page - 1] if page and page <= len(self.page_labels) else ""
        return "" if label == str(page) else label


class Unreadable(ResearchError):
    """A page or file gave no text; the message is the cause."""


class Removed(Unreadable):
    """The site works, and has no such page."""


@dataclass(frozen=True)
class Download:
    url: str
    content_type: str
    charset: str
    body: bytes = field(repr=False)
    # The origin whose scripts may read it.
    shared_with: str = ""
