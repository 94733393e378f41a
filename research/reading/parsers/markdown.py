"""Markdown, read as the page that it is shown as."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from research.reading.parsers.builder import Builder
from research.reading.parsers.html.lines import BLOCKS, lines_of
from research.reading.parsers.webpage import parse_html, show
from research.reading.tables.dates import sure_date
from research.reading.text import FRONT_MATTER, clean
from research.reading.types import Content
from research.text.formulas import BETWEEN_DOLLARS, is_formula

FIELD = re.compile(r"^(\w+) ?[:=] *(.+)$", re.M)
TAG = re.compile(r"</?([a-zA-Z][\w-]*)[^<>]*>")
TAGS = BLOCKS - {"html", "body", "textarea"} | {
    *("a", "b", "i", "u", "s", "em", "strong", "span", "img", "sub", "sup", "kbd", "code", "small", "mark", "del"),
    *("ins", "strike", "font", "thead", "tbody", "tfoot", "colgroup", "col", "picture", "source", "input", "abbr"),
    *("script", "style", "svg", "path", "iframe", "video", "tt", "cite", "time", "var", "samp", "q", "label"),
    *("math", "mi", "mn", "mo", "mrow", "msup", "msub", "msubsup", "mfrac", "msqrt", "mroot", "mtext"),
}
TASK = re.compile(r"(<li>(?:\n<p>)?)\[([ xX])\] ")
# Markdown would take the signs in these for emphasis or escapes: a displayed formula, 2*3*4, a footnote's mark.
LITERAL = re.compile(r"\$\$[^$]{1,1000}\$\$|(?<=[0-9A-Za-z)])\*(?=\d)|(?<=\d)\*(?=[A-Za-z(])|\[\^\w{1,20}\]")


def read_markdown(text: str, name: str) -> Content:
    text, fields = clean(text), {}
    if front := FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip("\"' ") for key, value in FIELD.findall(front[2])}
        text = text[front.end() :]
    tree, builder = parse_html(f"<body>{as_html(text)}"), Builder(name)
    show(tree, builder)
    lines = lines_of(tree)
    builder.lines = [text for line in lines for text in line.written()]
    content = builder.content(fields.get("title") or next((line.text for line in lines if line.block.tag == "h1"), ""))
    content.published = sure_date(fields.get("date", ""))
    content.authors = [author] if (author := fields.get("author", "").strip("[]\"' ")) else []
    return content


def as_html(text: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.inline.ruler.before("escape", "literal", keep_literal)
    markup = TAG.sub(only_html_tags, parser.render(text))
    return TASK.sub(lambda task: task[1] + ("☐ " if task[2] == " " else "☑ "), markup)


def only_html_tags(tag: re.Match[str]) -> str:
    """In "List<Item>" the brackets are text."""
    return tag[0] if tag[1].lower() in TAGS and (len(tag[1]) > 1 or tag[1].islower()) else html.escape(tag[0])


def keep_literal(state: StateInline, silent: bool) -> bool:
    match = BETWEEN_DOLLARS.match(state.src, state.pos, state.posMax)
    if not (match and is_formula(match[1])):
        match = LITERAL.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += "" if silent else match[0]
        state.pos = match.end()
    return bool(match)
