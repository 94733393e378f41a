"""The database's own full-text search: FTS5, or PostgreSQL's. It is given our terms, so both know every language."""

import math
import time
from collections.abc import Sequence
from functools import lru_cache

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from research import chores
from research.db.database import let_others_write
from research.models import Document, Job

# The tokens that stand for one word of a search. With `OPEN` at its end, one matches all that begin so.
Word = Sequence[str]

OPEN = "*"
LONGEST_TERM = 60
PAGES_A_MERGE, MERGE_SECONDS = 500, 2

HAVING = {
    "sqlite": "SELECT document_id FROM research_part WHERE id IN (SELECT rowid FROM research_words(%s))",
    "postgresql": "SELECT document_id FROM research_part WHERE words @@ %s::tsquery",
}
# The inner LIMIT keeps SQLite from folding the two queries into one, in which it cannot rank.
SQLITE = """
    SELECT document_id, id, min(score) AS best FROM (
        SELECT part.document_id, part.id, bm25(research_words) AS score
        FROM research_words CROSS JOIN research_part part ON part.id = research_words.rowid
        WHERE research_words MATCH %s AND +part.document_id IN ({files}) LIMIT -1
    ) GROUP BY document_id ORDER BY best, document_id"""
POSTGRESQL = """
    SELECT document_id, id FROM (
        SELECT DISTINCT ON (document_id) document_id, id, {score} AS score FROM research_part
        WHERE words @@ %s::tsquery AND document_id IN ({files}) ORDER BY document_id, score DESC, id
    ) best ORDER BY score DESC, document_id"""


@lru_cache(maxsize=50_000)
def token(term: str) -> str:
    """Spelt so that neither database parts it or takes it for an operator. A term's beginning stays its token's."""
    term = term[:LONGEST_TERM]
    return term if term.isascii() and term.isalpha() else f"x0x{term.encode(errors='replace').hex()}"


def having(files: QuerySet[Document], words: Sequence[Word]) -> QuerySet[Document]:
    """Those with every word, anywhere."""
    for word in words:
        files = files.filter(pk__in=RawSQL(HAVING[connection.vendor], [any_of(word)]))
    return files


def best_parts(files: QuerySet[Document], words: Sequence[Word]) -> dict[int, int]:
    """For each of the files that has any of the words, the id of its best part. Best first."""
    if not words:
        return {}
    allowed, values = files.order_by().values("pk").query.sql_with_params()
    match = any_of([one for word in words for one in word])
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(SQLITE.format(files=allowed), [match, *values])
        else:
            # PostgreSQL's ranking does not know how rare a word is.
            weighed = [value for word in map(any_of, words) for value in (word, rarity(word))]
            score = " + ".join(["ts_rank(words, %s::tsquery, 1) * %s"] * len(words))
            cursor.execute(POSTGRESQL.format(score=score, files=allowed), [*weighed, match, *values])
        return {row[0]: row[1] for row in cursor.fetchall()}


def any_of(tokens: Sequence[str]) -> str:
    return " OR ".join(tokens) if connection.vendor == "sqlite" else " | ".join(tokens).replace(OPEN, ":*")


def rarity(word: str) -> float:
    enough = 5000
    with connection.cursor() as cursor:
        found = "SELECT count(*) FROM (SELECT 1 FROM research_part WHERE words @@ %s::tsquery LIMIT %s) found"
        cursor.execute(found, [word, enough])
        return math.log(1 + enough / (cursor.fetchone()[0] + 1))


def erase_removed() -> None:
    """FTS5 only marks a deleted word, until its segments are merged. What takes too long is left to a chore."""
    if connection.vendor != "sqlite":
        return
    pages, until = -PAGES_A_MERGE, time.monotonic() + MERGE_SECONDS
    with connection.cursor() as cursor:
        while time.monotonic() < until:
            before = connection.connection.total_changes
            cursor.execute("INSERT INTO research_words(research_words, rank) VALUES ('merge', %s)", [pages])
            if connection.connection.total_changes - before < 2:
                return
            pages = PAGES_A_MERGE
            let_others_write()
    chores.ask_for(Job.ERASURE)
