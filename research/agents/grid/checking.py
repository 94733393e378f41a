"""Checks a grid's answers: by the rules as each row comes in, and then by the judge, for many files in one call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from research.agents.critic.judge import Claim, evidence_of, judge_open
from research.checks.rules import Finding
from research.citing.cells import check_answer
from research.citing.excerpts import deciding
from research.flow.run import Run
from research.report.columns import Column
from research.report.phrases import phrase
from research.report.report import Sentence


class Case(NamedTuple):
    cell: Sentence
    claim: Claim
    by_rules: Finding


def cases_in(run: Run, columns: Sequence[Column], cells: Sequence[Sentence]) -> list[Case]:
    """A row's cells that have yet to be judged."""
    unjudged = ("", phrase(run.language, "reason_not_judged"))

    def case(column: Column, cell: Sentence) -> Case:
        quotes = tuple(citation.quote for citation in deciding(cell, run.language))
        finding = check_answer(column, cell.text, whole_evidence(run, cell), run.language)
        return Case(cell, Claim(f"{column.question} → {cell.text}", quotes, run.language), finding)

    return [
        case(column, cell)
        for column, cell in zip(columns, cells, strict=True)
        if not (cell.label or cell.edited or cell.reviewed) and cell.verdict == "unchecked" and cell.reason in unjudged
    ]


async def judge_cells(run: Run, cases: list[Case]) -> None:
    """The judge first sees only the deciding sentences, which is much cheaper. It rejects nothing on those alone."""
    claims, rules = [case.claim for case in cases], [case.by_rules for case in cases]
    findings = await judge_open(run, "grid/check", claims, rules)
    again = [place for place, one in enumerate(findings) if one.verdict == "unsupported" and one != rules[place]]
    whole = [replace(claims[place], evidence=tuple(whole_evidence(run, cases[place].cell))) for place in again]
    second = await judge_open(run, "grid/recheck", whole, [rules[place] for place in again])
    for place, finding in zip(again, second, strict=True):
        findings[place] = finding if finding.final else findings[place]
    for case, finding in zip(cases, findings, strict=True):
        case.cell.verdict, case.cell.reason = finding.verdict, finding.reason


def whole_evidence(run: Run, cell: Sentence) -> list[str]:
    return [evidence_of(run.sources, citation) for citation in cell.citations]
