"""The chain that checks someone else's report against its own sources. Nothing of it goes to a search."""

import asyncio
from dataclasses import dataclass
from urllib.parse import urlsplit

from research.agents.critic.judge import Claim, judge_open
from research.agents.researcher.coverage import unread_lines
from research.agents.researcher.files import given_sources
from research.agents.researcher.gathering import announce, read
from research.checks.rules import Finding
from research.checks.tracing import Searchable, Trace, Tracer
from research.citing.citations import cite
from research.citing.manuscript.attachments import attachment_for
from research.citing.manuscript.parsing import Assertion, Manuscript
from research.citing.manuscript.references import Work
from research.citing.rewording import claim_of
from research.errors import ResearchError
from research.evidence.sources import Source, digest_in
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.messages import in_language, msg
from research.reading.formats import detect_format
from research.reading.isolation import parse_safely
from research.reading.types import EXCERPT, Content, Unreadable
from research.report.blocks import number_references
from research.report.phrases import phrase
from research.report.report import Report, Sentence
from research.search.addresses import domain, is_web_address
from research.search.types import Hit

PHASES = ("Read", "Check")
# Of the sources' text that the judge is shown for one sentence.
JUDGED_CHARACTERS = 5000
# With this share of a sentence's words, a passage is about the same thing.
SAME_SUBJECT = 0.6
FRONT_PAGE = msg("The link leads to the site's front page, so the page itself may be gone.")


@dataclass
class Traced:
    sentence: Sentence
    tracer: Tracer
    trace: Trace
    # Why something that it cites could not be read.
    obstacle: str
    # Why the silence of what was read proves nothing.
    doubt: str


async def factcheck(run: Run) -> Report:
    with run.progress.phase("Read"):
        content = await run.step("manuscript", lambda: read_manuscript(run), Content)
        files = await attached_files(run)
        manuscript = await asyncio.to_thread(Manuscript, content.text, content.title, has_files=bool(files))
        run.language = run.sources.language = run.progress.language = manuscript.report.language
        pages = results(await parallel(read_link(run, address) for address in manuscript.addresses))
    with run.progress.phase("Check"):
        checker = Checker(manuscript, dict(zip(manuscript.addresses, pages, strict=True)), files)
        await settle(run, await asyncio.to_thread(checker.trace_all))
    report = manuscript.report
    number_references(report, run.sources)
    if failed := sum(page.status != "read" for page in pages):
        run.progress.notice(msg("%(failed)s of %(total)s pages could not be read.", failed=failed, total=len(pages)))
    report.written, report.shortfalls = run.today, run.progress.shortfalls
    report.unread = [*(in_language(warning, run.language) for warning in content.warnings), *unread_lines(run)]
    return report


async def read_manuscript(run: Run) -> Content:
    from research.reading.pages import read_page

    name = run.options.factcheck
    try:
        if is_web_address(name):
            return (await read_page(run.services.fetcher, name, linked=True))[1]
        data = await run.services.original(name)
        return await parse_safely(detect_format(name, data), data, name=name, linked=True)
    except Unreadable as error:
        raise ResearchError(msg("%(name)s: %(cause)s", name=name, cause=error)) from error


async def attached_files(run: Run) -> list[Source]:
    """The report is among the query's files, perhaps twice, and is no evidence for itself."""
    await given_sources(run)
    own = {digest_in(key) for key, file in run.sources.items() if file.title == run.options.factcheck}
    for key in [key for key in run.sources if digest_in(key) in own]:
        del run.sources[key]
    return list(run.sources.values())


async def read_link(run: Run, address: str) -> Source:
    announce(run.progress, None, source := await read(run, Hit(url=address, title=""), filtered=False))
    return source


class Checker:
    """The part that needs no model."""

    def __init__(self, manuscript: Manuscript, pages: dict[str, Source], files: list[Source]) -> None:
        self.manuscript, self.language = manuscript, manuscript.report.language
        attached = {work: attachment_for(work, files, self.language) for work in manuscript.works}
        spare = [file for file in files if not any(file is one for one in attached.values())]
        wanting = [work for work, file in attached.items() if work.text and not (file or work.addresses)]
        if len(spare) == len(wanting) == 1:
            attached[wanting[0]] = spare.pop()
        self.sources = {
            work: [*filter(None, [file]), *(pages[address] for address in work.addresses)]
            for work, file in attached.items()
        }
        # A file that no reference names may stand behind any sentence.
        self.spare = [file for file in spare if file.status == "read"]
        self.indexed: dict[str, Searchable] = {}
        self.doubts = {
            page.key: self.unread(address, cause)
            for address, page in pages.items()
            if (cause := doubt_of(address, page))
        }

    def trace_all(self) -> list[Traced]:
        """Sentences that need no more get their verdict here."""
        self.manuscript.lay_out()
        return [traced for assertion in self.manuscript.assertions if (traced := self.trace(assertion))]

    def trace(self, assertion: Assertion) -> Traced | None:
        sentence, works = assertion.sentence, assertion.works
        if works:
            obstacle = self.obstacle(works)
            traced = self.against(sentence, self.readable(works) or self.spare, obstacle)
            if traced and (self.readable(works) or traced.trace.finding.verdict != "unsupported"):
                return traced
            sentence.reason = obstacle
            return None
        around = [*assertion.after, *self.manuscript.general]
        obstacle = self.obstacle(assertion.after)
        traced = self.against(sentence, [*self.readable(around), *self.spare], obstacle)
        if traced and is_covered(traced, assertion.is_fact):
            return traced
        if not assertion.is_fact:
            sentence.label = True
        elif obstacle:
            sentence.reason = obstacle
        else:
            sentence.uncited, sentence.reason = True, phrase(self.language, "reason_uncited")
        return None

    def against(self, sentence: Sentence, sources: list[Source], obstacle: str) -> Traced | None:
        for source in sources:
            if source.key not in self.indexed:
                self.indexed[source.key] = Searchable(source, self.language)
        tracer = Tracer(claim_of(sentence), {one.key: self.indexed[one.key] for one in sources}, self.language)
        # An attached file is the whole of what the page only begins.
        is_attached = any(source.kind == "file" for source in sources if source not in self.spare)
        doubt = "" if is_attached else next(filter(None, (self.doubts.get(one.key) for one in sources)), "")
        return Traced(sentence, tracer, tracer.trace(), obstacle, doubt) if tracer.ranked else None

    def readable(self, works: list[Work]) -> list[Source]:
        return [source for work in works for source in self.sources[work] if source.status == "read"]

    def obstacle(self, works: list[Work]) -> str:
        """Why the first of these that was not read whole was not."""
        for work in works:
            sources, readable = self.sources[work], self.readable([work])
            if not sources:
                key = "reason_no_address" if work.text else "reason_no_entry"
                return phrase(self.language, key, reference=work.label.lstrip("^") or work.text[:60])
            if not readable or all(one.content.unread_pages for one in readable):
                source = (readable or sources)[0]
                return self.unread(source.url or source.title, source.reason or next(iter(source.content.warnings), ""))
        return ""

    def unread(self, name: str, cause: str) -> str:
        return phrase(self.language, "reason_unread", source=name, cause=in_language(cause, self.language))


def doubt_of(address: str, page: Source) -> str:
    """Why a page that was read may not be all that the address stands for."""
    asked, found = (urlsplit(url).path.strip("/") + urlsplit(url).query for url in (address, page.url or address))
    if asked and not found and domain(address) == domain(page.url or ""):
        return FRONT_PAGE
    return EXCERPT if EXCERPT in page.content.warnings else ""


def is_covered(traced: Traced, is_fact: bool) -> bool:
    """Whether a later citation is meant for this sentence too. If its source is silent, the sentence is uncited."""
    trace, tracer = traced.trace, traced.tracer
    if trace.finding.verdict != "unchecked":
        return trace.finding.verdict == "supported" or trace.contradicts
    # Its figures are all there, which is seldom chance.
    least = SAME_SUBJECT / 2 if is_fact and tracer.claim.quantities else SAME_SUBJECT
    return trace.share >= least and (is_fact or len(tracer.words) > 2)


async def settle(run: Run, open_: list[Traced]) -> None:
    shown = [one.tracer.for_judge(one.trace, JUDGED_CHARACTERS) if run.has_model else [] for one in open_]
    claims = [
        Claim(one.tracer.text, tuple(map(one.tracer.evidence, passages)), run.language)
        for one, passages in zip(open_, shown, strict=True)
    ]
    findings = await judge_open(run, "factcheck", claims, [one.trace.finding for one in open_])
    for one, passages, finding in zip(open_, shown, findings, strict=True):
        if finding.verdict == "unsupported":
            is_lost = run.has_model and len(passages) < len(one.tracer.ranked) and one.trace.share < SAME_SUBJECT / 2
            if cause := one.obstacle or ("" if one.trace.contradicts else one.doubt):
                # What could not be read may well say it.
                finding = Finding("unchecked", cause, final=True)
            elif is_lost and one.trace.finding.verdict != "unsupported":
                finding = Finding("unchecked", phrase(run.language, "reason_not_located"), final=True)
        one.sentence.verdict, one.sentence.reason = finding.verdict, finding.reason
        one.sentence.citations = list(map(cite, one.trace.passages))
