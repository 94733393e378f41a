"""A grid's cells, by row and column from 0: correcting one, and marking it as reviewed."""

from django.db import transaction
from django.utils.translation import gettext as _

from research.handover import editing
from research.messages import msg
from research.models import Query
from research.refusals import NotFound, WrongState
from research.report.grids import grid_of, recount, status_of
from research.report.report import Report, Sentence
from research.runs.control import locked
from research.runs.publish import add_version, render

REVIEWED = msg("Changed which cells are marked as reviewed")


def correct_cell(query: Query, version: int, row: int, column: int, text: str) -> int:
    """No text says that the file has no answer. Returns the cell's number among the report's sentences."""
    report = editing.shown_report(query, version)
    cell = cell_at(report, row, column)
    number = next(number for number, sentence in enumerate(report.sentences()) if sentence is cell)
    editing.change_sentence(query, version, number, text)
    return number


@transaction.atomic
def mark_reviewed(query: Query, version: int, row: int, column: int, reviewed: bool) -> int:
    """Returns the version that is now shown. Marks in a row share one, or each would store the whole grid again."""
    query = locked(query)
    report = editing.shown_report(query, version)
    cell = cell_at(report, row, column)
    if cell.reviewed == reviewed:
        return version
    if status_of(cell) == "unread":
        raise WrongState(_("This cell was not read, so there is nothing to review. Correct it instead."))
    cell.reviewed = reviewed
    recount(report)
    new, shown = render(report, REVIEWED), editing.versions_of(query).get(version=version)
    if shown.note != REVIEWED or query.versions.filter(version__gt=version).exists():
        add_version(query, new)
        return new.version
    query.versions.filter(pk=shown.pk).update(data=new.data, markdown=new.markdown, html=new.html, created=new.created)
    return version


def cell_at(report: Report, row: int, column: int) -> Sentence:
    if (grid := grid_of(report)) is None:
        raise NotFound(_("This report has no grid."))
    if not (0 <= row < len(grid.rows) and 0 <= column < len(grid.columns)):
        message = _("The rows are numbered 0 to %(rows)d, and the columns 0 to %(columns)d.")
        raise NotFound(message % {"rows": len(grid.rows) - 1, "columns": len(grid.columns) - 1})
    return grid.rows[row][1 + column]
