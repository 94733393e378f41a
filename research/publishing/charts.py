"""Draws an artifact's table as SVG. Text is in currentColor and shapes have `series-N` classes, for themes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise

from research.publishing.svg import FONT_SIZE, rule, shorten, text, two_lines, width
from research.publishing.text import cell_text, one_line
from research.reading.types import Cell
from research.report.phrases import phrase
from research.report.report import Artifact

# For a page, and for a phone.
WIDE, NARROW = 640, 330
LINE = 20
MAX_BAR_ROWS = 30
MAX_POINTS = 2000
# Distinct on white and on dark grounds, and with the common kinds of colour blindness.
COLOURS = ("#2f7bbf", "#e08a1e", "#1f9e78", "#c8619b", "#7a6fd0", "#8a8a8a")
DASHES = ("none", "7 3", "2 3", "10 3 2 3", "4 4", "1 5")


@dataclass(frozen=True)
class Series:
    name: str
    values: list[float | None]


@dataclass(frozen=True)
class Scale:
    """Maps values from the first tick to the last onto pixels from `start` to `end`."""

    ticks: list[float]
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


def draw_chart(artifact: Artifact, language: str = "en", room: int = WIDE) -> str:
    """Empty when no chart was asked for, or no column holds a number."""
    rows = [row for row in artifact.rows[: MAX_BAR_ROWS if artifact.chart == "bar" else MAX_POINTS] if row]
    every = series_of(artifact.columns, rows) if artifact.chart else []
    if not every:
        return ""
    series = every[: len(COLOURS)]
    key, top = legend(series, room)
    shapes, bottom = (bars if artifact.chart == "bar" else lines)([row[0] for row in rows], series, top, room)
    for name, shown, total in (("rows", len(rows), sum(map(bool, artifact.rows))), ("series", len(series), len(every))):
        if shown < total:
            bottom += LINE
            shapes.append(text(0, bottom - 6, phrase(language, f"{name}_shown", shown=shown, total=total)))
    title = escape(one_line(artifact.title) or ", ".join(one.name for one in series))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {room} {bottom:.0f}" role="img" '
        f'aria-label="{title}" font-size="{FONT_SIZE}" fill="currentColor" direction="ltr">'
        f"<title>{title}</title>{''.join(key + shapes)}</svg>"
    )


def series_of(columns: list[str], rows: list[list[Cell]]) -> list[Series]:
    series = [
        Series(one_line(name), [number(row[index]) if index < len(row) else None for row in rows])
        for index, name in enumerate(columns[1:], 1)
    ]
    return [one for one in series if any(value is not None for value in one.values)]


def number(cell: Cell) -> float | None:
    """Code often returns a Decimal or a formatted figure as text."""
    try:
        value = float("" if cell is None else cell)
    except (ValueError, OverflowError):
        return None
    return value if abs(value) < 1e300 else None


def legend(series: list[Series], room: int) -> tuple[list[str], float]:
    shapes, x, y = [], 0.0, 0.0
    for index, one in enumerate(series):
        name = shorten(one.name, room - 40)
        if x and x + width(name) + 18 > room:
            x, y = 0, y + LINE
        shapes.append(f'<rect {paint(index)} x="{x:.1f}" y="{y + 4:.1f}" width="12" height="12" rx="2"/>')
        shapes.append(text(x + 18, y + 10, name))
        x += width(name) + 40
    return shapes, y + LINE + 12


def bars(axis: list[Cell], series: list[Series], top: float, room: int) -> tuple[list[str], float]:
    """Bars lie on their side, which leaves room for long labels in any script. On a phone these stand above."""
    above = room == NARROW
    labels = [two_lines(cell_text(cell), room if above else room * 0.36) for cell in axis]
    edge = -8 if above else max(width(half) for label in labels for half in label) + 4
    values = values_in(series)
    margin = max(width(figure(value)) for value in values) + 10
    left = edge + 10 + (margin if min(values) < 0 else 0)
    low, high = min(0, *values), max(0, *values)
    x = Scale([low, high if high > low else 1], left, room - margin)
    thickness = 22 if len(series) == 1 else 16
    shapes, y = [], top
    for row, label in enumerate(labels):
        if above:
            shapes += [text(0, y + 6 + 14 * index, half) for index, half in enumerate(label)]
            y += 14 * len(label) + 2
            shapes.append(rule(x(0), y, x(0), y + thickness * len(series), 0.5))
        else:
            first = y + thickness * len(series) / 2 - 7 * (len(label) - 1)
            shapes += [text(edge, first + 14 * index, half, "end") for index, half in enumerate(label)]
        for index, one in enumerate(series):
            shapes += bar(x, y, thickness, index, one.values[row])
            y += thickness
        y += 10
    return (shapes if above else [*shapes, rule(x(0), top - 4, x(0), y - 6, 0.5)]), y


def bar(x: Scale, y: float, thickness: int, index: int, value: float | None) -> list[str]:
    middle = y + thickness / 2
    if value is None:
        return [text(x(0) + 5, middle, "–")]
    start, end = sorted((x(0), x(value)))
    return [
        f'<rect {paint(index)} x="{start:.1f}" y="{y + 1:.1f}" width="{end - start:.1f}" height="{thickness - 2}"/>',
        text(start - 5, middle, figure(value), "end") if value < 0 else text(end + 5, middle, figure(value)),
    ]


def lines(axis: list[Cell], series: list[Series], top: float, room: int) -> tuple[list[str], float]:
    labels = [shorten(cell_text(cell), 130) for cell in axis]
    y = Scale(round_ticks(values_in(series)), top + 240, top + 6)
    left = max(width(figure(tick, 12)) for tick in y.ticks) + 8
    half = max(map(width, labels)) / 2 + 2
    xs = positions(axis, max(left + 10, half), room - max(10, half))
    shapes = []
    for tick in y.ticks:
        shapes.append(rule(left, y(tick), room, y(tick), 0.15 if tick else 0.5))
        shapes.append(text(left - 8, y(tick), figure(tick, 12), "end"))
    free = -math.inf
    for x, label in zip(xs, labels, strict=True):
        if x - half >= free:
            shapes += [rule(x, y.start, x, y.start + 5, 0.5), text(x, y.start + 17, label, "middle")]
            free = x + half + 10
    for index, one in enumerate(series):
        shapes += line(index, [None if v is None else (x, y(v)) for x, v in zip(xs, one.values, strict=True)])
    return shapes, y.start + 30


def line(index: int, points: list[tuple[float, float] | None]) -> Iterator[str]:
    """A missing value breaks the line, since joining across it would draw data that is not there."""
    for _, group in groupby(points, key=bool):
        stretch = [point for point in group if point]
        if len(stretch) > 1:
            path = " ".join(f"{x:.1f},{y:.1f}" for x, y in stretch)
            yield (
                f'<polyline class="series-{index}" points="{path}" fill="none" stroke="{COLOURS[index]}" '
                f'stroke-width="2.2" stroke-linejoin="round" stroke-dasharray="{DASHES[index]}"/>'
            )
        if len(points) <= 40 or len(stretch) == 1:
            yield from (f'<circle {paint(index)} cx="{x:.1f}" cy="{y:.1f}" r="3.2"/>' for x, y in stretch)


def positions(axis: list[Cell], left: float, right: float) -> list[float]:
    """Rising numbers, such as 2010, 2020 and 2021, keep their distances. Other labels are evenly spaced."""
    if len(axis) == 1:
        return [(left + right) / 2]
    places = [value for value in map(number, axis) if value is not None]
    if len(places) < len(axis) or any(a >= b for a, b in pairwise(places)):
        places = list(range(len(axis)))
    return list(map(Scale(places, left, right), places))


def round_ticks(values: list[float]) -> list[float]:
    low, high = min(values), max(values)
    if high - low <= max(abs(high) * 1e-9, 1e-300):
        low, high = low - max(abs(low), 1), high + max(abs(high), 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 6)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def values_in(series: list[Series]) -> list[float]:
    return [value for one in series for value in one.values if value is not None]


def figure(value: float, digits: int = 6) -> str:
    """Thousands are set off by a space, which no language reads as a decimal sign."""
    if 1000 <= abs(value) < 1e15:
        return f"{value:,.{max(digits, len(str(int(abs(value)))))}g}".replace(",", "\u00a0").replace("-", "−")
    return f"{value:.{digits}g}".replace("-", "−")


def paint(index: int) -> str:
    return f'class="series-{index}" fill="{COLOURS[index]}"'
