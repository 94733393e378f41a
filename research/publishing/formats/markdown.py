"""A report as Markdown that also reads well raw, in a terminal."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from textwrap import indent

from research.publishing import document as doc
from research.publishing.formulas import pieces
from research.publishing.layout import lay_out
from research.publishing.text import Run, space_between
from research.report.report import Report

# Only what would otherwise become markup, or pass for one of our citations.
INLINE = re.compile(
    r"[`]|\\(?![\w ])|\\(?=_)|(?<! )[*~]|[*~](?! )|(?<![^\W_])_|_(?![^\W_])"
    r"|<(?![ =]|\d+(?:[ %]|$))|&(?=#?\w+;)|(?<=\])\(|\[(?=\d+[\],]|\^|picture-)"
)
LINE_START = re.compile(r"^(?=[>\[]|#+(?: |$)|[-+](?: |$)|[-=][-= ]*$)|^\d+(?=[.)](?: |$))")


def render_markdown(report: Report) -> str:
    return Writer(None).write(lay_out(report))


def markdown_file(report: Report, images: Mapping[str, bytes]) -> str:
    """For a viewer, not a terminal: each citation is a link, and charts and images are inside the file."""
    return Writer(images).write(lay_out(report))


class Writer:
    def __init__(self, images: Mapping[str, bytes] | None) -> None:
        self.images = images
        self.pictures: list[str] = []

    def write(self, document: doc.Document) -> str:
        blocks = [heading(1, document.title)]
        blocks += [
            f"*{escape(line)}*"
            for line in (document.written, document.label, document.coverage, document.tally)
            if line
        ]
        for caution in document.cautions:
            reasons = (f"> - {block_text(escape(line))}" for line in caution.lines)
            blocks.append("\n".join([f"> **{caution.heading}**", ">", *reasons]))
        for part in document.parts:
            blocks += [heading(2, part.heading), *map(self.node, part.nodes)]
        return "\n\n".join(filter(None, blocks + self.pictures)) + "\n"

    def node(self, node: doc.Node) -> str:
        match node:
            case doc.Prose():
                return block_text(self.spans(node.spans))
            case doc.Items():
                lines = []
                for place, item in enumerate(node.items):
                    mark = f"{place + 1}. " if node.ordered else "- "
                    lines.append(mark + block_text(self.spans(item)))
                    lines += [indent(self.node(inner), " " * len(mark)) for inner in node.inner.get(place, ())]
                return "\n".join(lines)
            case doc.Table():
                return self.table(node)
            case doc.Heading():
                return heading(3, "".join(run.text for run in node.runs))
            case doc.Caption():
                return f"**{escape(node.text)}**"
            case doc.Note() | doc.Quote():
                return f"*{escape(node.text)}*"
            case doc.Listing():
                fence = max(["``", *re.findall("`+", node.text)], key=len) + "`"
                return f"{fence}{node.language}\n{node.text}\n{fence}"
            case doc.Chart():
                # A viewer shows this as an image, which takes neither its font nor its ground from the page.
                svg = node.svg.replace("<svg ", '<svg font-family="sans-serif" style="background:#fff" ', 1)
                return self.picture(node.title, "image/svg+xml", svg.encode())
            case doc.Figure():
                picture = self.picture(node.caption, "image/jpeg", (self.images or {}).get(node.name))
                credit = f"<{node.credit.link}>" if node.credit.link else ""
                return f"{picture}\n\n{block_text(escape(node.caption))} {credit}".strip()
            case doc.Entries():
                return "\n".join(map(entry, node.entries))

    def spans(self, spans: list[doc.Span]) -> str:
        return "".join(span.space_before + self.span(span) for span in spans)

    def span(self, span: doc.Span) -> str:
        notes = [self.cite(cite) for cite in span.cites]
        if span.warning:
            notes.append(f"**[{escape(span.warning)}]**")
        if span.remark:
            notes.append(f"*({escape(span.remark)})*")
        text = "".join(inline(span.runs))
        if not notes:
            return text
        # Emphasis that ends in a bracket closes only before a space, and Chinese puts none there.
        unspaced = not space_between(span.text, "。")
        return text + ("" if unspaced else " ") + " ".join(notes) + (" " if unspaced and notes[-1][-1] == "*" else "")

    def cite(self, cite: doc.Cite) -> str:
        label = replace(cite, place=escape(cite.place)).label
        return f"[{label}](<{cite.url}>)" if cite.url and self.images is not None else label

    def table(self, table: doc.Table) -> str:
        rows = [[escape(head) for head in table.head], ["---:" if right else "---" for right in table.numeric]]
        rows += [[self.span(cell) for cell in row] for row in table.rows]
        return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)

    def picture(self, description: str, content_type: str, data: bytes | None) -> str:
        if self.images is None or not data:
            return ""
        label = f"picture-{len(self.pictures) + 1}"
        self.pictures.append(f"[{label}]: data:{content_type};base64,{b64encode(data).decode()}")
        return f"![{escape(re.sub(r'[][]', '', description))}][{label}]"


def entry(entry: doc.Entry) -> str:
    fields = (block_text(escape(entry.title.text)), entry.url and f"<{entry.url}>", escape(entry.details))
    return f"{entry.number}. " + " · ".join(filter(None, fields))


def inline(runs: list[Run]) -> Iterator[str]:
    for stars, group in groupby(runs, key=lambda run: "*" * (2 * run.bold + run.italic)):
        text = "".join(f"`{run.text}`" if run.code else escape(run.text) for run in group)
        # Emphasis cannot begin or end on a space, nor on Chinese punctuation with a letter beside it.
        core = text.strip(" ，。：；！？、“”（）《》")
        yield text.replace(core, f"{stars}{core}{stars}", 1) if core else text


def heading(level: int, text: str) -> str:
    return f"{'#' * level} " + re.sub(r"(?<![^ ])(?=#+$)", r"\\", escape(text)) if text else ""


def escape(text: str) -> str:
    # A formula stays as it is, unless a viewer that knows none could take part of it for a tag or a link.
    return "".join(
        piece if formula and not re.search(r"<\S|\]\(|`", piece) else INLINE.sub(r"\\\g<0>", piece)
        for piece, formula in pieces(text)
    )


def block_text(text: str) -> str:
    return LINE_START.sub(r"\g<0>\\", text.lstrip(" "), count=1)
