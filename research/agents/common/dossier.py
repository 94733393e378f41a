"""All that a run has found, which the writers work from."""

import asyncio
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import TypeVar

from research.agents.common.plans import Plan, PlanStep
from research.evidence.copies import find_copies, find_same_papers
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage, Source
from research.flow.sources import Sources
from research.report.report import Calculation
from research.search.hits import marked

T = TypeVar("T")


@dataclass
class Finding:
    step: PlanStep
    # What the step kept, best first.
    passages: list[Passage] = field(default_factory=list)
    # What the reader was shown and did not want.
    passed_over: list[Passage] = field(default_factory=list)
    # The pages that it read.
    sources: list[Source] = field(default_factory=list)
    addresses: set[str] = field(default_factory=set)
    queries: list[str] = field(default_factory=list)
    missing: str = ""
    # Why searches failed, and whether any worked.
    errors: list[str] = field(default_factory=list)
    searched: bool = False
    # What the searches that worked had to say, such as that the filters left out all they found.
    notices: list[str] = field(default_factory=list)
    # An error of our own that ended the step.
    fault: str = ""


@dataclass
class Dossier:
    plan: Plan
    # Files, an earlier report's sources, and addresses in the question.
    given: list[Source]
    # The sources that are read by the ladder: either the writer gets them `whole`, or a sweep `kept` some passages.
    documents: dict[str, Source] = field(default_factory=dict)
    whole: list[Passage] = field(default_factory=list)
    swept: set[Passage] = field(default_factory=set)
    kept: list[Passage] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)
    # The key of each source that is a copy, with that of its original.
    copies: dict[str, str] = field(default_factory=dict)

    def sources(self) -> list[Source]:
        """In the order of the plan and of search results, never of arrival."""
        found = [*self.given, *interleave([finding.sources for finding in self.findings])]
        return list({source.key: source for source in found if source.key not in self.copies}.values())

    def passages(self) -> list[Passage]:
        """Each step's best, then each step's second best, and so on."""
        return list(dict.fromkeys(interleave([self.kept, *(finding.passages for finding in self.findings)])))

    def everything(self, sources: Sources) -> list[Passage]:
        """Kept or not."""
        return [passage for source in self.sources() for passage in sources.passages_of(source)]

    def calculated(self, sources: Sources) -> list[Passage]:
        return [passage for done in self.calculations for passage in sources.passages_of(sources[done.source])]

    def pages_used(self) -> int:
        return len(set().union(*(finding.addresses for finding in self.findings)))

    async def add(self, sources: Sources, findings: list[Finding]) -> None:
        """Copies of one text count as one source, so a passage from a copy gives way to its original's."""
        earlier = {source.key for source in self.sources()} if self.findings else set()
        self.findings += findings
        papers = await asyncio.to_thread(find_same_papers, sorted(self.sources(), key=lambda s: s.key not in earlier))
        for copy, kept in papers.items():
            # One index may know of a retraction that the other does not.
            sources[kept].title = marked(sources[kept].title, retracted=sources[copy].title.startswith("RETRACTED"))
        # A source that may already be cited stays, even if its original turns up later.
        self.copies |= {copy: kept for copy, kept in papers.items() if copy not in earlier}
        copies = await asyncio.to_thread(find_copies, self.sources())
        self.copies |= {copy: kept for copy, kept in copies.items() if copy not in earlier}
        for finding in findings:
            finding.passages = list(dict.fromkeys(self.in_original(sources, passage) for passage in finding.passages))

    def in_original(self, sources: Sources, passage: Passage) -> Passage:
        if passage.source not in self.copies:
            return passage
        matches = rank(passage.text, sources.passages_of(sources[self.copies[passage.source]]), sources.language)
        return self.in_original(sources, matches[0][1]) if matches else passage


def interleave(lists: list[list[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]
