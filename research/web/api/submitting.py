"""Starting a run: from JSON, from a form with files, or from an earlier query."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar, get_origin

import pydantic
from django.contrib.auth.models import User
from django.http import QueryDict
from ninja import Header
from ninja.errors import HttpError, ValidationError

from research.db.storable import storable
from research.flow.options import Options
from research.library.documents import Upload
from research.library.scopes import Narrowing, Scope, scope_named
from research.library.templates import find_template
from research.runs.follow_ups import inheriting
from research.runs.submit import Submission, Submitted, submit
from research.search.types import Filters
from research.web.access import editable_query
from research.web.api.auth import Request
from research.web.api.files import FILES_SCHEMA, stored_files, uploads_of
from research.web.api.inputs import Question

M = TypeVar("M", bound=pydantic.BaseModel)
Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        max_length=200,
        pattern=r"^[ -~]*$",
        description="Sending the same request again with the same key gives the first query, and starts no run.",
    ),
]
LISTS = {"servers"} | {name for name, field in Question.model_fields.items() if get_origin(field.annotation) is list}


def request_body(shape: type[pydantic.BaseModel], **files: Any) -> dict[str, Any]:
    """As JSON, or as a form with files."""
    plain = shape.model_json_schema()
    form = plain | {"properties": plain["properties"] | files | {"files": FILES_SCHEMA}}
    content = {"application/json": {"schema": plain}, "multipart/form-data": {"schema": form}}
    return {"requestBody": {"required": True, "content": content}}


def submit_request(request: Request, key: str) -> Submitted:
    asked = body_in(request, Question, form_fields)
    options = options_of(request.user, asked)
    uploads = uploads_of(request, options.most_files, takes_any=bool(options.columns))
    return submit_question(request.user, asked, uploads, key)


def submit_question(user: User, asked: Question, uploads: Sequence[Upload], key: str = "") -> Submitted:
    options = options_of(user, asked)
    submission = Submission(
        owner=user,
        question=asked.question,
        options=options,
        uploads=uploads,
        documents=stored_files(user, asked.files, options.most_files),
        scope=scope_in(user, asked),
        parent=editable_query(user, asked.parent) if asked.parent else None,
        fresh=asked.fresh,
        idempotency_key=key,
    )
    return submit(inheriting(submission))


def body_in(request: Request, shape: type[M], read_form: Callable[[QueryDict], dict[str, Any]]) -> M:
    """Whatever is not a multipart form is read as JSON, since `curl -d` calls that a form too."""
    fields = read_form(request.POST) if request.content_type == "multipart/form-data" else parsed(request.body)
    try:
        return shape.model_validate(fields)
    except pydantic.ValidationError as error:
        raise ValidationError([{**e, "loc": ("body", "fields", *e["loc"])} for e in error.errors()]) from error


def form_fields(form: QueryDict) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, values in form.lists():
        # A form sends the fields that were left blank too.
        filled = [value for value in values if value]
        if name in LISTS or name not in Question.model_fields:
            fields[name] = filled
        elif filled:
            fields[name] = parsed(filled[-1]) if name == "arguments" else filled[-1]
    return fields


def parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HttpError(400, "") from error


def scope_in(user: User, asked: Question) -> Scope:
    narrowing = Narrowing(**asked.model_dump(include=set(Narrowing.model_fields)))
    return scope_named(user, asked.library, asked.collections, narrowing)


def options_of(user: User, asked: Question) -> Options:
    return Options(
        **asked.model_dump(include=set(Options.model_fields) - {"template", "arguments"}, exclude_unset=True),
        filters=Filters(**asked.model_dump(include=set(Filters.model_fields), exclude_unset=True)),
        template=find_template(user, asked.template) if asked.template else None,
        arguments=storable(asked.arguments),
    )
