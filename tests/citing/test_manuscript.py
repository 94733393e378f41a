import pytest

from research.citing.manuscript.attachments import attachment_for
from research.citing.manuscript.parsing import Manuscript
from research.citing.manuscript.references import work
from research.citing.manuscript.statements import states_fact
from research.evidence.sources import Source
from research.reading.types import Content
from research.refusals import Refused

A, B, DOI = "https://a.example/x_(y)", "https://b.example/z", "10.1234/tide.2020-7"
FIRST, SECOND = "It opened in 1998", "It has 24 turbines"


def read(text):
    manuscript = Manuscript(text, "report.md", has_files=True)
    manuscript.lay_out()
    return manuscript


def cited(text):
    return [(one.sentence.text, [a for w in one.works for a in w.addresses]) for one in read(text).assertions]


@pytest.mark.parametrize(
    "text",
    [
        f"It [opened in 1998]({A}). It has [24]({B}) turbines.",
        f"{FIRST} ([a.example]({A}?utm_source=chat)). {SECOND} ([source]({B} 'Title')).",
        f"{FIRST}. [The Times]({A}) {SECOND}. [[2]]({B})",
        f"{FIRST} ({A}). {SECOND} (see <{B}>).",
        f'It <a href="{A}">opened</a> in 1998. It has [24 turbines][b].\n\n[B]: {B}',
        f"{FIRST} [1]. {SECOND}.[2]\n\n## References\n\n1. One. {A}\n2. [Two]({B})",
        f"{FIRST}[1]. {SECOND} [2, p. 4].\n\nSources:\n[1] One,\nwhich is long. {A}\n[2] Two. {B}.",
        f"{FIRST} [1]. {SECOND} [2].\n\n[1] One. {A} [2] Two. {B}",
        f"{FIRST} [1].\n{SECOND} [2].\r\n\r\n1. {A}\r\n2. {B}",
        f"{FIRST} \\[1\\]. {SECOND} (2).\n\n**Works cited**\n\n- [1] {A}\n- [2] {B}",
        f"{FIRST}.¹ {SECOND}.<sup>2</sup>\n\n¹ One, {A}\n\n2 Two, {B}",
        f"{FIRST}.[^one] {SECOND}[^2].\n\n[^2]: Two,\n    {B}\n[^one]: One, <{A}>.",
        f"{FIRST} (Roe et al., 2020). {SECOND} (Doe & Poe 2019).\n\n# Bibliography\n\n"
        f"Doe, J., & Poe, E. (2019). Two. {B}\n\nRoe, R., Doe, J. (2020). One. {A}",
    ],
)
def test_every_style_of_citation_leads_to_its_address(text):
    assert cited(text) == [(f"{FIRST}.", [A]), (f"{SECOND}.", [B])]


@pytest.mark.parametrize(
    "text", [f"{FIRST} (doi:{DOI}).", f"{FIRST} ({DOI}).", f"{FIRST} [1].\n\n[1] Roe (2020). Tides. DOI: {DOI}."]
)
def test_a_doi_is_an_address(text):
    assert cited(text) == [(f"{FIRST}.", [f"https://doi.org/{DOI}"])]


def test_what_only_looks_like_a_citation_or_like_markup_stays_text():
    text = "Its 5 m² <script>alert(1)</script> panel (March 2020) reads `a[1]` and [p1]"

    assert cited(f"{text} [2].\n\n[1] {A}\n[2] {B}") == [(f"{text}.", [B])]


def test_the_structure_is_kept_and_a_row_shares_its_source():
    table = f"| Plant | Power | Source |\n|-|-|-|\n| Bay | 240 MW | [Times]({A}) |"
    manuscript = read(f"# Tides\n\nIntro.\n\n## Sources\n\nSprings feed it.\n\n### More\n\n1. One\n2. Two\n\n{table}")

    shape = [(part.heading, [block.type for block in part.blocks]) for part in manuscript.report.sections]
    assert shape == [("", ["paragraph"]), ("Sources", ["paragraph", "subheading", "bullets", "table"])]
    cell = manuscript.assertions[-1]
    assert (manuscript.report.title, cell.sentence.context, cell.works[0].addresses) == ("Tides", "Bay, Power", (A,))
    assert read(table.replace("Times", "1")).report.sections[-1].blocks[-1].head == ["Plant", "Power"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It opened in 1998 [1].\n\n[1] A book, 2020.", "attach the sources"),
        (" ".join(f"[It]({B}/{n})." for n in range(301)), "301 links, and the limit is 300"),
        ("word " * 50_001 + B, "limit of 50,000 words"),
    ],
    ids=["no sources", "links", "words"],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        Manuscript(text, "report.md", has_files=False)


@pytest.mark.parametrize(
    ("text", "is_fact"),
    [
        ("The station employs 310 people.", True),
        ("Its operator is based in Port Selwick.", True),
        ("Tidal barrages cause erosion.", True),
        ("Prices fell to below 20 euros.", True),
        ("该电站于1998年投入运行。", True),
        ("This report covers 3 stations.", False),
        ("Will it last until 2050?", False),
        ("We think that Northfirth should do more.", False),
        ("That is a lot to take in.", False),
    ],
)
def test_only_statements_of_fact_want_a_citation(text, is_fact):
    assert states_fact(text, "zh" if "。" in text else "en") == is_fact


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("notes/Scan 4.pdf", "scan 4.pdf"),
        (f"Roe, 2018. doi:{DOI}", "scan 4.pdf"),
        ("Doe, J. Eels of the northern bays. Fish 12.", "Poe2019.pdf"),
        ("Poe, E. (2019). Untitled.", "Poe2019.pdf"),
        ("Poe, E. (2021). Eels.", None),
    ],
)
def test_an_attached_file_is_matched_by_name_doi_title_or_author_and_year(entry, name):
    texts = {"scan 4.pdf": f"Tides and turbines\n{DOI}", "Poe2019.pdf": "# Eels of the Northern Bays\nText."}
    files = [Source(key=n, kind="file", title=n, content=Content(title=n, text=text)) for n, text in texts.items()]

    found = attachment_for(work("1", entry), files, "en")

    assert (found and found.title) == name
