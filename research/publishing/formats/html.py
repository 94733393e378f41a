"""A report as an HTML fragment with no inline style or script. All text is escaped as it is put in.

    article.report[lang][dir]
      header: h1, p.report-date, p.report-label, p.report-coverage, p.report-tally,
        a div.report-partial (strong, ul) for each caution
      section#summary, #key-points, #section-0 …, #calculations, #images, #gaps, #references: h2, then
        p, ul, ol, h3 (a calculation's is #calculation-0 …), pre > code, p.report-caption, p.report-note
        div.table-scroll > table, with th.number and td.number in columns of numbers
        div.table-scroll.grid > table: th[data-kind] for each question, th for each file, td[data-value] if it has one
        figure.report-chart > svg.chart: rect and circle (fill) and polyline (stroke) of class series-0 … series-5
        figure.report-image > img, figcaption
        ol.references > li#ref-1: .reference-title, .reference-address, .reference-details
        blockquote.passage > cite (in exports only, in section#passages)

A sentence is span.claim#s-N, where N is its index in `report.sentences()`. It has one of claim-supported,
claim-unsupported, claim-unchecked and claim-label (it asserts nothing), and may have claim-analysis and claim-edited.
It holds its text, one a.cite[data-sentence][data-source] per source, then span.claim-mark for each mark in words.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from html import escape

from research.publishing import document as doc
from research.publishing.formulas import mathml, pieces, with_mathml
from research.publishing.layout import lay_out
from research.publishing.sanitize import LINK_REL, sanitize
from research.publishing.text import Run
from research.report.report import Report

# A page is rendered at every view, and sanitizing is most of that work.
sanitized = lru_cache(maxsize=2000)(sanitize)


def stored_image(name: str) -> str:
    return f"images/{name}"


def render_html(report: Report) -> str:
    return article(lay_out(report), stored_image)


def article(document: doc.Document, image_url: Callable[[str], str]) -> str:
    start = f'<article class="report" lang="{document.language}" dir="{"rtl" if document.rtl else "ltr"}">'
    header = f"<header>{head(document)}{cautions(document)}</header>"
    return "\n".join([start, header, *(section(part, image_url) for part in document.parts), "</article>"])


def head(document: doc.Document) -> str:
    lines = {"date": document.written, "label": document.label, "coverage": document.coverage, "tally": document.tally}
    html = "".join(f'<p class="report-{name}">{escape(text)}</p>' for name, text in lines.items() if text)
    return f"<h1>{escape(document.title)}</h1>{html}"


def cautions(document: doc.Document) -> str:
    html = ""
    for caution in document.cautions:
        reasons = "".join(f"<li>{escape(line)}</li>" for line in caution.lines)
        html += f'<div class="report-partial"><strong>{escape(caution.heading)}</strong><ul>{reasons}</ul></div>'
    return html


def section(part: doc.Part, image_url: Callable[[str], str] = stored_image) -> str:
    heading = [f"<h2>{escape(part.heading)}</h2>"] if part.heading else []
    blocks = (block(node, image_url) for node in part.nodes)
    return "\n".join([f'<section id="{part.anchor}">', *heading, *blocks, "</section>"])


def block(node: doc.Node, image_url: Callable[[str], str]) -> str:
    match node:
        case doc.Prose():
            return f"<p>{spans(node.spans)}</p>"
        case doc.Items():
            tag = "ol" if node.ordered else "ul"
            inner = {place: "".join(block(one, image_url) for one in lists) for place, lists in node.inner.items()}
            items = (f"<li>{spans(item)}{inner.get(place, '')}</li>" for place, item in enumerate(node.items))
            return f"<{tag}>{''.join(items)}</{tag}>"
        case doc.Table():
            return grid(node) if node.kinds else table(node)
        case doc.Heading():
            anchor = f' id="{node.anchor}"' if node.anchor else ""
            return f"<h3{anchor}>{''.join(map(run, node.runs))}</h3>"
        case doc.Caption():
            return f'<p class="report-caption">{escape(node.text)}</p>'
        case doc.Note():
            return f'<p class="report-note">{escape(node.text)}</p>'
        case doc.Listing():
            return f'<pre dir="ltr" tabindex="0"><code>{escape(node.text)}</code></pre>'
        case doc.Chart():
            # Hidden by an attribute, which a style sheet overrides, so that a page without ours shows one chart.
            narrow = node.narrow_svg.replace('class="chart"', 'class="chart narrow" display="none"', 1)
            return f'<figure class="report-chart">{node.svg}{narrow}</figure>'
        case doc.Figure():
            return figure(node, image_url(node.name))
        case doc.Entries():
            return f'<ol class="references">{"".join(map(entry, node.entries))}</ol>'
        case doc.Quote():
            text = with_mathml(node.text).replace("\n", "<br>")
            place = f" <cite>{escape(node.place)}</cite>" if node.place else ""
            return f'<blockquote class="passage" id="{node.anchor}" dir="auto">{text}{place}</blockquote>'


def spans(spans: list[doc.Span]) -> str:
    return "".join(span.space_before + sentence(span) for span in spans)


def sentence(span: doc.Span) -> str:
    html = "".join(map(typeset, span.runs))
    if span.foreign:
        html = f'<bdi dir="ltr">{html}</bdi>'
    if span.number is None:
        return html
    for cite in span.cites:
        title = f' title="{escape(cite.place)}"' if cite.place else ""
        html += (
            f'<a class="cite" href="#{cite.anchor}" data-sentence="{span.number}" '
            f'data-source="{escape(cite.source)}"{title}>{cite.number}</a>'
        )
    html += "".join(f' <span class="claim-mark">{escape(mark)}</span>' for mark in (span.warning, span.remark) if mark)
    classes = " ".join(f"claim-{state}" for state in span.states)
    return f'<span class="claim {classes}" id="s-{span.number}">{html}</span>'


def typeset(whole: Run) -> str:
    parts = []
    for text, formula in [(whole.text, None)] if whole.code else pieces(whole.text):
        html = run(whole if text == whole.text else replace(whole, text=text))
        # Markup that a model chose gets a second defence. On the whole fragment it would cost ten times as much.
        parts.append(mathml(text, formula) if formula else sanitized(html) if "<" in html else html)
    return "".join(parts)


def run(run: Run) -> str:
    html = escape(run.text, quote=False)
    for tag, applies in (("code", run.code), ("em", run.italic), ("strong", run.bold)):
        if applies:
            html = f"<{tag}>{html}</{tag}>"
    if not run.link:
        return html
    rel = "" if run.link.startswith("#") else f' rel="{LINK_REL}"'
    return f'<a href="{escape(run.link)}"{rel}>{html}</a>'


def table(table: doc.Table) -> str:
    classes = [' class="number"' if numeric else "" for numeric in table.numeric]
    head = "".join(f'<th scope="col"{kind}>{escape(text)}</th>' for kind, text in zip(classes, table.head, strict=True))
    rows = "".join(
        f"<tr>{''.join(f'<td{kind}>{sentence(cell)}</td>' for kind, cell in zip(classes, row, strict=True))}</tr>"
        for row in table.rows
    )
    return (
        '<div class="table-scroll" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def grid(table: doc.Table) -> str:
    def cell(span: doc.Span) -> str:
        value = f' data-value="{escape(span.value)}"' if span.value else ""
        return f"<td{value}>{sentence(span)}</td>"

    kinds = zip(["text", *table.kinds], table.head, strict=True)
    head = "".join(f'<th scope="col" data-kind="{kind}">{escape(text)}</th>' for kind, text in kinds)
    rows = "".join(
        f'<tr><th scope="row">{sentence(name)}</th>{"".join(map(cell, cells))}</tr>' for name, *cells in table.rows
    )
    return f'<div class="table-scroll grid"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def figure(figure: doc.Figure, url: str) -> str:
    caption = escape(figure.caption)
    size = f'width="{figure.width}" height="{figure.height}"'
    image = f'<img src="{escape(url)}" alt="{caption}" {size} loading="lazy">' if url else ""
    return f'<figure class="report-image">{image}<figcaption>{caption} {run(figure.credit)}</figcaption></figure>'


def entry(entry: doc.Entry) -> str:
    fields = {"title": run(entry.title), "address": escape(entry.url), "details": escape(entry.details)}
    html = " ".join(f'<span class="reference-{name}" dir="auto">{text}</span>' for name, text in fields.items() if text)
    return f'<li id="{entry.anchor}" value="{entry.number}">{html}</li>'
