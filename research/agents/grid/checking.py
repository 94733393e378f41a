"""Checks a grid's answers: by the rules, and then by the judge, for many files in one call."""

import asyncio
from dataclasses import replace
from itertools import starmap

from research.agents.critic.judge import Claim, evidence_of, judge_open
from research.checks.rules import Finding
from research.citing.cells import check_answer
from research.citing.excerpts import deciding
from research.flow.run import Run
from research.report.columns import Column
from research.report.phrases import phrase
from research.report.report import Grid, Sentence


async def check_cells(run: Run, grid: Grid) -> None:
    """The judge first sees only the deciding sentences, which is much cheaper. It rejects nothing on those alone."""
    unjudged = ("", phrase(run.language, "reason_not_judged"))
    cells = [
        (column, cell)
        for row in grid.rows
        for column, cell in zip(grid.columns, row[1:], strict=True)
        if not (cell.label or cell.edited or cell.reviewed) and cell.verdict == "unchecked" and cell.reason in unjudged
    ]

    def prepare(column: Column, cell: Sentence) -> tuple[Claim, Finding]:
        quotes = tuple(citation.quote for citation in deciding(cell, run.language))
        finding = check_answer(column, cell.text, whole_evidence(run, cell), run.language)
        return Claim(f"{column.question} → {cell.text}", quotes, run.language), finding

    prepared = await asyncio.to_thread(lambda: list(starmap(prepare, cells)))
    claims, rules = [claim for claim, _ in prepared], [finding for _, finding in prepared]
    findings = await judge_open(run, "grid/check", claims, rules)
    again = [place for place, one in enumerate(findings) if one.verdict == "unsupported" and one != rules[place]]
    whole = [replace(claims[place], evidence=tuple(whole_evidence(run, cells[place][1]))) for place in again]
    second = await judge_open(run, "grid/recheck", whole, [rules[place] for place in again])
    for place, finding in zip(again, second, strict=True):
        findings[place] = finding if finding.final else findings[place]
    for (_, cell), finding in zip(cells, findings, strict=True):
        cell.verdict, cell.reason = finding.verdict, finding.reason


def whole_evidence(run: Run, cell: Sentence) -> list[str]:
    return [evidence_of(run.sources, citation) for citation in cell.citations]
