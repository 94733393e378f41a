"""The one place that uses bleach."""

import re

import bleach
from lxml import etree
from lxml import html as lxml_html

from research.errors import ResearchError
from research.messages import msg
from research.publishing.text import printable, web_address

MAX_CHARACTERS = 500_000
# bleach's time grows with the square of both.
MAX_ELEMENTS = 5000
MAX_DEPTH = 60
LINK_REL = "noopener noreferrer nofollow"
TAGS = {
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "br", "hr", "blockquote", "pre", "ul", "ol", "li"),
    *("dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
    *("a", "b", "strong", "i", "em", "code", "del", "sub", "sup"),
}
ATTRIBUTES = {"a": ["href", "rel"], "ol": ["start"], "td": ["colspan", "rowspan"], "th": ["colspan", "rowspan"]}
# What these hold is not text for a reader, so it goes with them.
HIDDEN = ("script", "style", "template", "noscript", "iframe", "object", "svg", "title", "textarea", "select")


def sanitize(html: str) -> str:
    """Keeps text, its structure and http(s) links. Images, classes, ids, styles and scripts are dropped."""
    if len(html) > MAX_CHARACTERS:
        raise ResearchError(
            msg("The HTML has more than %(limit)s characters. Shorten or split it.", limit=f"{MAX_CHARACTERS:,}")
        )
    # lxml drops what follows these, and a browser does not.
    html = re.sub(r"</(body|html)\s*>", "", printable(html), flags=re.IGNORECASE)
    body = lxml_html.document_fromstring(f"<html><body>{html}").body
    if body.xpath("*" + "/*" * MAX_DEPTH):
        raise ResearchError(msg("The HTML is nested more than %(limit)s elements deep. Simplify it.", limit=MAX_DEPTH))
    if body.xpath("count(.//*)") > MAX_ELEMENTS:
        raise ResearchError(
            msg("The HTML has more than %(limit)s elements. Shorten or split it.", limit=f"{MAX_ELEMENTS:,}")
        )
    etree.strip_tags(body, etree.Comment)
    etree.strip_elements(body, *HIDDEN, with_tail=False)
    for link in body.iter("a"):
        url = web_address(link.get("href"))
        link.attrib.clear()
        if url:
            link.attrib.update({"href": url, "rel": LINK_REL})
    markup = lxml_html.tostring(body, encoding="unicode")
    return bleach.clean(markup, tags=TAGS, attributes=ATTRIBUTES, protocols={"http", "https"}, strip=True)
