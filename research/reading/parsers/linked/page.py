"""A web page, with its links, and its notes as Markdown's footnotes."""

import re
from contextlib import suppress
from itertools import groupby
from typing import Any
from urllib.parse import unquote, urljoin

from research.reading.parsers.html.equations import replace, write_equations
from research.reading.parsers.html.lines import BLOCKS, HEADINGS, Line, lines_of
from research.reading.parsers.html.main_text import main_lines
from research.reading.parsers.html.notation import write_notation
from research.reading.parsers.html.styles import styles_of
from research.reading.parsers.html.unseen import drop, drop_unseen
from research.reading.parsers.webpage import SITE_PARTS, parse_html, read_html
from research.reading.text import one_line
from research.reading.types import Content

NOTE_MARK = re.compile(r"\[?(?:note )?(?:\d{1,3}|[a-z*†‡])\]?")
NUMBERED = re.compile(r"\[\d{1,3}\]|\d{1,3}\. ")


def page_as_markdown(markup: str, name: str, url: str) -> Content:
    # It refuses a login or an error page, and knows the title.
    title, tree = read_html(markup, name, url).title, parse_html(markup)
    if tree is None:
        return Content(title=title, text="")
    for element in SITE_PARTS(tree):
        drop(element)
    write_equations(tree)
    drop_unseen(tree, styles := styles_of(tree))
    main = {line.block for line in main_lines(tree, lines_of(tree), url, "")} if url else None
    notes = write_links(tree, url)
    definitions = [f"[^{number}]: {one_line(note.text_content())}" for note, number in notes.items()]
    for note in notes:
        drop(note)
    write_notation(tree, styles)
    lines = [line for line in lines_of(tree) if main is None or line.block in main or is_reference(line)]
    blocks = [block for table, group in groupby(lines, key=table_of) for block in written(table, list(group))]
    return Content(title=title, text="\n\n".join(blocks + definitions))


def write_links(tree: Any, url: str) -> dict[Any, int]:
    """Returns the notes that the text refers to, with their numbers."""
    targets = {one.get("id") or one.get("name"): one for one in tree.xpath("//*[@id] | //a[@name]")}
    links = tree.xpath("//a[@href]")
    holders = {link: holder(link) for link in links}
    notes: dict[Any, int] = {}
    for link in links:
        href, text = link.get("href", "").strip(), one_line(link.text_content())
        page, _, fragment = href.partition("#")
        if page not in ("", url):
            with suppress(ValueError):
                replace(link, f"[{text.replace('[', '(').replace(']', ')')}](<{urljoin(url, href)}>)" if text else "")
        elif holders[link] in notes:
            drop(link)  # The way back from a note.
        elif NOTE_MARK.fullmatch(text) and (target := targets.get(unquote(fragment))) is not None:
            note = holder(target)
            if note.tag not in (*HEADINGS, "body") and note not in link.iterancestors():
                replace(link, f"[^{notes.setdefault(note, len(notes) + 1)}]")
    for raised in tree.iter("sup"):
        if "[" in raised.text_content():
            raised.tag = "span"
    return notes


def holder(element: Any) -> Any:
    """The list item that it is in, or else its block."""
    around = [element, *element.iterancestors()]
    return next((one for one in around if one.tag == "li"), next(one for one in around if one.tag in BLOCKS))


def is_reference(line: Line) -> bool:
    """A list of references is mostly links, and so no part of a page's main text."""
    return bool(NUMBERED.match(line.text)) and ("](<" in line.text or "://" in line.text or "10." in line.text)


def table_of(line: Line) -> Any:
    """None outside tables, and in one that only lays the page out."""
    table = next(line.block.iterancestors("table"), None)
    return table if table is not None and table.find(".//th") is not None else None


def written(table: Any, lines: list[Line]) -> list[str]:
    if table is None:
        return [prefixed(line) for line in lines]
    rows = [
        [one_line(cell.text_content()).replace("|", r"\|") for cell in row.iterchildren("td", "th")]
        for row in table.iter("tr")
    ]
    width = max(map(len, rows), default=0)
    rows.insert(1, ["---"] * width)
    return ["\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)]


def prefixed(line: Line) -> str:
    tag = line.block.tag
    if tag == "pre":
        return "\n".join(["~~~~", *line.written(), "~~~~"])
    if tag in HEADINGS:
        return f"{'#' * int(tag[1])} {line.text}"
    return f"- {line.text}" if tag == "li" and not NUMBERED.match(line.text) else line.text
