"""Each format's way to Markdown. As in `parse.py`, a parser is imported only when it is needed."""

from research.messages import msg
from research.reading.formats import Format
from research.reading.text import clean
from research.reading.types import Content, Unreadable

NO_REPORT = msg("This kind of file cannot be checked. Use Markdown, text, HTML, Word or PDF.")


def read_linked(kind: Format, data: bytes, name: str, url: str, charset: str) -> Content:
    from research.reading.parsers.charsets import decode, decode_html

    if kind in ("markdown", "text"):
        return Content(title="", text=clean(decode(data, charset)))
    if kind == "html":
        from research.reading.parsers.linked.page import page_as_markdown

        return page_as_markdown(decode_html(data, charset), name, url)
    if kind == "pdf":
        from research.reading.parsers.linked.pdf import pdf_as_markdown

        return pdf_as_markdown(data, name)
    if kind == "office":
        from research.reading.parsers.linked.document import document_as_markdown

        if content := document_as_markdown(data, name):
            return content
    raise Unreadable(NO_REPORT)
