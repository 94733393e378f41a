import re
from functools import partial

import pytest

from research.config.configuration import Values, parse
from research.flow.options import Options
from research.models import Query
from research.workers.stages import run_stage
from research.workflows.choosing import run_workflow
from research.workflows.faults import WorkflowFailed
from research.workflows.loading import load
from tests.doubles.model import error
from tests.doubles.workflows import module


def resume(command):
    return command("research", "--resume", str(Query.objects.get().pk), "--json")


def test_a_mended_workflow_goes_on_from_its_finished_steps(run_body, command, model, tmp_path):
    body = """
        def count():
            log("Counting")
            with open("counted", "a") as file:
                return file.write("x")
        async def ask(word, wait):
            await asyncio.sleep(wait)
            return await agent(f"Say {word}")
        words = await parallel([ask("first", WAIT), ask("second", 0.03 - WAIT)])
        return f"They said {words[0]} then {words[1]}, {await step('count', count) // DIVISOR} time."
    """
    model.on("other", lambda prompt: prompt.split()[-1])
    failed = run_body(body.replace("WAIT", "0").replace("DIVISOR", "0"))
    assert failed.status == 1
    assert f"{tmp_path / 'trial.py'}, line 13: ZeroDivisionError" in failed.result["error"]
    (tmp_path / "trial.py").write_text(module(body.replace("WAIT", "0.03").replace("DIVISOR", "1")))
    assert list(resume(command).verdicts) == ["They said first then second, 1 time."]
    assert (len(model.prompts()), (tmp_path / "counted").read_text()) == (2, "x")
    assert Query.objects.get().events.get(type="log").data["message"] == "Counting"


def test_a_typed_reply_is_repaired_once_and_asked_again_on_resume(run_body, command, model):
    model.on("other", "No idea.", '{"number": "many"}', "Still none.", '{"number": 7}')
    failed = run_body("""
        class Count(pydantic.BaseModel):
            number: int
        return f"There are {(await agent('How many?', Count)).number} of them."
    """)
    assert "line 7: agent() got no usable answer. The JSON has the wrong shape" in failed.err
    assert list(resume(command).verdicts) == ["There are 7 of them."]


def test_the_budget_stops_a_loop_of_calls(run_body, model, configure):
    configure(RESEARCH_MAX_CALLS=2)
    ran = run_body("for number in range(9):\n    await agent(f'Say {number}')")
    assert "RESEARCH_MAX_CALLS" in ran.err
    assert len(model.prompts()) == 2


def test_a_failed_item_keeps_its_place_and_makes_the_report_partial(run_body):
    ran = run_body("""
        async def invert(number):
            return 1 / number
        async def double(number):
            return number * 2
        first, second, third = await pipeline([1, 0, 2], invert, double)
        return f"It gave {first}, a {type(second.error).__name__} and {third} in turn."
    """)
    assert list(ran.verdicts) == ["It gave 2.0, a ZeroDivisionError and 1.0 in turn."]
    assert ran.result["status"] == "partial"
    assert "line 6: ZeroDivisionError" in ran.result["notices"][0]


def test_a_rejected_key_fails_the_run_even_inside_parallel(run_body, model):
    model.on("other", error(401, "Incorrect API key provided."))
    ran = run_body('await parallel([agent("Hello")])\nreturn "All is well."')
    assert (ran.status, "OPENAI_API_KEY" in ran.err) == (1, True)


def test_a_step_that_raised_may_be_tried_again(run_body):
    ran = run_body("""
        for divisor in (0, 2):
            try:
                return f"It is {await step('half', lambda: 8 // divisor)} at last."
            except ZeroDivisionError:
                pass
    """)
    assert list(ran.verdicts) == ["It is 4 at last."]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('await parallel(step("k", lambda: n) for n in (1, 2))\nreturn "Fine."', "line 5: Two steps have the key 'k'"),
        ('await step("k", 3)', "line 5: step('k', …) needs a function"),
        ('await step("k", object)', "line 5: PydanticSerializationError"),
        ('await parallel([research(["tides"])])', "line 5: research() cannot be used inside parallel()"),
        ('with phase("Three"): pass', "line 5: The phase 'Three' is not among META's phases: One, Two."),
        ("await write()", "line 5: write() works on what research() found"),
        ('await agent("List them", list)', "line 5: agent() returns text or a pydantic model"),
        ("return {}", "line 4: run() must return Markdown or a Report, and returned dict"),
        ('return "# Only a title"', "line 4: run() returned no sentence"),
        ('return "word " * 50_000', "the limit is 200,000"),
        ("sys.exit(3)", "line 5: RuntimeError: The workflow called exit(3)"),
        ('await step("k", sys.exit)', "line 5: RuntimeError: The workflow called exit(None)"),
        ("raise asyncio.CancelledError", "line 5: It awaited a task that was cancelled"),
    ],
)
def test_a_mistake_fails_the_run_with_its_line(tmp_path, body, message):
    (tmp_path / "trial.py").write_text(module(body))
    stage = partial(run_workflow, workflow=load(str(tmp_path / "trial.py")))
    with pytest.raises(WorkflowFailed, match=re.escape(message)):
        run_stage(stage, "Why?", Options(), parse(Values()), lambda event: None)


def test_a_workflow_that_hangs_is_stopped(run_body, configure, monkeypatch):
    configure(RESEARCH_MAX_MINUTES=0)
    monkeypatch.setattr("research.workflows.running.GRACE_SECONDS", 0.01)
    assert "line 5: It was still at work after 0 minutes" in run_body("await asyncio.sleep(60)").err


def test_what_a_workflow_prints_stays_off_stdout(run_file, capsys):
    ran = run_file(module('await step("a", lambda: print("working"))\nreturn "Done."') + 'print("loading")')
    printed = capsys.readouterr()
    assert (ran.status, printed.out, printed.err.split()) == (0, "", ["loading", "working"])


def test_a_pipeline_takes_plain_functions_and_an_unusable_reply_can_be_caught(run_body, model):
    model.on("other", " ")
    ran = run_body("""
        async def ask(word):
            try:
                return await agent(word)
            except UnusableReply:
                return f"No word on {word}."
        return " ".join(await pipeline(["eels"], str.upper, ask))
    """)
    assert list(ran.verdicts) == ["No word on EELS."]


def test_an_agent_in_a_run_without_a_model_does_not_blame_the_settings(run_body, model):
    assert "was asked without one" in run_body('return await agent("Why?")', "--no-model").result["error"]
