"""From Markdown to a report in its writer's own structure, with the works that each sentence cites."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from research.citing.citations import LONGEST_LABEL, says_nothing
from research.citing.manuscript.marks import Marks, restored
from research.citing.manuscript.references import Listing, Work
from research.citing.manuscript.statements import states_fact
from research.citing.markers import Markers
from research.citing.structure import BIBLIOGRAPHY, CJK_BREAK, PARSER, Fence, Heading, Item, Table, parts_in
from research.evidence.sources import Passage
from research.messages import msg
from research.reading.text import FRONT_MATTER
from research.refusals import Refused
from research.report.inline import plain, visible
from research.report.report import Block, Bullets, Code, Grid, Paragraph, Report, Section, Sentence, Subheading
from research.search.addresses import domain
from research.text.languages import detect, prose_language
from research.text.words import UNSPACED

# The name of a text that came without one. It is called by its first words.
PASTED, TITLE_CHARACTERS = "pasted-report.md", 60
MAX_LINKS, MAX_WORDS = 300, 50_000
# Several times what that many words and links need.
MAX_CHARACTERS = 2_000_000
# Two Chinese characters count as a word.
WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W{UNSPACED}][^\s{UNSPACED}]*")
UNDERLINED = re.compile(r"(?m)(?:\A|(?<=\n\n))(\S[^\n|]{0,120})\n([=-])\2{2,} *$")
# Text that is copied from a page has one line break between paragraphs, and none inside them.
LONE_BREAK = re.compile(r"(?m)^(?![|#>\s])(?:.{130,}[.!?。\]]|[^\n.!?。,\]]{1,40}[\w:])\n(?=[A-Z])")
SOURCE_HEAD = re.compile(rf"{BIBLIOGRAPHY}|links?|refs?\.?", re.I)
NO_SOURCES = msg(
    "This text names no source that can be read. It needs links, DOIs, or numbered references or footnotes with "
    "addresses. Or attach the sources as files."
)


@dataclass
class Assertion:
    """A sentence, with the works that it cites."""

    sentence: Sentence
    works: list[Work]
    is_fact: bool
    # The next citation in its paragraph, which may cover it.
    after: list[Work] = field(default_factory=list)


class Manuscript:
    """Raises `Refused` past a limit, and if there is nothing to check against."""

    def __init__(self, text: str, title: str, *, has_files: bool) -> None:
        if len(text) > MAX_CHARACTERS or len(WORD.findall(text)) > 2 * MAX_WORDS:
            raise too_long()
        text = visible(text).replace("\r\n", "\n")
        text = text[front.end() :] if (front := FRONT_MATTER.match(text)) else text
        text = UNDERLINED.sub(lambda found: f"{'#' if found[2] == '=' else '##'} {found[1]}", text)
        listing = Listing(text)
        body = LONE_BREAK.sub("\\g<0>\n", re.sub(r"(?m)^( {0,8})[•●▪] ?", r"\1- ", listing.body))
        self.marks = marks = Marks(listing)
        parts = list(parts_in(PARSER.parse(body)))
        for part in parts:
            if isinstance(part, Table):
                part.rows = tuple([marks.rewrite(cell) for cell in row] for row in part.rows)
            elif not isinstance(part, Fence):
                part.text = marks.rewrite(" ".join(CJK_BREAK.sub("", part.text).split()))
        prose = " ".join(" ".join(map(" ".join, part.rows)) if isinstance(part, Table) else part.text for part in parts)
        prose = re.sub(r"\[p\d+\]", "", prose)
        # Where no sentence cites, a list at the end stands behind them all.
        self.general = [] if marks.cited else listing.works
        self.works = [*marks.cited, *self.general]
        self.addresses = list(dict.fromkeys(address for one in self.works for address in one.addresses))
        self.check_size(len(WORD.findall(prose)), has_files)

        language = prose_language(prose, "en") or detect(prose)
        self.report = Report(
            kind="factcheck", title=title, language=language, sections=[Section(heading="", blocks=[])]
        )
        self.assertions: list[Assertion] = []
        self.by_id = {f"p{number}": one for one, number in marks.cited.items()}
        known = {id: Passage("", 0, 0, "", title=name_of(one)) for id, one in self.by_id.items()}
        self.markers = Markers("[p1]", known, language)
        self.parts = parts
        if parts and isinstance(parts[0], Heading):
            self.report.title = self.line(parts.pop(0).text) or title
        elif title == PASTED:
            opening = self.line(prose[: 10 * TITLE_CHARACTERS])
            self.report.title = opening[:TITLE_CHARACTERS] + "…" * (len(opening) > TITLE_CHARACTERS) or title

    def check_size(self, words: int, has_files: bool) -> None:
        if words > MAX_WORDS:
            raise too_long()
        if len(self.addresses) > MAX_LINKS:
            message = msg(
                "The report has %(count)s links, and the limit is %(limit)s. Check it in parts.",
                count=len(self.addresses),
                limit=MAX_LINKS,
            )
            raise Refused(message, "text")
        if not (self.addresses or has_files):
            raise Refused(NO_SOURCES, "text")

    def lay_out(self) -> None:
        """Fills `report` and `assertions`."""
        parts = self.parts
        top = min((part.level for part in parts if isinstance(part, Heading)), default=1)
        # Where the latest paragraph, list or table began among the assertions.
        block_start = 0
        for part in parts:
            blocks, start = self.report.sections[-1].blocks, len(self.assertions)
            last = blocks[-1] if blocks else None
            match part:
                case Heading() if part.level == top:
                    self.report.sections.append(Section(heading=self.line(part.text), blocks=[]))
                case Heading():
                    blocks.append(Subheading(text=self.line(part.text)))
                case Fence():
                    blocks.append(Code(text=part.text))
                case Table():
                    blocks.append(self.table(part))
                case _ if not (sentences := self.sentences(part.text, block_start, isinstance(part, Item))):
                    continue
                case Item() if isinstance(last, Bullets) and last.ordered == part.ordered:
                    if part.continues:
                        last.items[-1] += sentences
                    else:
                        last.items.append(sentences)
                        last.nesting.append(part.nesting)
                    continue
                case Item():
                    blocks.append(Bullets(items=[sentences], ordered=part.ordered, nesting=[part.nesting]))
                case _:
                    blocks.append(Paragraph(sentences=sentences))
            block_start = start
        for section in self.report.sections:
            # A heading with nothing under it would not be shown.
            if section.heading and not section.blocks:
                section.heading, section.blocks = "", [Subheading(text=section.heading)]

    def line(self, text: str) -> str:
        return restored(plain(self.markers.sentences(text, split=False)[0].text))

    def works_of(self, ids: list[str]) -> list[Work]:
        return [self.by_id[id] for id in dict.fromkeys(ids) if id in self.by_id]

    def sentences(self, text: str, block_start: int, is_item: bool) -> list[Sentence]:
        found = self.markers.sentences(text)
        if not found[0].text:
            # A line of nothing but citations is for the block above it.
            for assertion in self.assertions[block_start:]:
                assertion.after = assertion.after or self.works_of(found[0].ids)
            return []
        group = [self.assertion(Sentence(text=restored(one.text)), one.ids, not is_item) for one in found]
        for later, earlier in pairwise(reversed(group)):
            earlier.after = later.works or later.after
        return [assertion.sentence for assertion in group]

    def assertion(self, sentence: Sentence, ids: list[str], in_prose: bool) -> Assertion:
        claim = plain(f"{sentence.context} {sentence.text}".strip())
        assertion = Assertion(sentence, self.works_of(ids), states_fact(claim, self.report.language, in_prose=in_prose))
        self.assertions.append(assertion)
        return assertion

    def table(self, table: Table) -> Block:
        head, *rows = ([self.markers.sentences(cell, split=False)[0] for cell in row] for row in table.rows)
        heads, cells = [restored(plain(cell.text)) for cell in head], []
        for row in rows:
            name, shared = restored(plain(row[0].text)), [id for cell in row for id in cell.ids]
            is_named = sum(bool(cell.text) for cell in row) > 1 and len(name.encode()) <= LONGEST_LABEL
            cells.append([Sentence(text=restored(cell.text), label=True) for cell in row])
            for column, (cell, sentence) in enumerate(zip(row, cells[-1], strict=True)):
                if not (says_nothing(cell.text) or (is_named and not column) or SOURCE_HEAD.fullmatch(heads[column])):
                    sentence.label, sentence.context = False, ", ".join(filter(None, [name * is_named, heads[column]]))
                    self.assertion(sentence, cell.ids or head[column].ids or shared, in_prose=False)
        # A column of nothing but citations is empty now, since they stand with the cells that they are for.
        kept = [n for n in range(len(heads)) if any(row[n].text or not row[n].ids for row in rows)] or range(len(heads))
        return Grid(head=[heads[n] for n in kept], rows=[[row[n] for n in kept] for row in cells])


def name_of(cited: Work) -> str:
    return domain(cited.addresses[0]) if cited.addresses else cited.label.strip("[]")


def too_long() -> Refused:
    limit = f"{MAX_WORDS:,}"
    return Refused(
        msg("The report is longer than the limit of %(limit)s words. Check it in parts.", limit=limit), "text"
    )
