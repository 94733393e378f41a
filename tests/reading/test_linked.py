import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from research.citing.manuscript.parsing import Manuscript
from research.reading.formats import detect_format
from research.reading.parse import parse
from tests.doubles.files import make_pdf, saved

A, B = "https://a.example/x", "https://b.example/y-z"
PAGE = f"""<html><title>Tides</title><body><nav><a href="/">Home</a></nav><article><h1>Tides</h1>
<p>The station <a href="{A}">opened</a> in 1998. It has 24 turbines.<sup><a id="r" href="#n">1</a></sup></p>
<p hidden>It is closed.</p></article>
<footer><ol><li id="n"><a href="#r">^</a> <a href="{B}">Two</a></li></ol></footer>"""


def word_file():
    document = docx.Document()
    paragraph = document.add_paragraph("The station ")
    id = document.part.relate_to(A, docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f'<w:hyperlink {nsdecls("w", "r")} r:id="{id}"><w:r><w:t>opened</w:t></w:r></w:hyperlink>'
    paragraph._p.append(parse_xml(link))
    paragraph.add_run(" in 1998. It has 24 turbines.")
    paragraph.add_run("1").font.superscript = True
    document.add_heading("References")
    document.add_paragraph(f"Two. {B}", "List Number")
    return saved(document)


def pdf_file():
    link = f"<< /Subtype /Link /Rect [120 718 157 732] /A << /S /URI /URI ({A}) >> >>"
    return make_pdf(
        ["The station opened in 1998. It has 24 turbines [1].", "", "", f"[1] Two. {B[:-1]}", B[-1]], annotations=[link]
    )


@pytest.mark.parametrize(
    ("name", "url", "make"),
    [
        ("a.html", "", PAGE.encode),
        ("a", "https://c.example/a", PAGE.encode),
        ("a.docx", "", word_file),
        ("a.pdf", "", pdf_file),
    ],
)
def test_links_and_notes_stay_with_their_sentences(name, url, make):
    data = make()
    manuscript = Manuscript(
        parse(detect_format(name, data), data, name, url, "", linked=True).text, "", has_files=False
    )
    manuscript.lay_out()

    cited = [(one.sentence.text, [work.addresses for work in one.works]) for one in manuscript.assertions]
    assert cited == [("The station opened in 1998.", [(A,)]), ("It has 24 turbines.", [(B,)])]
