"""A short answer to a reader's question, from the sources that a report's run read. It never searches."""

import asyncio
from bisect import bisect
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from research.agents.common.drafts import Part
from research.agents.common.prompting import Shelf, as_data, length, prompt, room_for, size_of
from research.agents.common.prose import Prose, write_prose
from research.agents.critic.judge import check_sentences
from research.agents.reporter.answering import answer, label
from research.agents.reporter.weighing import cited_by
from research.agents.researcher.giving_up import NoEvidence
from research.agents.researcher.reader import best_passages
from research.brief.scope import with_subject
from research.evidence.sources import Passage
from research.flow.run import Run
from research.flow.task import Earlier
from research.llm.replies import shorten
from research.report.blocks import claims_in, number_references
from research.report.coverage import per_cent
from research.report.report import Block, Report, Section

# Absent: a model read all of it. Unread: it did not. Unmatched: no model looked.
Outcome = Literal["answered", "quoted", "absent", "unread", "unmatched"]

WORDS, EXCHANGES = 120, 4
# In tokens: the passages of a first look, and the most of the report and of the conversation that is shown with them.
FIRST_LOOK, CONTEXT = 24_000, 1500
RANKED, WIDER_SHARE = 400, 0.8


class Exchange(NamedTuple):
    message: str
    answer: str
    is_answered: bool


@dataclass
class Thread:
    """What a message may refer to."""

    question: str
    report: Report
    exchanges: list[Exchange]
    about: str
    # Whether the run's sources are all at hand.
    is_whole: bool

    def questions(self) -> list[str]:
        """One that the sources did not answer is off their subject, and would lead the next astray."""
        answered = [exchange.message for exchange in self.exchanges if exchange.is_answered]
        return [self.question, *answered[-EXCHANGES:]]


async def reply(run: Run, thread: Thread) -> tuple[Report, Outcome]:
    """`run.question` is the message. The answer is a report of one section."""
    passages = await asyncio.to_thread(
        lambda: [p for one in run.sources.values() for p in run.sources.passages_of(one)]
    )
    report = Report(kind="report" if run.has_model else "brief", title=run.question, language=run.language)
    blocks, outcome = await (in_own_words if run.has_model else in_quotes)(run, thread, passages)
    report.sections, report.shortfalls = [Section(heading="", blocks=blocks)], run.progress.shortfalls
    number_references(report, run.sources)
    return report, outcome


async def in_quotes(run: Run, thread: Thread, passages: list[Passage]) -> tuple[list[Block], Outcome]:
    *before, last = thread.questions()
    run.earlier, run.remarks = Earlier(question=last, before=before), [thread.about] * bool(thread.about)
    try:
        brief = await answer(run, passages, strictly=True)
    except NoEvidence as cause:
        run.progress.notice(str(cause))
    else:
        for gap in brief.gaps:
            run.progress.notice(gap)
        if claims_in(brief.summary):
            return brief.summary, "quoted"
    searched = label(run.language, "searched", sources=len(run.sources))
    return [label(run.language, "may_not_answer"), searched], "unmatched"


async def in_own_words(run: Run, thread: Thread, passages: list[Passage]) -> tuple[list[Block], Outcome]:
    room = await room_for(run, "reporter")
    context = min(CONTEXT, room // 8)
    room, size = room - 2 * context, await asyncio.to_thread(size_of, passages)
    ranked = passages if size <= min(room, FIRST_LOOK) else await by_relevance(run, thread, passages)
    prose = await look(run, thread, first := leading(ranked, min(room, FIRST_LOOK)), context, "look")
    if not prose.blocks and len(first) < len(ranked):
        # The rest, as far as the window and the budget allow. What is left for it varies, so it is a step.
        affordable = await run.step("affordable", lambda: tokens_left(run), int)
        if further := leading(ranked[len(first) :], min(room, affordable)):
            prose = await look(run, thread, further, context, "further")
    await check_sentences(run, "answer", claims_in(prose.blocks))

    share, language = await asyncio.to_thread(share_seen, run), run.language
    missing: list[Block] = [label(language, "gap_step", title=gap) for gap in prose.missing if prose.blocks]
    partly: list[Block] = [label(language, "read_share", share=per_cent(share))] if share < 1 else []
    if prose.blocks:
        return [*prose.blocks, *missing, *partly], "answered"
    if share == 1 and thread.is_whole:
        return [label(language, "chat_absent")], "absent"
    return [label(language, "chat_unread"), *partly], "unread"


async def look(run: Run, thread: Thread, passages: list[Passage], context: int, key: str) -> Prose:
    if not passages:
        return Prose()
    shelf, exchanges = Shelf(run, passages, as_written=True), thread.exchanges[-EXCHANGES:]
    each = context // (2 * len(exchanges) + 2)
    said = (sentence.text for sentence in thread.report.claims() if sentence.verdict != "unsupported")
    values: dict[str, Any] = {
        "length": length(run, WORDS),
        "report": shorten(as_data(" ".join([thread.question, *said])), context),
        "exchanges": [[shorten(as_data(text), each) for text in (one.message, one.answer)] for one in exchanges],
        "about": shorten(as_data(thread.about), 2 * each),
        "template": None,
    }
    part = Part("answer", shorten(run.question, 20), passages, 2 * WORDS)
    return await write_prose(run, key, part, shelf, prompt(run, "chat", shelf, **values))


async def by_relevance(run: Run, thread: Thread, passages: list[Passage]) -> list[Passage]:
    """All of them: what the selected words cite, then the likeliest with their whole clauses, then the rest."""
    sources, questions = list(run.sources.values()), thread.questions()
    meant = with_subject(run.question, questions, [source.title for source in sources], run.language)
    queries = dict.fromkeys(filter(None, [run.question, meant, thread.about, f"{run.question} {questions[-1]}"]))
    best = await best_passages(run, list(queries), sources, RANKED)
    await asyncio.to_thread(lambda: [run.sources.units_of(source) for source in sources if source.kind == "file"])
    selected = [one for one in thread.report.claims() if thread.about and overlap(one.text, thread.about)]
    cited = cited_by(selected, passages)
    whole = (member for passage in [*cited, *best] for member in run.sources.with_units([passage]))
    return list(dict.fromkeys([*cited, *best[: RANKED // 20], *whole, *passages]))


def overlap(one: str, other: str) -> bool:
    return one in other or other in one


def leading(passages: list[Passage], tokens: int) -> list[Passage]:
    if size_of(passages) <= tokens:
        return passages
    return passages[: bisect(range(1, len(passages)), tokens, key=lambda count: size_of(passages[:count]))]


async def tokens_left(run: Run) -> int:
    return int(run.budget.left_to_gather(await run.calls.token_price("reporter")).tokens * WIDER_SHARE)


def share_seen(run: Run) -> float:
    sizes = [(len(source.content.text), run.sources.share_seen(source)) for source in run.sources.values()]
    return sum(size * share for size, share in sizes) / max(1, sum(size for size, _ in sizes))
