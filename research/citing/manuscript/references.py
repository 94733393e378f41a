"""The works that a text cites, and the lists and footnotes that name them."""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from research.citing.markers import LONGEST_RANGE
from research.citing.structure import BIBLIOGRAPHY, DEEPEST_HEADING
from research.search.addresses import addresses_in, canonical

DOI = re.compile(r"\b10\.\d{4,9}/(?:[^\s\"<>()\[\]，。；]|\([^\s()]*\))*(?:[^\s\"<>()\[\].,;:，。；*]|\([^\s()]*\))")
ARXIV = re.compile(r"\barXiv: ?(\d{4}\.\d{4,5}(?:v\d+)?)", re.I)
WWW = re.compile(r"(?<![\w/.@])www\.(?=[\w-]+\.\w)")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
DIGITS = str.maketrans(SUPERSCRIPTS, "0123456789")
NUMBERS = r"\d{1,3}(?: ?[,;，、–-] ?\d{1,3}){0,20}"
MENTION = re.compile(rf"(?:[\[【^]|<sup>)\(?{NUMBERS}|[{SUPERSCRIPTS}]{{1,3}}")
YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")

LIST_TITLE = re.compile(rf"(#*)[*_ ]{{0,4}}(?:{BIBLIOGRAPHY}|(?:end)?notes|links|注释|脚注)[*_:： ]{{0,6}}", re.I)
HEADING = re.compile(r"(#{1,6}) ")
DEFINITION = re.compile(r" {0,3}\[(\^?[^\[\]]{1,80})\]:\s*(.*)")
LABEL = re.compile(
    rf"\s*(?:[-*+•] +)?\**(?:[\[【(]\^?(\d{{1,3}})[\]】)](?!\()|\^?(\d{{1,3}})(?:\\?[.)、:](?!\d)|(?= |https?:))"
    rf"|([{SUPERSCRIPTS}]{{1,3}})|<sup>(\d{{1,3}})</sup>)\**:?\s*"
)
BULLET = re.compile(r"\s*[-*+•] ")
LONGEST_ENTRY = 500
SAME_AGAIN = re.compile(r"\W*(?:ibid|id\.|ebd|同上)", re.I)


@dataclass(frozen=True)
class Work:
    """What a citation leads to. `text` is its entry or link as written, and empty if the list has no such entry."""

    label: str
    text: str = ""
    addresses: tuple[str, ...] = ()


def work(label: str, text: str) -> Work:
    """A DOI is followed only where no address is given."""
    found = addresses_in(WWW.sub("https://www.", text.replace("\\_", "_").replace("](", "] (")))
    found = found or [f"https://doi.org/{quote(doi, safe='/():;')}" for doi in DOI.findall(text)]
    found = found or [f"https://arxiv.org/abs/{number}" for number in ARXIV.findall(text)]
    return Work(label, text, tuple(map(canonical, found)))


class Listing:
    """Takes the lists of references, footnotes and link definitions out of a text, and leaves its `body`."""

    def __init__(self, text: str) -> None:
        self.mentions = mentions_in(text)
        self.entries: list[tuple[str, str]] = []
        lines, kept, at, in_code = text.split("\n"), [], 0, False
        while at < len(lines):
            in_code ^= lines[at].startswith(("```", "~~~"))
            taken = 0 if in_code else self.take_list(lines, at) or self.take_note(lines, at)
            kept.append("" if taken else lines[at])
            at += taken or 1
        self.body = "\n".join(kept)
        self.works: list[Work] = []
        for label, entry in self.entries:
            is_repeat = self.works and SAME_AGAIN.match(entry)
            self.works.append(work(label, self.works[-1].text if is_repeat else entry))
        self.by_label = {one.label.casefold(): one for one in self.works if one.label}

    def labelled(self, label: str) -> Work | None:
        """Writers mix up [1] and [^1]."""
        bare = label.casefold().removeprefix("^")
        return next(filter(None, map(self.by_label.get, (label.casefold(), bare, f"^{bare}"))), None)

    def by_author(self, name: str, year: str) -> Work | None:
        named = [one for one in self.works if year in one.text and re.search(rf"\b{re.escape(name)}\b", one.text)]
        return min(named, key=lambda one: one.text.find(name), default=None)

    def take_list(self, lines: list[str], at: int) -> int:
        """How many lines a list under its title has. "Sources" may also head prose, on the sources of a river."""
        if not (title := LIST_TITLE.fullmatch(lines[at].strip())):
            return 0
        end = at + 1
        while end < len(lines) and not ends_list(lines[end], len(title[1]) or DEEPEST_HEADING):
            end += 1
        entries = entries_in([line for line in lines[at + 1 : end] if not HEADING.match(line)])
        real = [(label, text) for label, text in entries if self.is_cited(label) or is_entry(text)]
        if 2 * len(real) <= len(entries):
            return 0
        self.entries += entries
        return end - at

    def take_note(self, lines: list[str], at: int) -> int:
        """How many lines a footnote, a link's definition or a reference that stands under no title has."""
        line, end = lines[at], at + 1
        if not (DEFINITION.match(line) or self.is_loose_reference(line)):
            return 0
        while end < len(lines) and lines[end][:1].isspace() and lines[end].strip():
            end += 1
        self.entries += entries_in(lines[at:end])
        return end - at

    def is_loose_reference(self, line: str) -> bool:
        label = LABEL.match(line)
        if not label or not self.is_cited(number := number_in(label), besides=label[0]):
            return False
        # "1." begins the items of any list, and those that state something end as sentences do.
        is_item = label[2] and line.rstrip().endswith((".", "。")) and not YEAR.search(line)
        return not label[2] or bool(work(number, line).addresses and not is_item and not cites(line[label.end() :]))

    def is_cited(self, label: str, besides: str = "") -> bool:
        return self.mentions[label] > mentions_in(besides)[label]


def mentions_in(text: str) -> Counter[str]:
    """How often each number stands in brackets or is raised."""
    return Counter(number for found in MENTION.findall(text) for number in expanded(found.translate(DIGITS)))


def expanded(numbers: str) -> list[str]:
    labels: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–⁻-] ?(\d+))?", numbers):
        low, high = int(first), int(last or first)
        labels += range(low, high + 1) if 0 <= high - low <= LONGEST_RANGE else [low, high]
    return list(map(str, labels))


def ends_list(line: str, level: int) -> bool:
    heading = HEADING.match(line)
    return bool(heading and len(heading[1]) <= level) or bool(LIST_TITLE.fullmatch(line.strip()))


def cites(text: str) -> bool:
    return bool(re.search(r"\[\^?\d{1,3}\]", text))


def is_entry(text: str) -> bool:
    """It has an address, a year or a file's name, and is no sentence that cites."""
    return not cites(text) and bool(
        work("", text).addresses or YEAR.search(text) or re.search(r"\w\.[a-z]{2,4}\b", text)
    )


def number_in(label: re.Match[str]) -> str:
    return label[label.lastindex or 0].translate(DIGITS)


def entries_in(lines: list[str]) -> list[tuple[str, str]]:
    """Each with its label, if it has one. An entry may run over lines, and in a PDF several may share one."""
    entries: list[tuple[str, str]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        last_label, last = entries[-1] if entries else ("", "")
        is_open = bool(entries) and not work("", last[-LONGEST_ENTRY:]).addresses
        if definition := DEFINITION.match(line):
            entries.append((definition[1], definition[2]))
        elif label := LABEL.match(line):
            entries += run_together(number_in(label), line[label.end() :])
        elif not line.strip():
            continue
        elif entries and not BULLET.match(line) and is_continued(line, before, bool(last_label), is_open):
            entries[-1] = last_label, f"{last} {line.strip()}"
        else:
            entries.append(("", BULLET.sub("", line, count=1).strip()))
    return entries


def is_continued(line: str, before: str, is_labelled: bool, is_open: bool) -> bool:
    if is_open and re.match(r"\s*(?:\[\]\()?<?(?:https?:|doi)", line):
        return is_labelled or bool(before.strip()) or bool(YEAR.search(before)) or "[]" in line
    return bool(before.strip()) and (is_labelled or line[0].isspace() or (is_open and not YEAR.search(line)))


def run_together(label: str, text: str) -> list[tuple[str, str]]:
    entries: list[tuple[str, str]] = []
    while True:
        following = str(int(label) + 1)
        raised = following.translate(str.maketrans("0123456789", SUPERSCRIPTS))
        next_ = re.search(rf"(?:\[{following}\] |(?<=\s){following}\.? (?=[A-Z\[]|http)|(?<=\s){raised})", text)
        if not next_ or not (next_[0][0] == "[" or work("", text[: next_.start()]).addresses):
            return [*entries, (label, text)]
        entries.append((label, text[: next_.start()]))
        label, text = following, text[next_.end() :]
