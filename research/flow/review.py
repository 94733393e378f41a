"""A user's answer to a plan that waits for review. Cheap to import."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

MAX_STEPS = 12

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=400)]


class EditedStep(BaseModel, extra="forbid"):
    title: Text
    # The proposed step that this was; a new step has none.
    id: str | None = Field(None, max_length=20)
    # Without searches of its own, a step keeps those proposed under the same title, or else its title is searched.
    queries: list[Text] = Field([], max_length=4)


class Review(BaseModel, extra="forbid"):
    """With neither field, the plan is approved as it was proposed."""

    steps: list[EditedStep] | None = Field(None, max_length=MAX_STEPS)
    # To the planner's question, or any remark that it should plan again with.
    answer: str = Field("", max_length=2000)
