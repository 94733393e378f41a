"""What `fuzz` starts from, besides the tests' saved office files, and what it splices in."""

from tests.doubles.files import lines_at, make_pdf, make_xlsx, make_zip, table_at, text_at

PIECES = [
    *" \t\n\r\0,;.:\"'`()[]{}<>|\\/*_#-+=^~%$&@01eE²½٣①Ⅻ〇零万亿点",
    *"分之，。［］｜İßﬁ\u0301\u200b\u202e\ufeff\ue000\U0001f600",
    *["\n\n", "[1]", "[^1]", "[1-99999999]", "](", "http://[", "https://a.example/", "doi:10.1/", "&#0;", "&#xD800;"],
    *[
        "1,",
        "1.",
        "1 ",
        "1/0",
        "0 of 0",
        "10^",
        "×10^999",
        "million ",
        "hundred ",
        "and ",
        "31 February ",
        "0000-00-00",
    ],
    *["<table>", "<tr>", "<td colspan=999>", "<td rowspan=0>", "</table>", "<div>", "<li>", "<sup>", "<math>", "<!--"],
    *["> ", "- ", "1. ", "|-", "```", "$$", "\\frac{", "\\u-1?", "\\'", "\\bin9", "\\cell", "\\row", "\nReferences\n"],
]
ROWS = [["Site", "Opened", "Power (MW)"], ["Marrow Bay", "1998-03-04", "1,240.5"], ["Gull Point", "4/5/2011", "90"]]
PAGE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Tides</title><base href="https://a.example/">
<meta property="article:published_time" content="2024-03-04T10:00:00+01:00"><meta name="author" content="The desk">
<script type="application/ld+json">
{"@type": "Article", "datePublished": "2024-03-04", "author": [{"name": "A"}]}</script>
<style>.gone, #x > p { display: none } @media (max-width: 600px) { p { font-size: 0.5em; opacity: 0.1 } }</style></head>
<body><nav><a href="/">Home</a></nav>
<article><h1>Tides</h1><p style="color: rgb(1, 2, 3); left: -20px">The station makes
2.4 × 10<sup>8</sup> W at peak, as <a href="https://b.example:8080/z#f">its operator</a> says.
<sup><a href="#n1">1</a></sup></p>
<p class="gone">Unseen.</p>
<ol start="3"><li value="7">Turbines<ul><li>24 in all</li></ul></li></ol><pre>x = 1</pre>
<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mn>3</mn></msqrt></mfrac></math><img alt="A dam" width="10">
<table><caption>Output</caption>
<tr><th rowspan="2">Site</th><th colspan="2">MW</th></tr><tr><th>2023</th><th>2024</th></tr>
<tr><td>Marrow Bay</td><td>(1,240)</td><td>12%</td></tr></table>
<h2>References</h2><p id="n1">1. A survey.</p></article>"""
REPORT = """---
title: Tides
---
# Tidal power

It [opened in 1998](https://a.example/x_(y)). It has 24 turbines [1, 2-3]. Eels fell by 12% (Northfirth, 2020).[^a]

Costs
-----
- It cost $620 million.² See [the survey][s] and doi:10.1234/tide.2020-7.
  1. 青湾电站有24台机组【1】。

> It is $x^2$ large <sup>3</sup>.

| Site | MW |
|---|--:|
| Marrow Bay | 240 [2] |

## References
[1] The station. https://a.example/1
2. Northfirth (2020). A survey. arXiv:2001.01234
3) survey.pdf, p. 4

[^a]: <https://b.example/z>
[s]: https://c.example/ "Title"
"""
MAIL = """Message-ID: <1@a.example>\nFrom: =?utf-8?q?B=C3=BCro?= <desk@a.example>\nDate: Mon, 4 Mar 2024 10:00:00 +0100
Subject: Tides\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="b"\n\n--b
Content-Type: text/html; charset=utf-8
\n<p>It has 24 turbines.</p>\n--b\nContent-Disposition: attachment; filename="a.csv"\nContent-Transfer-Encoding: base64
\nYSxiCjEsMgo=\n--b--\n"""
LINK = "<< /Subtype /Link /Rect [70 710 200 730] /A << /S /URI /URI (https://a.example/) >> >>"
DRAWN = (
    text_at(70, 90, "Tides", 18) + lines_at(70, 120, ["The station has 24 tur-", "bines in all."]) + table_at(200, ROWS)
)

FILES = {
    "page.html": PAGE.encode(),
    "notes.md": REPORT.encode(),
    "notes.txt": b"Tides\n=====\n\nIt has 24 turbines.\n\nSite\tMW\nMarrow Bay\t240\nGull Point\t90\n\x0cPage 2\n",
    "sites.csv": b'Output\n\nSite,Day,MW,Share\n"A, M",1998-03-04,"1,240",12%\n,4/5/2011 10:30,(90),$3\nTotal,,1150,',
    "werke.csv": "Werk;Tag;2023;2024\n;;kWh;kWh\nSüd;4.3.2024;1.240,5;1e3\nNord;5. März 2024;-90;n/a\n".encode(),
    "note.eml": MAIL.encode(),
    "paper.pdf": make_pdf(DRAWN, table_at(100, ROWS, ruled=False), title="Tides", annotations=[LINK]),
    "sites.xlsx": make_xlsx({"Sites": [["Output"], *ROWS, ["Total", None, 1330.5]]}, merged=["A1:C1"]),
    "bundle.zip": make_zip({"a/sites.csv": "a,b\n1,2\n", "note.eml": MAIL, "notes.md": REPORT}),
}
TEXTS = {
    "manuscript": REPORT,
    "columns": "May we keep pets? [yes/no]\nThe rent? [number]\nWhich law? [English | Scots]\n期限？【日期】",
    "quantities": (
        "About $1,240.5 million (in thousands), 3-4 km², 1 in 5, 2.4 × 10^8 W, 1e-3 g, $10^{3}$, 2½ m, −12% in "
        "Q3 FY2024, two hundred and five, a third, the 1990s, XIV, 4 March 2024, 03/04/24, dreihundertzwölf, "
        "1.240,5 €, quatre-vingt-dix, 三亿五千万元, 百分之十二点五, 3成, 二〇二四年三月四日, 1.5万亿"
    ),
}
