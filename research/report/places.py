"""Where a citation stands in its source: worked out from the text, and put into the report's words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from research.evidence.clauses import Clauses
from research.evidence.sources import Source
from research.reading.types import Content
from research.report.phrases import phrase
from research.report.report import Citation, Location

MOST_LISTED = 10


class Locator:
    def __init__(self, source: Source) -> None:
        self.source, self.content = source, source.content

    @cached_property
    def clauses(self) -> Clauses:
        return Clauses(self.content.text, plain_numbers=self.source.kind == "file" or bool(self.content.page_starts))

    def locate(self, start: int, end: int) -> Location:
        content, location = self.content, part_at(self.content, start)
        if first := content.row_at(start):
            # Tables side by side share their rows.
            ends = [start + found.start() for found in re.finditer("(?m)$", content.text[start:end])]
            rows = {content.row_at(offset) or first for offset in ends}
            location.rows = span(str(min(rows)), str(max(rows)))
        elif not (location.slide or location.sheet or self.source.kind == "calculation"):
            marks = self.clauses.within(start, end)
            # A passage that runs on into a clause's own parts is still that clause.
            marks = [mark for mark in marks if mark is marks[0] or not is_part(mark.label, marks[0].label)]
            label = span(marks[0].label, marks[-1].label) if marks else ""
            location.section, location.clause = (label, "") if marks and marks[0].is_heading else ("", label)
        return location


def part_at(content: Content, offset: int) -> Location:
    """Without the row or clause."""
    place, page = content.place_at(offset), content.page_at(offset)
    return Location(
        member=place.member,
        page=page or place.page,
        printed_page=content.printed_number(page) or place.printed_page,
        recognised=page in content.recognised_pages or place.recognised,
        slide=place.slide,
        sheet=place.sheet,
    )


def is_part(label: str, whole: str) -> bool:
    return label == whole or label.startswith((f"{whole}(", f"{whole}."))


def span(first: str, last: str) -> str:
    return first if first == last else f"{first}–{last}"


def place_of(citations: Iterable[Citation], language: str, *, short: bool = False) -> str:
    """Of citations of one source, such as "p. 44 (PDF p. 3), clause 4.2". `short` is for a mark in running text."""
    groups: defaultdict[tuple[str, str], list[Location]] = defaultdict(list)
    for citation in sorted(citations, key=lambda citation: (citation.page or 0, citation.start)):
        location = citation.location or Location(page=citation.page)
        groups[location.member, location.sheet].append(location)
    return "; ".join(filter(None, (worded(group, language, short=short) for group in groups.values())))


def worded(locations: list[Location], language: str, *, short: bool = False) -> str:
    """They share a member and a sheet."""

    def named(key: str, values: Iterable[object]) -> str:
        if not (distinct := list(dict.fromkeys(map(str, filter(None, values))))):
            return ""
        listed = ", ".join(distinct[:MOST_LISTED]) + (", …" if distinct[MOST_LISTED:] else "")
        # "Article 5" says itself what it is.
        return listed if key == "clause" and not listed[0].isdigit() else phrase(language, key, **{key: listed})

    pages = named("page", (one.printed_page or one.page for one in locations))
    if any(one.printed_page for one in locations):
        pages += f" (PDF {named('page', (one.page for one in locations))})"
    parts = [
        locations[0].member,
        pages,
        named("slide", (one.slide for one in locations)),
        named("sheet", [locations[0].sheet]),
        named("row", (one.rows for one in locations)),
        named("section", (one.section for one in locations)),
        named("clause", (one.clause for one in locations)),
        phrase(language, "recognised") if not short and any(one.recognised for one in locations) else "",
    ]
    return ", ".join(filter(None, parts))
