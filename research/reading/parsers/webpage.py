"""HTML as a person sees it: the main text of a page from the web, and the whole of a file."""

import re
from typing import Any

from lxml import etree, html

from research.reading.parsers.builder import Builder
from research.reading.parsers.html.equations import write_equations
from research.reading.parsers.html.lines import lines_of
from research.reading.parsers.html.main_text import main_lines
from research.reading.parsers.html.metadata import Metadata, find_pictures
from research.reading.parsers.html.notation import write_notation
from research.reading.parsers.html.styles import styles_of
from research.reading.parsers.html.tables import flatten_tables
from research.reading.parsers.html.unseen import drop, drop_unseen
from research.reading.parsers.html.walls import Signs, check_real_page, is_excerpt
from research.reading.types import EXCERPT, Content

# lxml reads these characters, but refuses to store a text that holds them.
CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\f\r"))
CONTROL = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?", re.I
)
LEFT_IN_HEAD = etree.XPath("head/*[self::article or self::main or self::section or self::header or self::figure]")
SITE_PARTS = etree.XPath("//nav | //span[@class='mw-editsection'] | //a[@class='headerlink']")


def read_html(markup: str, name: str, url: str = "") -> Content:
    if (tree := parse_html(markup)) is None:
        return Content(title="", text="")
    metadata, signs, builder = Metadata(tree), Signs.of(tree), Builder(name)
    for element in SITE_PARTS(tree) if url else []:
        drop(element)
    # Only a file's tables go to the coder.
    show(tree, None if url else builder)
    lines = lines_of(tree)
    if url:
        lines = main_lines(tree, lines, url, metadata.types())
    title = metadata.title()
    builder.lines = [text for line in lines for text in line.written()]
    builder.lines[:3] = [text for text in builder.lines[:3] if not url or not is_title(text, title)]
    content = builder.content(title)
    content.published, content.authors, content.paper = metadata.published(), metadata.authors(), metadata.paper()
    check_real_page(tree, content, signs, from_web=bool(url))
    if url and is_excerpt(tree, content.text, metadata):
        content.warnings.append(EXCERPT)
    content.pictures = find_pictures(tree, metadata, url, content.text) if url else []
    return content


def is_title(line: str, title: str) -> bool:
    return line.removeprefix("# ") == title or (line.startswith("# ") and len(line) > 20 and title.startswith(line[2:]))


def parse_html(markup: str) -> Any:
    # Without huge_tree, text below 256 unclosed tags is dropped in silence.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml would otherwise call into Python for every element, to tell forms from the rest.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    data = CONTROL.sub("", markup).encode(errors="ignore").translate(None, CONTROL_BYTES)
    tree = etree.fromstring(re.sub(rb"\xef\xbf[\xbe\xbf]", b"", data).replace(b"\f", b"\n") + b" ", parser)
    # A page may leave <body> out, and libxml2 does not know that HTML5's elements begin it.
    if tree is not None and (strays := LEFT_IN_HEAD(tree)):
        body = tree.find("body")
        (etree.SubElement(tree, "body") if body is None else body)[:0] = strays
    return tree


def show(tree: Any, tables: Builder | None) -> None:
    """Rewrite the tree so that its text alone says what a person sees."""
    write_equations(tree)
    styles = styles_of(tree)
    drop_unseen(tree, styles)
    write_notation(tree, styles)
    flatten_tables(tree, tables)
