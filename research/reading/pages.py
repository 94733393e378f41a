"""Read a web address."""

from importlib import import_module
from urllib.parse import unquote, urlsplit

from research.messages import msg
from research.reading.formats import HEAD_BYTES, detect_format, is_document
from research.reading.http.fetch import MAX_REDIRECTS, TOO_MANY_REDIRECTS, Fetcher, SiteFilter
from research.reading.http.refresh import refresh_target
from research.reading.http.responses import NOT_TEXT
from research.reading.http.transport import ssl_context
from research.reading.isolation import parse_safely
from research.reading.parsers.html.walls import NEEDS_SCRIPTS
from research.reading.text import one_line
from research.reading.types import Content, Download, Unreadable


async def read_page(
    fetcher: Fetcher, url: str, allows: SiteFilter | None = None, *, linked: bool = False
) -> tuple[str, Content]:
    """The address after redirects, and what it holds."""
    download = await arrive(fetcher, url, allows)
    # A document may take minutes to parse.
    if not is_document(download.body[:HEAD_BYTES]):
        fetcher.in_hand.add(url)
    try:
        return download.url, await read_download(download, linked)
    except Unreadable as error:
        if not fetcher.settings.browser or str(error) != NEEDS_SCRIPTS:
            raise
    from research.reading.browser.rendering import render

    fetcher.in_hand.discard(url)
    download = await render(fetcher, download, allows)
    return download.url, await read_download(download, linked)


async def arrive(fetcher: Fetcher, url: str, allows: SiteFilter | None) -> Download:
    """Follows the redirects that pages make themselves, too."""
    for _ in range(MAX_REDIRECTS + 1):
        download = await fetcher.get(url, allows)
        if (url := refresh_target(download)) == download.url:
            return download
    raise Unreadable(TOO_MANY_REDIRECTS)


async def read_download(download: Download, linked: bool = False) -> Content:
    if download.content_type.startswith("image/"):
        raise Unreadable(NOT_TEXT)
    if not download.body:
        raise Unreadable(msg("The page is empty."))
    parts = urlsplit(download.url)
    name = one_line(unquote(parts.path.rstrip("/").rpartition("/")[2])) or parts.netloc
    kind = detect_format(name, download.body, download.content_type)
    return await parse_safely(kind, download.body, name=name, url=download.url, charset=download.charset, linked=linked)


def warm_up() -> None:
    """Load what reading needs once, before a worker forks. Starts no thread."""
    for module in ("research.reading.parsers.webpage", "research.reading.parsers.charsets"):
        import_module(module)
    ssl_context()
