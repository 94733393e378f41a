"""Which coding agent serves a workflow's `agent()`, and with what."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import get_args

from research.flow.options import Options
from research.messages import msg
from research.workflows.coding.orders import Order, Sandbox
from research.workflows.faults import BadWorkflow
from research.workflows.session import Session

Place = str | os.PathLike[str]


def check_agent(options: Options, *, from_command: bool) -> None:
    """The portal starts only an agent that an installed workflow names, also when it repeats a command's query."""
    if options.agent and not from_command:
        raise BadWorkflow(msg("This question was put to a coding agent, which only the command line can start."))


async def order_for(
    session: Session, cwd: Place | None, model: str, sandbox: Sandbox, writable: Iterable[Place], env: Mapping[str, str]
) -> Order | None:
    """None if the model serves the call."""
    run = session.run
    others = [writable] if isinstance(writable, str | os.PathLike) else list(writable)
    if not (agent := session.agent):
        if cwd or model or others or env or sandbox != "read-only":
            session.refuse("cwd, model, sandbox, writable and env are for a coding agent. Name one with --agent.")
        return None
    if sandbox not in get_args(Sandbox):
        session.refuse(f"There is no sandbox {sandbox!r}. Choose from {', '.join(get_args(Sandbox))}.")
    if others and sandbox == "read-only":
        session.refuse('`writable` needs sandbox="workspace-write", which lets the agent write in `cwd` too.')
    if not all(isinstance(text, str) and "\0" not in text for text in (model, *env, *env.values())):
        session.refuse("`model` must be text, and so must the names and values in `env`.")
    # A step, so that --resume works from any folder. A worker's own folder is none of a user's business.
    start = await run.step("coding/folder", lambda: os.getcwd() if run.services.from_command else "")

    def found(place: Place, beside: Path | str) -> Path:
        if not (path := Path(beside, Path(place).expanduser()).resolve()).is_dir():
            session.refuse(f"agent() was given the folder {path}, which does not exist.")
        return path

    folder = found(cwd or ".", start) if cwd or start else None
    return Order(agent, folder, model, sandbox, tuple(found(place, start) for place in others), dict(env))
