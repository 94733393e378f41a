"""PubMed's abstracts and PubMed Central's full texts, through NCBI's E-utilities."""

import re
from contextlib import suppress
from datetime import date, datetime
from xml.etree.ElementTree import Element

import httpx2
from defusedxml.ElementTree import fromstring

from research.messages import msg
from research.reading.parsers.notation import raised
from research.reading.types import Paper
from research.search import hits, pmc, queries
from research.search.failures import wrong_key
from research.search.filters import earliest
from research.search.service import Service
from research.search.types import Hit, SearchError, SearchRequest

# PubMed requires every word, and few abstracts have all of a longer query. That is left to its ranking.
MOST_REQUIRED_WORDS = 6


class PubMed(Service):
    endpoint = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    kinds = ("papers",)
    max_query = 300
    applies_freshness = True

    @property
    def interval(self) -> float:  # type: ignore[override]
        """A search is two requests. NCBI allows three a second, or ten with a key."""
        return 0.25 if self.settings.ncbi_api_key.strip() else 0.8

    async def search(self, request: SearchRequest) -> list[Hit]:
        words = queries.telling_words(request.query)
        term = (" " if len(words) <= MOST_REQUIRED_WORDS else " OR ").join(words)
        params = {"db": "pubmed", "term": term, "retmax": min(request.limit, 50), "sort": "relevance"}
        if when := request.filters.when:
            params |= {"datetype": "pdat", "mindate": f"{earliest(when, request.today):%Y/%m/%d}", "maxdate": "3000"}
        if not (ids := (await self._get("esearch", retmode="json", **params)).json()["esearchresult"]["idlist"]):
            return []
        records = fromstring((await self._get("efetch", db="pubmed", retmode="xml", id=",".join(ids))).content)
        if records.tag != "PubmedArticleSet":
            raise SearchError(msg("It answered with an error. Try again later."), retryable=True)
        by_id = {record.findtext("*/PMID"): record for record in records}
        return [_paper(by_id[pmid]) for pmid in ids if pmid in by_id]

    async def article(self, number: str) -> bytes:
        """From PubMed Central, whose pages are closed to programs."""
        return (await self._get("efetch", db="pmc", retmode="xml", id=number)).content

    async def _get(self, utility: str, **params: object) -> httpx2.Response:
        caller = {"tool": "deertrail", "email": self.settings.contact, "api_key": self.settings.ncbi_api_key.strip()}
        params |= {name: value for name, value in caller.items() if value}
        return await self.send("GET", f"{self.endpoint}/{utility}.fcgi", params=params)

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        return wrong_key("NCBI_API_KEY") if "API key invalid" in response.text else None


def _paper(record: Element) -> Hit:
    """Of an article, or of a book's chapter. Paths are exact, since a record also names the works that it cites."""
    ids = {one.get("IdType"): one.text or "" for one in record.iterfind("*/ArticleIdList/ArticleId")}
    work = (record.findall("MedlineCitation/Article") or record.findall("BookDocument"))[0]
    kinds = [one.text for one in work.iter("PublicationType")]
    journal, book = _text(work.find("Journal/Title")), _text(work.find("Book/BookTitle"))
    title = _text(work.find("ArticleTitle")) or _text(work.find("VernacularTitle")) or book
    year = re.search(r"\d{4}", _text(work.find(".//PubDate")))
    parts = [filter(None, [part.get("Label"), _text(part)]) for part in work.iterfind("Abstract/AbstractText")]
    return Hit(
        url=f"https://pubmed.ncbi.nlm.nih.gov/{record.findtext('*/PMID')}/",
        title=hits.marked(title.removesuffix("."), retracted="Retracted Publication" in kinds),
        published=_day(work.find("ArticleDate")) or _day(work.find(".//PubDate")),
        authors=[
            " ".join(_text(author.find(part)) for part in ("CollectiveName", "ForeName", "LastName"))
            for author in work.iterfind("AuthorList/Author")
        ],
        text=" ".join(": ".join(part) for part in parts),
        paper=Paper(
            venue=journal or book,
            kind="journal" if journal else "other",
            year=int(year[0]) if year else None,
            doi=ids.get("doi") or _text(work.find("ELocationID[@EIdType='doi']")),
        ),
        full_texts=[pmc.address(ids["pmc"])] if ids.get("pmc") else [],
    )


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    text = element.text or ""
    for child in element:
        inner, after = _text(child), child.tail or ""
        text += (raised(text[-20:], inner, after) if child.tag == "sup" else inner) + after
    return text


def _day(element: Element | None) -> date | None:
    """Often only the month or the season is known."""
    stated = " ".join(element.findtext(part, "") for part in ("Year", "Month", "Day")) if element is not None else ""
    for spelling in ("%Y %m %d", "%Y %b %d"):
        with suppress(ValueError):
            return datetime.strptime(stated, spelling).date()
    return None
