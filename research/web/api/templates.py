"""Report templates."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Router, Status
from pydantic import Field

from research import models
from research.library.own_templates import save_template
from research.library.templates import as_template, templates_for
from research.web.api.auth import Request
from research.web.api.inputs import Input, RowId
from research.web.api.outputs import Output, listing

router = Router(tags=["Templates"])


class NewTemplate(Input):
    name: str
    outline: list[str] = Field([], description="Each is a heading, then optionally a colon and what belongs under it.")
    tone: str = ""
    words: int | None = None
    columns: list[str] = Field([], description="A grid's, each written as for a question.")


class Template(Output):
    id: int | None = Field(description="Null unless it is your own.")
    name: str
    outline: list[str]
    tone: str
    words: int | None
    columns: list[str]


Templates = listing("Templates", Template)


@router.get("/templates", response=Templates, summary="List the templates that you can use")
def list_templates(request: Request) -> dict[str, Any]:
    own = dict(request.user.templates.values_list("name", "pk"))
    items = [{"id": own.get(template.name), **template.model_dump()} for template in templates_for(request.user)]
    return {"items": items, "count": len(items)}


@router.post("/templates", response={201: Template}, summary="Make a template")
def make_template(request: Request, template: NewTemplate) -> Status[Any]:
    return Status(201, saved(request, template))


@router.put("/templates/{id}", response=Template, summary="Replace a template")
def replace_template(request: Request, id: RowId, template: NewTemplate) -> dict[str, Any]:
    """Queries that used it keep their own copy."""
    return saved(request, template, get_object_or_404(request.user.templates, pk=id))


@router.delete("/templates/{id}", response={204: None}, summary="Delete a template")
def delete_template(request: Request, id: RowId) -> None:
    get_object_or_404(request.user.templates, pk=id).delete()


def saved(request: Request, new: NewTemplate, row: models.Template | None = None) -> dict[str, Any]:
    outline, columns = "\n".join(new.outline), "\n".join(new.columns)
    row = save_template(request.user, new.name, outline, new.tone, new.words, columns, row=row)
    return {"id": row.pk, **as_template(row).model_dump()}
