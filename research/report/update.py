"""What a watch found on running a question again. It leads the report."""

from datetime import date
from typing import Literal

from pydantic import BaseModel


class Change(BaseModel):
    """`before` and `after` are the source's own words."""

    kind: Literal["new", "changed", "gone"]
    before: str | None = None
    after: str | None = None
    title: str
    # A file has none.
    url: str | None = None


class Update(BaseModel):
    # The day of the report that it was compared with.
    since: date | None = None
    changes: list[Change] = []
    # The titles of cited sources that could not be read this time. Their earlier passages stand.
    not_reached: list[str] = []
    withheld: int = 0

    def without_files(self) -> "Update":
        """For all but the owner: a file's sentence may hold more than the report says, or what it no longer says."""
        changes = [change for change in self.changes if change.url]
        return self.model_copy(update={"changes": changes, "withheld": len(self.changes) - len(changes)})
