"""Mend sentences that the end of a column or page cut in two."""

import re
from itertools import pairwise

from research.reading.parsers.pdf.paragraphs import LIST_ITEM, SENTENCE_END, Joiner, Paragraph, is_same_size
from research.reading.parsers.pdf.tables import PageTable
from research.reading.text import UNSPACED

CAPTION = re.compile(r"(Table|Figure|Fig\.) \d+[:.]")
# Footnotes, tables and a figure's labels may stand between the two halves.
MAX_BETWEEN = 80

Block = Paragraph | PageTable


def mend_breaks(pages: list[list[Block]], joiner: Joiner) -> list[int]:
    """Returns for each page how many of its characters moved to the end of the page before."""
    for blocks in pages:
        for index, block in enumerate(blocks):
            while isinstance(block, Paragraph) and (rest := find_rest(block, blocks[index + 1 :], [])):
                append(block, rest, joiner)
                blocks.remove(rest)
    return [0, *(mend_page_end(blocks, following, joiner) for blocks, following in pairwise(pages))]


def mend_page_end(blocks: list[Block], following: list[Block], joiner: Joiner) -> int:
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph):
            continue
        if (rest := find_rest(block, blocks[index + 1 :], following)) and rest in following:
            append(block, rest, joiner)
            following.remove(rest)
            # Below the footnotes, so that the next page can begin inside this paragraph.
            blocks.append(blocks.pop(index))
            return len(rest.text) + 1
    return 0


def append(start: Paragraph, rest: Paragraph, joiner: Joiner) -> None:
    start.text, start.is_open, start.bottom = joiner.join(start.text, rest.text), rest.is_open, rest.bottom


def find_rest(start: Paragraph, below: list[Block], following: list[Block]) -> Paragraph | None:
    for block in (below + following)[:MAX_BETWEEN] if start.is_open else []:
        if isinstance(block, Paragraph) and is_same_size(start.size, block.size) and not CAPTION.match(block.text):
            is_elsewhere = block in following or block.top < start.bottom
            return block if is_elsewhere and continues(start.text, block) else None
    return None


def continues(text: str, rest: Paragraph) -> bool:
    if rest.text[0].islower():
        return True
    is_prose = (rest.is_open or SENTENCE_END.search(rest.text)) and not LIST_ITEM.match(rest.text)
    return bool(is_prose and len(text) > 100 and (text.split()[-1].islower() or UNSPACED.match(text[-1])))
