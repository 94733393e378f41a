"""A ZIP of XML parts that can be changed. Names are matched without namespaces, which differ in strict OOXML."""

import io
import posixpath
import re
import zipfile
from html.entities import html5
from typing import Any
from urllib.parse import unquote

from lxml import etree

# An element of lxml, which has no type stubs.
Element = Any
# Books use those of HTML, which XML does not know.
ENTITY = re.compile(rb"&(\w+;)")


class Package:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = set(self.archive.namelist())
        self.trees: dict[str, Element] = {}

    def part(self, name: str) -> Element:
        """A part that is missing is empty."""
        if name not in self.names:
            return etree.Element("missing")
        if name not in self.trees:
            parser = etree.XMLParser(resolve_entities="internal", huge_tree=True, remove_comments=True, remove_pis=True)
            self.trees[name] = etree.fromstring(ENTITY.sub(as_numbers, self.archive.read(name)), parser)
        return self.trees[name]

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The parts of a kind that a part refers to, by the reference's id. The package itself is named ""."""
        folder, base = posixpath.split(name)
        return {
            link.get("Id"): resolved(name, link.get("Target"))
            for link in self.part(posixpath.join(folder, "_rels", f"{base}.rels"))
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def first(self, name: str, kind: str) -> str:
        return next(iter(self.related(name, kind).values()), "")

    def saved(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in dict.fromkeys(self.archive.namelist()):
                is_changed = name in self.trees
                archive.writestr(name, etree.tostring(self.trees[name]) if is_changed else self.archive.read(name))
        return buffer.getvalue()


def resolved(name: str, target: str) -> str:
    """The part that another one refers to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(target)))[1:]


def as_numbers(entity: re.Match[bytes]) -> bytes:
    return b"".join(b"&#%d;" % ord(letter) for letter in html5.get(entity[1].decode(), "")) or entity[0]


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {} if element is None else {local(name): value for name, value in element.items()}


def attribute(element: Element, name: str) -> str:
    return attributes(element).get(name, "")


def sibling_tag(element: Element, name: str) -> str:
    """The tag of this name in the element's own namespace."""
    return str(element.tag).removesuffix(local(element.tag)) + name


def replace(element: Element, text: str = "") -> None:
    """Put text in the element's place. lxml's own `remove` would take the text after it too."""
    parent, before, text = element.getparent(), element.getprevious(), text + (element.tail or "")
    if before is not None:
        before.tail = (before.tail or "") + text
    else:
        parent.text = (parent.text or "") + text
    parent.remove(element)
