"""Codes, such as the part number KX-4410-A. One character makes it another thing, so a code has to match whole."""

import re
from dataclasses import dataclass
from functools import lru_cache

_DASH = "[-_‐‑–]"
# What follows a dash is of the code, unless it is a word: "GPT-4-based".
_TAIL = rf"{_DASH}(?![A-Z]?[a-z]{{3}})[A-Za-z\d]+|(?<=\d)(?:\.\d[A-Za-z\d]*|[./][A-Z](?![A-Za-z\d]))"
_CANDIDATE = re.compile(rf"(?<![A-Za-z\d])(?=[\w‐‑–-]{{0,20}}\d)[A-Za-z\d]+(?:{_TAIL}){{0,8}}")
_RUN = re.compile(r"[a-z]+|\d+(?:\.\d+)*")
_NO_CODE = re.compile(
    rf"(?:[A-Z]?[a-z]{{6,}}|(?i:mid|pre|post|top|non|sub|over|under|early|late|end)){_DASH}.*"
    # Amounts, ranges and sizes: 5MW, 3rd, 10-km, 5m-7m, 4x4.
    rf"|[\d.]*\d[A-Za-z]*|[\d.]+(?:[a-z]{{0,3}}(?:{_DASH}|x)[\d.]*){{1,3}}[a-z]{{0,3}}"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST = 40


@dataclass(frozen=True)
class Code:
    text: str
    # Its runs of letters and of digits, in lower case. They are the same however it is typed.
    runs: tuple[str, ...]

    @property
    def word(self) -> str:
        return "".join(self.runs)

    def is_in(self, text: str) -> bool:
        """With dashes, spaces or nothing between its runs."""
        spelt = rf"(?:{_DASH}|[ ./])?".join(map(re.escape, self.runs))
        return bool(re.search(rf"(?<![A-Za-z\d])(?i:{spelt})s?(?![A-Za-z\d]|{_TAIL})", text))

    def is_like(self, other: "Code") -> bool:
        """Whether it is another code of the same series. A year makes no series: FY2015 is not like ACME_2015_10K."""
        numbers = {run for run in self.runs if len(run) > 2 and run.isdigit() and not _YEAR.fullmatch(run)}
        return self.word != other.word and (self.runs[0] == other.runs[0] or not numbers.isdisjoint(other.runs))

    def is_family_of(self, other: "Code") -> bool:
        """As KX-4410 is of KX-4410-A."""
        return other.runs[: len(self.runs)] == self.runs


@lru_cache(maxsize=256)
def codes(text: str) -> tuple[Code, ...]:
    found = []
    for written in dict.fromkeys(_CANDIDATE.findall(text)):
        if len(written) <= _LONGEST and not _NO_CODE.fullmatch(written):
            runs = _RUN.findall(re.sub(r"(?<=\d)s$", "", written).lower())
            if len({run[0].isdigit() for run in runs}) == 2:
                found.append(Code(written, tuple(runs)))
    return tuple(found)


def neighbours(code: Code, text: str) -> list[Code]:
    """The codes that a text has in place of this one. None if it has this one too."""
    alike = [other for other in codes(text) if code.is_like(other)]
    return [] if alike and code.is_in(text) else alike
