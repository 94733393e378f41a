"""Write out the blocks that anydoc finds. Only `to_document` is called, which never leaves the machine."""

from collections.abc import Iterator

import anydoc

from research.messages import counted
from research.reading.parsers.documents.marks import aside, box
from research.reading.parsers.documents.writer import Writer, joined
from research.reading.parsers.html.equations import written
from research.reading.parsers.notation import numeral
from research.reading.tables.grids import MAX_FACTS, VALUE_HEAD, Merged, Row, is_figure

# Smaller ones are logos and ornaments.
PICTURE_BYTES = 30_000
NUMERALS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


class Blocks:
    def __init__(self, writer: Writer, data: bytes, kind: anydoc.Format, letters: dict[int, str] | None = None) -> None:
        """`letters` translates the characters that stand in for others."""
        self.writer, self.letters = writer, letters or {}
        self.document = anydoc.to_document(data, kind)
        self.quote_label = "[Speaker notes] " if kind in ("pptx", "odp") else ""
        self.notes = {note.id: note for note in self.document.notes}
        self.numbers: dict[str, int] = {}

    def write(self) -> None:
        self.add(self.document.blocks)
        if count := sum(len(asset.data) > PICTURE_BYTES for asset in self.document.assets):
            self.writer.builder.warnings.append(unread_pictures(self.writer.builder.name, count))

    def add(self, blocks: list[anydoc.Block], label: str = "", number: str = "") -> None:
        for block in blocks:
            if block.list:
                for item, marker in markers(block.list):
                    self.add(item.blocks, label, marker.translate(self.letters))
            elif block.table and is_layout(block.table):
                self.add([inner for cell in cells(block.table) for inner in cell.blocks], label)
            elif block.table and is_fact_box(block.table):
                for row in self.rows(block.table):
                    self.writer.paragraph(" | ".join(str(cell) for cell in row if cell))
            elif block.table:
                self.writer.table(self.rows(block.table))
                self.add([inner for cell in cells(block.table) for inner in cell.blocks if inner.table], label)
            elif block.blocks:
                self.add(block.blocks, self.quote_label)
            else:
                is_heading = block.kind == "heading" and not label
                if self.writer.paragraph(self.text([block]), "# " * is_heading + label + number):
                    number = ""

    def rows(self, table: anydoc.Table) -> list[Row]:
        rows: list[Row] = []
        for slots in table.grid:
            row: Row = []
            rows.append(row)
            for slot in slots:
                if slot.cell:
                    text = self.text([block for block in slot.cell.blocks if not block.table])
                    row.append(Merged(text) if slot.cell.col_span > 1 else text)
                else:
                    row.append(rows[slot.origin_row or 0][slot.origin_col or 0])
        return rows

    def text(self, blocks: list[anydoc.Block]) -> str:
        return joined(part for block in blocks for part in self.parts(block))

    def parts(self, block: anydoc.Block) -> Iterator[str]:
        if block.list:
            items = ((marker, self.text(item.blocks)) for item, marker in markers(block.list))
            yield from (marker.translate(self.letters) + text for marker, text in items if text)
        elif block.table:
            yield from (self.text(cell.blocks) for cell in cells(block.table))
        elif block.kind == "math":
            yield written(block.text or "")
        else:
            yield self.text(block.blocks) if block.blocks else block.text or self.inline(block.content or [])

    def inline(self, content: list[anydoc.Inline]) -> str:
        return "".join(map(self.piece, content))

    def piece(self, piece: anydoc.Inline) -> str:
        match piece.kind:
            case "text" if not (piece.style and piece.style.strike):
                return (piece.text or "").translate(self.letters)
            case "link":
                return self.inline(piece.content or [])
            case "math":
                return written(piece.text or "")
            case "checkbox":
                return box(bool(piece.checked))
            case "line_break":
                return "\n"
            case "note_ref" if piece.note_id in self.notes:
                return self.note(self.notes[piece.note_id])
        return ""

    def note(self, note: anydoc.Note) -> str:
        """A note follows the paragraph that first refers to it, since it often holds the exception."""
        if note.id in self.numbers:
            return f"[{self.numbers[note.id]}]"
        number = self.numbers[note.id] = len(self.numbers) + 1
        return f"[{number}]" + aside(f"{note.kind.title()} {number}", self.text(note.blocks))


def unread_pictures(name: str, count: int) -> str:
    return counted(
        "In %(name)s, %(count)s picture or embedded object was not read.",
        "In %(name)s, %(count)s pictures or embedded objects were not read.",
        count,
        name=name,
    )


def cells(table: anydoc.Table) -> list[anydoc.Cell]:
    return [slot.cell for row in table.grid for slot in row if slot.cell]


def pieces(cell: anydoc.Cell) -> list[anydoc.Inline]:
    return [piece for block in cell.blocks for piece in block.content or [] if piece.text]


def is_bold(cell: anydoc.Cell) -> bool:
    return any(piece.style and piece.style.bold for piece in pieces(cell))


def is_fact_box(table: anydoc.Table) -> bool:
    """Names and their values, without heads: only the names are bold, or nothing sets the first row apart."""
    found = cells(table)
    if len(found) < 4 or any(len(row) != 2 for row in table.grid) or len(found) != 2 * len(table.grid):
        return False
    if any(block.table for cell in found for block in cell.blocks) or is_bold(found[1]):
        return False
    first, *values = ("".join(piece.text or "" for piece in pieces(cell)) for cell in found[1::2])
    # A pair such as "Plan A" and "Plan B" are heads.
    name = "".join(piece.text or "" for piece in pieces(found[0]))
    if " " in first and first.split()[:-1] == name.split()[:-1]:
        return False
    has_heads = VALUE_HEAD.search(first) or 2 * sum(map(is_figure, values)) > len(values) or len(values) > MAX_FACTS
    return bool(first) and (not has_heads or (is_bold(found[0]) and is_bold(found[2])))


def is_layout(table: anydoc.Table) -> bool:
    """A frame round a page's parts, whose cells are no records."""
    has_tables = any(block.table for cell in cells(table) for block in cell.blocks)
    return table.kind == "layout" or len(cells(table)) == 1 or (has_tables and len(table.grid) == 1)


def markers(found: anydoc.List) -> Iterator[tuple[anydoc.ListItem, str]]:
    for number, item in enumerate(found.items, found.start):
        label = item.marker_label or numeral(number, NUMERALS.get(found.marker, "1")) + "."
        yield item, "" if found.marker == "bullet" else f"{label} "
