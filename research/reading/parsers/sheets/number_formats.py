"""Numbers in the formats of their cells."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.sax.saxutils import quoteattr

import anydoc

from research.reading.text import one_line

# A number with its format.
Formatted = tuple[float, str | int]

SPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
AT_ONCE = 20_000


def shown_numbers(numbers: Iterable[Formatted]) -> Iterator[tuple[Formatted, str]]:
    """anydoc knows Excel's number formats, but applies them only to a workbook, so it is given one of just these."""
    remaining = iter(numbers)
    while batch := list(islice(remaining, AT_ONCE)):
        [table] = [block.table for block in anydoc.to_document(workbook_of(batch), "xlsx").blocks if block.table]
        for number, row in zip(batch, table.grid, strict=True):
            blocks = row[1].cell.blocks if row[1:] and row[1].cell else []
            yield number, one_line("".join(part.text or "" for block in blocks for part in block.content or []))


def workbook_of(numbers: list[Formatted]) -> bytes:
    styles = {code: index for index, code in enumerate(dict.fromkeys(code for _, code in numbers))}
    ids = {code: code if isinstance(code, int) else 200 + index for code, index in styles.items()}
    codes = "".join(f'<numFmt numFmtId="{ids[c]}" formatCode={quoteattr(c)}/>' for c in styles if isinstance(c, str))
    uses = "".join(f'<xf numFmtId="{id}"/>' for id in ids.values())
    # The first cell keeps a row whose number is displayed as nothing.
    rows = "".join(
        f'<row><c t="b"><v>1</v></c><c s="{styles[code]}"><v>{value}</v></c></row>' for value, code in numbers
    )
    parts = {
        "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relations(worksheet="sheet.xml", styles="styles.xml"),
        "xl/workbook.xml": f'<workbook {SPACE} xmlns:r="{RELATIONS}">'
        '<sheets><sheet name="Numbers" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {SPACE}><numFmts>{codes}</numFmts><cellXfs>{uses}</cellXfs></styleSheet>",
        "xl/sheet.xml": f"<worksheet {SPACE}><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return buffer.getvalue()


def relations(**targets: str) -> str:
    links = (f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{PACKAGE}">{"".join(links)}</Relationships>'
