"""Word-processor files, slides and books."""

import anydoc

from research.messages import counted
from research.reading.parsers.documents.blocks import Blocks
from research.reading.parsers.documents.details import compound_details, package_details, rtf_details
from research.reading.parsers.documents.doc import Doc, is_rewritable
from research.reading.parsers.documents.docx import prepare_docx
from research.reading.parsers.documents.epub import prepare_epub
from research.reading.parsers.documents.odf import prepare_odf
from research.reading.parsers.documents.package import Package
from research.reading.parsers.documents.ppt import Ppt
from research.reading.parsers.documents.pptx import prepare_pptx
from research.reading.parsers.documents.rtf import prepare_rtf
from research.reading.parsers.documents.writer import Writer
from research.reading.types import Content

PREPARE = {"docx": prepare_docx, "pptx": prepare_pptx, "odt": prepare_odf, "odp": prepare_odf, "epub": prepare_epub}


def read_document(data: bytes, name: str, kind: anydoc.Format) -> Content:
    writer, hidden = Writer(name), None
    if kind == "rtf":
        Blocks(writer, prepare_rtf(data), kind).write()
        details = rtf_details(data)
    elif kind == "doc":
        write_doc(writer, data)
        details = compound_details(data)
    elif kind == "ppt":
        hidden = Ppt(writer, data).write()
        details = compound_details(data)
    else:
        hidden = PREPARE[kind](package := Package(data))
        Blocks(writer, package.saved(), kind).write()
        details = package_details(package)
    content = writer.content()
    details.add_to(content)
    if hidden:
        content.warnings.append(
            counted(
                "In %(name)s, the hidden slide %(numbers)s was left out.",
                "In %(name)s, the hidden slides %(numbers)s were left out.",
                len(hidden),
                name=name,
                numbers=", ".join(map(str, hidden)),
            )
        )
    return content


def write_doc(writer: Writer, data: bytes) -> None:
    if not is_rewritable(data):
        return Blocks(writer, data, "doc").write()
    doc = Doc(data)
    blocks = Blocks(writer, doc.rewritten(), "doc", doc.letters)
    before, after = doc.asides()
    writer.paragraph(before)
    blocks.write()
    writer.paragraph(after)
