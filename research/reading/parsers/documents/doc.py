"""Rewrite a DOC so that anydoc reads what Word shows. The offsets are those of [MS-DOC].

Nothing in the file can move, so a character that shows as something else is replaced by a letter that the document
does not use, which is translated afterwards.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from olefile import OleFileIO

from research.reading.parsers.documents.doc_styles import REMOVALS, SYMBOL, Properties, Styles, has_any, is_white
from research.reading.parsers.documents.marks import FILLED, GONE, UNREAD_FORMULA, Look, aside, between, box
from research.reading.parsers.documents.writer import joined

WORD_97 = 0xC1
# Entries of the file's list of tables.
STYLES, HEADERS, RUNS, PARAGRAPHS, FONTS, PIECES, SHAPES, MARGIN_SHAPES, LISTS = 1, 11, 12, 13, 15, 33, 40, 41, 73
# Stories, which follow the main text.
MARGINS, COMMENTS, BOXES, MARGIN_BOXES = 2, 4, 6, 7
FIELD_DATA = 0x6A03
# Stand-ins for the characters of lists' labels begin here.
LABEL_CODES = 0xF100
CHOICE_FIELD = re.compile("\x13 ?FORM(?:CHECKBOX|DROPDOWN) *(\x01)\x14?\x15")
INSTRUCTION = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


class Doc:
    def __init__(self, data: bytes) -> None:
        self.file = io.BytesIO(data)
        self.ole = OleFileIO(self.file, write_mode=True)
        self.main = bytearray(self.ole.openstream("WordDocument").read())
        self.table_name = "1Table" if self.main[11] & 2 else "0Table"
        self.table = bytearray(self.ole.openstream(self.table_name).read())
        self.data = self.ole.openstream("Data").read() if self.ole.exists("Data") else b""
        self.styles = Styles(self.entry(STYLES), self.entry(FONTS))
        self.letters: dict[int, str] = {}
        # What each character shows as.
        self.shown: list[str] = []
        self.comments: list[str] = []

    def entry(self, index: int) -> bytes:
        start, size = struct.unpack_from("<II", self.main, 154 + 8 * index)
        return bytes(self.table[start : start + size])

    def rewritten(self) -> bytes:
        pieces, runs = list(self.pieces()), self.styles.runs(bytes(self.main), self.entry(RUNS), self.entry(PARAGRAPHS))
        whole = "".join(text for _, _, text in pieces)
        places = [(start + width * index, width) for start, width, text in pieces for index in range(len(text))]
        starts = [start for start, _ in runs]
        owners = [bisect_right(starts, position) - 1 for position, _ in places]
        whites = [is_white(found) for _, found in runs]
        has_shapes = bool(self.entry(SHAPES) or self.entry(MARGIN_SHAPES))
        # Where most text is white, the page has a colour.
        is_on_paper = not has_shapes and 2 * sum(whites[run] for run in owners) < len(owners)
        looks = [self.styles.look(found, is_on_paper) for _, found in runs]
        self.shown = [show(letter, looks[run], runs[run][1]) for letter, run in zip(whole, owners, strict=True)]
        for field in CHOICE_FIELD.finditer(whole):
            run = owners[field.start(1)]
            at = int.from_bytes(runs[run][1].get(FIELD_DATA, b""), "little")
            value = GONE if looks[run].is_gone else choice(self.data[at + 68 : at + 5000])
            self.shown[field.start() : field.end()] = [value] + [GONE] * (len(field[0]) - 1)
        for field in re.finditer("\x13 ?EMBED Equation[^\x13\x14]*\x14(\x01)", whole):
            self.shown[field.start(1)] = looks[owners[field.start(1)]].show(UNREAD_FORMULA)
        self.comments = [aside("Comment", plain([text])) for text in "".join(self.story(COMMENTS)).split("\x05")[1:]]
        for anchor, remark in zip(re.finditer("\x05", whole), self.comments, strict=False):
            self.shown[anchor.start()] = remark
        self.put_stand_ins(whole, places)
        if self.entry(LISTS):
            self.mark_labels()
        return self.file.getvalue()

    def mark_labels(self) -> None:
        codes: dict[str, int] = {}
        for at, shown in self.styles.label_changes(self.table, *struct.unpack_from("<I", self.main, 154 + 8 * LISTS)):
            self.table[at : at + 2] = codes.setdefault(shown, LABEL_CODES + len(codes)).to_bytes(2, "little")
        self.letters |= {code: shown for shown, code in codes.items()}
        self.ole.write_stream(self.table_name, bytes(self.table))

    def put_stand_ins(self, whole: str, places: list[tuple[int, int]]) -> None:
        changes = [change for change in zip(places, whole, self.shown, strict=True) if change[1] != change[2]]
        codes = range(0xE000, 0xF000) if all(width == 2 for (_, width), _, _ in changes) else range(0xBC, 0x100)
        used = set(whole)
        spare = [code for code in codes if chr(code) not in used]
        # If letters run short, it is the comments that lose their places.
        self.letters = dict(zip(spare, sorted(dict.fromkeys(shown for _, _, shown in changes), key=len), strict=False))
        stand_ins = {shown: code for code, shown in self.letters.items()}
        for (position, width), _, shown in changes:
            if shown in stand_ins:
                self.main[position : position + width] = stand_ins[shown].to_bytes(width, "little")
        self.ole.write_stream("WordDocument", bytes(self.main))

    def story(self, index: int) -> list[str]:
        edges = [0, *accumulate(struct.unpack_from("<8I", self.main, 76))]
        return self.shown[edges[index] : edges[index + 1]]

    def pieces(self) -> Iterator[tuple[int, int, str]]:
        """Where each stretch of text is stored, in how many bytes a character, and its characters."""
        table = self.entry(PIECES)
        while table[0] == 1:
            table = table[3 + int.from_bytes(table[1:3], "little") :]
        count = (len(table) - 9) // 12
        for index, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", table, 5))):
            (start,) = struct.unpack_from("<I", table, 11 + 4 * count + 8 * index)
            if start & 1 << 30:
                start = (start ^ 1 << 30) // 2
                yield start, 1, self.main[start : start + last - first].decode("cp1252", "replace")
            else:
                yield start, 2, "".join(map(chr, struct.unpack_from(f"<{last - first}H", self.main, start)))

    def asides(self) -> tuple[str, str]:
        """What goes before the main text, and what after it."""
        margins, table = self.story(MARGINS), self.entry(HEADERS)
        stories = [margins[a:b] for a, b in pairwise(struct.unpack(f"<{len(table) // 4}I", table))]
        before = [aside("Header", plain(self.story(MARGIN_BOXES)))]
        after: list[str] = []
        # Six separators come first. Then each section has two headers, two footers, and its first page's of each.
        for index, story in enumerate(stories[6:-1]):
            is_header = index % 6 in (0, 1, 4)
            (before if is_header else after).append(aside("Header" if is_header else "Footer", plain(story)))
        remarks = [remark for remark in self.comments if remark not in self.letters.values()]
        framed = [aside("Text box", plain([text])) for text in "".join(self.story(BOXES)).split("\r")]
        return "".join(before), "".join(framed + remarks + after)


def is_rewritable(data: bytes) -> bool:
    """anydoc says what is wrong with a file that is older or locked."""
    head = OleFileIO(io.BytesIO(data)).openstream("WordDocument").read(12)
    return int.from_bytes(head[2:4], "little") >= WORD_97 and not head[11] & 1


def show(letter: str, look: Look, found: Properties) -> str:
    # Control characters carry the structure. A note goes with its mark, and a paragraph's number with its end.
    if letter < " " and letter != "\t":
        return GONE if letter in "\x02\r" and has_any(found, REMOVALS) else letter
    return look.show(found[SYMBOL][2:].decode("utf-16-le", "replace") if SYMBOL in found else letter)


def choice(data: bytes) -> str:
    """The state of a form's box, or the chosen entry of its list."""
    if not data.startswith(b"\xff" * 4):
        return ""
    stream = io.BytesIO(data[10:])

    def number() -> int:
        return int.from_bytes(stream.read(2), "little")

    def string(end: int) -> str:
        return stream.read(2 * (number() + end)).decode("utf-16-le", "replace")

    string(1)
    default, chosen = number(), data[4] >> 2 & 31
    chosen = default if chosen == 25 else chosen
    if data[4] & 3 == 1:
        return box(bool(chosen))
    # Its format, two help texts and two macros, and then the head of the list.
    for _ in range(5):
        string(1)
    stream.read(6)
    return between(FILLED, [string(0) for _ in range(chosen + 1)][-1])


def plain(shown: list[str]) -> str:
    text, count = "".join(shown).encode("utf-16", "surrogatepass").decode("utf-16", "replace"), 1
    while count:
        text, count = INSTRUCTION.subn("", text)
    return joined(re.split("[\r\x07\x0b]", text.replace("\x1e", "-")))
