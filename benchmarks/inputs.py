"""Invented text and tables of any size, which hold the answer to the doubles' question."""

import random
from itertools import accumulate, count, islice
from textwrap import wrap

from tests.doubles.files import make_pdf

FACT = "The Marrow Bay tidal station makes 240 megawatts of power at peak."
_chance = random.Random(0)
WORDS = ["".join(_chance.choices("abcdefghilmnoprstuaeio", k=_chance.randint(3, 9))) for _ in range(20_000)]
WORDS[100:104] = "tidal", "station", "power", "bay"
# As in a real language, the second word is half as common as the first, and so on.
WEIGHTS = list(accumulate(1 / place for place in range(1, len(WORDS) + 1)))


def prose(characters, seed=0):
    chance = random.Random(seed)

    def sentences():
        while True:
            yield " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=14)).capitalize() + "."

    return filled(characters, f"{FACT}\n\n", (" ".join(islice(sentences(), 4)) + "\n\n" for _ in count()))


def book(pages, seed=0):
    """A PDF with 40 lines a page."""
    lines = wrap(prose(pages * 40 * 81, seed).replace("\n\n", " "), 80)
    return make_pdf(*(lines[start : start + 40] for start in range(0, pages * 40, 40)))


def orders(characters, seed=0):
    """A CSV file of six columns."""
    chance = random.Random(seed)
    rows = (
        f"{number},2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02},{chance.choice(WORDS[:50])},"
        f"{chance.choice(WORDS)},{chance.randint(1, 99)},{chance.uniform(1, 1000):.2f}\n"
        for number in count(2)
    )
    head = "Order,Date,Region,Product,Units,Revenue\n1,2024-01-01,Marrow Bay,tidal station power,240,9.50\n"
    return filled(characters, head, rows)


def filled(characters, start, lines):
    """Whole lines, then empty ones up to the exact size."""
    parts, size = [start], len(start)
    while (size := size + len(line := next(lines))) <= characters:
        parts.append(line)
    return "".join(parts).ljust(characters, "\n")
