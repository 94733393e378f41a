"""A page's text, one block a line."""

import re
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from research.reading.text import UNSPACED, code_lines, one_line

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = HEADINGS | {
    *("html", "body", "main", "article", "section", "aside", "nav", "header", "footer", "div", "center", "p", "pre"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "blockquote", "address", "hr", "br"),
    *("figure", "figcaption", "details", "summary", "form", "fieldset", "legend", "dialog", "textarea"),
}
NO_TEXT = {"head", "title", "svg", "noscript", "object", "canvas"}
WRAPPED = re.compile(rf"\n(?<={UNSPACED.pattern}\n)\s*+(?={UNSPACED.pattern})")


@dataclass(eq=False)
class Line:
    block: Any
    # Each piece of text, with the element whose "text" or "tail" it is.
    pieces: list[tuple[str, Any, str]] = field(default_factory=list)
    linked: int = 0
    text: str = ""

    def written(self) -> list[str]:
        if self.block.tag == "pre":
            return code_lines("".join(text for text, _, _ in self.pieces))
        return [f"# {self.text}" if self.block.tag in HEADINGS else self.text]


def lines_of(root: Any) -> list[Line]:
    lines, blocks, links, number = [Line(root)], [root], 0, ""
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if starts and tag in NO_TEXT:
            walk.skip_subtree()
            continue
        in_code = blocks[-1].tag == "pre" and element is not blocks[-1]
        if tag in BLOCKS and in_code:
            lines[-1].pieces.append(("\n", element, "tail"))
        elif tag in BLOCKS:
            if tag != "br":
                blocks.append(element) if starts else blocks.pop()
            lines.append(Line(blocks[-1]))
        if tag == "a" and element.get("href"):
            links += 1 if starts else -1
        elif tag == "li":
            number = element.get("data-number", "") + " " if starts else ""
        side = "text" if starts else "tail"
        if (text := getattr(element, side)) and (starts or element is not root):
            if number and text.strip():
                text, number = number + text, ""
            lines[-1].pieces.append((text, element, side))
            lines[-1].linked += len(text.strip()) if links else 0
    for line in lines:
        text = "".join([text for text, _, _ in line.pieces])
        line.text = one_line(WRAPPED.sub("", text)) if text.strip() else ""
    return [line for line in lines if line.text]
