"""Finding queries by their words."""

import re

from django.db.models import Q, QuerySet

from research.models import Query
from research.reading.text import one_line

MAX_SEARCH_WORDS = 10


def matching(queries: QuerySet[Query], search: str) -> QuerySet[Query]:
    """Those with every word in their question, their name or their report's title."""
    return queries.filter(*map(mentions, one_line(search).split()[:MAX_SEARCH_WORDS]))


def mentions(word: str) -> Q:
    # SQLite's LIKE ignores the case of ASCII letters only.
    cased = any(not letter.isascii() and letter.lower() != letter.upper() for letter in word)
    lookup, value = ("iregex", re.escape(word)) if cased else ("icontains", word)
    return Q(*((f"{field}__{lookup}", value) for field in ("question", "title", "report__title")), _connector=Q.OR)
