"""Changes to a finished report. Each names the version that it was made on, and adds a new one."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from research import models
from research.citing.cells import corrected
from research.citing.differences import from_first_change
from research.citing.rewording import can_be_changed, cell_context, checked, other_citations, reworded
from research.evidence.sources import Source
from research.handover import later
from research.messages import msg
from research.models import Job, Query
from research.reading.text import one_line
from research.refusals import NotFound, OverQuota, Refused, WrongState
from research.report.blocks import number_references
from research.report.grids import grid_of, recount
from research.report.report import Citation, Report, Sentence
from research.report.sections import replace_sentence, sections_of
from research.runs import jobs
from research.runs.control import locked
from research.runs.publish import add_version, render
from research.runs.results import stored_report
from research.runs.stored_sources import cited_sources

MAX_CHARACTERS = 2000


def change_sentence(query: Query, version: int, number: int, text: str, *, inline: bool = False) -> None:
    """The rules check it at once. With a model, a job then judges it, unless the owner's quota is spent."""
    text, report, sources = checked_text(text, "text"), shown_report(query, version), cited_sources(query)
    old = sentence_at(report, number)
    if not can_be_changed(report, old):
        raise Refused(_("This is a label, not a sentence that can be checked. Revise its section instead."), "number")
    cell = corrected(report, old, text, sources)
    new = [cell] if cell else reworded(report, old, text, sources, query.question)
    if not (cell or any(character.isalnum() for character in text)):
        raise Refused(_("The text is empty. To remove the sentence, delete it."), "text")
    if [sentence.text for sentence in new] == [old.text]:
        return
    before, after = map(shortened, from_first_change(old.text, cell.text if cell else text))
    note = msg("Changed “%(before)s” to “%(after)s”", before=before, after=after)
    store_change(query, version, number, new, sources, note, inline)


def offered_passages(query: Query, version: int, number: int) -> list[dict[str, Any]]:
    """What an unsupported sentence could cite instead."""
    report, sources = shown_report(query, version), cited_sources(query)
    return [
        {"id": passage_id(found), "title": sources[found.source].title, "quote": found.quote, "page": found.page}
        for found in other_citations(report, sentence_at(report, number), sources, query.question)
    ]


def cite_passage(query: Query, version: int, number: int, passage: str, *, inline: bool = False) -> None:
    """`passage` is the id of one that was offered. It replaces the sentence's citations."""
    report, sources = shown_report(query, version), cited_sources(query)
    old = sentence_at(report, number)
    chosen = [found for found in other_citations(report, old, sources, query.question) if passage_id(found) == passage]
    if not chosen:
        raise Refused(_("That passage is not among those offered for this sentence."), "passage")
    title = shortened(sources[chosen[0].source].title)
    note = msg("Cited %(source)s for “%(text)s”", source=title, text=shortened(old.text))
    new = checked(old, chosen, sources, report.language, query.question)
    store_change(query, version, number, [new], sources, note, inline)


def passage_id(citation: Citation) -> str:
    return f"{citation.source}:{citation.start}"


@transaction.atomic
def store_change(
    query: Query, version: int, number: int, new: list[Sentence], sources: Mapping[str, Source], note: str, inline: bool
) -> None:
    query = locked(query)
    # Read again under the lock, since an earlier change may have been judged meanwhile.
    report = shown_report(query, version)
    replace_sentence(report, sentence_at(report, number), new)
    save_version(query, report, sources, note)
    # A grid's cell is what its user says it is, and costs them no call.
    is_open = any(sentence.citations and sentence.verdict != "supported" and not sentence.status for sentence in new)
    if is_open and later.uses_model(query):
        with suppress(OverQuota):
            request_check(query, inline)


@transaction.atomic
def change_title(query: Query, version: int, text: str) -> None:
    query, text = locked(query), checked_text(text, "text")
    report = shown_report(query, version)
    if not text:
        raise Refused(_("The title is empty."), "text")
    if text != report.title:
        report.title = text
        save_version(query, report, cited_sources(query), msg("Changed the title to “%(text)s”", text=shortened(text)))


@transaction.atomic
def delete_sentence(query: Query, version: int, number: int) -> None:
    query = locked(query)
    report = shown_report(query, version)
    old = sentence_at(report, number)
    in_table = cell_context(report, old) is not None
    if in_table and not can_be_changed(report, old):
        raise Refused(_("This is a label, not a sentence that can be checked. Revise its section instead."), "number")
    replace_sentence(report, old, [Sentence(text="—", label=True, edited=True)] if in_table else [])
    if not report.claims():
        raise Refused(_("This is the report's last sentence. Delete the query instead."), "number")
    save_version(query, report, cited_sources(query), msg("Deleted “%(text)s”", text=shortened(old.text)))


@transaction.atomic
def revise_section(query: Query, version: int, section: str, instruction: str, *, inline: bool = False) -> Job:
    query, instruction = locked(query), checked_text(instruction, "instruction")
    report = shown_report(query, version)
    sections = sections_of(report)
    if section not in sections:
        raise Refused(_("There is no such section. Choose one of: %(ids)s.") % {"ids": ", ".join(sections)}, "section")
    if not instruction:
        raise Refused(_("The instruction is empty. Say what should change."), "instruction")
    if grid_of(report):
        raise WrongState(_("A grid is not revised. Correct its cells, or add a column."))
    if not report.has_sources:
        raise WrongState(_("This report has no stored sources to revise it from. Change its sentences by hand."))
    if not later.uses_model(query):
        raise WrongState(_("Revising needs a model, and this query has none. Change its sentences by hand."))
    if not inline:
        later.allow_spending(query)
    values = {"heading": sections[section].heading, "instruction": instruction}
    note = _("Revised “%(heading)s”: %(instruction)s") % values
    return jobs.enqueue(query, Job.REVISION, inline=inline, section=section, instruction=instruction, note=note)


@transaction.atomic
def cancel_revision(query: Query) -> None:
    """Also dismisses one that failed."""
    locked(query).jobs.filter(kind=Job.REVISION).delete()


@transaction.atomic
def check_again(query: Query, *, inline: bool = False) -> None:
    """Has the model judge the changes that only the rules have checked."""
    query = locked(query)
    later.require_report(query)
    if not later.uses_model(query):
        raise WrongState(_("This query has no model, so only the rules can check it."))
    request_check(query, inline)


@transaction.atomic
def cancel_check(query: Query) -> None:
    """Also dismisses one that failed. The rules' verdicts stand."""
    locked(query).jobs.filter(kind=Job.CHECK).delete()


@transaction.atomic
def restore_version(query: Query, version: int) -> None:
    """Later versions stay, and can be restored in turn."""
    query = locked(query)
    refuse_during_rewrite(query)
    Query.objects.filter(pk=query.pk).update(report=version_of(query, version))


def version_of(query: Query, version: int) -> models.Report:
    chosen = query.versions.filter(version=version).first()
    if chosen is None:
        raise NotFound(_("This report has no version %(version)d.") % {"version": version}, "version")
    return chosen


def versions_of(query: Query) -> QuerySet[models.Report]:
    return query.versions.defer("data", "markdown", "html")


def shown_report(query: Query, version: int) -> Report:
    later.require_report(query)
    refuse_during_rewrite(query)
    shown = query.versions.defer("markdown", "html").get(pk=query.report_id or 0)
    if shown.version != version:
        message = _(
            "The report has changed, and is now at version %(version)d. Load it again, then repeat your change."
        )
        raise WrongState(message % {"version": shown.version}, "version")
    return Report.model_validate(shown.data)


def refuse_during_rewrite(query: Query) -> None:
    if later.under_way(query, Job.REVISION):
        raise WrongState(_("A section is being revised. Wait for that, or cancel it."))
    if later.under_way(query, Job.REST):
        raise WrongState(_("The rest of the files is being read. Wait for that, or cancel it."))


def sentence_at(report: Report, number: int) -> Sentence:
    sentences = list(report.sentences())
    if not 0 <= number < len(sentences):
        raise NotFound(_("The sentences are numbered 0 to %(last)d.") % {"last": len(sentences) - 1}, "number")
    return sentences[number]


def checked_text(text: str, field: str) -> str:
    if len(text) > MAX_CHARACTERS:
        message = _("That is %(count)d characters, and the limit is %(limit)d.")
        raise Refused(message % {"count": len(text), "limit": MAX_CHARACTERS}, field)
    return one_line(text)


def shortened(text: str) -> str:
    return Truncator(text).chars(80)


def save_version(query: Query, report: Report, sources: Mapping[str, Source], note: str) -> None:
    # A calculation goes with the last sentence that cited it, since it shows what that sentence said.
    dropped = cited_in(stored_report(query)) - cited_in(report)
    report.calculations = [entry for entry in report.calculations if entry.source not in dropped]
    recount(report)
    number_references(report, sources)
    add_version(query, version := render(report, note))
    query.report = version
    query.jobs.filter(kind=Job.REVISION).exclude(error="").delete()


def cited_in(report: Report) -> set[str]:
    return {citation.source for sentence in report.sentences() for citation in sentence.citations}


def request_check(query: Query, inline: bool) -> None:
    if not inline:
        later.allow_spending(query)
    jobs.enqueue(query, Job.CHECK, inline=inline, report=query.report_id)
