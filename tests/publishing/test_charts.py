import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from research.publishing.charts import draw_chart
from research.report.report import Artifact

CELLS = st.one_of(st.none(), st.floats(), st.integers(), st.text(max_size=60), st.sampled_from([0, 1e-320, "nan", "1"]))


def chart(kind, rows, columns=("Year", "Sales")):
    svg = draw_chart(Artifact(title="Sales", columns=list(columns), rows=rows, chart=kind))
    return etree.fromstring(svg.replace(' xmlns="http://www.w3.org/2000/svg"', "")) if svg else None


def numbers(svg, path):
    return [float(value) for value in svg.xpath(path)]


def test_bars_are_to_scale_and_negative_ones_point_the_other_way():
    svg = chart("bar", [["a", 10], ["b", "20"], ["c", -5], ["d", None]])
    widths, starts = numbers(svg, "rect[not(@rx)]/@width"), numbers(svg, "rect[not(@rx)]/@x")
    assert [width / widths[0] for width in widths] == pytest.approx([1, 2, 0.5], abs=0.01)
    assert starts[2] + widths[2] == pytest.approx(starts[0], abs=0.2)
    assert {"10", "20", "−5", "–"} <= set(svg.xpath("text/text()"))
    assert (svg.get("role"), svg.get("aria-label")) == ("img", "Sales")


def test_a_line_breaks_at_a_missing_value_and_keeps_the_distance_between_years():
    svg = chart("line", [[2000, 1], [2001, 2], [2002, None], [2009, 3], [2010, 4]])
    xs = numbers(svg, "circle/@cx")
    assert len(svg.xpath("polyline")) == 2
    assert (xs[2] - xs[0]) / (xs[1] - xs[0]) == pytest.approx(9, abs=0.05)
    assert numbers(svg, "circle/@cy") == sorted(numbers(svg, "circle/@cy"), reverse=True)


def test_large_figures_keep_every_digit():
    assert "1\u00a0234\u00a0567\u00a0891" in chart("bar", [["a", 1_234_567_891]]).xpath("text/text()")


def test_a_chart_says_what_it_leaves_out():
    svg = chart("bar", [[str(row), *range(7)] for row in range(40)], "xabcdefg")
    assert svg.xpath("text/text()")[-2:] == ["The first 30 of 40 rows are shown.", "The first 6 of 7 series are shown."]


def test_a_table_without_numbers_has_no_chart():
    assert chart("bar", [["a", "many"], ["b"]]) is None


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.sampled_from(["bar", "line"]), st.lists(st.lists(CELLS, max_size=3), max_size=5))
def test_any_table_stays_inside_the_picture(kind, rows):
    svg = chart(kind, [*rows, ["last", 0]] if len(rows) % 2 else rows, ("x", "<a>", "b"))
    if svg is not None:
        height = float(svg.get("viewBox").split()[3])
        assert all(0 <= x <= 640 for x in numbers(svg, "//@x | //@cx | //@width"))
        assert all(0 <= y <= height for y in numbers(svg, "//@y | //@cy"))
        assert not re.search("nan|inf", " ".join(svg.xpath("//@points | //@d")))
