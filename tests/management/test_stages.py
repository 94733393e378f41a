"""The commands that run one stage alone, and `doctor` and `init`."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import get_commands

from portal.command import OVERVIEW
from research.config.settings_file import documented_names
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.server import Response


def test_plan_shows_steps_and_searches_nothing(command, web, model):
    steps = command("plan", QUESTION, "--json").json["steps"]

    assert [step["title"] for step in steps] == ["Main facts", "Costs", "Effects"]
    assert f"2. Costs\n   search: {QUESTION} cost" in command("plan", QUESTION).out
    assert not web.requests


def test_search_takes_the_filters(command, web):
    ran = command("search", "Marrow Bay", "--exclude", "eel", "--json")

    assert {hit["url"] for hit in ran.json["results"]} == {f"{web.url}/station", f"{web.url}/cost"}
    assert command("search", "Marrow Bay", "--deny-domain", "127.0.0.1", "--json").json["results"] == []


@pytest.mark.parametrize(("option", "kept"), [("--include", "/long"), ("--exclude", "/short")])
def test_search_judges_words_by_the_page_and_not_its_snippet(command, web, option, kept):
    text = "The Marrow Bay station stands by the sea. " * 20
    web.pages = {"/long": ("Long", f"{text}An otter lives there."), "/short": ("Short", text)}

    ran = command("search", "Marrow Bay", option, "otter", "--json")

    assert [hit["url"] for hit in ran.json["results"]] == [web.url + kept]


def test_a_failed_search_is_never_no_results(command, web):
    web.add("/search", Response("Forbidden", 403))

    ran = command("search", "tides")

    assert (ran.status, ran.out) == (1, "")
    assert "json" in ran.err


def test_read_gives_the_title_and_text_of_a_page_or_a_file(command, web):
    Path("a b.MD").write_text("# Notes\n\nSome *plain* words.")

    page = command("read", f"{web.url}/station", "--json").json

    assert (page["title"], page["text"]) == PAGES["/station"]
    assert "Some plain words." in command("read", "a b.MD").out
    assert command("read", "absent.pdf").status == 2
    assert command("read", f"{web.url}/absent").status == 1


def write_rows(*rows):
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n\n", encoding="utf-8-sig", newline="\r\n")


@pytest.mark.parametrize(("with_model", "paraphrase"), [(False, "unchecked"), (True, "supported")])
def test_verify_runs_the_same_check(command, request, with_model, paraphrase):
    if with_model:
        request.getfixturevalue("model")
    evidence = "The bridge is 1,200 metres long. It was opened to traffic in 1974."
    write_rows(
        {"id": "a", "claim": "The bridge is 1,200 metres long.", "evidence": evidence},
        {"id": 2, "claim": "The bridge is 1,300 metres long.", "evidence": [evidence]},
        {"claim": "Traffic has used the bridge since it opened in 1974.", "evidence": evidence},
        {"id": "d", "claim": "The bridge is long.", "evidence": ""},
    )

    lines = command("verify", "rows.jsonl").lines

    assert [(line["id"], line["verdict"]) for line in lines] == [
        ("a", "supported"),
        (2, "unsupported"),
        (3, paraphrase),
        ("d", "unsupported"),
    ]
    assert "1,300" in lines[1]["reason"]


@pytest.mark.parametrize(
    ("row", "cause"), [({"claim": "A."}, "line 2: `evidence`"), ([], "line 2 is not a JSON object")]
)
def test_verify_names_a_bad_line_before_it_checks_any(command, row, cause):
    write_rows({"claim": "A.", "evidence": "A."}, row)

    ran = command("verify", "rows.jsonl")

    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_doctor_says_what_works(command, web, model):
    model.server.flavour = replace(model.server.flavour, listing=lambda window: {"shutdown_date": "2099-01-14"})

    ran = command("doctor")

    assert ran.status == 0
    assert all(re.search(rf"^ok +{part} ", ran.out, re.MULTILINE) for part in ("database", "model", "search"))
    assert "gpt-5.4-mini shuts down on 2099-01-14" in ran.out


def test_doctor_says_what_to_fix(command, web, model, configure):
    model.server.key = "another"
    configure(RESEARCH_MODLE="x")

    ran = command("doctor")

    assert ran.status == 1
    assert "OPENAI_API_KEY" in ran.out
    assert "RESEARCH_MODLE is not a setting. Did you mean RESEARCH_MODEL?" in ran.out


def test_init_writes_a_private_file_of_comments_and_never_overwrites(command):
    assert command("init").status == 0
    assert all(line.startswith("#") for line in Path(".env").read_text().split("\n") if line)
    assert Path(".env").stat().st_mode & 0o077 == 0

    Path(".env").write_text("OPENAI_API_KEY=mine")

    assert command("init").status == 2
    assert Path(".env").read_text() == "OPENAI_API_KEY=mine"


def test_the_overview_names_every_command():
    ours = {name for name, app in get_commands().items() if app == "research"} - {"makemessages"}
    assert ours <= set(re.findall(r"\w+", " ".join(line[:24] for line in OVERVIEW.splitlines())))


def test_every_setting_that_the_code_reads_is_in_the_manual_and_in_what_init_writes():
    name = r"(?:RESEARCH|OPENAI|SEARXNG|TAVILY|BRAVE|OPENALEX|EXA|SERPER|NCBI|SEMANTIC|SPEECH|PORTAL|OIDC)_[A-Z_]*[A-Z]"
    code = "".join(
        file.read_text() for top in ("portal", "research") for file in (settings.ASSETS_DIR / top).rglob("*.py")
    )
    manual = (settings.MANUAL_DIR / "settings.md").read_text()

    read = set(re.findall(rf"""(?:values|env)(?:\.\w+\(|, |\[)"({name})\"""", code))

    assert len(read) > 25
    assert read - documented_names() <= {"OPENAI_API_BASE", "PORTAL_ENV_FILE"}
    assert [name for name in read if f"`{name}`" not in manual] == []
