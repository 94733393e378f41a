"""Redirects that a page makes with <meta http-equiv="refresh">."""

import re

import httpx2
from lxml import etree

from research.reading.http.responses import web_address
from research.reading.types import Download

HEAD_BYTES = 20_000
# After a longer wait, it ends a session or turns to the next slide.
MAX_DELAY = 10
REFRESH = re.compile(r"\s*(\d{1,5})[.\d]*\s*[;,\s]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.I)


def refresh_target(download: Download) -> str:
    """Where the page sends its visitor, which for most is the page itself."""
    head = download.body[:HEAD_BYTES]
    if "html" not in download.content_type or b"refresh" not in head.lower():
        return download.url
    tree = etree.fromstring(b"<html>" + head, etree.HTMLParser())
    for meta in tree.xpath("//meta[not(ancestor::noscript)]"):
        match = REFRESH.match(meta.get("content", ""))
        if meta.get("http-equiv", "").lower() == "refresh" and match and int(match[1]) <= MAX_DELAY:
            return str(web_address(match[2], httpx2.URL(download.url)))
    return download.url
