"""The files in `saved` are made up, and each saved by LibreOffice in several formats."""

import io
import lzma
import re
import zipfile
from datetime import date
from pathlib import Path

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from research.reading.formats import detect_format
from research.reading.parse import parse
from research.reading.parsers.documents.order import in_reading_order
from research.reading.types import Unreadable
from tests.doubles.files import RELATIONS, make_docx, make_zip, saved

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
SIGNS = "Count 10^6 per m², CO₂ on the 1st, 5 μg, 6 μg. Passed ☑ Yes ☐ No. Grüße 潮汐"
ROW = "Port: Cork | 2023 Ships: 7 | 2023 Tons: 120 | 2024 Ships: 9 | 2024 Tons: 150"


def stored(name):
    return lzma.decompress((Path(__file__).parent / "saved" / f"{name}.xz").read_bytes())


def read(data, name="download"):
    return parse(detect_format(name, data), data, name, "", "")


def test_a_detail_that_claims_to_be_an_endless_list_costs_only_itself():
    whole = stored("lease.doc")
    damaged = whole.replace(b"\x1e\0\0\0\x0f\0\0\0Harbour Office", b"\x0f\x10\0\0\xff\xff\xff\x7fHarbour Office")
    assert (read(damaged).text, read(damaged).authors) == (read(whole).text, [])


@pytest.mark.parametrize("ending", ["docx", "doc", "odt", "rtf"])
def test_a_document_reads_as_it_shows_in_every_format(ending):
    content = read(stored(f"lease.{ending}"))
    lines = content.text.split("\n")
    assert {"[Header] Norrby Stoneworks", "[Footer] Valid until June.", "[Text box] Boxed warning"} < set(lines)
    assert {"Fee 4,200 and gone.", SIGNS, ROW, "Tenant | Birch Ltd"} < set(lines)
    assert "Notice 60 days[1]. Rest.\n[Footnote 1] Working days only.\n[Comment" in content.text
    assert "] Ask for 90.\n1. Payment\n1.1 Due in 30 days\n1.2 Late payment\n(a) interest\n(c) costs" in content.text
    assert ending == "rtf" or "Insured ☒ Plan [Filled in: Gold]" in content.text
    assert (content.title, content.authors, content.published) == ("Lease", ["Harbour Office"], date(2024, 4, 5))


@pytest.mark.parametrize("ending", ["pptx", "ppt", "odp"])
def test_slides_keep_their_numbers_past_an_empty_and_a_hidden_one(ending):
    content = read(stored(f"talk.{ending}"), "talk")
    asides = {"[Footer] Unaudited figures", "[Comment by Legal] Check this.", "[Speaker notes] Say it slowly."}
    assert {SIGNS, ROW, *asides} < set(content.text.split("\n"))
    starts = {place.slide: content.text[place.start :].lstrip("#1. ")[:4] for place in content.places}
    assert starts == {1: "Firs", 4: "Paym", 5: "Last"}
    assert "HIDDENSLIDE" not in content.text
    assert content.warnings == ["In talk, the hidden slide 3 was left out."]


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"{run('5')}<w:r><w:noBreakHyphen/></w:r>{run('7')}", "5-7"),
        (f"{run('12')}<w:r><w:tab/></w:r>{run('300')}", "12 | 300"),
        (f'{run("50 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>{run("g")}', "50 μg"),
        (run("Seen") + run(" white", '<w:color w:val="FFFFFF"/>') + run(" too", '<w:vanish w:val="0"/>'), "Seen too"),
        (run("10") + run("6", '<w:position w:val="8"/>'), "10^6"),
        (f"<w:r><w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby></w:r>", "漢"),
        (f"<m:oMath>{math('r=4.5%')}</m:oMath>", "r=4.5%"),
        (f"<m:oMath><m:f><m:num>{math('a')}</m:num><m:den>{math('2')}</m:den></m:f></m:oMath>", r"$\frac{a}{2}$"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_what_word_stores_beside_the_text_keeps_its_meaning(markup, text):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {SPACES}>{markup}</w:p>"))
    content = read(saved(document))
    assert (content.text, content.authors, content.published) == (text, [], None)


@pytest.mark.parametrize(
    ("kind", "label", "shown"),
    [("decimalZero", "Section 1.%1", "Section 1.09"), ("chineseCounting", "第%1条", "第九条"), ("bullet", "☑", "☑")],
)
def test_a_list_has_the_numbers_that_word_shows(kind, label, shown):
    document = docx.Document(io.BytesIO(make_docx("Rent")))
    level = f'<w:lvl w:ilvl="0"><w:start w:val="9"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/></w:lvl>'
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {SPACES} w:abstractNumId="50">{level}</w:abstractNum>'))
    document.paragraphs[0]._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering.add_num(50).numId
    assert read(saved(document)).text == f"{shown} Rent"


@pytest.mark.parametrize("ending", ["doc", "odt", "rtf"])
def test_white_text_hiding_styles_and_every_kind_of_label_read_as_in_docx(ending):
    assert read(stored(f"terms.{ending}")).text.removeprefix("# ").split("\n") == [
        *("Supply terms", "Payment is due in 45 days.", "Product: Valve | Lead time: 12", "End."),
        *("Article 1 Definitions", "1.01 Goods means valves.", "1.02 Price means the list price.", "(a) net of tax"),
        *("第一条 租金每月三千元", "第二条 押金两个月", "✓ Delivery", "✗ Installation"),
        *("Governing law | England", "Renewal | Automatic"),
    ]


def test_a_watermark_and_wrapped_html_are_read():
    document = docx.Document()
    watermark = '<w:pict><v:textpath xmlns:v="urn:schemas-microsoft-com:vml" string="DRAFT"/></w:pict>'
    document.sections[0].header.paragraphs[0]._p.append(parse_xml(f"<w:r {SPACES}>{watermark}</w:r>"))
    page = Part(PackURI("/word/page.html"), "text/html", b"<p>Rent is <s>5</s> 7.</p>", document.part.package)
    link = document.part.relate_to(page, f"{RELATIONS}/aFChunk")
    document.element.body.insert(0, parse_xml(f'<w:altChunk {SPACES} xmlns:r="{RELATIONS}" r:id="{link}"/>'))
    assert read(saved(document)).text == "[Header] DRAFT\nRent is 7."


@pytest.mark.parametrize("name", ["lease.docx", "talk.pptx"])
def test_strict_ooxml_reads_the_same(name):
    archive = zipfile.ZipFile(io.BytesIO(stored(name)))
    spaces = re.compile(rb"schemas.openxmlformats.org/(wordprocessingml|presentationml|drawingml|officeDocument)/2006")
    parts = {part: spaces.sub(rb"purl.oclc.org/ooxml/\1", archive.read(part)) for part in archive.namelist()}
    assert read(make_zip(parts)).text == read(stored(name)).text


def test_shapes_are_read_by_their_places():
    boxes = {"B2": (60, 22, 90, 40), "A1": (0, 10, 30, 20), "B1": (60, 10, 90, 20), "A2": (0, 19, 30, 40)}
    boxes |= {"Below": (0, 50, 90, 60), "Title": None}
    assert in_reading_order(list(boxes), boxes.get) == ["Title", "A1", "A2", "B1", "B2", "Below"]


def test_a_form_in_rtf_has_its_values():
    field = r"{\field{\*\fldinst{FORM}{\*\formfield{%s}}}{\fldrslt }}"
    ticked, chosen = field % r"\fftype1\ffres25\ffdefres1", field % r"\fftype2\ffres1{\*\ffl Basic}{\*\ffl Gold}"
    assert read(rf"{{\rtf1 {ticked}Insured: {chosen}\par}}".encode()).text == "☒ Insured: [Filled in: Gold]"


def test_a_book_has_its_chapters_and_its_details():
    details = "<dc:title>Tides</dc:title><dc:creator>Harbour Office</dc:creator><dc:date>2020-02-03</dc:date>"
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b.opf"/></rootfiles></container>',
        "b.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f'<metadata>{details}</metadata><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="a"/></spine></package>',
        "a.xhtml": "<html><head><link href='a.css'/></head><body><p>10<sup>6</sup> <del>tons</del>"
        "<b hidden=''>kg</b>ships, 10<span class='up'>4</span> m<span class='lifted'>3</span></p></body></html>",
        "a.css": ".up {vertical-align: super} .lifted {font-size: .6em; position: relative; top: -0.33em}",
    }
    content = read(make_zip(book))
    assert content.text == "# Tides\n10^6 ships, 10^4 m³"
    assert (content.title, content.authors, content.published) == ("Tides", ["Harbour Office"], date(2020, 2, 3))
    with pytest.raises(Unreadable, match="DRM"):
        read(make_zip(book | {"META-INF/rights.xml": "", "META-INF/encryption.xml": ""}))


@pytest.mark.parametrize("name", ["lease.docx", "lease.doc", "lease.odt", "lease.rtf", "talk.pptx", "talk.ppt"])
def test_half_a_file_is_refused_as_damaged(name):
    data = stored(name)
    with pytest.raises(Unreadable, match="damaged"):
        read(data[: len(data) // 2], name)


def test_a_locked_document_is_refused_as_locked():
    doc = bytearray(stored("lease.doc"))
    doc[doc.index(b"\xec\xa5") + 11] |= 1
    odt = {"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": "<m:encryption-data/>"}
    for data in (bytes(doc), make_zip(odt)):
        with pytest.raises(Unreadable, match="password"):
            read(data)
