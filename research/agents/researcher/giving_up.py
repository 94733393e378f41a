"""Ends a run that found nothing, and says why."""

from typing import NoReturn

from research.agents.common.dossier import Dossier
from research.errors import ResearchError
from research.evidence.passages import is_row
from research.evidence.rows import compares_rows
from research.flow.calls import KEY_PREFIX
from research.flow.run import Run
from research.messages import counted, msg, series


class NoEvidence(ResearchError):
    """No evidence, no report."""


async def give_up(run: Run, dossier: Dossier) -> NoReturn:
    # Nothing came of these searches and pages, so a retry should make them again.
    await run.steps.abandon()
    if not dossier.sources():
        kept = (KEY_PREFIX, "review/", "workflow/")
        await run.journal.forget([key for key in run.journal.steps if not key.startswith(kept)])
    raise NoEvidence(
        series([why_nothing(run, dossier), "" if run.services.files or run.services.library else other_ways(run)])
    )


def other_ways(run: Run) -> str:
    files = run.services.option("--docs PATH")
    if not run.has_model:
        return msg("You can also research your own files%(files)s.", files=files)
    return msg(
        "You can also research your own files%(files)s, "
        "or ask for the model's own knowledge, without sources%(option)s.",
        files=files,
        option=run.services.option("--no-search"),
    )


def why_nothing(run: Run, dossier: Dossier) -> str:
    errors = list(dict.fromkeys(error for finding in dossier.findings for error in finding.errors))
    unread = [source for source in run.sources.values() if source.status != "read"]
    if faults := [finding.fault for finding in dossier.findings if finding.fault]:
        return msg("The research failed, so there is no report. %(cause)s", cause=faults[0])
    if errors and not any(finding.searched for finding in dossier.findings):
        return msg("The search failed, so there is no report. %(cause)s", cause=errors[0])
    if dossier.sources():
        count = len(dossier.sources())
        if not run.has_model and compares_rows(run.question) and any(is_row(s.content.text) for s in dossier.sources()):
            return counted(
                "No sentence in the %(count)s source answers this, and comparing a table's rows takes a model.",
                "No sentence in the %(count)s sources answers this, and comparing a table's rows takes a model.",
                count,
            )
        if not run.has_model:
            return counted(
                "No wording in the %(count)s source comes close to the question. Try other words, or a model.",
                "No wording in the %(count)s sources comes close to the question. Try other words, or a model.",
                count,
            )
        return counted(
            "Nothing in the %(count)s source that was read bears on the question. Try other words for it.",
            "Nothing in the %(count)s sources that were read bears on the question. Try other words for it.",
            count,
        )
    if unread:
        causes = series(source.named_reason() for source in unread[:3])
        return counted(
            "The only source could not be used, so there is no report. %(causes)s",
            "None of the %(count)s sources could be used, so there is no report. %(causes)s",
            len(unread),
            causes=causes,
        )
    if count := run.sources.shortlist.unopened:
        missed = msg("The index found nothing on this in %(count)s files. Try other words for it.", count=f"{count:,}")
        return series([missed, *run.sources.shortlist.notices])
    notices = dict.fromkeys(notice for finding in dossier.findings for notice in finding.notices)
    advice = "" if errors else msg("Try other words, or fewer filters.")
    return series([msg("The search found nothing, so there is no report."), *errors, *notices, advice])
