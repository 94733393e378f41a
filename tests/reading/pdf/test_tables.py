import pytest

from research.reading.parsers.pdf.document import read_pdf
from tests.doubles.files import make_pdf, table_at, text_at


def rows_of(drawn):
    return read_pdf(make_pdf(drawn), "a.pdf").text.split("\n")


def test_stacked_heads_keep_their_years_and_unit():
    above = text_at(74, 100, "(in thousands)") + text_at(220, 118, "2023") + text_at(420, 118, "2024")
    rows = [["Region", "H1", "H2", "H1", "H2"], ["North", "1,200", "1,300", "1,400", "1,500"]]
    assert rows_of(above + table_at(120, [*rows, ["South", "200", "", "(400)", "500"]], ruled=False))[-1] == (
        "Region (in thousands): South | 2023 H1: 200 | 2024 H1: (400) | 2024 H2: 500"
    )


@pytest.mark.parametrize("ruled", [True, False])
def test_tables_side_by_side_are_read_apart(ruled):
    rows = [["City", "Rent", "Car", "Price"], ["Oslo", "900", "Golf", "21,000"], ["", "", "Polo", "17,000"]]
    assert rows_of(table_at(120, rows, ruled)) == [
        "City: Oslo | Rent: 900",
        "Car: Golf | Price: 21,000",
        "Car: Polo | Price: 17,000",
    ]


def test_an_invoice_stays_whole_and_its_sums_keep_their_names():
    items = [["Item", "Qty", "Each", "Amount"], ["Pump", "3", "120.00", "360.00"], ["Hose", "1", "40.00", "40.00"]]
    sums = [["", "", "Subtotal", "400.00"], ["", "", "VAT", "76.00"], ["", "", "Total due", "476.00"]]
    rows = rows_of(table_at(120, items + sums, ruled=False))
    assert rows[0] == "Item: Pump | Qty: 3 | Each: 120.00 | Amount: 360.00"
    assert rows[-1] == "Item: Total due | Amount: 476.00"


@pytest.mark.parametrize("ruled", [True, False])
def test_labels_and_their_values_have_no_heads(ruled):
    rows = [["Landlord", "Ash Estates"], ["Tenant", "Birch Ltd"], ["Rent", "£24,000"]]
    assert rows_of(table_at(120, rows, ruled)) == [" | ".join(row) for row in rows]


def test_centred_lines_between_rows_are_not_lost():
    rows = [["Port", "Ships", "Depth"], ["Brest", "12", "9.5"], [], [], ["Sete", "31", "7.5"]]
    between = text_at(180, 164, "Mediterranean ports") + text_at(180, 180, "counted in winter")
    drawn = table_at(120, rows[:2], ruled=False) + between + table_at(184, rows[4:], ruled=False)
    assert "Mediterranean ports counted in winter" in " ".join(rows_of(drawn))
