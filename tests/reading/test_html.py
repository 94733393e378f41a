"""What a person sees of a page is what is read."""

import pytest

from research.reading.files import read_file
from research.reading.pages import read_page
from research.reading.parsers.markdown import read_markdown
from research.reading.parsers.webpage import read_html
from research.reading.types import Unreadable

PROSE = "The tide rises twice a day along this coast, and the harbour keeps a record of every one of them."
ARTICLE = "".join(f"<p>{PROSE} This was so in the year {year}.</p>" for year in range(2000, 2012))


def lines(body, css="", url="http://site.test/a"):
    markup = f"<title>Tides</title><style>{css}</style><body><nav><a href=/>Home</a></nav>{body}<footer>Imprint"
    return [line for line in read_html(markup, "a", url).text.split("\n") if PROSE not in line]


def within_article(body, css=""):
    return lines(f"<main><article><h1>Tides</h1>{ARTICLE}{body}<p>{PROSE}</p></article></main>", css)


@pytest.mark.parametrize(
    ("old", "css"),
    [
        ("<del>$9</del>", ""),
        ("<strike><b>$9</b></strike>", ""),
        ("<span style='TEXT-DECORATION-LINE: line-through'>$9</span>", ""),
        ("<span class='text-sm line-through'>$9</span>", ""),
        ("<span class=price--old>$9</span>", ""),
        ("<span class=a>$9</span>", "/* } */ .b, p > .a {color: red; text-decoration: red line-through}"),
        ("<span id=a class=b>$9</span>", "#a {display: none} .b {display: inline}"),
        ("<span class=a style='display: inline'>$9</span>", "@media (min-width: 40em) {.a {display: none !important}}"),
        ("<span data-old>$9</span>", "[data-old] {visibility: hidden}"),
        ("<span hidden>$9</span>", ""),
        ("<span class=d-none>$9</span>", ""),
        ("<span class=sr-only>It was</span>", ""),
        ("<span style='position: absolute; left: -9999px'>$9</span>", ""),
        ("<span style='font-size: 0'>$9</span>", ""),
        ("<span style='opacity: 0'>$9</span>", ""),
        ("<span style='color: #FFF'>$9</span>", ""),
    ],
)
def test_struck_and_hidden_text_is_left_out(old, css):
    assert within_article(f"<p>It costs {old} $7.</p>", css) == ["It costs $7."]


@pytest.mark.parametrize(
    ("attributes", "css"),
    [
        ("class=a", "@media print {.a {display: none}} @media (max-width: 600px) {.a {display: none}}"),
        ("class='a open'", ".a {display: none} .a.open {display: block}"),
        ("class=a", ".a:hover, .b .a, .a::after {display: none}"),
        ("class='hidden md:block'", ""),
        ("class=rail-strike", ""),
        ("style='color: white'", "body {background: navy}"),
        ("style='opacity: 0; transition: opacity 1s'", ""),
    ],
)
def test_text_that_a_desktop_shows_is_kept(attributes, css):
    assert within_article(f"<p {attributes}>It costs $7.</p>", css) == ["It costs $7."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup><span>−4</span></sup> of 5 m<sup>2</sup> CO<sub>2</sub>", "10^−4 of 5 m² CO₂"),
        ("10<span style='vertical-align: super'>6</span> on the 1<sup>st</sup>", "10^6 on the 1st"),
        ("$19<sup>99</sup> or <sup>$</sup>5<sup>50</sup>", "$19.99 or $5.50"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups in 2019<sup>3</sup>", "1 1⁄2 cups in 2019³"),
        ("<math><mn>2.7</mn><mo>×</mo><msup><mn>10</mn><mn>3</mn></msup></math>", "2.7×10^3"),
        ("<math><mfrac><mi>a</mi><msqrt><mi>b</mi></msqrt></mfrac></math>", r"$\frac{a}{\sqrt{b}}$"),
        (r"\(x_1\) and <script type=math/tex>y^2</script>", "$x_1$ and $y^2$"),
        (
            r"<span class=mwe-math-element><span style='display: none'><math alttext='{\displaystyle e^{x}}'></math>"
            "</span><img class=mwe-math-fallback alt=twice></span>",
            "$e^{x}$",
        ),
        ("<input type=checkbox checked>Tea <input type=checkbox><label>Milk</label>", "☑ Tea ☐ Milk"),
        ("on <time>2 May</time> by <span class=author>the office</span>", "on 2 May by the office"),
    ],
)
def test_notation_keeps_its_meaning(markup, text):
    assert within_article(f"<p>It is {markup}.</p>") == [f"It is {text}."]


@pytest.mark.parametrize(
    ("markup", "css", "expected"),
    [
        ("<ol start=4><li><p>Pay<ol type=a><li>now</ol><li value=9>Go</ol>", "", ["4. Pay", "a. now", "9. Go"]),
        ("<ol reversed><li>Pay<li hidden>No<li>Go</ol>", "ol {list-style-type: upper-roman}", ["II. Pay", "I. Go"]),
        (
            "<ol><li>Pay<ol><li>now</ol></ol>",
            "ol {list-style: none} li::before {content: counters(item, '.')}",
            ["1. Pay", "1.1. now"],
        ),
        (
            "<li class=a>Tea<li><i class='fa fa-xmark'></i>Milk</li>",
            r".a:before {content: '\2713'}",
            ["✓ Tea", "✗ Milk"],
        ),
        ("<details><summary>Dogs?</summary>Yes.</details>", "", ["Dogs?", "Yes."]),
        ("<button aria-controls=a>Dogs?</button><div id=a hidden>Yes.</div>", "", ["Dogs?", "Yes."]),
        ("<h3>Dogs?</h3><div class=a>Yes.</div>", ".a {display: none}", ["# Dogs?", "Yes."]),
        ("<aside class=note><p>Not in winter.</p></aside><aside><p>Buy our book.</p></aside>", "", ["Not in winter."]),
    ],
)
def test_lists_notes_and_folded_answers_are_kept(markup, css, expected):
    assert within_article(markup, css) == expected


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<svg aria-label='Not included'></svg>", "Not included"),
        ("<svg><use href='#icon-check'></use></svg>", "✓"),
        ("<img src=/img/cross.png>", "✗"),
        ("<img src=a.png alt=Yes>", "Yes"),
        ("<span class=material-icons>close</span>", "✗"),
        ("<i class='fa fa-check'></i><span class=sr-only>Included</span>", "✓ Included"),
        ("<del>95</del>79", "79"),
    ],
)
def test_a_cell_reads_as_it_is_shown(cell, text):
    assert within_article(f"<table><tr><th>Plan<th>Login<tr><td>Free<td>{cell}</table>") == [
        f"Plan: Free | Login: {text}"
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "<figure><table><caption>In millions</caption><thead><tr><th>Port<th>2023<th>2024</thead><tfoot><tr>"
            "<td colspan=3>* Estimated</tfoot><tr><th>Brest<td>1<td>2*</table><figcaption>Source: pilots</figure>",
            ["In millions", "Port: Brest | 2023: 1 | 2024: 2*", "* Estimated", "Source: pilots"],
        ),
        (
            "<table><tr><td><td colspan=3><b>2024</b><td colspan=3><b>2023</b>"
            "<tr><td>Sales<td>$<td>120<td><td>$<td>(95<td>)"
            "<tr><td>Costs<td colspan=2>80<td><td colspan=2>70<td></table>",
            ["Sales | 2024: $120 | 2023: $(95)", "Costs | 2024: 80 | 2023: 70"],
        ),
        (
            "<div role=table><div role=row><b role=columnheader>Port</b><b role=columnheader>Ships</b></div>"
            "<div role=row><span role=cell>Brest</span><span role=cell>12</span></div></div>",
            ["Port: Brest | Ships: 12"],
        ),
        (
            "<table><tr><th>Rope<th>10<th>20<tr><td>Hemp<td>4<td>9<tr><td>Steel<td>7<td>15</table>",
            ["Rope: Hemp | 10: 4 | 20: 9", "Rope: Steel | 10: 7 | 20: 15"],
        ),
        (
            "<table><tr><th>Port<th hidden>Key<th>Ships<tr><td>Brest<td hidden>x<td>12"
            "<tr hidden><td>Kiel<td><td>3</table>",
            ["Port: Brest | Ships: 12"],
        ),
    ],
)
def test_a_table_keeps_its_heads_units_and_notes(table, expected):
    assert within_article(table) == expected


def test_a_page_keeps_its_standfirst_and_every_article():
    head = "<header><h1>Tides</h1><p>The bridge will close for 19 weeks from May.</p></header>"
    body = f"<main>{head}<article>{ARTICLE}</article><article><h2>4.1</h2><p>Faster.</p></article></main>"
    assert lines(body) == ["The bridge will close for 19 weeks from May.", "# 4.1", "Faster."]


def test_a_short_page_keeps_its_prices_details_and_boxes():
    plan = "<div class=subscription-plans><h3>Team</h3><div class=price>$7</div><a href=/buy>Buy</a></div>"
    body = f"<main><p>{PROSE}</p>{plan}<div class=event-meta>Hall 4</div><aside><ul><li>4 km</ul></aside></main>"
    assert lines(body) == ["# Team", "$7", "Hall 4", "4 km"]


def test_an_article_keeps_its_notes_but_not_the_sites_appeals():
    body = (
        "<p>Related: <a href=/b>Another tide</a></p><div class=callout>Closed on Mondays</div>"
        "<footer><p>* Without VAT.</p></footer><p><a href=/n>Sign up</a> for our newsletter.</p>"
    )
    assert within_article(body) == ["Closed on Mondays", "* Without VAT."]


def posts(kind):
    author = "<div class=meta><a class=username href=/u>user{1}</a></div>"
    post = "<div class={0}>" + author + "<div>{2}</div><a href=/r>Reply</a></div>"
    return "".join(post.format(kind, *pair) for pair in enumerate(["Hold the button.", "No, pull it."]))


@pytest.mark.parametrize(("opening", "url"), [(f"<p>{PROSE}</p>", "/a"), (ARTICLE, "/forum/1")])
@pytest.mark.parametrize("kind", ["comment", "answer", "post"])
def test_a_thread_keeps_every_post_with_its_author(opening, url, kind):
    body = f"<article><h1>Tides</h1>{opening}</article><section id=comments>{posts(kind)}</section>"
    assert lines(body, url=f"http://site.test{url}") == ["user0", "Hold the button.", "user1", "No, pull it."]


def test_comments_below_an_article_are_not_its_text():
    assert lines(f"<article><h1>Tides</h1>{ARTICLE}</article><div id=comments>{posts('comment')}</div>") == []


async def test_a_file_is_read_whole():
    markup = "<html><header>Invoice 7</header><aside>Please sign in to continue.</aside><footer>Total: <input value=12>"
    assert (await read_file("a.html", markup.encode())).text == "Invoice 7\nPlease sign in to continue.\nTotal: 12"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("10<sup>6</sup> for <del>$5</del> $4, or 2*3*4", "10^6 for $4, or 2*3*4"),
        (r"So $a_1 * b_2 * \{c\}$ costs $5 or *$10*", r"So $a_1 * b_2 * \{c\}$ costs $5 or $10"),
        ("$$\nx_1 + y_1\n$$", "$x_1 + y_1$"),
        ("3. Pay\n3. Go\n\n- [x] Tea\n- [ ] Milk", "3. Pay\n4. Go\n☑ Tea\n☐ Milk"),
        ("<table><tr><th>Port<th>Ships<tr><td>Brest<td>31</table>\n\n<p hidden>No</p>", "Port: Brest | Ships: 31"),
        ("A List<Item> or Pair<A> has a <title>.\n\nMore", "A List<Item> or Pair<A> has a <title>.\nMore"),
    ],
)
def test_markdown_reads_as_it_is_shown(source, text):
    assert read_markdown(source, "a.md").text == text


@pytest.mark.parametrize("body", ["<p>Are you human?</p><p>Tick the box.</p>", "<p>One step.</p><div class=h-captcha>"])
def test_a_bot_check_under_the_articles_title_is_refused(body):
    with pytest.raises(Unreadable, match="bots"):
        lines(f"<article><h1>Tides</h1>{body}</article>")


async def test_a_refresh_is_followed_like_any_redirect(site, fetcher):
    def moved(content):
        return f'<META HTTP-EQUIV="Refresh" content="{content}"><p>{PROSE}</p>'

    pages = {"/old": moved("0; URL='new'"), "/new": moved("900; url=/out"), "/a": moved("0;/b"), "/b": moved("0;/a")}
    server = site(pages)
    assert (await read_page(fetcher, f"{server.url}/old"))[0] == f"{server.url}/new"
    with pytest.raises(Unreadable, match="redirects more often"):
        await read_page(fetcher, f"{server.url}/a")
    with pytest.raises(Unreadable, match="filters"):
        await read_page(fetcher, f"{server.url}/old", lambda url: "new" not in url)


@pytest.mark.parametrize("rest", ["", "<p>Last.</p>"])
def test_a_page_may_leave_out_its_body_tag(rest):
    text = read_html(f"<title>Tides</title><main><p>{PROSE}</p></main>{rest}", "a").text
    assert text.split("\n") == [PROSE, *["Last."] * bool(rest)]
