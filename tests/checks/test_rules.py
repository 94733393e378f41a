"""Verdicts by rule. Figures and dates have their own file."""

import pytest

from research.checks.rules import best_passages, check_claim
from research.evidence.sources import Passage


def outcome(claim, *evidence, language="en", **options):
    finding = check_claim(claim, evidence, language, **options)
    return finding.verdict, finding.final


@pytest.mark.parametrize(
    ("claim", "evidence", "language"),
    [
        (
            "The bridge opened in **1932**.",
            "Bridges, 2020-01-05\nIt is old. The bridge opened in 1932. It is long.",
            "en",
        ),
        ("The bridge didn't open in time.", "The bridge didn’t open  in time.[3]", "en"),
        ("The bridge is old. It is long.", "The bridge is old. It is long. It is red.", "en"),
        ("The bridge opened in 1932.", "The bridge opened in 1932, after eight years of work.", "en"),
        ("大桥于1932年建成通车。", "悉尼大桥很有名。大桥于1932年建成通车。", "zh"),
    ],
)
def test_the_sources_own_sentence_is_supported(claim, evidence, language):
    assert outcome(claim, "Something else.", evidence, language=language) == ("supported", True)


@pytest.mark.parametrize(
    "evidence",
    [
        "It is not true that the drug cures colds.",
        "If the drug cures colds, sales will rise.",
        "The drug cures colds, if the trial is right.",
        "The drug cures colds in mice.",
        "The drug cures colds, the advert claimed.",
        "The drug cures colds, the maker insists.",
        "The drug cures colds?",
        "Myth: the drug cures colds.",
        "The drug cures colds. That is false.",
        "Nobody has shown any of this:\nThe drug cures colds.",
        "Colds: the cures drug.",
    ],
)
def test_a_torn_fragment_or_mere_overlap_is_not_supported(evidence):
    verdict, final = outcome("The drug cures colds.", evidence)
    assert verdict != "supported"
    assert not final


def test_a_paraphrase_is_left_unchecked():
    assert outcome("Acme's Ohio factory opened in 1998.", "Acme opened a factory in Ohio in 1998.") == (
        "unchecked",
        False,
    )


def test_a_fact_without_evidence_is_unsupported():
    assert outcome("Cats purr.") == outcome("Cats purr.", " ") == ("unsupported", True)


def test_figures_may_come_from_different_passages():
    assert outcome("Acme has 12 sites and 340 staff.", "Acme has 12 sites.", "Its staff is 340.")[0] == "unchecked"


def test_a_lists_number_is_no_figure():
    assert outcome("4. Turn on the oven.", "Now turn on the oven.")[0] == "unchecked"


def test_a_figure_from_the_question_is_left_to_the_judge():
    claim, evidence = "The laptop fits a $900 budget.", "The laptop fits any budget at $850."
    assert outcome(claim, evidence) == ("unsupported", True)
    assert outcome(claim, evidence, given="Which laptop for 900 dollars?") == ("unchecked", False)


def test_analysis_has_only_its_figures_checked():
    assert outcome("So buy from Bolt.", "Acme costs $5.", analysis=True) == ("unchecked", False)
    assert outcome("So buy from Bolt.", analysis=True) == ("unchecked", False)
    assert outcome("So pay the $6.", "Acme costs $5.", analysis=True) == ("unsupported", True)


@pytest.mark.parametrize(
    ("quoted", "expected"),
    [
        ("“we will never sell the company”", "unchecked"),
        ('"We will never … the company,"', "unchecked"),
        ('"[they] will never sell the company"', "unchecked"),
        ("“we will soon sell the company”", "unsupported"),
    ],
)
def test_a_quotation_must_be_in_the_evidence(quoted, expected):
    finding = check_claim(f"She said {quoted}.", ["She told staff: We will never sell the company."], "en")
    assert (finding.verdict, finding.final) == (expected, expected == "unsupported")
    assert ("we will soon sell" in finding.reason) == finding.final


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("The drug does not reduce pain.", "The drug reduces pain.", "denies"),
        ("The drug reduces pain.", "The drug is cheap, but the drug does not reduce pain.", "denies"),
        ("The firm was founded by Maria Lopez.", "The firm was founded by Ken Sato in Osaka.", "Maria Lopez"),
        ("Penguins moult once every summer.", "The firm was founded in a garage.", "Much of what"),
        ("They won the final 24-8.", "They won the final 24-7 in week 8.", "another figure"),
        ("The firm employs 40 engineers.", "The firm employs 25 engineers. Its canteen seats 40.", "another figure"),
    ],
)
def test_signs_in_the_wording_can_be_overruled(claim, evidence, reason):
    finding = check_claim(claim, [evidence], "en")
    assert (finding.verdict, finding.final) == ("unsupported", False)
    assert reason in finding.reason


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The drug reduces pain.", "The drug reduces pain a lot, but it is not cheap."),
        ("The drug reduces pain.", "The drug not only reduces pain."),
        ("The mayor did not sign the bill.", "The mayor refused to sign the bill."),
    ],
)
def test_a_negation_that_changes_nothing_is_no_sign(claim, evidence):
    assert outcome(claim, evidence)[0] == "unchecked"


def test_across_languages_only_figures_count():
    evidence = "The founder said that the firm will never be sold, and that it has 1,200 staff."
    claim = "创始人说“我们永远不会出售这家公司的任何股份”，公司有{}名员工。"
    assert outcome(claim.format(1200), evidence, language="zh") == ("unchecked", False)
    assert "1300" in check_claim(claim.format(1300), [evidence], "zh").reason


def test_a_quotation_left_in_its_own_language_is_still_checked():
    evidence = "The founder said that the firm will never be sold."
    assert outcome("创始人说“the firm will never be sold”。", evidence, language="zh") == ("unchecked", False)
    assert outcome("创始人说“the firm will soon be sold”。", evidence, language="zh") == ("unsupported", True)


def test_a_title_in_quotes_is_no_quotation():
    assert outcome('"The A.V. Club" praised the cover.', "Critics praised the cover.")[0] == "unchecked"


PASSAGES = [
    Passage("a", 0, 1, "It opened its first factory in Ohio.", title="Acme"),
    Passage("b", 0, 1, "The Bolt subscription costs $1,200 a year, and that is for 35 seats."),
    Passage("c", 0, 1, "Penguins moult once every summer."),
]


@pytest.mark.parametrize(
    ("claim", "language", "expected"),
    [
        ("Acme has a factory.", "en", "a"),
        ("Acme opened an Ohio factory, while the Bolt subscription costs $1.2 thousand.", "en", "ab"),
        ("Bolt的订阅价格为每年1200美元，包含35个席位。", "zh", "b"),
        ("Volcanoes erupt without warning in summer.", "en", ""),
        ("", "en", ""),
    ],
)
def test_a_sentence_without_a_marker_finds_its_passages(claim, language, expected):
    assert "".join(sorted(passage.source for passage in best_passages(claim, PASSAGES, language))) == expected


@pytest.mark.parametrize(
    ("when", "year", "verdict"),
    [("next year", 2020, "unchecked"), ("last year", 2018, "unchecked"), ("next year", 2018, "unsupported")],
)
def test_next_and_last_year_count_from_the_pages_date(when, year, verdict):
    evidence = f"Ferry news (2019-11-19)\nThe ferry's first crossing is dated {when}."

    assert check_claim(f"The ferry's first crossing is dated {year}.", [evidence], "en").verdict == verdict


@pytest.mark.parametrize(
    "claim",
    [
        "The Heron van costs $8,020.80 a year and the Otter $9,909.00.",
        "Electricity is a small part, at $663 to $702 a year.",
    ],
)
def test_exact_figures_that_share_a_sentence_are_not_taken_for_misplaced(claim):
    evidence = (
        "Heron van: $8,020.80 a year (lease $5,878.80, electricity $702.00)\n"
        "Otter: $9,909.00 a year (lease $7,548.00, electricity $663.00)\n"
        "Otter costs $1,888.20 a year more than the Heron van"
    )

    assert check_claim(claim, [evidence], "en").verdict == "unchecked"


@pytest.mark.parametrize(
    ("claimed", "written", "verdict"),
    [
        ("5 MW", "5 mW", "unsupported"),
        ("5 mW", "5 megawatts", "unsupported"),
        ("16 Mb", "16 MB", "unsupported"),
        ("100 MB/s", "100 Mb/s", "unsupported"),
        ("100 MBps", "100 Mbps", "unsupported"),
        ("3 MV", "3 mV", "unsupported"),
        ("5 mM", "5 mm", "unsupported"),
        ("22 Nm", "22 nm", "unsupported"),
        ("no CO", "no Co", "unchecked"),
        ("5 MW", "5,000 kW", "supported"),
        ("5 kW", "5 KW", "unchecked"),
        ("16 GB", "16 gb", "unchecked"),
        ("50 mL", "50 ml", "unchecked"),
    ],
)
def test_letter_case_counts_where_it_carries_meaning(claimed, written, verdict):
    assert outcome(f"The plant draws {claimed}.", f"The plant draws {written}.")[0] == verdict


@pytest.mark.parametrize(
    ("claimed", "written", "expected"),
    [
        ("KX-4410-F", "KX-4410-A", ("unsupported", True)),
        ("KX-4410/F", "KX-4410/A", ("unsupported", True)),
        ("KX4410F", "KX-4410-A", ("unsupported", True)),
        ("KX-4410-A", "KX-4410-AB", ("unsupported", True)),
        ("KX-4410-A", "KX-4410", ("unsupported", True)),
        ("KX-4410", "KX-4410-A", ("unsupported", False)),
        ("KX-4410", "KY-4410", ("unsupported", False)),
        ("KX-4410-F", "KX-4410-F takes 9 Nm. Valve KX-4410-A", ("unsupported", False)),
        ("KX4410A", "kx-4410-a, unlike KX-4410-B,", ("unchecked", False)),
    ],
)
def test_a_code_must_match_whole(claimed, written, expected):
    asked = f"What is the torque for {claimed}?"
    assert outcome(f"Valve {claimed} takes 22 Nm.", f"Valve {written} takes 22 Nm.", given=asked) == expected


def test_a_fiscal_year_is_not_taken_for_a_neighbour_of_the_file_s_name():
    evidence = ["ACME_2015_10K.pdf\n(in thousands): Revenues | 2015: $6,779,511 | 2014: $5,504,656"]

    assert check_claim("FY2015 revenues were $6,779.5 million.", evidence, "en").verdict != "unsupported"


def test_a_chinese_quotation_of_ten_characters_is_checked():
    evidence = "创始人说“我们明年不会出售公司”，随后离开了会场。"
    assert outcome("创始人说“我们明年将会出售公司”。", evidence, language="zh") == ("unsupported", True)
