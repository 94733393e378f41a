import io
import zipfile

import pypdfium2
import pytest

from research.citing.citations import parse_blocks
from research.publishing.formats.html import render_html
from research.publishing.formats.pdf import pdf_file
from research.publishing.formats.word import word_file
from research.publishing.formulas import with_mathml
from research.report.report import sentences_in
from tests.doubles.reports import report_of, supported

FORMULAS = (
    r"It is $\frac{a^*+b^*}{\sqrt{c}}$, $\sum_{i=1}^n \hat{x}_i \le \sqrt[3]{2.5}\,\mathrm{kg}$, $\sin(\alpha)$ or "
    r"$\begin{pmatrix}1&2\\3&4\end{pmatrix}\binom{n}{k}$, for $5 and $10."
)


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10",
        "US$5 or 10$",
        "5$ and a_b for 7$",
        "$HOME/my_dir/$USER",
        "售价$5，a=3时为7$",
        r"$\nonsense{x}$",
    ],
)
def test_prices_and_faulty_tex_stay_text(text):
    assert with_mathml(text) == text


def test_a_formula_brings_no_markup_of_its_own():
    html = with_mathml(r'$\href{javascript:a}{x} \text{<img src="a">} \style{color:red}{y}$').partition('">')[2]
    assert "<mi>x</mi>" in html
    assert not any(part in html for part in ("<img", "href", "style"))


def test_a_models_formula_reaches_the_report_whole():
    blocks = parse_blocks(r"So \(a_1 * b_2 \% [3]\) holds. And $$x. Y^*+z^*$$ too.", {}, "en")
    assert [one.text for one in sentences_in(blocks)] == [r"So $a_1 * b_2 \% [3]$ holds.", "And $x. Y^*+z^*$ too."]


def test_formulas_are_typeset_in_every_format():
    report = report_of(supported(FORMULAS))
    word = zipfile.ZipFile(io.BytesIO(word_file(report, {}))).read("word/document.xml").decode()
    pdf = pypdfium2.PdfDocument(pdf_file(report, {}))[0].get_textpage().get_text_range()
    for document, sign in ((render_html(report), "<mfrac>"), (word, "<m:f>"), (pdf, "∑")):
        assert sign in document
        assert document.count("$") == 2
