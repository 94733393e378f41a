"""A report as a PDF: the document goes as data to styles/report.typ."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from research.publishing import document as doc
from research.publishing.formats.columns import fit_columns
from research.publishing.formats.fonts import font_families, name_missing_fonts, with_fonts
from research.publishing.formats.typesetting import typeset
from research.publishing.formulas import formulas_in
from research.publishing.layout import lay_out
from research.publishing.text import right_to_left
from research.report.phrases import base_language
from research.report.report import Report


def pdf_file(report: Report, images: Mapping[str, bytes]) -> bytes:
    document = lay_out(report, passages=True)
    essential = report.title + "".join(sentence.text for sentence in report.sentences())
    name_missing_fonts(document, json.dumps(asdict(document), ensure_ascii=False), essential)
    files = {image.name: f"{index}.jpg" for index, image in enumerate(report.images) if image.name in images}
    data = asdict(document)
    data.update(language=base_language(document.language), fonts=font_families(report.language))
    quotes = (node.text for part in document.parts for node in part.nodes if isinstance(node, doc.Quote))
    formulas = formulas_in([*quotes, *(sentence.text for sentence in report.sentences())])
    data["formulas"] = {written: asdict(formula) for written, formula in formulas.items()}
    for part, part_data in zip(document.parts, data["parts"], strict=True):
        for node, node_data in zip(part.nodes, part_data["nodes"], strict=True):
            node_data.update(extras(node, files, report.language), type=type(node).__name__)
    return typeset("report.typ", data, {file: images[name] for name, file in files.items()}, "pdf")


def extras(node: doc.Node, files: Mapping[str, str], language: str) -> dict[str, object]:
    match node:
        case doc.Table():
            shares, size = fit_columns(node)
            return {"shares": shares, "size": size}
        case doc.Chart():
            return {"svg": with_fonts(node.svg, language)}
        case doc.Figure():
            return {"file": files.get(node.name)}
        case doc.Quote():
            return {"rtl": right_to_left(node.text)}
    return {}
