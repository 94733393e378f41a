"""A user's answer to a plan that waits for review. Cheap to import."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from research.reading.text import clean

MAX_STEPS, MAX_QUERIES, LONGEST = 12, 4, 400

# Cleaned first, or a title of control characters would pass here and be empty once it is stored.
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST),
    BeforeValidator(lambda given: clean(given) if isinstance(given, str) else given),
]


class EditedStep(BaseModel, extra="forbid"):
    title: Text
    # The proposed step that this was; a new step has none.
    id: str | None = Field(None, max_length=20)
    # Without searches of its own, a step keeps those proposed under the same title, or else its title is searched.
    queries: list[Text] = Field([], max_length=MAX_QUERIES)


class Review(BaseModel, extra="forbid"):
    """With neither field, the plan is approved as it was proposed."""

    steps: list[EditedStep] | None = Field(None, max_length=MAX_STEPS)
    # To the planner's question, or any remark that it should plan again with. It is shown the steps too.
    answer: str = Field("", max_length=2000)

    def of(self, shown: list[dict[str, Any]]) -> "Review":
        """With the steps that were shown spelt out, so that they run even if an upgrade makes the plan anew."""
        if self.steps is not None:
            return self
        steps = [
            EditedStep(
                id=step["id"],
                title=step["title"][:LONGEST],
                queries=[query[:LONGEST] for query in step["queries"] if query.strip()][:MAX_QUERIES],
            )
            for step in shown
        ]
        return Review(steps=steps, answer=self.answer)
