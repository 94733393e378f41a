"""Questions of files that no single sentence answers, without a model."""

import pytest

from research.brief.scope import counts_files, needs_counting, with_subject
from research.evidence.retrieval.ranking import Index
from research.runs.results import result_of
from tests.doubles.files import make_pdf
from tests.doubles.texts import passages, write_brief

RENEWS = "The contract renews automatically each year."
CONTRACTS = {
    f"supplier-{number}.txt": f"The supplier delivers.\n{'It is for a year.' if number < 2 else RENEWS}".encode()
    for number in range(12)
}


def said(query):
    return [claim["text"] for claim in result_of(query)["claims"]]


def quoted(question, text, language="en"):
    brief = write_brief(question, passages({"a.txt": text}, language, "file"), language, size=8)
    return [claim.text for claim in brief.claims()]


@pytest.mark.parametrize("question", ["List all suppliers whose contract renews.", "How many contracts renew?"])
def test_a_list_reaches_every_file_and_claims_no_absence(ask, question):
    query = ask(question, files=CONTRACTS, depth="quick")
    assert said(query) == [RENEWS] * 10
    markdown = result_of(query)["report"]["markdown"]
    assert "in 10 of the 12 files" in markdown
    assert "may put it differently: supplier-0.txt, supplier-1.txt." in markdown


def test_files_are_counted(ask):
    assert "Files given: 12." in result_of(ask("How many files did I give you?", files=CONTRACTS))["report"]["markdown"]
    assert not counts_files("How many files may a user upload?")


@pytest.mark.parametrize(("opening", "expected"), [("", True), ("It lists 2 active projects.\n", False)])
def test_a_budget_is_no_count_of_projects(opening, expected):
    text = f"{opening}The Amber project costs 157 euros.\nThe Birch project costs 88 euros."
    register = passages({"register.txt": text}, kind="file")
    assert needs_counting("How many projects are in the register?", register, "en") is expected


def test_a_page_is_quoted_by_its_number(ask):
    files = {"guide.pdf": make_pdf(["The north quay has four cranes."], ["The fuel store holds 900 tonnes."])}
    assert said(ask("What does page 2 say?", files=files)) == ["The fuel store holds 900 tonnes."]


def test_follow_ups_keep_their_subject(ask):
    files = {
        f"{name}.txt": f"A tyre for the {name} costs {price} euros.\n"
        f"A service for the {name} costs {price + 1} euros.\n"
        f"A wheel for the {name} costs {price + 2} euros.".encode()
        for name, price in [("Kestrel", 10), ("Plover", 20)]
    }
    query = ask("What about a service?", parent=ask("How much is a tyre for the Plover?", files=files), files=files)
    assert said(ask("And a wheel?", parent=query, files=files)) == ["A wheel for the Plover costs 22 euros."]


@pytest.mark.parametrize(
    ("question", "meant"),
    [("And the Stoat?", "What about a service? (Stoat)"), ("Is the Stoat heavy?", "Is the Stoat heavy?")],
)
def test_a_new_name_changes_the_subject(question, meant):
    earlier = ["how much is a tyre for the plover?", "What about a service?"]
    assert with_subject(question, earlier, ["plover.md", "stoat.md"], "en") == meant


def test_a_file_in_another_language_is_named_and_another_things_figure_is_not_quoted(ask):
    files = {
        "handbook.txt": b"Every laptop comes with a warranty that lasts for 36 months from the day of its delivery.",
        "通知.txt": "笔记本电脑请在下班后锁入柜中。\n打印机的保修期是十二个月。".encode(),
    }
    markdown = result_of(ask("笔记本电脑的保修期是多久？", files=files))["report"]["markdown"]
    assert "未检索与问题语言不同的文本：handbook.txt" in markdown
    assert "十二个月" not in markdown.partition("## 参考资料")[0]


@pytest.mark.parametrize(
    "clause",
    [
        ["The tenant may sublet the premises.", "However, the cellar is excluded from this."],
        ["The tenant shall not:", "- Sublet the premises to any other business or person."],
    ],
)
def test_a_clause_is_quoted_with_what_could_reverse_it(clause):
    found = quoted("May the tenant sublet the premises?", "\n".join([*clause, "Rent is due monthly in advance."]))
    assert found == [part.removeprefix("- ") for part in clause]


def test_how_long_is_no_key_word():
    assert quoted("How long is the warranty?", "The warranty lasts two years from delivery.")


@pytest.mark.parametrize("asked", ["KX-4410", "Birch", "FY2018", "FY18"])
def test_an_exact_code_name_or_figure_beats_a_likeness(asked):
    texts = {"a": "Sales were good on the whole.", "b": "In 2018 Birch shipped the KX-4410."}
    like, exact = both = passages(texts, kind="file")
    assert Index(both, "en").fuse(f"What were the sales of {asked}?", {like: 0.8, exact: 0.2})[0][1] == exact
