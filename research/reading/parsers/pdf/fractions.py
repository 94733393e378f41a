"""A formula's fractions, which would otherwise be read as two lines."""

import re
from dataclasses import replace

from research.reading.parsers.pdf.lines import Line
from research.reading.parsers.pdf.shapes import Rule, Word
from research.reading.parsers.pdf.sight import Rows

OPERATORS = frozenset("=≈≤≥<>+−×·⋅")


def with_fractions(words: list[Word], rules: list[Rule]) -> list[Word]:
    """A fraction's bar is level with an operator beside it, which tells it from a table's line above a sum."""
    operators = [word for word in words if word.text in OPERATORS] if rules else []
    rows = Rows(words if operators else [])
    for operator in operators:
        size = operator.size
        for bar in rules:
            distance = max(bar.start - operator.right, operator.left - bar.end)
            if not (0.1 * size < operator.baseline - bar.at < 0.45 * size and 0 < distance < size):
                continue
            near = set(rows.inside((bar.start, bar.at - 1.3 * size, bar.end, bar.at + 1.3 * size)))
            parts = [word for word in words if word in near]
            above, below = [w for w in parts if w.baseline < bar.at], [w for w in parts if w.baseline >= bar.at]
            if above and below:
                text = f"{bracketed(above)}/{bracketed(below)}"
                whole = replace(operator, text=text, left=bar.start, right=bar.end, after_space=True)
                words = [whole if word is parts[0] else word for word in words if word not in parts[1:]]
    return words


def bracketed(words: list[Word]) -> str:
    text = Line(words).text
    return text if re.fullmatch(r"[\d.,]+|\w", text) else f"({text})"
