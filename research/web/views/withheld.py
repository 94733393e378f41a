"""The page of a query that rests on a colleague's or a collection's files, for someone who cannot have them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.models import Query
from research.runs.results import stored_report, text_of
from research.web import access


def withheld_page(request: HttpRequest, query: Query) -> HttpResponse:
    owns = access.owns(request.user, query)
    context = {"query": query, "owns": owns, "remaining": what_remains(query) if owns and query.report_id else []}
    context["follows_colleague"] = bool(query.follows) and not query.loans.exclude(collection=None).exists()
    return render(request, "report/withheld.html", context)


def what_remains(query: Query) -> list[dict[str, object]]:
    """The sentences that rest on nothing borrowed, each once, with its sources."""
    report, borrowed = stored_report(query), set(query.loans.values_list("source", flat=True))
    own = {one.source: one for one in report.references if one.kind != "calculation" and one.source not in borrowed}
    sources = {
        text_of(claim): [own[key] for key in dict.fromkeys(one.source for one in claim.citations)]
        for claim in report.claims()
        if claim.verdict == "supported" and claim.citations and all(one.source in own for one in claim.citations)
    }
    return [{"text": text, "sources": cited} for text, cited in sources.items()]
