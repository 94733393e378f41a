"""A query as the JSON that the command line and the API give, and its full log."""

import json
from datetime import date
from typing import Any

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from research.messages import unpacked
from research.models import Plan, Query
from research.refusals import WrongState
from research.report.columns import Column
from research.report.coverage import gaps_of
from research.report.grids import grid_of, status_of, value_of
from research.report.inline import plain
from research.report.places import place_of
from research.report.report import Report, Sentence, sentences_in
from research.report.sections import sections_of
from research.runs.audience import Audience, podcast_for, report_for


def summary_of(query: Query) -> dict[str, Any]:
    return {
        "id": str(query.pk),
        "question": query.question,
        "title": str(query),
        "language": query.language,
        "depth": query.options.get("depth"),
        "status": query.status,
        "created": query.created.isoformat(),
        "finished": query.finished and query.finished.isoformat(),
        "parent": query.parent_id and str(query.parent_id),
    }


def result_of(query: Query, *, cached: bool = False, audience: Audience = Audience.OWNER) -> dict[str, Any]:
    version, report, podcast = query.report, report_for(audience, query), podcast_for(audience, query)
    if version and report.update and report.update.withheld:
        from research.runs.publish import render

        # The stored text has changes that this audience is not shown.
        number, version = version.version, render(report)
        version.version = number
    plan = Plan.objects.filter(query=query).first() or Plan()
    review = plan.review if query.status == "waiting" else None
    return {
        **summary_of(query),
        "cached": cached,
        "error": query.error or None,
        "notices": query.notices,
        "plan": plan.steps,
        "review": review and {"question": review["question"], "choices": review["choices"]},
        "report": version
        and {
            "title": version.title,
            "kind": report.kind,
            "version": version.version,
            "markdown": version.markdown,
            "html": version.html,
            "key_points": [" ".join(map(text_of, point)) for point in report.key_points],
            "sections": [{"id": name, "heading": plain(part.heading)} for name, part in sections_of(report).items()],
            "gaps": gaps_of(report),
            "coverage": report.coverage and report.coverage.model_dump(),
            "unread": report.unread,
            "not_reached": report.update.not_reached if report.update else [],
        },
        "claims": claims_of(report),
        "grid": grid_result(report),
        "changes": report.update and [change.model_dump() for change in report.update.changes],
        "sources": sources_of(query, report),
        "calculations": [
            calculation.model_dump(mode="json", exclude={"artifacts"})
            | {"source": report.numbers().get(calculation.source)}
            for calculation in report.calculations
        ],
        "artifacts": [
            artifact.model_dump(mode="json")
            for calculation in report.calculations
            for artifact in calculation.artifacts
        ],
        "images": [image.model_dump() for image in report.images],
        "podcast": podcast and {"title": podcast.title, "lines": podcast.lines},
        "usage": usage_of(query),
    }


def text_of(sentence: Sentence) -> str:
    return sentence.text if sentence.quoted else plain(sentence.text)


def claims_of(report: Report) -> list[dict[str, Any]]:
    numbers = report.numbers()
    places = {id(one): name for name, part in sections_of(report).items() for one in sentences_in(part.blocks)}
    return [
        {
            "number": number,
            "section": places[id(sentence)],
            "text": text_of(sentence),
            "context": sentence.context or None,
            "kind": sentence.kind,
            "verdict": sentence.verdict,
            "reason": sentence.reason,
            "edited": sentence.edited,
            "uncited": sentence.uncited,
            "citations": citations_of(sentence, numbers, report.language),
        }
        for number, sentence in enumerate(report.sentences())
        if not sentence.label
    ]


def citations_of(sentence: Sentence, numbers: dict[str, int], language: str) -> list[dict[str, Any]]:
    return [
        {
            "source": numbers[citation.source],
            "quote": citation.quote,
            "page": citation.page,
            "place": place_of([citation], language) or None,
            "location": citation.location and citation.location.model_dump(),
        }
        for citation in sentence.citations
    ]


def grid_result(report: Report) -> dict[str, Any] | None:
    if (grid := grid_of(report)) is None:
        return None
    numbers, language = report.numbers(), report.language

    def cell_result(column: Column, cell: Sentence) -> dict[str, Any]:
        value = value_of(column, cell, language)
        return {
            "status": status_of(cell),
            "text": text_of(cell),
            "value": value.isoformat() if isinstance(value, date) else value,
            **cell.model_dump(include={"verdict", "edited", "reviewed"}),
            "reason": cell.reason,
            "citations": citations_of(cell, numbers, language),
        }

    return {
        "columns": [column.question for column in grid.columns],
        "kinds": [column.kind for column in grid.columns],
        "rows": [
            {"title": name.text, "reason": name.reason or None, "cells": list(map(cell_result, grid.columns, cells))}
            for name, *cells in grid.rows
        ],
    }


def sources_of(query: Query, report: Report) -> list[dict[str, Any]]:
    """Cited sources first, by number."""
    numbers, cited = report.numbers(), {reference.source: reference for reference in report.references}
    rows = sorted(query.sources.defer("content"), key=lambda row: numbers.get(row.key, len(numbers) + 1))
    return [
        {
            "number": numbers.get(row.key),
            "key": row.key,
            "kind": row.kind,
            "url": row.url or None,
            "title": row.title,
            "own_title": (cited[row.key].own_title or None) if row.key in cited else None,
            "authors": cited[row.key].authors if row.key in cited else [],
            "paper": paper.model_dump() if row.key in cited and (paper := cited[row.key].paper) else None,
            "status": row.status,
            "reason": row.reason or None,
            "published": row.published and row.published.isoformat(),
            "seen": row.seen,
            "score": row.score,
            "score_reasons": row.score_reasons,
        }
        for row in rows
    ]


def usage_of(query: Query) -> dict[str, Any]:
    groups = query.calls.order_by("role", "model").values("role", "model")
    sums = groups.annotate(
        calls=Count("pk"),
        priced=Count("cost_usd"),
        sent=Sum("prompt_tokens"),
        received=Sum("completion_tokens"),
        cost=Sum("cost_usd"),
    )
    return {
        "calls": query.call_count,
        "prompt_tokens": query.prompt_tokens,
        "completion_tokens": query.completion_tokens,
        "cost_usd": query.cost_usd,
        "seconds": round(query.seconds, 2),
        "by_role": [
            {
                "role": row["role"],
                "model": row["model"],
                "calls": row["calls"],
                "prompt_tokens": row["sent"],
                "completion_tokens": row["received"],
                "cost_usd": row["cost"] if row["priced"] == row["calls"] else None,
            }
            for row in sums
        ],
    }


def log_of(query: Query) -> dict[str, Any]:
    fields = (
        "role",
        "model",
        "messages",
        "reply",
        "error",
        "prompt_tokens",
        "completion_tokens",
        "cost_usd",
        "seconds",
    )
    return {
        "result": result_of(query),
        "options": query.options,
        "steps": [
            {"key": step.key, "seconds": step.seconds, "result": unpacked(json.loads(step.result))}
            for step in query.steps.all()
        ],
        "calls": list(query.calls.values(*fields)),
        "events": [event.as_json() for event in query.events.all()],
    }


def stored_report(query: Query) -> Report:
    if query.report is None:
        raise WrongState(_("This query has no report."))
    return Report.model_validate(query.report.data)
