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
    doi: str = ""
    # The address of an open copy.
    pdf: str = ""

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


class Exa(SearchService):
    wrong_key = Response({"error": "Invalid API key", "tag": "INVALID_API_KEY"}, 401)
    spent = Response({"error": "You have exceeded your credits limit.", "tag": "NO_MORE_CREDITS"}, 402)

    def query(self, request):
        return request.json()["query"]

    def key(self, request):
        return request.headers["x-api-key"]

    def answer(self, request):
        if request.json()["numResults"] > 100 or request.json().get("category") not in (None, "news", "publication"):
            return Response({"error": "Invalid request body", "tag": "INVALID_REQUEST_BODY"}, 400)
        results = [
            {"url": i.url, "title": i.title, "highlights": [i.text], "publishedDate": i.timestamp} for i in self.items
        ]
        return Response({"requestId": "1", "results": results})


class Serper(SearchService):
    """A free account."""

    wrong_key = Response({"message": "Unauthorized.", "statusCode": 403}, 403)
    spent = Response({"message": "Not enough credits", "statusCode": 400}, 400)

    def query(self, request):
        return request.json()["q"]

    def key(self, request):
        return request.headers["x-api-key"]

    def answer(self, request):
        if "site:" in self.query(request) or request.json().get("num", 10) > 10:
            return Response({"message": "Query pattern not allowed for free accounts", "statusCode": 400}, 400)
        results = [
            {
                "link": i.url,
                "title": i.title,
                "snippet": i.text,
                "imageUrl": i.url + ".jpg",
                "date": f"{i.published:%b %d, %Y}" if i.published else "3 weeks ago",
            }
            for i in self.items
        ]
        section = request.path.strip("/").replace("search", "organic")
        return Response({"searchParameters": request.json(), section: results})


class SemanticScholar(SearchService):
    wrong_key = Response({"message": "Forbidden"}, 403)

    def query(self, request):
        return request.params["query"]

    def key(self, request):
        return request.headers.get("x-api-key", KEY)

    def answer(self, request):
        if int(request.params["limit"]) > 100:
            return Response({"error": "Relevance search offset + limit must be < 1000"}, 400)
        if not self.items or "-" in self.query(request):
            return Response({"total": 0, "offset": 0})
        return Response({"total": len(self.items), "offset": 0, "data": list(map(self.paper, self.items))})

    def paper(self, item):
        return {
            "url": item.url,
            "title": item.title,
            "abstract": item.text or None,
            "year": item.published.year if item.published else 2021,
            "publicationDate": item.published and str(item.published),
            "authors": [{"authorId": None, "name": "First Author"}],
            "venue": "Tides",
            "publicationVenue": {"name": "Journal of Tides & Seas", "type": "journal"},
            "externalIds": {"CorpusId": 1, **({"DOI": item.doi} if item.doi else {})},
            "openAccessPdf": {"url": item.pdf, "status": None},
        }


class PubMed(SearchService):
    """Items of one title are one record. `articles` holds PubMed Central's JATS, by the same number."""

    wrong_key = Response({"error": "API key invalid", "api-key": "wrong", "type": "invalid"}, 400)
    publication_type = "Journal Article"

    def __init__(self, items=()):
        super().__init__(items)
        self.articles = {}

    def respond(self, request):
        if request.path != "/efetch.fcgi":
            return super().respond(request)
        if request.params["db"] == "pmc":
            return Response(f"<pmc-articleset>{self.articles[request.params['id']]}</pmc-articleset>", 200, "text/xml")
        records = "".join(map(self.record, sorted(request.params["id"].split(","), reverse=True)))
        return Response(f"<PubmedArticleSet>{records}</PubmedArticleSet>", 200, "text/xml")

    def query(self, request):
        return request.params["term"]

    def key(self, request):
        return request.params.get("api_key", KEY)

    def answer(self, request):
        ids = list({item.title: str(number) for number, item in enumerate(self.items, 1)}.values())
        return Response({"esearchresult": {"count": str(len(ids)), "idlist": ids}})

    def record(self, number):
        item = self.items[int(number) - 1]
        day = item.published and f"{item.published:<Year>%Y</Year><Month>%b</Month><Day>%d</Day>}"
        pmc = f'<ArticleId IdType="pmc">PMC{number}</ArticleId>' * (number in self.articles)
        text = escape(item.text).replace("&lt;sup&gt;", "<sup>").replace("&lt;/sup&gt;", "</sup>")
        return f"""<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article>
            <Journal><JournalIssue><PubDate>{day or "<MedlineDate>2021 Spring</MedlineDate>"}</PubDate></JournalIssue>
              <Title>Journal of Tides &amp; Seas</Title></Journal>
            <ArticleTitle>{escape(item.title)}.</ArticleTitle>
            <Abstract><AbstractText>{text}</AbstractText></Abstract>
            <AuthorList><Author><LastName>Author</LastName><ForeName>First</ForeName></Author></AuthorList>
            <PublicationTypeList><PublicationType>{self.publication_type}</PublicationType></PublicationTypeList>
          </Article></MedlineCitation><PubmedData>
            <ArticleIdList><ArticleId IdType="doi">{item.doi}</ArticleId>{pmc}</ArticleIdList>
            <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId>
              <ArticleId IdType="pmc">PMC999</ArticleId></ArticleIdList></Reference></ReferenceList>
          </PubmedData></PubmedArticle>"""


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
            f"<published>{i.timestamp or ''}</published><author><name>First Author</name></author>"
            f"""{f'<link title="pdf" href="{i.pdf}"/>' if i.pdf else ""}</entry>"""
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
            "doi": item.doi and f"https://doi.org/{item.doi}",
            "primary_location": {
                "landing_page_url": item.url,
                "source": {"display_name": "Journal of Tides & Seas", "type": "journal"},
            },
            "best_oa_location": {"pdf_url": item.pdf} if item.pdf else None,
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
