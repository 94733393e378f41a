"""What the tools take, and the lists that they give. An assistant reads these descriptions."""

from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field

from research.flow.options import DepthName
from research.search.types import Freshness
from research.web.api.inputs import Id, Input, Line, Lines
from research.web.api.outputs import Status

PAGE_ITEMS = 15

Number = Annotated[int, Field(ge=1, le=10**6)]


class Waiting(Input):
    # Clients give up after a minute.
    wait: float = Field(15, ge=0, le=50, description="Seconds to wait for the run to end.")


class Text(Input):
    name: Line = Field(min_length=1, description="A file name, such as notes.md.")
    text: str


class AboutFiles(Waiting):
    files: list[Id] = Field([], description="Ids from search_library.")
    library: bool = Field(False, description="Use the user's whole library.")
    collections: Lines = Field([], description="Shared collections to use, by name.")
    folder: Line = Field("", description="Of the library and collections, only this folder.")
    texts: list[Text] = Field([], description="Documents that you have at hand.")
    language: Line = Field("", description="Of the answer, such as de. Empty: the question's own.")
    fresh: bool = Field(False, description="Skip the caches.")


class Research(AboutFiles):
    question: str
    depth: DepthName = Field("standard", description="quick takes about a minute. Deeper takes longer, and costs more.")
    web: bool = Field(False, description="With files, search the web too. Without any, it always is.")
    when: Freshness | None = Field(None, description="Only pages this recent.")
    allow_domains: Lines = Field([], description="Search only these sites.")
    deny_domains: Lines = Field([], description="Never use these sites.")
    servers: Lines | None = Field(None, description="Ask only these of the portal's own MCP sources.")
    parent: UUID | None = Field(None, description="The id of a report that this follows up.")


class MakeGrid(AboutFiles):
    columns: list[str] = Field(
        min_length=1, description="Questions to put to each file. One may end in [yes/no], [number], [date] or [A | B]."
    )
    question: str = Field("", description="What the grid is for. It is also its title.")
    depth: DepthName = Field("standard", description="Deeper pays for reading more text.")


class CheckText(Waiting):
    text: str = Field(description="Markdown with its links or numbered references, or the address of a report.")
    sources: list[Text] = Field([], description="What it rests on, where that is not on the web.")


class GetReport(Waiting):
    id: str
    page: Number = 1


class SearchLibrary(Input):
    query: Line = Field("", description="Words that stand together in a file. Empty lists the files.")
    collection: Line = Field("", description="A shared collection's name. Empty: the user's own library.")
    page: Number = 1


class ListHistory(Input):
    search: Line = Field("", description="Words of a question or of its report.")
    status: Status | None = None
    page: Number = 1


class Listing(BaseModel):
    count: int = Field(description="On all pages together.")
    next_page: int | None = None


class FoundFile(BaseModel):
    id: int
    name: str
    excerpt: str | None = None
    page: int | None = None


class FoundFiles(Listing):
    items: list[FoundFile]
    not_searched: int = Field(description="Files that are not indexed yet, or could not be read.")
    collections: list[str] = Field(description="The shared ones that the user can search too.")


class PastQuery(BaseModel):
    id: UUID
    title: str
    status: Status
    created: str


class History(Listing):
    items: list[PastQuery]
