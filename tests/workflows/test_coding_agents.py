"""Codex, Claude Code and Pi behind `agent()`, with a stand-in for their programs."""

import json
import os
import sys
import tomllib
from pathlib import Path

import psutil
import pytest

from research.models import Query
from research.refusals import Refused
from research.runs import control
from research.runs.follow_ups import submit_again
from research.workflows.inspection import inspect_module
from tests.doubles import coding_agent
from tests.doubles.workflows import examples, module

TITLES = {"codex": "Codex", "claude": "Claude Code", "pi": "Pi"}
COUNT = "class Count(pydantic.BaseModel):\n    n: int\n"
ONE_CALL = 'return await agent("Look.")'


class Agents:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for name in TITLES:
            (folder / name).write_text(f"#!{sys.executable} -IS\n{Path(coding_agent.__file__).read_text()}")
            (folder / name).chmod(0o755)

    def say(self, *replies):
        (self.folder / "replies").write_text(json.dumps(replies))
        (self.folder / "calls").write_text("")

    @property
    def calls(self):
        return list(map(json.loads, (self.folder / "calls").read_text().splitlines()))

    @property
    def living(self):
        pids = (pid for call in self.calls for pid in call["pids"])
        return list(filter(psutil.pid_exists, pids))


@pytest.fixture
def agents(tmp_path, monkeypatch):
    """Only these are on the PATH, so that no test can start the developer's own."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    return Agents(tmp_path / "bin")


def reach(name, call):
    """Whether the arguments let it write, and in which further folders."""
    arguments = call["arguments"]
    added = [one.removeprefix("--add-dir=") for one in arguments if one.startswith("--add-dir=")]
    if name == "codex":
        (profile,) = (tomllib.loads(one) for one in arguments if one.startswith("permissions."))
        return "write" in profile["permissions"]["deertrail"]["filesystem"].values(), added
    tools = set(arguments[arguments.index("--tools") + 1].lower().split(","))
    assert "bash" not in tools
    return bool(tools & {"edit", "write"}), added


@pytest.mark.parametrize("name", TITLES)
def test_an_agent_gives_text_and_typed_replies_and_writes_only_when_told(agents, run_body, tmp_path, monkeypatch, name):
    (tmp_path / "repo").mkdir()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-ours")
    agents.say("It holds given-secret.", '{"n": "many"}', '{"n": 3}')
    body = """
text = await agent("Look.", env={"MY_TOKEN": "given-secret"})
count = await agent("Count.", Count, cwd="repo", model="big", sandbox="workspace-write", writable=["bin"])
return f"{text} There are {count.n} of them."
"""
    ran = run_body(COUNT + body, "--agent", name.upper())

    assert "There are 3 of them." in ran.verdicts
    assert "a coding agent wrote this" in ran.result["report"]["markdown"]
    assert "Writing:" not in ran.err
    assert "given-secret" not in ran.out
    assert (ran.result["usage"]["calls"], ran.result["usage"]["prompt_tokens"]) == (3, 180)
    assert f"{TITLES[name]}: " in next(line for line in ran.err.splitlines() if "notes.txt" in line)
    looking, counting, repairing = agents.calls
    assert [call["cwd"] for call in agents.calls] == [str(tmp_path), *[str(tmp_path / "repo")] * 2]
    assert ("sk-ours" in json.dumps(agents.calls), looking["env"]["MY_TOKEN"]) == (False, "given-secret")
    assert counting["arguments"][-2:] == ["--model", "big"]
    assert reach(name, counting) == (True, [] if name == "pi" else [str(tmp_path / "bin")])
    assert reach(name, looking) == reach(name, repairing) == (False, [])
    assert "n: Input should be a valid integer" in repairing["prompt"]


def test_our_secrets_are_hidden_also_in_a_folder_with_brackets(
    agents, run_body, settings, configure, tmp_path, monkeypatch
):
    settings.ENV_FILE = tmp_path / "[old].env"
    settings.ENV_FILE.touch()
    configure(RESEARCH_AGENT_ENV="ONE, TWO")
    monkeypatch.setenv("TWO", "2")
    agents.say("All is well.")
    (tmp_path / "seeker.json").write_text('{"api_key": "sk-ours"}')
    run_body(ONE_CALL, "--agent", "codex", "--config", "seeker.json")

    (call,) = agents.calls
    assert f'"{tmp_path}/seeker.json"="deny"' in " ".join(call["arguments"])
    assert f'"{settings.DATA_DIR}"="deny","{tmp_path}/[[]old].env"="deny"' in " ".join(call["arguments"])
    assert call["env"]["TWO"] == "2"


@pytest.mark.parametrize(
    ("name", "replies", "cause"),
    [
        *(
            (name, [{"error": "401 Wrong key"}], f"{title} gave no answer. 401 Wrong key")
            for name, title in TITLES.items()
        ),
        ("codex", [{"floods": "<html>"}], "something other than its events: <html>"),
        ("claude", [{"dies": "error: unknown option '--restricted'"}], "Its log says: error: unknown option"),
        ("pi", [{"dies": 0, "child": True}], "It ended without a reply."),
        ("pi", ["Three.", "[1]"], "The JSON has the wrong shape (n: Input"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_process(agents, run_body, name, replies, cause):
    agents.say(*replies)
    ran = run_body(COUNT + 'await agent("Count.", Count)', "--agent", name)
    assert (ran.status, agents.living) == (1, [])
    assert cause in ran.err


def test_one_that_never_answers_is_ended_at_the_ceiling(agents, run_body, monkeypatch):
    monkeypatch.setattr("research.flow.budget.Share.seconds_left", 0.2)
    agents.say({"sleep": 60})
    ran = run_body(ONE_CALL, "--agent", "pi")
    assert "Pi gave no answer. It was still at work at the run's ceiling of 30 minutes" in ran.err
    assert agents.living == []


def test_cancelling_ends_all_that_it_started_and_resuming_asks_only_what_is_left(
    agents, run_body, command, tmp_path, monkeypatch
):
    agents.say("First.", {"sleep": 60, "child": True}, "Second.")
    body = f"""
first = await agent("Look.")
second = asyncio.create_task(agent("Look."))
while not second.done() and open({str(agents.folder / "calls")!r}).read().count("pids") != 2:
    await asyncio.sleep(0.01)
if {str(tmp_path)!r} == __import__("os").getcwd():
    second.cancel()
    await asyncio.wait([second])
    import json, psutil
    pids = json.loads(open("bin/calls").readlines()[1])["pids"]
    raise ValueError(f"{{sum(map(psutil.pid_exists, pids))}} of {{len(pids)}} live")
return f"{{first}} {{await second}}"
"""
    assert "0 of 2 live" in run_body(body, "--agent", "codex").err

    monkeypatch.chdir(agents.folder)
    assert "First. Second." in command("research", "--resume", str(Query.objects.get().pk)).out
    assert [call["cwd"] for call in agents.calls] == [str(tmp_path)] * 3


def test_calls_side_by_side_keep_to_the_ceiling_and_no_run_comes_from_the_cache(agents, run_body, configure):
    configure(RESEARCH_MAX_CALLS=1)
    agents.say("All is well.", "All is well.", "All is new.")
    ran = run_body('return (await parallel([agent("One."), agent("Two.")]))[0]', "--agent", "pi")
    assert (ran.result["status"], len(agents.calls)) == ("partial", 1)
    run_body(ONE_CALL, "--agent", "pi")
    assert "All is new." in run_body(ONE_CALL, "--agent", "pi").verdicts


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        ('cwd="."', [], "Name one with --agent"),
        ('cwd="absent"', ["--agent", "pi"], "absent, which does not exist"),
        ('sandbox="none"', ["--agent", "pi"], "There is no sandbox 'none'"),
        ('writable=["."]', ["--agent", "pi"], 'needs sandbox="workspace-write"'),
        ('env={"N": 1}', ["--agent", "pi"], "must be text"),
    ],
)
def test_wrong_options_start_nothing(agents, run_body, given, options, cause):
    agents.say()
    assert cause in run_body(f'await agent("Look.", {given})', *options).err
    assert agents.calls == []


def test_a_missing_program_or_workflow_is_a_wrong_call(agents, run_body, command):
    os.remove(agents.folder / "claude")
    for ran in run_body(ONE_CALL, "--agent", "claude"), command("create_workflow", "A list", "--agent", "claude"):
        assert (ran.status, "npm install -g @anthropic-ai/claude-code" in ran.err) == (2, True)
    assert "Name one with --workflow" in command("research", "Why?", "--agent", "pi").err
    assert not Query.objects.exists()


def test_the_portal_starts_only_an_agent_that_an_installed_workflow_names(
    agents, command, client, user, work, configure, tmp_path
):
    (tmp_path / "plain.py").write_text(module(ONE_CALL))
    (tmp_path / "named.py").write_text(module(ONE_CALL).replace('"name": "trial"', '"name": "named", "agent": "pi"'))
    configure(RESEARCH_WORKFLOWS=f"{tmp_path / 'plain.py'},{tmp_path / 'named.py'}")
    agents.say({"error": "Down."}, "All is well.")
    command("research", "Why?", "--workflow", "trial", "--agent", "pi", "--user", user.username)
    query = Query.objects.get()
    client.force_login(user)

    with pytest.raises(Refused, match="only the command line"):
        submit_again(query)
    control.retry(query)
    client.post("/api/v1/queries", {"question": "How?", "workflow": "trial", "agent": "pi"}, "application/json")
    work()
    assert ("only the command line" in Query.objects.get(pk=query.pk).error, len(agents.calls)) == (True, 1)

    client.post("/api/v1/queries", {"question": "When?", "workflow": "named"}, "application/json")
    work()
    assert "All is well." in Query.objects.get(question="When?").report.markdown
    assert not Path(agents.calls[1]["cwd"]).exists()


def test_an_agent_writes_a_workflow_for_review(agents, command):
    (example,) = examples("coding-agents.md", "python")
    agents.say(f"```python\n{example}```")
    ran = command("create_workflow", "Mend the tests", "--agent", "claude")

    assert (ran.status, ran.out) == (0, example)
    assert "it sets sandbox" in ran.err
    assert reach("claude", agents.calls[0]) == (False, [])
    assert "META has it start the coding agent codex." in inspect_module(example)
