"""Shapes that say something: boxes to tick, and bars that black text out."""

from collections.abc import Iterator
from itertools import pairwise

from pypdfium2 import PdfMatrix

from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.drawing import Drawing, points_of
from research.reading.parsers.pdf.shapes import Box, Word, area, overlap
from research.reading.parsers.pdf.sight import Rows

TICKED, UNTICKED = "☒", "☐"
# More shapes than these are a chart's points or bars, or letters drawn as outlines.
MAX_SHAPES = 400
# Of 255 levels of grey.
BLACK, PALE = 25, 240


def drawn_boxes(drawing: Drawing, words: list[Word]) -> Iterator[tuple[Box, str, str]]:
    """A printed form has squares or rings for its boxes, and a ticked one has a shape or a cross in it."""
    small = drawing.small if len(drawing.small) < MAX_SHAPES else []
    frames: list[tuple[Box, int]] = []
    for box, item in sorted(small, key=lambda shape: -area(shape[0])):
        if not any(is_within(box, other) for other, _ in frames) and is_frame(box, item):
            frames.append((box, item))
    rows, found = Rows(words if frames else []), []
    for box, frame in frames:
        inside = rows.inside(box)
        is_labelled = rows.inside((box[0] - 40, box[1], box[2] + 60, box[3]))
        if is_labelled and not any(word.text.strip("xX✓✔✗✘✕✖●■") for word in inside):
            marks = [
                other
                for other, item in small
                if is_within(other, box) and (area(other) < 0.6 * area(box) or not is_regular(item))
            ]
            found.append((box, TICKED if inside or marks else UNTICKED, is_square(frame)))
    # Rings of which none is ticked are more likely bullets or a chart's points.
    is_form = any(value == TICKED for _, value, _ in found)
    return ((box, value, "") for box, value, is_plain in found if is_plain or is_form)


def is_within(inner: Box, box: Box) -> bool:
    return box[0] < (inner[0] + inner[2]) / 2 < box[2] and box[1] < (inner[1] + inner[3]) / 2 < box[3]


def is_frame(box: Box, item: int) -> bool:
    """A shape with only a coloured face is a chart's key. A browser lays its colour over a pale one."""
    width, height = box[2] - box[0], box[3] - box[1]
    if width <= 6 or abs(width - height) >= 1:
        return False
    [is_filled], [is_stroked] = calls.outputs(calls.path_mode, "i", [1, 1], 1, [item])
    colour = [values[0] for values in calls.outputs(calls.object_colour, "I", [1] * 4, 1, [item])]
    if is_filled and min(colour[:3]) <= PALE:
        return False
    return bool(is_stroked) if is_square(item) else is_regular(item)


def corners_of(item: int) -> list[tuple[float, float]]:
    return [point for _, point in points_of(item, PdfMatrix())]


def is_square(item: int) -> bool:
    points = corners_of(item)
    return len(set(points)) == 4 and all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points))


def is_regular(item: int) -> bool:
    """A square, with round corners or not, or a circle: closed, with no point near its middle."""
    if len(points := corners_of(item)) < 12:
        return is_square(item)
    xs, ys = zip(*points, strict=True)
    middle, reach = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2, (max(xs) - min(xs)) / 2
    return all(abs(complex(*point) - middle) > 0.9 * reach for point in points)


def black_bars(drawing: Drawing, covers: list[Box], words: list[Word], hidden: set[Word]) -> list[Box]:
    """They cover text or, where that was removed, are as high as the words that they stand among."""
    dark = [patch.box for patch in drawing.patches if patch.brightness < BLACK]
    if not covers and not 0 < len(dark) < MAX_SHAPES:
        return []
    rows, covered = Rows(words), Rows(list(hidden))
    bars: list[Box] = []
    for box in covers + dark:
        left, top, right, bottom = box
        beside = rows.inside((left - 60, top, right + 60, bottom))
        is_in_line = right - left > 1.5 * (bottom - top) and any(
            0.8 < (bottom - top) / word.size < 1.8 and max(left - word.right, word.left - right) < word.size / 2
            for word in beside
        )
        is_new = not any(area(overlap(box, other)) > area(box) / 2 for other in bars)
        if is_new and not rows.inside(box) and (is_in_line or covered.inside(box)):
            bars.append(box)
    return bars
