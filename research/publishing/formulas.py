"""TeX as a small tree that every format can draw. It holds only our own tags and text, so it needs no sanitizer."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from research.text.formulas import split_formulas

LEAVES = {"mi", "mn", "mo", "mtext"}
# Each tag's number of parts, where it is fixed.
PARTS = {"mfrac": 2, "mroot": 2, "msup": 2, "msub": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3}
GROUPS = {"msqrt", "mtable", "mtr", "mtd"}
MAX_DEPTH = 24


@dataclass(frozen=True)
class Formula:
    """A MathML element."""

    tag: str
    text: str = ""
    parts: tuple["Formula", ...] = ()


@lru_cache(1000)
def parsed(written: str) -> Formula | None:
    """None for TeX that is faulty or unknown, which is then shown as it was written."""
    from latex2mathml.converter import convert_to_element

    try:
        return converted(convert_to_element(written[1:-1]), 0)
    except Exception:
        # The library's errors have no common base.
        return None


def converted(element: Element, depth: int) -> Formula:
    tag, text = element.tag, unescape(element.text or "")
    if depth > MAX_DEPTH or (text.startswith("\\") and len(text) > 1) or len(element) != PARTS.get(tag, len(element)):
        raise ValueError(text)
    if tag == "menclose":
        # Without its stroke, a cancelled term would count.
        raise ValueError(tag)
    if tag in ("mspace", "mphantom"):
        return Formula("mtext", "\u2009")
    if tag in LEAVES and not len(element):
        return Formula("mtext" if element.get("mathvariant") == "normal" else tag, text)
    parts = tuple(converted(child, depth + 1) for child in element)
    if element.get("linethickness") == "0":
        return Formula("mtable", parts=tuple(Formula("mtr", parts=(Formula("mtd", parts=(part,)),)) for part in parts))
    return Formula(tag if tag in PARTS or tag in GROUPS else "mrow", parts=parts)


def pieces(text: str) -> list[tuple[str, Formula | None]]:
    """The text in pieces, each with its formula if it is one."""
    return [(piece, parsed(piece) if index % 2 else None) for index, piece in enumerate(split_formulas(text)) if piece]


def formulas_in(texts: Iterable[str]) -> dict[str, Formula]:
    return {piece: formula for text in texts for piece, formula in pieces(text) if formula}


def with_mathml(text: str) -> str:
    """The text as HTML."""
    return "".join(mathml(piece, formula) if formula else escape(piece) for piece, formula in pieces(text))


def mathml(written: str, formula: Formula) -> str:
    return f'<math alttext="{escape(written[1:-1])}">{markup(formula)}</math>'


def markup(formula: Formula) -> str:
    return f"<{formula.tag}>{escape(formula.text)}{''.join(map(markup, formula.parts))}</{formula.tag}>"
