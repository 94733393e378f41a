"""A model's Markdown, as models really write it, becomes blocks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.citing.citations import cite, clean_line, parse_blocks
from research.evidence.sources import Passage
from research.report.inline import plain
from research.report.report import Bullets, Citation, Code, Grid, Paragraph, Subheading, sentences_in

TEXTS = {
    "p1": "Acme opened its first factory in Ohio in 1998.",
    "p2": "The Bolt subscription costs $1,200 a year.",
    "p3": "Penguins moult once every summer.",
    "p12": "Glaciers carved the valley.",
    "p95": "Owls hunt at night.",
}
PASSAGES = {name: Passage(name, 0, len(text), text, title=f"Title {name[1:]}") for name, text in TEXTS.items()}
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def parse(markdown, language="en", **options):
    return parse_blocks(markdown, PASSAGES, language, **options)


def sources(sentence):
    return " ".join(citation.source for citation in sentence.citations)


def read(markdown, language="en", **options):
    return [(sentence.text, sources(sentence)) for sentence in sentences_in(parse(markdown, language, **options))]


def test_a_citation_is_the_passage_itself():
    citation = cite(Passage("report", 10, 15, "Hello", page=3))
    assert citation == Citation(source="report", start=10, end=15, quote="Hello", page=3)


@pytest.mark.parametrize(
    ("marker", "cited"),
    [
        ("[p1]", "p1"),
        ("[p1, p2]", "p1 p2"),
        ("[p1,2]", "p1 p2"),
        ("[p1; p2; p1]", "p1 p2"),
        ("[p1 and p2]", "p1 p2"),
        ("[p1][p2]", "p1 p2"),
        ("[p1], [p2]", "p1 p2"),
        ("([p1], [p2])", "p1 p2"),
        ("[[p1]]", "p1"),
        ("[P3]", "p3"),
        ("(p2)", "p2"),
        ("(see p1, p2)", "p1 p2"),
        ("【p3】", "p3"),
        ("【p3†source】", "p3"),
        ("[p1-p3]", "p1 p2 p3"),
        ("[p1–3]", "p1 p2 p3"),
        ("[^p1]", "p1"),
        ("[Source: p12]", "p12"),
        ("[p12, p. 3]", "p12"),
        ("\\[p1\\]", "p1"),
        ("`[p1]`", "p1"),
        ("**[p1]**", "p1"),
        ("<sup>[p1]</sup>", "p1"),
        ("[p1](https://example.com/a)", "p1"),
        ("[p1, p77]", "p1"),
    ],
)
@pytest.mark.parametrize(
    "layout", ["It rains {}. It snows [p12].", "It rains. {} It snows. [p12]", "It rains.\n{}\n\nIt snows.\n\n[p12]"]
)
def test_markers_are_read_in_any_spelling_and_place(marker, cited, layout):
    assert read(layout.format(marker)) == [("It rains.", cited), ("It snows.", "p12")]


@pytest.mark.parametrize(
    "text",
    [
        "The volume is a*b*c and 2 * 3 * 4.",
        "Use x_i and y_j, then snake_case_name and __init__.",
        "It costs $5 and $6.",
        "Take a[1], m[2][3] and arr[12] from the range [0, 1].",
        "The p95 latency (p95) is low.",
        "A List<T> or Vec<String> holds a<b and c>d.",
        "Compute 2**3 and 4**2.",
        "Call `f(*a, **k)[p1] <b> https://x.example` first.",
        "He said it was [sic] fine (mostly).",
        "Call handlers[i](event) next.",
        "It is $x_{i} + y_{j}$ at AT&T.",
        "It is **bold**, *italic*, ***both*** and **bold with *italic* inside**.",
    ],
)
def test_brackets_formulas_and_code_stay_as_written(text):
    assert read(f"{text} [p3]") == [(text, "p3")]


def test_bare_numbers_cite_only_in_a_reply_without_ids():
    assert read("It rains [12]. It snows[1][2].") == [("It rains.", "p12"), ("It snows.", "p1 p2")]
    assert read("It rains [12]. It snows [p1].") == [("It rains.", ""), ("It snows.", "p1")]
    assert read("It rains [7].") == [("It rains.", "")]


def test_ids_in_front_of_their_sentences_are_followed():
    assert read("[p1] It rains. [p2] It snows.") == [("It rains.", "p1"), ("It snows.", "p2")]


def test_a_marker_used_as_a_noun_leaves_a_whole_sentence():
    assert read("According to [p1], it rains.") == [("According to Title 1, it rains.", "p1")]


def test_chinese_sentences_keep_their_markers():
    assert read("今天下雨[p1]。明天**下雪**。【p2】后天\n放晴（p3）。", "zh") == [
        ("今天下雨。", "p1"),
        ("明天**下雪**。", "p2"),
        ("后天放晴。", "p3"),
    ]


@pytest.mark.parametrize("markers", ["[analysis] [p1]", "[p1, analysis]", "[Analysis: p1]", "[p1] (analysis)"])
def test_analysis_is_marked_and_keeps_its_premises(markers):
    fact, analysis = sentences_in(parse(f"It rains [p2]. Take a coat {markers}."))
    assert (fact.kind, analysis.kind, analysis.text, sources(analysis)) == ("fact", "analysis", "Take a coat.", "p1")


def test_analysis_may_be_announced_before_its_sentence():
    fact, analysis = sentences_in(parse("It rains [p2]. [analysis] Take a coat [p1]."))
    assert (fact.kind, analysis.kind) == ("fact", "analysis")


def test_a_sentence_without_a_valid_id_is_matched_or_left_bare():
    forgot, wrong, invented, bare = sentences_in(
        parse("Bolt costs 1200 dollars a year. Acme opened in Ohio [p77]. Cats purr [p77]. Dogs bark.")
    )
    assert (sources(forgot), sources(wrong), wrong.verdict) == ("p2", "p1", "unchecked")
    assert (invented.citations, invented.verdict) == ([], "unsupported")
    assert "does not exist" in invented.reason
    assert (bare.citations, bare.verdict) == ([], "unchecked")


@pytest.mark.parametrize(
    "written",
    [
        "It [rains](https://evil.example/a_(b)?q=1) today",
        "It rains today (https://evil.example/x)",
        "It rains today <https://evil.example>",
        "It rains www.evil.example today",
        "It rains ![a `b` chart](https://evil.example/x.png) today",
        'It <a href="https://evil.example">rains</a> <img src=x>today',
        "It rains<br>today<!-- hidden -->",
        "It rains <script>alert(1)</script>today",
        "It rains ht<b>tps://evil.example today",
        "It rains ht[p1]tps://evil.example today",
        "It&nbsp;rains \u202etoday",
    ],
)
def test_links_images_and_html_are_dropped(written):
    assert read(f"{written} [p1].") == [("It rains today.", "p1")]


@pytest.mark.parametrize(
    "bibliography",
    [
        "## References\n1. Smith 2020\n\nJones 2021",
        "## References\n### Books\n1. Smith 2020",
        "**Sources:**\n- Smith 2020",
        "Sources:\nSmith 2020",
        "### 五、参考文献\n- 张 2020",
        "# Quellen\n- Smith",
        "Sources: Smith 2020, https://example.com",
        "[1]: https://example.com\n[^2]: Smith 2020",
    ],
)
def test_the_models_own_bibliography_is_dropped(bibliography):
    markdown = f"It rains [p1].\n\n{bibliography}\n\n# Sources of rain\nClouds [p2]."
    assert read(markdown) == [("It rains.", "p1"), ("Clouds.", "p2")]


def test_prose_about_sources_is_kept():
    markdown = "## Sources\nMost power comes from coal [p1].\n\nSources: coal and gas supply most of the power [p2]."
    assert [cited for _, cited in read(markdown)] == ["p1", "p2"]


def test_blocks_keep_their_kind_and_lists_flatten():
    markdown = (
        "## The **plan** [p1]\nSteps:\n1. One [p1].\n   - Two [p2].\n2. Three [p3].\n\n```py\nx[1] = 2\n```\n• Four"
    )
    heading, lead_in, steps, code, rest = parse(f"```markdown\n{markdown}\n```")
    assert (heading, code) == (Subheading(text="The plan"), Code(text="x[1] = 2"))
    assert lead_in.sentences[0].label
    assert (steps.ordered, [item[0].text for item in steps.items]) == (True, ["One.", "Two.", "Three."])
    assert isinstance(rest, Bullets)


@pytest.mark.parametrize("markdown", ["    It rains [p1].", "It rains [p1].\n---", "> It rains [p1]."])
def test_indented_underlined_or_quoted_prose_is_still_checked(markdown):
    assert read(markdown) == [("It rains.", "p1")]


def test_lines_without_full_stops_stay_apart():
    assert read("**Costs**\nPrice: $5 [p1]\nSeats: 3 [p2]") == [
        ("**Costs**", ""),
        ("Price: $5", "p1"),
        ("Seats: 3", "p2"),
    ]


def test_a_lead_in_with_a_figure_is_a_claim():
    assert not parse("Sales rose 5% in these regions:")[0].sentences[0].label


def test_emphasis_is_balanced_in_each_sentence():
    assert read("**It rains [p1]. It snows** too [p2]. It **Hails [p3].") == [
        ("**It rains.**", "p1"),
        ("**It snows** too.", "p2"),
        ("It Hails.", "p3"),
    ]


def test_a_table_cell_is_a_claim_about_its_row_and_column():
    grid, note = parse(
        "| Plan | **Price** | Seats | Source |\n|---|---|---|---|\n"
        "| **Basic** | $5 [p2] | 3 | [p1] |\n| Pro | Not found | 未找到 | |\n| Max | N/A | | [p3] |\nPrices vary [p1]."
    )
    assert grid.head == ["Plan", "Price", "Seats"]
    assert [(cell.text, cell.context, sources(cell), cell.label) for cell in grid.rows[0]] == [
        ("**Basic**", "", "", True),
        ("$5", "Basic, Price", "p2", False),
        ("3", "Basic, Seats", "p1", False),
    ]
    assert all(cell.label for row in grid.rows[1:] for cell in row)
    assert isinstance(note, Paragraph)


def test_a_cell_without_a_marker_takes_its_rows():
    (grid,) = parse("Plan | Price | Seats | API\n-|-|-|-\nBasic | $5 | 3 [p2] | ✓")
    assert [(cell.text, sources(cell)) for cell in grid.rows[0][1:]] == [("$5", "p2"), ("3", "p2"), ("✓", "p2")]


@pytest.mark.parametrize(
    "tail",
    [
        " It costs 3.",
        " It snows and",
        " It snows [p",
        "\n\n- It sno",
        "\n\n## Next",
        "\n\nThese are:\n- O",
        "\n\n| a | b",
    ],
)
def test_an_unfinished_end_is_dropped(tail):
    blocks = parse(f"It rains [p1].{tail}", cut_short=True)
    assert [[sentence.text for sentence in block.sentences] for block in blocks] == [["It rains."]]


def test_a_finished_end_is_kept():
    assert len(read("It rains [p1]. It snows [p2].", cut_short=True)) == 2
    assert len(read("- Rain [p1]\n- Snow\n", cut_short=True)) == 2


@pytest.mark.parametrize(("last", "rows"), [("| y | 2", 1), ("| y |", 1), ("| y | 2 [p1] |", 2)])
def test_only_an_unfinished_row_is_dropped(last, rows):
    assert len(parse(f"| a | b |\n|-|-|\n| x | 1 [p1] |\n{last}", cut_short=True)[0].rows) == rows


def test_a_loop_is_kept_once():
    loop = (
        "## Rain\nIt rains [p1]. It rains [p1].\n\nNote:\n- It snows [p2].\n\n|a|b|\n|-|-|\n|x|1 [p1]|\n|x|1 [p1]|\n\n"
    )
    blocks = parse(loop * 5)
    assert [type(block) for block in blocks] == [Subheading, Paragraph, Paragraph, Bullets, Grid]
    assert len(list(sentences_in(blocks))) == 5


def test_the_same_short_answer_about_two_things_is_no_loop():
    assert len(read("## Acme\n- Free tier: yes [p1]\n## Bolt\n- Free tier: yes [p1]")) == 2


def test_plain_strips_markup_but_not_formulas():
    assert plain("**A** *b* `*c*` a*b*c ***d***") == "A b *c* a*b*c d"


def test_clean_line_gives_one_plain_line():
    assert clean_line("## **Heat** [pumps](https://x.example) [p1]\nin `2024` <b>now</b>") == "Heat pumps in 2024 now"
    assert clean_line("[p1]") == ""


@seeded
@given(st.lists(st.tuples(st.sampled_from(list(TEXTS)), st.sampled_from([" [{}].", ". [{}]", ".[{}]", "【{}】."]))))
def test_each_sentence_gets_its_own_marker(marked):
    texts = [f"Item {number} is **new** here" for number in range(len(marked))]
    markdown = " ".join(text + style.format(name) for text, (name, style) in zip(texts, marked, strict=True))
    assert read(markdown) == [(f"{text}.", name) for text, (name, _) in zip(texts, marked, strict=True)]


PIECES = [
    *"*`[]()<>|-_#!.:\n 。\ue000\ue001\\",
    "**",
    "[p1]",
    "[p77]",
    "Word",
    "\n\n",
    "|-|-|\n",
    "https://x.example",
    "<b>",
    "字",
]


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans())
def test_any_reply_gives_real_citations_and_no_address(markdown, cut_short):
    for sentence in sentences_in(parse(markdown, cut_short=cut_short)):
        assert all(citation.quote == TEXTS[citation.source] for citation in sentence.citations)
        assert "`" in sentence.text or not any(bad in sentence.text for bad in ("https://", "[p1]", "<b>", "\ue001"))
