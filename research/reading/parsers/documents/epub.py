"""Rewrite an EPUB so that anydoc keeps raised and lowered text apart."""

from contextlib import suppress

from lxml import etree

from research.reading.parsers.documents.marks import LOWERED, RAISED, Look
from research.reading.parsers.documents.package import Element, Package, local, replace, resolved, sibling_tag
from research.reading.parsers.html.styles import script_tag, styles_of
from research.reading.text import one_line


def prepare_epub(package: Package) -> None:
    for name in package.names:
        if not name.lower().endswith((".xhtml", ".html", ".htm")):
            continue
        # anydoc reads chapters that are not quite XML.
        with suppress(etree.XMLSyntaxError):
            chapter = package.part(name)
            for element in chapter.findall(".//*[@hidden]"):
                replace(element)
            tag_scripts(package, name, chapter)
            for element in chapter.iter("{*}sup", "{*}sub"):
                text = Look(script=RAISED if local(element.tag) == "sup" else LOWERED).show("".join(element.itertext()))
                is_note = element.find("{*}a") is not None or local(element.getparent().tag) == "a"
                element.text = f"[{text[1:-1].strip('[]')}]" if is_note else text
                del element[:]


def tag_scripts(package: Package, name: str, chapter: Element) -> None:
    """Most programs that make books raise and lower text by a style."""
    linked = {resolved(name, link.get("href", "")) for link in chapter.iter("{*}link")} & package.names
    sheet = etree.SubElement(chapter, "style")
    rules = [package.archive.read(one).decode(errors="ignore") for one in sorted(linked)]
    sheet.text = one_line(" ".join([*rules, *(own.text or "" for own in chapter.iter("{*}style"))]))
    for element, style in styles_of(chapter).items():
        if local(element.tag) == "span":
            element.tag = sibling_tag(element, script_tag(style) or "span")
    chapter.remove(sheet)
