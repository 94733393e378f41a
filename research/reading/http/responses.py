"""What a site's answer means: a body within the limits, another address, or a cause in plain words."""

import ssl

import httpx2

from research.messages import msg, series
from research.reading.formats import HEAD_BYTES, is_document
from research.reading.http.agent import ASK_FOR_CONTACT
from research.reading.http.robots import MAX_ROBOTS_BYTES
from research.reading.types import MAX_FILE_BYTES, Download, Removed, Unreadable

MAX_PAGE_BYTES = 10 * 1024 * 1024
NOT_TEXT = msg("The address leads to a picture, sound or video, not to text.")
STATUS_CAUSES = {
    401: msg("The page needs a login"),
    402: msg("The page is behind a paywall"),
    403: msg("The site refused access"),
    404: msg("The page was not found"),
    407: msg("The proxy refused the login in its address"),
    410: msg("The page has been removed"),
    429: msg("The site is limiting requests"),
    451: msg("The page is blocked for legal reasons"),
}


def web_address(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        url = base.join(text.strip()) if base else httpx2.URL(text.strip())
        valid = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65536
    except (httpx2.InvalidURL, ValueError):
        valid = False
    if not valid:
        if base:
            raise Unreadable(msg("The page redirects to something that is not a valid http or https address."))
        raise Unreadable(msg("This is not a valid http or https address."))
    return url.copy_with(fragment=None, userinfo=b"") if "#" in str(url) or url.userinfo else url


def redirect_target(response: httpx2.Response, url: httpx2.URL) -> httpx2.URL:
    return web_address(response.headers["Location"], url)


async def read_download(response: httpx2.Response, url: httpx2.URL) -> Download:
    if not response.is_success:
        cause = STATUS_CAUSES.get(response.status_code, msg("The site answered with an error"))
        advice = ASK_FOR_CONTACT if await wants_contact(response, url) else ""
        raise (Removed if response.status_code in (404, 410) else Unreadable)(
            series([msg("%(cause)s (HTTP %(status)s).", cause=cause, status=response.status_code), advice])
        )
    content_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if content_type.startswith(("audio/", "video/")):
        raise Unreadable(NOT_TEXT)
    announced = int(response.headers.get("Content-Length", 0))
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) >= HEAD_BYTES:
            check_size(max(announced, len(body)), bytes(body[:HEAD_BYTES]))
    shared_with = response.headers.get("Access-Control-Allow-Origin", "")
    return Download(str(url), content_type, response.charset_encoding or "", bytes(body), shared_with)


async def wants_contact(response: httpx2.Response, url: httpx2.URL) -> bool:
    """Wikipedia's sister sites refuse in the same words, which cite their robot policy."""
    if response.status_code != 403:
        return False
    return f".{url.host}".endswith(".wikipedia.org") or b"robot policy" in await anext(response.aiter_bytes(), b"")


def check_size(size: int, head: bytes) -> None:
    if not is_document(head) and size > MAX_PAGE_BYTES:
        raise Unreadable(msg("The page is larger than the limit of %(limit)s MB.", limit=MAX_PAGE_BYTES // 2**20))
    if size > MAX_FILE_BYTES:
        raise Unreadable(msg("The file is larger than the limit of %(limit)s MB.", limit=MAX_FILE_BYTES // 2**20))


async def read_robots(response: httpx2.Response) -> bytes:
    if response.status_code >= 500:
        raise Unreadable(
            msg(
                "The site's robots.txt failed (HTTP %(status)s), so its pages may not be read.",
                status=response.status_code,
            )
        )
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_ROBOTS_BYTES:
            # A rule that is cut in half would say something else.
            del body[body.rfind(b"\n", 0, MAX_ROBOTS_BYTES) + 1 :]
            break
    return bytes(body) if response.is_success else b""


def network_cause(error: BaseException) -> str:
    """Libraries' own messages are not passed on: they may hold the proxy's address."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return msg("The site's TLS certificate is not valid.")
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx2.ProxyError):
        return msg("The proxy refused to connect to the site.")
    if isinstance(error, httpx2.ConnectError):
        return msg("No connection could be made to the site, or to the proxy if one is set.")
    if isinstance(error, httpx2.DecodingError):
        return msg("The site sent damaged compressed data.")
    return msg("The connection broke before the page had arrived.")
