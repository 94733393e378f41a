"""Go DeerFlow's HTML as a report of ours, in which nothing is checked.

The page shows the sanitized HTML itself. Exports are made from the blocks, where a link's address follows its words.
"""

import re
from collections.abc import Iterator
from datetime import date
from html import escape
from typing import Any, NamedTuple

from lxml import html as lxml_html
from lxml.html import HtmlElement

from research.errors import ResearchError
from research.publishing.formats.html import render_html
from research.publishing.formats.markdown import render_markdown
from research.publishing.sanitize import sanitize
from research.reading.text import clean, one_line
from research.report.report import Block, Bullets, Code, Grid, Paragraph, Report, Section, Sentence, Subheading
from research.text.languages import detect
from research.text.sentences import spans

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
INLINE = {"a", "b", "strong", "i", "em", "code", "del", "sub", "sup", "br"}
WRAPPERS = {"div", "dl", "dd", "dt"}
# Models like to put their HTML in a Markdown fence.
FENCE = re.compile(r"\A\s*```(?:html)?|```\s*\Z")


class Converted(NamedTuple):
    """The fields of a stored report."""

    title: str
    data: dict[str, Any]
    markdown: str
    html: str


def convert(html: str, question: str, written: date) -> Converted:
    root = lxml_html.fragment_fromstring(sanitize(FENCE.sub("", clean(html))), create_parent="div")
    if not (text := one_line(root.text_content())):
        raise ResearchError("report.html has no text.")
    elements = [element for element in flow(root) if element.text_content().strip()]
    title = text_of(elements.pop(0)) if elements[0].tag == "h1" else one_line(question)
    report = Report(kind="imported", title=title, language=detect(text[:400]), written=written)
    # While it has no sections, this is its head alone.
    page = [render_html(report).removesuffix("</article>")]
    for index, (heading, body) in enumerate(sections_of(elements)):
        blocks = [block for element in body for block in blocks_of(element, report.language)]
        report.sections.append(Section(heading=heading, blocks=blocks))
        head = f"<h2>{escape(heading)}</h2>" if heading else ""
        page.append(f'<section id="section-{index}">{head}{"".join(map(markup_of, body))}</section>\n')
    return Converted(title, report.model_dump(mode="json"), render_markdown(report), "".join([*page, "</article>"]))


def flow(parent: HtmlElement) -> Iterator[HtmlElement]:
    """Block elements in reading order, out of their wrappers. Loose text becomes a paragraph."""
    loose = paragraph(parent.text)
    for child in list(parent):
        if child.tag in INLINE:
            loose.append(child)
            continue
        yield loose
        loose = paragraph(child.tail)
        yield from flow(child) if child.tag in WRAPPERS else [child]
    yield loose


def paragraph(text: str | None) -> HtmlElement:
    element = lxml_html.Element("p")
    element.text = text
    return element


def sections_of(elements: list[HtmlElement]) -> list[tuple[str, list[HtmlElement]]]:
    top = min((element.tag for element in elements if element.tag in HEADINGS), default=None)
    sections: list[tuple[str, list[HtmlElement]]] = [("", [])]
    for element in elements:
        if element.tag == top:
            sections.append((text_of(element), []))
        else:
            sections[-1][1].append(element)
    return [(heading, body) for heading, body in sections if heading or body]


def markup_of(element: HtmlElement) -> str:
    markup: str = lxml_html.tostring(element, encoding="unicode", with_tail=False)
    return f'<div class="table-scroll" tabindex="0">{markup}</div>' if element.tag == "table" else markup


def blocks_of(element: HtmlElement, language: str) -> Iterator[Block]:
    if element.tag in HEADINGS:
        yield Subheading(text=text_of(element))
    elif element.tag == "pre":
        yield Code(text=element.text_content())
    elif element.tag in ("ul", "ol"):
        items = [sentences_of(line, language) for line in lines_of(element)]
        yield Bullets(items=items, ordered=element.tag == "ol")
    elif element.tag == "table":
        yield from table_of(element, language)
    else:
        yield from (Paragraph(sentences=sentences_of(line, language)) for line in lines_of(element))


def table_of(table: HtmlElement, language: str) -> Iterator[Block]:
    for caption in table.findall("caption"):
        yield from blocks_of(caption, language)
    rows = [cells_of(row) for row in table.xpath("tr | */tr")]
    if len(rows) > 1:
        yield Grid(head=rows[0], rows=[[sentence(cell) for cell in row] for row in rows[1:]])
    elif rows:
        yield Bullets(items=[[sentence(cell)] for cell in rows[0] if cell])


def cells_of(row: HtmlElement) -> list[str]:
    cells = []
    for cell in row:
        width = cell.get("colspan", "")
        cells += [text_of(cell)] + [""] * (int(width) - 1 if re.fullmatch("[0-9]{1,2}", width) else 0)
    return cells


def sentences_of(text: str, language: str) -> list[Sentence]:
    return [sentence(text[start:end]) for start, end in spans(text, language)]


def sentence(text: str) -> Sentence:
    # `quoted` keeps an asterisk or backtick from being read as markup.
    return Sentence(text=text, quoted="*" in text or "`" in text, label=not text)


def text_of(element: HtmlElement) -> str:
    return " ".join(lines_of(element))


def lines_of(element: HtmlElement) -> list[str]:
    return [line for line in map(one_line, "".join(pieces(element)).split("\n")) if line]


def pieces(element: HtmlElement) -> Iterator[str]:
    """Its text, with a line break wherever a block begins or ends."""
    edge = "" if element.tag in INLINE - {"br"} else "\n"
    yield edge + (element.text or "").replace("\n", " ")
    for child in element:
        yield from pieces(child)
        yield (child.tail or "").replace("\n", " ")
    if (address := element.get("href")) and address.rstrip("/") not in element.text_content():
        yield f" ({address})"
    yield edge
