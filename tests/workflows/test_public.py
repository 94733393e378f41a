"""The names that users import, and every example that the documentation gives."""

import dataclasses
import inspect
import shlex
import subprocess
import sys

import httpx2
import pytest

import deertrail
from research.models import Query
from research.workflows.inspection import inspect_module
from tests.doubles.pages import QUESTION
from tests.doubles.workflows import DOCS, examples, helper

RELEASED = DOCS.parent / "tests/upgrade/format-1"


def modules_in(manual):
    return dict(zip(["risks", "sceptic", "faq"], examples(manual / "workflows.md", "python"), strict=True))


def commands_in(manual):
    return [shlex.split(line)[1:] for line in examples(manual / "workflows.md", "sh")[0].splitlines()]


def code_in(manual):
    return modules_in(manual), commands_in(manual), examples(manual / "search.md", "python")


MODULES = modules_in(DOCS)


@pytest.fixture(params=[RELEASED] if code_in(RELEASED) == code_in(DOCS) else [RELEASED, DOCS], ids=lambda at: at.name)
def manual(request):
    """The released manual's examples must keep working, whatever today's manual shows."""
    return request.param


def test_the_public_names_are_kept():
    functions = {
        name: list(inspect.signature(v).parameters) for name, v in vars(deertrail).items() if inspect.isfunction(v)
    }
    assert functions == {
        "agent": ["prompt", "returns", "passages", "max_tokens", "cwd", "model", "sandbox", "writable", "env"],
        "step": ["key", "work", "returns"],
        "parallel": ["work"],
        "pipeline": ["items", "stages"],
        "phase": ["title"],
        "log": ["message"],
        "plan": [],
        "research": ["topics"],
        "calculate": ["wanted"],
        "write": [],
        "standard": [],
    }
    classes = {"Failure", "Passage", "Report", "UnusableReply"}
    classes |= {"Hit", "ImageHit", "SearchError", "SearchProvider", "SearchRequest"}
    assert set(deertrail.__all__) == classes | set(functions)
    assert [field.name for field in dataclasses.fields(deertrail.Passage)] == ["id", "text", "title", "url", "topics"]
    assert [name for name in dir(deertrail.Report) if name[0] != "_"] == [
        "add_section",
        "markdown",
        "passages",
        "title",
    ]
    pages = (DOCS / "workflows.md").read_text() + (DOCS / "search.md").read_text()
    assert [name for name in deertrail.__all__ if name not in pages] == []


def test_importing_needs_neither_django_nor_a_model_client():
    code = "import sys, deertrail; print({'django', 'openai', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=DOCS.parent, text=True) == "set()\n"


def test_a_primitive_outside_a_run_says_how_to_start_one():
    with pytest.raises(RuntimeError, match="--workflow FILE"):
        deertrail.log("Hello")


def test_adding_a_stage_takes_under_twenty_lines():
    assert len(MODULES["risks"].splitlines()) < 20


@pytest.mark.parametrize("name", MODULES)
def test_the_guide_passes_the_check_that_it_is_the_model_for(name):
    assert len(inspect_module(MODULES[name])) == (name == "faq")


@pytest.mark.parametrize(
    ("line", "expected"),
    list(
        enumerate(
            [
                ["## Risks\n\nThe Marrow Bay tidal station makes 240"],
                ["## What did Marrow Bay cost?", "620 million", "12 percent"],
                ["# A post", "## Cost\n\nBuilding the", "## Eels\n\nA survey"],
                ["# Two stations", "| Marrow Bay | 240 megawatts", "| Gull Point | 90 megawatts"],
            ]
        )
    ),
    ids=["risks", "faq", "blog", "compare"],
)
def test_the_documented_commands_give_checked_reports(command, model, web, tmp_path, manual, line, expected):
    for name, source in modules_in(manual).items():
        (tmp_path / f"{name}.py").write_text(source)
    model.on("other", helper)
    ran = command(*commands_in(manual)[line], "--json", "--depth", "quick")
    assert (ran.status, ran.result["status"]) == (0, "done"), ran.err
    assert [text for text in expected if text not in ran.result["report"]["markdown"]] == []
    assert set(ran.verdicts.values()) == {"supported"}
    assert all(claim["citations"] for claim in ran.result["claims"])


def test_the_chain_spelt_out_is_the_standard_chain(command, run_file, model, web, manual):
    standard = command("research", QUESTION, "--depth", "quick", "--json")
    prompts, model.asked = sorted(model.prompts()), []
    spelt_out = run_file(modules_in(manual)["sceptic"].replace(', f"Criticism: {question}"', ""))
    assert spelt_out.result["report"] == standard.result["report"]
    assert sorted(model.prompts()) == prompts


def test_an_added_topic_is_searched_and_progress_is_shown_without_a_model(run_file, web):
    ran = run_file(MODULES["sceptic"])
    assert [step["title"] for step in ran.result["plan"]] == [QUESTION, f"Criticism: {QUESTION}"]
    assert "240 megawatts" in ran.result["report"]["markdown"]
    events = Query.objects.get().events
    phases = ["Plan", "Research", "Calculate", "Write"]
    assert events.get(type="workflow:meta").data["meta"]["phases"] == [{"title": title} for title in phases]
    assert [event.data["phase"] for event in events.filter(type="workflow:phase:end").order_by("sequence")] == phases


async def test_the_documented_search_provider_works(monkeypatch, manual):
    def wiki(request):
        found = [{"url": "https://wiki.example.org/tides", "title": request.url.params["q"]}]
        return httpx2.Response(503 if request.url.params["q"] == "down" else 200, json=found)

    client = httpx2.AsyncClient
    monkeypatch.setattr(httpx2, "AsyncClient", lambda: client(transport=httpx2.MockTransport(wiki)))
    (source,) = examples(manual / "search.md", "python")
    exec(source, names := {})
    provider = names["Intranet"](None)
    hits = await provider.search(deertrail.SearchRequest(query="Tides"))
    assert hits == [deertrail.Hit(url="https://wiki.example.org/tides", title="Tides")]
    with pytest.raises(deertrail.SearchError, match="503"):
        await provider.search(deertrail.SearchRequest(query="down"))
