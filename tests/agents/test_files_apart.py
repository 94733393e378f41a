"""Files that differ in a word, or only in their names, are separate cases."""

import pytest

from research.agents.reporter.weighing import weigh_files
from research.evidence.repeats import repeats
from research.evidence.retrieval.ranking import choose
from research.report.report import Subheading, sentences_in
from research.runs.results import result_of
from tests.doubles.analyst import id_of
from tests.doubles.texts import passages, write_brief

SUBLET = "May the tenant sublet?"
MAY, MAY_NOT = "The tenant may sublet the premises.", "The tenant may not sublet the premises."


def brief(question, files, size=14):
    return write_brief(question, passages(files, kind="file"), "en", size=size)


def by_heading(blocks):
    found, heading = {}, ""
    for block in blocks:
        if isinstance(block, Subheading):
            heading = block.text
        elif said := [sentence.text for sentence in sentences_in([block]) if not sentence.label]:
            found[heading] = " ".join(said)
    return found


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (MAY, MAY_NOT),
        (MAY, "The tenant must sublet the premises."),
        (MAY, "The tenant may sublet the premises only with consent."),
        ("Rent is due before the move.", "Rent is due after the move."),
        ("Acme pays Borealis each month.", "Borealis pays Acme each month."),
        ("It draws 5 MW at most.", "It draws 5 mW at most."),
        ("承租人可以转租房屋。", "承租人不可以转租房屋。"),
        ("Vuokralainen saa vuokrata tilan.", "Vuokralainen ei saa vuokrata tilan."),
    ],
)
def test_a_sentence_that_says_something_else_is_no_repeat(one, other):
    assert not repeats(one, other)
    assert not repeats(other, one)


def test_a_moved_phrase_is_a_repeat():
    assert repeats("In 1822, the old bridge opened.", "The old bridge opened in 1822.")


@pytest.mark.parametrize(
    ("question", "files"),
    [
        (
            SUBLET,
            {
                "a.txt": MAY,
                "b.txt": MAY_NOT,
                "c.txt": MAY,
                "d.txt": "Under no circumstances may any part be sublet by a tenant.",
            },
        ),
        ("What is the notice period?", {f"{n}.txt": f"The notice period is {n} months." for n in ("six", "three")}),
    ],
)
def test_each_file_is_quoted_under_its_name_and_shown_to_a_model(question, files):
    assert by_heading(brief(question, files).summary) == files
    assert len(choose([question], passages(files, kind="file"), "en", 5)) == len(files)


def test_the_one_file_that_differs_is_quoted_and_those_without_room_are_named():
    report = brief(SUBLET, {f"{number}.txt": MAY_NOT if number == 59 else MAY for number in range(60)}, size=8)
    assert by_heading(report.summary)["59.txt"] == MAY_NOT
    assert report.gaps[-1].count(".txt") == 52


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("What is the notice period for Birch?", ["alder/2025/terms.txt", "birch/2025/terms.txt"]),
        ("What is the northquay notice period?", ["eastgate/terms.txt", "northquay/terms.txt"]),
        ("What was the notice period on 3 April 2025?", ["2025-03-04.md", "2025-04-03.md"]),
    ],
)
def test_a_files_name_is_what_it_is_about(question, names):
    files = dict(zip(names, ["The notice period is 30 days.", "The notice period is 90 days."], strict=True))
    assert [claim.text for claim in brief(question, files).claims()] == ["The notice period is 90 days."]
    assert choose([question], passages(files, kind="file"), "en", 1)[0].source == names[1]


def test_a_day_never_gets_the_minutes_of_another():
    minutes = {"2025-04-03.md": "The committee decided to hire a gardener."}
    assert not brief("What did the committee decide on 4 April 2025?", minutes).claims()


@pytest.mark.parametrize(
    ("code", "torques"), [("KX-4410-A", [22]), ("KX4410B", [25]), ("KX 4410 B", [25]), ("KX-4410-F", [])]
)
def test_a_part_never_gets_its_neighbours_figure(code, torques):
    valves = {"valves.md": "Valve KX-4410-A has a torque of 22 Nm.\nValve KX-4410-B has a torque of 25 Nm."}
    report = brief(f"What is the torque for valve {code}?", valves)
    assert [int(claim.text.split()[-2]) for claim in report.claims()] == torques


def test_files_that_agree_add_nothing_to_a_models_answer():
    report = brief(SUBLET, {"a.txt": MAY}).model_copy(update={"kind": "report"})
    weigh_files(report, SUBLET, passages({"a.txt": MAY, "b.txt": MAY}, kind="file"))
    assert len(report.summary) == 1


def test_a_models_answer_from_one_file_gets_the_file_that_differs(ask, model):
    terms = "The landlord insures the building against fire, storm and flood, and keeps its roof in repair. " * 4
    model.on("summary", lambda prompt: f"{MAY} [{id_of(prompt, 'may sublet')}]")

    files = {"a.txt": (terms + MAY).encode(), "b.txt": (terms + MAY_NOT).encode()}
    result = result_of(ask(SUBLET, files=files, web=False, depth="quick"))

    assert MAY_NOT in model.prompts("summary")[0]
    assert f"### b.txt\n\n{MAY_NOT}" in result["report"]["markdown"].split("\n## ")[1]
    assert [source["status"] for source in result["sources"]] == ["read", "read"]


def test_a_time_of_day_answers_when():
    assert not brief("When does the depot close?", {"hours.txt": "The depot closes at 18:00 on weekdays."}).gaps


def test_a_contract_that_speaks_of_itself_needs_no_sentence_before():
    law = "This Agreement is governed by the law of Ohio."
    assert by_heading(brief("Which law governs?", {"a.txt": f"No waiver is implied. {law}"}).summary) == {"": law}
