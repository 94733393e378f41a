"""Checks new text, and has the sentences that failed mended. What passed is never rewritten."""

import asyncio
from functools import partial

from pydantic import BaseModel

from research.agents.common.drafts import Part, show_verdicts
from research.agents.common.prompting import Shelf, as_data, prompt
from research.agents.critic.judge import check_sentences
from research.citing.citations import parse_blocks
from research.evidence.retrieval.ranking import choose
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.reading.text import one_line
from research.report.blocks import claims_in, rewritten
from research.report.report import Block, Sentence

MOST_PATCHES = 12
# Of a writer's passages. It may have had the files whole, and they are not paid for again to mend a sentence.
MOST_SHOWN = 40


class Fix(BaseModel):
    sentence: int
    text: str


class Fixes(BaseModel):
    fixes: list[Fix]


async def check_and_patch(
    run: Run, key: str, part: Part, shelf: Shelf, blocks: list[Block], judge_key: str = "write"
) -> list[Block]:
    """A run's writers share a `judge_key`, so that sentences which two of them wrote alike are judged once."""
    await check_sentences(run, judge_key, claims_in(blocks))
    for revision in range(1, run.depth.revisions + 1):
        failed = [claim for claim in claims_in(blocks) if claim.verdict == "unsupported"][:MOST_PATCHES]
        fixes = await mend(run, f"{key}/patch/{revision}", part, shelf, failed) if failed else {}
        if not fixes:
            break
        await check_sentences(run, judge_key, [new for fix in fixes.values() for new in fix])
        blocks = rewritten(blocks, partial(replacement, fixes), run.language)
    show_verdicts(run.progress, part, blocks)
    return blocks


def replacement(fixes: dict[int, list[Sentence]], old: Sentence) -> list[Sentence]:
    return fixes.get(id(old), [old])


async def mend(run: Run, key: str, part: Part, shelf: Shelf, failed: list[Sentence]) -> dict[int, list[Sentence]]:
    """What should stand in place of each sentence that the model changed, by the old one's identity."""
    cited = [passage for claim in failed for passage in run.sources.passages_cited(claim)]
    others = list(shelf.by_id.values())
    if len(others) > MOST_SHOWN:
        likely = await asyncio.to_thread(
            choose, [claim.text for claim in failed], others, run.language, MOST_SHOWN // 2
        )
        others = run.sources.with_units([*cited, *likely])[: len(cited) + MOST_SHOWN]
    shelf = Shelf(run, [*cited, *others])
    lines = [f"{'(table cell) ' * bool(s.context)}{shelf.marked(s)} Problem: {as_data(s.reason)}" for s in failed]
    asked = prompt(run, "patch", shelf, heading=part.heading, failed=lines)
    try:
        room, longest = 200 + 150 * len(failed), {"fixes": len(failed)}
        reply = await run.calls.decide(
            Request(key, "reporter", asked, room, tolerate="anything", longest=longest), Fixes
        )
    except UnusableReply as problem:
        run.progress.notice(
            msg(
                "Sentences that failed their check in “%(heading)s” could not be mended, and stay marked. %(cause)s",
                heading=part.heading,
                cause=problem,
            )
        )
        return {}
    fixes = {}
    for fix in reply.fixes:
        if 1 <= fix.sentence <= len(failed):
            old = failed[fix.sentence - 1]
            new = claims_in(parse_blocks(one_line(fix.text), shelf.by_id, run.language))
            for sentence in new:
                if sentence.kind == "analysis" and not sentence.citations:
                    sentence.citations = list(old.citations)
            # With no premises nobody would judge it, so calling a failed sentence analysis would clear it.
            if any(sentence.kind == "analysis" and not sentence.citations for sentence in new):
                continue
            if [(s.text, s.citations, s.kind) for s in new] != [(old.text, old.citations, old.kind)]:
                fixes[id(old)] = as_cell(new, old) if old.context else new
    return fixes


def as_cell(sentences: list[Sentence], old: Sentence) -> list[Sentence]:
    if not sentences:
        return []
    text = " ".join(sentence.text for sentence in sentences).removeprefix(f"{old.context}:").strip()
    citations = list({(c.source, c.start): c for sentence in sentences for c in sentence.citations}.values())
    return [Sentence(text=text, citations=citations, context=old.context)]
