"""What a person sees on a page is what is read."""

from datetime import date

import pytest

from research.reading.parsers.pdf.document import read_pdf
from tests.doubles.files import lines_at, make_pdf, rule, text_at

SEEN = text_at(70, 120, "The price is")
LOW = text_at(150, 120, "95 euros.")
HIGH = text_at(126, 120, "120")


def text_of(*pages, **options):
    return read_pdf(make_pdf(*pages, **options), "a.pdf").text


def annotation(kind, left, right, entries=""):
    return f"<< /Type /Annot /Subtype /{kind} /Rect [{left} 719 {right} 731] {entries} >>"


@pytest.mark.parametrize(
    "unseen",
    [
        HIGH + rule(126, 117, 143, 117),
        f"q 1 g {HIGH} Q\n",
        f"q 3 Tr {HIGH} Q\n",
        f"{HIGH} q 1 g 125 718 20 14 re f Q\n",
        f"q 0 0 9 9 re W n {HIGH} Q\n",
        text_at(126, 120, "120", 0.5),
        text_at(700, 120, "120"),
    ],
    ids=["struck", "white", "unpainted", "covered", "clipped", "tiny", "off the page"],
)
def test_struck_and_hidden_text_is_left_out(unseen):
    assert text_of(SEEN + unseen + LOW) == "The price is 95 euros."


@pytest.mark.parametrize(
    "seen",
    [HIGH + rule(126, 121.5, 143, 121.5), f"125 718 20 14 re f q 1 g {HIGH} Q\n"],
    ids=["underlined", "on black"],
)
def test_text_that_only_looks_hidden_stays(seen):
    assert text_of(SEEN + seen + LOW) == "The price is 120 95 euros."


@pytest.mark.parametrize(
    ("added", "text"),
    [
        (annotation("StrikeOut", 125, 144), "The price is 95 euros."),
        (
            annotation("Text", 9, 20, "/T (Ann) /Contents (Too low)"),
            "The price is 120 95 euros.\n[Comment by Ann] Too low",
        ),
        (annotation("Text", 9, 20, "/F 2 /Contents (Hidden)"), "The price is 120 95 euros."),
        (annotation("Widget", 200, 260, "/FT /Tx /T (a) /V (net)"), "The price is 120 95 euros. [Filled in: net]"),
        (annotation("Widget", 55, 66, "/FT /Btn /T (a) /AS /Yes"), "☒ The price is 120 95 euros."),
        (annotation("Widget", 55, 66, "/FT /Btn /T (a) /AS /Off"), "☐ The price is 120 95 euros."),
    ],
)
def test_what_was_added_to_a_page_is_marked_as_what_it_is(added, text):
    assert text_of(SEEN + HIGH + LOW, annotations=[added]) == text


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (text_at(70, 120, "5 m") + text_at(87, 116, "2", 7) + text_at(94, 120, "each"), "5 m² each"),
        (text_at(70, 120, "101") + text_at(87, 122, "2", 7) + text_at(94, 120, "is five"), "101₂ is five"),
        ("BT /Ticks 10 Tf 70 722 Td (3) Tj ET\n" + text_at(82, 120, "Insured"), "✓ Insured"),
        (
            text_at(70, 120, "E =") + text_at(90, 114, "a + b") + text_at(98, 127, "2") + rule(89, 117, 113, 117),
            "E = (a + b)/2",
        ),
        (text_at(70, 120, "50") + "BT /Open 10 Tf 84 722 Td (m) Tj ET\n" + text_at(87, 120, "g"), "50 μg"),
        (lines_at(70, 120, ["1. Fees", "(a) rent", "(b) water"]), "1. Fees\n(a) rent\n(b) water"),
        (SEEN + "BT /Latin 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n", "The price is\n[Watermark] DRAFT"),
    ],
)
def test_notation_keeps_its_meaning(drawn, text):
    assert text_of(drawn) == text


def test_a_total_at_the_foot_of_each_page_is_no_running_foot():
    pages = [text_at(70, 120, f"Invoice {n}") + text_at(70, 800, f"Total due: {n}0") for n in (11, 12, 13)]
    assert text_of(*pages).split("\n")[1::2] == ["Total due: 110", "Total due: 120", "Total due: 130"]


def test_pages_keep_their_printed_numbers_and_the_file_its_date():
    numbers = ["iv", "1", "2"]
    content = read_pdf(
        make_pdf(*(text_at(70, 120, "Date: 3 March 2025") + text_at(295, 810, number) for number in numbers)), "a.pdf"
    )
    assert [content.printed_number(page) for page in (1, 2, 3)] == numbers
    assert content.published == date(2025, 3, 3)


@pytest.mark.parametrize("under", [HIGH, ""])
def test_a_black_bar_is_marked_whether_or_not_its_text_was_removed(under):
    assert text_of(f"{SEEN}{under} 125 718 22 13 re f\n{LOW}") == "The price is [Blacked out] 95 euros."


def ring(x, radius):
    r, k = radius, 0.55 * radius
    arcs = [(r, k, k, r, 0, r), (-k, r, -r, k, -r, 0), (-r, -k, -k, -r, 0, -r), (k, -r, r, -k, r, 0)]
    curves = (" ".join(f"{step + (x, 725)[n % 2]:.2f}" for n, step in enumerate(arc)) for arc in arcs)
    return f"{x + r} 725 m {' c '.join(curves)} c "


def test_rings_are_boxes_to_tick_once_one_is_ticked():
    rings = f"{ring(75, 5)} S {ring(125, 5)} S\n" + text_at(84, 120, "Yes") + text_at(134, 120, "No")
    assert "☐" not in text_of(rings)
    assert text_of(f"{rings}{ring(125, 3)} f\n") == "☐ Yes ☒ No"


def test_the_header_and_footer_of_a_single_page_are_marked():
    page = text_at(70, 45, "Draft") + SEEN + text_at(70, 805, "Registered in Wales")
    assert text_of(page) == "[Header] Draft\nThe price is\n[Footer] Registered in Wales"
