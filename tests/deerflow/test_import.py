import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.core.management import call_command
from django.urls import reverse

from portal.accounts.tokens import user_for
from research.deerflow.report import convert
from research.models import Query
from research.runs.results import result_of

REPORT = """```html
<div class="report"><h1>Tidal <em>power</em></h1>Loose <b>opening</b> words.
<h2>Output</h2><p onclick="steal()">It makes 2*3*40 MW.
See <a href="https://tides.example/a?b=1&amp;c=2">the operator</a>.</p>
<script>steal()</script><img src="https://tracker.example/p.gif"><a href="javascript:steal()">Click</a>
<h3>Parts</h3><ul><li>Turbines<ul><li>Blades</li></ul></li><li>Gates &lt;script&gt;</li></ul>
<h2>Figures</h2><table><tr><th>Year</th><th>GWh</th></tr><tr><td>2024</td><td>540</td></tr></table>
<pre>a  = 1</pre></div>
```"""
SCRIPT = {"title": "Tide talk", "lines": [{"speaker": "Host 1", "content": "Hello <b>there</b> & welcome."}]}
METADATA = {"query": "潮汐 / tides?", "timestamp": "2025-12-01T09:30:00.123456789+08:00", "dir_name": "tides"}


@pytest.fixture
def folder(tmp_path):
    def write(name="tides", **changes):
        escaped = json.dumps(SCRIPT).replace("<", "\\u003c").replace("&", "\\u0026")
        files = {
            "metadata.json": json.dumps(METADATA | {"dir_name": name}, ensure_ascii=False),
            "logs.json": '["Planning", "Writing"]',
            "report.html": REPORT,
            "podcast.txt": f'<div><div id="podcastJsonData" hidden>{escaped}</div><script>x</script></div>',
        }
        (tmp_path / name).mkdir(exist_ok=True)
        for file, text in files.items():
            if (text := changes.get(file.split(".")[0], text)) is not None:
                (tmp_path / name / file).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def run_import(tmp_path, user):
    def run():
        out, err = io.StringIO(), io.StringIO()
        call_command("import_deerflow", tmp_path, "--user", "owner", stdout=out, stderr=err)
        return out.getvalue().strip(), err.getvalue().splitlines()

    return run


def test_a_run_comes_with_its_date_logs_and_podcast_once(folder, run_import):
    folder()
    assert run_import() == ("Imported 1, already here 0, skipped 0.", [])
    query = Query.objects.get()
    result = result_of(query)

    assert (query.question, query.status) == ("潮汐 / tides?", "done")
    assert query.created == datetime(2025, 12, 1, 1, 30, 0, 123456, UTC)
    assert [event.data.get("message") for event in query.events.all()] == [None, "Planning", "Writing", None]
    assert (query.sequence, result["podcast"]) == (4, SCRIPT)
    assert run_import() == ("Imported 0, already here 1, skipped 0.", [])
    assert result_of(Query.objects.get()) == result


def test_the_report_is_sanitized_keeps_its_links_and_does_not_look_checked(folder, run_import):
    folder()
    run_import()
    result = result_of(Query.objects.get())
    html, markdown = result["report"]["html"], result["report"]["markdown"]

    assert not any(mark in html for mark in ("steal", "<script", "<img", "tracker", "```"))
    assert 'href="https://tides.example/a?b=1&amp;c=2"' in html
    assert "Imported from another tool" in html
    assert "Imported from another tool" in markdown
    assert result["report"]["title"] == "Tidal power"
    assert {claim["verdict"] for claim in result["claims"]} == {"unchecked"}
    assert [claim["text"] for claim in result["claims"]] == [
        "Loose opening words.",
        "It makes 2*3*40 MW.",
        "See the operator (https://tides.example/a?b=1&c=2).",
        *("Click", "Turbines", "Blades", "Gates <script>", "2024", "540"),
    ]


def test_an_imported_report_opens_exports_and_shares(folder, run_import, api, client, user):
    folder()
    run_import()
    id = Query.objects.get().pk
    assert "https://tides.example/a" in client.get(api.send("POST", f"queries/{id}/share").json()["url"]).text
    client.force_login(user)
    assert "Imported from another tool" in client.get(reverse("query", args=[id])).text
    for format in ("md", "html", "json"):
        assert "tides.example" in api.send("GET", f"queries/{id}/export/{format}").text
    assert api.send("GET", f"queries/{id}/export/pdf").content.startswith(b"%PDF")


def test_broken_folders_are_named_with_the_cause_and_the_rest_are_imported(folder, run_import, monkeypatch):
    # More than one batch is converted in other processes.
    monkeypatch.setattr("research.deerflow.importing.BATCH", 4)
    broken = {
        "cut": ({"metadata": '{"query":\n'}, "line 2"),
        "dateless": ({"metadata": '{"query": "Why?", "timestamp": "01/02/2025"}'}, "01/02/2025"),
        "empty": ({"report": "<script>x</script>"}, "no text"),
        "listed": ({"metadata": "[]"}, "metadata.json"),
        "logs": ({"logs": '{"a": 1}'}, "logs.json"),
        "nested": ({"report": "<div>" * 200 + "x"}, "nested"),
        "podcast": ({"podcast": '<div id="podcastJsonData">{"title": </div>'}, "podcast.txt"),
        "unfinished": ({"report": None}, "report.html is missing"),
    }
    folder()
    for name, (files, _) in broken.items():
        folder(name, **files)
    summary, lines = run_import()

    assert (summary, Query.objects.count()) == ("Imported 1, already here 0, skipped 8.", 1)
    for line, (name, (_, cause)) in zip(sorted(lines), broken.items(), strict=True):
        assert line.startswith(f"Skipped {name}: ")
        assert cause in line
    folder("cut")
    assert run_import()[0] == "Imported 1, already here 1, skipped 7."


def test_files_that_an_editor_saved_again_are_the_same_run(folder, run_import):
    folder()
    run_import()
    shouted = json.dumps({name.title(): value for name, value in METADATA.items()}, ensure_ascii=False, indent=2)
    for encoding in ("utf-8-sig", "utf-16"):
        folder(metadata=shouted.replace("\n", "\r\n").encode(encoding))
        assert run_import()[0] == "Imported 0, already here 1, skipped 0."


def test_null_logs_and_a_podcast_as_plain_text(folder, run_import):
    folder(logs="null", podcast="<pre>Host 1: Hello.\n\n**主持人2**：你好\nSee https://tides.example</pre>")
    run_import()
    query = Query.objects.get()

    assert query.events.count() == 2
    assert [(line["speaker"], line["content"]) for line in query.podcast.lines] == [
        ("Host 1", "Hello."),
        ("主持人2", "你好"),
        ("Host 1", "See https://tides.example"),
    ]


def test_odd_markup_loses_no_words():
    pages = [
        "one <b>two</b> three",
        "<b><p>one</p><p>two</p></b>three",
        "<dl><dt>one</dt><dd>two</dd></dl><blockquote>three</blockquote>",
        "<table><caption>one</caption><tr><td>two</td><td>three</td></tr></table>",
        "<table><tr></tr><tr><td colspan=2>one</td><td>two<table><tr><td>three</td></tr></table></td></tr></table>",
        "<!doctype html><html><head><title>x</title></head><body><h2>one</h2><section>two</section><section>three",
    ]
    for page in pages:
        report = convert(page, "Why?", None)
        for text in (report.markdown, report.html):
            assert all(re.search(rf"\b{word}\b", text) for word in ("one", "two", "three")), page


def test_the_token_command_prints_a_token_and_nothing_else(user):
    out = io.StringIO()
    call_command("token", "owner", stdout=out)
    assert user_for(out.getvalue().removesuffix("\n")) == user
