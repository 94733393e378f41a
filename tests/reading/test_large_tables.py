"""A large table takes other paths than a small one, and must come out the same."""

import re

import pytest

from research.evidence.passages import cut
from research.evidence.retrieval.ranking import choose
from research.evidence.sources import Source
from research.reading.parsers.plain import read_csv
from research.reading.squeezing import restored
from research.reading.tables.packing import packed
from research.reading.text import clean
from research.reading.types import JOINT, Content

ROWS = 260
TOWNS = ["Aarau", "Biel", "Chur"]


def table(line, head="Order,Town,Fee", **odd):
    """`odd` replaces rows, by their number after an underscore."""
    lines = (odd.get(f"_{n}", line.format(n=n, town=TOWNS[n % 3], day=n % 28 + 1)) for n in range(1, ROWS + 1))
    return "\n".join([head, *lines, ""])


def group(number):
    """As a pivot table has it: named once, and with its total."""
    fees = [n + 0.5 for n in range(26 * number + 1, 26 * number + 27)]
    rows = "".join(f",{TOWNS[int(fee) % 3]},{fee}\n" for fee in fees)
    return f"Town{number}{rows}Town{number} Total,,{sum(fees)}\n"


CLEAN = table("{n},{town},{n}.5")
SAME = {
    "clean": CLEAN,
    "decimal commas": table("{n}; {town} ;{n},5", "Order;Town;Fee").replace("\n", "\r\n"),
    "title and note": f"Fees\n\n{CLEAN}\nSource: the towns\n",
    "total": f"{CLEAN}Total,,34060\n",
    "currency": table("{n};{town};{n},50 €", "Order;Town;Fee"),
    "heads again": CLEAN.replace("\n130,", "\nOrder,Town,Fee\n130,"),
    "empty rows": CLEAN.replace("\n130,", "\n,,\n130,"),
    "empty rows throughout": CLEAN.replace("\n", "\n\n"),
    "empty rows now and then": CLEAN.replace("7.5\n", "7.5\n,,\n\n"),
    "gaps in the first column": re.sub(r"\n\d*3,", "\n,", CLEAN),
    "subtotals": f"Town,Order,Fee\n{''.join(map(group, range(10)))}Grand Total,,34060\n",
    "subtotals with decimal commas": re.sub(
        r"Town\d Total", "Subtotal", f"Town,Order,Fee\n{''.join(map(group, range(10)))}"
    )
    .replace(",", ";")
    .replace(".", ","),
    "a company": CLEAN.replace("Chur", "Total Energies"),
}
OTHERS = {
    "a word": table("{n},{town},{n}.5", _131="131,Biel,waived"),
    "gaps": table("{n},{town},{n}.5", _131="131,NA,-", _132="132,Biel", _171=",Biel,"),
    "a cell too few, and one too many": table("{n},{town},{n}.5", _131="131,Biel", _132="132,Biel,1,"),
    "a cell of many lines": table("{n},{town},{n}.5", _124='124,"Biel' + "\nBienne" * 30 + '",1'),
    "one code": table("{n},{town},{n}.5", _131="0131,Biel,1"),
    "one cell settles it": table("{n};{town};1.{n:03}", "Order;Town;Fee", _131="131;Biel;1.000.000"),
    "nothing settles it": table("{n};{town};1.{n:03}", "Order;Town;Fee"),
    "signs": table('{n},{town},"$1,{n:03}.25"', _131="131,Biel,($5)", _171="171,Biel,−5", _191="191,Biel,1e3"),
    "two currencies": table("{n},{town},${n}", _131="131,Biel,€5"),
    "dates": table("{n},{day}/02/2024,{n}%", "Order,Day,Share %"),
    "subtotal": table("{n},{town},{n}.5", _131="131,Subtotal,1"),
    "a remark": table("{n},{town},{n}.5", _131="Checked,,"),
    "times": table("{n},{day}/02/2024 {day}:07,1", _131="1,13/02/2024,1", _132="1,,1", _171="1,3/2/2024 1:05 PM,1"),
    "a list of words with empty rows": table("{town}{n},{town}\n", "Name,Town"),
    "an empty first column": table(",{n},{town},{n}.5\n", ",Order,Town,Fee"),
    "two tables": CLEAN + "\n" + table("{town}{n},{n}", "Name,Size"),
    "side by side": table("{town},{n},,{town}{n},{n}", "Town,Fee,,Name,Size", _131="Biel,1,,,"),
    "scale": f"Fees in thousands\n{CLEAN}",
}


def read_large(text, monkeypatch):
    with monkeypatch.context() as patch:
        for name, value in {"folding.STRETCH": 25, "packing.SAMPLE": 40, "packing.PART_ROWS": 60}.items():
            patch.setattr(f"research.reading.tables.{name}", value)
        patch.setattr("research.reading.parsers.plain.MAX_CELLS", 10)
        return read_csv(text, "fees.csv")


def cells(table):
    return [
        [
            cell and (cell if column.kind == "text" else float(cell))
            for cell in JOINT.join(map(restored, column.parts)).split(JOINT)
        ]
        for column in packed(table).packed
    ]


@pytest.mark.parametrize("name", SAME | OTHERS)
def test_a_large_csv_reads_as_a_small_one_does(name, monkeypatch):
    text = (SAME | OTHERS)[name]
    small, large = read_csv(text, "fees.csv"), read_large(text, monkeypatch)

    assert bool(large.tables[0].packed) == (name != "side by side")
    assert large.text == small.text
    assert [large.row_at(at) for at in range(0, len(large.text), 99)] == [
        small.row_at(at) for at in range(0, len(small.text), 99)
    ]
    assert len(large.warnings) == len(small.warnings)
    assert [(packed(one).columns, cells(one)) for one in large.tables] == [
        (packed(one).columns, cells(one)) for one in small.tables
    ]
    if name in SAME:
        assert not large.warnings
        assert (large.tables[0].length, sum(cells(large.tables[0])[2])) == (ROWS, 34060)


def test_a_total_that_does_not_add_up_stays_and_is_warned_of():
    content = read_csv(SAME["subtotals"].replace("Town3 Total,,", "Town3 Total,,9"), "fees.csv")

    assert [row[0] for row in content.tables[0].rows if row[1] is None] == ["Town3 Total"]
    assert 'the row "Town3 Total" is a total' in content.warnings[0]


def test_a_long_text_is_stored_compressed_and_comes_back_whole(monkeypatch):
    monkeypatch.setattr("research.reading.types.LONG_TEXT", 100)
    monkeypatch.setattr("research.reading.types.TEXT_PART", 3000)
    content = read_large(SAME["currency"], monkeypatch)

    stored = Content.model_validate_json(content.model_dump_json(round_trip=True))

    assert "Aarau" not in stored.model_dump_json(round_trip=True, include={"text"})
    assert stored.model_dump(mode="json") == content.model_dump(mode="json")
    assert Content.model_validate(stored.model_dump(mode="json", round_trip=True)).text == content.text


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What was the fee of order 30?", "Order: 30 "),
        ("Who paid 12,500?", "Zug"),
        ("Which fee is of 3 May 2024?", "Sion"),
        ("What is the fee in Ecublens?", "ÉCUBLENS"),
    ],
)
def test_any_row_of_a_long_table_is_found(question, row, monkeypatch):
    monkeypatch.setattr("research.evidence.passages._LONG_TABLE", 1000)
    monkeypatch.setattr("research.evidence.retrieval.narrowing.MANY", 5)
    monkeypatch.setattr("research.evidence.retrieval.narrowing.KEPT", 2)
    odd = {"_9": "1009,Biel,1,2024-01-01", "_101": "1,Zug,12500,2024-01-01", "_201": "2,Sion,1,2024-05-03"}
    odd["_151"] = "3,ÉCUBLENS,1,2024-01-01"
    text = table("{n}130,{town},7,2024-01-{day:02}", "Order,Town,Fee,Day", _231="30,Biel,8,2024-01-01", **odd)
    source = Source(key="file", kind="file", title="fees.csv", content=read_csv(text, "fees.csv"))

    passages = cut(source, "en")

    assert "\n".join(passage.text for passage in passages) == source.content.text
    assert row in choose([question], passages, "en", 1)[0].text


def test_what_was_found_in_one_table_does_not_hold_for_its_twin(monkeypatch):
    monkeypatch.setattr("research.evidence.retrieval.narrowing.MANY", 5)
    monkeypatch.setattr("research.evidence.retrieval.narrowing.KEPT", 1)
    for row in (100, 199, 100):
        content = read_csv(CLEAN.replace(f"{row},Biel", f"{row},Sion"), "fees.csv")
        passages = cut(Source(key="file", kind="file", title="fees.csv", content=content), "en")
        for question, wanted in {"The fee in Sion": f"{row} | Town: Sion", "The fee of order 60": "Order: 60 "}.items():
            assert wanted in choose([question], passages, "en", 1)[0].text


@pytest.mark.parametrize(
    "odd", ["5 \u212b for 5 €\r\n", "a\xadb", "a\u2028b", "\x1b[0m", "\ud800", "a" + "\u0301" * 70]
)
def test_a_long_text_is_cleaned_as_a_short_one_is(odd):
    assert clean(odd + CLEAN * 4) == clean(odd) + CLEAN * 4
