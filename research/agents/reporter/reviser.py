"""Revises one section by its owner's instruction, from the sources that the report already cites."""

import asyncio

from research.agents.common.drafts import Part
from research.agents.common.prompting import Shelf, as_data, prompt
from research.agents.common.prose import write_prose
from research.agents.critic.judge import evidence_of
from research.agents.critic.patching import check_and_patch
from research.citing.citations import parse_blocks
from research.citing.rewording import by_rules, claim_of
from research.errors import ResearchError
from research.evidence.retrieval.ranking import choose
from research.evidence.sources import Passage
from research.flow.run import Run
from research.messages import msg
from research.report.blocks import as_markdown, claims_in, rewritten
from research.report.report import Block, Section, Sentence, sentences_in
from research.text.languages import is_foreign
from research.text.words import terms

FURTHER_PASSAGES = 16
# Room for "say more about this".
FURTHER_WORDS = 400
SHARED_WORDS = 0.8


async def revise(run: Run, key: str, section: Section, instruction: str) -> list[Block]:
    shelf = Shelf(run, await asyncio.to_thread(passages_for, run, section, instruction))

    def with_ids(sentence: Sentence) -> str:
        return shelf.marked(sentence.model_copy(update={"context": ""}))

    draft = "\n\n".join(as_markdown(block, with_ids, as_data) for block in section.blocks)
    part = Part("revision", section.heading, list(shelf.by_id.values()), len(draft.encode()) // 6 + FURTHER_WORDS)
    asked = prompt(run, "revise", shelf, heading=section.heading, draft=draft, instruction=instruction)
    prose = await write_prose(run, key, part, shelf, asked)
    if run.progress.shortfalls:
        raise ResearchError(msg("The model's text was cut short, so the section was left as it was. Ask for less."))
    if not claims_in(prose.blocks):
        raise ResearchError(
            msg("The report's sources hold nothing for this instruction. Ask a follow-up question instead.")
        )
    before = sentences_by_wording(section, run.language)

    def marked(new: Sentence) -> list[Sentence]:
        old = before.get((new.text, new.context))
        if old and (old.verdict == "supported" or old.citations == new.citations):
            return [old]
        return [new.model_copy(update={"edited": not new.label})]

    blocks = await check_and_patch(run, key, part, shelf, prose.blocks, judge_key=key)
    written = [claim for claim in claims_in(blocks) if (claim.text, claim.context) not in before]
    if not claims_in(blocks) or (written and not any(rests_on_sources(run, s, prose.marked) for s in written)):
        said = (written or claims_in(prose.blocks))[0].text[:200]
        raise ResearchError(
            msg(
                "The model wrote nothing that the sources back, so the section was left as it was. It said: “%(said)s”",
                said=said,
            )
        )
    blocks = rewritten(blocks, marked, run.language)
    if blocks == section.blocks:
        raise ResearchError(
            msg("The model changed nothing. Word the instruction differently, or ask a follow-up question.")
        )
    return blocks


def sentences_by_wording(section: Section, language: str) -> dict[tuple[str, str], Sentence]:
    """Also as each reads when a model has copied it, since reading a reply drops such things as a typed "[80]"."""
    found = {}
    for sentence in sentences_in(section.blocks):
        for copy in claims_in(parse_blocks(as_data(sentence.text), {}, language))[:1]:
            found[copy.text, sentence.context] = sentence
    return found | {(sentence.text, sentence.context): sentence for sentence in sentences_in(section.blocks)}


def rests_on_sources(run: Run, claim: Sentence, marked: bool) -> bool:
    """Tells a revision from a refusal or a remark, in any language and however lenient the judge."""
    finding = by_rules(claim, claim.citations, run.sources, run.language, run.question)
    if not claim.citations or "unsupported" in (claim.verdict, finding.verdict):
        return False
    evidence = "\n".join(evidence_of(run.sources, citation) for citation in claim.citations)
    words = set(terms(claim_of(claim), run.language))
    shared = words.intersection(terms(evidence, run.language))
    if marked:
        return bool(shared) or is_foreign(evidence, run.language)
    # A refusal may name the subject, which is likeness enough to be given a citation.
    return len(shared) >= SHARED_WORDS * len(words)


def passages_for(run: Run, section: Section, instruction: str) -> list[Passage]:
    """What the section cites comes first, so that a small window leaves out the rest."""
    cited = [
        Passage(quote.source, quote.start, quote.end, quote.quote, run.sources[quote.source].title, quote.page)
        for sentence in sentences_in(section.blocks)
        for quote in sentence.citations
    ]
    known = {(passage.source, passage.start): passage for passage in cited}
    stored = [passage for source in run.sources.values() for passage in run.sources.passages_of(source)]
    others = [passage for passage in stored if (passage.source, passage.start) not in known]
    further = choose([instruction, f"{section.heading} {run.question}"], others, run.language, FURTHER_PASSAGES)
    return [*known.values(), *further]
