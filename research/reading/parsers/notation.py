"""Raised and lowered text, and the numbers of lists, written so that they keep their meaning."""

import re

RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
FIGURES = re.compile(r"[\d+\-−–=()]+")
ENDING = re.compile(r"st|nd|rd|th|e|er|re|ème|o|a|TM|\W+")
ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def raised(before: str, text: str) -> str:
    if ENDING.fullmatch(text) and not FIGURES.fullmatch(text):
        return text
    if FIGURES.fullmatch(text) and not (before[-1:].isdigit() and re.fullmatch(r"[-−–]?\d+", text)):
        return text.translate(RAISED)
    return f"^{text}" if re.fullmatch(r"[-−–]?[\w.]+", text) else f"^({text})"


def lowered(text: str) -> str:
    return text.translate(LOWERED) if FIGURES.fullmatch(text) else f"_{text}"


def numeral(number: int, kind: str) -> str:
    """`kind` is how the list begins: "1", "a", "A", "i" or "I"."""
    if kind in ("a", "A") and 0 < number < 400:
        return chr(ord(kind) + (number - 1) % 26) * ((number + 25) // 26)
    if kind not in ("i", "I") or not 0 < number < 400:
        return str(number)
    letters = ""
    for letter, value in ROMAN:
        count, number = divmod(number, value)
        letters += letter * count
    return letters if kind == "i" else letters.upper()
