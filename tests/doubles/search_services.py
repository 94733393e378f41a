"""Doubles of the search services: each one's wire format, limits and ways of failing."""

from dataclasses import dataclass
from datetime import date
from html import escape
from urllib.parse import parse_qsl, quote

from tests.doubles.server import Response, Server

KEY = "s3cret/key+1"


@dataclass
class Item:
    title: str
    url: str = "https://example.org/tides"
    text: str = "Tides rise twice a day."
    published: date | None = None

    @property
    def timestamp(self):
        return self.published and f"{self.published}T10:00:00"


class SearchService(Server):
    """Answers every query with `items`, once the Responses in `script` are used up."""

    max_query = 10_000
    too_long = Response("Too long", 414)
    wrong_key = None

    def __init__(self, items=()):
        super().__init__()
        self.items, self.script, self.queries = list(items), [], []

    def respond(self, request):
        self.queries.append(query := self.query(request))
        if self.script:
            return self.script.pop(0)
        if self.wrong_key and self.key(request) != KEY:
            return self.wrong_key
        return self.too_long if len(query) > self.max_query else self.answer(request)


class Searxng(SearchService):
    """Engines that are named in `suspended` give nothing, and those that know no dates are skipped given a range."""

    engines = [
        {"name": name, "categories": [category], "enabled": name != "bing", "time_range_support": dated}
        for name, category, dated in [
            ("google", "general", True),
            ("bing", "general", True),
            ("mojeek", "general", False),
            ("yahoo news", "news", True),
            ("google images", "images", True),
            ("arxiv", "science", False),
        ]
    ]
    suspended = ()

    def respond(self, request):
        return Response({"engines": self.engines}) if request.path.endswith("/config") else super().respond(request)

    def query(self, request):
        return request.params["q"]

    def answer(self, request):
        if request.params.get("format") != "json" or any(word[0] in "!:<" for word in self.query(request).split()):
            return Response("<html>Another site</html>")
        results = [
            {"url": i.url, "title": i.title, "content": i.text, "publishedDate": i.timestamp} for i in self.items
        ]
        asked = {
            engine["name"]
            for engine in self.engines
            if engine["enabled"] and request.params["categories"] in engine["categories"]
            if engine["time_range_support"] or "time_range" not in request.params
        }
        silent = [[name, "Suspended: CAPTCHA"] for name in self.suspended if name in asked]
        if request.params["categories"] == "images":
            results = [{**result, "img_src": result["url"] + ".jpg"} for result in results]
        return Response({"results": results if len(silent) < len(asked) else [], "unresponsive_engines": silent})


class Tavily(SearchService):
    max_query = 400
    too_long = Response({"detail": {"error": "Query is too long."}}, 400)
    wrong_key = Response({"detail": {"error": "Unauthorized"}}, 401)
    spent = Response({"detail": {"error": "Plan limit"}}, 432)

    def query(self, request):
        return request.json()["query"]

    def key(self, request):
        return request.headers["authorization"].removeprefix("Bearer ")

    def answer(self, request):
        if request.json().get("max_results", 5) > 20:
            return Response({"detail": {"error": "Invalid max_results"}}, 400)
        results = [
            {
                "url": i.url,
                "title": i.title,
                "content": i.text,
                "published_date": i.published and f"{i.published:%a, %d %b %Y} 10:00:00 GMT",
            }
            for i in self.items
        ]
        images = [{"url": i.url + ".jpg", "description": i.title} for i in self.items]
        return Response({"results": results, "images": images if request.json().get("include_images") else []})


def brave_error(status, code):
    return Response({"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": "…"}}, status)


class Brave(SearchService):
    max_query = 400
    too_long = brave_error(422, "VALIDATION")
    wrong_key = brave_error(422, "SUBSCRIPTION_TOKEN_INVALID")
    spent = brave_error(429, "QUOTA_LIMITED")
    per_second = 1

    def query(self, request):
        return request.params["q"]

    def key(self, request):
        return request.headers["x-subscription-token"]

    def answer(self, request):
        language = request.params.get("search_lang")
        if len(self.query(request).split()) > 50 or int(request.params["count"]) > 20 or language in ("zh", "ja"):
            return self.too_long
        results = [
            {
                "url": i.url,
                "title": i.title,
                "description": escape(i.text),
                "page_age": i.timestamp,
                "properties": {"url": i.url + ".jpg"},
            }
            for i in self.items
        ]
        body = {"results": results}
        if request.path == "/web/search":
            body = {"web": body} if results else {}
        return Response({"type": "search", **body}, headers={"X-RateLimit-Limit": f"{self.per_second}, 2000"})


class Wikipedia(SearchService):
    max_query = 300
    too_long = Response({"error": {"code": "cirrussearch-query-too-long"}})
    no_contact = Response("Please set a user-agent and respect our robot policy.", 403, "text/plain")

    def query(self, request):
        return request.params["srsearch"]

    def answer(self, request):
        pages = [
            {"title": i.title, "snippet": f'<span class="searchmatch">{escape(i.text)}</span>'} for i in self.items
        ]
        return Response({"query": {"search": pages}})


class Arxiv(SearchService):
    throttled = Response(status=406)

    def query(self, request):
        return request.params["search_query"]

    def answer(self, request):
        query = self.query(request)
        if query.count('"') % 2 or query.count("(") != query.count(")"):
            return self.error()
        return self.feed(self.items)

    def error(self):
        return self.feed([Item("Error", "http://arxiv.org/api/errors#malformed", "malformed query")])

    def feed(self, items):
        entries = "".join(
            f"<entry><id>{escape(i.url)}</id><title>{escape(i.title)}</title><summary>\n  {escape(i.text)}\n</summary>"
            f"<published>{i.timestamp or ''}</published><author><name>First Author</name></author></entry>"
            for i in items
        )
        return Response(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>', 200, "application/atom+xml")


class OpenAlex(SearchService):
    wrong_key = Response({"error": "Unauthorized", "message": "Invalid key"}, 401)
    spent = Response({"error": "Rate limit exceeded"}, 429, headers={"X-RateLimit-Remaining": 0})

    def query(self, request):
        return request.params["search"]

    def key(self, request):
        return request.params.get("api_key", KEY)

    def answer(self, request):
        return Response({"meta": {"count": len(self.items)}, "results": [self.work(item) for item in self.items]})

    def work(self, item):
        index = {}
        for position, word in enumerate(item.text.split()):
            index.setdefault(word, []).append(position)
        return {
            "id": "https://openalex.org/W1",
            "title": item.title,
            "publication_date": item.published and str(item.published),
            "primary_location": {"landing_page_url": item.url},
            "authorships": [{"author": {"display_name": "First Author"}}],
            "abstract_inverted_index": dict(sorted(index.items())) or None,
        }


class DuckDuckGo(SearchService):
    """The pages that the real ddgs package reads. With `nothing_recent`, a search by date finds nothing."""

    nothing_recent = False

    def fields(self, request):
        return {**request.params, **dict(parse_qsl(request.body.decode()))}

    def query(self, request):
        return self.fields(request)["q"]

    def answer(self, request):
        if self.nothing_recent and "df" in self.fields(request):
            return Response("<html><body>No results.</body></html>")
        if request.method == "GET":
            results = [
                {"url": i.url, "title": i.title, "excerpt": i.text, "date": i.timestamp, "image": i.url + ".jpg"}
                for i in self.items
            ]
            return Response({"results": results})
        results = "".join(
            f'<div class="body"><h2>{escape(i.title)}</h2><a href="{quote(i.url, "/:?=#")}">{escape(i.text)}</a></div>'
            for i in self.items
        )
        return Response(f"<html><body>{results}</body></html>")
