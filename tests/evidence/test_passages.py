from hypothesis import given, settings
from hypothesis import strategies as st

from research.evidence.passages import cut
from tests.doubles.texts import source


def test_a_long_paragraph_is_cut_between_sentences():
    found = cut(source("Deer", " ".join(f"Herd {number} crossed the river at dawn." for number in range(90))), "en")
    assert len(found) > 3
    assert all(p.text.startswith("Herd") and p.text.endswith("dawn.") and 140 < len(p.text) <= 840 for p in found)


def test_chinese_passages_are_shorter():
    found = cut(source("鹿", "鹿群在黎明时分渡过了河流。" * 100), "en")
    assert all(len(passage.text) < 400 and passage.text.endswith("。") for passage in found)


def test_no_line_of_a_file_is_lost_in_a_long_row_of_headings():
    names = [f"Subsidiary {letter}" for letter in "ABCDEF"]
    file = source("Group", "".join(f"# {name}\n" for name in names) + "All are owned.")
    found = cut(file.model_copy(update={"kind": "file"}), "en")
    assert [passage.text for passage in found] == [*names[:3], "All are owned."]
    assert found[-1].title == " › ".join(["Group", *names[3:]])


def test_headings_go_into_titles():
    text = "# Acme\nWe sell anvils.\n# Pro plan\n# $20 a month\nTen anvils.\n# Support\nBy post."
    assert [(passage.title, passage.text) for passage in cut(source("Acme", text), "en")] == [
        ("Acme", "We sell anvils."),
        ("Acme › Pro plan › $20 a month", "Ten anvils."),
        ("Acme › Support", "By post."),
    ]


def test_a_text_that_is_only_a_heading_is_kept():
    assert [passage.text for passage in cut(source("Note", "# Closed on Monday"), "en")] == ["Closed on Monday"]


def test_no_passage_crosses_a_page():
    found = cut(source("Paper", "One.\nTwo.\nFour.", page_starts=[0, 5, 10, 10]), "en")
    assert [(passage.page, passage.text) for passage in found] == [(1, "One."), (2, "Two."), (4, "Four.")]


def test_a_wide_row_stays_whole():
    row = " | ".join(f"Column {number}: Sold. Gone" for number in range(60))
    assert [passage.text for passage in cut(source("Table", f"{row}\n{row}"), "en")] == [row, row]


def test_text_without_any_break_is_still_cut():
    assert max(len(passage.text) for passage in cut(source("Blob", "x" * 9000), "en")) <= 1400


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["Deer run. ", "word " * 200, "\n", "鹿。", "a: 1 | b: 2", "    code"]), max_size=20))
def test_passages_are_slices_that_lose_nothing(parts):
    text = "".join(parts)
    found = cut(source("Any", text), "en")
    assert all(passage.text == text[passage.start : passage.end] for passage in found)
    assert "".join("".join(passage.text for passage in found).split()) == "".join(text.split())
