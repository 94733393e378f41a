"""The critic sees that each thing asked for is answered or named as missing."""

from typing import Annotated

from pydantic import BaseModel

from research.agents.common.dossier import Dossier
from research.agents.common.drafts import Draft, Part, in_turns
from research.agents.common.plans import Lenient, heading
from research.agents.common.prompting import as_data, prompt
from research.flow.calls import Request
from research.flow.run import Run
from research.report.blocks import claims_in
from research.report.report import Grid

MOST_GAPS = 4


class Gap(BaseModel):
    missing: str
    section: Annotated[int | None, Lenient] = None
    query: Annotated[str, Lenient] = ""
    calculate: Annotated[bool, Lenient] = False


class Gaps(BaseModel):
    gaps: list[Gap]


async def find_gaps(run: Run, dossier: Dossier, draft: Draft) -> list[Gap]:
    lines = in_turns([[as_data(text) for text in (f"{part.heading}:", *texts_of(part))] for part in draft.parts])
    asked = prompt(
        run,
        "review",
        items=lines,
        whole=len(lines),
        plan=dossier.plan,
        reading=draft.reading,
        most=MOST_GAPS,
        searched=[query for finding in dossier.findings for query in finding.queries][:40],
        has_tables=any(source.content.tables for source in dossier.sources()),
    )
    request = Request("review", "critic", asked, 600, tolerate="anything", longest={"gaps": MOST_GAPS})
    gaps = (await run.calls.decide(request, Gaps)).gaps
    return [gap.model_copy(update={"missing": heading(gap.missing)}) for gap in gaps if heading(gap.missing)][
        :MOST_GAPS
    ]


def texts_of(part: Part) -> list[str]:
    if part.is_table and (table := next((block for block in part.blocks if isinstance(block, Grid)), None)):
        rows = (zip(table.head, row, strict=True) for row in table.rows)
        return ["; ".join(f"{name}: {cell.text}" for name, cell in row) + " ¶" for row in rows]
    passed = [claim for claim in claims_in(part.blocks) if claim.verdict != "unsupported"]
    return [f"{claim.context} {claim.text}" for claim in passed]
