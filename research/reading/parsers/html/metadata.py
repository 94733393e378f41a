"""What a page declares about itself. Nothing is guessed: a wrong date is worse than none."""

import html
import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from research.reading.tables.dates import sure_date
from research.reading.text import one_line
from research.reading.types import Paper, Picture

DATE_NAMES = (
    "article:published_time og:article:published_time og:published_time datepublished citation_publication_date "
    "citation_date dcterms.issued dc.date.issued dc.date dcterms.date parsely-pub-date sailthru.date pubdate "
    "publishdate publish_date publish-date publication_date article.published date"
)
PAPER_DATE_NAMES = "citation_publication_date citation_date citation_year"
AUTHOR_NAMES = "citation_author author dc.creator article:author parsely-author"
MARKED_DATES = etree.XPath(
    "//*[@itemprop='datePublished']/@content | //time[@itemprop='datePublished' or @pubdate]/@datetime"
    " | //time[contains(@class, 'publish')]/@datetime | //article//header//time/@datetime"
)
MARKED_AUTHORS = etree.XPath(
    "//a[@rel='author'] | //@itemprop[.='author']/..//*[@itemprop='name'] | //@itemprop[.='author']/parent::*[not(*)]"
)
SITE_SUFFIX = re.compile(r" [-|–—·:»]+ |[|_]")
DECORATION = re.compile(r"logo|icon|avatar|sprite|pixel|badge|banner|placeholder|default|blank|\.(svg|gif)\b", re.I)
MAX_AUTHORS = 20
MAX_PICTURES = 4


class Metadata:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.tags: dict[str, list[str]] = defaultdict(list)
        for meta in tree.iter("meta"):
            name = meta.get("property") or meta.get("name") or meta.get("itemprop")
            if name and (value := one_line(meta.get("content", ""))):
                self.tags[name.lower()].append(value)
        self.records = linked_data(tree)

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.tags.get(name, [])]

    def types(self) -> str:
        return " ".join([*(str(record.get("@type")) for record in self.records), *self.tree.xpath("//@itemtype")])

    def title(self) -> str:
        stated = [*self.values("citation_title og:title"), one_line(self.tree.findtext("head/title") or "")]
        headings = [one_line(heading.text_content()) for heading in self.tree.xpath("(//h1)[position() < 6]")]
        site = self.values("og:site_name")
        # The heading is the title without the site's name, when the title starts with it.
        for heading in filter(None, headings):
            rests = [title.removeprefix(heading) for title in stated if title.startswith(heading)]
            if heading not in site and any(len(rest) < 2 * len(heading) + 15 for rest in rests if is_suffix(rest)):
                return heading
        return next(filter(None, stated + headings), "")

    def published(self) -> date | None:
        stated = [str(record.get("datePublished", "")) for record in self.records] + self.values(DATE_NAMES)
        if not any(map(sure_date, stated)):
            # Several different dates belong to a list of articles, or to comments.
            marked = MARKED_DATES(self.tree)
            stated = marked if len(set(map(sure_date, marked))) == 1 else []
        latest = date.today() + timedelta(days=1)
        return next((day for day in map(sure_date, stated) if day and day.year > 1000 and day <= latest), None)

    def authors(self) -> list[str]:
        people = [person for record in self.records for person in as_list(record.get("author"))]
        linked = [person.get("name") if isinstance(person, dict) else person for person in people]
        sources: list[list[Any]] = [linked, *map(self.values, AUTHOR_NAMES.split())]
        # Several different names belong to a list of articles, or to a thread.
        if len(marked := {one_line(element.text_content()) for element in MARKED_AUTHORS(self.tree)}) == 1:
            sources.append(list(marked))
        for found in sources:
            names = [one_line(html.unescape(name)).removeprefix("By ") for name in found if isinstance(name, str)]
            if names := [name for name in names if 1 < len(name) < 100 and "/" not in name and "@" not in name]:
                return list(dict.fromkeys(names))[:MAX_AUTHORS]
        return []

    def paper(self) -> Paper | None:
        """As publishers declare it to indexes of papers."""
        journal, conference, doi, day = (
            next(iter(self.values(names)), "")[:300]
            for names in ("citation_journal_title", "citation_conference_title", "citation_doi", PAPER_DATE_NAMES)
        )
        year = re.search(r"\b(?:1[6-9]|20)\d\d\b", day)
        paper = Paper(
            venue=conference or journal,
            kind="conference" if conference else "journal" if journal else "other",
            year=int(year[0]) if year else None,
            doi=doi,
        )
        return paper if paper.venue or paper.doi else None


def is_suffix(rest: str) -> bool:
    return not rest or bool(SITE_SUFFIX.match(rest))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def linked_data(tree: Any) -> list[dict[str, Any]]:
    records = []
    for script in tree.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            for record in as_list(json.loads(script.text or "", strict=False)):
                records += as_list(record.get("@graph", record)) if isinstance(record, dict) else []
    return [record for record in records if isinstance(record, dict) and record.get("@type") != "Comment"]


def find_pictures(tree: Any, metadata: Metadata, url: str, text: str) -> list[Picture]:
    found = [(source, "".join(metadata.values("og:image:alt")[:1])) for source in metadata.values("og:image")[:1]]
    for image in tree.xpath("(//img[ancestor::article or ancestor::main or ancestor::figure])[position() < 30]"):
        if is_illustration(image, text):
            caption = image.xpath("string(ancestor::figure[1]//figcaption)") or image.get("alt", "")
            found.append((image.get("data-src") or image.get("src", ""), caption))
    pictures: dict[str, Picture] = {}
    for source, caption in found:
        with suppress(ValueError):
            address = urljoin(urljoin(url, tree.xpath("string(head/base/@href)")), one_line(source))
            if source and address.startswith(("http://", "https://")) and not DECORATION.search(source):
                pictures[address] = Picture(url=address, caption=one_line(caption)[:300])
    return list(pictures.values())[:MAX_PICTURES]


def is_illustration(image: Any, text: str) -> bool:
    """Large, and next to a paragraph of the main text, which teasers for other pages are not."""
    if any(re.fullmatch(r"1?\d?\d(px)?", image.get(side, "")) for side in ("width", "height")):
        return False
    nearby = image.xpath("ancestor::*[position() < 5]/p[position() < 4]")
    starts = [one_line(paragraph.text_content())[:60] for paragraph in nearby]
    return not image.xpath("ancestor::aside") and any(len(start) > 30 and start in text for start in starts)
