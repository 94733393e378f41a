"""PPT, whose records are those of [MS-PPT]. anydoc gives neither its slides' numbers nor its tables."""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import anydoc
from olefile import OleFileIO

from research.reading.parsers.documents.blocks import PICTURE_BYTES, unread_pictures
from research.reading.parsers.documents.marks import Look, aside, comment, script_of
from research.reading.parsers.documents.order import Box, in_reading_order
from research.reading.parsers.documents.writer import Writer, joined
from research.reading.tables.grids import Merged, Row

SLIDE_ATOM, SLIDE_ENTRY, SHOW_INFO, SLIDE_LIST, FOOTERS, COMMENT = 0x3EF, 0x3F3, 0x3F9, 0xFF0, 0xFD9, 0x2EE0
OUTLINE_REFERENCE, TEXT_HEAD, WIDE_TEXT, TEXT_STYLE, NARROW_TEXT = 0xF9E, 0xF9F, 0xFA0, 0xFA1, 0xFA8
FONT, STRING, EMBEDDED, TAG_DATA = 0xFB7, 0xFBA, 0xFCC, 0x138B
GROUP, SHAPE, TEXT_BOX, CELL_ANCHOR, ANCHOR, MORE_OPTIONS = 0xF003, 0xF004, 0xF00D, 0xF00F, 0xF010, 0xF122
TITLES, LOCKED, IS_TABLE = (0, 6), 0xF3D1C4DF, b"\x9f\x03"
# The bytes that each bit of a style's mask announces, in the order in which they follow it.
PARAGRAPH_FIELDS = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x800: 2, 0x1000: 2, 0x2000: 2, 0x4000: 2, 0x100: 2}
PARAGRAPH_FIELDS |= {0x400: 2, 0x8000: 2, 0x100000: 0, 0x10000: 2, 0xE0000: 2, 0x200000: 2}
RUN_FIELDS = {0xFFFF: 2, 0x10000: 2, 0x200000: 2, 0x400000: 2, 0x800000: 2, 0x20000: 2, 0x40000: 4, 0x80000: 2}


@dataclass(frozen=True)
class Record:
    kind: int
    instance: int
    body: bytes
    is_container: bool

    def all(self, kind: int) -> Iterator["Record"]:
        for child in records(self.body) if self.is_container else ():
            yield from [child] if child.kind == kind else child.all(kind)

    def first(self, kind: int) -> bytes:
        return next((record.body for record in self.all(kind)), b"")

    def strings(self) -> dict[int, str]:
        return {record.instance: record.body.decode("utf-16-le", "replace") for record in self.all(STRING)}


def records(data: bytes, at: int = 0) -> Iterator[Record]:
    while at + 8 <= len(data):
        head, kind, size = struct.unpack_from("<HHI", data, at)
        yield Record(kind, head >> 4, data[at + 8 : at + 8 + size], head & 15 == 15 or kind == TAG_DATA)
        at += 8 + size


def number(data: bytes, at: int = 0, size: int = 4) -> int:
    return int.from_bytes(data[at : at + size], "little")


class Ppt:
    def __init__(self, writer: Writer, data: bytes) -> None:
        self.writer, self.ole = writer, OleFileIO(io.BytesIO(data))
        user, self.stream = (self.ole.openstream(name).read() for name in ("Current User", "PowerPoint Document"))
        if number(user, 12) == LOCKED:
            raise anydoc.EncryptedError
        self.offsets = self.directory(number(user, 16))
        self.document = self.stored(number(self.stream, number(user, 16) + 24))
        self.fonts = [font.body[:64].decode("utf-16-le", "replace").split("\0")[0] for font in self.document.all(FONT)]

    def directory(self, edit: int) -> dict[int, int]:
        """Each saving adds to the file, and the latest comes first."""
        offsets: dict[int, int] = {}
        while edit:
            table, at = next(records(self.stream, number(self.stream, edit + 20))).body, 0
            while at < len(table):
                count, first = divmod(number(table, at), 1 << 20)
                for index in range(count):
                    offsets.setdefault(first + index, number(table, at + 4 + 4 * index))
                at += 4 + 4 * count
            edit = earlier if (earlier := number(self.stream, edit + 16)) < edit else 0
        return offsets

    def stored(self, key: int) -> Record:
        return next(records(self.stream, self.offsets[key]))

    def pages(self, instance: int) -> dict[int, tuple[Record, list[list[Record]]]]:
        """Slides or their notes by id, each with those of its texts that are kept in the outline."""
        pages: dict[int, tuple[Record, list[list[Record]]]] = {}
        outline: list[list[Record]] = []
        for record in (
            one for found in self.document.all(SLIDE_LIST) if found.instance == instance for one in records(found.body)
        ):
            if record.kind == SLIDE_ENTRY:
                pages[number(record.body, 12)] = self.stored(number(record.body)), (outline := [])
            elif record.kind == TEXT_HEAD:
                outline.append([record])
            elif outline:
                outline[-1].append(record)
        return pages

    def write(self) -> list[int]:
        """Gives the numbers of the hidden slides."""
        notes, hidden = self.pages(2), []
        usual_footers = [footers for footers in self.document.all(FOOTERS) if footers.instance == 3]
        for place, (slide, outline) in enumerate(self.pages(0).values(), 1):
            if number(slide.first(SHOW_INFO), 10, 2) & 4:
                hidden.append(place)
                continue
            self.writer.start_slide(place)
            self.add_shapes(slide, outline)
            for footers in [*slide.all(FOOTERS), *usual_footers][:1]:
                if number(footers.body, 10, 2) & 32:
                    self.writer.paragraph(aside("Footer", footers.strings().get(2, "")))
            for remark in map(Record.strings, slide.all(COMMENT)):
                self.writer.paragraph(comment(remark.get(0), remark.get(1, "")))
            if page := notes.get(number(slide.first(SLIDE_ATOM), 16)):
                self.add_shapes(*page, "[Speaker notes] ")
        pictures = records(self.ole.openstream("Pictures").read() if self.ole.exists("Pictures") else b"")
        count = sum(len(picture.body) > PICTURE_BYTES for picture in pictures)
        # Each object has a picture of itself, which may be among them.
        if count := max(count, len(list(self.document.all(EMBEDDED)))):
            self.writer.builder.warnings.append(unread_pictures(self.writer.builder.name, count))
        return hidden

    def add_shapes(self, parent: Record, outline: list[list[Record]], label: str = "") -> None:
        for record in in_reading_order(list(records(parent.body)), box_of):
            if record.kind == SHAPE:
                kind, text = self.text(record, outline)
                # An asterisk stands in for a date or the slide's number.
                for line in text.split("\r") if text != "*" else ():
                    self.writer.paragraph(joined(line.split("\v")), label or "# " * (kind in TITLES))
            elif record.kind == GROUP and next(records(record.body)).first(MORE_OPTIONS).startswith(IS_TABLE):
                self.writer.table(self.rows(record))
            elif record.is_container:
                self.add_shapes(record, outline, label)

    def rows(self, table: Record) -> list[Row]:
        """A table is a group of boxes."""
        shapes = [(shape.first(CELL_ANCHOR), shape) for shape in table.all(SHAPE)]
        boxes = [(struct.unpack("<4i", anchor), shape) for anchor, shape in shapes if anchor]
        boxes = [(edges, shape) for edges, shape in boxes if edges[0] < edges[2] and edges[1] < edges[3]]
        lefts, tops = (sorted({edges[side] for edges, _ in boxes}) for side in (0, 1))
        rows: dict[int, dict[int, str]] = {top: {} for top in tops}
        for (left, top, right, bottom), shape in boxes:
            text = joined(re.split("[\r\v]", self.text(shape, [])[1]))
            columns = [edge for edge in lefts if edge == left or left < edge < right - 1]
            for row in (rows[edge] for edge in tops if edge == top or top < edge < bottom - 1):
                row |= dict.fromkeys(columns, Merged(text) if len(columns) > 1 else text)
        return [[row.get(left, "") for left in lefts] for row in rows.values()]

    def text(self, shape: Record, outline: list[list[Record]]) -> tuple[int, str]:
        parts = {record.kind: record.body for record in records(shape.first(TEXT_BOX))}
        if OUTLINE_REFERENCE in parts:
            parts = {record.kind: record.body for record in outline[number(parts[OUTLINE_REFERENCE])]}
        # Runs are measured in units of UTF-16.
        wide = parts.get(WIDE_TEXT) or parts.get(NARROW_TEXT, b"").decode("latin-1").encode("utf-16-le")
        runs = [*self.runs(parts.get(TEXT_STYLE, b""), len(wide) // 2), (len(wide), Look())]
        starts = accumulate((2 * count for count, _ in runs), initial=0)
        pieces = [
            "\r".join(map(look.show, wide[start : start + 2 * count].decode("utf-16-le", "replace").split("\r")))
            for start, (count, look) in zip(starts, runs, strict=False)
        ]
        return number(parts.get(TEXT_HEAD, b"\xff")), "".join(pieces)

    def runs(self, style: bytes, length: int) -> Iterator[tuple[int, Look]]:
        stream = io.BytesIO(style)
        while length >= 0 and (head := stream.read(10)):
            length -= number(head)
            fields(stream, number(head, 6), PARAGRAPH_FIELDS)
        while head := stream.read(8):
            found = fields(stream, number(head, 4), RUN_FIELDS)
            font = found.get(0x10000, len(self.fonts))
            height = int.from_bytes(found.get(0x80000, 0).to_bytes(2), signed=True)
            yield number(head), Look(False, script_of(height), "".join(self.fonts[font : font + 1]))


def box_of(record: Record) -> Box | None:
    """Of a shape or a group with text, other than the title."""
    is_title = record.kind == SHAPE and number(record.first(TEXT_HEAD) or b"\xff") in TITLES
    if record.kind not in (SHAPE, GROUP) or is_title or not record.first(TEXT_BOX) or len(record.first(ANCHOR)) != 8:
        return None
    top, left, right, bottom = struct.unpack("<4h", record.first(ANCHOR))
    return left, top, right, bottom


def fields(stream: io.BytesIO, mask: int, sizes: dict[int, int]) -> dict[int, int]:
    """A field without a size is a list of tab stops."""
    return {
        bits: number(stream.read(size or 4 * number(stream.read(2)))) for bits, size in sizes.items() if mask & bits
    }
