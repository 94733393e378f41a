"""Making what services return uniform: plain text, dates, one hit for each page."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from itertools import chain, zip_longest

from research.search.addresses import canonical, domain, is_web_address
from research.search.types import Hit, ImageHit

# Only the tags that services use for emphasis, so that a title about vector<int> keeps its brackets.
EMPHASIS = re.compile(r"</?(?:b|i|em|strong|span|mark|sub|sup|scp)(?:\s+[\w-]+=[^<>]*)?>", re.IGNORECASE)
# 10<sup>6</sup> must not become 106.
POWER = re.compile(r"(?<=\d)<sup>(?=[-−+]?\d)", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,10};")
CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    return " ".join(CONTROL.sub("", text).split())


def plain(text: str, length: int) -> str:
    unmarked = EMPHASIS.sub("", POWER.sub("^", text[: 10 * length]))
    return printable(ENTITY.sub(lambda entity: html.unescape(entity[0]), unmarked))[:length]


def hit(url: object, title: object, snippet: object = "", published: object = None) -> Hit:
    """A hit from a service's fields, any of which may be null."""
    return Hit(url=str(url or ""), title=str(title or ""), snippet=str(snippet or ""), published=day(published))


def image(url: object, page_url: object, title: object) -> ImageHit:
    return ImageHit(url=str(url or ""), page_url=str(page_url or url or ""), title=str(title or ""))


def marked(title: str, *, retracted: bool) -> str:
    """As publishers mark it. The title goes wherever the paper does, to models and to readers."""
    return f"RETRACTED: {title}" if retracted and not title.upper().startswith("RETRACTED") else title


def day(value: object) -> date | None:
    """The date in an ISO or HTTP timestamp."""
    with suppress(ValueError):
        return date.fromisoformat(str(value)[:10])
    with suppress(ValueError):
        return parsedate_to_datetime(str(value)).date()
    return None


def cleaned(hits: Iterable[Hit]) -> list[Hit]:
    return [
        Hit(
            url=url,
            title=plain(found.title, 300) or domain(url),
            snippet=plain(found.snippet or found.text, 600),
            published=found.published,
            authors=[name for author in found.authors[:50] if (name := plain(author, 200))],
            text=plain(found.text, 50_000),
            paper=found.paper and found.paper.model_copy(update={"venue": plain(found.paper.venue, 300)}),
            full_texts=list(dict.fromkeys(filter(is_web_address, map(canonical, found.full_texts))))[:3],
        )
        for found in hits
        if is_web_address(url := canonical(found.url))
    ]


def cleaned_images(images: Iterable[ImageHit]) -> list[ImageHit]:
    unique: dict[str, ImageHit] = {}
    for found in images:
        url, page_url = canonical(found.url), canonical(found.page_url)
        if is_web_address(url) and is_web_address(page_url):
            unique.setdefault(url, ImageHit(url=url, page_url=page_url, title=plain(found.title, 300)))
    return list(unique.values())


def merged(rankings: Iterable[list[Hit]]) -> list[Hit]:
    """Each ranking's best, then each one's second, and so on. A repeat adds what the first hit lacked."""
    unique: dict[str, Hit] = {}
    by_doi: dict[str, str] = {}
    for found in filter(None, chain.from_iterable(zip_longest(*rankings))):
        # Each index of papers has its own address for one.
        url = by_doi.setdefault(found.paper.doi.lower(), found.url) if found.paper and found.paper.doi else found.url
        first = unique.setdefault(url, found)
        if first is not found:
            kept = {field: value for field, value in first if value}
            kept["title"] = marked(first.title, retracted=found.title.startswith("RETRACTED"))
            kept["full_texts"] = list(dict.fromkeys([*first.full_texts, *found.full_texts]))
            unique[url] = found.model_copy(update=kept)
    return list(unique.values())
