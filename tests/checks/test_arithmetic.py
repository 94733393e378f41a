"""Figures that a sentence works out from its evidence."""

import pytest

from research.checks.rules import check_claim
from research.text.languages import detect

CAPS = "Acme is liable for no more than $1,000.\nBorealis is liable for no more than $100."
YEARS = (
    "Revenue was $80 million in 2023 and $100 million in 2024. Costs were $50 million in 2023 and $55 million in 2024."
)
ROWS = """Income statement (in millions)
Revenue | 2018: 32,765 | 2017: 31,657 | 2016: 30,109
Cost of revenue | 2018: 16,682 | 2017: 16,055 | 2016: 15,118
Operating income | 2018: 7,207 | 2017: 7,692 | 2016: 7,027
Capital expenditure | 2018: (1,577) | 2017: (1,373) | 2016: (1,420)
Net income | 2018: 120 | 2017: (80) | 2016: 15"""
GRID = (
    "| $ in thousands | FY2022 | FY2023 |\n|---|---|---|\n| Services | 300 | 450 |\n| Total revenue | 1,500 | 1,800 |"
)
STAFF = "Acme has 120 employees. Borealis has 80 employees. Cirrus has 40 employees. Acme has 7 offices."
MARGINS = "The margin was 12% in 2023 and 15% in 2024."
DEPOT = "The depot is 100 km from the port."
CITIES = "Acme has offices in the cities of Paris, Rome and Oslo."
VENDORS = "Acme requires arbitration.\nBolt requires arbitration.\nCore does not require arbitration."
CHINESE = "公司2023年营收为8000万元，2024年营收为1亿元。2024年净利润为2000万元。"


def check(claim, evidence):
    return check_claim(claim, [evidence], detect(claim))


@pytest.mark.parametrize(
    ("claim", "right", "wrong", "evidence", "working"),
    [
        ("Acme’s cap is {} higher than Borealis’s.", "$900", "$800", CAPS, "$1,000 − $100 = $900"),
        ("Borealis’s cap is {} lower than Acme’s.", "$900", "$1,100", CAPS, "$100 − $1,000 = −$900"),
        ("Acme’s cap is {} times Borealis’s.", "10", "12", CAPS, "$1,000 ÷ $100 = 10"),
        ("The Team plan costs {} a year.", "$360", "$300", "The Team plan costs $30 a month.", "$30 × 12 = $360"),
        ("The rent is {} per month.", "€1,500", "€1,800", "The annual rent is €18,000.", "€18,000 ÷ 12"),
        ("Revenue grew by {} in 2024.", "25%", "20%", YEARS, "($100 million − $80 million) ÷ $80 million = 25%"),
        ("Costs rose {} in 2024.", "10%", "25%", YEARS, "= 10%"),
        ("Revenue rose from $80 million to $100 million, an increase of {}.", "25%", "26%", YEARS, "= 25%"),
        ("Revenue was {} higher in 2024 than in 2023.", "$20 million", "$20 billion", YEARS, "= $20 million"),
        ("Revenue grew {} in FY2018.", "3.5%", "3.9%", ROWS, "(32,765 − 31,657) ÷ 31,657 = 3.5%"),
        ("Revenue grew {} in FY2017.", "5%", "3.5%", ROWS, "= 5.1%"),
        ("Revenue increased by {} from 2016 to 2018.", "$2.7 billion", "$1.1 billion", ROWS, "32,765 − 30,109"),
        ("Revenue had a CAGR of {} from 2016 to 2018.", "4.3%", "8.8%", ROWS, "^(1/2)"),
        ("Operating income fell by {} in 2018.", "$485 million", "$665 million", ROWS, "= −$485 million"),
        ("The operating margin was {} in 2018.", "22.0%", "24.3%", ROWS, "7,207 ÷ 32,765"),
        ("Capital expenditure rose by {} in 2018.", "$204 million", "$240 million", ROWS, "1,577 − 1,373"),
        ("Capital expenditure was {} of revenue in 2018.", "4.8%", "9.5%", ROWS, "÷ 32,765"),
        ("Net income rose by {} in 2018.", "$200 million", "$40 million", ROWS, "120 − (−80)"),
        ("Revenue averaged {} from 2016 to 2018.", "$31,510 million", "$31,437 million", ROWS, "÷ 3"),
        ("Services made up {} of revenue in 2023.", "25%", "20%", GRID, "450 ÷ 1,800"),
        ("Total revenue rose by {} in 2023.", "$300,000", "$150,000", GRID, "1,800 − 1,500"),
        ("Acme and Borealis together have {} employees.", "200", "240", STAFF, "120 + 80 = 200"),
        ("They have {} employees in total.", "240", "247", STAFF, "120 + 80 + 40 = 240"),
        ("The margin rose by {} in 2024.", "3 percentage points", "4 pp", MARGINS, "15% − 12%"),
        ("Sales fell {}.", "20%", "25%", "Sales went from 500 to 400.", "= −20%"),
        ("Sales grew {} in 2024.", "25%", "20%", "Sales were $100 and $80 in 2024 and 2023, respectively.", "= 25%"),
        ("The depot is about {} from the port.", "62 miles", "70 miles", DEPOT, "100 km = 62.1 miles"),
        ("The store is kept at {}.", "68 °F", "60 °F", "The store is kept at 20 °C.", "× 9/5 + 32"),
        ("The flat has {}.", "538 square feet", "164 square feet", "The flat has 50 m².", "50 m² = 538.2"),
        ("Acme has offices in {} cities.", "3", "4", CITIES, "Paris + Rome + Oslo = 3"),
        ("公司2024年营收同比增长{}。", "25%", "30%", CHINESE, "(1亿元 − 8000万元) ÷ 8000万元 = 25%"),
        ("2024年净利润占营收的{}。", "20%", "25%", CHINESE, "2000万元 ÷ 1亿元"),
        ("甲公司的员工比乙公司多{}人。", "40", "50", "甲公司有员工120人，乙公司有员工80人。", "120 − 80"),
    ],
)
def test_right_arithmetic_is_supported_with_its_working_and_wrong_is_caught(claim, right, wrong, evidence, working):
    finding = check(claim.format(right), evidence)
    assert finding.verdict == "supported", finding.reason
    assert working in finding.reason
    assert check(claim.format(wrong), evidence).verdict == "unsupported"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Revenue fell by 25% in 2024.", YEARS),
        ("Revenue fell by 20% in 2024.", YEARS),
        ("Revenue grew by 25% in 2023.", YEARS),
        ("Costs grew by 21% in 2024.", f"{YEARS} The tax rate is 21%."),
        ("The plan costs $30 a year.", "The plan costs $30 a month."),
        ("Four vendors offer SSO.", "Acme, Bolt and Core offer SSO."),
        ("Borealis’s cap is $900 higher than Acme’s.", CAPS),
        ("Acme’s cap is €900 higher than Borealis’s.", CAPS),
        ("Operating income rose by $485 million in 2018.", ROWS),
        ("Cost of revenue grew 3.5% in 2018.", ROWS),
        ("公司2024年营收同比下降25%。", CHINESE),
        ("16 of the 25 vendors require arbitration.", "Acme requires arbitration.\nBolt requires arbitration."),
    ],
)
def test_another_direction_year_or_subject_is_caught(claim, evidence):
    assert check(claim, evidence).verdict == "unsupported"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Profit grew by 25% in 2024.", YEARS),
        ("Revenue grew by 25% in 2024 because of a merger.", YEARS),
        ("Revenue did not grow by 25% in 2024.", YEARS),
        ("Revenue will grow by 25% in 2024.", YEARS),
        ("Revenue grew by more than 25% in 2024.", YEARS),
        ("Revenue rose from $100 million to $80 million, an increase of 25%.", YEARS),
        ("Revenue grew 25% in 2024.", "Cost of revenue was $80 in 2023 and $100 in 2024."),
        ("Revenue grew 25% in 2024.", "Revenue was $80 in 2023 and is expected to be $100 in 2024."),
        ("Acme’s revenue grew 25% in 2024.", "Unlike Acme, Bolt had revenue of $80 in 2023 and $100 in 2024."),
        ("Acme’s revenue grew 25% in 2024.", "Acme’s revenue was $80 in 2023. Bolt’s revenue was $100 in 2024."),
        ("Revenue grew 25% in 2024.", "Acme’s revenue was $80 in 2023. Bolt’s revenue was $100 in 2024."),
        ("Acme’s revenue is $900 higher than Borealis’s.", CAPS),
        ("Cirrus’s cap is $900 higher than Borealis’s.", CAPS),
        ("Acme’s profit is $20 higher than Bolt’s sales.", "Acme’s sales were $80. Bolt’s profit was $60."),
        ("Acme and Dyno together have 200 employees.", STAFF),
        ("Acme, Borealis and Cirrus together have 200 employees.", STAFF),
        ("The Pro plan costs $360 a year.", "The Team plan costs $30 a month."),
        ("The port is about 62 miles from the airport.", DEPOT),
        ("Acme pays the greater of six months of fees or $100.", "Acme pays the lower of 0.5 years of fees or $100."),
    ],
)
def test_right_arithmetic_alone_supports_nothing(claim, evidence):
    assert check(claim, evidence).verdict != "supported"


@pytest.mark.parametrize(
    ("claim", "evidence", "working"),
    [
        ("Turnover grew by 25% in 2024.", "Revenue was $80 in 2023 and $100 in 2024.", "= 25%"),
        ("Revenue rose by $1,108 million in 2018.", "Revenue | 2018: 32,765 | 2017: 31,657", "32,765 − 31,657"),
        ("The plan costs $1,080 over three years.", "The plan costs $30 a month.", "$30 × 36"),
        ("Ten seats cost $300 a month.", "Each seat costs $30 a month.", "$30 × Ten"),
        ("The discounted price is $80.", "The price is $100, with a discount of 20%.", "$100 × (1 − 20%)"),
        ("$300 remains in the budget.", "The budget is $1,000, of which $700 is spent.", "$1,000 − $700"),
        ("The lease runs for 5 years.", "The lease starts in 2020 and ends in 2025.", "2025 − 2020"),
        ("The notice period is 3 months.", "The notice period is 90 days.", "90 days"),
        ("The seats cost $300.", "A seat costs $30 each. The team has 10 seats.", "$30 × 10"),
        ("The deposit is $100.", "The price is $500. The deposit is 20% of the price.", "$500 × 20%"),
        ("2 of the 3 vendors require arbitration.", VENDORS, "Acme + Bolt = 2"),
    ],
)
def test_where_the_words_leave_a_doubt_the_working_goes_to_the_judge(claim, evidence, working):
    finding = check(claim, evidence)
    assert (finding.verdict, finding.final) == ("unchecked", False)
    assert working in finding.reason


def test_a_wrong_result_is_told_the_right_one():
    assert check("Revenue grew 30% in 2024.", YEARS).reason.endswith("÷ $80 million = 25%.")


@pytest.mark.parametrize(
    ("claimed", "written", "is_found"),
    [
        ("106", "10⁶", False),
        ("10", "10⁶", False),
        ("10", "$10^{6}$", False),
        ("6", "$10^6$", False),
        ("1 million", "10⁶", True),
        ("10⁶", "1,000,000", True),
        ("1 million", "$10^{6}$", True),
        ("3.2 million", r"$3.2 \times 10^{6}$", True),
        ("0.001", "10⁻³", True),
        ("45%", "45%²", True),
        ("2023", "2023¹", True),
        ("2023", "2023$^{1}$", True),
        ("20231", "2023¹", False),
        ("5 million", "5 million³", True),
        ("$10", "$10²", True),
        ("50 m", "50 m²", False),
        ("5 g of H2O", "5 g of H₂O", True),
    ],
)
def test_powers_and_footnote_marks(claimed, written, is_found):
    assert (check(f"The sample holds {claimed}.", f"The sample holds {written}.").verdict != "unsupported") == is_found
