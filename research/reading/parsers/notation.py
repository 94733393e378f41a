"""Raised and lowered text, and the numbers of lists, written so that they keep their meaning."""

import re

BLACKED_OUT = "[Blacked out]"
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
PRICE = re.compile(r"[$€£¥] ?\d[\d,]*\.?$")
ON_THE_LINE = re.compile(r"st|nd|rd|th|er|re|ème|[\W_]+|\[.*\]")
FIGURE = re.compile(r"[-−+]?\d+|\d*[-−+]")
SLASHES = ("⁄", "/")
ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def raised(before: str, text: str, after: str = "") -> str:
    """An exponent, or else the top of a fraction, a price's cents or the ending of an ordinal."""
    if after.startswith(SLASHES) and text.isdigit() and not before[-1:].isalpha():
        return f" {text}"
    if PRICE.search(before) and re.fullmatch(r"\.?\d\d", text):
        return text if "." in before[-1] + text else f".{text}"
    is_figure = FIGURE.fullmatch(text)
    if not text or (ON_THE_LINE.fullmatch(text) and not is_figure):
        return text
    if is_figure and not re.search(r"(?<![\d.,$€£])\d\d?$", before):
        return text.translate(RAISED)
    return f"^{text}" if re.fullmatch(r"[-−]?[\w.]+", text) else f"^({text.strip('()')})"


def lowered(before: str, text: str) -> str:
    if before.endswith(SLASHES) or not text:
        return text
    return text.translate(LOWERED) if FIGURE.fullmatch(text) else f"_{text}"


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
