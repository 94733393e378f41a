"""Images and the podcast. They come when the report is written and paid for, so nothing in them may fail the run."""

import logging

from research.agents.podcaster.script import write_podcast
from research.agents.reporter.illustrator import illustrate
from research.errors import ResearchError
from research.flow.run import Run
from research.messages import msg
from research.report.report import Report

logger = logging.getLogger(__name__)


async def add_extras(run: Run, report: Report) -> None:
    if run.options.images:
        with run.progress.phase("Images"):
            try:
                await illustrate(run, report)
            except Exception as error:
                run.progress.notice(msg("Images could not be added. %(cause)s", cause=cause_of(error)))
    if run.options.podcast:
        # A budget that runs out now took nothing from the report, which must not say that it did.
        report.shortfalls = list(report.shortfalls)
        with run.progress.phase("Podcast"):
            try:
                run.script = await write_podcast(run, "podcast", report)
            except Exception as error:
                run.podcast_fell_short = True
                run.progress.notice(msg("The podcast could not be written. %(cause)s", cause=cause_of(error)))


def cause_of(error: Exception) -> str:
    if isinstance(error, ResearchError):
        return str(error)
    logger.error("An addition to a report met an unexpected error.", exc_info=error)
    return msg("Deertrail met an unexpected %(kind)s, which its log describes.", kind=type(error).__name__)
