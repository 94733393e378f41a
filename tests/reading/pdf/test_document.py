import pytest

from research.reading.parsers.pdf.document import read_pdf
from research.reading.types import Unreadable
from tests.doubles.files import lines_at, make_pdf, rule, table_at, text_at

LEFT = [
    "The harbour keeps a well-known record of tides",
    "that goes back a century, and each new mea-",
    "surement is added to it by hand in the well-",
    "known green books that stand in the office of",
]
RIGHT = [
    "the harbour master, who signs every one of the",
    "pages before it is sent on to the capital by the",
    "evening train, together with a short letter on",
    "the weather of that week.",
]
WHOLE = (
    "The harbour keeps a well-known record of tides that goes back a century, and each new measurement is added to it "
    "by hand in the well-known green books that stand in the office of " + " ".join(RIGHT)
)
TABLE = [["Port", "Ships", "Depth"], ["Le Havre", "1,200", "15.5"], ["Brest", "", "12.0"], ["Sete", "31", "9.5"]]
TABLE_LINES = [
    "Port: Le Havre | Ships: 1,200 | Depth: 15.5",
    "Port: Brest | Depth: 12.0",
    "Port: Sete | Ships: 31 | Depth: 9.5",
]


def read(*pages, **options):
    return read_pdf(make_pdf(*pages, **options), "a.pdf")


def test_two_columns_read_in_order_with_hyphenation_mended():
    footnote = text_at(70, 200, "Kept since 1921.", 7)
    content = read(text_at(70, 80, "Tides", 18) + lines_at(70, 120, LEFT) + footnote + lines_at(320, 120, RIGHT))
    assert (content.title, content.text) == ("Tides", f"# Tides\n{WHOLE}\nKept since 1921.")


def test_columns_written_straight_across_are_untangled():
    rows = enumerate(zip(LEFT, RIGHT, strict=True))
    assert (
        read("".join(text_at(70, 120 + 12 * n, a) + text_at(320, 120 + 12 * n, b) for n, (a, b) in rows)).text == WHOLE
    )


def test_a_sentence_crosses_pages_without_their_running_heads():
    def page(number, lines):
        return text_at(70, 40, "Harbour Review") + lines_at(70, 120, lines) + text_at(290, 810, f"Page {number}")

    content = read(page(1, LEFT), page(2, RIGHT), page(3, ["The end."]), title="Review of 2024")
    assert (content.title, content.text) == ("Review of 2024", f"[Header] Harbour Review\n{WHOLE}\nThe end.")
    assert [content.page_at(content.text.index(word)) for word in ("office", "master", "The end")] == [1, 2, 3]


@pytest.mark.parametrize(
    ("line", "mark"),
    [("Item 7A. Risks of the Market", "# "), ("Note 8 - Fair Value", "# "), ("Note 1: Prices are net of tax", "")],
)
def test_a_filing_s_items_and_notes_are_headings_in_any_type(line, mark):
    assert read(text_at(70, 80, line) + lines_at(70, 140, ["The end."])).text == f"{mark}{line}\nThe end."


def test_chinese_lines_are_joined_without_spaces():
    lines = ["港口保存着一百年来的潮汐记录并且每天都", "由值班人员补充新的数据。"]
    assert read(lines).text == "".join(lines)


def test_an_exponent_does_not_run_into_its_base():
    assert (
        read(text_at(70, 120, "It moves 10") + text_at(122.5, 116, "6", 7) + text_at(130, 120, "tons.")).text
        == "It moves 10^6 tons."
    )


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 842 0 cm\n"], ids=["upright", "turned"])
@pytest.mark.parametrize("ruled", [True, False])
def test_every_row_of_a_table_has_its_heads(ruled, turn):
    content = read(turn + text_at(70, 100, "Three ports were counted.") + table_at(120, TABLE, ruled))
    assert content.text.split("\n") == ["Three ports were counted.", *TABLE_LINES]
    assert content.tables[0].rows == [["Le Havre", 1200, 15.5], ["Brest", None, 12], ["Sete", 31, 9.5]]


@pytest.mark.parametrize("heads_again", [[], TABLE[:1]])
def test_a_table_keeps_its_heads_on_the_next_page(heads_again):
    content = read(table_at(700, TABLE[:2]), table_at(120, heads_again + TABLE[2:]))
    assert content.text.split("\n") == TABLE_LINES
    assert [len(table.rows) for table in content.tables] == [3]


def test_grouped_heads_and_rows_without_lines_between_them():
    lines = [rule(70, y, 370, y) for y in (104, 136, 184)] + [rule(x, 104, x, 184) for x in (70, 170, 370)]
    drawn = "".join(lines) + rule(270, 120, 270, 184) + text_at(255, 116, "Winter") + table_at(120, TABLE, ruled=False)
    assert read(drawn).text.split("\n")[2] == "Port: Sete | Winter Ships: 31 | Winter Depth: 9.5"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(make_pdf(["x"], locked=True), "password"), (b"%PDF-1.7\n1 0 obj", "damaged")],
    ids=["locked", "damaged"],
)
def test_a_pdf_without_readable_text_names_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_pdf(data, "a.pdf")


def test_a_pdf_may_have_2000_pages():
    content = read(*[""] * 1999, ["The last page."])
    assert content.page_at(content.text.index("last")) == 2000
    with pytest.raises(Unreadable, match="limit is 2,000"):
        read(*[""] * 2001)


def test_a_paragraph_crosses_a_page_and_then_a_column():
    assert read(LEFT, lines_at(70, 120, RIGHT[:2]) + lines_at(320, 120, RIGHT[2:])).text == WHOLE
