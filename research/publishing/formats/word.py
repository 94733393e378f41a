"""A report as a Word file, formatted by named styles (styles/word.xml) so that its reader can restyle it."""

import io
from collections.abc import Mapping
from itertools import count

from docx.shared import Cm, Emu, Pt
from docx.text.paragraph import Paragraph

from research.publishing import document as doc
from research.publishing.formats.columns import LARGEST, fit_columns
from research.publishing.formats.fonts import name_missing_fonts
from research.publishing.formats.typesetting import chart_png
from research.publishing.formats.word_parts import (
    TEXT_WIDTH,
    add,
    add_bookmark,
    add_run,
    add_typeset,
    blank_file,
    new_numbering,
    set_size,
)
from research.publishing.layout import lay_out
from research.publishing.text import Run, right_to_left, space_between
from research.report.report import Report

# A table of up to this many rows stays on one page.
SHORT_TABLE = 8
# In twentieths of a point, as in the numbering that Word's lists come with.
LIST_INDENT = 360


def word_file(report: Report, images: Mapping[str, bytes]) -> bytes:
    document = lay_out(report, passages=True)
    # Word sets the text itself, but charts are drawn here.
    charts = "".join(node.svg for part in document.parts for node in part.nodes if isinstance(node, doc.Chart))
    name_missing_fonts(document, charts)
    return Writer(document, images).write()


class Writer:
    def __init__(self, document: doc.Document, images: Mapping[str, bytes]) -> None:
        self.document = document
        self.images = images
        self.file = blank_file(document)
        self.bookmarks = count()

    def write(self) -> bytes:
        self.head()
        for part in self.document.parts:
            if part.heading:
                self.paragraph("Heading1", part.heading)
            for node in part.nodes:
                self.node(node)
        buffer = io.BytesIO()
        self.file.save(buffer)
        return buffer.getvalue()

    def head(self) -> None:
        document = self.document
        self.paragraph("Title", document.title)
        if facts := "  ·  ".join(filter(None, (document.written, document.coverage, document.tally))):
            self.paragraph("Note", facts)
        if document.label:
            self.paragraph("Notice", document.label)
        for caution in document.cautions:
            paragraph = self.paragraph("Partial")
            self.run(paragraph, Run(caution.heading), "Warning")
            self.run(paragraph, Run("".join(f"\n{line}" for line in caution.lines)))

    def node(self, node: doc.Node) -> None:
        match node:
            case doc.Prose():
                self.spans(self.paragraph("Normal"), node.spans)
            case doc.Items():
                self.items(node)
            case doc.Table():
                self.table(node)
            case doc.Heading():
                paragraph = self.paragraph("SourceHeading" if node.runs[0].link else "Heading2", anchor=node.anchor)
                for run in node.runs:
                    self.run(paragraph, run)
            case doc.Caption():
                self.paragraph("Caption", node.text)
            case doc.Note():
                self.paragraph("Note", node.text)
            case doc.Listing():
                add_run(self.paragraph("Listing"), Run(node.text), "", rtl=False)
            case doc.Chart():
                self.picture(chart_png(node.svg, self.document.language), node.title, TEXT_WIDTH, Cm(22))
            case doc.Figure():
                self.figure(node)
            case doc.Entries():
                for entry in node.entries:
                    self.entry(entry)
            case doc.Quote():
                self.quote(node)

    def paragraph(self, style: str, text: str = "", anchor: str = "") -> Paragraph:
        paragraph = self.file.add_paragraph()
        # By id: python-docx searches every style for each name that it is given.
        paragraph._p.style = style
        if anchor:
            add_bookmark(paragraph, anchor, next(self.bookmarks))
        self.run(paragraph, Run(text))
        return paragraph

    def run(self, paragraph: Paragraph, run: Run, style: str = "") -> None:
        add_run(paragraph, run, style, self.document.rtl)

    def spans(self, paragraph: Paragraph, spans: list[doc.Span]) -> None:
        for span in spans:
            self.run(paragraph, Run(span.space_before))
            # Word ignores Unicode's isolates, but obeys its marks.
            for run in [Run("\u200e"), *span.runs, Run("\u200e")] if span.foreign else span.runs:
                add_typeset(
                    paragraph, run, "Unsupported" if span.warning else "", self.document.rtl and not span.foreign
                )
            if span.foreign:
                self.run(paragraph, Run("\u200f"))
            for cite in span.cites:
                label = (space_between(span.text, "。") + cite.label).replace(" ", "\u00a0", 3)
                self.run(paragraph, Run(label, link=f"#{cite.anchor}"), "Citation")
            if span.warning:
                self.run(paragraph, Run(f" [{span.warning}]"), "Warning")
            if span.remark:
                self.run(paragraph, Run(f" ({span.remark})"), "Detail")

    def items(self, items: doc.Items, depth: int = 0) -> None:
        numbering = new_numbering(self.file) if items.ordered else None
        for index, item in enumerate(items.items):
            paragraph = self.paragraph("ListNumber" if numbering else "ListBullet")
            if numbering:
                place = add(paragraph._p.pPr, "numPr")
                add(place, "ilvl", val=0)
                add(place, "numId", val=numbering)
            if depth:
                add(paragraph._p.pPr, "ind", left=LIST_INDENT * (depth + 1), hanging=LIST_INDENT)
            self.spans(paragraph, item)
            for inner in items.inner.get(index, ()):
                self.items(inner, depth + 1)

    def table(self, table: doc.Table) -> None:
        grid = self.file.add_table(0, len(table.head), "Report Table")
        grid.autofit = False
        grid._tbl.bidiVisual_val = self.document.rtl or None
        shares, size = fit_columns(table)
        for column, share in zip(grid.columns, shares, strict=True):
            column.width = Emu(int(TEXT_WIDTH * share))
        head = [doc.Span([Run(text)]) for text in table.head]
        for spans in (head, *table.rows):
            row = grid.add_row()
            add(row._tr.get_or_add_trPr(), "tblHeader" if spans is head else "cantSplit")
            for cell, span, numeric in zip(row.cells, spans, table.numeric, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = "TableHead" if spans is head else "TableText"
                if len(table.rows) <= SHORT_TABLE and spans is not table.rows[-1]:
                    add(paragraph._p.pPr, "keepNext")
                self.cell(paragraph, span, numeric)
                if size < LARGEST:
                    set_size(paragraph, size)
        self.paragraph("AfterTable")

    def cell(self, paragraph: Paragraph, span: doc.Span, numeric: bool) -> None:
        if not numeric:
            return self.spans(paragraph, [span])
        # In every language, digits line up on the right and a minus sign stays on the left.
        add(paragraph._p.pPr, "bidi", val=0)
        add(paragraph._p.pPr, "jc", val="right")
        add_run(paragraph, Run(span.text), "", rtl=False)

    def picture(self, data: bytes, description: str, max_width: int, max_height: int) -> Paragraph:
        paragraph = self.paragraph("Normal")
        shape = paragraph.add_run().add_picture(io.BytesIO(data))
        scale = min(max_width / shape.width, max_height / shape.height)
        shape.width, shape.height = Emu(int(shape.width * scale)), Emu(int(shape.height * scale))
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", description)
        return paragraph

    def figure(self, figure: doc.Figure) -> None:
        if data := self.images.get(figure.name):
            picture = self.picture(data, figure.caption, min(Cm(12), Pt(figure.width * 0.75)), Cm(9))
            picture.paragraph_format.keep_with_next = True
        self.run(self.paragraph("Note", f"{figure.caption} ".lstrip()), figure.credit)

    def entry(self, entry: doc.Entry) -> None:
        paragraph = self.paragraph("Bibliography", f"[{entry.number}]\t", entry.anchor)
        self.run(paragraph, entry.title)
        for line in filter(None, (entry.url, entry.details)):
            self.run(paragraph, Run(f"\n{line}"), "Detail")

    def quote(self, quote: doc.Quote) -> None:
        paragraph, rtl = self.paragraph("Quote"), right_to_left(quote.text)
        add(paragraph._p.pPr, "bidi", val=int(rtl))
        add_bookmark(paragraph, quote.anchor, next(self.bookmarks))
        add_typeset(paragraph, Run(quote.text), "", rtl)
        if quote.place:
            add_run(paragraph, Run(f" ({quote.place})"), "Detail", rtl)
