"""Which numbered clause or section each part of a text stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from research.evidence.passages import is_row

OPENS = r"(?:\s+(?=[^\W\da-zß-ÿ]|[\"“‘'(\[])|(?=[\u4e00-\u9fff])|$)"
NUMBER = re.compile(rf"(\d{{1,3}}(?:\.\d{{1,2}}){{0,4}})([.)、]?){OPENS}")
# These say themselves what they are.
NAMED = re.compile(
    r"(?:(?i:article|art\.|section|clause|artikel|artículo|articolo|artigo|статья|item|schedule|annex|appendix|exhibit)"
    rf" (?:\d+(?:\.\d+)*[A-Za-z]?|[IVX]+|[A-Z])|§ ?\d+[a-z]?)(?=\s?[.:–—-]?{OPENS})|第[\d零一二三四五六七八九十百]+条"
)
LETTER = re.compile(r"\(?([a-z]|[ivx]{2,5})[.)]\s")
# A clause that begins within a line.
INLINE = re.compile(rf"(?<=[.:;] )(?={NUMBER.pattern})")
ROMAN = re.compile("[ivx]+")
# What comes after the last clause, or between parts.
END = re.compile(r"# |IN WITNESS|In [Ww]itness|(?i:signed|signature)\b|[^a-z]*[A-Z]{4}[A-Z ]{0,60}$")
ASIDE = re.compile(r"\[(?:Header|Footer|Comment|Text|Recognised)")


@dataclass(frozen=True)
class Mark:
    start: int
    # "4.2(a)" or "Article 5". Empty where the text stands under no number.
    label: str = ""
    is_heading: bool = False


class Clauses:
    def __init__(self, text: str, *, plain_numbers: bool) -> None:
        """Without `plain_numbers`, "2." before a paragraph is taken for an item of a list."""
        self.marks = [Mark(0)]
        self.clause, self.letter = Mark(0), ""
        lines = list(lines_of(text))
        numbers = [number_of(line) for _, line in lines]
        known = set(numbers)
        # Of a list inside a clause, the last item's number; and whether a clause goes on below its own line.
        item, goes_on = 0, False
        for index, (start, line) in enumerate(lines):
            number, is_heading = numbers[index], line.startswith("# ")
            before, after = numbers[index - 1] if index else (), next(iter(numbers[index + 1 : index + 2]), ())
            is_plain = len(number) == 1 and not is_heading
            in_list = is_plain and (before == (number[0] - 1,) or after == (number[0] + 1,))
            item = item + 1 if in_list and number == (item + 1,) and (item or (goes_on and self.clause.label)) else 0
            if named := NAMED.match(line.removeprefix("# ")):
                self.begin(Mark(start, named[0]))
                goes_on = True
            elif not item and known & neighbours(number) and (plain_numbers or not is_plain):
                self.begin(Mark(start, label_of(line), is_heading))
                goes_on = not in_list
                self.find_inline(start, line, number)
            elif self.clause.label and (letter := LETTER.match(line)):
                self.add_letter(start, letter[1])
            elif not goes_on or is_heading or (END.match(line) and not (before and len(lines[index - 1][1]) < 8)):
                self.begin(Mark(start))
            elif not line[0].islower():
                self.add(Mark(start, self.clause.label, self.clause.is_heading))

    def begin(self, mark: Mark) -> None:
        self.clause, self.letter = mark, ""
        self.add(mark)

    def add(self, mark: Mark) -> None:
        if mark.label != self.marks[-1].label:
            self.marks.append(mark)

    def add_letter(self, start: int, letter: str) -> None:
        # (i) is a letter only after (h).
        is_deeper = self.letter and ROMAN.fullmatch(letter) and letter != chr(ord(self.letter[0]) + 1)
        self.letter = self.letter if is_deeper else letter
        self.add(Mark(start, f"{self.clause.label}({self.letter})" + (f"({letter})" if is_deeper else "")))

    def find_inline(self, start: int, line: str, number: tuple[int, ...]) -> None:
        for found in INLINE.finditer(line):
            rest = line[found.start() : found.start() + 40]
            if (following := number_of(rest)) in successors(number):
                number = following
                self.begin(Mark(start + found.start(), label_of(rest)))

    def within(self, start: int, end: int) -> list[Mark]:
        """Those that have a label, from the one that `start` stands under."""
        first, last = (bisect_right(self.marks, offset, key=lambda mark: mark.start) for offset in (start, end - 1))
        return [mark for mark in self.marks[first - 1 : last] if mark.label]


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    return ((line.start(), line[0]) for line in re.finditer(".+", text) if not ASIDE.match(line[0]))


def number_of(line: str) -> tuple[int, ...]:
    """A single number needs its point, except in a heading."""
    found = NUMBER.match(line.removeprefix("# "))
    if not found or is_row(line) or not (found[2] or "." in found[1] or line.startswith("# ")):
        return ()
    return tuple(map(int, found[1].split(".")))


def successors(number: tuple[int, ...]) -> set[tuple[int, ...]]:
    later = {(*number[:level], number[level] + 1) for level in range(len(number))}
    return {*later, *((*one, 1) for one in [number, *later])}


def neighbours(number: tuple[int, ...]) -> set[tuple[int, ...]]:
    """One of them must be there too, or "3.5 Million people" would be a clause."""
    return (
        {(*number[:-1], number[-1] - 1), (*number[:-1], number[-1] + 1), (*number, 1), number[:-1]} - {()}
        if number
        else set()
    )


def label_of(line: str) -> str:
    """As it is written: 2.04 is not 2.4."""
    return str(NUMBER.findall(line[:40])[0][0])
