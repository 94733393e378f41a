"""Markdown as plain lines."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from research.reading.parsers.builder import Builder
from research.reading.tables.dates import sure_date
from research.reading.tables.grids import Row
from research.reading.text import clean, code_lines, join_wrapped
from research.reading.types import Content

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\w[\w-]* ?[:=].*?)\n\1[ \t]*\n", re.S)
FIELD = re.compile(r"^(\w+) ?[:=] *(.+)$", re.M)
HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.S | re.I)
# Only HTML's own tags: in "List<Item>" the brackets are text.
TAG = re.compile(
    r"</?(?:a|b|i|u|s|p|em|strong|span|div|br|hr|img|su[bp]|kbd|code|pre|details|summary|center|h[1-6]|[uo]l|li|table"
    r"|t[rdh]|thead|tbody|picture|source|small|mark|del|ins|font|figure|figcaption|blockquote)\b[^<>]*>",
    re.I,
)


def read_markdown(text: str, name: str) -> Content:
    text, fields = clean(text), {}
    if front := FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip("\"' ") for key, value in FIELD.findall(front[2])}
        text = text[front.end() :]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    builder = Builder(name)
    add_blocks(builder, iter(tokens))
    heading = next((inline_text(tokens[index + 1]) for index, token in enumerate(tokens) if token.tag == "h1"), "")
    content = builder.content(fields.get("title") or heading)
    content.published = sure_date(fields.get("date", ""))
    return content


def add_blocks(builder: Builder, tokens: Iterator[Token]) -> None:
    prefix = ""
    for token in tokens:
        if token.type == "heading_open":
            prefix = "# "
        elif token.type == "inline":
            builder.add(inline_text(token), prefix)
            prefix = ""
        elif token.type in ("fence", "code_block"):
            builder.lines += code_lines(token.content)
        elif token.type == "html_block":
            builder.add(html.unescape(without_tags(token.content)))
        elif token.type == "table_open":
            builder.add_table(table_rows(tokens))


def table_rows(tokens: Iterator[Token]) -> list[Row]:
    rows: list[Row] = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(inline_text(token))
    return rows


def inline_text(token: Token) -> str:
    parts, struck = [], 0
    for child in token.children or []:
        if child.tag == "s":
            # What the author struck out is no longer their claim.
            struck += child.nesting
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type == "html_inline":
            parts.append(without_tags(child.content))
        elif child.type != "image" and not struck:
            parts.append(child.content)
    return join_wrapped("".join(parts).split("\n"))


def without_tags(markup: str) -> str:
    return TAG.sub(" ", HIDDEN.sub("", markup))
