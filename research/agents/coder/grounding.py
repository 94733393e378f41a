"""Keeps invented numbers out of calculations, whose output the check takes on trust."""

import ast
import re
from collections.abc import Iterator

from research.checks.rules import check_claim

NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?")
# Counting, rounding, per cent, and the units of time and size.
ORDINARY = {*range(13), 24, 52, 60, 100, 365, 1024, 3600, 8760, *(10**power for power in range(3, 13))}


def is_stated(value: float, text: str, language: str) -> bool:
    """Whether the text has this number, in any spelling and with any unit."""
    spelt = f"{value:f}".rstrip("0").rstrip(".")
    return any(
        check_claim(f"= {spelt}{unit}", [text], code, analysis=True).verdict != "unsupported"
        for code in dict.fromkeys(["en", language])
        for unit in ("", "%")
    )


def unexplained(code: str, known: str, language: str) -> list[float]:
    """Numbers typed into the code that are neither ordinary nor in the `known` text."""
    numbers = dict.fromkeys(number for number in literals(code) if number not in ORDINARY)
    return [number for number in numbers if not is_stated(number, known, language)]


def literals(code: str) -> Iterator[float]:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # The sandbox will say what is wrong with it.
    formats = {
        id(part)
        for node in nodes
        if isinstance(node, ast.FormattedValue) and node.format_spec
        for part in ast.walk(node.format_spec)
    }
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in formats:
            if isinstance(node.value, str):
                yield from numbers_in(node.value)
            elif isinstance(node.value, int | float) and abs(node.value) < 1e18:
                yield float(node.value)


def numbers_in(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in NUMBER.findall(text)]
