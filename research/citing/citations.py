"""Turns a model's Markdown into the blocks of a report. The model names passages; only code builds citations."""

import re
from collections.abc import Iterable, Mapping

from research.checks.rules import best_passages
from research.citing.markers import ANALYSIS, Marked, Markers
from research.citing.structure import Fence, Heading, Item, Part, Prose, Table, parts
from research.evidence.sources import Passage
from research.report.inline import plain
from research.report.phrases import all_phrases, phrase
from research.report.report import (
    Block,
    Bullets,
    Citation,
    Code,
    Grid,
    Paragraph,
    Sentence,
    Subheading,
    sentences_in,
)

NOTHING = re.compile(
    r"[-–—?/…]*|n/?a|n\.\s?[ad]|k\.\s?a|unknown|no data|not (?:found|available|applicable|stated|specified|disclosed)"
    r"(?: in (?:the )?(?:sources|passages))?"
)
FINISHED = re.compile(r"(?:(?<!\d)\.|[!?。！？]|(?:\d{4}|\d%)\.|[pP]\d{1,6}[\]】)]|analysis\])[\"”’)*\s]*$")
OPEN_MARKER = re.compile(r"[\[【(](?:[pP][\dpP, -]{0,40}|an[a-z]{0,6})?$")
# Sizes are in bytes of UTF-8, which measure Chinese and English more alike than characters do.
LONGEST_LABEL = 80
SHORT_SENTENCE = 40


def cite(passage: Passage) -> Citation:
    return Citation(source=passage.source, start=passage.start, end=passage.end, quote=passage.text, page=passage.page)


def clean_line(text: str) -> str:
    """A model's title, heading or gap as one plain line."""
    text = re.sub(r"^(?:#{1,6} |[-*+•>] )+| #+$", "", " ".join(text.split()))
    return plain(Markers(text, {}, "en").sentences(text, split=False)[0].text)


def parse_blocks(
    markdown: str, passages: Mapping[str, Passage], language: str, *, cut_short: bool = False
) -> list[Block]:
    """`passages` is keyed by id ("p12"). `cut_short` says that the reply ended at the model's output limit."""
    if cut_short:
        markdown = OPEN_MARKER.sub("", markdown.rstrip(" "))
    draft = _Draft(Markers(markdown, passages, language), passages, language)
    found = parts(markdown, cut_short=cut_short)
    unfinished = cut_short and not markdown.endswith("\n") and not FINISHED.search(markdown[-200:])
    for part in found:
        draft.add(part, unfinished=unfinished and part is found[-1] and part.ends_reply)
    blocks = _without_dangling(draft.blocks, cut_short)
    for sentence in sentences_in(blocks):
        draft.match(sentence)
    return blocks


class _Draft:
    def __init__(self, markers: Markers, passages: Mapping[str, Passage], language: str) -> None:
        self.markers = markers
        self.passages = passages
        self.language = language
        self.blocks: list[Block] = []
        self.seen: set[tuple[str, ...]] = set()
        self.uncited: list[Sentence] = []
        self.topic = ""

    def add(self, part: Part, *, unfinished: bool) -> None:
        match part:
            case Heading() if title := clean_line(part.text):
                self.topic = title
                self._start(Subheading(text=title))
            case Fence() if part.text.strip() and self._is_new("code", part.text):
                self._start(Code(text=part.text))
            case Table():
                self._table(part)
            case Item() if sentences := self._sentences(part.text, unfinished):
                last = self.blocks[-1] if self.blocks else None
                if not isinstance(last, Bullets) or last.ordered != part.ordered:
                    self._start(last := Bullets(items=[], ordered=part.ordered))
                last.items.append(sentences)
                self.uncited += sentences
            case Prose() if sentences := self._sentences(part.text, unfinished):
                self._start(Paragraph(sentences=sentences))

    def match(self, sentence: Sentence) -> None:
        """Small models forget markers, so a sentence without a valid one gets the passages that fit it."""
        if sentence.label or sentence.citations:
            return
        claim = f"{sentence.context} {plain(sentence.text)}".strip()
        sentence.citations = [cite(p) for p in best_passages(claim, list(self.passages.values()), self.language)]
        if sentence.citations:
            sentence.verdict, sentence.reason = "unchecked", ""

    def _start(self, block: Block) -> None:
        self.blocks.append(block)
        self.uncited = list(sentences_in([block]))

    def _is_new(self, *key: str) -> bool:
        new = key not in self.seen
        self.seen.add(key)
        return new

    def _sentences(self, text: str, unfinished: bool) -> list[Sentence]:
        found = self.markers.sentences(text)
        if not found[0].text:
            self._cite_block_above(found[0].ids)
            return []
        kept = []
        for marked in found[:-1] if unfinished else found:
            words = plain(marked.text).casefold()
            label = _is_lead_in(marked, alone=len(found) == 1)
            self.topic = words if label else self.topic
            # "Free for teams." may be true of two products.
            is_short = len(words.encode()) < SHORT_SENTENCE
            key = (words, self.topic, *marked.ids) if is_short else (words, *self._files(marked.ids))
            if words and (label or self._is_new(*key)):
                kept.append(self._cited(Sentence(text=marked.text, label=label), marked.ids))
        return kept

    def _files(self, ids: list[str]) -> list[str]:
        """The same sentence of another file is no repetition."""
        return sorted({passage.source for id in ids if (passage := self.passages.get(id)) and passage.in_file})

    def _cite_block_above(self, ids: list[str]) -> None:
        if not ids:
            return
        for sentence in [sentence for sentence in self.uncited if not sentence.citations] or self.uncited[-1:]:
            self._cited(sentence, ids)
        self.uncited = self.uncited[-1:]

    def _cited(self, sentence: Sentence, ids: Iterable[str]) -> Sentence:
        if sentence.label:
            return sentence
        names = dict.fromkeys(ids)
        if ANALYSIS in names:
            sentence.kind = "analysis"
        cited = [cite(self.passages[name]) for name in names if name in self.passages]
        sentence.citations += [citation for citation in cited if citation not in sentence.citations]
        if sentence.citations:
            sentence.verdict, sentence.reason = "unchecked", ""
        elif names.keys() - {ANALYSIS}:
            sentence.verdict, sentence.reason = "unsupported", phrase(self.language, "reason_unknown_passage")
        return sentence

    def _table(self, table: Table) -> None:
        head, *rows = ([self.markers.sentences(cell, split=False)[0] for cell in row] for row in table.rows)
        columns = [
            index
            for index in range(len(head))
            if not (any(row[index].ids for row in rows) and all(says_nothing(row[index].text) for row in rows))
        ]
        kept = [
            self._row(row, head, columns)
            for row in rows
            if any(row[index].text for index in columns) and self._is_new(*(cell.text for cell in head + row))
        ]
        if kept:
            self._start(Grid(head=[plain(head[index].text) for index in columns], rows=kept))

    def _row(self, row: list[Marked], head: list[Marked], columns: list[int]) -> list[Sentence]:
        name = plain(row[columns[0]].text)
        named = len(columns) > 1 and len(name.encode()) <= LONGEST_LABEL
        folded = [id_ for index, cell in enumerate(row) if index not in columns for id_ in cell.ids]
        shared = folded or [id_ for cell in row for id_ in cell.ids if id_ != ANALYSIS]
        cells = []
        for index in columns:
            cell = row[index]
            label = (named and index == columns[0]) or says_nothing(cell.text)
            context = "" if label else ", ".join(filter(None, [name if named else "", plain(head[index].text)]))
            ids = cell.ids if set(cell.ids) - {ANALYSIS} else cell.ids + (head[index].ids or shared)
            cells.append(self._cited(Sentence(text=cell.text, label=label, context=context), ids))
        return cells


def says_nothing(cell: str) -> bool:
    words = plain(cell).casefold().strip(" .。()（）[]")
    return bool(NOTHING.fullmatch(words)) or words in map(str.casefold, all_phrases("not_found"))


def _is_lead_in(marked: Marked, *, alone: bool) -> bool:
    words = plain(marked.text)
    if len(words.encode()) > LONGEST_LABEL or re.search(r"\d", words):
        return False
    bold_title = alone and not marked.ids and marked.text == f"**{words}**" and not words.endswith((".", "。", "!"))
    return words.endswith((":", "：")) or (bold_title and len(words.encode()) <= SHORT_SENTENCE)


def _without_dangling(blocks: list[Block], cut_short: bool) -> list[Block]:
    """Drops headings and lead-ins whose content is gone, because it was a repetition or was cut off."""
    kept: list[Block] = []
    introductions: list[Block] = []
    seen: set[str] = set()
    for block in blocks:
        if isinstance(block, Subheading | Paragraph | Bullets) and all(s.label for s in sentences_in([block])):
            introductions.append(block)
            continue
        latest = {introduction.model_dump_json(): introduction for introduction in introductions}
        kept += [item for key, item in latest.items() if key not in seen or item is introductions[-1]]
        kept.append(block)
        seen.update(latest)
        introductions = []
    if cut_short:
        return kept
    last = {item.model_dump_json(): item for item in introductions if not isinstance(item, Subheading)}
    return kept + [item for key, item in last.items() if key not in seen]
