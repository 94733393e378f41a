"""A turn of a thread as the JSON that the command line and the API give."""

import re
from itertools import count
from typing import Any

from research.handover.chat import answer_of, is_added
from research.handover.later import state_of_job
from research.models import Job, Query, Turn
from research.report.report import Report
from research.runs.results import claims_of, sources_of, stored_report

# What a model writes for us and not for the reader, whole or begun: ids, marks, emphasis and its two signals.
NOT_SHOWN = re.compile(
    r" ?\[(?:p\d[^\]\n]*|analysis)\]| ?\[[^\]\n]{0,20}$|\*\*|^\W*(?:NOTHING\W*|N|NO|NOT|NOTH|NOTHI|NOTHIN)$"
    r"|(?:^|\n)\W*(?:MISSING\b[\s\S]*|MIS+I?N?$)"
)


def readable(draft: str) -> str:
    return NOT_SHOWN.sub("", draft)


def state_of(turn: Turn) -> dict[str, Any]:
    job: Job | None = getattr(turn, "job", None)
    if job:
        return state_of_job(job)
    return {"status": "partial" if turn.answer and turn.answer["shortfalls"] else "done", "error": None}


def shown_answer(query: Query, turn: Turn) -> Report | None:
    """A source has the number that it has in the report, and further ones follow those."""
    if answer := answer_of(turn):
        numbers = stored_report(query).numbers()
        further = count(len(numbers) + 1)
        for reference in answer.references:
            reference.number = numbers.get(reference.source) or next(further)
        answer.references.sort(key=lambda reference: reference.number)
    return answer


def needs_follow_up(answer: Report | None, turn: Turn) -> bool:
    """Unless a model answered all of it, and something in its answer stood the check."""
    if answer is None:
        return False
    has_gaps = any(sentence.label and not sentence.context for sentence in answer.sentences())
    return turn.outcome != "answered" or has_gaps or all(one.verdict == "unsupported" for one in answer.claims())


def result_of(query: Query, turn: Turn) -> dict[str, Any]:
    from research.publishing.formats.html import render_html
    from research.publishing.formats.markdown import render_markdown

    answer, state = shown_answer(query, turn), state_of(turn)
    texts = answer and {"title": answer.title, "markdown": render_markdown(answer), "html": render_html(answer)}
    cited = [source for source in sources_of(query, answer) if source["number"]] if answer else []
    return {
        "id": str(query.pk),
        "turn": turn.pk,
        "question": turn.message,
        "about": turn.about or None,
        "language": answer.language if answer else query.language,
        "cached": False,
        "status": state["status"],
        "error": state["error"],
        "notices": turn.notices,
        "draft": readable(turn.draft),
        "outcome": turn.outcome or None,
        "follow_up": turn.message if needs_follow_up(answer, turn) else None,
        "added": is_added(query, turn),
        "plan": [],
        "report": texts and {**texts, "key_points": []},
        "claims": claims_of(answer) if answer else [],
        "sources": sorted(cited, key=lambda source: source["number"]),
        "podcast": None,
        "usage": {name: getattr(turn, name) for name in ("calls", "prompt_tokens", "completion_tokens", "cost_usd")},
    }
