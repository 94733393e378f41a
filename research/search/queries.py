"""Turning a request into a query that a service accepts and reads as text."""

import re
import textwrap

from research.search.addresses import clean_domain
from research.search.filters import fold, mentions
from research.search.types import SearchRequest

# SearXNG obeys words that start with ! : or <. DuckDuckGo and Brave redirect on ! and a backslash.
COMMAND = re.compile(r"(?<!\S)[!:<\\]+")
# Indexes of papers leave these out, so requiring one finds nothing.
STOP_WORD = re.compile(r"an?|and|are|as|at|be|by|do|does|for|how|in|is|it|not|of|on|or|the|to|what|which|why|with")
KEYWORD = re.compile(r"[^\s!\"$%&()*,/:;<=>?@\[\\\]^`{|}~“”，。？！、：；（）]+")


def fitted(request: SearchRequest, characters: int, words: int = 200, operators: str = "") -> str:
    """The query, cut between words so that required words and `operators` fit after it. Those get half at most."""
    if len(operators) > characters // 2 or len(operators.split()) > words // 2:
        operators = ""
    tail = " ".join([*request.filters.include, operators]).strip()
    query = _shortened(
        request.query,
        max(characters - len(tail) - bool(tail), characters // 2),
        max(words - len(tail.split()), words // 2),
    )
    missing = [word for word in request.filters.include if not mentions(fold(query), word)]
    return _shortened(" ".join([query, *missing, operators]), characters, words)


def for_web_engine(request: SearchRequest, characters: int, words: int = 200) -> str:
    # Denied domains are left to our own filter: an engine that lacks -site: would search for them.
    sites = " OR ".join(f"site:{clean_domain(name)}" for name in request.filters.allow_domains)
    return COMMAND.sub("", fitted(request, characters, words, sites)).strip()


def keywords(query: str) -> list[str]:
    """Bare words, for services with a query language. In lower case, AND, OR and NOT are no operators."""
    words = (word.lstrip("-+#'.").rstrip("-'.") for word in KEYWORD.findall(query.lower()))
    return [word for word in words if word]


def telling_words(query: str) -> list[str]:
    words = keywords(query)
    return [word for word in words if not STOP_WORD.fullmatch(word)] or words


def language(request: SearchRequest) -> str:
    """The language without its region: "zh" for "zh-Hans" or "zh_CN"."""
    code = re.split(r"[-_]", request.language.strip().lower())[0]
    return code if re.fullmatch(r"[a-z]{2,3}", code) else "en"


def _shortened(text: str, characters: int, words: int) -> str:
    text = " ".join(text.split()[:words])
    return next(iter(textwrap.wrap(text[: 2 * characters + 2], characters, break_on_hyphens=False)), "")
