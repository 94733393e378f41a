"""Put a slide's shapes in the order in which a person reads them. The file has them in the order of their making."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Shape = TypeVar("Shape")
# Left, top, right, bottom.
Box = tuple[float, float, float, float]
# Boxes are drawn larger than their text, and often overlap by this share.
SLACK = 0.1
MAX_SHAPES = 300


def in_reading_order(shapes: Sequence[Shape], box_of: Callable[[Shape], Box | None]) -> list[Shape]:
    """Shapes without a place of their own, such as most titles, come first."""
    if len(shapes) > MAX_SHAPES:
        return list(shapes)
    boxes = [box_of(shape) for shape in shapes]
    placed = {index: box for index, box in enumerate(boxes) if box}
    return [shapes[index] for index in [index for index, box in enumerate(boxes) if not box] + cut(placed)]


def cut(boxes: dict[int, Box]) -> list[int]:
    """What is close belongs together, so they are parted at the widest gap, across or down."""
    gaps = [gap for axis in (0, 1) for gap in gaps_along(boxes, axis)]
    if not gaps:
        return sorted(boxes, key=lambda index: (boxes[index][1], boxes[index][0]))
    _, count, order = max(gaps, key=lambda gap: gap[0])
    return [index for part in (order[:count], order[count:]) for index in cut({one: boxes[one] for one in part})]


def gaps_along(boxes: dict[int, Box], axis: int) -> list[tuple[float, int, list[int]]]:
    """Each gap's width, how many boxes lie before it, and the boxes in order."""
    order, gaps, end = sorted(boxes, key=lambda index: boxes[index][axis]), [], float("-inf")
    for count, index in enumerate(order):
        start, stop = boxes[index][axis], boxes[index][axis + 2]
        slack = SLACK * (stop - start)
        if count and start + slack >= end:
            gaps.append((start + slack - end, count, order))
        end = max(end, stop - slack)
    return gaps
