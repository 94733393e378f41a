"""PDF."""

import pypdfium2

from research.reading.text import join_wrapped
from research.reading.types import Content, Unreadable


def read_pdf(data: bytes, name: str) -> Content:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Unreadable("The PDF is damaged or locked with a password.") from error
    text, starts = "", []
    for page in document:
        starts.append(len(text))
        text += join_wrapped(page.get_textpage().get_text_range().splitlines()) + "\n"
    return Content(title=name, text=text, page_starts=starts)
