"""The user's filters, applied by us so that they hold whatever a service supports. Cheap to import."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from research.messages import msg
from research.search.addresses import clean_domain, domain
from research.search.types import Filters, Freshness, Hit

DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
# Scripts in which a word is not set off by spaces: Thai to Khmer, Japanese, Chinese, and Korean with its particles.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LETTER = re.compile(rf"[^\W_{UNSPACED}]")

PERIODS = {
    "day": msg("the last day"),
    "week": msg("the last week"),
    "month": msg("the last month"),
    "year": msg("the last year"),
}


def allows_address(filters: Filters, url: str) -> bool:
    """A domain covers its subdomains, and a denial beats an allowance."""
    host = "." + domain(url)
    if any(host.endswith(_suffix(name)) for name in filters.deny_domains):
        return False
    return not filters.allow_domains or any(host.endswith(_suffix(name)) for name in filters.allow_domains)


@dataclass(frozen=True)
class Sites:
    """The filters on domains alone, for the fetcher to apply before each request."""

    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()

    def __call__(self, url: str) -> bool:
        return allows_address(Filters(allow_domains=self.allow, deny_domains=self.deny), url)


def allows_page(filters: Filters, title: str, text: str, published: date | None, today: date) -> str | None:
    """None if the page may be used, or else the reason why it is left out. Undated pages are kept."""
    if filters.when and published and published < earliest(filters.when, today):
        return msg("Published on %(day)s, before %(period)s.", day=published.isoformat(), period=PERIODS[filters.when])
    if not filters.include and not filters.exclude:
        return None
    page = fold(f"{title}\n{text}")
    for word in filters.exclude:
        if word.strip() and mentions(page, word):
            return msg("Contains the excluded word “%(word)s”.", word=word)
    for word in filters.include:
        if word.strip() and not mentions(page, word):
            return msg("Does not contain the required word “%(word)s”.", word=word)
    return None


def allows_hit(filters: Filters, hit: Hit, today: date) -> bool:
    """Whether a page is worth reading. A snippet is too short to show that a required word is missing."""
    lenient = filters.model_copy(update={"include": ()})
    reason = allows_page(lenient, hit.title, f"{hit.snippet}\n{hit.text}", hit.published, today)
    return reason is None and allows_address(filters, hit.url)


def earliest(when: Freshness, today: date) -> date:
    return today - timedelta(days=DAYS[when])


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def mentions(folded_text: str, word: str) -> bool:
    """Whether text from `fold` has the whole word or phrase: "art" is not in "start", nor "C" in "C++"."""
    word = fold(word).strip()
    first, *rest = map(re.escape, word.split() or [""])
    # The look-behind follows the first word, so that the engine can scan for a literal.
    before = rf"(?<!{LETTER.pattern}{first})" if LETTER.match(word) else ""
    after = rf"(?!{LETTER.pattern}|\+\+|#(?!\w))" if LETTER.match(word[-1:]) else ""
    return re.search(r"\s+".join([first + before, *rest]) + after, folded_text) is not None


@lru_cache(maxsize=1024)
def _suffix(name: str) -> str:
    return "." + clean_domain(name)
