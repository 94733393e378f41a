"""Rewrite a PPTX so that anydoc reads what the slides show."""

import re
from contextlib import suppress
from datetime import date, timedelta

from lxml import etree

from research.messages import msg
from research.reading.parsers.documents.marks import SLIDE, Look, aside, between, comment, script_of
from research.reading.parsers.documents.order import Box, in_reading_order
from research.reading.parsers.documents.package import Element, Package, attribute, local, sibling_tag
from research.reading.parsers.documents.writer import joined
from research.reading.parsers.symbols import shown, symbol_font
from research.reading.types import Unreadable

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
SHAPES = ("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic")


def prepare_pptx(package: Package) -> list[int]:
    """Gives the numbers of the hidden slides."""
    main = package.first("", "officeDocument") or "ppt/presentation.xml"
    names, hidden = package.related(main, "slide"), []
    size = package.part(main).find("{*}sldSz")
    people = [one for kind in ("commentAuthors", "authors") for one in package.part(package.first(main, kind))]
    authors = {person.get("id"): person.get("name") for person in people}
    if not names:
        raise Unreadable(msg("It holds no text."))
    for number, entry in enumerate(package.part(main).findall("{*}sldIdLst/{*}sldId"), 1):
        name = next(names[link] for key, link in entry.items() if key.endswith("}id"))
        slide, notes = package.part(name), package.part(package.first(name, "notesSlide"))
        shapes = slide.find("{*}cSld/{*}spTree")
        if slide.get("show") in ("0", "false"):
            hidden.append(number)
            del shapes[:], notes[:]
            continue
        for shape in [shape for shape in shapes.iter(*SHAPES) if is_hidden(shape, shapes, size)]:
            shape.getparent().remove(shape)
        for chart in package.related(name, "chart").values():
            show_values(package.part(chart))
        show_runs(slide)
        show_runs(notes)
        footers = shapes.findall(".//{*}ph[@type='ftr']/../../..")
        asides = [aside("Footer", text_of(footer)) for footer in footers]
        for remark in package.part(package.first(name, "comments")).iter("{*}cm", "{*}reply"):
            text = remark.findtext("{*}text") or "".join(map(text_of, remark.findall("{*}txBody")))
            asides.append(comment(authors.get(remark.get("authorId")), text))
        shapes[:] = in_reading_order(list(shapes), lambda shape: None if is_title(shape) else box_of(shape))
        shapes.insert(0, text_shape(shapes, between(SLIDE, str(number))))
        shapes.append(text_shape(shapes, "".join(asides)))
    return hidden


def is_title(shape: Element) -> bool:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type") in ("title", "ctrTitle")


def box_of(shape: Element) -> Box | None:
    """Only of what has something to read: a backdrop would close every gap."""
    corner, extent = shape.find(".//{*}xfrm/{*}off"), shape.find(".//{*}xfrm/{*}ext")
    if corner is None or extent is None or next(shape.iter("{*}t", "{*}graphicData"), None) is None:
        return None
    left, top = int(corner.get("x")), int(corner.get("y"))
    return left, top, left + int(extent.get("cx")), top + int(extent.get("cy"))


def is_hidden(shape: Element, shapes: Element, size: Element) -> bool:
    """Or parked beside the slide. Shapes in a group have measures of their own."""
    if shape.getparent() is shapes and size is not None and (box := box_of(shape)):
        left, top, right, bottom = box
        if min(right, bottom) < 0 or left > int(size.get("cx")) or top > int(size.get("cy")):
            return True
    return attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true")


def show_values(chart: Element) -> None:
    for numbers in chart.iter("{*}numCache"):
        code = re.sub(r'"[^"]*"|\[[^]]*\]', "", numbers.findtext("{*}formatCode") or "")
        for point in numbers.iterfind("{*}pt/{*}v"):
            with suppress(ValueError, OverflowError, TypeError):
                if "%" in code:
                    point.text = f"{float(point.text) * 100:.10g}%"
                elif "yy" in code:
                    point.text = str(date(1899, 12, 30) + timedelta(float(point.text)))
                else:
                    point.text = f"{float(point.text):.15g}"


def show_runs(part: Element) -> None:
    for run in part.iterfind(".//{*}r/{*}t/.."):
        text, style = run.find("{*}t"), run.find("{*}rPr")
        if style is None or run.tag.startswith("{http://schemas.openxmlformats.org/officeDocument/2006/math"):
            continue
        fonts = {local(font.tag): font.get("typeface", "") for font in style}
        letters = text.text or ""
        # This font is only for the private codes among the letters.
        if symbols := symbol_font(fonts.get("sym", "")):
            letters = "".join(shown(one, symbols) if "\uf020" <= one <= "\uf0ff" else one for one in letters)
        is_struck = style.get("strike", "noStrike") != "noStrike"
        height = float(attribute(style, "baseline").rstrip("%") or 0)
        text.text = Look(is_struck, script_of(height), fonts.get("latin", "")).show(letters)


def text_of(shape: Element) -> str:
    return joined("".join(text.text or "" for text in line.iter("{*}t")) for line in shape.iter("{*}p"))


def text_shape(shapes: Element, text: str) -> Element:
    shape = etree.Element(sibling_tag(shapes, "sp"))
    inner = etree.SubElement(shape, sibling_tag(shapes, "txBody"))
    for name in "prt":
        inner = etree.SubElement(inner, DRAWING + name)
    inner.text = text
    return shape
