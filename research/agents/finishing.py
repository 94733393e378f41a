"""What every report gets, whichever workflow wrote it: references, source scores and an account of what went wrong."""

from research.agents.extras import add_extras
from research.agents.researcher.coverage import measure_coverage, unread_lines
from research.agents.researcher.reader import score
from research.flow.run import Run
from research.messages import msg, series
from research.report.blocks import number_references
from research.report.report import Report

ENOUGH_TO_TELL = 4


async def finish(run: Run, report: Report) -> Report:
    number_references(report, run.sources)
    for source in run.sources.values():
        if source.content.text and source.kind != "calculation":
            score(run, source)
    for kind in ("page", "file"):
        met = [source for source in run.sources.values() if source.kind == kind]
        if failed := [source for source in met if source.status == "failed"]:
            counts = {"failed": len(failed), "total": len(met)}
            if kind == "page":
                run.progress.notice(msg("%(failed)s of %(total)s pages could not be read.", **counts))
            else:
                files = msg("%(failed)s of %(total)s files could not be read.", **counts)
                run.progress.notice(series([files, *(source.named_reason() for source in failed[:5])]))
    if run.has_model and 2 * report.tally()["unsupported"] > len(report.claims()) >= ENOUGH_TO_TELL:
        run.progress.notice(
            msg(
                "Most sentences failed their check, so do not rely on this report. "
                "A more capable model would do better, and so may an evidence brief%(option)s.",
                option=run.services.option("--no-model"),
            )
        )
    report.written, report.shortfalls = run.today, run.progress.shortfalls
    report.unread, report.coverage = unread_lines(run), await measure_coverage(run, report)
    await add_extras(run, report)
    return report
