"""Workflow modules for tests, and the scripted model's part in a workflow's own `agent` calls."""

import re
import textwrap
from pathlib import Path

from tests.doubles.analyst import sentences

DOCS = Path(__file__).parents[2] / "docs"
HEAD = """from deertrail import *
import asyncio, sys, pydantic
META = {"name": "trial", "description": "A trial.", "phases": ["One", "Two"]}
async def run(question):
"""


def module(body):
    """The body begins on line 5."""
    return HEAD + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ") + "\n"


def examples(page, language):
    """`page` is a name in the manual, or a whole path."""
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)


def about(prompt, *words):
    return next((one for cited in sentences(prompt) for one in cited if all(word in one for word in words)), "")


def helper(prompt):
    """Answers the prompts of the shipped and documented workflows."""
    if "newcomer asks" in prompt:
        return {"questions": ["What did Marrow Bay cost?", "Does Marrow Bay harm eel numbers?", "Who runs it?"]}
    if "Name the things to compare" in prompt:
        return {"title": "Two stations", "items": ["Marrow Bay", "Gull Point"], "criteria": ["Power", "Staff"]}
    if item := re.search(r"one cell about (.*) for each", prompt):
        figure = re.search(r"(\d+ megawatts).*(\[p\d+\])", about(prompt, item[1], "megawatts"))
        return {
            "cells": [{"criterion": "staff", "text": ""}, {"criterion": "power", "text": " ".join(figure.groups())}]
        }
    if "Outline, without" in prompt:
        return {"title": "A post", "sections": [{"heading": name, "passages": []} for name in ("Cost", "Eels")]}
    if "Draft the section" in prompt:
        return "As we all know: " + about(prompt, "eel" if "“Eels”" in prompt else "620")
    if "Edit this" in prompt:
        return prompt.rpartition("As we all know: ")[2]
    if "Answer in two sentences" in prompt:
        return about(prompt, "eel" if "harm eel" in prompt else "620")
    return about(prompt, "240") or sentences(prompt)[0][0]
