"""PubMed Central's articles: their addresses, and their JATS as HTML, which is then read as any other is."""

import re
from xml.etree.ElementTree import Element, tostring

from defusedxml.ElementTree import fromstring

ADDRESS = re.compile(r"https://pmc\.ncbi\.nlm\.nih\.gov/articles/PMC(\d+)/")
AS_HTML = {
    **dict.fromkeys(("sec", "abstract", "body", "fig", "table-wrap", "table-wrap-foot", "boxed-text"), "div"),
    **dict.fromkeys(("caption", "fn", "def-item", "disp-formula", "disp-quote", "app", "ack"), "div"),
    **{"title": "h2", "list": "ul", "list-item": "li", "italic": "i", "bold": "b", "break": "br", "label": "span"},
}
# The parts of an article that hold its own words.
PARTS = (
    "front/article-meta/abstract",
    "body",
    "floats-group",
    "back/app-group",
    "back/ack",
    "back/sec",
    "back/fn-group",
)


def address(number: str) -> str:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{number.removeprefix('PMC')}/"


def number_in(url: str) -> str:
    return found[1] if (found := ADDRESS.fullmatch(url)) else ""


def as_html(jats: bytes) -> bytes:
    """Empty if the publisher lets only the abstract out."""
    article = fromstring(jats).find("article")
    if article is None or article.find("body") is None:
        return b""
    page = Element("body")
    page.extend(part for path in PARTS for part in article.iterfind(path))
    for parent in list(page.iter()):
        before = parent.text or ""
        for element in parent:
            _rename(element, before)
            before = element.tail or ""
    return bytes(tostring(page, encoding="utf-8", method="html"))


def _rename(element: Element, before: str) -> None:
    name = element.tag.rpartition("}")[2]
    if name == "alternatives" and element.find("{*}math") is not None:
        element[:] = element.findall("{*}math")
    if name == "label":
        element.tail = f" {element.tail or ''}"
    if name == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn"):
        # As a link, a raised note is not read as a power. One that is not raised must not join the figure before it.
        name, element.attrib = "a", {"href": "#"}
        if element.text and re.search(r"[\w.%]$", before):
            element.text = f" [{element.text}]"
    element.tag = AS_HTML.get(name, name)
