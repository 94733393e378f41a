"""The figures of a passage, each with what it is said of and for when. Arithmetic picks its operands by these."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from research.checks.statement import Statement, is_quantity
from research.text.quantities.digits import Figure
from research.text.quantities.units import Unit
from research.text.words import UNSPACED_RUN, terms

YEAR = re.compile(r"(?<![\d$€£¥.])(?<!\d,)(?:FY ?)?((?:19|20)\d\d)(?!\d|[.,]\d|%)(?: ?财?年度?)?|\bFY ?(\d\d)\b")
TITLE = re.compile(r"(?![^\n]*: ?\d)[^\n|]*[^\n|.。](?=\n)")
QUARTER = re.compile(r"\bq([1-4])\b", re.I)
# Words that say that something has a figure, and nothing about what.
FILLER = re.compile(
    r"\b(?:is|was|were|are|ha[sd]|have|be(?:en)?|(?:report|post|record|amount|account)(?:ed|s)|reach(?:ed|es)|stood|"
    r"came|went|ma[dk]es?(?: up)?|generat\w+|represent\w*|total\w*|fiscal|(?:last |previous |prior )?years?|earlier|"
    r"respectively|compared?|versus|vs|about|around|roughly|approximately|nearly|almost|just|some|"
    r"(?:million|thousand|billion)s?)\b|['’]s\b|达到?|实现|[为是了的约有]|分别|公司|总额?",
    re.I,
)
BOUNDARY = re.compile(r"[,;，；、]| (?:and|while|but|whereas|to|from|against|versus|vs\.?|compared) |[至到和而]")
PHRASE_END = re.compile(rf"{FILLER.pattern}|{BOUNDARY.pattern}|[:：|()]| (?:for|at|by|with|costs?(?= \0)) ", re.I)
PER = re.compile(
    r"(?:\b(?:an?|per|each|every) |/ ?|每个?)(hour|day|week|mo(?:nth)?|quarter|y(?:ea)?r|小时|[天日周月年])"
    r"(?![a-z]| (?:ago|earlier|before|later))|\b(hour|dai|week|month|quarter|year|annual)(?:ly)?(?<=ly|al)\b"
    r"|([月年])(?=[费租薪])",
    re.I,
)
EARLIER = re.compile(r"\bfrom \0|\b(?:last|previous|prior) year|year (?:ago|earlier|before)|[从由]\0|[去上]年", re.I)
# How many of each a year has, by how its word begins.
IN_A_YEAR = {"h小": 8760, "d天日": 365, "w周": 52, "m月": 12, "q": 4, "ya年": 1}
MOST_FIGURES = 400


@dataclass(frozen=True, eq=False)
class Operand:
    figure: Figure
    item: Statement
    # The words that are its own: its clause, or its row's name and its column's head.
    label: str
    words: frozenset[str]
    # Its sentence or row, under the passage's first line.
    setting: str
    year: int | None
    in_table: bool

    @property
    def unit(self) -> Unit | None:
        return self.figure.unit

    @property
    def kind(self) -> str:
        return self.unit.kind if self.unit else ""

    @property
    def is_negative(self) -> bool:
        return self.figure.negative or (self.in_table and self.figure.bracketed)

    @property
    def value(self) -> float:
        """With its scale and sign, in the base unit of its kind."""
        size = self.figure.value * self.figure.head_scale * (self.unit.size if self.unit else 1)
        return -size if self.is_negative else size

    @property
    def text(self) -> str:
        return f"(−{self.figure.text.lstrip('-−–')})" if self.is_negative else self.figure.text

    @property
    def when(self) -> tuple[int, str]:
        return self.year or 0, "".join(QUARTER.findall(self.label)[:1])


@lru_cache(maxsize=1024)
def subject_words(text: str, language: str) -> tuple[str, ...]:
    """Unspaced scripts give single characters, since a pair may span two words."""
    found = terms(FILLER.sub(" ", PER.sub(" ", YEAR.sub(" ", text))), language)
    parts = (list(term) if UNSPACED_RUN.match(term) else [term] for term in found if not term[0].isdigit())
    return tuple(word for part in parts for word in part)


def years_in(text: str) -> list[int]:
    return [int(long or f"20{short}") for long, short in YEAR.findall(text)]


@lru_cache(maxsize=256)
def times_a_year(text: str) -> int | None:
    """12 for "$30 a month"."""
    match = PER.search(text)
    initial = match[match.lastindex or 1][0].lower() if match else "?"
    return next((count for initials, count in IN_A_YEAR.items() if initial in initials), None)


def is_amount(figure: Figure) -> bool:
    if figure.form == "year":
        return figure.value < 1900
    return figure.form in ("digits", "words") and is_quantity(figure)


def blanked(statement: Statement, figures: list[Figure]) -> str:
    """Its text without these figures, and with everything else in its place."""
    letters = list(statement.text)
    for figure in figures:
        letters[figure.start : figure.end] = "\0" * (figure.end - figure.start)
    return "".join(letters)


def clauses(text: str, start: int, end: int, figures: list[Figure]) -> list[str]:
    """The part of a sentence that goes with each of its figures."""
    cuts = []
    for one, other in pairwise(figures):
        boundary = BOUNDARY.search(text, one.end, other.start)
        cuts.append(boundary.start() if boundary else one.end)
    return [text[left:right] for left, right in pairwise([start, *cuts, end])]


@lru_cache(maxsize=32)
def operands(item: Statement) -> tuple[Operand, ...]:
    figures = sorted(filter(is_amount, item.undated_figures), key=lambda figure: figure.start)[:MOST_FIGURES]
    # The numbers of a title, as in "3M 10-K", are names.
    title = match[0] if not item.claim and (match := TITLE.match(item.text)) else ""
    figures = [figure for figure in figures if figure.start >= len(title) or figure.unit]
    text = blanked(item, figures)
    title = "" if "\0" in text[: len(title)] else title
    found: list[Operand] = []
    head = ""
    for start, end in _stretches(item):
        here, line = [figure for figure in figures if start <= figure.start < end], text[start:end]
        if not here:
            head = line if (line.count("|") and re.search(r"\w", line)) or len(years_in(line)) > 1 else head
            continue
        in_table = "|" in line or bool(re.search(r"\0\)?[ $]+\(?\0", line))
        labels = _cells(text, start, end, here, head) if "|" in line else clauses(text, start, end, here)
        label = ""
        for figure, own, year in zip(here, labels, _years(labels, line, head), strict=True):
            # In "revenue was 80 in 2023 and 100 in 2024" the second has the first's subject.
            is_bare = all(map(QUARTER.fullmatch, subject_words(own, item.language)))
            label = own + " | " + QUARTER.sub("", label[-300:]).replace("\0", " ") if is_bare else own
            words = frozenset(subject_words(label, item.language))
            found.append(Operand(figure, item, label, words, f"{title}\n{line}", year, in_table))
    return tuple(found)


def _stretches(item: Statement) -> Iterator[tuple[int, int]]:
    """Its sentences, but a table's row whole."""
    rows = [line.span() for line in re.finditer(r"^.*\|.*$", item.text, re.M)]
    starts = {item.text.rfind("\n", 0, start) + 1 for start, _ in rows}
    prose = [span for span in item.sentences if not rows or item.text.rfind("\n", 0, span[0]) + 1 not in starts]
    yield from sorted(rows + prose)


def _cells(text: str, start: int, end: int, figures: list[Figure], head: str) -> list[str]:
    cells, heads = text[start:end].split("|"), head.split("|")
    name = " | ".join(cell for cell in cells if "\0" not in cell)
    columns = [text.count("|", start, figure.start) for figure in figures]
    heads = heads if len(heads) == len(cells) else [""] * len(cells)
    return [f"{heads[column]} | {cells[column]} | {name}" for column in columns]


def _years(labels: list[str], line: str, head: str) -> list[int | None]:
    own = [years_in(label) for label in labels]
    # "80 and 100 in 2023 and 2024", or a row under a line of years.
    if not all(own) and len(in_order := years_in(line) or years_in(head)) == len(labels):
        return list(in_order)
    shared = years_in(line)
    return [years[0] if years else shared[0] if len(shared) == 1 else None for years in own]
