"""Small PDF, DOCX and XLSX files, built in memory."""

import io
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import docx

SHEET_XML = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
FONTS = (
    "/Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> "
    "/Ticks << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >> "
    "/Open << /Type /Font /Subtype /TrueType /BaseFont /OpenSymbol /Encoding /WinAnsiEncoding >> "
    "/Han << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts "
    "[<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /Flags 6 >> "
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
)
PICTURE = "q 400 0 0 400 99 99 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def text_at(x, y, text, size=10):
    """Drawing commands for `make_pdf`. Positions are in points from the top left of an A4 page."""
    font, encoding = ("Han", "utf-16-be") if max(text) > "\u2e80" else ("Latin", "cp1252")
    return f"BT /{font} {size} Tf {x} {842 - y} Td <{text.encode(encoding).hex()}> Tj ET\n"


def lines_at(x, y, lines, size=10):
    return "".join(text_at(x, y + 1.2 * size * n, line, size) for n, line in enumerate(lines) if line)


def rule(x0, y0, x1, y1):
    return f"{x0} {842 - y0} m {x1} {842 - y1} l S\n"


def table_at(y, rows, ruled=True):
    """Columns are 100 points wide, from x = 70; rows are 16 high."""
    cells = [(c, r, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell]
    drawn = [text_at(74 + 100 * c, y + 16 * r + 12, cell) for c, r, cell in cells]
    if ruled:
        drawn += [rule(70, y + 16 * r, 70 + 100 * len(rows[0]), y + 16 * r) for r in range(len(rows) + 1)]
        drawn += [rule(70 + 100 * c, y, 70 + 100 * c, y + 16 * len(rows)) for c in range(len(rows[0]) + 1)]
    return "".join(drawn)


def make_pdf(*pages, title="", locked=False, annotations=()):
    """Each page is a list of lines of text, or a string of drawing commands. Every page has the annotations."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /Resources << /Font << {FONTS} >> >> >>",
        f"<< /Title <feff{title.encode('utf-16-be').hex()}> >>",
    ]
    for page in pages:
        drawn = page if isinstance(page, str) else lines_at(70, 120, page)
        parts = f"/Contents {len(objects) + 2} 0 R /Annots [{' '.join(annotations)}]"
        objects.append(f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {parts} >>")
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>" if locked else ""
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {lock} >>"
    index = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{offsets}"
    return f"{body}{index}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode()


def make_docx(*blocks):
    """A block is a paragraph, a heading that starts with "# ", or a table as a list of rows."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block.removeprefix("# "), "Heading 1" if block.startswith("# ") else None)
            continue
        table = document.add_table(len(block), len(block[0]))
        for row, values in zip(table.rows, block, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = str(value)
    return saved(document)


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def make_zip(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_xlsx(sheets, merged=()):
    """`sheets` maps names to rows; `merged` holds ranges such as "B1:C1"."""
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="{escape(name)}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1))
    targets = [("worksheet", f"worksheets/sheet{n}.xml") for n in numbers] + [("styles", "styles.xml")]
    formats = '<cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    main_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
    return make_zip(
        {
            "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
            f'<Override PartName="/xl/workbook.xml" ContentType="{main_type}"/></Types>',
            "_rels/.rels": relations([("officeDocument", "xl/workbook.xml")]),
            "xl/workbook.xml": f'<workbook xmlns="{SHEET_XML}" xmlns:r="{RELATIONS}">'
            f"<sheets>{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": relations(targets),
            "xl/styles.xml": f'<styleSheet xmlns="{SHEET_XML}">{formats}</styleSheet>',
            **{f"xl/worksheets/sheet{n}.xml": sheet_xml(rows, merged) for n, rows in enumerate(sheets.values(), 1)},
        }
    )


def relations(targets):
    listed = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{listed}</Relationships>'


def sheet_xml(rows, merged):
    body = "".join(
        f'<row r="{r}">{"".join(cell_xml(f"{chr(65 + c)}{r}", value) for c, value in enumerate(row))}</row>'
        for r, row in enumerate(rows, 1)
    )
    ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    merges = f"<mergeCells>{ranges}</mergeCells>" if merged else ""
    return f'<worksheet xmlns="{SHEET_XML}"><sheetData>{body}</sheetData>{merges}</worksheet>'


def cell_xml(place, value):
    if isinstance(value, date):
        return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'
