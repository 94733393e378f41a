"""The words in a picture, by RapidOCR. Its models come with the `ocr` extra, and nothing is fetched."""

import math
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import Any

from PIL import Image

from research.reading.parsers.pdf.shapes import Word

# The longer side of what is recognised. A4 then has 170 dots an inch.
PIXELS = 2000
SECONDS_A_PAGE = 120
MEMORY_BYTES = 4 * 1024**3
# Of 1. Text that is upside down scores below the first, and a smudge or a photograph's pattern below the second.
UPRIGHT, LEGIBLE = 0.85, 0.6


@dataclass
class Strip:
    """Words that were found together: a line of a column, or a cell."""

    words: list[Word]
    left: float
    right: float
    middle: float
    height: float

    @property
    def is_prose(self) -> bool:
        return self.right - self.left > 11 * self.height


@cache
def engine() -> Any:
    # Several files are read at once, and each thread would reserve memory that counts towards the parser's limit.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": 0, "Global.use_cls": False, **threads})


def make_room() -> None:
    """A page takes as long as hundreds of pages of text, so each brings its own allowance."""
    if sys.platform != "win32":
        import resource

        needs = {resource.RLIMIT_CPU: int(time.process_time()) + SECONDS_A_PAGE, resource.RLIMIT_AS: MEMORY_BYTES}
        for kind, need in needs.items():
            soft, hard = resource.getrlimit(kind)
            if soft != resource.RLIM_INFINITY and soft < need:
                with suppress(ValueError):
                    resource.setrlimit(kind, (need, hard))


def recognise(picture: Any, scale: float) -> tuple[list[Word], Any]:
    """The words in reading order, in points, and the picture straightened as they are. `scale` is in pixels a point."""
    picture, found = upright(picture)
    slopes = [math.atan2(b[1] - a[1], b[0] - a[0]) for (a, b, _, d), *_ in found if b[0] - a[0] > 5 * (d[1] - a[1])]
    skew = median(slopes or [0])

    def level(point: Any) -> tuple[float, float]:
        x, y = float(point[0]) / scale, float(point[1]) / scale
        return x * math.cos(skew) + y * math.sin(skew), y * math.cos(skew) - x * math.sin(skew)

    strips = []
    for corners, text, score, parts in found:
        if score > LEGIBLE and text.strip() and parts:
            a, b, c, d = map(level, corners)
            words, place = [], 0
            for part, _, box in parts:
                place, xs = max(text.find(part, place), place), [level(point)[0] for point in box]
                words.append(Word(part, min(xs), max(xs), 0, 0, after_space=not text[place - 1 : place].strip()))
                place += len(part)
            height = (d[1] - a[1] + c[1] - b[1]) / 2
            strips.append(Strip(words, a[0], b[0], (a[1] + b[1] + c[1] + d[1]) / 4, height))
    straight = picture.rotate(math.degrees(skew), Image.Resampling.BILINEAR, center=(0, 0), fillcolor="white")
    return words_of(strips) if strips else [], straight


def upright(picture: Any) -> tuple[Any, list[Any]]:
    """Pages are often scanned on their side or upside down. Each line has its corners, text, score and words."""
    lines = lines_in(picture)
    tall = sum(c[1] - a[1] > 1.5 * (c[0] - a[0]) for (a, _, c, _), *_ in lines)
    if len(lines) > 2 and 2 * tall > len(lines):
        # RapidOCR has read each tall line turned to the left, so its score says which way is up.
        turned = picture.rotate(90 if certainty(lines) > UPRIGHT else 270, expand=True)
        return turned, lines_in(turned)
    if lines and certainty(lines) < UPRIGHT:
        turned = picture.rotate(180)
        return max((picture, lines), (turned, lines_in(turned)), key=lambda way: certainty(way[1]))
    return picture, lines


def lines_in(picture: Any) -> list[Any]:
    make_room()
    result = engine()(picture.convert("RGB"), return_word_box=True)
    if not getattr(result, "txts", None):
        return []
    return list(zip(result.boxes, result.txts, result.scores, result.word_results, strict=False))


def certainty(lines: list[Any]) -> float:
    return float(sum(score for _, _, score, _ in lines) / max(len(lines), 1))


def words_of(strips: list[Strip]) -> list[Word]:
    """A strip's height depends on its letters, so only a much taller or lower one has another type size."""
    usual, words = median(strip.height for strip in strips), []
    for row in rows_of(strips):
        height, middle = median(strip.height for strip in row), median(strip.middle for strip in row)
        size = 0.8 * (usual if 0.6 < height / usual < 1.4 else height)
        for word in (word for strip in row for word in strip.words):
            word.size, word.baseline = size, middle + size / 3
            words.append(word)
    return words


def rows_of(strips: list[Strip]) -> list[list[Strip]]:
    """Columns of prose are read one after the other, and all else across."""
    prose = [strip for strip in strips if strip.is_prose]

    def parted(x: float) -> int:
        return min(sum(strip.right < x for strip in prose), sum(strip.left >= x for strip in prose))

    gutter = max((strip.left - strip.height / 2 for strip in prose), key=parted, default=0)
    if parted(gutter) < 3:
        return across(strips)
    rows: list[list[Strip]] = []
    band: list[Strip] = []
    for row in [*across(strips), []]:
        if row and not any(strip.left < gutter < strip.right for strip in row):
            band += row
            continue
        sides = [s for s in band if s.left < gutter], [s for s in band if s.left >= gutter]
        if all(sum(strip.is_prose for strip in side) > max(1, len(side) / 3) for side in sides):
            rows += rows_of(sides[0]) + rows_of(sides[1])
        else:
            rows += across(band)
        rows, band = rows + ([row] if row else []), []
    return rows


def across(strips: list[Strip]) -> list[list[Strip]]:
    rows: list[list[Strip]] = []
    for strip in sorted(strips, key=lambda strip: strip.middle):
        if not rows or strip.middle - rows[-1][0].middle > min(strip.height, rows[-1][0].height) / 2:
            rows.append([])
        rows[-1].append(strip)
    return [sorted(row, key=lambda strip: strip.left) for row in rows]
