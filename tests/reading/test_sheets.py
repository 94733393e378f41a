import lzma
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

from research.reading.parsers.failures import as_unreadable
from research.reading.parsers.office import read_office
from research.reading.parsers.plain import read_csv
from research.reading.types import Unreadable
from tests.doubles.files import RELATIONS, SHEET_XML, make_zip, relations

ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text", "style")
)


def workbook(sheet, code="General", strings="", comments="", calculation=""):
    """Style 1 has the format `code`, and style 2 is struck."""
    styles = (
        f'<numFmts><numFmt numFmtId="164" formatCode={quoteattr(code)}/></numFmts><fonts><font/><font><strike/></font>'
        '</fonts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="0" fontId="1"/></cellXfs>'
    )
    parts = [("worksheet", "worksheets/a.xml"), ("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")]
    data = {
        "_rels/.rels": relations([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{SHEET_XML}" xmlns:r="{RELATIONS}"><sheets>'
        f'<sheet name="Fees" sheetId="1" r:id="r1"/></sheets>{calculation}</workbook>',
        "xl/_rels/workbook.xml.rels": relations(parts),
        "xl/styles.xml": f'<styleSheet xmlns="{SHEET_XML}">{styles}</styleSheet>',
        "xl/sharedStrings.xml": f'<sst xmlns="{SHEET_XML}">{strings}</sst>',
        "xl/worksheets/a.xml": f'<worksheet xmlns="{SHEET_XML}">{sheet}</worksheet>',
        "xl/worksheets/_rels/a.xml.rels": relations([("comments", "../comments.xml")]),
        "xl/comments.xml": f'<comments xmlns="{SHEET_XML}">{comments}</comments>',
    }
    return read_office(make_zip(data), "a.xlsx")


def word(text, style=0):
    return f'<c t="inlineStr" s="{style}"><is><t>{text}</t></is></c>'


def fees(*cells):
    rows = "".join(f"<row>{word(f'item {n}')}{cell}</row>" for n, cell in enumerate(cells, 2))
    return f"<sheetData><row>{word('Item')}{word('Price')}</row>{rows}</sheetData>"


@pytest.mark.parametrize(
    ("stored", "code", "shown", "value"),
    [
        (0.075, "0.0%", "7.5%", 0.075),
        (1234.56, "#,##0 [$€-407]", "1,235 €", 1234.56),
        (-12, '"$"0.00;\\("$"0.00\\)', "($12.00)", -12),
        (501, "00000", "00501", "00501"),
        (45355, "mmm-yy", "Mar-24", "2024-03-04"),
        (45355, "dd/mm/yyyy", "04/03/2024 (2024-03-04)", "2024-03-04"),
        (45355.55, 'd mmmm yyyy "at" h:mm AM/PM', "4 March 2024 at 1:12 PM", "2024-03-04T13:12:00"),
        (1.5, "[h]:mm", "36:00", "36:00:00"),
    ],
)
def test_a_cell_reads_as_displayed_and_the_coder_gets_its_value(stored, code, shown, value):
    content = workbook(fees(f'<c s="1"><v>{stored}</v></c>'), code)
    assert content.text == f"# Fees\nItem: item 2 | Price: {shown}"
    assert content.tables[0].rows == [["item 2", value]]


def test_what_is_hidden_or_struck_is_left_out_and_named_and_rows_keep_their_numbers():
    struck_in_part = "<si><r><rPr><strike/></rPr><t>90 </t></r><r><t>80</t></r></si>"
    sheet = fees(
        "<c><v>1</v></c>" + word("secret"), "<c><v>2</v></c>", '<c s="2"><v>3</v></c>', '<c t="s"><v>0</v></c>'
    )
    sheet = sheet.replace(f"<row>{word('item 3')}", f'<row hidden="1">{word("item 3")}')
    content = workbook('<cols><col min="3" max="3" hidden="1"/></cols>' + sheet, strings=struck_in_part)
    assert content.text == "# Fees\nItem: item 2 | Price: 1\nItem: item 4\nItem: item 5 | Price: 80"
    assert [warning.rpartition(" ")[2] for warning in content.warnings] == ["(3).", "(C).", "B5)."]
    assert [(content.text[place.start :][:12], place.row) for place in content.places[1:]] == [
        ("Item: item 2", 2),
        ("Item: item 4", 4),
    ]


def test_errors_and_comments_are_read():
    comments = '<authors><author>Sales</author></authors><comment ref="B2" authorId="0"><t>Sales: net</t></comment>'
    content = workbook(fees("<c><v>5</v></c>", '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>'), comments=comments)
    assert content.text.split("\n")[1:] == [
        "Item: item 2 | Price: 5 | [Comment by Sales on “5”] net",
        "Item: item 3 | Price: #DIV/0!",
    ]


@pytest.mark.parametrize(("result", "calculation"), [("<v/>", ""), ("<v>0</v>", '<calcPr fullCalcOnLoad="1"/>')])
def test_a_formula_without_a_result_is_no_zero(result, calculation):
    content = workbook(fees("<c><v>5</v></c>", f"<c><f>B2*2</f>{result}</c>"), calculation=calculation)
    assert content.text.endswith("\nItem: item 3")
    assert "1 formula has no saved result (B3)" in content.warnings[0]


def test_an_ods_file_is_read_as_it_was_displayed():
    def row(name, value, shown, of_row="", of_cell=""):
        kind = f'"percentage" office:value="{value}"' if value else '"string"'
        return (
            f'<table:table-row {of_row}><table:table-cell office:value-type="string"><text:p>{name}</text:p>'
            f"</table:table-cell><table:table-cell {of_cell} office:value-type={kind}><text:p>{shown}</text:p>"
            "</table:table-cell></table:table-row>"
        )

    rows = row("Loan", 0, "Rate") + row("Quay", 0.075, "7,5 %") + row("Old", 1, "100 %", 'table:visibility="filter"')
    rows += row("Pier", 0.5, "50 %", of_cell='table:style-name="gone"')
    style = (
        '<style:style style:name="gone"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {ODF}>{style}<office:body><office:spreadsheet>"
        f'<table:table table:name="Loans">{rows}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>",
    }
    content = read_office(make_zip(parts), "a.ods")
    assert content.text == "# Loans\nLoan: Quay | Rate: 7,5 %\nLoan: Pier"
    assert (content.tables[0].rows[0], len(content.warnings)) == (["Quay", 0.075], 2)


@pytest.mark.parametrize(
    ("text", "last_line"),
    [
        ("Item,2023,2024\nRent,1,2\n\nItem,2019,2020\nRent,3,4", "Item: Rent | 2019: 3 | 2020: 4"),
        ("Item,2023,2024\nRent,1,2\nItem,2019,2020\nRent,3,4", "Item: Rent | 2019: 3 | 2020: 4"),
        ("Item,2023,2024\nFuel,1,2\n\nRent,2000,1950\nTax,3,4", "Item: Tax | 2023: 3 | 2024: 4"),
        ("Town,Sales,Tax\nBern,1,2\nSource: tills\n\nPorts\n\nPort,Q1,Q2\nBrest,3,4", "Port: Brest | Q1: 3 | Q2: 4"),
        ("Site,2024-01,2024-02\nA,1,2\n\nSite,2023-01,2023-02\nA,3,4", "Site: A | 2023-01: 3 | 2023-02: 4"),
        ("Site,Power\nUnit,MW\nQuay,5", "Site: Quay | Power (MW): 5"),
        ("Supplier,Alder\nRate,5%\nStart,2024-05-20", "Start | 2024-05-20"),
        ("Name,Role\nA,x\nB,y\n\nSite,Land,Owner\nC,z,D", "Site: C | Land: z | Owner: D"),
        ("Town,Sales,,Port,Ships\nBern,1,,Brest,3\nChur,2,,Kiel,4", "Port: Kiel | Ships: 4"),
        ("Town,Sales,,Tax,Fee\nBern,1,,3,5\nChur,2,,4,6", "Town: Chur | Sales: 2 | Tax: 4 | Fee: 6"),
        (
            ",2023,,2024,\nTown,H1,H2,H1,H2\nBern,1,2,3,4",
            "Town: Bern | 2023 H1: 1 | 2023 H2: 2 | 2024 H1: 3 | 2024 H2: 4",
        ),
        ("In € thousands\nTown,Sales\nBern,1\nChur,2", "Town: Chur | Sales: 2 | In € thousands"),
        ("Land,Item,Sales\nCH,Pump,1\n,Hose,2\nDE,Pump,3\n,Hose,4", "Land: DE | Item: Hose | Sales: 4"),
        ("Owner,Item,Sales\nA,Pump,1\nB,Hose,2\n,Valve,3", "Item: Valve | Sales: 3"),
        ("Landlord,Alder Ltd\nTenant,Birch Ltd\nRent,£900", "Rent | £900"),
    ],
)
def test_each_figure_stands_under_its_own_heads(text, last_line):
    assert read_csv(text, "a").text.split("\n")[-1] == last_line


def test_a_head_with_nothing_below_it_is_kept():
    assert read_csv("Name,Role,Signed\nA,x,\nB,y,", "a").text.startswith("Name | Role | Signed\nName: A")


def test_subtotals_are_told_from_names_and_versions_from_numbers():
    [warning] = read_csv("Firm,Sales\nAlder,1\nTotal Energies,5\nFrance total,6\nBirch,2", "a").warnings
    assert 'the row "France total" is a total' in warning
    assert read_csv("Version,Phone,Fee\n3.10,+4930123456,3.10", "a").tables[0].rows == [["3.10", "+4930123456", 3.1]]


def test_an_xls_file_is_read_as_it_is_displayed():
    """A made-up price list, saved by LibreOffice."""
    content = read_office(lzma.decompress((Path(__file__).parent / "saved/prices.xls.xz").read_bytes()), "a.xls")
    assert all(f"Value: {shown}" in content.text for shown in ("7.5%", "$1,234.50", "00501", "Mar 2024", "#DIV/0!"))
    assert not any(word in content.text for word in ("secret", "hiddenrow", "struck"))
    assert (content.title, "check this" in content.text, len(content.warnings)) == ("Price list", True, 5)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_what_lies_on_a_sheet_is_read_or_named(ending):
    content = read_office(lzma.decompress((Path(__file__).parent / f"saved/sales.{ending}.xz").read_bytes()), "a")
    lines = content.text.split("\n")
    assert lines[:3] == ["# Sales", "Region: North | Units: 410", "Region: South | Units: 385"]
    assert sorted(lines[3:]) == ["[Footer] R&D excluded", "[Header] Unaudited", "[Text box] Figures exclude returns"]
    assert content.row_at(len(content.text) - 1) is None
    assert content.warnings == [
        'In a, sheet "Sales", struck-out or white text in 1 cell was left out (A6).',
        'In a, sheet "Sales", 1 chart or picture was not read.',
    ]


def test_plain_rows_are_passed_over_without_losing_the_others(monkeypatch):
    cells = ["<c><v>1</v></c>", '<c s="1"><v>0.5</v></c>', '<c s="2"><v>3</v></c>', '<c t="e"><v>#N/A</v></c>']
    first, *rows = fees(*cells, "<c><f>B2</f></c>", "<c><v>6</v></c>").split("<row>")
    numbered = workbook(first + "".join(f'<row r="{n}">{row}' for n, row in enumerate(rows, 1)), "0%")
    assert numbered == workbook("<row>".join([first, *rows]), "0%")
    assert "Price: 50%" in numbered.text
    assert len(numbered.warnings) == 2
    # Wherever a block of the markup ends, and where only some rows have a number.
    mixed = first + "".join(f'<row r="{n}">{row}' if n != 5 else f"<row>{row}" for n, row in enumerate(rows, 1))
    for size in range(40, 1000, 60):
        monkeypatch.setattr("research.reading.parsers.sheets.xlsx.BLOCK_BYTES", size)
        assert workbook(mixed, "0%") == numbered


@pytest.mark.parametrize("name", ["ABCD1", "C" + "1" * 20_000 + "x"], ids=["four letters", "endless"])
def test_a_cell_in_no_column_makes_the_sheet_damaged(name):
    with pytest.raises(Unreadable, match="damaged"), as_unreadable():
        workbook(f'<sheetData><row r="1"><c r="{name}" s="2"><v>1</v></c></row></sheetData>')
