"""The evidence brief: a report in the sources' own sentences, written without a model."""

import re
from collections import Counter
from collections.abc import Sequence

from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.phrases import phrase
from research.evidence.question import understand
from research.evidence.quotes import Quote
from research.evidence.ranking import spelt
from research.evidence.report import Block, Bullets, Citation, Paragraph, Report, Section, Sentence, Subheading
from research.evidence.selection import Selection
from research.evidence.sources import Passage
from research.evidence.trails import Trails
from research.evidence.words import terms

_LONGEST_TITLE = 160
_MOST_MISSING = 6
_KEY_POINTS = 3
_PLAIN_WORD = re.compile(r"\b(?:[a-zA-ZÀ-ɏА-я]{4,}|\d{4})\b")


def write_brief(question: str, passages: Sequence[Passage], language: str, *, size: int) -> Report:
    """At most `size` sentences, the answer first. It has none when no passage bears on the question."""
    trails = Trails(understand(question, language), passages)
    selection = Selection(trails, size)
    points = _key_points(selection.further, trails)
    missing = _not_mentioned(trails)
    return Report(
        kind="brief",
        title=_title(question),
        language=language,
        summary=_unheaded(selection.answer, language),
        key_points=[[_sentence(quote, language)] for quote in points],
        sections=_sections([quote for quote in selection.further if quote not in points], trails),
        gaps=[phrase(language, "gap_not_mentioned", words=", ".join(missing))] if missing else [],
    )


def quote_section(topic: str, passages: Sequence[Passage], language: str, size: int) -> list[Block]:
    """The same choice of sentences, as the body of one section."""
    selection = Selection(Trails(understand(topic, language), passages), size)
    return _unheaded(selection.answer + selection.further, language)


def _title(question: str) -> str:
    title = " ".join(question.split())
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _by_source(quotes: list[Quote]) -> list[list[Quote]]:
    """The best source first, and its sentences in its own order."""
    groups: dict[str, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault(quote.passage.source, []).append(quote)
    return [sorted(group, key=lambda quote: quote.start) for group in groups.values()]


def _unheaded(quotes: list[Quote], language: str) -> list[Block]:
    """For a place whose heading does not say what "it" is or whose table a row is from."""
    blocks: list[Block] = []
    headed = False
    for group in _by_source(quotes):
        # What follows a heading would seem to belong to it, so every later source gets its own.
        headed = headed or group[0].needs_heading
        if headed and group[0].passage.title:
            blocks.append(Subheading(text=group[0].passage.title))
        blocks.append(_block(group, language))
    return blocks


def _key_points(further: list[Quote], trails: Trails) -> list[Quote]:
    """In a long brief, the best sentence of a few sources, where it can stand entirely alone."""
    leaned_on = [quote.antecedent for quote in further]
    free = [quote for quote in further if not (quote.antecedent or quote.needs_heading or quote in leaned_on)]
    best: dict[str, Quote] = {}
    for quote in free:
        if len(trails.covered(quote.text)) >= 2:
            best.setdefault(quote.passage.source, quote)
    return list(best.values())[:_KEY_POINTS] if len(best) >= _KEY_POINTS and len(further) >= 3 * _KEY_POINTS else []


def _sections(quotes: list[Quote], trails: Trails) -> list[Section]:
    """A section for each source, or heading in one. Lone sentences that name their own subject share a list."""
    language, more = trails.language, phrase(trails.language, "more_evidence")
    headed: dict[str, list[Quote]] = {}
    lone = []
    for group in _by_source(quotes):
        if len(group) == 1 and trails.subject(group[0].passage) in spelt(group[0].text, language):
            lone += group
            continue
        under = Counter(quote.passage.title for quote in group)
        for quote in group:
            title = quote.passage.title
            apart = under[title] > 1 or len(under) == 1 or quote.needs_heading
            headed.setdefault((title if apart else title.partition(TITLE_JOINT)[0]) or more, []).append(quote)
    sections = [
        Section(heading=heading, blocks=[_block(group, language) for group in _by_source(found)])
        for heading, found in headed.items()
    ]
    listed = Bullets(items=[[_sentence(quote, language)] for quote in lone])
    return [*sections, Section(heading=more, blocks=[listed])] if lone else sections


def _block(group: list[Quote], language: str) -> Block:
    """Sentences from one passage run on. Those from far apart are listed, lest they read as one argument."""
    runs: list[list[Quote]] = []
    for quote in group:
        last = runs[-1][-1] if runs else None
        if last and not is_row(quote.text) and (quote.passage == last.passage or quote.antecedent in runs[-1]):
            runs[-1].append(quote)
        else:
            runs.append([quote])
    items = [[_sentence(quote, language) for quote in run] for run in runs]
    return Paragraph(sentences=items[0]) if len(items) == 1 else Bullets(items=items)


def _sentence(quote: Quote, language: str) -> Sentence:
    passage = quote.passage
    citation = Citation(
        source=passage.source, start=passage.start, end=passage.end, quote=passage.text, page=passage.page
    )
    reason = phrase(language, "reason_verbatim")
    return Sentence(text=quote.text, citations=[citation], verdict="supported", reason=reason, quoted=True)


def _not_mentioned(trails: Trails) -> list[str]:
    """Names that no source has. Other words count only when much is missing, since a source may use a synonym."""
    question = trails.question
    absent = {term for term in question.terms if not trails.index.holders(term)}
    words = _PLAIN_WORD.findall(question.text) if trails.share(absent) > 0.4 else []
    missing: list[str] = []
    for word in [*question.names, *words]:
        if absent.intersection(terms(word, question.language)) and not any(word in name for name in missing):
            missing.append(word)
    return missing[:_MOST_MISSING]
