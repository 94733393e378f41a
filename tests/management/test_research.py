import json
from pathlib import Path

import pytest

from research.models import Query
from tests.doubles.analyst import plan_of
from tests.doubles.model import error
from tests.doubles.pages import QUESTION


def test_the_report_goes_to_stdout_and_progress_to_stderr(command, web):
    ran = command("research", QUESTION)

    assert ran.status == 0
    assert ran.out.startswith(f"# {QUESTION}\n")
    assert f"Read {web.url}/station\n" in ran.err
    assert Query.objects.get().owner.username == "command line"


def test_a_cached_answer_says_how_old_it_is_and_fresh_skips_it(command, web):
    first = command("research", QUESTION, "--json")

    again, fresh = (
        command("research", "--query", QUESTION, "--json"),
        command("research", QUESTION, "--json", "--fresh"),
    )

    assert [ran.json["cached"] for ran in (first, again, fresh)] == [False, True, False]
    assert again.json["report"] == first.json["report"]
    assert "From the cache, answered 0 minutes ago" in again.err


def test_print_writes_events_and_nothing_else_even_from_the_cache(command, web, model):
    events = command("research", QUESTION, "--print").lines

    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
    assert (events[0]["type"], events[-1]["type"]) == ("workflow:start", "workflow:end")
    assert command("research", QUESTION, "--print").lines == events


def test_a_failed_run_exits_with_1_prints_its_result_and_can_be_resumed(command, web, model):
    model.on("summary", error(401, "Incorrect API key provided.", code="invalid_api_key"), None)

    failed = command("research", QUESTION, "--json")
    resumed = command("research", "--resume", failed.json["id"], "--print")

    assert (failed.status, failed.json["status"], failed.json["report"]) == (1, "failed", None)
    assert f"--resume {failed.json['id']}" in failed.err
    kinds = [event["type"] for event in resumed.lines]
    assert (resumed.status, kinds.count("workflow:error"), kinds[-1]) == (0, 1, "workflow:end")


def test_output_and_log_are_saved(command, web, model, user):
    ran = command("research", QUESTION, "--user", "owner", "--output", "Report.DOCX", "--log", "log.json")

    log = json.loads(Path("log.json").read_text())
    assert (ran.status, ran.out, Query.objects.get().owner) == (0, "", user)
    assert Path("Report.DOCX").read_bytes().startswith(b"PK")
    assert len(log["calls"]) == len(model.prompts())
    assert any(step["key"].startswith("page/") for step in log["steps"])
    assert command("export", log["result"]["id"], "--format", "json").json == log["result"]


def test_a_folder_is_read_with_files_as_people_save_them(command):
    Path("my docs").mkdir()
    Path("my docs/Café Notes.TXT").write_bytes("The café on the quay seats 48 guests.\r\n".encode("utf-16"))

    ran = command("research", "How many guests does the café seat?", "--docs", "my docs", "--json")

    assert ran.json["claims"][0]["text"] == "The café on the quay seats 48 guests."
    assert ran.json["sources"][0]["title"] == "Café Notes.TXT"


def test_the_plan_is_reviewed_in_the_terminal(command, web, model):
    model.on("plan", plan_of("tidal station", "eel survey", "what it cost"))
    typed = "edit 2 wind farm\nremove 9\nremove 3\nadd employs people\n\n"

    ran = command("research", QUESTION, "--review", "--depth", "quick", stdin=typed)

    assert (ran.status, sorted(web.searches)) == (0, ["employs people", "tidal station", "wind farm"])
    assert "There is no step 9." in ran.err


@pytest.mark.parametrize("typed", ["no\n", "remove 1, 2\nquit\n"])
def test_a_refusal_or_a_slip_pays_for_no_new_plan(command, web, model, typed):
    ran = command("research", QUESTION, "--review", "--json", stdin=typed)

    assert (json.loads(ran.out)["status"], len(model.prompts())) == ("waiting", 1)


def test_a_review_that_is_never_answered_leaves_the_run_waiting(command, web, model):
    ran = command("research", QUESTION, "--review", "--json")

    assert (ran.status, ran.json["status"], web.searches) == (1, "waiting", [])
    assert command("research", "--resume", ran.json["id"], "--json", stdin="\n").json["status"] == "done"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "There is no question"),
        (["  "], "The question is empty"),
        (["q", "--question", "q"], "given twice"),
        (["q", "--depth", "bottomless"], "--depth"),
        (["q", "--max-results", "0"], "from 1 to 20"),
        (["q", "--docs", "nowhere"], "nowhere"),
        (["q", "--user", "nobody"], "no user named 'nobody'"),
        (["q", "--language", "klingon!"], "klingon!"),
        (["q", "--template", "sonnet"], "briefing"),
        (["q", "--allow-domain", "not a domain"], "not a domain"),
        (["q", "--output", "nowhere/report.md"], "cannot be written"),
        (["q", "--json", "--print"], "not allowed with"),
        (["q", "--config", "absent.json"], "absent.json cannot be read"),
        (["--resume", "12"], "no query with the id '12'"),
    ],
)
def test_a_wrong_call_gets_one_line_and_starts_nothing(command, web, arguments, cause):
    ran = command("research", *arguments)

    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert not Query.objects.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RESEARCH_SEARCH", "bing"),
        ("RESEARCH_CONTEXT_TOKENS", "8k"),
        ("RESEARCH_MODEL_TIMEOUT", "nan"),
        ("RESEARCH_ALLOW_PRIVATE", "10.0.0.0/99"),
        ("OPENAI_BASE_URL", "localhost:11434"),
    ],
)
def test_a_wrong_setting_is_named(command, configure, name, value):
    configure(**{name: value})

    ran = command("research", "Why?")

    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert name in ran.err


def test_a_config_file_beats_the_environment_and_an_empty_string_defers_to_it(command, web, model):
    model.server.models = ("big", "small")
    config = {
        "api_key": "",
        "base_url": "",
        "llm0": {"model": "big", "max_output_tokens": 900},
        "llm1": {"model": "small"},
        "search_max_results": 2,
        "search_freshness": "year",
    }
    Path("config.json").write_text(json.dumps(config), encoding="utf-8-sig")

    result = command("research", "--question", QUESTION, "--config", "config.json", "--json").json

    assert {(row["role"] == "reader", row["model"]) for row in result["usage"]["by_role"]} == {
        (True, "small"),
        (False, "big"),
    }
    assert 900 in model.server.calls[0].values()
    assert web.requests[0].params["time_range"] == "year"
    assert len(command("search", QUESTION, "--config", "config.json", "--json").json["results"]) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"api_key": "sk-secret",\nx}', "line 3"), ("[]", "one JSON object"), ('{"llm0": {"model": 4}}', "llm0.model")],
)
def test_a_broken_config_file_says_where(command, text, cause):
    Path("config.json").write_text(text)

    ran = command("plan", "Why?", "--config", "config.json")

    assert ran.status == 2
    assert cause in ran.err
    assert "sk-secret" not in ran.err


def test_a_follow_up_keeps_the_filters_that_it_does_not_replace(command, web):
    first = command("research", QUESTION, "--json", "--exclude", "lottery", "--deny-domain", "a.example").json
    second = command("research", "What did it cost?", "--json", "--follow-up", first["id"], "--exclude", "dice").json

    filters = Query.objects.get(pk=second["id"]).options["filters"]
    assert (filters["exclude"], filters["deny_domains"]) == (["dice"], ["a.example"])


def test_a_failure_names_the_options_that_would_help(command, web, model):
    web.pages.clear()

    ran = command("research", QUESTION)

    assert ran.status == 1
    assert "your own files (--docs PATH)" in ran.err
    assert "without sources (--no-search)" in ran.err
