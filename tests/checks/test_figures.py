"""Figures and dates, through the check that reads them."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.checks.rules import check_claim
from research.text.quantities.figures import find_figures

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def check(claimed, cited, language="en"):
    return check_claim(claimed, [cited], language, analysis=True)


@pytest.mark.parametrize(
    ("claimed", "cited"),
    [
        ("1,200 staff", "1200 staff"),
        ("1.2 thousand staff", "1,200 staff"),
        ("1,200 staff", "Die Firma hat 1.200 Mitarbeiter"),
        ("1,200 staff", "Elle a 1\u202f200 salariés"),
        ("1,200 staff", "1'200"),
        ("1,250,000 staff", "12,50,000 staff"),
        ("1.2 million euros", "Der Umsatz lag bei 1,2 Mio. Euro"),
        ("2 trillion euros", "Die Schulden liegen bei 2 Billionen Euro"),
        ("$3 billion", "La empresa ganó 3 mil millones de dólares"),
        ("$3 billion", "La empresa ganó 3.000 millones de dólares"),
        ("a billion people", "Hay mil millones de personas en el país"),
        ("3 million people", "В городе живёт 3 млн человек"),
        ("12,000 users", "共有1.2万用户"),
        ("120 million users", "共有1亿2000万用户"),
        ("15,000 users", "共有一万五用户"),
        ("30 cities", "覆盖三十个城市"),
        ("305 cities", "覆盖三百零五个城市"),
        ("35%", "增长了百分之三十五"),
        ("30%", "约占三成"),
        ("5 km", "全长5千米"),
        ("12 members", "twelve members"),
        ("twelve members", "12 members"),
        ("the 12th edition", "the twelfth edition"),
        ("the 21st edition", "the twenty-first edition"),
        ("225 members", "two hundred and twenty-five members"),
        ("225 members", "Der Verein hat zweihundertfünfundzwanzig Mitglieder"),
        ("35 members", "El club tiene treinta y cinco socios"),
        ("92 members", "Le club a quatre-vingt-douze membres et des amis"),
        ("2.5 million", "two and a half million"),
        ("45%", "45 percent"),
        ("45 per cent", "４５％"),
        ("45.2%", "share = 0.4521"),
        ("50%", "half of them"),
        ("20% of adults", "one in five adults"),
        ("$3bn", "US$3 billion"),
        ("$5m", "5,000,000 dollars"),
        ("50k users", "50,000 users"),
        ("a 5m wall", "a wall of 5 metres"),
        ("3.2 million", "3.2e6"),
        ("3.2 million", "3.2 × 10⁶"),
        ("$3 million", "between $3 and $5 million"),
        ("3-5%", "from 3 percent to 5 percent"),
        ("in the 1990s", "in the '90s"),
        ("in the 1990s", "in 1994"),
        ("in the 1990s", "在20世纪90年代"),
        ("the 19th century", "in 1850"),
        ("the 19th century", "the nineteenth century"),
        ("the 16th century", "La peste volvió en el siglo XVI"),
        ("the 1970s", "Fue popular en los años setenta"),
        ("the 1970s", "Es ist seit den 1970ern bekannt"),
        ("Super Bowl 49", "Super Bowl XLIX"),
        ("oxygen-16", "含有氧-16"),
        ("$4.2 billion", "Revenue (USD millions) | 4,213"),
        ("Acme, Revenue ($bn): 4.2", "Acme made $4,213 million"),
        ("4.2 billion yuan", "单位：万元\n营收 421,300"),
        ("5.1 kg", "mean_body_mass_g = 5076.016"),
        ("50 cents", "$0.50"),
        ("2.5%", "2·5%"),
        ("in 2019-20", "from 2019 to 2020"),
        ("from 1999 to 2000", "in 1999–00"),
        ("3,701 g", "mean = 3700.66"),
        ("about 3,700 g", "mean = 3700.66"),
        ("3.7 kg", "3,700 g"),
        ("1.2 million", "1,234,567"),
        ("more than 3,000", "3,212"),
        ("nearly 50%", "48.6%"),
        ("about 75%", "74%"),
        ("two years", "24 months"),
        ("fell 5%", "change: -5%"),
        ("growth of -5%", "sales fell by 5%"),
        ("−5 °C", "minus 5 degrees Celsius"),
        ("pages 10-15", "from page 10 to page 15"),
        ("Python 3.11", "Python 3.11.2"),
        ("at 3 pm", "at 15:00"),
        ("March 5, 2019", "5 March 2019"),
        ("5th of March 2019", "2019-03-05"),
        ("March 5, 2019", "am 5. März 2019"),
        ("March 5, 2019", "el 5 de marzo de 2019"),
        ("March 5, 2019", "2019年3月5日"),
        ("March 5, 2019", "二〇一九年三月五日"),
        ("March 5, 2019", "05.03.2019"),
        ("March 5, 2019", "3/5/19"),
        ("2019-03-05", "Mar. 5, 2019"),
        ("March 2019", "2019-03-05T10:00"),
        ("March 7, 2019", "5–7 March 2019"),
        ("one of the first", "an early one"),
        ("It rose.[12]", "It rose."),
    ],
)
def test_a_figure_matches_however_it_is_spelt(claimed, cited):
    assert check(claimed, cited).verdict == "unchecked"


@pytest.mark.parametrize(
    ("claimed", "cited", "language"),
    [
        ("1.200 Mitarbeiter", "It has 1,200 staff", "de"),
        ("1,2 Mio. €", "It made €1.2 million", "de"),
        ("am 5. März 2019", "It opened on March 5, 2019", "de"),
        ("3 mil millones", "It made 3 billion", "es"),
        ("收入为12亿美元", "It made $1.2 billion", "zh"),
        ("有3万多人", "It has 31,400 staff", "zh-CN"),
        ("这一点十分重要，万一出错，千万小心", "It matters", "zh"),
    ],
)
def test_claims_are_read_in_the_reports_language(claimed, cited, language):
    assert check(claimed, cited, language).verdict == "unchecked"


@pytest.mark.parametrize(
    ("claimed", "cited", "named"),
    [
        ("p95 is 200 ms", "p95 is 210 ms", "200 ms"),
        ("p95 is 200 ms", "p95 is 2000 ms", "200 ms"),
        ("1,201 staff", "about 1,200 staff", "1,201"),
        ("1.2 staff", "It has 1,200 staff", "1.2"),
        ("$3 million", "$3 billion", "$3 million"),
        ("$3 million", "$3", "$3 million"),
        ("$3", "$3bn", "$3"),
        ("€3 billion", "$3 billion", "€3 billion"),
        ("120,000 users", "共有1.2万用户", "120,000"),
        ("5 km", "5 miles", "5 km"),
        ("5 GW", "5 MW", "5 GW"),
        ("45%", "$45", "45%"),
        ("4.5%", "45%", "4.5%"),
        ("a change of -5%", "a change of 5%", "-5%"),
        ("rose 5%", "change: -5%", "5%"),
        ("5 °C", "-5 °C", "5 °C"),
        ("more than 4,000", "3,700", "4,000"),
        ("about 3,900", "3700.66", "3,900"),
        ("3,702 g", "3700.66", "3,702 g"),
        ("fifteen members", "twelve members", "fifteen"),
        ("four members", "three members", "four"),
        ("in 2020", "in 2019", "2020"),
        ("in 2000", "in 2001", "2000"),
        ("in the 1980s", "in the 1990s", "1980s"),
        ("in 2019-19", "in 2018-19", "19"),
        ("$112.410 million", "$112.414 million", "$112.410 million"),
        ("GPT-5", "GPT-4", "5"),
        ("Python 3.11.3", "Python 3.11.2", "3.11.3"),
        ("5 staff", "On March 5, 2019 it had 8 staff", "5"),
        ("12 staff", "It has 8 staff.[12]", "12"),
        ("March 6, 2019", "March 5, 2019, with 6 staff", "March 6, 2019"),
        ("April 5, 2019", "5 March 2019", "April 5, 2019"),
        ("March 5, 2018", "March 5, 2019, unlike 2018", "March 5, 2018"),
        ("May 2019", "It may open in June 2019", "May 2019"),
    ],
)
def test_a_changed_figure_is_final_and_named(claimed, cited, named):
    finding = check(claimed, cited)
    assert (finding.verdict, finding.final) == ("unsupported", True)
    assert f" {named} is not" in finding.reason


@pytest.mark.parametrize(
    ("claimed", "cited"),
    [
        ("in 2018", "2019-03-05. It opened last year"),
        ("on March 4, 2019", "2019-03-05. It opened yesterday"),
        ("45%", "45.7%"),
        ("$4.2 billion", "Revenue | 3,900 | 4,213"),
        ("45% agreed", "45 people agreed"),
        ("COVID-19 spread", "the coronavirus spread"),
        ("12 members", "В клубе двенадцать членов"),
    ],
)
def test_a_figure_that_could_follow_is_left_to_the_judge(claimed, cited):
    finding = check(claimed, cited)
    assert (finding.verdict, finding.final) == ("unsupported", False)


SPELLINGS = [
    lambda n: f"There are {n} of them",
    lambda n: f"There are {n:,} of them",
    lambda n: f"Es gibt davon {n:,} in der Stadt".replace(",", "."),
    lambda n: f"Il y en a {n:,} dans la ville".replace(",", "\u00a0"),
    lambda n: f"There are {Decimal(n) / 10**6:f} million of them",
    lambda n: f"共有{Decimal(n) / 10**4:f}万个",
    lambda n: "共有" + "".join(chr(ord(digit) + 0xFEE0) for digit in str(n)) + "个",
]


@seeded
@given(st.integers(1, 10**11), st.sampled_from(SPELLINGS))
def test_any_number_matches_itself_and_not_its_neighbour(number, spell):
    number = number * 10 + 3
    assert check(f"{number:,} items", spell(number)).verdict == "unchecked"
    assert check(f"{number + 1:,} items", spell(number)).final


@seeded
@given(st.decimals(20, 10**6, places=4), st.sampled_from(["1", "0.1", "0.01"]))
def test_rounding_to_any_place_is_accepted(value, place):
    rounded = value.quantize(Decimal(place), ROUND_HALF_UP)
    assert check(f"{rounded:,} g", f"mean = {value}").verdict == "unchecked"


@seeded
@given(
    st.dates().map(lambda day: day.replace(year=1904 + day.year % 30 * 4)),
    st.sampled_from(["%d %B %Y", "%Y-%m-%d", "%d.%m.%Y", "%b %d, %Y", "%Y年%m月%d日"]),
)
def test_any_date_matches_itself_and_no_other_day(day, spelling):
    assert check(f"{day:%B} {day.day}, {day.year}", day.strftime(spelling)).verdict == "unchecked"
    assert check(f"{day:%B} {day.day % 28 + 1}, {day.year}", day.strftime(spelling)).final


PIECES = [*"0159.,-–$%/: 万亿十一点年月日²٣", "000", "e9", " million", " May ", "m", "s", "twenty", "百分之", "İ", "多"]


@settings(seeded, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["en", "de", "zh"]))
def test_any_text_is_read_and_figures_are_named_as_written(text, language):
    assert all(figure.text and figure.text in text for figure in find_figures(text, [language]))
    assert check(text, text, language).reason
