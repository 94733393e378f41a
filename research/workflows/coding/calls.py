"""A coding agent in a model's place: its calls are durable steps, within the run's budget, with one repair."""

import asyncio
import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from research.flow.budget import Share, describe, describe_minutes
from research.flow.calls import Calls, Outcome, Request
from research.flow.run import Run
from research.llm.types import CallRecord, Message, Reply
from research.messages import msg
from research.workflows.coding.orders import AgentError, Order
from research.workflows.coding.process import run_program
from research.workflows.coding.programs import PROGRAMS, Program

PLAIN_VARIABLES = ("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER")
# The tokens of a prompt, which leaves any of the agents room for what it reads.
ROOM = 80_000
REPAIRING = "The work is done, so change nothing."


class CodingCalls(Calls):
    def __init__(self, run: Run, order: Order, places: asyncio.Semaphore | None = None) -> None:
        super().__init__(run, run.services.model, run.steps, run.budget, run.progress)
        self.order, self.kind, self.places = order, PROGRAMS[order.agent], places or asyncio.Semaphore()
        names = (*PLAIN_VARIABLES, *self.kind.own_variables, *self.settings.agents.variables)
        self.env = {**{name: os.environ[name] for name in names if name in os.environ}, **order.env}
        self.working: asyncio.Task[object] | None = None

    @property
    def available(self) -> bool:
        return True

    async def complete(self, request: Request) -> Reply:
        try:
            return await super().complete(request)
        except asyncio.CancelledError:
            # A step outlives a caller that gives up, but an agent must not go on changing files.
            if self.working and self.working.cancel():
                await asyncio.wait([self.working])
            raise

    async def attempt(self, request: Request) -> Outcome:
        self.working, share = asyncio.current_task(), Share(self.budget, gathering=False)
        try:
            async with self.places:
                if obstacle := share.obstacle(1, beside_others=True):
                    return Outcome(problem=describe(obstacle), cause="budget")
                share.hold(0)
                with TemporaryDirectory(prefix="deertrail-agent-", ignore_cleanup_errors=True) as scratch:
                    return Outcome(reply=await self.work(request, Path(scratch).resolve(), share.seconds_left))
        finally:
            self.working = None
            share.release()

    async def work(self, request: Request, scratch: Path, seconds: float) -> Reply:
        messages, began = request.prompt(ROOM), time.monotonic()
        program = self.program_for(request, messages, scratch)
        answer = program.answer
        try:
            async with asyncio.timeout(seconds):
                await run_program(program, as_one(messages), self.progress.log)
        except TimeoutError:
            ceiling = describe_minutes(self.budget.ceilings)
            answer.error = msg("It was still at work at the run's ceiling of %(ceiling)s.", ceiling=ceiling)
        finally:
            text, error = program.masked(answer.text or ""), answer.error
            if answer.text is not None or answer.prompt_tokens:
                name = f"{self.order.agent} {self.order.model}".strip()
                used = (answer.prompt_tokens, answer.completion_tokens, answer.cost_usd, time.monotonic() - began)
                self.record(CallRecord(request.role, name, messages, text, *used, error))
        if error:
            raise AgentError(msg("%(agent)s gave no answer. %(cause)s", agent=program.title, cause=error))
        return Reply(text=text, cut_short=answer.cut_short, room=ROOM)

    def program_for(self, request: Request, messages: list[Message], scratch: Path) -> Program:
        order = replace(self.order, sandbox="read-only", writable=()) if is_repair(messages) else self.order
        (empty := scratch / "work").mkdir()
        hidden = [path for path in self.settings.agents.hidden if path.is_file() or path.is_dir()]
        dollars = self.budget.ceilings.cost_usd - self.budget.charged.cost_usd
        return self.kind(order, order.folder or empty, scratch, hidden, self.env, request.schema, dollars)


def is_repair(messages: list[Message]) -> bool:
    return any(message["role"] == "assistant" for message in messages)


def as_one(messages: list[Message]) -> str:
    parts = ["You replied:\n" * (message["role"] == "assistant") + message["content"] for message in messages]
    return "\n\n".join([*parts, *[REPAIRING] * is_repair(messages)])
