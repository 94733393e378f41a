import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.reading.files import read_file
from research.reading.parsers.plain import read_csv
from research.reading.types import Unreadable

PLAIN = "Town,Day,Sales\nZürich,2024-01-15,1234.5\nBern,2024-02-01,-7\nChur,2024-03-02,\n"
ROWS = [["Zürich", "2024-01-15", 1234.5], ["Bern", "2024-02-01", -7], ["Chur", "2024-03-02", None]]
SAME = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "German": "Town;Day;Sales\nZürich;15.01.2024;1.234,50\nBern;1.2.2024;-7\nChur;2. März 2024;k.A.\n",
    "American": 'Town,Day,Sales\nZürich,1/15/2024,"1,234.50"\nBern,2/1/24,(7)\nChur,"Mar 2, 2024",N/A\n',
    "French": "Town;Day;Sales\nZürich;15/01/2024;1\u202f234,5\nBern;01/02/2024;−7\nChur;02-Mar-24;-\n",
    "Chinese": "Town,Day,Sales\nZürich,2024年1月15日,１２３４．５\nBern,2024/2/1 0:00,-7\nChur,2024.03.02,NA\n",
    "title": "Sales by town\nExported:,2024-05-01\n\n" + PLAIN,
    "padded title": "Sales by town,,\n,,\n" + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},\n" for line in PLAIN.splitlines()),
    "spaces": PLAIN.replace(",", " , "),
    "hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "note": PLAIN + "\nSource: the tills\n",
    "heads again": PLAIN.replace("Bern", "Town,Day,Sales\nBern"),
    "fenced": f"```csv\n{PLAIN}```\n",
}


def column(*cells):
    content = read_csv("Name;Value\n" + "".join(f"x;{cell}\n" for cell in cells), "a.csv")
    return content.tables[0].columns[1], [row[1] for row in content.tables[0].rows], " ".join(content.warnings)


@pytest.mark.parametrize("variant", SAME)
def test_a_table_reads_the_same_however_it_was_written(variant):
    content = read_csv(SAME[variant], "a.csv")
    assert [(table.columns, table.rows) for table in content.tables] == [(["Town", "Day", "Sales"], ROWS)]
    assert content.warnings == []


async def test_a_spreadsheets_unicode_text_export_is_a_table():
    content = await read_file("a.txt", SAME["tabs"].encode("utf-16"))
    assert content.tables[0].rows == ROWS
    assert content.text.split("\n")[0] == "Town: Zürich | Day: 2024-01-15 | Sales: 1234.5"


@pytest.mark.parametrize(
    ("cells", "name", "values"),
    [
        (["$1,200.50", "-$3"], "Value ($)", [1200.5, -3]),
        (["12,5 %", "7%"], "Value (%)", [12.5, 7]),
        (["1.234", "1.234.567"], "Value", [1234, 1234567]),
        (["1.234", "0.125"], "Value", [1.234, 0.125]),
        (["1'234.5", "1e3", "12,34,567"], "Value", [1234.5, 1000, 1234567]),
        (["01067", "80331"], "Value", ["01067", "80331"]),
        (["NA", "DE"], "Value", ["NA", "DE"]),
        (["None", "Mild", "NA"], "Value", ["None", "Mild", None]),
        (["5 Jan 2024 2:30 PM"], "Value", ["2024-01-05T14:30:00"]),
    ],
)
def test_cells_get_their_types(cells, name, values):
    assert column(*cells) == (name, values, "")


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1.234", "12"], ['"1.234"', "thousands separators"]),
        (["1,234", "2.5", "3,5"], ['"1,234"']),
        (["01/02/2024", "03/04/2024"], ['"01/02/2024"', "2024-02-01"]),
        (["$5", "€6"], ["$ and €"]),
    ],
)
def test_an_ambiguous_column_stays_text_and_is_named(cells, words):
    _, values, warning = column(*cells)
    assert values == cells
    assert all(word in warning for word in ['"Value"', *words])


def test_another_column_or_the_separator_settles_the_decimal_mark():
    assert read_csv("a;b\n1.234;0,5\n", "a").tables[0].rows == [[1234, 0.5]]
    assert read_csv("a,b\n1.234,5\n", "a").tables[0].rows == [[1.234, 5]]


def test_what_would_spoil_a_sum_is_pointed_out():
    assert column("1", "2", "about 3")[1:] == (
        [1, 2, "about 3"],
        'In a.csv, the column "Value" has "about 3" among its numbers; such cells were kept as text.',
    )
    assert "is a total" in read_csv("a,b\nx,1\ny,2\nTotal,3\n", "a").warnings[0]
    assert "day counts" in read_csv("Date,b\n45306,1\n", "a").warnings[0]


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("x,1\ny,2\n", [(["Column 1", "Column 2"], [["x", 1], ["y", 2]])]),
        ("Town,2023,2024\nBern,1,2\n", [(["Town", "2023", "2024"], [["Bern", 1, 2]])]),
        ("Size\n1,5\n2,25\n", [(["Size"], [[1.5], [2.25]])]),
        ("Town,Mass\n,kg\nBern,2\n", [(["Town", "Mass (kg)"], [["Bern", 2]])]),
        (
            "Name,Name\nNew York,New York\nNew Zealand,\n",
            [(["Name", "Name (2)"], [["New York"] * 2, ["New Zealand", None]])],
        ),
        (
            "Town,Sales\nBern,1\n\nPort,Ships\nBrest,2\n",
            [(["Town", "Sales"], [["Bern", 1]]), (["Port", "Ships"], [["Brest", 2]])],
        ),
    ],
)
def test_heads_are_found_and_no_row_is_lost(text, tables):
    assert [(table.columns, table.rows) for table in read_csv(text, "a").tables] == tables


@pytest.mark.parametrize(
    ("text", "cause"),
    [('a,b\nx,1\n"y,2\nz,3\n', "line 3 is never closed"), ("a,b\n" * 2000 + "x," * 2000, "far more cells")],
    ids=["quote", "ragged"],
)
def test_a_broken_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_csv(text, "a")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_survive_any_usual_spelling(cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert column(*cells)[1] == [amount / 100 for amount in cents]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*',;\n\n\t 1.-$%"', "Town", "2024", "1/2/24", "NA"]), max_size=30).map("".join))
def test_any_text_gives_square_tables_or_a_cause(text):
    try:
        tables = read_csv(text, "a").tables
    except Unreadable:
        return
    assert all(len(row) == len(table.columns) for table in tables for row in table.rows)


async def test_doubts_about_a_table_among_prose_stay_with_the_table():
    content = await read_file("notes.md", b"Some prose.\n\n| Plan | Words |\n|---|---|\n| a | 1,500 |\n| b | 3,500 |\n")

    assert content.warnings == []
    assert "was kept as text" in content.tables[0].warnings[0]


async def test_repeated_heads_count_towards_the_limit_on_text(monkeypatch):
    monkeypatch.setattr("research.reading.parse.MAX_CHARACTERS", len(PLAIN))
    with pytest.raises(Unreadable, match="longer than the limit"):
        await read_file("sales.csv", PLAIN.encode())


def test_december_is_read_by_its_name_and_a_row_of_units_may_begin_with_a_dash():
    (table,) = read_csv("Day,Fee\n-,$\n12 Dec 2024,1\n3 Dezember 2024,2\n4 de diciembre de 2024,3\n", "fees.csv").tables
    assert table.columns == ["Day", "Fee ($)"]
    assert table.rows == [["2024-12-12", 1], ["2024-12-03", 2], ["2024-12-04", 3]]
