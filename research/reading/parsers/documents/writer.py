"""Turn text with marks into lines, tables and places."""

import re
from collections.abc import Iterable
from itertools import accumulate

from research.reading.parsers.builder import Builder
from research.reading.parsers.documents.marks import (
    ANY_MARK,
    ASIDE,
    ASIDE_END,
    CHINESE,
    FILLED,
    GONE,
    LABEL,
    LOWERED,
    PADDED,
    RAISED,
    SLIDE,
    TAB,
    TICKS,
    UNNUMBERED,
)
from research.reading.parsers.notation import lowered, raised
from research.reading.tables.grids import Row
from research.reading.text import one_line
from research.reading.types import Content, Place

ASIDES = re.compile(f"{ASIDE}([^{ASIDE}]*?){ASIDE_END}")
SCRIPTS = re.compile(f"([{RAISED}{LOWERED}])(.*?)\\1", re.S)
VALUES = re.compile(f"{FILLED}(.*?){FILLED}", re.S)
SLIDES = re.compile(rf"{SLIDE}(\d+){SLIDE}")
TAB_IN_FIGURES = re.compile(rf"(?<=\d) *+{TAB}[ {TAB}]*+(?=\d)")
LIST_NUMBERS = re.compile(rf"(\d{{0,3}})([{PADDED}{CHINESE}{UNNUMBERED}])(\d*)")
LABELS = re.compile(rf"{LABEL}([^{LABEL}]*){LABEL}(?=\s*(\S?))")
CLAUSE = re.compile(r"\d+\.[\d ]")
BARE_LABEL = re.compile(r"\[(Header|Footer|Text box|Speaker notes|Comment[^]]*)\]")
MARGIN = re.compile(r"(\[(?:Header|Footer)\] )(.*)")
PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|página) \d+(?: ?(?:of|von|de|/) ?\d+)?\b|^\W*\d{1,3}(?:\W+\d{1,3})?\W*$", re.I
)


class Writer:
    def __init__(self, name: str) -> None:
        self.builder = Builder(name)
        self.title = ""
        self.asides: list[str] = []
        self.margins: set[str] = set()
        # The first line of each slide.
        self.slides: dict[int, int] = {}

    def start_slide(self, number: int) -> None:
        self.slides[len(self.builder.lines)] = number
        self.margins.clear()

    def paragraph(self, text: str, prefix: str = "") -> bool:
        """Whether anything was left to show."""
        if slide := SLIDES.search(text):
            self.start_slide(int(slide[1]))
            return False
        line = self.resolved(text)
        if is_shown := bool(line) and not BARE_LABEL.fullmatch(line):
            if prefix == "# " and not self.title and self.is_at_top():
                self.title = "" if CLAUSE.match(line) else line
            self.builder.add(line, LIST_NUMBERS.sub(styled_number, prefix))
        self.add_asides()
        return is_shown

    def is_at_top(self) -> bool:
        return all(map(MARGIN.match, self.builder.lines))

    def table(self, rows: Iterable[Row]) -> None:
        self.builder.add_table([[type(cell)(self.cell(str(cell))) for cell in row] for row in rows])
        self.add_asides()

    def cell(self, text: str) -> str:
        # A figure in a form's table must stay a figure.
        return self.resolved(text.replace(FILLED, ""))

    def resolved(self, text: str) -> str:
        self.asides += ASIDES.findall(text)
        return unmarked(ASIDES.sub("", text))

    def add_asides(self) -> None:
        # A merged cell brings its asides once for each column.
        asides, self.asides = dict.fromkeys(self.asides), []
        for line in map(self.resolved, asides):
            if margin := MARGIN.match(line):
                line = margin[1] + PAGE_NUMBER.sub("", margin[2]).strip(" |-–")
                if line in self.margins:
                    continue
                self.margins.add(line)
            self.paragraph(line)

    def content(self) -> Content:
        content = self.builder.content(self.title)
        starts = [0, *accumulate(len(line) + 1 for line in self.builder.lines)]
        slides = {line: number for line, number in self.slides.items() if line < len(self.builder.lines)}
        content.places = [Place(start=starts[line], slide=number) for line, number in slides.items()]
        return content


def unmarked(text: str) -> str:
    text = text.replace(GONE, "").replace(RAISED * 2, "").replace(LOWERED * 2, "")
    text = VALUES.sub(lambda value: f"[Filled in: {value[1].strip()}]" if value[1].strip() else " ", text)
    text = LABELS.sub(telling_label, TAB_IN_FIGURES.sub(" | ", text).replace(TAB, " "))
    text = LIST_NUMBERS.sub(styled_number, text)
    return one_line(ANY_MARK.sub("", SCRIPTS.sub(scripted, text)))


def scripted(found: re.Match[str]) -> str:
    before, after = (
        found.string[max(found.start() - 20, 0) : found.start()],
        found.string[found.end() : found.end() + 1],
    )
    # Whole phrases are shifted only to line them up.
    if not 0 < len(text := found[2].strip()) < 20:
        return found[2]
    return found[2].replace(text, raised(before, text, after) if found[1] == RAISED else lowered(before, text))


def telling_label(found: re.Match[str]) -> str:
    """No bullet, of which Word's second is the letter o, and no number of an item that is gone."""
    label = found[1].strip()
    is_telling = label in TICKS or (label != "o" and any(map(str.isalnum, label)))
    return f"{label} " if is_telling and found[2] else ""


def styled_number(found: re.Match[str]) -> str:
    number = "" if found[2] == UNNUMBERED else found[1] + found[3]
    if found[2] == PADDED or not 0 < len(number) < 3:
        return number and number.zfill(2)
    tens, ones = (" 一二三四五六七八九"[digit].strip() for digit in divmod(int(number), 10))
    return f"{tens.removeprefix('一')}十{ones}" if tens else ones


def joined(parts: Iterable[str]) -> str:
    """Lines as one. Two figures must not run together."""
    return re.sub(r"(?<=\d)\n(?=\d)", "; ", "\n".join(filter(None, map(str.strip, parts)))).replace("\n", " ")
