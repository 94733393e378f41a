import pytest

from research.evidence.passages import cut
from research.evidence.sources import Source
from research.evidence.units import LONGEST_UNIT, units_of
from research.reading.types import Content

PADDING = " The parties will go on as they did before." * 14
ROWS = "\n".join(f"Item: Part {number} | 2024: {number}0 | 2023: {number}1" for number in range(40))


def units(text):
    source = Source(key="a", title="A", content=Content(title="A", text=text))
    return [text[unit[0].start : unit[-1].end] for unit in units_of(cut(source, "en"), text)]


@pytest.mark.parametrize(
    "whole",
    [
        f"The tenant may not sublet.{PADDING}{PADDING} A lodger is allowed.",
        f"The tenant may not sublet.{PADDING}\nProvided that a lodger is allowed.{PADDING}",
        f"{PADDING.strip()} The tenant may not:\n(a) Sublet.{PADDING}\n(b) Keep a dog.{PADDING}",
        f"7.1 The tenant may not sublet.{PADDING}\n7.2 A lodger is allowed.{PADDING}",
        f"{PADDING.strip()} All sums are in millions.\n{ROWS}\nPart 3 was restated.{PADDING}",
    ],
)
def test_a_clause_or_table_is_whole_and_no_more(whole):
    other = f"Another matter.{PADDING}\n"
    [unit] = [unit for unit in units(f"{other * 3}{whole}\n{other * 3}") if whole in unit]
    assert unit.count("Another matter") <= 1


def test_a_long_table_is_parted_between_rows():
    parts = units("\n".join([ROWS] * 30))
    assert max(map(len, parts)) <= LONGEST_UNIT
    assert "\n".join(parts) == "\n".join([ROWS] * 30)
