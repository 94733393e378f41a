"""Changing a grid, which is for its owner alone. Corrections and marks outlive a rerun."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from ninja import Router, Status
from pydantic import Field

from research.handover import cells
from research.report.columns import MAX_ROWS
from research.runs.follow_ups import extending
from research.runs.results import result_of
from research.runs.submit import submit
from research.web.access import asked_query, owned_query
from research.web.api.auth import Request
from research.web.api.editing import SEEN, NewText
from research.web.api.files import stored_files
from research.web.api.inputs import Columns, Id, Input
from research.web.api.outputs import Result
from research.web.api.queries import accepted
from research.web.api.submitting import Key

router = Router(tags=["Grids"])


class Mark(Input):
    version: int = Field(description=SEEN)
    reviewed: bool = True


class Addition(Input):
    columns: Columns = Field([], description="Further questions.")
    files: list[Id] = Field([], description="Ids of further files that you have uploaded.")


@router.put("/queries/{id}/grid/{row}/{column}", response=Result, summary="Correct a cell")
def correct_cell(request: Request, id: str, row: int, column: int, change: NewText) -> dict[str, Any]:
    """Rows and columns count from 0. An empty text says that the file has no answer."""
    cells.correct_cell(owned_query(request.user, id), change.version, row, column, change.text)
    return result_of(owned_query(request.user, id))


@router.put("/queries/{id}/grid/{row}/{column}/reviewed", response=Result, summary="Mark a cell as reviewed")
def mark_cell(request: Request, id: str, row: int, column: int, mark: Mark) -> dict[str, Any]:
    cells.mark_reviewed(owned_query(request.user, id), mark.version, row, column, mark.reviewed)
    return result_of(owned_query(request.user, id))


@router.post("/queries/{id}/grid", response={200: Result, 202: Result}, summary="Add columns or files to a grid")
def extend_grid(request: Request, response: HttpResponse, id: str, addition: Addition, key: Key = "") -> Status[Any]:
    """A new query, which pays only for the new cells and for those that were left unread."""
    more = extending(
        asked_query(request.user, id), addition.columns, stored_files(request.user, addition.files, MAX_ROWS)
    )
    return accepted(submit(replace(more, idempotency_key=key)), response)
