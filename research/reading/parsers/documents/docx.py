"""Rewrite a DOCX so that anydoc reads what Word shows."""

from lxml import etree

from research.reading.parsers.charsets import decode_html
from research.reading.parsers.documents.docx_styles import Styles, is_on, show_numbers, value
from research.reading.parsers.documents.marks import (
    FILLED,
    TEXT_BOX,
    UNREAD_FORMULA,
    Look,
    aside,
    between,
    box,
    comment,
)
from research.reading.parsers.documents.package import Element, Package, attribute, local, sibling_tag
from research.reading.parsers.documents.pptx import show_values
from research.reading.parsers.documents.writer import joined
from research.reading.parsers.mail import Mail

SIGNS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
FORM_CONTROLS = {"text", "date", "dropDownList", "comboBox"}


def prepare_docx(package: Package) -> None:
    main = package.first("", "officeDocument") or "word/document.xml"
    document, styles = package.part(main), Styles(package.part(package.first(main, "styles")))
    remarks = package.part(package.first(main, "comments"))
    show_runs(remarks, styles)
    comments = {attribute(one, "id"): comment(attribute(one, "author"), text_of(one)) for one in remarks}
    for part in (document, *(package.part(package.first(main, kind)) for kind in ("footnotes", "endnotes"))):
        show_runs(part, styles)
        show_forms(part)
        for reference in list(part.iter("{*}commentReference")):
            reference.addnext(text_element(reference, comments.pop(attribute(reference, "id"), "")))
        for paragraph in part.findall(".//{*}txbxContent/{*}p"):
            if (first := paragraph.find(".//{*}t")) is not None:
                first.text = TEXT_BOX + (first.text or "")
    show_numbers(package.part(package.first(main, "numbering")))
    for chart in package.related(main, "chart").values():
        show_values(package.part(chart))
    chunks = package.related(main, "aFChunk")
    for chunk in list(document.iter("{*}altChunk")):
        for line in chunk_text(package, chunks[attribute(chunk, "id")]).split("\n"):
            chunk.addprevious(new_paragraph(chunk, line))
        chunk.getparent().remove(chunk)
    body = document.find("{*}body")
    body[:0] = margins(package, main, "header", styles)
    body.extend(margins(package, main, "footer", styles))


def text_element(beside: Element, text: str) -> Element:
    element = etree.Element(sibling_tag(beside, "t"), KEEP_SPACE)
    element.text = text
    return element


def new_run(beside: Element, text: str) -> Element:
    run = etree.Element(sibling_tag(beside, "r"))
    run.append(text_element(beside, text))
    return run


def new_paragraph(beside: Element, text: str) -> Element:
    paragraph = etree.Element(sibling_tag(beside, "p"))
    paragraph.append(new_run(beside, text))
    return paragraph


def chunk_text(package: Package, name: str) -> str:
    """Web applications export a DOCX that only wraps their HTML, and leave it to Word to convert."""
    data = package.archive.read(name)
    if name.endswith((".mht", ".mhtml")):
        return Mail(data).letter(name).text
    if name.endswith((".docx", ".rtf")):
        return "[Embedded document, not read]"

    from research.reading.parsers.webpage import read_html

    return read_html(decode_html(data), name).text


def show_runs(part: Element, styles: Styles) -> None:
    """Tracked changes count as accepted."""
    is_on_paper = local(part.tag) == "document" and not list(part.iter("{*}background", "{*}anchor", "{*}pict"))
    for row in part.findall(".//{*}tr/{*}trPr/{*}del/../.."):
        row.getparent().remove(row)
    unended = part.findall(".//{*}p/{*}pPr/{*}rPr/*")
    unended = [mark.getparent().getparent().getparent() for mark in unended if is_removal(mark)]
    # Of a word with its pronunciation above it, the word.
    etree.strip_elements(part, "{*}del", "{*}moveFrom", "{*}rt")
    for ruby in list(part.iter("{*}ruby")):
        ruby.getparent().replace(ruby, text_element(ruby, text_of(ruby)))
    for run in list(part.iter(sibling_tag(part, "r"))):
        if (look := styles.look(run, is_on_paper)).is_gone:
            # A field's marks stay, or the text after them would count as its instruction.
            run[:] = run.findall("{*}fldChar") + run.findall("{*}instrText")
        for sign in [child for child in run if local(child.tag) in SIGNS]:
            run.replace(sign, text_element(run, SIGNS[local(sign.tag)]))
        if attribute(run.find("{*}object/{*}OLEObject"), "ProgID").startswith("Equation"):
            run.append(text_element(run, UNREAD_FORMULA))
        for text in run.iterchildren("{*}t"):
            text.text = look.show(text.text or "")
        for symbol in run.findall("{*}sym"):
            character = chr(int(attribute(symbol, "char") or "20", 16))
            run.replace(symbol, text_element(run, Look(False, look.script, attribute(symbol, "font")).show(character)))
    # A paragraph that is gone with its end takes no number from the later ones.
    for paragraph in dict.fromkeys(unended):
        if not text_of(paragraph) and paragraph.find(".//{*}fldChar") is None:
            paragraph[:] = paragraph.findall("{*}r")


def is_removal(mark: Element) -> bool:
    return local(mark.tag) in ("del", "moveFrom", "vanish") and is_on(mark)


def show_forms(part: Element) -> None:
    for control in part.iter("{*}sdt"):
        kinds = {local(child.tag) for child in control.iterfind("{*}sdtPr/*")}
        # A bound control repeats a property of the document, such as its title.
        if kinds & FORM_CONTROLS and not kinds & {"showingPlcHdr", "dataBinding"}:
            mark_filled(control.findall("{*}sdtContent//{*}t"))
    for field in list(part.iter("{*}ffData")):
        run = field.getparent().getparent()
        if (tick := field.find("{*}checkBox")) is not None:
            state = tick.find("{*}checked")
            run.addprevious(new_run(run, box(is_on(tick.find("{*}default") if state is None else state))))
        elif entries := field.findall("{*}ddList/{*}listEntry"):
            chosen = int(value(field, "{*}ddList/{*}result") or value(field, "{*}ddList/{*}default") or 0)
            if not field_result(run) and chosen < len(entries):
                run.addprevious(new_run(run, between(FILLED, attribute(entries[chosen], "val"))))
        mark_filled(field_result(run))


def field_result(start: Element) -> list[Element]:
    texts: list[Element] = []
    for run in start.itersiblings():
        if attribute(run.find("{*}fldChar"), "fldCharType") == "end":
            break
        texts += run.iter("{*}t")
    return texts


def mark_filled(texts: list[Element]) -> None:
    if texts:
        texts[0].text = FILLED + (texts[0].text or "")
        texts[-1].text = (texts[-1].text or "") + FILLED


def margins(package: Package, main: str, kind: str, styles: Styles) -> list[Element]:
    """Word keeps headers for first and even pages also while they are switched off."""
    document, names = package.part(main), package.related(main, kind)
    switches = {
        "first": any(map(is_on, document.iter("{*}titlePg"))),
        "even": is_on(package.part(package.first(main, "settings")).find("{*}evenAndOddHeaders")),
    }
    references = [one for one in document.iter(f"{{*}}{kind}Reference") if switches.get(attribute(one, "type"), True)]
    paragraphs = []
    for name in dict.fromkeys(names.get(attribute(reference, "id"), "") for reference in references):
        show_runs(part := package.part(name), styles)
        paragraphs.append(new_paragraph(document, aside(kind.title(), text_of(part))))
    return paragraphs


def text_of(element: Element) -> str:
    return joined(lines_of(element).split("\n"))


def lines_of(element: Element) -> str:
    name = local(str(element.tag))
    # A text box is stored twice.
    if name == "Fallback":
        return ""
    # A watermark, such as "Draft".
    if name == "textpath":
        return f"\n{attribute(element, 'string')}\n"
    inner = element.text or "" if name == "t" else "".join(map(lines_of, element))
    return f"\n{inner}\n" if name in ("p", "br", "cr") else inner
