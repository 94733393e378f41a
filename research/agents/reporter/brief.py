"""The evidence brief: a report in the sources' own sentences, written without a model."""

import re
from collections.abc import Sequence
from itertools import groupby

from research.brief.quotes import Quote
from research.brief.selection import Selection, select
from research.brief.sides import file_name
from research.brief.trails import Trails
from research.citing.citations import cite
from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.retrieval.compounds import respelt
from research.evidence.retrieval.question import Question, understand
from research.evidence.retrieval.ranking import Index, spelt
from research.evidence.rows import shortened
from research.evidence.sources import Passage
from research.reading.formats import ENDINGS
from research.report.phrases import phrase
from research.report.report import Block, Bullets, Paragraph, Report, Section, Sentence, Subheading
from research.text.words import terms

_LONGEST_TITLE = 160
_MOST_MISSING = 6
_KEY_POINTS = 3
# When the answer seems to be missing, more of what only comes close is padding.
_NEAR_MISSES = 3
_LONGEST_HEADING = 70
_FILE_NAME = re.compile(f".+(?:{'|'.join(map(re.escape, ENDINGS))})", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d+)*\.? |[A-Z](?:\.\d+)+ |[\d一二三四五六七八九十]+、|第.{1,3}[节章] ?)")


def understood(question: str, passages: Sequence[Passage], language: str) -> Question:
    return understand(respelt(question, passages, language), language)


def as_brief(question: str, selection: Selection, passages: Sequence[Passage]) -> Report:
    trails, language = selection.trails, selection.trails.language
    further = selection.further[: _NEAR_MISSES if selection.misses else None]
    points = _key_points(further, trails)
    gaps = unknown_names(trails, passages)
    if left_out := list(dict.fromkeys(selection.left_out)):
        gaps.append(phrase(language, "gap_more_files", files=", ".join(left_out)))
    doubt = Sentence(text=phrase(language, "may_not_answer"), label=True)
    warning = [Paragraph(sentences=[doubt])] if selection.misses else []
    return Report(
        kind="brief",
        title=title_for(question),
        language=language,
        summary=[*warning, *_unheaded(selection.answer, trails)],
        key_points=[[_sentence(quote, trails)] for quote in points],
        sections=_sections([quote for quote in further if quote not in points], trails),
        gaps=[phrase(language, "gap_no_answer")] * selection.misses + gaps,
    )


def quote_section(topic: str, passages: Sequence[Passage], language: str, size: int) -> list[Block]:
    """The same choice of sentences, as the body of one section."""
    selection = select(understood(topic, passages, language), passages, size)
    return _unheaded(selection.answer + selection.further, selection.trails)


def title_for(question: str) -> str:
    title = " ".join(question.split())
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _by_source(quotes: list[Quote]) -> list[list[Quote]]:
    """The best source first, and its sentences in its own order."""
    groups: dict[str, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault(quote.passage.source, []).append(quote)
    return [sorted(group, key=lambda quote: quote.start) for group in groups.values()]


def _unheaded(quotes: list[Quote], trails: Trails) -> list[Block]:
    """For a place whose heading does not say what "it" is or whose table a row is from."""
    blocks: list[Block] = []
    headed = False
    # Rows from two tables of one source must not stand under one heading.
    tables = (groupby(group, lambda one: is_row(one.text) and one.passage.title) for group in _by_source(quotes))
    for group in (list(run) for runs in tables for _, run in runs):
        named = _needs_name(group[0], trails)
        heading = _heading(group[0], trails, alone=not named)
        # What follows a heading would seem to belong to it, so every later source gets its own.
        # The name of the only file explains nothing, and the reference gives it anyway.
        headed = headed or named or (group[0].needs_heading and not _is_file_name(heading, group[0]))
        if headed and heading and Subheading(text=heading) not in blocks:
            blocks.append(Subheading(text=heading))
        blocks += _blocks(group, trails)
    return blocks


def _needs_name(quote: Quote, trails: Trails) -> bool:
    """Among several files, "the tenant" is another one in each."""
    return quote.passage.in_file and trails.index.files > 1


def _is_file_name(heading: str, quote: Quote) -> bool:
    return bool(_FILE_NAME.fullmatch(heading)) or (quote.passage.in_file and heading == file_name(quote.passage))


def _heading(quote: Quote, trails: Trails, *, alone: bool) -> str:
    """A page goes by its title. A file's name says little, so the caption or heading in it comes first."""
    source, *headings = quote.passage.title.split(TITLE_JOINT)
    caption = trails.index.captions.get(quote.passage, "") if is_row(quote.text) and not headings else ""
    labels = [label for label in [*headings, caption] if 0 < len(label) <= _LONGEST_HEADING and label[-1] not in ".。"]
    if not labels:
        return source
    label = _NUMBERING.sub("", labels[-1])
    if _is_file_name(source, quote):
        return label if alone else f"{label} ({source})"
    return f"{source}: {label}" if quote.needs_heading else source


def _key_points(further: list[Quote], trails: Trails) -> list[Quote]:
    """In a long brief, the best sentence of a few sources, where it can stand entirely alone."""
    leaned_on = [quote.antecedent for quote in further]
    free = [quote for quote in further if not (quote.antecedent or quote.needs_heading or quote in leaned_on)]
    best: dict[str, Quote] = {}
    for quote in free:
        if len(trails.covered(quote.text)) >= 2 and not _needs_name(quote, trails):
            best.setdefault(quote.passage.source, quote)
    return list(best.values())[:_KEY_POINTS] if len(best) >= _KEY_POINTS and len(further) >= 3 * _KEY_POINTS else []


def _sections(quotes: list[Quote], trails: Trails) -> list[Section]:
    """A section for each page, or heading in a file. Sentences that need no heading of their own share the last."""
    more = phrase(trails.language, "more_evidence")
    alone = len({passage.source for passage in trails.index.passages}) == 1
    headed: dict[str, list[Quote]] = {}
    for quote in (quote for group in _by_source(quotes) for quote in group):
        heading = _heading(quote, trails, alone=alone)
        is_file_name = _is_file_name(heading, quote) and (alone or not quote.needs_heading)
        says_nothing = (is_file_name or trails.is_headed_by_question(quote.passage)) and not _needs_name(quote, trails)
        headed.setdefault(more if says_nothing or not heading else heading, []).append(quote)
    rest = headed.pop(more, [])
    for heading, (first, *others) in list(headed.items()):
        names_subject = trails.subject(first.passage) in spelt(first.text, trails.language)
        if not (others or _needs_name(first, trails)) and (names_subject or (alone and not first.needs_heading)):
            rest += headed.pop(heading)
    return [
        Section(heading=heading, blocks=[block for group in _by_source(found) for block in _blocks(group, trails)])
        for heading, found in (headed | {more: rest}).items()
        if found
    ]


def _blocks(group: list[Quote], trails: Trails) -> list[Block]:
    """Rows are listed. Sentences from one passage run on, and others stand apart, lest they read as one argument."""
    runs: list[list[Quote]] = []
    for quote in group:
        last = runs[-1][-1] if runs else None
        near = last and (is_row(quote.text) or quote.passage == last.passage or quote.antecedent in runs[-1])
        if last and near and is_row(quote.text) == is_row(last.text):
            runs[-1].append(quote)
        else:
            runs.append([quote])
    return [
        Bullets(items=[[_sentence(quote, trails)] for quote in run])
        if is_row(run[0].text) and len(run) > 1
        else Paragraph(sentences=[_sentence(quote, trails) for quote in run])
        for run in runs
    ]


def _sentence(quote: Quote, trails: Trails) -> Sentence:
    text = shortened(quote.text, trails.question.terms, trails.language) if is_row(quote.text) else quote.text
    return quoted(quote, text, trails.language)


def quoted(quote: Quote, text: str, language: str) -> Sentence:
    reason = phrase(language, "reason_verbatim")
    return Sentence(text=text, citations=[cite(quote.passage)], verdict="supported", reason=reason, quoted=True)


def unknown_names(trails: Trails, passages: Sequence[Passage]) -> list[str]:
    """A gap for the names that no source has. Other words say nothing by their absence: a source may use its own."""
    language, index = trails.language, trails.index
    if len(index.passages) < len(passages) and trails.question.names:
        index = Index(passages, language)
    unknown = [name for name in trails.question.names if not all(map(index.holders, terms(name, language)))]
    return [phrase(language, "gap_not_mentioned", words=", ".join(unknown[:_MOST_MISSING]))] if unknown else []
