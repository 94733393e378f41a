"""The check on every sentence: rules first, then one model call for those that the rules leave open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BaseModel

from research.agents.common.plans import Lenient, heading
from research.agents.common.prompting import NAMES_PLACE, as_data, prompt, whole_question
from research.checks.counts import Files
from research.checks.rules import NO_FILES, Finding, check_claim
from research.citing.rewording import claim_of
from research.evidence.units import caption_of
from research.flow.calls import Request
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.flow.sources import Sources
from research.llm.replies import shorten
from research.llm.tokens import estimate_tokens
from research.llm.types import ModelError, UnusableReply
from research.messages import msg
from research.report.inline import plain
from research.report.phrases import phrase
from research.report.places import part_at, worded
from research.report.report import Citation, Sentence

# Judges grow careless over long lists.
MOST_SENTENCES = 25
WINDOW_SHARE = 0.45
QUESTION_TOKENS = 200


@dataclass(frozen=True)
class Claim:
    text: str
    evidence: tuple[str, ...]
    language: str
    analysis: bool = False
    files: Files = NO_FILES
    # Arithmetic that the rules have confirmed.
    working: str = ""


@dataclass(frozen=True)
class Listed:
    """A claim as the judge is shown it."""

    line: str
    evidence: dict[str, str]


class Rejection(BaseModel):
    sentence: int
    reason: Annotated[str, Lenient] = ""


class Ruling(BaseModel):
    supported: list[int]
    unsupported: Annotated[list[Rejection], Lenient] = []


async def check_sentences(run: Run, key: str, sentences: Sequence[Sentence]) -> None:
    """Gives each its verdict and reason."""
    # A quotation is supported by construction, and one that cites only an unknown passage has been told so.
    worded = [s for s in sentences if not s.label and (s.edited or not s.quoted)]
    open_ = [s for s in worded if s.citations or s.verdict != "unsupported"]
    claims = [
        Claim(
            text=claim_of(sentence),
            evidence=tuple(evidence_of(run.sources, citation, sentence.text) for citation in sentence.citations),
            language=run.language,
            analysis=sentence.kind == "analysis",
            files=Files.of(run.sources, sentence.citations),
        )
        for sentence in open_
    ]
    for sentence, finding in zip(open_, await check_claims(run, key, claims), strict=True):
        sentence.verdict, sentence.reason = finding.verdict, finding.reason


def evidence_of(sources: Sources, citation: Citation, sentence: str = "") -> str:
    """The quote under what a sentence may rely on too: its title, heading, date, table's caption and page."""
    source = sources[citation.source]
    if source.kind == "calculation":
        return citation.quote
    content = source.content
    titles = (passage.title for passage in sources.passages_of(source) if passage.start <= citation.start < passage.end)
    # For any other sentence, a page's number would only excuse a wrong figure.
    place = NAMES_PLACE.search(sentence) and worded([part_at(content, citation.start)], "en")
    facts = "".join(f" ({fact})" for fact in (content.published, place) if fact)
    caption = caption_of(content.text, citation.start, citation.quote)
    return "\n".join(filter(None, [f"{next(titles, source.title)}{facts}", caption, citation.quote]))


async def check_claims(run: Run, key: str, claims: Sequence[Claim]) -> list[Finding]:
    findings = [
        check_claim(one.text, one.evidence, one.language, analysis=one.analysis, given=run.question, files=one.files)
        for one in claims
    ]
    return await judge_open(run, key, claims, findings)


async def judge_open(run: Run, key: str, claims: Sequence[Claim], by_rules: Sequence[Finding]) -> list[Finding]:
    findings = list(by_rules)
    claims = [replace(claim, working=finding.working) for claim, finding in zip(claims, findings, strict=True)]
    open_ = [place for place, claim in enumerate(claims) if claim.evidence and not findings[place].final]
    if not (open_ and run.has_model):
        return findings
    try:
        room = int(await run.calls.window("critic") * WINDOW_SHARE)
    except ModelError as error:
        run.progress.fall_short("short_check", msg("The model could not judge sentences. %(cause)s", cause=error))
        return findings
    groups = list(batches(claims, open_, room))
    judged = (judge(run, f"{key}/judge", [claims[place] for place in group]) for group in groups)
    for group, rulings in zip(groups, results(await parallel(judged)), strict=True):
        for place, ruling in zip(group, rulings, strict=True):
            findings[place] = combined(findings[place], ruling, claims[place].language)
    return findings


def batches(claims: Sequence[Claim], places: list[int], room: int) -> Iterator[list[int]]:
    """Groups that fit the window with all their evidence."""
    group: list[int] = []
    sizes: dict[str, int] = {}
    for place in places:
        own = {text: estimate_tokens(text) for text in (claims[place].text, *claims[place].evidence)}
        if group and (len(group) == MOST_SENTENCES or sum((sizes | own).values()) > room):
            yield group
            group, sizes = [], {}
        group.append(place)
        sizes |= own
    yield group


async def judge(run: Run, key: str, claims: list[Claim]) -> list[bool | str | None]:
    """For each claim: True if it is supported, the reason if it is not, and None if the judge did not say."""
    ids = {text: f"p{number}" for number, text in enumerate(dict.fromkeys(e for c in claims for e in c.evidence), 1)}
    # Advice rests on the asker's needs too. A fact never does, and a leading question could only sway the judge.
    advises = run.options.depth != "quick" and any(claim.analysis for claim in claims)
    question = shorten(as_data(whole_question(run)), QUESTION_TOKENS) if advises else ""
    lines = [listed(claim, ids) for claim in claims]
    files = [one for one in run.sources.values() if one.kind == "file"] * any(claim.analysis for claim in claims)
    read = all(1 in (file.seen, run.sources.share_seen(file)) for file in files)
    asked = prompt(run, "judge", items=lines, evidence=evidence_shown, asked=question, files=len(files), read=read)
    longest = dict.fromkeys(Ruling.model_fields, len(claims))
    request = Request(key, "critic", asked, 150 + 60 * len(claims), tolerate="anything", longest=longest)
    try:
        ruling = await run.calls.decide(request, Ruling)
    except UnusableReply as problem:
        run.progress.fall_back("short_check", msg("judge some sentences"), problem)
        return [None] * len(claims)
    rulings: dict[int, bool | str] = dict.fromkeys(ruling.supported, True)
    rulings |= {rejection.sentence: heading(rejection.reason) for rejection in ruling.unsupported}
    return [rulings.get(number) for number in range(1, len(claims) + 1)]


def listed(claim: Claim, ids: dict[str, str]) -> Listed:
    kind, marks = "(conclusion) " if claim.analysis else "", "".join(f"[{ids[text]}]" for text in claim.evidence)
    evidence = {ids[text]: as_data(text.replace("\n", " ¶ ")) for text in claim.evidence}
    worked = f" (the arithmetic is right, if these are the figures meant: {as_data(claim.working)})" * bool(
        claim.working
    )
    return Listed(f"{kind}{as_data(plain(claim.text))} {marks}{worked}", evidence)


def evidence_shown(claims: list[Listed]) -> list[tuple[str, str]]:
    return list({id: text for claim in claims for id, text in claim.evidence.items()}.items())


def combined(rules: Finding, ruling: bool | str | None, language: str) -> Finding:
    if ruling is None:
        return rules
    if isinstance(ruling, str):
        return Finding("unsupported", ruling or phrase(language, "reason_contradicted"), final=True)
    if rules.verdict == "unsupported":
        # They disagree, and either may be wrong: a paraphrase shares few words, and a weak judge accepts anything.
        return Finding("unchecked", rules.reason, final=True)
    if rules.working:
        return Finding("supported", phrase(language, "reason_worked_out", working=rules.working), final=True)
    return Finding("supported", phrase(language, "reason_judged"), final=True)
