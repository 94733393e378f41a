"""Runs a coding agent's program to its end, under the warden."""

import asyncio
import json
from collections.abc import Callable
from contextlib import closing
from subprocess import PIPE, Popen

from research.messages import msg
from research.tools import warden
from research.tools.complaints import complaint_in
from research.workflows.coding.programs import Program, locate

# Of one line, and of all the lines that are no events.
LONGEST_LINE, MOST_RUBBISH = 30_000_000, 100_000


async def run_program(program: Program, prompt: str, tell: Callable[[str], None]) -> None:
    """Leaves a text or an error in `program.answer`. However it ends, nothing that it started goes on."""
    order, answer = program.order, program.answer
    (asked := program.scratch / "prompt.md").write_text(prompt, encoding="utf-8", errors="replace")
    model = ["--model", order.model] if order.model else []
    command = [locate(order.agent, program.env.get("PATH")), *program.arguments(), *model]
    with (program.scratch / "errors.log").open("w+b") as errors:
        # Not asyncio's kind, which kills the warden when it is cancelled, and would so leave the agent running.
        process = Popen(
            # Pi repeats its whole reply with every word of it, so the lines are bounded and not their sum.
            warden.watching(command, reads=str(asked), scratch=str(program.scratch), most_bytes=0),
            stdin=PIPE,
            stdout=PIPE,
            stderr=errors,
            cwd=program.folder,
            env=program.env,
            start_new_session=True,
        )
        assert process.stdin
        try:
            lines, loop = asyncio.StreamReader(LONGEST_LINE), asyncio.get_running_loop()
            pipe, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), process.stdout)
            with closing(pipe):
                rubbish = await listen(lines, program, tell)
        finally:
            process.stdin.close()
            await asyncio.to_thread(process.wait)
        if answer.text is None and not answer.error:
            printed = rubbish and msg("It printed something other than its events: %(line)s", line=rubbish)
            answer.error = printed or complaint_in(errors, program.masked) or msg("It ended without a reply.")


async def listen(lines: asyncio.StreamReader, program: Program, tell: Callable[[str], None]) -> str:
    """Returns the first line that was no event. A few do no harm, since a wrapper may print a greeting."""
    rubbish = bytearray()
    while len(rubbish) < MOST_RUBBISH:
        try:
            if not (line := await lines.readline()):
                break
        except ValueError:
            program.answer.error = msg("It sent more than the limit of %(limit)s MB.", limit=LONGEST_LINE // 10**6)
            break
        try:
            deeds = list(program.hear({**json.loads(line)}))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            rubbish += line[:MOST_RUBBISH]
        else:
            for deed in deeds:
                tell(f"{program.title}: {program.quoted(deed)}")
    return program.quoted(rubbish.strip().partition(b"\n")[0].decode(errors="replace"))
