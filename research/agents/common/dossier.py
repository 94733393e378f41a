"""All that a run has found, which the writers work from."""

import asyncio
from dataclasses import dataclass, field

from research.agents.common.plans import Plan
from research.agents.researcher.researching import Finding, interleave
from research.evidence.copies import find_copies
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage, Source
from research.flow.run import Run
from research.report.report import Calculation


@dataclass
class Dossier:
    plan: Plan
    # Files, an earlier report's sources, and addresses in the question.
    given: list[Source]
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
        return list(dict.fromkeys(interleave([finding.passages for finding in self.findings])))

    def everything(self, run: Run) -> list[Passage]:
        """Kept or not."""
        return [passage for source in self.sources() for passage in run.passages_of(source)]

    def calculated(self, run: Run) -> list[Passage]:
        return [passage for done in self.calculations for passage in run.passages_of(run.sources[done.source])]

    def pages_used(self) -> int:
        return len(set().union(*(finding.addresses for finding in self.findings)))

    async def add(self, run: Run, findings: list[Finding]) -> None:
        """Copies of one text count as one source, so a passage from a copy gives way to its original's."""
        earlier = {source.key for source in self.sources()} if self.findings else set()
        self.findings += findings
        copies = await asyncio.to_thread(find_copies, self.sources())
        # A source that may already be cited stays, even if its original turns up later.
        self.copies |= {copy: kept for copy, kept in copies.items() if copy not in earlier}
        for finding in findings:
            finding.passages = list(dict.fromkeys(self.in_original(run, passage) for passage in finding.passages))

    def in_original(self, run: Run, passage: Passage) -> Passage:
        if passage.source not in self.copies:
            return passage
        matches = rank(passage.text, run.passages_of(run.sources[self.copies[passage.source]]), run.language)
        return matches[0][1] if matches else passage
