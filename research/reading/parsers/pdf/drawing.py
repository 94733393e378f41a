"""All that a page draws besides its text: lines, filled areas and pictures."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Any

from pypdfium2 import PdfMatrix, raw

from research.reading.parsers.pdf import calls
from research.reading.parsers.pdf.shapes import THIN, Box, Rule, overlap, turned

WHITE = 255
# Browsers draw shapes that are far taller than what their clipping path lets through.
TALL = 100
# An outline with more corners than these is a drawing, and no table's frame.
MAX_SEGMENTS = 2000


@dataclass(slots=True)
class Patch:
    """An area that hides what was drawn before it."""

    box: Box
    layer: float
    brightness: float = WHITE
    # The object, if it is a picture.
    picture: int = 0


class Drawing:
    def __init__(self, page: Any, turns: int) -> None:
        self.turns = turns
        self.horizontals: list[Rule] = []
        self.verticals: list[Rule] = []
        self.patches: list[Patch] = []
        # Shapes about as large as a letter, with their objects.
        self.small: list[tuple[Box, int]] = []
        count = raw.FPDFPage_CountObjects(page)
        self.objects: list[int] = list(map(calls.page_object, repeat(calls.address(page.raw)), range(count)))
        # The order of drawing. What is inside a group (a form object) has none here.
        self.layers = dict(zip(self.objects, range(count), strict=True))
        self.add(self.objects, None, None)

    def add(self, objects: list[int], matrix: Any, layer: int | None) -> None:
        kinds = map(calls.object_type, objects)
        others = [(item, kind) for item, kind in zip(objects, kinds, strict=True) if kind != raw.FPDF_PAGEOBJ_TEXT]
        items, count = [item for item, _ in others], len(others)
        boxes = zip(*calls.outputs(calls.object_bounds, "f", [1] * 4, count, items), strict=True)
        colours = zip(*calls.outputs(calls.object_colour, "I", [1] * 4, count, items), strict=True)
        modes = zip(*calls.outputs(calls.path_mode, "i", [1] * 2, count, items), strict=True)
        for (item, kind), bounds, colour, (is_filled, is_stroked) in zip(others, boxes, colours, modes, strict=True):
            if bounds[3] - bounds[1] > TALL:
                bounds = overlap(bounds, clip_box(item))
            box = turned(matrix.on_rect(*bounds) if matrix else bounds, self.turns)
            own = self.layers[item] if layer is None else layer
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inside = list(map(calls.form_object, repeat(item), range(calls.form_length(item))))
                self.add(inside, matrix_of(item, matrix), own)
            elif kind != raw.FPDF_PAGEOBJ_PATH:
                self.patches.append(Patch(box, own, picture=item if kind == raw.FPDF_PAGEOBJ_IMAGE else 0))
            elif min(box[2] - box[0], box[3] - box[1]) < THIN:
                if is_stroked or (colour[3] and min(colour[:3]) < WHITE - 5):
                    self.add_line(box)
            else:
                if is_filled and colour[3]:
                    self.patches.append(Patch(box, own, WHITE + (brightness(*colour[:3]) - WHITE) * colour[3] / 255))
                if max(box[2] - box[0], box[3] - box[1]) < 20:
                    self.small.append((box, item))
                if is_stroked:
                    for side in sides_of(item, matrix_of(item, matrix)):
                        self.add_line(overlap(turned(side, self.turns), box))

    def add_line(self, box: Box) -> None:
        x0, y0, x1, y1 = box
        if 0 <= y1 - y0 < THIN < x1 - x0:
            self.horizontals.append(Rule((y0 + y1) / 2, x0, x1))
        elif 0 <= x1 - x0 < THIN < y1 - y0:
            self.verticals.append(Rule((x0 + x1) / 2, y0, y1))


def brightness(red: int, green: int, blue: int) -> float:
    return 0.3 * red + 0.59 * green + 0.11 * blue


def clip_box(item: int) -> Box:
    """Outside it, nothing of the object is drawn."""
    box, clip = (-math.inf, -math.inf, math.inf, math.inf), calls.object_clip(item)
    for path in range(calls.clip_length(clip)):
        if 0 < (count := calls.clip_segments(clip, path)) <= MAX_SEGMENTS:
            segments = map(calls.clip_segment, repeat(clip), repeat(path), range(count))
            xs, ys = calls.outputs(calls.segment_point, "f", [1, 1], count, segments)
            box = overlap(box, (min(xs), min(ys), max(xs), max(ys)))
    return box


def matrix_of(item: int, outer: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(calls.typed(item), matrix)
    return PdfMatrix.from_raw(matrix).multiply(outer) if outer else PdfMatrix.from_raw(matrix)


def sides_of(item: int, matrix: Any) -> Iterator[Box]:
    for (_, a), (kind, b) in pairwise(points_of(item, matrix)):
        if kind == raw.FPDF_SEGMENT_LINETO:
            yield min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])


def points_of(item: int, matrix: Any) -> Iterator[tuple[int, tuple[float, float]]]:
    path, x, y = calls.typed(item), ctypes.c_float(), ctypes.c_float()
    count = raw.FPDFPath_CountSegments(path)
    for index in range(count if count <= MAX_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)
