import csv
import io
import re
import zipfile
from functools import cache

import docx
import pypdfium2
import pytest
import typst
from lxml import etree, html

from research.errors import ResearchError, SettingsError
from research.publishing.document import Span, Table
from research.publishing.exports import FORMATS, artifact_csv, download_name, export
from research.publishing.formats import fonts, typesetting
from research.publishing.formats.columns import fit_columns
from research.publishing.tables import bands
from research.publishing.text import Run
from research.report.report import Artifact, Reference, Report
from tests.doubles.reports import WORDS, sample_brief, sample_images, sample_report, sample_unsourced

DOCUMENTS = ["md", "html", "pdf", "docx"]
WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
ODD = '#read("x")<img/src=x>$a$@b\\"]}&amp;'


def exported(report, format):
    try:
        return export(report, format, sample_images())
    except ResearchError as error:
        if "No font" not in str(error):
            raise
        pytest.skip(str(error))


def word_xml(data, part="document"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{part}.xml"))


def text_of(report, format):
    """Without white space, which each format lays out in its own way."""
    data = exported(report, format)
    if format == "pdf":
        text = "".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(data))
    elif format == "docx":
        text = "".join(word_xml(data).xpath("//w:t/text()", namespaces=WORD))
    else:
        text = html.fromstring(data.decode()).body.text_content() if format == "html" else data.decode()
    return squeezed(text)


def squeezed(text):
    return re.sub(r"[\s\u2060\u200b]", "", text)


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_document_keeps_every_part_and_mark(language, format):
    report, words = sample_report(language), WORDS[language]
    text = text_of(report, format)
    expected = [words["title"], *words["headings"], *words["head"], *words["sources"], words["gap"], words["wrong"]]
    expected += [*report.shortfalls, report.key_points[2][0].reason, "£36,900", "-4841.2", "gas = 182_000 * 0.07"]
    assert [part for part in expected if squeezed(part) not in text] == []


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_document_says_when_no_model_or_no_source_is_behind_it(format):
    assert "Evidencebrief" in text_of(sample_brief(), format)
    assert "Nosources" in text_of(sample_unsourced(), format)


@pytest.mark.parametrize("format", ["html", "pdf", "docx"])
def test_text_from_anywhere_stays_text(format):
    def odd(value, key=""):
        if isinstance(value, dict):
            return {name: odd(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [odd(item, key) for item in value]
        fixed = key in ("type", "kind", "verdict", "chart", "name") or not isinstance(value, str)
        return value if fixed else f"{value} {ODD}\x00\x0b\ufffe"

    report = Report.model_validate(odd(sample_report().model_dump()))
    text = text_of(report, format)
    assert text.count(ODD) > 50
    if format == "html":
        assert len(html.fromstring(exported(report, format)).xpath("//img")) == 1


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"xlsx", "csv"}))
def test_an_empty_report_an_endless_address_and_a_missing_image_still_export(format):
    assert export(Report(title=""), format, {})
    endless = Reference(number=1, source="s", title="S", url="https://example.com/" + "x" * 9000)
    assert export(Report(title="T", references=[endless]), format, {})
    assert export(Report(title="T", images=sample_report().images), format, {})


def test_the_html_file_needs_nothing_else_and_leads_to_passages():
    page = html.fromstring(exported(sample_report(), "html").decode())
    assert [source[:16] for source in page.xpath("//@src | //link/@href")] == ["data:image/jpeg;"]
    assert {target[1:] for target in page.xpath("//@href[starts-with(., '#')]")} <= set(page.xpath("//@id"))
    (target,) = page.xpath("//*[@id='s-4']/a/@href")
    assert page.get_element_by_id(target[1:]).text_content() == WORDS["en"]["survey"] + " p. 4"


def test_the_pdf_has_an_outline_links_charts_and_the_image():
    data = exported(sample_report(), "pdf")
    pdf = pypdfium2.PdfDocument(data)
    assert [mark.get_title() for mark in pdf.get_toc() if mark.level == 0][-2:] == ["References", "Cited passages"]
    assert b"https://example.com/prices?a=1&b=2" in data
    assert b"/DCTDecode" in data
    assert "16000" in text_of(sample_report(), "pdf")


def test_word_has_real_styles_pictures_and_links_that_resolve():
    data = exported(sample_report(), "docx")
    file, xml = docx.Document(io.BytesIO(data)), word_xml(data)
    assert {"Title", "Heading 1", "Heading 2", "List Bullet", "Quote"} <= {p.style.name for p in file.paragraphs}
    assert (len(file.tables), len(file.inline_shapes)) == (3, 3)
    anchors = set(xml.xpath("//w:hyperlink/@w:anchor", namespaces=WORD))
    assert "passage_2_900_986" in anchors
    assert anchors <= set(xml.xpath("//w:bookmarkStart/@w:name", namespaces=WORD))
    used = xml.xpath("(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val", namespaces=WORD)
    assert set(used) <= {style.style_id for style in file.styles}
    assert "https://example.org/trial_(2025)" in {link.url for p in file.paragraphs for link in p.hyperlinks}


def test_word_sets_arabic_right_to_left_and_english_within_it_not():
    data = exported(sample_report("ar"), "docx")
    xml = word_xml(data)
    assert word_xml(data, "styles").xpath("*[@w:styleId='Normal']//w:bidi/@w:val", namespaces=WORD) == ["1"]
    marked = "".join(xml.xpath("//w:r[w:rPr/w:rtl]/w:t/text()", namespaces=WORD))
    assert "الملخص" in marked
    assert not re.search("[A-Za-z]", marked)
    assert len(xml.xpath("//w:bidiVisual", namespaces=WORD)) == 3


@pytest.mark.parametrize(
    ("title", "font"), [("热泵", "Noto Sans CJK .*fonts-noto-cjk"), ("ปั๊มความร้อน", "Noto Sans Thai")]
)
def test_a_missing_font_is_named_and_stops_the_export_only_if_it_would_be_unreadable(monkeypatch, title, font):
    for module in (fonts, typesetting):
        monkeypatch.setattr(module, "fonts", cache(lambda: typst.Fonts(include_system_fonts=False)))
    one_name = Report(title=f"{WORDS['en']['survey'] * 2} ({title})")
    first_page = pypdfium2.PdfDocument(export(one_name, "pdf", {}))[0]
    assert re.search(f"boxes.*{squeezed(font.split(' .')[0])}", squeezed(first_page.get_textpage().get_text_bounded()))
    assert export(Report(title="Größe, Ελλάδα, Россия 🦌"), "pdf", {}).startswith(b"%PDF")
    with pytest.raises(ResearchError, match=font):
        export(Report(title=title), "pdf", {})


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(SettingsError, match="md, html, pdf, docx, bib"):
        export(sample_report(), "odt", {})


def test_bibtex_has_each_page_and_file_and_runs_no_command():
    report = sample_report()
    title, url = r"50% of R&D} \input{x}", "https://example.com/a}b"
    report.references.append(Reference(number=5, source="x", title=title, url=url, authors=["Food and Drug Office"]))
    bib = export(report, "bib", {}).decode()
    assert len(set(re.findall(r"@misc\{([a-z0-9-]+),", bib))) == 4
    assert r"{{50\% of R\&D\textbraceright{} \textbackslash{}input\textbraceleft{}x\textbraceright{}}}" in bib
    for field in ("url = {https://example.com/a%7Db}", "author = {{Food and Drug Office}}", "year = {2025}"):
        assert field in bib


def test_csv_has_numbers_but_no_formulas():
    rows = [["=1+1", -5], [" @SUM(A1)", "-7.5"], ["a;=1+1", 0.1 + 0.2], ["+cmd|x", None], ['中文, "a"\nb', "-2+3"]]
    data = artifact_csv(Artifact(title="T", columns=["-name", "value"], rows=rows))
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'-name", "value"],
        ["'=1+1", "-5"],
        ["' @SUM(A1)", "-7.5"],
        ["a;'=1+1", "0.3"],
        ["'+cmd|x", ""],
        ['中文, "a"\nb', "'-2+3"],
    ]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Heat pumps: what do they cost?", "heat-pumps-what-do-they-cost.pdf"),
        ('../a"\r\nSet-Cookie: b\u202e', "a-set-cookie-b.pdf"),
        ("热泵：成本", "热泵-成本.pdf"),
        ("热" * 500, "热" * 40 + ".pdf"),
        ("???", "report.pdf"),
        ("NUL", "report-nul.pdf"),
    ],
)
def test_download_names_are_safe(title, name):
    assert download_name(title, "pdf") == name


def test_a_wide_table_gets_smaller_type_and_room_for_each_columns_longest_word():
    cells = [Span([Run(text)]) for text in ("Northwind", "a few short words " * 9, *["Kubernetes/Docker"] * 5)]
    shares, size = fit_columns(Table(["h"] * 7, [cells], [False] * 7))
    assert sum(shares) == pytest.approx(1)
    assert size < fit_columns(Table(["h"], [cells[:1]], [False]))[1]
    chinese = [Span([Run("很长的句子没有空格" * 4)])] * 5
    assert fit_columns(Table(["h"] * 5, [chinese], [False] * 5))[1] == 9.5
    assert shares[0] * 459 > len("Northwind") * size * 0.6


def test_a_document_rounds_and_shortens_a_calculated_table_and_says_so():
    report = sample_report()
    rows = [["a", 1 / 3], ["b", 1234567.891], *[["c", 1]] * 300]
    report.calculations[0].artifacts = [Artifact(title="T", columns=["x", "y"], rows=rows)]
    text = text_of(report, "md")
    assert "|a|0.333333||b|1234567.89|" in text
    assert squeezed("The first 200 of 302 rows are shown.") in text


def test_a_calculated_columns_figures_have_the_same_decimals():
    report = sample_report()
    rows = [[2021, 3.5], [2022, 12.25], [2023, 7], [2024, None]]
    report.calculations[0].artifacts = [Artifact(title="T", columns=["x", "y"], rows=rows)]
    assert "|2021|3.50||2022|12.25||2023|7.00||2024||" in text_of(report, "md")


@pytest.mark.parametrize(
    ("answer", "columns", "least_share"),
    [("Yes", 4, 0.1), ("Some words. " * 10, 2, 0.3), ("Some words. " * 30, 1, 0.6), ("长" * 150, 1, 0.6)],
)
def test_a_printed_grid_has_fewer_and_wider_columns_the_longer_its_answers(answer, columns, least_share):
    row = [Span([Run(text)]) for text in ["Northfirth_Energy_supply_agreement_2019.pdf", *[answer] * 8]]

    printed = list(bands(Table(["File", *"abcdefgh"], [row], [False] * 9, ["text"] * 8)))

    assert [head for band in printed for head in band.head[1:]] == list("abcdefgh")
    assert len(printed[0].head) == 1 + columns
    assert min(fit_columns(printed[0])[0][1:]) > least_share
