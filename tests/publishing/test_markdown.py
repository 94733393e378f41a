import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from research.publishing.formats.markdown import markdown_file, render_markdown
from research.report.inline import plain
from research.report.report import Bullets, Code, Grid, Reference, Report, Section, Sentence
from tests.doubles.reports import (
    cite,
    report_of,
    sample_brief,
    sample_images,
    sample_report,
    sample_unsourced,
    supported,
)

VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"*_`~\\[]()<>!#&|-+=:.1 a中", "**", "<b>", "&amp;", "](x)", "1. ", "http://a.b", "<!--", "```", "---"]
MARKUP = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(lambda pieces: " ".join("".join(pieces).split()))


def view(markdown):
    return html.fragment_fromstring(VIEWER.render(markdown), create_parent="div")


def test_the_answer_comes_first_and_the_references_last():
    lines = render_markdown(sample_report()).splitlines()
    assert lines[2] == "*2026-03-14*"
    assert lines[4] == "*Sentences: 11 supported, 2 unsupported, 1 unchecked. Analysis, counted apart: 1.*"
    assert "> - Research on “Before ordering” failed." in lines
    assert [line[3:] for line in lines if line.startswith("## ")] == [
        *("Summary", "Key points", "Vendors compared", "Running costs"),
        *("Calculations", "Images", "What could not be found", "References"),
    ]
    assert lines[-3:-1] == [
        "2. energy survey.pdf · p. 4",
        "3. Commercial heat pump prices · <https://example.com/prices?a=1&b=2> · undated · retrieved 2026-03-14",
    ]


def test_sentences_carry_their_citations_and_marks():
    markdown = render_markdown(sample_report())
    assert "by **38%** and pay for itself in about seven years. [1] [2, p. 4] Northwind" in markdown
    assert "price. [3] **[Unsupported: The figure 75% is not in the cited passage.]**" in markdown
    assert "most. [3] [4] *(analysis)*" in markdown
    assert "ahead. [4] *(unchecked, edited)*" in markdown


def test_a_brief_and_an_unsourced_answer_say_what_they_are_and_omit_empty_parts():
    assert render_markdown(sample_brief()).splitlines()[2].startswith("*Evidence brief")
    unsourced = render_markdown(sample_unsourced())
    assert unsourced.splitlines()[2].startswith("*No sources")
    assert "Sentences:" not in unsourced
    assert unsourced.count("## ") == 1
    assert render_markdown(Report(title="Empty", sections=[Section(heading="None", blocks=[])])) == "# Empty\n"


def test_a_brief_that_was_edited_into_error_counts_its_sentences():
    brief = sample_brief()
    next(brief.sentences()).verdict = "unsupported"
    assert "0 supported, 1 unsupported" in render_markdown(brief)


def test_chinese_sentences_join_without_spaces_but_english_ones_among_them_do_not():
    report = report_of(
        *(Sentence(text=text) for text in ("第一句。", "第二句。", "In English.", "(附注)")), language="zh"
    )
    assert "第一句。第二句。 In English. (附注)" in render_markdown(report)


def test_bold_chinese_is_bold_beside_punctuation():
    page = view(render_markdown(report_of(Sentence(text="结论是**“可行”。**因此继续"), language="zh")))
    assert page.xpath("//strong/text()") == ["可行"]
    assert "*" not in page.text_content()


def test_ordinary_signs_are_not_escaped():
    text = "C# and snake_case cost $5 (3 * 4 < 20, about ~ 7%) [sic] in R&D, see C:\\data!"
    assert text in render_markdown(report_of(Sentence(text=text)))


def test_a_sources_own_footnote_cannot_pass_for_a_citation():
    assert r"Paris.\[12]" in render_markdown(report_of(Sentence(text="Paris.[12]", quoted=True)))


def test_terminal_escapes_are_dropped():
    assert "a[31mb c" in render_markdown(report_of(Sentence(text="a\x1b[31mb\x00\r\n\u202ec")))


@settings(derandomize=True, max_examples=250, deadline=None)
@given(MARKUP.filter(bool))
def test_quoted_text_is_shown_as_written(text):
    quote = Sentence(text=text, quoted=True)
    blocks = [Bullets(items=[[quote]]), Grid(head=["head"], rows=[[quote]])]
    page = view(render_markdown(report_of(quote, kind="unsourced", sections=[Section(heading="S", blocks=blocks)])))
    for element in (page.xpath("p")[1], *page.xpath("ul/li"), *page.xpath("//td")):
        assert (element.text, len(element)) == (text, 0)
    assert [element.tag for element in page] == ["h1", "p", "h2", "p", "h2", "ul", "table"]


@pytest.mark.parametrize(("first", "second"), [("*a", "b*"), ("a]", "(x)"), ("a<", "b>"), ("中!", "(x)"), ("a\\", "b")])
def test_markup_cannot_form_across_sentences_and_citations(first, second):
    reference = Reference(number=1, source="s", title="S", url="https://example.com/")
    quotes = [supported(text, cite("s", text), quoted=True) for text in (first, second)]
    paragraph = view(markdown_file(report_of(*quotes, references=[reference]), {})).xpath("p")[1]
    assert paragraph.text_content() == f"{first} [1] {second} [1]"
    assert [link.get("href") for link in paragraph] == ["https://example.com/"] * 2


@pytest.mark.parametrize(
    "text", ["**a**b**c**", "use `a|b` and ``x``", "**a *b* c**", "*a*_b", "**C:\\**", "a **`b`** c"]
)
def test_styled_text_keeps_its_words(text):
    report = report_of(sections=[Section(heading="S", blocks=[Grid(head=["h"], rows=[[Sentence(text=text)]])])])
    assert view(render_markdown(report)).xpath("string(//td)") == plain(text)


def test_code_cannot_close_its_own_fence():
    code = "```\n<script>\n````"
    page = view(render_markdown(Report(title="T #", summary=[Code(text=code)])))
    assert page.xpath("string(pre)") == code + "\n"
    assert page.xpath("string(h1)") == "T #"


def test_the_file_holds_its_charts_and_images():
    markdown = markdown_file(sample_report(), sample_images())
    assert "[[4]](<https://example.org/trial_(2025)>)" in markdown
    assert markdown.count("]: data:image/svg+xml;base64,") == 2
    assert view(markdown).xpath("//img/@src")[-1].startswith("data:image/jpeg;base64,")
