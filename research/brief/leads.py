"""What to search for when there is no model to ask."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from research.brief.matches import Find
from research.brief.trails import Trails
from research.evidence.passages import TITLE_JOINT
from research.evidence.retrieval.question import Question, understand
from research.evidence.retrieval.ranking import Index, spelt
from research.evidence.sources import Passage
from research.text.sentences import spans
from research.text.words import UNSPACED_RUN, terms

MOST_FIRST_QUERIES = 4
# Search services refuse or cut longer queries.
LONGEST_QUERY = 300
_LONG_QUESTION = 20
_FOLLOWED = 3
_CLAUSE = re.compile(r"[;；]|(?<=[？。])|(?<=[^，。]{16})，")
_ALIAS = re.compile(r"(?:\([^)]*|known as|called|spelled)\W*$")
_STRETCH = re.compile(r"[^\s,;:?!\"“”()¿¡，。？、]+")


def first_queries(question: str, language: str) -> list[str]:
    """The question, then a search for each thing that it compares or for each of its parts."""
    asked = understand(question, language)
    whole = asked.text or question.strip()
    if _shortened(whole) != whole:
        whole = _words(asked, set(asked.terms), most=16) or whole
    many = len(asked.terms) > _LONG_QUESTION or len(re.findall("[?？]", asked.text)) > 1
    more = _unasked([*_compared(asked), *(_parts(asked) if many else [])], [whole], language)
    return [_shortened(whole), *more][:MOST_FIRST_QUERIES]


def follow_ups(
    question: str, passages: Sequence[Passage], asked: Sequence[str], language: str, limit: int
) -> list[str]:
    """Searches for the names in the best passages, each with the words of the question that its passage lacks."""
    trails = Trails(understand(question, language), Index(passages, language))
    leads = [*_unmet_names(trails), *(lead for find in trails.finds[:_FOLLOWED] for lead in _leads(find, trails))]
    if trails.question.is_open and trails.finds:
        # More on the subject itself, by the name that the best page gives it, comes before any name in that page.
        title = trails.finds[0].passage.title.partition(TITLE_JOINT)[0]
        if trails.is_about_subject(trails.finds[0].passage):
            leads.append((2, title, _words(trails.question, set(trails.question.terms) - trails.covered(title))))
    best: dict[str, str] = {}
    for _, name, rest in sorted(leads, key=lambda lead: -lead[0]):
        if not any(query.startswith(name + " ") or query == name for query in asked[1:]):
            best.setdefault(spelt(name, language), f"{name} {rest}".strip())
    return _unasked(best.values(), asked, language)[:limit]


def _compared(question: Question) -> list[str]:
    """For "Is Senet or Medici older?", each of the two with what is asked about it."""
    listed = question.compared
    rest = _words(question, lacking=set(question.terms) - set(terms(" ".join(listed), question.language)))
    return [f"{name} {rest}".strip() for name in listed]


def _parts(question: Question) -> list[str]:
    """The key words of the weightiest sentences. A later one seldom repeats the subject, so it borrows that."""
    sentences = [question.text[start:end] for start, end in spans(question.text, question.language)]
    clauses = [clause for sentence in sentences for clause in _CLAUSE.split(sentence)]
    parts = [part for clause in clauses if (part := understand(clause, question.language)).terms]
    if len(parts) < 2:
        return []
    topic = parts[0].names[0] if parts[0].names else _words(parts[0], set(parts[0].terms), most=3)[:40]
    weightiest = sorted(parts, key=lambda part: -len(part.terms))[:MOST_FIRST_QUERIES]
    queries = [(part, _words(part, set(part.terms), most=10)) for part in parts if part in weightiest]
    return [words if part is parts[0] or topic in words else f"{topic} {words}" for part, words in queries]


def _unmet_names(trails: Trails) -> Iterator[tuple[float, str, str]]:
    """Names in the question that no good passage has."""
    met = [spelt(f"{find.passage.title} {find.passage.text}", trails.language) for find in trails.finds[:10]]
    for name in trails.question.names:
        if not any(spelt(name, trails.language) in text for text in met):
            yield 0.9, name, ""


def _leads(find: Find, trails: Trails) -> Iterator[tuple[float, str, str]]:
    """Each new name in a passage: how promising it is, and what to ask about it."""
    text, language = find.passage.text, trails.language
    rest = _words(trails.question, lacking=set(trails.question.terms) - find.covered)
    own = trails.subject(find.passage)
    read = {trails.subject(passage) for passage in trails.index.passages} - {own}
    for start, end in spans(text, language):
        sentence = text[start:end]
        for name, spelling in trails.new_names(sentence).items():
            before = sentence[: sentence.find(name)]
            near = trails.covered(" ".join(before.split()[-5:])) - trails.question.anchors
            closeness = trails.share(trails.covered(sentence)) / max(trails.share(find.covered), 0.01)
            promise = find.merit**2 * (0.6 + 0.4 * closeness + 0.3 * bool(near)) * _distinctness(spelling, trails)
            # What was read needs no search, and neither does another name for what was asked about.
            alias = find.named and (not before or own.split()[-1] in spelling.split() or _ALIAS.search(before))
            yield promise * (0.4 if spelling in read or alias else 1), name, rest


def _distinctness(spelling: str, trails: Trails) -> float:
    """Less for a name that is everywhere, and for a lone word, which is often just "French"."""
    rarity = math.log(1 + len(trails.finds) / (trails.mentions(spelling) + 0.5))
    return min(rarity / 3, 1) * (1 if len(spelling.split()) > 1 else 0.75)


def _words(question: Question, lacking: set[str], most: int = 6) -> str:
    """The question's own words for these terms: the first few, since a long query finds less."""
    wanted = []
    for word in dict.fromkeys(_STRETCH.findall(UNSPACED_RUN.sub(r" \g<0> ", question.text))):
        if UNSPACED_RUN.match(word):
            # Only the characters of the lacking pairs, since such a run can be the whole question.
            pairs = ({word[at : at + 2], word[at - 1 : at + 1]} for at in range(len(word)))
            wanted += "".join(char if pair & lacking else " " for char, pair in zip(word, pairs, strict=True)).split()
        elif lacking.intersection(terms(word, question.language)):
            wanted.append(word.rstrip("."))
    return " ".join(wanted[:most])


def _shortened(query: str) -> str:
    longest = LONGEST_QUERY // 3 if len(query.encode()) > 2 * len(query) else LONGEST_QUERY
    if len(query) <= longest:
        return query
    space = query.rfind(" ", longest // 2, longest)
    return query[: space if space > 0 else longest]


def _unasked(queries: Iterable[str], asked: Sequence[str], language: str) -> list[str]:
    seen = {frozenset(terms(query, language)) for query in asked}
    new = []
    for query in map(_shortened, queries):
        if (words := frozenset(terms(query, language))) not in seen:
            seen.add(words)
            new.append(query)
    return new
