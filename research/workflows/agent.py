"""A workflow's own model call."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from typing import TypedDict, TypeVar, Unpack, overload

from pydantic import BaseModel

from research.flow.calls import Request
from research.llm.types import Reply, UnusableReply
from research.messages import msg
from research.reading.text import clean
from research.workflows.coding.ordering import Place, order_for
from research.workflows.coding.orders import Sandbox
from research.workflows.session import WITHIN, current
from research.workflows.values import Passage

M = TypeVar("M", bound=BaseModel)


class Asking(TypedDict, total=False):
    passages: Iterable[Passage]
    max_tokens: int
    cwd: Place | None
    model: str
    sandbox: Sandbox
    writable: Iterable[Place]
    env: Mapping[str, str] | None


@overload
async def agent(prompt: str, **asking: Unpack[Asking]) -> str: ...
@overload
async def agent(prompt: str, returns: type[M], **asking: Unpack[Asking]) -> M: ...
async def agent(
    prompt: str,
    returns: type[BaseModel] | None = None,
    *,
    passages: Iterable[Passage] = (),
    max_tokens: int = 2000,
    cwd: Place | None = None,
    model: str = "",
    sandbox: Sandbox = "read-only",
    writable: Iterable[Place] = (),
    env: Mapping[str, str] | None = None,
) -> str | BaseModel:
    """Asks the model, durably and within the run's budget, for text or for an instance of `returns`.

    An unusable reply is sent back once. Passages are shown with their ids; the last are left out if room is short.
    The arguments from `cwd` on are for a coding agent.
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
    calls = session.run.calls
    if order := await order_for(session, cwd, model, sandbox, writable, env or {}):
        from research.workflows.coding.calls import CodingCalls

        calls = CodingCalls(session.run, order, session.places)
        # Files change, so a second call is made anew. Each step counts its own, since a resumed run may skip it.
        what += json.dumps([astuple(order), WITHIN.get()], default=str)
        session.asked[what] += 1
        what += str(session.asked[what])
    request = Request(f"agent/{hashlib.sha256(what.encode()).hexdigest()[:12]}", "reporter", asked, max_tokens)
    try:
        return await (calls.decide(request, returns) if returns else calls.ask(request, whole_text))
    except UnusableReply as problem:
        session.unanswered.append(request.key)
        raise UnusableReply(msg("agent() got no usable answer. %(cause)s", cause=problem)) from problem


def whole_text(reply: Reply) -> str:
    if reply.cut_short:
        raise UnusableReply(msg("The reply was cut short before its end."))
    if not (text := clean(reply.text).strip()):
        raise UnusableReply(msg("The reply was empty."))
    return text
