"""Decides what changed from the evidence alone. A model's prose differs from run to run, and so is never compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from research.agents.watcher.asides import asides_among, is_pitch
from research.agents.watcher.memory import name_of
from research.agents.watcher.statements import Statement, figures_among, statements_in, words_of
from research.citing.excerpts import needed
from research.citing.rewording import claim_of
from research.evidence.repeats import repeats
from research.evidence.retrieval.question import understand
from research.evidence.sources import Source
from research.report.report import Citation, Report
from research.report.update import Change
from research.text.words import terms

# The least share of their words, in order, that makes one statement another's present form.
ALIKE = 0.5
# A statement with this share of its words in a cited passage, and all its figures, only says that again.
RESTATED = 0.8
HEADINGS_ABOVE = 3
YEAR = re.compile(r"(?:19|20)\d\d")

# For each source's key, the statements that a report rests on, each with the claims that do.
Grounds = dict[str, dict[Statement, list[str]]]


def grounds_of(report: Report, sources: Mapping[str, Source], question: str = "") -> Grounds:
    """A cited passage holds much that the report never says, such as an advertisement between two paragraphs."""
    uses = [(claim_of(claim), citation) for claim in report.claims() for citation in claim.citations]
    uses += [(" ".join(one.inputs), citation) for one in report.calculations for citation in one.citations]
    cited = {citation.source for _, citation in uses}
    texts = {
        key: statements_in(source.content.text, report.language)
        for key, source in sources.items()
        if key in cited and source.kind != "calculation"
    }
    asides = {
        key: asides_among(statements, sources[key], question, report.language) for key, statements in texts.items()
    }
    grounds: Grounds = defaultdict(lambda: defaultdict(list))
    for claim, citation in uses:
        if citation.source in texts:
            text = sources[citation.source].content.text
            for statement in rested_on(claim, citation, text, texts[citation.source], report.language):
                # To copy a line is no judgement that it matters.
                if not (statement in asides[citation.source] and is_copied(statement, claim)):
                    grounds[citation.source][statement].append(claim)
    return grounds


def rested_on(claim: str, citation: Citation, text: str, statements: list[Statement], language: str) -> list[Statement]:
    inside = [one for one in statements if one.start < citation.end and one.end > citation.start]
    if quoted := [one for one in inside if one.words == words_of(claim)]:
        return [one for one in quoted if not one.is_furniture]
    above = [one for one in statements if one.is_heading and one.end <= citation.start][-HEADINGS_ABOVE:]
    claimed = set(figures_among(words_of(claim)))
    # A heading counts for a figure in it, as in "$20 a month".
    pieces = [*inside, *(one for one in above if claimed & set(one.figures))]
    candidates = [one for one in pieces if not one.is_furniture]
    # A writer may take a price from a line that reads like an advertisement.
    if claimed and not any(claimed & set(one.figures) for one in candidates):
        offers = (one for one in pieces if one.is_furniture and not is_copied(one, claim))
        candidates += [one for one in offers if claimed.issubset(one.figures)]
    chosen = needed(text, [(one.start, one.end) for one in candidates], claim, language)
    # A claim in another language than its source's may share no word with it.
    return [one for one in candidates if (one.start, one.end) in chosen] or candidates


def is_copied(statement: Statement, claim: str) -> bool:
    return f" {' '.join(statement.words)} " in f" {' '.join(words_of(claim))} "


def changes_in(
    grounds: Grounds, earlier: Mapping[str, Source], present: Mapping[str, Source | None], language: str
) -> list[Change]:
    """`present` has, by `name_of`, each source that is to be compared. One that was removed is None."""
    texts = {name: statements_in(now.content.text, language) if now else [] for name, now in present.items()}
    anywhere = {one.words for statements in texts.values() for one in statements}
    known = set(map(name_of, earlier.values()))
    in_new_sources = {one.words for name in texts.keys() - known for one in texts[name]}
    changes = []
    for key, cited in grounds.items():
        source, name = earlier[key], name_of(earlier[key])
        if name not in present:
            continue
        old, new = statements_in(source.content.text, language), texts[name]
        whole, old_sections, new_sections = difference(old, new), sections_in(old), sections_in(new)
        # Another page may bear a fact out. Another file is another case, unless it is this one under a new name.
        standing = anywhere if source.kind == "page" else {one.words for one in new} if new else in_new_sources
        for statement, claims in sorted(cited.items()):
            heading = next((words for words, under in old_sections.items() if statement in under), ())
            # "It costs $20" means what its heading says, and one plan may take on another's price.
            is_in_place = any(one.shape == statement.shape for one in new_sections.get(heading, ()))
            lost, fresh = difference(old_sections[heading], new_sections[heading]) if is_in_place else whole
            if all(one.words != statement.words for one in lost):
                continue
            successor = successor_of(statement, lost, fresh)
            if says_the_same(statement, successor, claims) if successor else statement.words in standing:
                continue
            kind, words = ("changed", successor.text) if successor else ("gone", None)
            changes.append(Change(kind=kind, before=statement.text, after=words, title=source.title, url=source.url))
    return changes


def difference(old: list[Statement], new: list[Statement]) -> tuple[list[Statement], list[Statement]]:
    """Those that stand there less often than before, and those that stand there more often."""
    before, after = (Counter(one.words for one in side) for side in (old, new))
    lost = [one for one in old if before[one.words] > after[one.words]]
    return lost, [one for one in new if after[one.words] > before[one.words]]


def sections_in(statements: list[Statement]) -> dict[tuple[str, ...], list[Statement]]:
    """By the words of their heading."""
    sections: dict[tuple[str, ...], list[Statement]] = {}
    under: list[Statement] = []
    for one in statements:
        if one.is_heading:
            under = sections.setdefault(one.words, [])
        else:
            under.append(one)
    return sections


def successor_of(statement: Statement, lost: list[Statement], fresh: list[Statement]) -> Statement | None:
    """The likest of the fresh statements, unless that one is more like another of those that were lost."""
    for score, candidate in sorted(((likeness(statement, one), one) for one in fresh), key=lambda pair: -pair[0]):
        if score < ALIKE:
            break
        if all(likeness(other, candidate) <= score for other in lost):
            return candidate
    return None


def likeness(old: Statement, new: Statement) -> float:
    """Shapes count too, or a short row whose figures all changed would seem another row."""
    pairs = ((old.words, new.words), (old.shape, new.shape))
    score = sum(SequenceMatcher(None, *pair, autojunk=False).ratio() for pair in pairs) / 2
    return max(score, ALIKE) if holds(new, old) or holds(old, new) else score


def holds(whole: Statement, part: Statement) -> bool:
    return len(part.words) > 2 and f" {' '.join(part.words)} " in f" {' '.join(whole.words)} "


def says_the_same(old: Statement, new: Statement, claims: list[str]) -> bool:
    """Whether only the order of its phrases changed, or figures and months that no claim has. In doubt, no."""
    if repeats(new.text, old.text) and len(new.words) >= len(old.words):
        return True
    if old.shape != new.shape:
        return False
    changed = {was for was, now in zip(old.words, new.words, strict=True) if was != now}
    claimed = [set(figures_among(words_of(claim))) for claim in claims]
    # A claim whose figures are not the source's own may have been worked out from the one that changed.
    is_plain = all(figures and figures.issubset(old.words) for figures in claimed)
    # One that has a date's year may have put its month in other words.
    said = {word for claim in claims for word in words_of(claim)}
    is_dated = any(YEAR.fullmatch(word) for word in said) and not changed.issubset(old.figures)
    return is_plain and not is_dated and changed.isdisjoint(said)


def news_among(
    unseen: Iterable[tuple[Source, Statement]], topics: Sequence[str], earlier: Report
) -> Iterator[tuple[Source, Statement]]:
    """Those that bear on the question or one of its searches, and add to what the earlier report cites."""
    language = earlier.language
    # All of a page bears on "Summarise this page", which has no terms.
    wanted = [set(asked) for topic in topics if (asked := understand(topic, language).terms)] or [set()]
    quotes = {citation.quote for claim in earlier.claims() for citation in claim.citations}
    told = [set(terms(quote, language)) for quote in quotes]
    for source, statement in unseen:
        own = set(terms(statement.text, language))
        if statement.is_furniture or statement.is_heading or not own:
            continue
        # Nobody puts advertisements into their own files, and those are asked about in other words than they use.
        if source.kind == "page":
            bears = any(len(own & topic) >= min(len(topic), 2 + (len(topic) > 6)) for topic in wanted)
            if not bears or is_pitch(statement.text, topics[0]) or any(restates(own, passage) for passage in told):
                continue
        yield source, statement


def restates(own: set[str], passage: set[str]) -> bool:
    return len(own & passage) >= RESTATED * len(own) and not any(term[0].isdigit() for term in own - passage)


def recalculated(earlier: Report, present: Report) -> Iterator[Change]:
    """Results that came out otherwise. They are compared by their figures, since a model chose the words."""
    for old, new in zip(earlier.calculations, present.calculations, strict=False):
        if not set(figures_among(words_of(old.output))).issubset(words_of(new.output)):
            yield Change(kind="changed", before=old.output, after=new.output, title=new.title)
