"""Modules and arguments as people get them wrong, and who may name what."""

import re
import sys
import tomllib

import pytest

from research.errors import ResearchError
from research.models import Query
from research.refusals import Refused
from research.runs import control
from research.runs.follow_ups import submit_again
from research.workflows import catalogue
from research.workflows.catalogue import check_installed, installed
from research.workflows.loading import load
from tests.doubles.workflows import examples, module

GOOD = module('return "All is well."')
WITH_ARGUMENTS = """
from typing import Literal
from pydantic import BaseModel
META = {"name": "trial", "description": "100% a trial.", "phases": ["One"]}
class Arguments(BaseModel):
    top_count: int
    names: list[str] = []
    loud: bool = True
    depth: Literal[1, 2] | None = None
    weights: dict[str, float] = {}
async def run(question, arguments):
    return "It got " + " and ".join(str(value) for _, value in arguments if value != {}) + " today."
"""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (GOOD + "def (", "line 6: SyntaxError"),
        (GOOD + "import missing_package", "line 6: ModuleNotFoundError"),
        (GOOD + "sys.exit()", "line 6: SystemExit"),
        (GOOD.replace("META", "meta"), "line 1: A workflow needs a dict named META"),
        (GOOD.replace('"trial"', '"../trial"'), "line 3: META is wrong. name:"),
        (GOOD.replace('"phases": ["One", "Two"]', '\n"phases": []'), "line 4: META is wrong. phases:"),
        (GOOD.replace('"Two"', '"One"'), "line 3: META is wrong. phases: Each phase needs a title of its own"),
        (GOOD.replace('"A trial."', "str(1)"), "line 3: META must hold only literals"),
        (GOOD.replace("async def", "def"), "line 4: A workflow needs `async def run(question)`"),
        (GOOD.replace("(question)", "(question, arguments)"), "line 4: `run(question, arguments)` and `class"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_module_gives_its_file_line_and_cause(tmp_path, source, message):
    (file := tmp_path / "trial.py").write_text(source)
    with pytest.raises(ResearchError, match=re.escape(f"{file}, {message}")):
        load(str(file))


def test_a_bad_module_is_a_wrong_call_and_nothing_is_stored(run_file):
    ran = run_file(GOOD + "def (")
    assert (ran.status, "trial.py, line 6" in ran.err, Query.objects.count()) == (2, True, 0)


def test_declared_arguments_are_options(run_file):
    options = ["--top-count=3", "--names", "a, b", "--names", "7", "--no-loud", "--workflow-depth", "2"]
    assert list(run_file(WITH_ARGUMENTS, *options).verdicts) == ["It got 3 and ['a, b', '7'] and False and 2 today."]


@pytest.mark.parametrize("name", ["kind", "since", "column", "agent", "server"])
def test_an_argument_with_a_common_name_is_the_workflows(run_file, name):
    ran = run_file(WITH_ARGUMENTS.replace("top_count", name), f"--{name}", "3")
    assert next(iter(ran.verdicts)).startswith("It got 3 and")


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "top_count: Field required"), (["--top-count", "x"], "valid integer"), (["--size", "1"], "--size")],
)
def test_wrong_arguments_are_named(run_file, options, message):
    ran = run_file(WITH_ARGUMENTS, *options)
    assert (ran.status, message in ran.err, Query.objects.count()) == (2, True, 0)


def test_only_an_unchanged_file_is_answered_from_the_cache(run_file):
    saved_on_windows = "\ufeff" + GOOD.replace("\n", "\r\n")
    assert [run_file(source).result["cached"] for source in (GOOD, GOOD, saved_on_windows)] == [False, True, False]


def test_a_package_installs_a_workflow_by_its_entry_point(tmp_path, monkeypatch):
    ((group, entries),) = tomllib.loads(*examples("workflows.md", "toml"))["project"]["entry-points"].items()
    for folder in ("our_package", "ours-1.dist-info"):
        (tmp_path / folder).mkdir()
    (tmp_path / "our_package/faq.py").write_text(examples("workflows.md", "python")[2])
    (tmp_path / "ours-1.dist-info/entry_points.txt").write_text(f"[{group}]\nfaq = {entries['faq']}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(catalogue, "advertised", catalogue.advertised.__wrapped__)
    assert [workflow.name for workflow in installed()] == ["blog", "compare", "faq"]
    check_installed("faq", {"count": 2})
    with pytest.raises(ResearchError, match="no argument 'size'"):
        check_installed("faq", {"size": 2})
    del sys.modules["our_package"], sys.modules["our_package.faq"]


def test_the_api_offers_and_runs_what_the_setting_installs(client, user, work, configure, tmp_path):
    (tmp_path / "my trial.py").write_text(WITH_ARGUMENTS)
    (tmp_path / "broken.py").write_text("def (")
    configure(RESEARCH_WORKFLOWS=f"{tmp_path / 'broken.py'}, {tmp_path / 'my trial.py'}")
    client.force_login(user)
    listed = client.get("/api/v1/workflows").json()["items"]
    assert [item["name"] for item in listed] == ["blog", "compare", "trial"]
    assert listed[2]["arguments"]["required"] == ["top_count"]

    def post(**fields):
        return client.post("/api/v1/queries", {"question": "Why?", **fields}, "application/json")

    assert post(workflow="trial", arguments={"top_count": 5}).status_code == 202
    work()
    assert "It got 5" in Query.objects.get().report.markdown
    refusal = post(workflow="broken")
    assert refusal.status_code in (400, 422)
    assert str(tmp_path) not in refusal.text


@pytest.mark.parametrize("name", ["trial.py", "./trial", "trial", "research.workflows.examples.blog"])
def test_the_portal_never_loads_a_file_or_module_that_a_user_names(ask, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for file in ("trial.py", "trial"):
        (tmp_path / file).write_text(GOOD + "open('loaded', 'w').close()")
    with pytest.raises(Refused, match="installed"):
        ask("Why?", workflow=name)
    assert not (tmp_path / "loaded").exists()


def test_the_portal_neither_repeats_nor_retries_a_file_from_the_command_line(run_body, work, tmp_path):
    run_body("raise ValueError")
    (tmp_path / "trial.py").write_text(GOOD + "open('loaded', 'w').close()")
    query = Query.objects.get()
    with pytest.raises(Refused, match="only from the command line"):
        submit_again(query)
    control.retry(query)
    work()
    assert "--resume" in Query.objects.get().error
    assert not (tmp_path / "loaded").exists()
