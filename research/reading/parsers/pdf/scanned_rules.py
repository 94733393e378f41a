"""The straight lines in a picture, which show a scanned table's cells."""

import re
from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageChops

from research.reading.parsers.pdf.shapes import Rule

# In pixels. A line is darker than what lies this far to both its sides, and longer than any letter.
BESIDE, SHORTEST = 4, 50
CONTRAST = 40
# Other lines cross it and leave gaps.
RUN = re.compile(rb"\xff{18,}+(?:\0{1,6}\xff{18,}+)*+")


def rules_in(picture: Any, scale: float) -> tuple[list[Rule], list[Rule]]:
    """The horizontal ones and the vertical ones, in points; `scale` is in pixels a point."""
    grey = picture.convert("L")
    return list(level_rules(grey, scale)), list(level_rules(grey.transpose(Image.Transpose.TRANSPOSE), scale))


def level_rules(grey: Any, scale: float) -> Iterator[Rule]:
    ground = ImageChops.darker(ImageChops.offset(grey, 0, BESIDE), ImageChops.offset(grey, 0, -BESIDE))
    pixels = ImageChops.subtract(ground, grey).point(lambda level: 255 * (level > CONTRAST)).tobytes()
    for y in range(grey.height):
        for run in RUN.finditer(pixels[y * grey.width : (y + 1) * grey.width]):
            if len(run[0]) >= SHORTEST:
                yield Rule(y / scale, run.start() / scale, run.end() / scale)
