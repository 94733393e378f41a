"""Text and lines for a chart, and the room that a label takes."""

import unicodedata
from html import escape
from itertools import accumulate

FONT_SIZE = 13


def width(label: str) -> float:
    """An estimate on the wide side, since the reader's font is not known."""
    return FONT_SIZE * sum(
        1.0
        if unicodedata.east_asian_width(letter) in "WF" or letter in "…—WM%@"
        else 0.72
        if letter.isupper()
        else 0.58
        for letter in label
    )


def shorten(label: str, room: float) -> str:
    if width(label) <= room:
        return label
    return label[: fitting(label, room - FONT_SIZE)].rstrip() + "…"


def two_lines(label: str, room: float) -> list[str]:
    end = fitting(label, room)
    if end == len(label):
        return [label]
    end = max(label.rfind(" ", end // 2, end + 1), 0) or end
    return [label[:end], shorten(label[end:].lstrip(), room)]


def fitting(label: str, room: float) -> int:
    """How many of the label's characters fit."""
    return sum(used <= room for used in accumulate(map(width, label[:200])))


def text(x: float, middle: float, label: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{middle + FONT_SIZE * 0.35:.1f}" text-anchor="{anchor}">{escape(label)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="currentColor" stroke-opacity="{opacity}"/>'
