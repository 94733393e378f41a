"""The sweep: the reader goes through passages once, in windows side by side, for all of the plan's steps together."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.prompting import Shelf, prompt, size_of
from research.evidence.sources import Passage
from research.flow.calls import Request
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import counted, msg

# In tokens. Models overlook more in a longer window.
LARGEST_WINDOW = 24_000
# A file starts a window of its own once there is this much in the last, so that it cannot sway how others are read.
OWN_WINDOW = 3000
TOKENS_AN_ID = 6


class Kept(BaseModel):
    passages: list[str]


def windows_of(units: Sequence[list[Passage]], room: int, calls: int) -> Iterator[list[Passage]]:
    """A unit is parted only if no window could hold it."""
    sizes = [size_of(unit) for unit in units]
    enough = max(OWN_WINDOW, 2 * sum(sizes) // max(calls, 1))
    window: list[Passage] = []
    filled = 0
    for unit, size in zip(units, sizes, strict=True):
        for part, tokens in [(unit, size)] if size <= room else [([one], size_of([one])) for one in unit]:
            if window and (filled + tokens > room or (part[0].source != window[-1].source and filled >= enough)):
                yield window
                window, filled = [], 0
            window += part
            filled += tokens
    if window:
        yield window


async def sweep(run: Run, key: str, dossier: Dossier, windows: list[list[Passage]]) -> list[Passage]:
    """What the reader kept: the best of each window, then the second best of each, and so on."""
    steps = [step.title for step in dossier.plan.steps if step.title not in run.question]
    done = 0

    async def read(number: int, window: list[Passage]) -> list[Passage]:
        nonlocal done
        kept: list[Passage] = []
        # A window turns out smaller than we were told, if the server says so only when it overflows.
        while window:
            shelf = Shelf(run, window, as_written=True)
            asked, most = prompt(run, "sweep", shelf, steps=steps), len(window)
            request = Request(
                f"{key}/{number}",
                "reader",
                asked,
                100 + TOKENS_AN_ID * most,
                tolerate="outage",
                gathering=True,
                longest={"passages": most},
            )
            try:
                kept += shelf.pick((await run.calls.decide(request, Kept)).passages)
            except UnusableReply as problem:
                run.progress.fall_back("short_reader", msg("read a part of the files"), problem)
                break
            dossier.swept.update(window[: shelf.shown])
            window = window[max(1, shelf.shown) :]
        done += 1
        run.progress.log(
            counted("Read %(done)s of %(count)s part", "Read %(done)s of %(count)s parts", len(windows), done=done)
        )
        return kept

    return interleave(results(await parallel(read(number, window) for number, window in enumerate(windows, 1))))
