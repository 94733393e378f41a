"""Searching through the configured providers."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from research.errors import ResearchError
from research.messages import msg
from research.search import hits, pmc, queries
from research.search.failures import PartlySilent, both, combined
from research.search.filters import PERIODS, allows_hit
from research.search.gate import Gate
from research.search.provider import SearchProvider
from research.search.providers.catalogue import load, provider_names
from research.search.types import Filters, Hit, ImageHit, Pacer, Results, SearchError, SearchRequest, SearchSettings

DEFAULTS_NOTICE = msg(
    "Searched with the default providers (ddgs, then Wikipedia), which need no key but are slow and often "
    "blocked. Set RESEARCH_SEARCH to choose others."
)
CONTACT_NOTICE = msg("Wikipedia allows 20 times as many searches if RESEARCH_CONTACT holds your e-mail address.")
# When our own filters will drop some hits, ask for at least this many.
FILTERED_LIMIT = 20


@dataclass
class Outcome:
    """What came of asking some providers in turn."""

    hits: list[Hit] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    failures: dict[str, SearchError] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


class Searcher:
    """One for each run: it remembers which providers are not worth asking again."""

    def __init__(self, settings: SearchSettings, pacer: Pacer) -> None:
        self._settings = settings
        self._pacer = pacer

    async def search(self, request: SearchRequest) -> Results:
        """Raises SearchError if no provider answered."""
        request = request.model_copy(update={"query": hits.printable(request.query)})
        if not queries.keywords(request.query):
            return Results(hits=[], providers=[], notices=[msg("A query without words was not searched.")])
        outcomes = await asyncio.gather(*(_first_with_hits(gates, asked) for gates, asked in self._lanes(request)))
        failures = {name: error for outcome in outcomes for name, error in outcome.failures.items()}
        answered = list(dict.fromkeys(name for outcome in outcomes for name in outcome.answered))
        if not answered:
            raise combined(failures)
        notices = [] if self._settings.providers else [DEFAULTS_NOTICE]
        if notices and "wikipedia" in answered and not self._settings.contact:
            notices.append(CONTACT_NOTICE)
        for name, error in failures.items():
            if name in answered:
                notices.append(msg("A search with %(name)s failed in part. %(cause)s", name=name, cause=error))
            else:
                notices.append(
                    msg(
                        "A search with %(name)s failed, and only %(answered)s answered. %(cause)s",
                        name=name,
                        answered=both(answered),
                        cause=error,
                    )
                )
        notices += [notice for outcome in outcomes for notice in outcome.notices]
        found = hits.merged(outcome.hits for outcome in outcomes)
        return Results(hits=found[: request.limit], providers=answered, notices=list(dict.fromkeys(notices)))

    async def images(self, query: str, limit: int) -> list[ImageHit]:
        """From the first provider that finds any. Raises SearchError if all that have an image search failed."""
        query = hits.printable(query)

        async def call(provider: SearchProvider) -> list[ImageHit]:
            fitted = queries.fitted(SearchRequest(query=query), provider.max_query)
            return hits.cleaned_images(await provider.images(fitted, limit))

        gates = [gate for gate in self._gates if gate.provider_class.images is not SearchProvider.images]
        failures: dict[str, SearchError] = {}
        for gate in gates if queries.keywords(query) else []:
            try:
                if found := await gate.ask(call, []):
                    return found[:limit]
            except SearchError as error:
                failures[gate.name] = error
        if failures and len(failures) == len(gates):
            raise combined(failures)
        return []

    async def pmc_article(self, number: str) -> bytes:
        """As HTML; empty if it is not open. Raises SearchError. It takes its turn with the searches of PubMed."""

        async def call(provider: Any) -> bytes:
            return await asyncio.to_thread(pmc.as_html, await provider.article(number))

        return await self._pubmed.ask(call, [])

    async def check(self) -> list[tuple[str, str | None]]:
        """Try one search at each provider: its name, and None or what to fix."""
        return list(await asyncio.gather(*map(self._check, provider_names(self._settings))))

    async def _check(self, name: str) -> tuple[str, str | None]:
        try:
            await _ask(self._gate(name), SearchRequest(query="water", limit=1), [])
        except ResearchError as error:
            return name, str(error)
        return name, None

    def _lanes(self, request: SearchRequest) -> list[tuple[list[Gate], SearchRequest]]:
        """Lanes run side by side; within one, providers are tried in order."""
        if request.kind == "web":
            return [(self._gates, request)]
        suited = [gate for gate in self._gates if request.kind in gate.provider_class.kinds]
        general = [gate for gate in self._gates if "web" in gate.provider_class.kinds or gate not in suited]
        return [*(([gate], request) for gate in suited), (general, request.model_copy(update={"kind": "web"}))]

    @cached_property
    def _gates(self) -> list[Gate]:
        return [self._gate(name) for name in provider_names(self._settings)]

    @cached_property
    def _pubmed(self) -> Gate:
        return next((gate for gate in self._gates if gate.name == "pubmed"), None) or self._gate("pubmed")

    def _gate(self, name: str) -> Gate:
        return Gate(name, load(name, self._settings), self._settings, self._pacer)


async def _first_with_hits(gates: list[Gate], request: SearchRequest) -> Outcome:
    outcome, by_date = Outcome(), False
    for gate in gates:
        # Wider dates at a provider that the operator prefers are better than a fallback that knows no dates.
        if request.will_widen and by_date and not gate.provider_class.applies_freshness:
            continue
        by_date |= gate.provider_class.applies_freshness
        try:
            found = await _ask(gate, request, outcome.notices)
        except SearchError as error:
            outcome.failures[gate.name] = error
            continue
        outcome.answered.append(gate.name)
        outcome.hits = [hit for hit in found if allows_hit(request.filters, hit, request.today)]
        if found and not outcome.hits:
            outcome.notices.append(msg("The filters left out all that a search with %(name)s found.", name=gate.name))
        if outcome.hits:
            outcome.notices += _freshness_notices(gate, request, outcome.hits)
            break
    return outcome


async def _ask(gate: Gate, request: SearchRequest, notices: list[str]) -> list[Hit]:
    limit = request.limit if request.filters == Filters() else max(request.limit, FILTERED_LIMIT)

    async def call(provider: SearchProvider) -> list[Hit]:
        query = queries.fitted(request, provider.max_query)
        try:
            return hits.cleaned(await provider.search(request.model_copy(update={"query": query, "limit": limit})))
        except PartlySilent as error:
            notices.append(msg("A search with %(name)s failed in part. %(cause)s", name=gate.name, cause=error))
            return []

    return await gate.ask(call, notices)


def _freshness_notices(gate: Gate, request: SearchRequest, found: list[Hit]) -> list[str]:
    when = request.filters.when
    if not when or gate.provider_class.applies_freshness or all(hit.published for hit in found):
        return []
    return [
        msg(
            "Freshness could not be applied: %(name)s cannot search %(period)s only. Undated pages were kept.",
            name=gate.name,
            period=PERIODS[when],
        )
    ]
