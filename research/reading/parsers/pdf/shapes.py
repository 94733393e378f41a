"""What is on a page: words and straight lines, in points, with y growing downwards as the text is read."""

import math
from dataclasses import dataclass, field

THIN = 3

# The least x and y, then the greatest.
Box = tuple[float, float, float, float]


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    after_space: bool = True
    # Its place among the page's characters.
    order: int = 0
    is_bold: bool = False
    # Quarter turns from the page's own axes.
    turns: int = 0

    @property
    def box(self) -> Box:
        return self.left, self.baseline - 0.8 * self.size, self.right, self.baseline + 0.2 * self.size

    def is_in(self, box: Box) -> bool:
        return box[0] <= (self.left + self.right) / 2 <= box[2] and box[1] <= self.baseline - self.size / 3 <= box[3]


@dataclass(slots=True)
class Rule:
    """A horizontal line at y = `at`, or a vertical one at x = `at`."""

    at: float
    start: float
    end: float

    def covers(self, point: float) -> bool:
        return self.start - THIN <= point <= self.end + THIN


@dataclass
class Page:
    box: Box
    words: list[Word] = field(default_factory=list)
    turns: int = 0
    # Text that runs in another direction than most: margin stamps, watermarks, axis labels.
    sideways: list[Word] = field(default_factory=list)
    horizontals: list[Rule] = field(default_factory=list)
    verticals: list[Rule] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    # Where large pictures are, which may hold text, and a checksum of their data.
    pictures: tuple[Box, int] | None = None
    # Something is drawn, but as good as nothing can be had as text.
    is_scan: bool = False
    is_recognised: bool = False

    def in_pixels(self, box: Box, scale: float) -> Box:
        x, y = self.box[:2]
        return scale * (box[0] - x), scale * (box[1] - y), scale * (box[2] - x), scale * (box[3] - y)


def turned(box: Box, turns: int) -> Box:
    """A box of the file as a reader sees it, for text that is rotated by quarter turns."""
    x0, y0, x1, y1 = box
    return ((x0, -y1, x1, -y0), (y0, x0, y1, x1), (-x1, y0, -x0, y1), (-y1, -x1, -y0, -x0))[turns]


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def merged(rules: list[Rule]) -> list[Rule]:
    """Tables draw their borders a cell at a time."""
    level, levelled = -math.inf, []
    for rule in sorted(rules, key=lambda rule: rule.at):
        level = level if rule.at - level < THIN else rule.at
        levelled.append((level, rule.start, rule.end))
    joined: list[Rule] = []
    for at, start, end in sorted(levelled):
        if joined and joined[-1].at == at and start - joined[-1].end < THIN / 2:
            joined[-1].end = max(joined[-1].end, end)
        else:
            joined.append(Rule(at, start, end))
    return joined
