"""Rewrite an EPUB so that anydoc keeps raised and lowered text apart."""

from contextlib import suppress

from lxml import etree

from research.reading.parsers.documents.marks import LOWERED, RAISED, Look
from research.reading.parsers.documents.package import Package, local, replace


def prepare_epub(package: Package) -> None:
    for name in package.names:
        if not name.lower().endswith((".xhtml", ".html", ".htm")):
            continue
        # anydoc reads chapters that are not quite XML.
        with suppress(etree.XMLSyntaxError):
            chapter = package.part(name)
            for element in chapter.findall(".//*[@hidden]"):
                replace(element)
            for element in chapter.iter("{*}sup", "{*}sub"):
                text = Look(script=RAISED if local(element.tag) == "sup" else LOWERED).show("".join(element.itertext()))
                is_note = element.find("{*}a") is not None or local(element.getparent().tag) == "a"
                element.text = f"[{text[1:-1].strip('[]')}]" if is_note else text
                del element[:]
