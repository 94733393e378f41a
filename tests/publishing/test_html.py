import pytest
from lxml import html

from research.errors import ResearchError
from research.publishing.formats.html import render_html
from research.publishing.sanitize import sanitize
from research.report.inline import plain
from research.report.report import Grid, Reference, Report, Sentence
from tests.doubles.reports import cite, report_of, sample_report, supported


def page_of(report):
    return html.fromstring(render_html(report))


def test_each_sentence_has_its_number_verdict_and_citations():
    report = sample_report()
    page = page_of(report)
    for number, sentence in enumerate(report.sentences()):
        span = page.get_element_by_id(f"s-{number}")
        assert span.text_content().startswith(plain(sentence.text))
        assert f"claim-{'label' if sentence.label else sentence.verdict}" in span.classes
        links = span.find_class("cite")
        assert {link.get("data-source") for link in links} == {citation.source for citation in sentence.citations}
        assert all(link.get("data-sentence") == str(number) for link in links)
    assert page.xpath("//*[@id='s-5']/*[@class='claim-mark']/text()") == [
        "Unsupported: The figure 75% is not in the cited passage."
    ]


def test_the_fragment_suits_a_strict_content_policy():
    page = page_of(sample_report())
    assert not page.xpath("//script | //style | //*[@style]")
    assert page.xpath("//@src") == ["images/unit.jpg"]
    assert set(page.xpath("//a[starts-with(@href, 'http')]/@rel")) == {"noopener noreferrer nofollow"}
    assert len(page.xpath("//svg[not(@display='none')]")) == len(page.xpath("//svg[@class='chart narrow']")) == 2


def test_two_passages_of_one_source_are_one_citation():
    sentence = supported("Text.", cite("file", "a", page=7), cite("file", "b", 50, page=2), cite("unlisted", "c"))
    page = page_of(report_of(sentence, references=[Reference(number=1, source="file", kind="file", title="a.pdf")]))
    assert [(link.text, link.get("title")) for link in page.find_class("cite")] == [("1", "p. 2, 7")]


def test_arabic_runs_right_to_left_with_its_own_headings_and_keeps_english_whole():
    page = page_of(sample_report("ar"))
    assert (page.get("lang"), page.get("dir"), page.xpath("string(//h2)")) == ("ar", "rtl", "الملخص")
    assert "58 dB" in page.xpath("//bdi[@dir='ltr']/text()")


@pytest.mark.parametrize("text", ["2*3*4 is 2**8 less __init__", "if a < b && c > d, &lt; stays", "$5 and $10 [a](b)"])
def test_signs_are_shown_as_written(text):
    page = page_of(report_of(Sentence(text=text), Sentence(text=f"**Note:** {text}")))
    assert page.xpath("string(//*[@id='s-0'])") == text
    assert page.xpath("string(//*[@id='s-1'])") == f"Note: {text}"


def test_a_quotation_has_no_markup():
    assert page_of(report_of(Sentence(text="**a** `b`", quoted=True))).xpath("//*[@id='s-0']/text()") == ["**a** `b`"]


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,x", "//example.com", "file:///etc", "http://"])
def test_only_web_addresses_become_links(url):
    assert not page_of(Report(title="T", references=[Reference(number=1, source="s", title="S", url=url)])).xpath("//a")


def test_a_ragged_table_loses_no_cell():
    grid = Grid(head=["a"], rows=[[Sentence(text="1"), Sentence(text="2")], [Sentence(text="3")]])
    page = page_of(Report(title="T", summary=[grid]))
    assert [[cell.text_content() for cell in row] for row in page.xpath("//tr")] == [["a", ""], ["1", "2"], ["3", ""]]


@pytest.mark.parametrize(
    ("foreign", "clean"),
    [
        ("", ""),
        ("plain &amp; <b>bold", "plain &amp; <b>bold</b>"),
        ("<style>p{}</style><p onclick='x()' id=a class=b>a<script>x()</script>b</p>", "<p>ab</p>"),
        ("a<img src='https://example.com/x'><svg><text>b</text></svg><!-- c -->d", "ad"),
        ("<a href=' JavaScript:x()'>a</a><a href='/logout'>b</a>", "<a>a</a><a>b</a>"),
        (
            "<a href=https://a.example target=x>a</a>",
            '<a href="https://a.example" rel="noopener noreferrer nofollow">a</a>',
        ),
        (
            "<!doctype html><html><head><title>T</title><meta charset=gbk></head><body><h1>中文</h1></body>",
            "<h1>中文</h1>",
        ),
        ("<p>a</p></body></html><p>b</p>", "<p>a</p><p>b</p>"),
        ("<table><tr><td colspan=2>a</table>", '<table><tbody><tr><td colspan="2">a</td></tr></tbody></table>'),
    ],
)
def test_foreign_html_keeps_only_text_structure_and_web_links(foreign, clean):
    assert sanitize(foreign) == clean


@pytest.mark.parametrize(
    ("foreign", "cause"),
    [("<div>" * 5000 + "a", "nested"), ("a" * 500_001, "characters"), ("<p>a" * 5001, "5,000 elements")],
    ids=["deep", "long", "many"],
)
def test_html_past_a_limit_is_refused(foreign, cause):
    with pytest.raises(ResearchError, match=cause):
        sanitize(foreign)
