"""Everyone who may read a report has their own thread on it, which they pay for and nobody else sees.

It draws only on what `runs.audience` lets them read, and an answer is shown only while they may still read its quotes.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from research.config.configuration import load_configuration
from research.handover import editing, later
from research.messages import msg
from research.models import Job, Query, Turn
from research.refusals import Refused, WrongState
from research.report.report import Report, Section
from research.runs import jobs
from research.runs.control import locked
from research.runs.loans import note_cited
from research.runs.results import stored_report
from research.runs.stored_sources import cited_sources, sources_open_to
from research.usage import spending

MAX_TURNS = 200


@transaction.atomic
def send(query: Query, user: User, message: str, about: str = "", *, inline: bool = False) -> Turn:
    query, message, about = (
        locked(query),
        editing.checked_text(message, "message"),
        editing.checked_text(about, "about"),
    )
    if not can_be_asked(stored_report(query)):
        raise WrongState(_("This report has no stored sources to answer from. Ask a follow-up instead."))
    if not message:
        raise Refused(_("The message is empty."), "message")
    own = query.turns.filter(user=user)
    if own.filter(job__error="").exists():
        raise WrongState(_("Your last message is still being answered. Wait for that, or stop it."))
    if own.count() >= MAX_TURNS:
        raise Refused(_("This thread has reached its limit of %(limit)d messages. Clear it.") % {"limit": MAX_TURNS})
    if later.uses_model(query) and not inline:
        spending.allow_later_work(query, load_configuration(), payer=user.pk)
    own.filter(answer=None, message=message).delete()
    turn = Turn.objects.create(query=query, user=user, message=message, about=about)
    jobs.enqueue(query, Job.CHAT, inline=inline, turn=turn)
    return turn


def can_be_asked(report: Report) -> bool:
    return report.has_sources


def thread_of(query: Query, user: User, **among: int) -> list[Turn]:
    turns = list(query.turns.filter(user=user, **among).select_related("job", "added").defer("steps"))
    quotes = {turn: quotes_in(turn) for turn in turns}
    sources = sources_open_to(query, user, key__in={key for own in quotes.values() for key, _ in own})
    return [
        turn
        for turn in turns
        if all(key in sources and text in sources[key].content.text for key, text in quotes[turn])
    ]


def answer_of(turn: Turn) -> Report | None:
    return Report.model_validate(turn.answer) if turn.answer else None


def quotes_in(turn: Turn) -> set[tuple[str, str]]:
    claims = answer.claims() if (answer := answer_of(turn)) else []
    return {(citation.source, citation.quote) for claim in claims for citation in claim.citations}


@transaction.atomic
def forget(query: Query, user: User, **among: int) -> None:
    """An answer that is being written stops."""
    locked(query).turns.filter(user=user, **among).delete()


def is_added(query: Query, turn: Turn) -> bool:
    """No longer, once an earlier version has been restored."""
    return bool(turn.added and query.report and turn.added.version <= query.report.version)


@transaction.atomic
def add_to_report(query: Query, turn: Turn) -> str:
    """As a last section under its question, in a new version. Returns the section's id."""
    query = locked(query)
    editing.refuse_during_rewrite(query)
    report, answer = stored_report(query), answer_of(turn)
    if not (answer and answer.claims()):
        raise WrongState(_("This message has no answer that could be added."))
    if is_added(query, query.turns.filter(pk=turn.pk).first() or turn):
        raise WrongState(_("This answer is in the report already."))
    report.sections.append(Section(heading=turn.message, blocks=answer.sections[0].blocks))
    if answer.kind != "brief":
        report.note_own_words()
    note = msg("Added the answer to “%(text)s”", text=editing.shortened(turn.message))
    editing.save_version(query, report, cited_sources(query), note)
    note_cited(query, report)
    query.turns.filter(pk=turn.pk).update(added=query.report)
    return f"section-{len(report.sections) - 1}"
