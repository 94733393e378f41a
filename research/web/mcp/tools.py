"""What an assistant can do. Each tool is the API's own work, with the same access and quotas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from pydantic import BaseModel

from research.library.collections import collections_of, keeper_named
from research.library.documents import Upload
from research.library.index.search import Search
from research.library.index.words import state_of
from research.library.scopes import Narrowing, files_in, scope_of
from research.runs.factchecks import checking
from research.runs.history import matching_closely
from research.runs.submit import Submitted, submit
from research.web.access import history_of, readable_query
from research.web.api.inputs import Question
from research.web.api.submitting import submit_question
from research.web.mcp import shapes
from research.web.mcp.pages import LONGEST_LINE, Page, shortened
from research.web.mcp.shapes import PAGE_ITEMS


@dataclass(frozen=True)
class Tool:
    """`work` gives what the tool `gives`, or else the run whose page that will be. Its docstring describes the tool."""

    work: Callable[[User, Any], BaseModel | Submitted]
    takes: type[BaseModel]
    gives: type[BaseModel]
    read_only: bool = False


def research(user: User, asked: shapes.Research) -> Submitted:
    """Researches a question on the web, or in the user's files, and writes a report in which every sentence has its
    quotes and a verdict. It costs the user money and may take minutes: if the status is queued or running, go on with
    get_report and the id."""
    return start(user, asked)


def make_grid(user: User, asked: shapes.MakeGrid) -> Submitted:
    """Puts the same questions to each of many files: a row for each file, a column for each question, and every cell
    cited and checked. It costs the user money. If the status is queued or running, go on with get_report."""
    return start(user, asked, question=asked.question or asked.columns[0])


def check_text(user: User, asked: shapes.CheckText) -> Submitted:
    """Checks each cited sentence of a text against the page that it links to, or against the sources given with it,
    and names facts that cite nothing. It costs the user money. If it is queued or running, go on with get_report."""
    return submit(checking(user, asked.text, [upload_of(source.name, source.text) for source in asked.sources]))


def get_report(user: User, asked: shapes.GetReport) -> Submitted:
    """A page of a report, grid or check, or how its run stands. It costs nothing."""
    return Submitted(readable_query(user, asked.id))


def search_library(user: User, asked: shapes.SearchLibrary) -> shapes.FoundFiles:
    """Finds the user's files by their words, the best first, each with an excerpt. It costs nothing."""
    files = files_in(user, scope_of(keeper_named(user, asked.collection), Narrowing()))
    if asked.query:
        found, state = Search(files, asked.query), state_of(files)
        count, missed = found.count(), state.waiting + state.failed
        items = [
            shapes.FoundFile(
                id=hit.file.pk, name=hit.file.name, page=hit.page, excerpt="".join(t for t, _ in hit.excerpt)
            )
            for hit in found[places(asked.page)]
        ]
    else:
        count, missed = files.count(), 0
        items = [shapes.FoundFile(id=file.pk, name=file.name) for file in files[places(asked.page)]]
    shared = [collection.name for collection in collections_of(user)[:50]]
    return shapes.FoundFiles(items=items, not_searched=missed, collections=shared, **paging(asked.page, count))


def list_history(user: User, asked: shapes.ListHistory) -> shapes.History:
    """The user's earlier questions, the newest first. Reading one of them again costs nothing."""
    queries = matching_closely(history_of(user), asked.search, user)
    queries = queries.filter(status=asked.status) if asked.status else queries
    items = [
        shapes.PastQuery(
            id=one.pk, title=shortened(str(one), LONGEST_LINE), status=one.status, created=one.created.isoformat()
        )
        for one in queries[places(asked.page)]
    ]
    return shapes.History(items=items, **paging(asked.page, queries.count()))


def start(user: User, asked: shapes.AboutFiles, **more: str) -> Submitted:
    question = Question.model_validate(asked.model_dump(exclude={"texts", "wait"}, exclude_unset=True) | more)
    return submit_question(user, question, [upload_of(text.name, text.text) for text in asked.texts])


def upload_of(name: str, text: str) -> Upload:
    # The mark says that it is UTF-8, however short it is.
    data = text.encode("utf-8-sig", errors="replace")
    return Upload(name, len(data), lambda: data)


def places(page: int) -> slice:
    return slice((page - 1) * PAGE_ITEMS, page * PAGE_ITEMS)


def paging(page: int, count: int) -> dict[str, Any]:
    return {"count": count, "next_page": page + 1 if page * PAGE_ITEMS < count else None}


TOOLS = {
    tool.work.__name__: tool
    for tool in (
        Tool(research, shapes.Research, Page),
        Tool(get_report, shapes.GetReport, Page, read_only=True),
        Tool(search_library, shapes.SearchLibrary, shapes.FoundFiles, read_only=True),
        Tool(make_grid, shapes.MakeGrid, Page),
        Tool(check_text, shapes.CheckText, Page),
        Tool(list_history, shapes.ListHistory, shapes.History, read_only=True),
    )
}
