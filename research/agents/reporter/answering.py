"""Answers without a model: by the question's words where they are enough, or else with the files' closest wording."""

import asyncio
from collections.abc import Iterable, Sequence

from research.agents.reporter.brief import as_brief, quoted, title_for, understood, unknown_names
from research.agents.researcher.giving_up import NoEvidence
from research.brief.closest import Closest, without_parties
from research.brief.quotes import Quote
from research.brief.scope import counts_files, needs_counting, of_everything, of_page, with_subject
from research.brief.selection import Selection, select
from research.brief.sides import file_name
from research.evidence.repeats import wording
from research.evidence.retrieval.narrowing import narrowed
from research.evidence.retrieval.question import Question
from research.evidence.sources import Passage
from research.flow.run import Run
from research.messages import msg
from research.report.phrases import phrase
from research.report.report import Block, Paragraph, Report, Section, Sentence, Subheading

# For a summary of each file, the sentences of each.
SENTENCES_A_FILE = 3
MOST_NAMED = 50


async def answer(run: Run, passages: Sequence[Passage], *, strictly: bool = False) -> Report:
    """A follow-up is first taken to be about the subject of the questions before it.

    If that finds nothing, it is joined to the last of them, unless `strictly`.
    """
    question = " ".join([run.question, *run.remarks])
    meanings = [question]
    if earlier := run.earlier:
        names = list({file_name(passage) for passage in passages if passage.in_file})
        meanings = [with_subject(question, [*earlier.before, earlier.question], names, run.language), question]
    passages = await asyncio.to_thread(narrowed, passages, meanings, run.language)
    attempts = []
    for meant in dict.fromkeys(meanings):
        report, is_plain = await attempt(run, meant, passages)
        attempts.append((is_plain, bool(report.claims()), report))
        if is_plain:
            break
    report = max(attempts, key=lambda one: one[:2])[2]
    if earlier and not (strictly or report.claims()):
        report, _ = await attempt(run, f"{question} {earlier.question}", passages)
    report.title = title_for(question)
    return report


async def attempt(run: Run, question: str, passages: Sequence[Passage]) -> tuple[Report, bool]:
    """The brief, and whether it plainly answers."""
    language, size = run.language, run.depth.brief_sentences
    files = {passage.source: file_name(passage) for passage in passages if passage.in_file}
    sought = None
    if files and all(passage.in_file for passage in passages):
        question, passages = on_page(run, question, passages)
        if counts_files(question):
            return await asyncio.to_thread(count_files, run, passages), True
        if await asyncio.to_thread(needs_counting, question, passages, language):
            raise NoEvidence(msg("No sentence with this number was found, and without a model Deertrail cannot count."))
        sought = await asyncio.to_thread(of_everything, question, passages, language)
    every = sought is not None
    asked = await asyncio.to_thread(understood, question if sought is None else sought, passages, language)
    size = max(size, SENTENCES_A_FILE * len(files)) if every or not asked.terms else size
    selection = await asyncio.to_thread(select, asked, passages, size, every=every)
    report = await asyncio.to_thread(as_brief, question, selection, passages)
    is_plain = bool(selection.answer) and not selection.misses
    if not files:
        return report, is_plain

    closest = await closest_to(run, asked, passages, len(files) if every else size)
    is_from_web = any(not quote.passage.in_file for quote in selection.answer)
    # "Are there limits?" shares its one word with every "not limited to".
    is_stray = len(asked.terms) == 1 and not (every or asked.anchors or asked.answer or asked.is_open)
    if closest.ranked and not is_from_web and (is_stray or not (is_plain and closest.agrees_with(selection.answer))):
        is_plain, blocks = False, as_blocks(closest.by_file(every=every), language, named=len(files) > 1)
        report = Report(kind="brief", title=question, language=language, gaps=unknown_names(selection.trails, passages))
        report.summary = [label(language, "closest_only"), *blocks]
        if left_out := closest.left_out():
            report.gaps.append(phrase(language, "gap_more_files", files=listed(left_out)))
    elif every and is_plain and len(files) > 1:
        add_other_files(report, selection, closest, len(files))
    foreign = [passage for passage in selection.foreign if passage not in closest.likeness]
    tell_of_unquoted(run, report, files if every else {}, foreign)
    return report, is_plain


def tell_of_unquoted(run: Run, report: Report, wanted: dict[str, str], foreign: list[Passage]) -> None:
    """Names the files in another language, and those of the `wanted` that gave nothing. Neither is called silent."""
    if names := listed(file_name(passage) for passage in foreign if passage.in_file):
        report.gaps.append(gap := phrase(run.language, "gap_other_language", files=names))
        if not report.claims():
            run.progress.notice(gap)
    cited = {citation.source for claim in report.claims() for citation in claim.citations}
    if rest := wanted.keys() - cited - {passage.source for passage in foreign}:
        report.gaps.append(phrase(run.language, "gap_other_files", files=listed(sorted(wanted[key] for key in rest))))


async def closest_to(run: Run, question: Question, passages: Sequence[Passage], most_files: int) -> Closest:
    """It is empty where there is no search by meaning."""
    if not (question.terms and run.meaning):
        return Closest(question, [], {}, most_files)
    meant = without_parties(question, passages)
    (likeness,) = await run.meaning.likeness([meant], passages)
    closest = await asyncio.to_thread(Closest, question, passages, likeness, most_files)
    (likeness,) = await run.meaning.compare([meant], list(closest.shortlist))
    closest.compare(likeness)
    return closest


def on_page(run: Run, question: str, passages: Sequence[Passage]) -> tuple[str, Sequence[Passage]]:
    """For a question about one page: by its printed number or, where no page has that, by its place."""
    number, rest = of_page(question)
    if not (number and any(passage.page for passage in passages)):
        return question, passages
    printed = [one for one in passages if run.sources[one.source].content.printed_number(one.page).lower() == number]
    if found := printed or [passage for passage in passages if str(passage.page) == number]:
        return rest, found
    raise NoEvidence(msg("No text was read on a page with the number %(number)s.", number=number))


def count_files(run: Run, passages: Sequence[Passage]) -> Report:
    """With how each begins. Those that could not be read count too, and the report names them as it always does."""
    given = [source for source in run.sources.values() if source.kind == "file"]
    selection = select(understood("", passages, run.language), passages, len(given) + SENTENCES_A_FILE)
    report = as_brief("", selection, passages)
    report.summary.insert(0, label(run.language, "files_given", count=len(given)))
    return report


def add_other_files(report: Report, selection: Selection, closest: Closest, total: int) -> None:
    answered = {quote.passage.source for quote in selection.answer}
    if len(answered) > 1 and len({wording(quote.text) for quote in selection.answer}) == 1:
        report.summary.insert(0, label(report.language, "same_sentence", count=len(answered), total=total))
    if others := [clauses[:1] for clauses in closest.by_file(every=True) if clauses[0][0].source not in answered]:
        blocks = as_blocks(others, report.language, named=True)
        report.sections.append(Section(heading=phrase(report.language, "closest"), blocks=blocks))


def as_blocks(files: list[list[list[Passage]]], language: str, *, named: bool) -> list[Block]:
    blocks: list[Block] = []
    for clauses in files:
        blocks += [Subheading(text=file_name(clauses[0][0]))] if named else []
        blocks += [
            Paragraph(sentences=[quoted(Quote(part, part.start, part.text), part.text, language) for part in clause])
            for clause in clauses
        ]
    return blocks


def label(language: str, key: str, **values: object) -> Paragraph:
    return Paragraph(sentences=[Sentence(text=phrase(language, key, **values), label=True)])


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:MOST_NAMED] + ["…"] * (len(distinct) > MOST_NAMED))
