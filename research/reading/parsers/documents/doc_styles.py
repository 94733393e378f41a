"""How the runs and the list numbers of a DOC look. The codes and offsets are those of [MS-DOC]."""

import struct
from bisect import bisect_right
from collections.abc import Iterator

from research.reading.parsers.documents.marks import CHINESE, LOWERED, PADDED, RAISED, RAISED_BY, TICKS, Look

# Each property's code and its value.
Properties = dict[int, bytes]

# Deleted and hidden; struck once and twice.
REMOVALS, STRIKES = (0x0800, 0x083C), (0x0837, 0x2A53)
STYLE, SCRIPT, HEIGHT, FONT, SYMBOL, COLOUR = 0x4A30, 0x2A48, 0x4845, 0x4A4F, 0x6A09, 0x6870
# In a table, shaded as a paragraph or as a run, and highlighted.
GROUNDS = {0x2416, 0x442D, 0xC64D, 0x4866, 0xCA71, 0x2A0C}
OFF, ON, AS_STYLE, AGAINST_STYLE = b"\x00", b"\x01", b"\x80", b"\x81"
OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
# Kinds of numbering.
BULLET, NUMBER_MARKS = 23, {22: PADDED} | dict.fromkeys((10, 11, 33, 35, 37, 39), CHINESE)


class Styles:
    def __init__(self, sheet: bytes, fonts: bytes) -> None:
        self.styles, self.fonts = dict(enumerate(styles_in(sheet))), list(font_names(fonts))
        self.known: dict[int, Properties] = {}

    def properties(self, style: int) -> Properties:
        if style not in self.known:
            self.known[style] = {}
            if style in self.styles:
                base, own = self.styles[style]
                self.known[style] = laid_over(self.properties(base), own)
        return self.known[style]

    def runs(self, main: bytes, run_pages: bytes, paragraph_pages: bytes) -> list[tuple[int, Properties]]:
        """Where each run is stored, and its formatting with that of its paragraph and their styles."""
        runs = {0: b""} | dict(stored(main, run_pages, is_paragraph=False))
        paragraphs = {0: b""} | dict(stored(main, paragraph_pages, is_paragraph=True))
        run_starts, paragraph_starts, found = sorted(runs), sorted(paragraphs), []
        for start in sorted({*runs, *paragraphs}):
            own = properties(runs[run_starts[bisect_right(run_starts, start) - 1]])
            around = paragraphs[paragraph_starts[bisect_right(paragraph_starts, start) - 1]]
            inherited = self.properties(number(around[:2])) | properties(around[2:])
            inherited |= self.properties(number(own[STYLE])) if STYLE in own else {}
            found.append((start, laid_over(inherited, own)))
        return found

    def look(self, found: Properties, is_on_paper: bool = False) -> Look:
        font = number(found.get(SYMBOL, found.get(FONT, b"\xff\xff"))[:2])
        is_lifted = int.from_bytes(found.get(HEIGHT, b""), "little", signed=True) >= RAISED_BY
        return Look(
            is_gone=has_any(found, REMOVALS + STRIKES) or (is_on_paper and is_white(found)),
            script={b"\x01": RAISED, b"\x02": LOWERED}.get(found.get(SCRIPT, b""), RAISED if is_lifted else ""),
            font=self.fonts[font] if font < len(self.fonts) else "",
        )

    def label_changes(self, table: bytearray, at: int) -> Iterator[tuple[int, str]]:
        """Where a list's label has a character that must show as something else. A tick stops being a bullet."""
        lists = range(at + 2, at + 2 + 28 * number(table[at : at + 2]), 28)
        at = lists.stop
        for levels in (1 if table[one + 26] & 1 else 9 for one in lists):
            marks: dict[str, str] = {}
            for level in range(levels):
                kind, start = at + 4, at + 30 + table[at + 24] + table[at + 25]
                look = self.look(properties(bytes(table[start - 2 - table[at + 24] : start - 2])))
                at = start + 2 * number(table[start - 2 : start])
                label = table[start:at].decode("utf-16-le", "replace")
                if table[kind] == BULLET and (tick := Look(font=look.font).show(label)) in TICKS:
                    table[kind] = 0
                    yield start, tick
                # A level's number stands in a label as the character of that code.
                marks[chr(level)] = NUMBER_MARKS.get(table[kind], "")
                for index, letter in enumerate(label):
                    before = marks.get(label[:index][-1:], "") if index == 1 else ""
                    after = marks.get(label[index + 1 : index + 2], "")
                    if letter not in marks and (before or after):
                        yield start + 2 * index, before + letter + after


def number(data: bytes | bytearray) -> int:
    return int.from_bytes(data, "little")


def has_any(found: Properties, switches: tuple[int, ...]) -> bool:
    return any(found.get(code) == ON for code in switches)


def is_white(found: Properties) -> bool:
    return found.get(COLOUR) == b"\xff\xff\xff\0" and GROUNDS.isdisjoint(found)


def laid_over(inherited: Properties, own: Properties) -> Properties:
    found = inherited | own
    for code in REMOVALS + STRIKES:
        if own.get(code) in (AS_STYLE, AGAINST_STYLE):
            found[code] = ON if (inherited.get(code) == ON) == (own[code] == AS_STYLE) else OFF
    return found


def properties(data: bytes) -> Properties:
    found = {}
    while len(data) > 2:
        code = number(data[:2])
        end = 2 + (OPERAND_BYTES[code >> 13] or data[2] + 1)
        found[code], data = data[2:end], data[end:]
    return found


def stored(main: bytes, pages: bytes, *, is_paragraph: bool) -> Iterator[tuple[int, bytes]]:
    """Where each run or paragraph begins, and its own formatting."""
    count = (len(pages) - 4) // 8
    for place in struct.unpack_from(f"<{count}I", pages, 4 * count + 4):
        page = main[512 * place : 512 * place + 512]
        for index, start in enumerate(struct.unpack_from(f"<{page[511]}I", page)):
            at = 2 * page[4 * page[511] + 4 + index * (13 if is_paragraph else 1)]
            size = page[at]
            if at and is_paragraph:
                at, size = (at, 2 * size - 1) if size else (at + 1, 2 * page[at + 1])
            yield start, page[at + 1 : at + 1 + size] if at else b""


def styles_in(sheet: bytes) -> Iterator[tuple[int, Properties]]:
    """Each style's base, and what it changes."""
    at, head = 2 + number(sheet[:2]), number(sheet[4:6])
    for _ in range(number(sheet[2:4])):
        style = sheet[at + 2 : at + 2 + number(sheet[at : at + 2])]
        at += 2 + len(style) + len(style) % 2
        base, kind = divmod(number(style[2:4]), 16)
        rest = style[head + 4 + 2 * number(style[head : head + 2]) :]
        found: Properties = {}
        # A paragraph's style has two groups, of which the first begins with its own number. A run's has one.
        for skipped in {1: (2, 0), 2: (0,)}.get(kind, ()):
            size = number(rest[:2])
            found |= properties(rest[2 + skipped : 2 + size])
            rest = rest[2 + size + size % 2 :]
        yield base, found


def font_names(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        yield table[at + 40 : at + 1 + table[at]].decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + table[at]
