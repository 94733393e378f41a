import json
from datetime import date

import pytest

from research.reading import isolation
from research.reading.pages import read_download, read_page
from research.reading.types import Download, Picture, Unreadable
from tests.doubles.files import make_pdf
from tests.doubles.server import Response

PROSE = "The tide rises twice a day along this coast, and the harbour keeps a record of every one of them."


def page(body, title="Tides", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/login">Sign in</a></nav>'
        f"<main><article><h1>{title}</h1>{body}</article></main><footer>Copyright 2019 Harbour</footer></body></html>"
    )


async def read(markup, encoding="utf-8", charset="utf-8"):
    return await read_download(Download("http://site.test/a/b", "text/html", charset, markup.encode(encoding)))


@pytest.mark.parametrize("sentence", ["Ohio is a state.", PROSE, "潮汐每天两次。"])
async def test_one_sentence_is_read_without_menu_footer_or_title(sentence):
    content = await read(page(f"<p>{sentence}</p>"))
    assert (content.title, content.text, content.published) == ("Tides", sentence, None)


async def test_each_block_is_a_clean_line():
    body = (
        f"<p>{PROSE}</p><h2>Size</h2>"
        "<p>It moves 10<sup>6</sup> tons<sup><a href='#n1'>[1]</a></sup> of\n <b>wa&#1;ter</b>.</p>"
        "<ul><li>Spring tide</li><li>Neap tide</li></ul><pre>if high:\n  wait()</pre>"
    )
    lines = [
        PROSE,
        "# Size",
        "It moves 10^6 tons of water.",
        "Spring tide",
        "Neap tide",
        "    if high:",
        "      wait()",
    ]
    assert (await read(page(body))).text.split("\n") == lines


@pytest.mark.parametrize(
    ("text", "encoding", "header", "meta"),
    [
        ("Zürich’s café costs 5 €.", "cp1252", "iso-8859-1", ""),
        ("朱镕基访问了上海。", "gb18030", "", "gb2312"),
        ("東京の潮は一日二回。", "shift_jis", "", "Shift_JIS"),
        ("Прилив бывает дважды.", "koi8-r", "koi8-r", "utf-8"),
        ("Zürich hat keine Gezeiten.", "utf-16", "utf-8", ""),
        ("Zürich hat keine Gezeiten.", "utf-8", "nonsense", ""),
    ],
)
async def test_any_declared_charset_is_read(text, encoding, header, meta):
    markup = page(f"<p>{text}</p>", head=f'<meta charset="{meta}">' if meta else "")
    assert (await read(markup, encoding, header)).text == text


@pytest.mark.parametrize(
    ("table", "lines"),
    [
        (
            "<tr><th rowspan=2>Port<th colspan=2>Height<tr><th>Low<th>High"
            "<tr><td rowspan=2>Brest<td>1.2<td>7.5<tr><td><td>7.1",
            ["Port: Brest | Height Low: 1.2 | Height High: 7.5", "Port: Brest | Height High: 7.1"],
        ),
        ("<tr><th>Founded<td>1631<tr><th>Country<td>France", ["Founded: 1631", "Country: France"]),
        ("<tr><td>Port<td>Ships<tr><td>Brest<td>12", ["Port: Brest | Ships: 12"]),
    ],
)
async def test_table_rows_carry_their_heads(table, lines):
    assert (await read(page(f"<p>{PROSE}</p><table>{table}</table>"))).text.split("\n") == [PROSE, *lines]


async def test_declared_title_authors_and_pictures_are_kept():
    record = {"@graph": [{"datePublished": "2024-03-05T23:00:00Z", "author": [{"name": "Harbour Office"}]}]}
    head = (
        '<meta property="og:title" content="Tides | Harbour"><meta property="og:image" content="/lead.jpg">'
        f'<script type="application/ld+json">{json.dumps(record)}</script>'
    )
    pictures = '<img src="/logo.png"><img src="t.png" width=1><figure><img src="c.png"><figcaption>Chart</figure>'
    content = await read(page(f"<p>{PROSE}</p>{pictures}", head=head))
    assert (content.title, content.published, content.authors) == ("Tides", date(2024, 3, 5), ["Harbour Office"])
    assert content.pictures == [
        Picture(url="http://site.test/lead.jpg"),
        Picture(url="http://site.test/a/c.png", caption="Chart"),
    ]


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("2024/3/5", date(2024, 3, 5)),
        ("March 5, 2024", date(2024, 3, 5)),
        ("03/05/2024", None),
        ("2024", None),
        ("2999-01-01", None),
    ],
)
async def test_a_date_is_taken_only_if_it_is_certain(stated, expected):
    assert (await read(page(f"<p>{PROSE}</p>", head=f'<meta name="date" content="{stated}">'))).published == expected


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (page("<p>Try our search.</p>", "Page not found | Harbour"), "not found"),
        (page("<p>Sorry, the page you’re looking for has moved.</p>", "Harbour"), "not found"),
        (page("<p>请返回首页。</p>", "页面不存在"), "not found"),
        (page("<p>nginx</p>", "502 Bad Gateway"), "error page"),
        (page("<p>Enable JavaScript and cookies to continue</p>", "Just a moment..."), "bots"),
        (page(f"<p>{PROSE * 12}</p><script id=anubis_challenge type=application/json>null</script>", "Oh!"), "bots"),
        (page("<p>Enable cookies for journal.test and reload this page to continue.</p>", "journal.test"), "cookies"),
        (page("<p>Cookies must be enabled to view this page.</p>", "journal.test"), "cookies"),
        (page("<p>Please sign in to continue.</p>"), "login"),
        ("<div id=app></div><noscript>You need to enable JavaScript to run this app.</noscript>", "JavaScript"),
        ("<div><a href=/>Harbour</a></div><div id=app></div><script src=app.js></script>", "JavaScript"),
        ("<html></html>", "no text"),
        (" ", "no text"),
    ],
)
async def test_a_page_that_is_no_evidence_is_refused_with_the_cause(markup, cause):
    with pytest.raises(Unreadable, match=cause):
        await read(markup)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("HTTP 404", "A server answers 404 when the page you requested is missing. " + PROSE * 6),
        ("Access Denied (film)", "Access Denied is a film of 1997."),
        ("Cookies", "Most browsers allow cookies by default, and delete them when they expire."),
        ("Not Found", "Not Found is a song that was released in 2000."),
    ],
)
async def test_an_article_about_errors_is_read(title, text):
    assert (await read(page(f"<p>{text}</p>", title))).text == text


async def test_a_pdf_is_known_by_its_content_and_a_page_named_pdf_too(site, fetcher):
    server = site(
        {"/get": Response(make_pdf([PROSE]), content_type="text/html"), "/paper.pdf": page(f"<p>{PROSE}</p>")}
    )
    url, content = await read_page(fetcher, f"{server.url}/get")
    assert (url, content.text, content.page_starts) == (f"{server.url}/get", PROSE, [0])
    assert (await read_page(fetcher, f"{server.url}/paper.pdf"))[1].text == PROSE


async def test_a_page_that_takes_the_parser_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_PAGE_SECONDS", 0.2)
    with pytest.raises(Unreadable, match="took longer"):
        await read(page(f"<p {' '.join(f'a{n}' for n in range(100_000))}>{PROSE}</p>"))


async def test_text_below_many_unclosed_tags_is_kept():
    assert (await read(page("<div>" * 300 + f"<p>{PROSE}</p>"))).text == PROSE
