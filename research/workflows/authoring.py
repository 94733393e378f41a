"""Has the model write a workflow from the guide."""

import re
from dataclasses import dataclass
from pathlib import Path

from research.agents.common.prompting import prompt
from research.flow.calls import Request
from research.flow.run import Run
from research.llm.types import Reply, UnusableReply
from research.reading.text import clean
from research.workflows.coding.calls import CodingCalls
from research.workflows.coding.orders import Order
from research.workflows.faults import BadWorkflow
from research.workflows.inspection import inspect_module

FENCED = re.compile(r"^(`{3,})[ \t]*(?:python3?|py)?[ \t]*\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL | re.IGNORECASE)
# From this heading on, the page is for operators.
END_OF_GUIDE = "\n## Running and installing\n"


@dataclass(frozen=True)
class Drafted:
    source: str
    warnings: list[str]


def guide_in(page: str) -> str:
    return page.partition(END_OF_GUIDE)[0]


async def draft_workflow(run: Run, page: str) -> Drafted:
    """The run's question is the description. Raises `UnusableReply` if the module is still wrong after one repair."""
    asked = prompt(run, "create_workflow", guide=guide_in(page))
    calls = CodingCalls(run, Order(run.options.agent, Path.cwd())) if run.options.agent else run.calls
    return await calls.ask(Request("create_workflow", "coder", asked, 3000), read_module)


def read_module(reply: Reply) -> Drafted:
    if reply.cut_short:
        raise UnusableReply("The module was cut short before its end.")
    text = clean(reply.text)
    source = max((block for _, block in FENCED.findall(text)), key=len, default=text).strip() + "\n"
    try:
        return Drafted(source, inspect_module(source))
    except BadWorkflow as error:
        raise UnusableReply(f"In {error}") from error
