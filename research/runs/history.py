"""Finding a user's queries by their words, and showing where those stand."""

import re
from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from research.models import Document, Query, SearchText
from research.reading.text import one_line
from research.report.searchable import excerpt, folded, pieces
from research.runs.loans import withheld_from

MAX_SEARCH_WORDS = 10


def matching(queries: QuerySet[Query], search: str, user: User) -> QuerySet[Query]:
    """Those with every word in their question, their name, their files' names or the version that is shown."""
    for word in words_of(search):
        queries = queries.filter(has(word, "question") | has(word, "title") | holding(word, user))
    return queries


def matching_closely(queries: QuerySet[Query], search: str, user: User) -> QuerySet[Query]:
    """For programs, which act on all that they find: in a report, the words have to stand together."""
    words = words_of(search)
    named = Q(*(has(word, "question") | has(word, "title") for word in words))
    return queries.filter(named | holding(" ".join(words), user)) if words else queries


def holding(words: str, user: User) -> Q:
    files = Document.objects.filter(has(words, "name"), owner=user, queries__isnull=False).values("queries")
    return Q(pk__in=files) | Q(~withheld_from(user), report__in=texts_with(words, user))


def excerpts(ids: Sequence[UUID], search: str, user: User) -> dict[UUID, list[tuple[str, bool]]]:
    """For each query, a line of its report or a file's name, cut at the words that match."""
    if not (words := [folded(word) for word in words_of(search)]):
        return {}
    texts: dict[UUID, list[str]] = defaultdict(list)
    for id, name in Document.objects.filter(owner=user, queries__in=ids).values_list("queries", "name"):
        texts[id].append(name)
    for id, data in Query.objects.filter(~withheld_from(user), pk__in=ids).values_list("pk", "report__data"):
        # The title is on the row already.
        texts[id] += pieces({**(data or {}), "title": ""})
    return {id: excerpt(own, words) for id, own in texts.items()}


def words_of(search: str) -> list[str]:
    return one_line(search).split()[:MAX_SEARCH_WORDS]


def texts_with(word: str, user: User) -> QuerySet[SearchText, int]:
    shown = Query.objects.filter(owner=user).values("report")
    return SearchText.objects.filter(report__in=shown, text__contains=folded(word)).values_list("pk", flat=True)


def has(word: str, field: str) -> Q:
    # SQLite's LIKE ignores the case of ASCII letters only.
    cased = any(not letter.isascii() and letter.lower() != letter.upper() for letter in word)
    return Q((f"{field}__iregex", re.escape(word)) if cased else (f"{field}__icontains", word))
