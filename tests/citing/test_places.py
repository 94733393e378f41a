import io
import json
from types import SimpleNamespace

import docx
import pytest

from research.agents.common.prompting import Shelf
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.reading.types import Content, Place
from research.report.blocks import number_references
from research.report.places import Locator, place_of
from research.report.report import Citation, Report, Sentence
from tests.doubles.files import make_xlsx, make_zip

LEASE = """The parties are Alder and Birch.
# 1 Rent
Paid monthly.
1.1 The rent is 900.
It includes:
1. Heating
2. Water
1.02 Late payment costs:
(a) a fee, being
(i) ten euros;
(b) interest.
Both are due at once.
# 2 Term
2.1 It runs a year. 2.2 Either party may end it.
7.5 Million people rent.
Article 9 Courts
Those of Bern.
IN WITNESS WHEREOF it is signed."""


def file(text, **known):
    return Source(key="f", kind="file", title="a", content=Content(title="", text=text, **known))


def place(source, words, language="en"):
    start = source.content.text.index(words)
    location = Locator(source).locate(start, start + len(words))
    return place_of([Citation(source="f", start=start, end=0, quote=words, location=location)], language)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Alder and Birch", ""),
        ("Paid monthly.", "section 1"),
        ("Water", "clause 1.1"),
        ("ten euros", "clause 1.02(a)(i)"),
        ("Both are due", "clause 1.02"),
        ("costs:\n(a) a fee", "clause 1.02"),
        ("Water\n1.02 Late", "clause 1.1–1.02"),
        ("may end it", "clause 2.2"),
        ("people rent", "clause 2.2"),
        ("Those of Bern", "Article 9"),
        ("it is signed", ""),
    ],
)
def test_a_passage_is_named_by_the_clause_that_it_stands_under(words, expected):
    assert place(file(LEASE), words) == expected


def test_a_page_has_its_printed_number_and_says_that_it_was_recognised():
    scan = file("Preface\nDiesel", page_starts=[0, 8], page_labels=["1", "44"], recognised_pages=[2])
    assert place(scan, "Preface") == "p. 1"
    assert place(scan, "Diesel", "de") == "S. 44 (PDF S. 2), aus einem Scan erkannt"
    assert place_of([Citation(source="f", start=0, end=1, quote="stored long ago", page=3)], "en") == "p. 3"


def test_no_passage_or_heading_runs_from_one_slide_into_the_next():
    places = [Place(start=start, slide=number) for number, start in enumerate([0, 13, 18, 27], 1)]
    talk = file("# Costs\nHigh\nLow.\n# Thanks\nBye", places=places)
    assert [(one.title, one.text) for one in cut(talk, "en")] == [
        ("a › Costs", "High"),
        ("a", "Low."),
        ("a", "Thanks"),
        ("a", "Bye"),
    ]
    assert place(talk, "Low.", "zh") == "第 2 张幻灯片"


def test_the_place_is_in_the_result_the_portal_and_the_exports(transactional_db, user, client, command, tmp_path):
    rows = [["Item", "Price"], ["valve", 120], [], ["pump", 900]]
    (tmp_path / "all.zip").write_bytes(make_zip({"fees.xlsx": make_xlsx({"*Fees*": rows})}))
    asked = command("research", "What is the price of the pump?", "--user", "owner", "--docs", tmp_path, "--json")
    result, expected = json.loads(asked), "fees.xlsx, sheet “*Fees*”, row 4"
    [citation] = result["claims"][0]["citations"]
    assert (citation["place"], citation["location"]["rows"]) == (expected, "4")
    assert "[1, fees.xlsx, sheet “\\*Fees\\*”, row 4]" in result["report"]["markdown"]
    client.force_login(user)
    assert json.dumps(expected) in client.get(f"/queries/{result['id']}/").text
    assert expected in client.get(f"/api/v1/queries/{result['id']}/export/html").text
    word = docx.Document(io.BytesIO(client.get(f"/api/v1/queries/{result['id']}/export/docx").content))
    assert any(expected in paragraph.text for paragraph in word.paragraphs)


@pytest.mark.parametrize(("question", "is_shown"), [("What does page 44 say?", True), ("How much diesel?", False)])
def test_a_model_is_shown_the_pages_when_the_question_names_one(question, is_shown):
    guide = file("Preface\nDiesel", page_starts=[0, 8], page_labels=["i", "44"])
    shelf = Shelf(SimpleNamespace(question=question, sources={"f": guide}), cut(guide, "en"))
    assert ("At: p. 44 (PDF p. 2)\n[p2] Diesel" in shelf.show(2)) == is_shown


def test_a_sentence_that_is_quoted_is_placed_in_its_own_clause():
    passage = Citation(source="f", start=0, end=len(LEASE), quote=LEASE)
    report = Report(title="", key_points=[[Sentence(text="The rent is 900.", citations=[passage])]])
    number_references(report, {"f": file(LEASE)})
    assert place_of(report.key_points[0][0].citations, "en") == "clause 1.1"
