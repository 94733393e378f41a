"""The podcaster: two hosts talk through what a report supports, and every line is checked against it."""

import asyncio
import re
from typing import Annotated

from pydantic import BaseModel

from research.agents.common.plans import Lenient
from research.agents.common.prompting import as_data, length, prompt, tokens_for
from research.agents.critic.judge import Rejection
from research.agents.podcaster.spoken import (
    HOSTS,
    Fact,
    as_script,
    facts_of,
    farewell,
    joined,
    read_in_turns,
    speakable,
    welcome,
)
from research.checks.rules import check_claim
from research.errors import ResearchError
from research.flow.calls import Request
from research.flow.run import Run
from research.flow.task import Task
from research.llm.types import UnusableReply
from research.messages import msg
from research.report.report import Line, Report, Script
from research.text.languages import is_foreign, language_name

WORDS_A_FACT = 40
FEWEST_WORDS, MOST_WORDS = 150, 1200
QUESTION = re.compile(r"[?？؟]\W*$")


class Turn(BaseModel):
    host: int
    text: str
    facts: Annotated[list[int], Lenient] = []


class Exchange(BaseModel):
    turns: list[Turn]


class Talk(BaseModel):
    title: Annotated[str, Lenient] = ""
    exchanges: list[Exchange]


class Objections(BaseModel):
    unsupported: list[Rejection]


async def write_podcast(run: Run, key: str, report: Report) -> Script:
    facts = await asyncio.to_thread(facts_of, report)
    if not facts:
        raise ResearchError(msg("The report has no supported sentence for a podcast to talk about."))
    if run.has_model:
        try:
            return await converse(run, key, report, facts)
        except UnusableReply as problem:
            run.podcast_fell_short = True
            run.progress.notice(
                msg("The model could not write the podcast, so the hosts read the report. %(cause)s", cause=problem)
            )
    return read_in_turns(report, facts)


async def converse(run: Run, key: str, report: Report, facts: list[Fact]) -> Script:
    words = min(MOST_WORDS, max(FEWEST_WORDS, WORDS_A_FACT * len(facts)))
    sourced = report.has_sources
    asked = prompt(run, "podcast", items=listed(facts), title=report.title, sourced=sourced, length=length(run, words))
    request = Request(f"{key}/script", "podcaster", asked, tokens_for(words) + 500, tolerate="anything")
    talk = await run.calls.decide(request, Talk, lambda talk: vet(talk, facts, run.language))
    turns = [turn for exchange in talk.exchanges for turn in exchange.turns]
    failed = await asyncio.to_thread(with_wrong_figures, run, talk, facts)
    failed |= await objected_to(run, key, turns, facts)
    exchanges = [mended(exchange.turns, failed, facts) for exchange in talk.exchanges]
    kept = [turn for exchange in exchanges for turn in exchange]
    if not any(turn.facts for turn in kept) or len({turn.host for turn in kept}) < len(HOSTS):
        raise UnusableReply(msg("Too little of its script passed the check."))
    if failed:
        run.progress.notice(
            msg(
                "%(failed)s of the podcast's %(total)s lines failed their check, and were mended or left out.",
                failed=len(failed),
                total=len(turns),
            )
        )
    if not exchanges[0]:
        kept.insert(0, Turn(host=1, text=welcome(report)))
    if not exchanges[-1]:
        kept.append(Turn(host=1, text=farewell(report)))
    title = speakable(talk.title)[:200]
    if not title or has_wrong_figure(run, title, facts):
        title = speakable(report.title)
    return as_script(report, title, [Line(speaker=HOSTS[turn.host - 1], content=turn.text) for turn in kept])


def listed(facts: list[Fact]) -> list[str]:
    return [as_data(f"{f'({f.heading}) ' * bool(f.heading)}{'(conclusion) ' * f.analysis}{f.text}") for f in facts]


def vet(talk: Talk, facts: list[Fact], language: str) -> None:
    """Also leaves only words that can be spoken, and facts that exist."""
    for exchange in talk.exchanges:
        for turn in exchange.turns:
            turn.text = speakable(turn.text)
            turn.facts = [number for number in dict.fromkeys(turn.facts) if 1 <= number <= len(facts)]
        exchange.turns = [turn for turn in exchange.turns if re.search(r"\w", turn.text)]
    turns = [turn for exchange in talk.exchanges for turn in exchange.turns]
    if {turn.host for turn in turns} != {1, 2}:
        raise UnusableReply(msg("Both hosts must speak, and host must be 1 or 2."))
    if not any(turn.facts for turn in turns):
        raise UnusableReply(msg("Each turn must list the numbers of the facts that it tells."))
    if is_foreign(" ".join(turn.text for turn in turns), language):
        raise UnusableReply(msg("It must be written in %(language)s.", language=language_name(language)))


def with_wrong_figures(task: Task, talk: Talk, facts: list[Fact]) -> set[int]:
    """Turns by identity. One may repeat a figure from its own exchange; a welcome or a recap, from any fact."""
    failed = set()
    for exchange in talk.exchanges:
        told = [facts[number - 1] for turn in exchange.turns for number in turn.facts] or facts
        failed |= {id(turn) for turn in exchange.turns if has_wrong_figure(task, turn.text, told)}
    return failed


def has_wrong_figure(task: Task, text: str, facts: list[Fact]) -> bool:
    evidence = list(dict.fromkeys(words for fact in facts for words in (fact.text, *fact.quotes)))
    # Talk shares few words with its source, so the rules check what they check in analysis: figures, dates and quotes.
    return check_claim(text, evidence, task.language, analysis=True, given=task.question).verdict == "unsupported"


async def objected_to(run: Run, key: str, turns: list[Turn], facts: list[Fact]) -> set[int]:
    asked = prompt(run, "podcast_check", items=listed(facts), lines=[as_data(turn.text) for turn in turns])
    request = Request(f"{key}/check", "critic", asked, 150 + 40 * len(turns), tolerate="anything")
    try:
        objections = await run.calls.decide(request, Objections)
    except UnusableReply as problem:
        run.progress.notice(
            msg("The model could not judge the podcast, so only its figures were checked. %(cause)s", cause=problem)
        )
        return set()
    numbers = {objection.sentence for objection in objections.unsupported}
    return {id(turn) for number, turn in enumerate(turns, 1) if number in numbers}


def mended(turns: list[Turn], failed: set[int], facts: list[Fact]) -> list[Turn]:
    """A failed statement gives way to the report's own words. Any other failed turn takes the replies to it along."""
    kept: list[Turn] = []
    for turn in turns:
        if id(turn) not in failed:
            kept.append(turn)
        elif turn.facts and not QUESTION.search(turn.text):
            kept.append(turn.model_copy(update={"text": joined([facts[number - 1].text for number in turn.facts])}))
        else:
            while kept and (not kept[-1].facts or QUESTION.search(kept[-1].text)):
                kept.pop()
            break
    return kept
