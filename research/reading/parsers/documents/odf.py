"""Rewrite an ODT or ODP so that anydoc reads what LibreOffice shows."""

import re

from lxml import etree

from research.reading.parsers.documents.marks import (
    CHINESE,
    FILLED,
    PADDED,
    SLIDE,
    TEXT_BOX,
    TICKS,
    UNNUMBERED,
    Look,
    aside,
    between,
    box,
    comment,
    script_of,
)
from research.reading.parsers.documents.order import Box, in_reading_order
from research.reading.parsers.documents.package import (
    Element,
    Package,
    attribute,
    attributes,
    local,
    replace,
    resolved,
    sibling_tag,
)
from research.reading.parsers.documents.writer import joined

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
RUNS = {TEXT + name for name in ("p", "h", "span", "a")}
POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}
LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt)")
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
HEIGHTS = {"super": "1", "sub": "-1"}
NUMBER_MARKS = {"01": PADDED, "一,": CHINESE}


class Styles:
    def __init__(self, *parts: Element) -> None:
        self.styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
        self.known: dict[str, dict[str, str]] = {}

    def properties(self, name: str) -> dict[str, str]:
        if name not in self.known:
            self.known[name] = {}
            if (style := self.styles.get(name)) is not None:
                own = {key: value for group in style for key, value in attributes(group).items()}
                self.known[name] = self.properties(attribute(style, "parent-style-name")) | own
        return self.known[name]

    def name(self, element: Element) -> str:
        """Of the style that was chosen, on which one for direct formatting may be based."""
        own = attribute(element, "style-name")
        return own if own == "Title" else attribute(self.styles.get(own), "parent-style-name")

    def of(self, element: Element) -> dict[str, str]:
        return self.properties(attribute(element, "style-name"))


def prepare_odf(package: Package) -> list[int]:
    """Gives the numbers of the hidden slides."""
    content, shared = package.part("content.xml"), package.part("styles.xml")
    styles, body = Styles(shared, content), content.find("{*}body")[0]
    etree.strip_elements(body, "{*}tracked-changes", "{*}ruby-text", with_tail=False)
    for tab in list(body.iter(TEXT + "tab")):
        replace(tab, "\t")
    for title in [line for line in body.iterchildren(TEXT + "p") if styles.name(line) == "Title"]:
        title.tag = TEXT + "h"
    for number in body.findall(".//{*}notes//{*}page-number"):
        replace(number)
    show_charts(package, body)
    show_numbers(shared, content)
    if local(body.tag) == "text" and is_on_paper(body, shared):
        hide_white(body, styles)
    show_runs(body, styles, {})
    for remark in list(body.iter("{*}annotation")):
        text = comment(remark.findtext("{*}creator"), text_of(remark))
        if local(remark.getparent().tag) == "page":
            remark.getparent().append(text_frame(remark.getparent(), text))
            text = ""
        replace(remark, text)
    if local(body.tag) == "presentation":
        return number_slides(body, styles)
    show_forms(body)
    for line in body.findall(".//{*}text-box/{*}p"):
        line.text = TEXT_BOX + (line.text or "")
    used = {"Standard", *(attribute(style, "master-page-name") for style in styles.styles.values())}
    pages = shared.findall(".//{*}master-page")
    used |= {attribute(page, "next-style-name") for page in pages}
    for margin in [one for page in pages if page is pages[0] or attribute(page, "name") in used for one in page]:
        kind = local(margin.tag).partition("-")[0]
        if kind in ("header", "footer") and attribute(margin, "display") != "false":
            show_runs(margin, Styles(shared), {})
            body.insert(0 if kind == "header" else len(body), paragraph(aside(kind.title(), text_of(margin))))
    return []


def show_runs(element: Element, styles: Styles, inherited: dict[str, str]) -> None:
    found = inherited | styles.of(element) if element.tag in RUNS else inherited
    # A note has its own formatting, whatever that of its mark.
    found = {} if local(element.tag) in ("note", "annotation", "frame") else found
    look = Look(
        is_gone=found.get("display") == "none" or is_struck(found),
        script=script_of(height_of(found)),
        font=(found.get("font-name") or found.get("font-family", "")).removesuffix("1"),
    )
    for child in list(element):
        if is_hidden(child):
            replace(child)
    if element.tag in RUNS or look.is_gone:
        element.text = look.show(element.text or "")
    for child in element:
        show_runs(child, styles, found)
        if element.tag in RUNS:
            child.tail = look.show(child.tail or "")


def is_struck(properties: dict[str, str]) -> bool:
    return properties.get("text-line-through-style", "none") != "none"


def is_white(properties: dict[str, str]) -> bool:
    is_bare = properties.get("background-color", "transparent").lower() in ("transparent", "#ffffff")
    return properties.get("color", "").lower() == "#ffffff" and is_bare and properties.get("fill", "none") == "none"


def height_of(properties: dict[str, str]) -> float:
    height = properties.get("text-position", "0").split()[0].rstrip("%")
    return float(HEIGHTS.get(height, height))


def is_on_paper(body: Element, shared: Element) -> bool:
    """No picture or colour can lie behind the text."""
    layouts = map(attributes, shared.iter("{*}page-layout-properties", "{*}drawing-page-properties"))
    backdrops = (shape for part in (body, shared) for shape in part.iter("{*}frame", "{*}custom-shape", "{*}section"))
    return next(backdrops, None) is None and all(is_white(layout | {"color": "#ffffff"}) for layout in layouts)


def hide_white(body: Element, styles: Styles) -> None:
    for line in body.iter(TEXT + "p", TEXT + "h"):
        for run in line.iter(*RUNS) if next(line.iterancestors("{*}table"), None) is None else ():
            if not len(run) and is_white(styles.of(line) | styles.of(run)):
                run.text = Look(is_gone=True).show(run.text or "")


def show_numbers(*parts: Element) -> None:
    """anydoc drops bullets, also those that are ticks, and knows few kinds of numbers."""
    for part in parts:
        for level in part.iter(TEXT + "list-level-style-number", TEXT + "outline-level-style"):
            if mark := NUMBER_MARKS.get(attribute(level, "num-format")[:2]):
                level.set(STYLE + "num-suffix", mark + attribute(level, "num-suffix"))
        for level in part.iter(TEXT + "list-level-style-bullet"):
            font = attribute(level.find("{*}text-properties"), "font-name").removesuffix("1")
            if (bullet := Look(font=font).show(attribute(level, "bullet-char"))) in TICKS:
                level.tag = TEXT + "list-level-style-number"
                level.attrib.update({STYLE + "num-format": "1", STYLE + "num-prefix": bullet + UNNUMBERED})
                level.set(STYLE + "num-suffix", "")


def show_charts(package: Package, body: Element) -> None:
    """Each is a document of its own, with a table of its values."""
    for chart in body.findall(".//{*}frame/{*}object"):
        inner = package.part(resolved("", attribute(chart, "href")) + "/content.xml").find(".//{*}chart/{*}chart")
        if inner is not None:
            etree.strip_elements(inner, "{*}g", with_tail=False)
            chart.tag = sibling_tag(chart, "text-box")
            chart[:] = [*inner.iterfind(".//{*}title/{*}p"), *inner.iterfind("{*}table")]
            chart.getparent()[:] = [chart]


def is_hidden(element: Element) -> bool:
    own = attributes(element)
    if own.get("is-hidden") == "true":
        return True
    return local(element.tag) == "section" and own.get("display") == "none"


def show_forms(body: Element) -> None:
    for field in list(body.iter("{*}text-input", "{*}drop-down")):
        replace(field, between(FILLED, "".join(field.itertext())))
    for field in list(body.iter("{*}fieldmark")):
        if attribute(field, "type").endswith("CHECKBOX"):
            replace(field, box(any(attribute(setting, "value") == "true" for setting in field)))
    controls = {attribute(control, "id"): attributes(control) for control in body.iterfind(".//{*}form/*")}
    for shape in list(body.iter("{*}control")):
        own = controls.get(attribute(shape, "control"), {})
        if "current-value" in own:
            replace(shape, between(FILLED, own["current-value"]))
        elif "image-position" in own or "current-state" in own or "current-selected" in own:
            is_ticked = own.get("current-state") == "checked" or own.get("current-selected") == "true"
            replace(shape, f" {box(is_ticked)}{own.get('label', '')} ")


def number_slides(body: Element, styles: Styles) -> list[int]:
    footers = {attribute(footer, "name"): footer.text or "" for footer in body.iterfind("{*}footer-decl")}
    hidden = []
    for number, page in enumerate(body.findall("{*}page"), 1):
        if styles.of(page).get("visibility") == "hidden":
            hidden.append(number)
            body.remove(page)
            continue
        page[:] = in_reading_order(list(page), box_of)
        if styles.of(page).get("display-footer") != "false":
            page.append(text_frame(page, aside("Footer", footers.get(attribute(page, "use-footer-name"), ""))))
        # As a title, since anydoc puts titles first.
        page.insert(0, frame := text_frame(page, between(SLIDE, str(number))))
        frame.set("{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}class", "title")
    return hidden


def box_of(shape: Element) -> Box | None:
    own = attributes(shape)
    lengths = [LENGTH.fullmatch(own.get(name, "")) for name in ("x", "y", "width", "height")]
    sizes = [float(length[1]) * POINTS[length[2]] for length in lengths if length]
    if len(sizes) < 4 or not "".join(shape.itertext()).strip():
        return None
    left, top, width, height = sizes
    return left, top, left + width, top + height


def text_of(element: Element) -> str:
    for space in element.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return joined("".join(line.itertext()) for line in element.iter(TEXT + "p", TEXT + "h"))


def paragraph(text: str) -> Element:
    element = etree.Element(TEXT + "p")
    element.text = text
    return element


def text_frame(page: Element, text: str) -> Element:
    frame = etree.Element(sibling_tag(page, "frame"))
    etree.SubElement(frame, sibling_tag(page, "text-box")).append(paragraph(text))
    return frame
