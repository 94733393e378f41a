"""A web page's main text."""

import re
from collections.abc import Iterator
from typing import Any

import trafilatura
from lxml import etree, html
from trafilatura.settings import Extractor

from research.reading.parsers.builder import Builder
from research.reading.parsers.html_tables import flatten_tables
from research.reading.parsers.metadata import Metadata, find_pictures
from research.reading.parsers.walls import check_real_page
from research.reading.text import clean, code_lines, one_line
from research.reading.types import Content

MIN_TEXT = 30
BLOCKS = {"p", "head", "list", "item", "quote", "table", "row", "cell", "div"}
NOT_CONTENT = etree.XPath(
    "//nav | //footer[not(ancestor::blockquote)] | //template | //sup[.//a[contains(@href, '#')]]"
    " | //span[@class='mw-editsection'] | /html/body/header[not(.//p)]"
)


def read_html(markup: str, name: str, url: str) -> Content:
    # Without huge_tree, text below 256 unclosed tags is dropped in silence.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml would otherwise call into Python for every element, to tell forms from the rest.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    tree = etree.fromstring(clean(markup).encode() + b" ", parser)
    builder = Builder(name)
    if tree is None:
        return builder.content()
    metadata = Metadata(tree)
    content = Content(title=metadata.title(), text="", published=metadata.published(), authors=metadata.authors())
    prepare(tree)
    # Only a file's tables go to the coder.
    flatten_tables(tree, None if url else builder)
    lines = main_lines(tree)
    content.text = "\n".join(without_title(lines, content.title))
    check_real_page(tree, content, from_web=bool(url))
    content.tables, content.warnings = builder.tables, builder.warnings
    content.pictures = find_pictures(tree, metadata, url, content.text) if url else []
    return content


def prepare(tree: Any) -> None:
    for element in NOT_CONTENT(tree):
        element.drop_tree()
    for block in tree.xpath("//pre[not(.//code)]"):
        code = block.text_content()
        del block[:]
        block.text, etree.SubElement(block, "code").text = "", code
    for raised in tree.iter("sup"):
        # Without its markup, 10<sup>6</sup> would read as 106.
        before = raised.getprevious()
        text = raised.getparent().text if before is None else before.tail or before.text
        if (text or "")[-1:].isdigit() and re.match(r"[-−]?\d", raised.text or ""):
            raised.text = f"^{raised.text}"


def main_lines(tree: Any) -> list[str]:
    options = Extractor(output_format="python", fast=True, comments=False)
    # Below this size trafilatura falls back on the whole page's text, menus included.
    options.min_extracted_size = MIN_TEXT
    document: Any = trafilatura.bare_extraction(tree, options=options)
    return list(block_lines(document.body)) if document else []


def block_lines(element: Any) -> Iterator[str]:
    prefix = "# " if element.tag == "head" else ""
    pending = [element.text or ""]
    for child in element:
        is_code = child.tag == "code" and (
            element.tag in ("body", "quote") or "\n" in "".join(child.itertext()).strip()
        )
        if child.tag in BLOCKS or child.tag == "lb" or is_code:
            if line := one_line("".join(pending)):
                yield prefix + line
            pending = []
            yield from code_lines("".join(child.itertext())) if is_code else block_lines(child)
        else:
            pending += child.itertext()
        pending.append(child.tail or "")
    if line := one_line("".join(pending)):
        yield prefix + line


def without_title(lines: list[str], title: str) -> list[str]:
    return [line for line in lines[:3] if line.removeprefix("# ") != title] + lines[3:]
