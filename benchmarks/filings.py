"""Whether the figures of company filings are read in their own row and under their own year, and how fast.

    python -m benchmarks.filings FOLDER [--misses]

FOLDER holds filings/ and filings.jsonl, whose lines give a "file" and its "evidence": a "page" and its "text", with a
table's label and each of its cells on a line of their own. A row's figures must stand on one line of our text for that
page, with the row's label. Where the evidence has as many figures in the row as years above it, each must also stand
under a head that names its year and no other. A figure in prose must be on the page.

The companies are taken in turn for two halves. The reader is developed on the first, and --misses lists only those.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from research.reading.parsers.pdf.document import read_pdf

TARGET = 0.95
NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
CELLS = re.compile(r"[-–—$%()\d,. ]+")
DATES = re.compile(r"(?:(?:[A-Za-z]+\.? \d\d?, ?)?(?:19|20)\d\d ?|[A-Za-z]+ \d\d?,)+")


def letters(text):
    return re.sub("[^a-z]", "", text.lower())


def labelled_figures(evidence):
    """Label, year and figure. Prose has no label, and a row has no years unless the evidence makes them certain."""
    rows, years, is_in_heads = [], [], False
    lines = list(filter(None, (" ".join(line.split()) for line in evidence.splitlines())))
    if len(lines) > 1 and lines[-1].isdecimal() and not CELLS.fullmatch(lines[-2]):
        # The page's own number.
        lines.pop()
    for line in lines:
        if DATES.fullmatch(line):
            years, is_in_heads = [*(years if is_in_heads else []), *YEAR.findall(line)], True
        elif CELLS.fullmatch(line) and rows:
            rows[-1][2].extend(NUMBER.findall(line))
        else:
            rows.append((line, years, []))
            is_in_heads = False
    for label, years, figures in rows:
        yield from (("", "", figure) for figure in NUMBER.findall(label))
        certain = years if len(years) == len(figures) else [""] * len(figures)
        yield from ((letters(label), year, figure) for year, figure in zip(certain, figures, strict=True))


def is_read(page, label, year, figure):
    for line in page.splitlines():
        if label in letters(line) and figure in NUMBER.findall(line):
            cells = [cell.rpartition(": ") for cell in line.split(" | ")]
            if not year or any(figure in NUMBER.findall(v) and set(YEAR.findall(h)) == {year} for h, _, v in cells):
                return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    wanted = defaultdict(set)
    for question in map(json.loads, (given.folder / "filings.jsonl").read_text().splitlines()):
        for evidence in question["evidence"]:
            wanted[question["file"]] |= {(evidence["page"], *one) for one in labelled_figures(evidence["text"])}
    companies = sorted({name.split("_")[0].upper() for name in wanted})
    right, total, seconds, pages = Counter(), Counter(), 0, 0
    for name, figures in sorted(wanted.items()):
        start = time.process_time()
        content = read_pdf((given.folder / "filings" / name).read_bytes(), name)
        seconds, pages = seconds + time.process_time() - start, pages + len(content.page_starts)
        half = ("first", "second")[companies.index(name.split("_")[0].upper()) % 2]
        starts = [*content.page_starts, None]
        for page, label, year, figure in sorted(figures):
            found = is_read(content.text[starts[page - 1] : starts[page]], label, year, figure)
            for kind in ("all figures", "with a year" if year else "with a row alone" if label else "in prose"):
                right[half, kind] += found
                total[half, kind] += 1
            if given.misses and half == "first" and not found:
                print(name, page, label, year, figure)
    for key, count in sorted(total.items()):
        print(f"{key[0]} half, {key[1]}: {right[key] / count:.3f} of {count}")
    print(f"CPU: {seconds / pages * 1000:.1f} ms a page, over {pages} pages")
    sys.exit(right["second", "all figures"] < TARGET * total["second", "all figures"])


if __name__ == "__main__":
    main()
