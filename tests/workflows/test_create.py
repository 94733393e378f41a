import shlex

import pytest

from research.workflows.faults import BadWorkflow
from research.workflows.inspection import inspect_module
from tests.doubles.workflows import examples

GOOD = examples("workflows.md", "python")[0]
COMMAND = shlex.split(examples("workflows.md", "sh")[1])[1:3]


def test_a_module_is_repaired_once_and_printed_but_never_run(command, model, tmp_path):
    risky = GOOD + "open('ran', 'w')\n"
    model.on(
        "other", GOOD.replace("phase, standard", "phase, standard, search"), f"Here:\n```python\n{risky}```\nEnjoy!"
    )
    ran = command(*COMMAND)
    assert (ran.status, ran.out) == (0, risky)
    assert "Warning: Line 16: it uses open" in ran.err
    assert not (tmp_path / "ran").exists()
    first, second = model.prompts()
    assert (GOOD in first, COMMAND[1] in first, "RESEARCH_WORKFLOWS" in first) == (True, True, False)
    assert "line 1: deertrail has no search" in second


def test_a_module_that_stays_wrong_is_not_printed(command, model):
    model.on("other", "I would rather not.")
    ran = command(*COMMAND)
    assert (ran.status, ran.out, "SyntaxError" in ran.err, len(model.prompts())) == (1, "", True, 2)


def test_without_a_model_it_says_what_to_set(command):
    ran = command(*COMMAND)
    assert (ran.status, "OPENAI_API_KEY" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("agent, phase", "phase", "line 13: agent is neither defined nor imported"),
        ("await standard", "standard", r"line 11: standard\(\) must be awaited"),
        ('phase("Risks")', 'phase("Dangers")', "line 12: The phase 'Dangers'"),
        ("with phase", "async with phase", "line 12: A phase is written"),
        ("\n\nMETA", "\nimport research.flow\nMETA", "line 2: research is private"),
        ("(question)", "(question, arguments)", "line 10: .* go together"),
    ],
)
def test_what_could_not_work_is_found_without_running_it(old, new, message):
    with pytest.raises(BadWorkflow, match=message):
        inspect_module(GOOD.replace(old, new))


@pytest.mark.parametrize("line", ["import subprocess", "from os import system", "run = eval", "x = run.__globals__"])
def test_risky_code_gets_a_warning(line):
    (warning,) = inspect_module(f"{GOOD}{line}\n")
    assert warning.startswith("Line 16: ")
