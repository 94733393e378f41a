"""A small web on loopback: a SearXNG-style search over pages that it also serves."""

import re
import time
from html import escape
from urllib.parse import quote, unquote

from tests.doubles.server import Response, Server

COMMON = {"a", "an", "and", "are", "do", "does", "how", "in", "is", "of", "or", "the", "to", "what", "which", "who"}


def terms(text):
    """Words, and for Chinese, pairs of neighbouring characters."""
    text = re.sub(r"-?site:\S+", " ", text.lower())
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    return {*re.findall(r"[^\W\u4e00-\u9fff]+", text), *pairs} - COMMON


class Web(Server):
    """`with Web({"/tides": ("Tides", "One paragraph.\\n\\nAnother.")}) as web:`, then use `web.url` as SEARXNG_URL.

    `searches` lists the queries received and `served` the paths asked for, robots.txt aside.
    `delays` maps a path to seconds, in place of `page_delay`; `dates` maps a path to its ISO date.
    """

    def __init__(self, pages=None, search_delay=0, page_delay=0, **address):
        super().__init__(**address)
        self.pages = {"/" + path.lstrip("/"): page for path, page in (pages or {}).items()}
        self.search_delay, self.page_delay = search_delay, page_delay
        self.raw, self.delays, self.dates = {}, {}, {}
        self.searches, self.served = [], []

    def add(self, path, response, title="", text=""):
        """Answer `path` (even /search) with a Response or a function of the request. A title makes it searchable."""
        path = "/" + path.lstrip("/")
        self.raw[path] = response
        if title:
            self.pages[path] = (title, text)
        return self.address(path)

    def address(self, path):
        return f"{self.url}/{quote(path.lstrip('/'))}"

    def respond(self, request):
        path = unquote(request.path)
        if path == "/search":
            self.searches.append(request.params.get("q", ""))
            time.sleep(self.search_delay)
        elif path != "/robots.txt":
            self.served.append(path)
            time.sleep(self.delays.get(path, self.page_delay))
        if path in self.raw:
            return self.raw[path](request) if callable(self.raw[path]) else self.raw[path]
        if path == "/search":
            return self.search(request.params.get("q", ""))
        return self.page(path) if path in self.pages else Response("Not found", 404)

    def search(self, query):
        wanted = terms(query)
        scores = {path: len(wanted & terms(" ".join(page))) for path, page in self.pages.items()}
        results = [
            {
                "url": self.address(path),
                "title": self.pages[path][0],
                "content": self.pages[path][1][:200],
                "publishedDate": self.dates.get(path),
            }
            for path in sorted(scores, key=scores.get, reverse=True)
            if scores[path]
        ]
        return Response({"query": query, "results": results[:20], "unresponsive_engines": []})

    def page(self, path):
        title, text = map(escape, self.pages[path])
        dated = f'<meta property="article:published_time" content="{self.dates[path]}">' if path in self.dates else ""
        paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
        return Response(
            f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title>{dated}</head>'
            f"<body><article><h1>{title}</h1>{paragraphs}</article></body></html>"
        )
