"""What callers send. A field that is not known is refused by name."""

from datetime import date
from typing import Annotated, Any, Literal
from uuid import UUID

from ninja import Path
from pydantic import AfterValidator, BaseModel, Field, JsonValue, WithJsonSchema, field_validator, model_validator

from research.flow.options import MAX_QUESTION_CHARACTERS, DepthName
from research.flow.review import MAX_STEPS, EditedStep, Review
from research.library.scopes import Kind
from research.reading.text import one_line
from research.report.columns import Column
from research.search.types import Freshness

MAX_ID = 2**63 - 1

Line = Annotated[str, Field(max_length=200), AfterValidator(one_line)]
Lines = Annotated[list[Line], Field(max_length=100)]
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
RowId = Annotated[int, Path(ge=1, le=MAX_ID)]
Arguments = Annotated[dict[str, JsonValue], WithJsonSchema({"type": "object"})]
Columns = Annotated[list[Column], WithJsonSchema({"type": "array", "items": {"type": ["string", "object"]}})]
Format = Literal["md", "html", "pdf", "docx", "json", "bib", "mp3", "xlsx", "csv"]


class Input(BaseModel, extra="forbid", allow_inf_nan=False):
    @model_validator(mode="before")
    @classmethod
    def drop_nulls(cls, fields: Any) -> Any:
        """Null stands for a field's default, as many clients write an option that is not set."""
        if not isinstance(fields, dict):
            return fields
        own = {
            name for name, field in cls.model_fields.items() if not field.is_required() and field.default is not None
        }
        return {name: value for name, value in fields.items() if value is not None or name not in own}


class Question(Input):
    question: str = Field(description=f"Up to {MAX_QUESTION_CHARACTERS:,} characters.")
    depth: DepthName = "standard"
    fresh: bool = Field(False, description="Skip the caches.")
    when: Freshness | None = Field(None, description="Only pages this recent.")
    allow_domains: Lines = Field([], description="Search only these sites.")
    deny_domains: Lines = Field([], description="Never use these sites.")
    include: Lines = Field([], description="Words that search results must have.")
    exclude: Lines = Field([], description="Words that search results must not have.")
    max_results: int | None = Field(None, ge=1, le=20, description="Results to take from each search.")
    language: Line = Field("", description="The report's language, such as de. Empty: the question's own.")
    template: Line = Field("", description="A report template's name.")
    columns: Columns = Field(
        [],
        description="A grid: questions to put to each file. End one with [yes/no], [number], [date] or [A | B], "
        "or give its `question`, `kind` and `choices`.",
    )
    podcast: bool = Field(False, description="Also write a podcast.")
    images: bool = Field(False, description="Add pictures from the cited pages.")
    review: bool = Field(False, description="Wait for the plan to be approved.")
    no_search: bool = Field(False, description="Answer from the model's own knowledge, labelled so.")
    no_model: bool = Field(False, description="Give an evidence brief, although a model is configured.")
    files: list[Id] = Field([], description="Ids of files that you have uploaded.")
    library: bool = Field(False, description="Use every file that you have uploaded.")
    collections: list[Line | Id] = Field([], max_length=100, description="Shared collections to use, by name or id.")
    folder: Line = Field("", description="Of the library and collections, only the files in this folder.")
    kind: Kind | None = Field(None, description="Of the library and collections, only this kind of file.")
    since: date | None = Field(None, description="Of the library and collections, only files of this day or later.")
    until: date | None = Field(None, description="Of the library and collections, only files of this day or earlier.")
    web: bool = Field(False, description="With files, search the web too.")
    search_with_file_text: bool = Field(False, description="Let text from the files go into web searches.")
    servers: Lines | None = Field(
        None,
        description="The MCP servers to ask, without the web unless `web`. Null: all, whenever the web is searched.",
    )
    parent: UUID | None = Field(None, description="The query that this follows up.")
    workflow: Line = Field("", description="An installed workflow's name.")
    arguments: Arguments = Field({}, description="The workflow's own arguments.")


class Rerun(Input):
    """With neither field, or with no body, the options stay as they were."""

    web: bool = Field(False, description="Search the web this time.")
    no_search: bool = Field(False, description="Answer from the model's own knowledge this time, without any files.")


class Renaming(Input):
    title: Line = Field(description="Your own name for it. Empty: the question.")


class PlanAnswer(Input):
    """With neither field, or with no body, the plan is approved as it was proposed."""

    steps: list[EditedStep] | None = Field(None, max_length=MAX_STEPS, description="Replaces the proposed steps.")
    answer: str = Field("", max_length=2000, description="To the planner's question, or a remark to plan again with.")

    @field_validator("steps", mode="before", json_schema_input_type=list[EditedStep | str] | None)
    @classmethod
    def read_steps(cls, steps: Any) -> Any:
        return [as_step(step) for step in steps] if isinstance(steps, list) else steps

    def review(self) -> Review:
        return Review(steps=self.steps, answer=self.answer)


def as_step(step: Any) -> Any:
    """A title alone will do, and so will a step of the result's `plan`, sent back with its status."""
    if isinstance(step, dict):
        return {name: value for name, value in step.items() if name != "status"}
    return {"title": step} if isinstance(step, str) else step
