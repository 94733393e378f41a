"""Which of a server's tools to call next. The reader chooses, and without it the plan's searches are made."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from research.agents.common.dossier import interleave
from research.agents.common.plans import Plan
from research.agents.common.prompting import as_data, prompt, room_for
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.tools.results import Returned, data_in
from research.tools.servers import Server, ServerError, Tool

CALLS_A_ROUND = 4
TOOLS_SHOWN = 30
# In characters: of a tool's description and of its schema, and of a result that the next calls are chosen by.
LONGEST_DESCRIPTION, LONGEST_SCHEMA, LATEST_RESULT, EARLIER_RESULT = 500, 1200, 12_000, 2000
SEARCH_PARAMETER = re.compile(r"q|.*query|question|keywords?|(search_?)?terms?|search|topic", re.IGNORECASE)
SEARCH_TOOL = re.compile(r"search|find|look_?up", re.IGNORECASE)


class Call(BaseModel):
    tool: str
    arguments: dict[str, Any]


class ProposedCall(BaseModel):
    tool: str
    # A strict schema cannot hold an object of any shape. A model that sends one all the same is understood.
    arguments: Annotated[str, BeforeValidator(lambda given: given if isinstance(given, str) else json.dumps(given))]


class Proposal(BaseModel):
    calls: list[ProposedCall]


Made = Sequence[tuple[Call, Returned]]


async def next_calls(run: Run, plan: Plan, server: Server, tools: list[Tool], made: Made, left: int) -> list[Call]:
    """A weak model may choose none, so before the first call that is not taken at its word."""
    calls = await chosen_calls(run, plan, server, tools, made, left) if run.has_model else None
    if calls is None or not (calls or made):
        plain = fetches(tools, made) if made else searches(plan, tools)
        if run.has_model and calls is None and not (plain or made):
            raise ServerError(msg("The model gave no usable call of its tools, and it has no plain search."))
        calls = plain
    new = {call.model_dump_json(): call for call in calls if all(call != earlier for earlier, _ in made)}
    return list(new.values())[:CALLS_A_ROUND]


async def chosen_calls(
    run: Run, plan: Plan, server: Server, tools: list[Tool], made: Made, left: int
) -> list[Call] | None:
    """It sees no file and no other server's results, so none of their text can go to this one."""
    room = min(LATEST_RESULT, await room_for(run, "reader"))
    results = [
        outcome(call, got, room if age < CALLS_A_ROUND else min(room, EARLIER_RESULT))
        for age, (call, got) in enumerate(reversed(made))
    ]
    # In a small window the last are left out, and those should not be all of either kind.
    items = interleave([list(map(describe, likeliest(run, tools))), results])
    steps = [step.title for step in plan.steps]
    asked = prompt(run, "consult", items=items, server=as_data(server.name), steps=steps, most=CALLS_A_ROUND, left=left)
    key, longest = f"tools/{server.digest[:16]}/{left}", {"calls": CALLS_A_ROUND}
    names = {tool.name for tool in tools}

    def vet(proposal: Proposal) -> None:
        for call in proposal.calls:
            if call.tool not in names or not isinstance(data_in(call.arguments or "{}"), dict):
                raise UnusableReply(
                    msg("Each call needs one of the tools shown, and arguments that are a JSON object.")
                )

    try:
        request = Request(key, "reader", asked, 600, tolerate="outage", gathering=True, longest=longest)
        proposal = await run.calls.decide(request, Proposal, vet)
    except UnusableReply as problem:
        run.progress.log(
            msg("The model could not choose among the tools of “%(name)s”. %(cause)s", name=server.name, cause=problem)
        )
        return None
    return [Call(tool=call.tool, arguments=json.loads(call.arguments or "{}")) for call in proposal.calls]


def likeliest(run: Run, tools: list[Tool]) -> list[Tool]:
    if len(tools) <= TOOLS_SHOWN:
        return tools
    passages = [Passage(tool.name, 0, 0, f"{tool.name} {tool.description}".replace("_", " ")) for tool in tools]
    ranked = [passage.source for _, passage in rank(f"search read {run.question}", passages, run.language)]
    by_name = {tool.name: tool for tool in tools}
    return [by_name[name] for name in dict.fromkeys([*ranked, *by_name])][:TOOLS_SHOWN]


def describe(tool: Tool) -> str:
    schema = {name: value for name, value in tool.parameters.items() if name not in ("$schema", "type", "title")}
    about = as_data(tool.description)[:LONGEST_DESCRIPTION]
    return f"Tool: {as_data(tool.name)}: {about}\nArguments: {as_json(schema)[:LONGEST_SCHEMA]}"


def outcome(call: Call, got: Returned, most: int) -> str:
    text = as_data(f"(failed) {got.error}" if got.error else "\n".join(got.texts).replace("\n", " ¶ "))
    rest = " (cut short here, but kept for the analyst)" * (len(text) > most)
    return f"Called: {as_data(call.tool)} {as_json(call.arguments)}\nResult: {text[:most]}{rest}"


def as_json(value: object) -> str:
    return as_data(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def searches(plan: Plan, tools: list[Tool]) -> list[Call]:
    """A `query` that may write, such as one in SQL, is never called on a guess."""
    queries = interleave([step.queries or [step.title] for step in plan.steps])
    searching = [(tool, name) for tool in tools if (name := search_parameter(tool))]
    safe = [(tool, name) for tool, name in searching if tool.read_only or SEARCH_TOOL.search(tool.name)]
    return [Call(tool=tool.name, arguments={name: query}) for query in queries for tool, name in safe]


def search_parameter(tool: Tool) -> str:
    """Of a tool that needs nothing but words to search for."""
    properties, required = tool.parameters.get("properties") or {}, tool.parameters.get("required") or []
    for name, schema in properties.items():
        is_text = isinstance(schema, dict) and schema.get("type", "string") == "string" and "enum" not in schema
        is_search = SEARCH_PARAMETER.fullmatch(name) or (SEARCH_TOOL.search(tool.name) and name in required)
        if is_text and is_search and required in ([], [name]):
            return str(name)
    return ""


def fetches(tools: list[Tool], made: Made) -> list[Call]:
    """Servers that are made for research assistants have a `search` that gives ids, and a `fetch` that takes one."""
    if not any(tool.name == "fetch" and tool.parameters.get("required") == ["id"] for tool in tools):
        return []
    found = [data_in(text) for call, got in made if call.tool == "search" for text in got.texts]
    lists = [data.get("results") if isinstance(data, dict) else data for data in found]
    hits = interleave([hits for hits in lists if isinstance(hits, list)])
    return [Call(tool="fetch", arguments={"id": hit["id"]}) for hit in hits if isinstance(hit, dict) and "id" in hit]
