"""Running heads and feet, and the numbers that are printed on the pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from research.reading.parsers.pdf.lines import Line, body_size
from research.reading.parsers.pdf.shapes import Page

# Shares of a page's height: where running heads may stand, and what an office program leaves to them.
MARGIN, BARE = 0.12, 0.085
NUMERAL = r"(?P<number>(?:[A-Z]-)?\d{1,4}|[ivx]{1,6})"
OF = r"(?: ?(?:of|von|de|sur|/) ?\d+)"
ALONE = re.compile(rf"[-–—|•·\[ ]*{NUMERAL}{OF}?[-–—|•·\]. ]*")
NAMED = re.compile(
    rf"(?:\b(?:page|seite|página|pagina)|第) ?{NUMERAL}(?!\w(?<!页)){OF}?(?: ?页(?:.{{0,4}}\d+ ?页)?)?", re.I
)
# After a year or a bar, as in "Annual Report 2023 41", a number is no part of a name such as "Invoice 41".
AT_EDGE = [
    re.compile(r"(?:(?<=[\d|•·–—] )|(?<=-[A-Z] ))(?P<number>\d{1,4})$"),
    re.compile(r"^(?P<number>\d{1,4})(?= )"),
]
SUM = re.compile(r"[$€£¥]|\d[.,]\d\d(?![\d./])|\b(total|due|summe|balance)\b.*\d", re.I)


@dataclass
class Margins:
    number: str = ""
    header: str = ""
    footer: str = ""


def take_margins(pages: list[Page], lines: list[list[Line]]) -> list[Margins]:
    """Takes them out of `lines`. Only what repeats word for word is a running head: a total or a date is text."""
    largest = 1.25 * body_size(lines)
    outer = [[line for line in margin_lines(*both) if line.size < largest] for both in zip(pages, lines, strict=True)]
    margins, texts = [Margins() for _ in pages], {line: line.text for page in outer for line in page}
    for index, line, number, rest in page_numbers(pages, outer):
        margins[index].number, texts[line] = number, rest
    counts = Counter(text for page in outer for text in {texts[line] for line in page})
    often = max(2, min(len(pages) / 3, 5))
    for index, page in enumerate(outer):
        running = {line for line in page if not texts[line] or (counts[texts[line]] >= often and not is_body(line))}
        if len(pages) == 1:
            running |= set(far_out(pages[0], page, lines[0]))
        lines[index] = [line for line in lines[index] if line not in running]
        middle = (pages[index].box[1] + pages[index].box[3]) / 2
        shown = sorted((line for line in running if texts[line]), key=lambda line: (line.baseline, line.left))
        margins[index].header = " ".join(texts[line] for line in shown if line.baseline < middle)
        margins[index].footer = " ".join(texts[line] for line in shown if line.baseline >= middle)
    return margins


def far_out(page: Page, outer: list[Line], lines: list[Line]) -> Iterator[Line]:
    """On a single page nothing repeats, but a header stands in a margin that the rest of the text keeps clear."""
    _, top, _, bottom = page.box
    inner = [line for line in lines if line not in outer]
    if inner and all(min(line.baseline - top, bottom - line.baseline) > BARE * (bottom - top) for line in inner):
        for line in outer:
            if min(line.baseline - top, bottom - line.baseline) < 0.8 * BARE * (bottom - top) and not is_body(line):
                yield line


def page_numbers(pages: list[Page], outer: list[list[Line]]) -> Iterator[tuple[int, Line, str, str]]:
    """For each page that has one: its index, the line, the number and the rest of that line."""
    candidates = [[(line, *found) for line in page for found in numbers_in(line)] for page in outer]
    values = [{int(number) for _, number, _, _ in page if number.isdecimal()} for page in candidates]
    for index, page in enumerate(candidates):
        for line, number, rest, is_sure in sorted(page, key=lambda found: not found[3]):
            near = (n for n in range(max(index - 2, 0), min(index + 3, len(pages))) if n != index)
            # A number alone in a corner may as well be a total.
            is_centred = abs(line.left + line.right - pages[index].box[0] - pages[index].box[2]) < 6 * line.size
            is_sure = is_sure and (is_centred or not line.text.isdecimal() or int(number) == index + 1)
            if is_sure or (number.isdecimal() and any(int(number) + n - index in values[n] for n in near)):
                yield index, line, number, rest
                break


def is_body(line: Line) -> bool:
    """An amount may be the same on several pages, and so may a table's heads."""
    return bool(SUM.search(line.text)) or len(line.cells) > 3


def numbers_in(line: Line) -> Iterator[tuple[str, str, bool]]:
    """What may be the page's number, the rest of the line, and whether it is sure without its neighbours' numbers."""
    cells = [cell.text for cell in line.cells]
    for index, text in enumerate(cells):
        before, after = cells[:index], cells[index + 1 :]
        if found := ALONE.fullmatch(text):
            yield (
                found["number"],
                " ".join(before + after),
                len(cells) == 1 and len(found["number"]) < 4 + ("-" in text),
            )
        elif found := NAMED.search(text) or AT_EDGE[0].search(text) or AT_EDGE[1].search(text):
            rest = f"{text[: found.start()]} {text[found.end() :]}".strip(" -–—|•·,")
            yield found["number"], " ".join(filter(None, [*before, rest, *after])), found.re is NAMED and not rest


def margin_lines(page: Page, lines: list[Line]) -> list[Line]:
    """The few lines at the top and the bottom that stand apart from the rest of the page."""
    found: list[Line] = []
    _, top, _, bottom = page.box
    for edge in (top, bottom):
        inwards = sorted(lines, key=lambda line: abs(line.baseline - edge))
        for count, line in enumerate(inwards[:3], 1):
            if count == len(inwards):
                found += inwards if page.horizontals and abs(line.baseline - edge) < MARGIN * (bottom - top) else []
                break
            is_apart = abs(inwards[count].baseline - line.baseline) > 1.8 * line.size
            if abs(line.baseline - edge) > MARGIN * (bottom - top):
                # A printed web page has its number where its text ends.
                found += [line] if is_apart and count == 1 and edge == bottom and any(numbers_in(line)) else []
                break
            if is_apart:
                found += inwards[:count]
                break
    return found
