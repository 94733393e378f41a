"""The tables that a report's calculations made, as files for a spreadsheet."""

from django.utils.translation import gettext as _

from research.handover.exports import Export
from research.models import Query
from research.publishing.exports import artifact_csv, download_name
from research.refusals import NotFound
from research.report.report import Artifact
from research.runs.results import stored_report


def artifacts_of(query: Query) -> list[Artifact]:
    return [artifact for calculation in stored_report(query).calculations for artifact in calculation.artifacts]


def export_artifact(query: Query, number: int) -> Export:
    """`number` is its place in the result's `artifacts`, from 0."""
    artifacts = artifacts_of(query)
    if not artifacts:
        raise NotFound(_("This report has no calculated table."), "number")
    if not 0 <= number < len(artifacts):
        raise NotFound(_("The tables are numbered 0 to %(last)d.") % {"last": len(artifacts) - 1}, "number")
    artifact = artifacts[number]
    return Export(artifact_csv(artifact), "text/csv; charset=utf-8", download_name(artifact.title, "csv"))
