"""The check that every sentence gets, without a model. docs/checks.md explains it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from research.checks.arithmetic import Working, is_borrowed, work_out
from research.checks.counts import Files, count, count_files
from research.checks.operands import is_amount
from research.checks.quantities import Fit, date_fit, figure_fit, is_copied, may_be_count
from research.checks.quotations import is_quoted, is_verbatim, quotations
from research.checks.signals import flips_negation, misplaced, missing_name, shares_little
from research.checks.statement import MOST_CHECKED, Statement, read_evidence
from research.evidence.sources import Passage
from research.report.inline import plain
from research.report.phrases import phrase
from research.report.report import Verdict
from research.text.codes import codes, neighbours
from research.text.languages import detect
from research.text.quantities.dates import MONTHS
from research.text.words import base_language

# "4. Turn it on", but not the German "4. Mai".
LIST_NUMBER = re.compile(rf"^\s*\(?\d{{1,2}}[.)] (?=[A-Z])(?!(?i:{'|'.join(MONTHS)})\b)")
SHORTLIST = 8
MOST_WORKED_OUT = 6
NO_FILES = Files()


@dataclass(frozen=True)
class Finding:
    """When it is `final`, no judge is asked. Otherwise it stands only if there is none."""

    verdict: Verdict
    reason: str
    final: bool
    # The arithmetic by which its figures follow from the evidence.
    working: str = ""


def check_claim(
    claim: str,
    evidence: Sequence[str],
    language: str,
    *,
    analysis: bool = False,
    given: str = "",
    files: Files = NO_FILES,
) -> Finding:
    """`given` is the user's question, whose figures a sentence may repeat. Analysis only has its figures checked."""
    code = base_language(language)
    stated = Statement(LIST_NUMBER.sub("", plain(claim)), code, claim=True)
    cited = [read_evidence(text, code) for text in evidence if text.strip()]
    if not cited and not analysis:
        return Finding("unsupported", phrase(language, "reason_no_source"), final=True)
    asked = [read_evidence(given, code)] if given else []
    workings = _workings(stated, cited, files, language)
    faults = [*_figure_faults(stated, cited, asked, workings, language), *_faults(stated, cited, asked, language)]
    if faults:
        fit, reason = min(faults, key=lambda fault: fault[0])
        return Finding("unsupported", reason, final=fit == Fit.MISSING)
    working = "; ".join(one.text for one in workings.values() if one.holds)
    if not analysis:
        if any(is_verbatim(stated, item) for item in cited):
            return Finding("supported", phrase(language, "reason_verbatim"), final=True)
        if working and _is_all_worked_out(stated, workings):
            return Finding("supported", phrase(language, "reason_worked_out", working=working), True, working)
        if _same_language(stated, cited) and (doubt := _doubt(stated, cited, asked, workings, language)):
            return Finding("unsupported", doubt, final=False)
    if working:
        return Finding("unchecked", phrase(language, "reason_working_not_judged", working=working), False, working)
    return Finding("unchecked", phrase(language, "reason_not_judged"), final=False)


def best_passages(claim: str, passages: Sequence[Passage], language: str) -> list[Passage]:
    """The one or two passages that a sentence without a marker rests on, or none."""
    stated = Statement(plain(claim), base_language(language), claim=True)
    read = {passage: read_evidence(f"{passage.title}\n{passage.text}", stated.language) for passage in passages}
    figures = stated.quantities
    # What each passage covers: terms, and figures by their place, so that another spelling counts too.
    covers: dict[Passage, set[str | int]] = {}
    for passage in sorted(read, key=lambda passage: -len(stated.terms & read[passage].terms))[:SHORTLIST]:
        held = [figure.start for figure in figures if figure_fit(figure, [read[passage]]) >= Fit.ROUNDED]
        covers[passage] = {*(stated.terms & read[passage].terms), *held}
    first = max(covers, key=lambda passage: len(covers[passage]), default=None)
    if first is None:
        return []
    second = max(covers, key=lambda passage: len(covers[passage] - covers[first]))
    whole = len(stated.terms) + len(figures)
    chosen = [first, second] if len(covers[second] - covers[first]) >= max(2, whole / 5) else [first]
    covered = set().union(*(covers[passage] for passage in chosen))
    if covered and len(covered) >= whole * 0.4:
        return chosen
    # Across languages, figures and a name are all that there is to go by.
    translated = len(covers[first]) > len(figures) > 0 and not _same_language(stated, [read[first]])
    return [first] if translated and covered.issuperset(figure.start for figure in figures) else []


def _workings(claim: Statement, cited: list[Statement], files: Files, language: str) -> dict[int, Working]:
    """By the place of each figure that the claim has not simply copied."""
    derived = [
        figure for figure in claim.quantities if not is_copied(figure, cited) or is_borrowed(figure, claim, cited)
    ][:MOST_WORKED_OUT]
    found = {
        one.start: work_out(one, claim, cited) or count_files(one, claim, files, language) or count(one, claim, cited)
        for one in derived
    }
    return {place: working for place, working in found.items() if working}


def _is_all_worked_out(claim: Statement, workings: dict[int, Working]) -> bool:
    """Whether each of its figures is a certain result, or an operand of one."""
    used = {reading.value for one in workings.values() for figure in one.used for reading in figure.readings}
    used |= {len(one.used) for one in workings.values() if len(one.used) > 1}  # "The two plans"
    rest = [figure for figure in claim.quantities if figure.start not in workings and is_amount(figure)]
    return all(figure.value in used for figure in rest) and all(one.holds and one.certain for one in workings.values())


def _figure_faults(
    claim: Statement, cited: list[Statement], asked: list[Statement], workings: dict[int, Working], language: str
) -> Iterator[tuple[Fit, str]]:
    for date in claim.dates[:MOST_CHECKED]:
        if (fit := date_fit(date, cited)) < Fit.ROUNDED and date_fit(date, asked) < Fit.EXACT:
            yield fit, phrase(language, "reason_date", date=date.text)
    premises = [figure for one in workings.values() if one.holds for figure in one.used]
    for figure in claim.quantities:
        working = workings.get(figure.start)
        if (working and working.holds) or any(figure is premise for premise in premises):
            continue
        if (fit := figure_fit(figure, cited)) >= Fit.ROUNDED:
            if working and is_copied(figure, cited):
                yield Fit.DOUBTFUL, phrase(language, "reason_figure_elsewhere", figure=figure.text)
            continue
        if figure_fit(figure, asked) == Fit.EXACT:
            continue
        if working:
            yield fit, phrase(language, "reason_miscalculated", figure=figure.text, working=working.text)
        elif not (fit == Fit.DOUBTFUL and may_be_count(figure)):
            yield fit, phrase(language, "reason_figure", figure=figure.text)


def _faults(
    claim: Statement, cited: list[Statement], asked: list[Statement], language: str
) -> Iterator[tuple[Fit, str]]:
    for code in codes(claim.text)[:MOST_CHECKED]:
        # The question is no excuse here: the code asked about is just the one that a neighbour's figure is given to.
        others = neighbours(code, "\n".join(item.text for item in cited))
        # Q3 beside Q2 is a matter of figures, and the passage may say "third quarter".
        if others := [one for one in others if len(one.runs + code.runs) > 4 or one.runs[1:] == code.runs[1:]]:
            is_sure = not any(code.is_family_of(one) or len(one.runs + code.runs) == 4 for one in others)
            yield Fit.MISSING if is_sure else Fit.DOUBTFUL, phrase(language, "reason_name", name=code.text)
    for quoted in islice(quotations(claim.text), MOST_CHECKED):
        # A quotation in another language than its source's is a translation.
        original = len(quoted.split()) > 5 and {item.written_in for item in cited} == {detect(quoted)}
        if (original or _same_language(claim, cited)) and not is_quoted(quoted, cited + asked):
            yield Fit.MISSING, phrase(language, "reason_quotation", quotation=quoted)


def _same_language(claim: Statement, cited: list[Statement]) -> bool:
    return all(item.written_in == claim.language for item in cited)


def _doubt(
    claim: Statement, cited: list[Statement], asked: list[Statement], workings: dict[int, Working], language: str
) -> str:
    if flips_negation(claim, cited):
        return phrase(language, "reason_negation")
    if name := missing_name(claim, cited, asked):
        return phrase(language, "reason_name", name=name)
    if any(
        one.holds for one in workings.values()
    ):  # Arithmetic brings words of its own, and has already placed its figures.
        return ""
    if shares_little(claim, cited):
        return phrase(language, "reason_little_overlap")
    for figure in claim.quantities:
        if misplaced(figure, claim, cited):
            return phrase(language, "reason_figure_elsewhere", figure=figure.text)
    return ""
