"""How far a source deserves attention, with reasons that a person can check."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from research.evidence.passages import cut
from research.evidence.retrieval.question import Question, understand
from research.evidence.retrieval.ranking import spelling, spelt
from research.evidence.sources import Passage, Source
from research.messages import msg
from research.reading.types import Content
from research.text.words import fold, terms

# What is said of each kind of site, and how far it is trusted. An unknown site has 0.5.
_KINDS = {
    "file": (msg("an attached file"), 0.9),
    "tool": (msg("from a connected MCP server"), 0.9),
    "first-hand": (msg("first-hand: the site of what you asked about"), 1.0),
    "government": (msg("a government site"), 0.9),
    "official": (msg("an official body's site"), 0.9),
    "academic": (msg("an academic source"), 0.85),
    "reference": (msg("a reference work"), 0.7),
    "news": (msg("a news outlet"), 0.65),
    "forum": (msg("a forum or blog that anyone can write in"), 0.25),
}
_SITES = {
    "government": "admin.ch bund.de bundestag.de bundesregierung.de canada.ca destatis.de gc.ca ine.es insee.fr boe.es",
    "official": "europa.eu un.org worldbank.org imf.org oecd.org iea.org wto.org iso.org w3.org ietf.org",
    "academic": """arxiv.org doi.org nature.com science.org sciencedirect.com springer.com wiley.com ieee.org acm.org
        jstor.org plos.org pnas.org thelancet.com nejm.org bmj.com biorxiv.org medrxiv.org ssrn.com nber.org
        aclanthology.org openreview.net openalex.org oup.com cambridge.org tandfonline.com cnki.net mpg.de""",
    "reference": """wikipedia.org wiktionary.org wikidata.org britannica.com baike.baidu.com ourworldindata.org
        developer.mozilla.org merriam-webster.com duden.de rae.es""",
    "news": """reuters.com apnews.com afp.com bbc.com bbc.co.uk nytimes.com washingtonpost.com wsj.com ft.com cnn.com
        theguardian.com economist.com bloomberg.com cnbc.com npr.org aljazeera.com arstechnica.com theverge.com dw.com
        spiegel.de zeit.de faz.net sueddeutsche.de tagesschau.de heise.de nzz.ch elpais.com elmundo.es lemonde.fr
        xinhuanet.com news.cn caixin.com thepaper.cn scmp.com nikkei.com""",
    "forum": """reddit.com quora.com stackoverflow.com stackexchange.com news.ycombinator.com medium.com substack.com
        blogspot.com wordpress.com tumblr.com fandom.com x.com twitter.com facebook.com instagram.com linkedin.com
        tiktok.com youtube.com pinterest.com zhihu.com weibo.com csdn.net tieba.baidu.com gutefrage.net dev.to""",
}
_KIND_OF_SITE = {site: kind for kind, sites in _SITES.items() for site in sites.split()}
# Only a public suffix counts, since its registry vets who gets a name under it. Anyone could own gov.io.
_KIND_OF_SUFFIX = {
    "government": re.compile(r"\.(?:gov|mil|(?:gov|gob|gouv|govt)\.[a-z]{2}|go\.(?:jp|kr|id|th|ke)|gv\.at)$"),
    "official": re.compile(r"\.int$"),
    "academic": re.compile(r"\.(?:edu|(?:edu|ac)\.[a-z]{2})$"),
}
_FORUM = re.compile(r"(?:forums?|community|discuss|discourse|bbs)\..+\.")
# Not a mail address, nor a part of an address's path.
# These endings are top-level domains too.
_FILE_NAME = re.compile(r"(?<![\w./-])[\w-]+\.(?:md|py|rs|sh|zip|mov)\b(?![./]\w)")
_HOST = re.compile(r"(?:(?<=://)|(?<![a-z\d@/=._-]))(?:[a-z\d-]{1,63}\.){1,8}[a-z][a-z\d-]{1,62}(?![a-z\d@-])")
_CHANGING = re.compile(
    r"\b(?:pric\w+|costs?|latest|newest|current\w*|today|now|recent\w*|this year|version|trends?|aktuell\w*|neueste\w*"
    r"|preise?|kostet|heute|derzeit|precios?|cuesta|actual\w*|hoy|ultim[oa]s?|prix|actuel\w*)\b|最新|目前|现在|当前|价格|今年"
)
# Enough of a long file to tell what it is about.
_PASSAGES_READ = 100


def score_source(
    source: Source, question: str, language: str, today: date, passages: Sequence[Passage] = ()
) -> tuple[float, list[str]]:
    """From 0 to 1. Trust and freshness raise a relevant source, and cannot rescue one that is beside the point."""
    relevance, about = _relevance(source, passages or cut(source, language), understand(question, language))
    changing = is_changing(question, today)
    freshness, dated = _freshness(source.content, today, half_life=1 if changing else 10)
    kind = source.kind if source.private else site_kind(source.url, question)
    described, trust = _KINDS.get(kind, ("", 0.5))
    weight = 0.35 if changing else 0.1
    score = relevance * (0.3 + (0.7 - weight) * trust + weight * freshness)
    return round(score, 2), [reason for reason in (about, dated, described) if reason]


def is_changing(question: str, today: date) -> bool:
    """Whether it asks about something that changes, so that an old answer may be wrong."""
    return bool(_CHANGING.search(fold(question))) or str(today.year) in question


def site_kind(url: str | None, question: str) -> str:
    """What the address says about a site, or "" when it says nothing."""
    try:
        host = (urlsplit(url or "").hostname or "").rstrip(".")
    except ValueError:
        return ""
    labels = host.split(".")
    listed = (_KIND_OF_SITE.get(".".join(labels[start:])) for start in range(len(labels)))
    suffix = f".{_suffixes().publicsuffix(host)}"
    matched = (kind for kind, pattern in _KIND_OF_SUFFIX.items() if pattern.search(suffix))
    kind = next(filter(None, listed), "") or next(matched, "forum" if _FORUM.match(host) else "")
    return "first-hand" if kind in ("", "government", "official") and _is_named(host, question) else kind


def _is_named(host: str, question: str) -> bool:
    """Only the user can say whose a site is: anyone may register stripe.xyz, or stripe.github.io."""
    site = _suffixes().privatesuffix(host)
    named = _HOST.findall(_FILE_NAME.sub(" ", question.lower()))
    return bool(site) and site in map(_suffixes().privatesuffix, named)


@cache
def _suffixes() -> Any:
    """The copy of the list that comes with the package."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def _relevance(source: Source, passages: Sequence[Passage], question: Question) -> tuple[float, str]:
    if not question.terms:
        return 1, ""
    # By passage, since ranking has their terms at hand already.
    read, language = passages[:_PASSAGES_READ], question.language
    titles = (spelt(title, language) for title in {source.title, *(one.title for one in read)})
    held = "".join([*titles, *(spelling(one, language) for one in read)])
    found = [term for term in question.terms if f" {term} " in held]
    weights = {term: 2 if term in question.anchors else 1 for term in question.terms}
    share = sum(weights[term] for term in found) / sum(weights.values())
    titled = not weights.keys().isdisjoint(terms(source.title, question.language))
    return share**0.7 * (1 if titled else 0.85), _coverage(share)


def _coverage(share: float) -> str:
    if share == 1:
        return msg("has all of the question's key words")
    if share > 0.55:
        return msg("has most of the question's key words")
    if share > 0.25:
        return msg("has some of the question's key words")
    return msg("has few of the question's key words") if share else msg("has none of the question's key words")


def _freshness(content: Content, today: date, half_life: float) -> tuple[float, str]:
    published = content.published or (content.paper.year if content.paper else None)
    if published is None:
        return 0.4, msg("undated")
    years = (today - published).days / 365 if isinstance(published, date) else today.year - published
    if years < -0.01:
        return 0.4, msg("dated %(day)s, which is in the future", day=published)
    freshness = 0.5 ** (max(years, 0) / half_life)
    if half_life == 1 and years > 1.5:
        return freshness, msg("published %(day)s, old for something that changes", day=published)
    return freshness, msg("published %(day)s", day=published)
