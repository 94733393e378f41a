"""A workflow's own model call."""

import hashlib
import json
from collections.abc import Iterable
from typing import TypeVar, overload

from pydantic import BaseModel

from research.flow.calls import Request
from research.llm.types import Reply, UnusableReply
from research.messages import msg
from research.reading.text import clean
from research.workflows.session import current
from research.workflows.values import Passage

M = TypeVar("M", bound=BaseModel)


@overload
async def agent(prompt: str, *, passages: Iterable[Passage] = (), max_tokens: int = 2000) -> str: ...
@overload
async def agent(prompt: str, returns: type[M], *, passages: Iterable[Passage] = (), max_tokens: int = 2000) -> M: ...
async def agent(
    prompt: str, returns: type[BaseModel] | None = None, *, passages: Iterable[Passage] = (), max_tokens: int = 2000
) -> str | BaseModel:
    """Asks the model, durably and within the run's budget, for text or for an instance of `returns`.

    An unusable reply is sent back once. Passages are shown with their ids; the last are left out if room is short.
    """
    from research.agents.common import prompting

    session, given = current(), list(passages)
    if not (returns is None or (isinstance(returns, type) and issubclass(returns, BaseModel))):
        session.refuse("agent() returns text or a pydantic model. Put a list or number in a model's field.")
    if not all(isinstance(passage, Passage) and passage.id in session.passages for passage in given):
        session.refuse("agent() takes as `passages` only those from research(), calculate() or a report.")
    shelf = prompting.Shelf(session.run, {passage.id: session.passages[passage.id] for passage in given})
    shape = json.dumps(returns.model_json_schema(), ensure_ascii=False) if returns else ""
    asked = prompting.prompt(session.run, "agent", shelf, text=prompt, shape=shape)
    # Made of what is asked, so that it does not matter which of two parallel calls comes first.
    what = json.dumps([str(prompt), shape, list(shelf.by_id), max_tokens])
    request = Request(f"agent/{hashlib.sha256(what.encode()).hexdigest()[:12]}", "reporter", asked, max_tokens)
    try:
        return await (
            session.run.calls.decide(request, returns) if returns else session.run.calls.ask(request, whole_text)
        )
    except UnusableReply as problem:
        session.unanswered.append(request.key)
        raise UnusableReply(msg("agent() got no usable answer. %(cause)s", cause=problem)) from problem


def whole_text(reply: Reply) -> str:
    if reply.cut_short:
        raise UnusableReply(msg("The reply was cut short before its end."))
    if not (text := clean(reply.text).strip()):
        raise UnusableReply(msg("The reply was empty."))
    return text
