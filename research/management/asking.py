"""Reviewing a plan in a terminal."""

import re
import sys
from collections.abc import Callable
from typing import Any

from research.flow.review import MAX_STEPS, EditedStep, Review

HELP = "Press Enter to start. Or type `edit 2 TEXT`, `add TEXT`, `remove 2`, `quit`, or a remark to plan again with."
CHANGE = re.compile(r"(?i)(?:edit +(?P<edit>\d+)[:.]? +(?P<title>.+)|add:? +(?P<add>.+)|remove +(?P<remove>\d+)\.?)")
# Half a command is a slip. Taking it for a remark would pay for a new plan.
SLIP = re.compile(r"(?i)(?:edit|remove|add)[\s\d,.:]*")
REFUSALS = ("q", "quit", "exit", "stop", "cancel")
APPROVALS = ("", "y", "yes", "ok", "approve")


def ask_for_review(request: dict[str, Any], tell: Callable[[str], None]) -> Review | None:
    """None if the user declines, or the input ends before they have answered."""
    steps = [EditedStep(id=step["id"], title=step["title"]) for step in request["steps"]]
    choices, changed = dict(zip("abcdef", request["choices"], strict=False)), False
    if request["question"]:
        tell(
            "\n".join(
                [f"\nThe planner asks: {request['question']}", *(f"  {key}) {text}" for key, text in choices.items())]
            )
        )
    while True:
        tell("\n".join(["\nThe plan:", *(f"  {number}. {step.title}" for number, step in enumerate(steps, 1)), HELP]))
        if not (line := sys.stdin.readline()):
            return None
        line = line.strip()
        # To the planner's own question, "no" is an answer.
        if line.lower() in REFUSALS or (line.lower() in ("n", "no") and not request["question"]):
            return None
        if line.lower() in APPROVALS:
            return Review(steps=steps if changed else None)
        if change := CHANGE.fullmatch(line):
            problem = apply(change, steps)
            changed = changed or not problem
            tell(problem)
        elif not SLIP.fullmatch(line):
            return Review(steps=steps if changed else None, answer=choices.get(line.lower(), line)[:2000])


def apply(change: re.Match[str], steps: list[EditedStep]) -> str:
    """Returns what is wrong with the change, if anything is."""
    place = int(change["edit"] or change["remove"] or 1) - 1
    title = (change["title"] or change["add"] or "")[:400]
    if not 0 <= place < len(steps):
        return f"There is no step {place + 1}."
    if change["edit"]:
        steps[place] = EditedStep(id=steps[place].id, title=title)
    elif change["add"] and len(steps) < MAX_STEPS:
        steps.append(EditedStep(title=title))
    elif change["remove"] and len(steps) > 1:
        del steps[place]
    else:
        return f"A plan has 1 to {MAX_STEPS} steps."
    return ""
