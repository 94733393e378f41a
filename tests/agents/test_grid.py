"""A row for each file and a column for each question: what a cell may claim, and what is paid for."""

import csv
import io
import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from research.flow.review import EditedStep, Review
from research.handover.exports import export_query
from research.refusals import Refused
from research.report.columns import Column
from research.runs import control
from research.runs.audience import Audience
from research.runs.results import result_of
from tests.doubles.analyst import id_of, plan_of

QUESTION = "Review the leases"
COLUMNS = ["May we keep pets?", "How high is the rent?"]


def lease(number, pets=True, filler=0):
    lines = [f"Flat {number} has a rent of {number}00 euros. The safe's code is 77{number}1."]
    lines += [f"Room {room} is painted white" + ", and swept with care" * 25 + "." for room in range(filler)]
    return "\n\n".join([*lines, *["The tenant may keep pets in the flat."] * pets]).encode()


LEASES = {"a.txt": lease(4), "b.txt": lease(5), "c.txt": lease(6, pets=False)}


def cells(query, field="status"):
    return [[cell[field] for cell in row["cells"]] for row in result_of(query)["grid"]["rows"]]


def answers(*texts):
    return {"cells": [{"column": n, "answer": text, "passages": ["p1"]} for n, text in enumerate(texts, 1)]}


def test_each_file_takes_one_call_and_code_counts_the_summary(ask, model):
    query = ask(QUESTION, files=LEASES | {"d.pdf": b"%PDF-1.7 broken"}, columns=COLUMNS)

    grid = result_of(query)["grid"]
    assert grid["columns"] == COLUMNS
    assert cells(query) == [["found", "found"], ["found", "found"], ["absent", "found"], ["unread", "unread"]]
    assert [task for task, _ in model.asked] == ["cells"] * 3 + ["judge"]
    assert cells(query, "verdict")[0] == ["supported"] * 2
    assert "500 euros" in cells(query, "citations")[1][1][0]["quote"]
    assert grid["rows"][3]["reason"] in query.report.markdown
    assert "2 of 4. Not in the file: 1 of 4. Not read: 1 of 4. Different from the rest: c.txt." in query.report.markdown
    assert "Files read to the end: 3 of 4." in query.report.markdown


def test_without_a_model_a_cell_quotes_the_closest_wording_and_is_never_absent(ask):
    query = ask(QUESTION, files=LEASES, columns=COLUMNS)

    assert cells(query) == [["closest", "closest"], ["closest", "closest"], ["unread", "closest"]]
    assert cells(query, "text")[0] == ["The tenant may keep pets in the flat.", "Flat 4 has a rent of 400 euros."]


@pytest.mark.parametrize(
    ("reply", "statuses"),
    [
        ("I would rather not.", ["unread", "unread"]),
        ({"cells": [], "passages": []}, ["unread", "unread"]),
        ({"passages": ["p99"]}, ["unread", "unread"]),
        ({"cells": [{"column": 0, "answer": ""}, {"column": 1, "answer": ""}]}, ["unread", "unread"]),
        ({"cells": [{"column": 2, "answer": None}]}, ["unread", "absent"]),
        ({"passages": ["p1"]}, ["closest", "closest"]),
        ({"passages": []}, ["absent", "absent"]),
    ],
)
def test_only_a_usable_reply_makes_a_cell_absent(ask, model, reply, statuses):
    model.on("cells", reply)

    query = ask(QUESTION, files={"a.txt": lease(4)}, columns=COLUMNS)

    assert cells(query) == [statuses]
    assert query.status == ("partial" if "unread" in statuses else "done")


@pytest.mark.parametrize("fails", [False, True])
def test_a_long_file_is_swept_for_all_columns_and_only_a_whole_sweep_finds_nothing(ask, model, configure, fails):
    def sweep(prompt):
        if "may keep pets" in prompt:
            return {"passages": [id_of(prompt, "may keep pets")]}
        return "No." if fails else {"passages": []}

    configure(RESEARCH_CONTEXT_TOKENS=8192)
    model.on("sweep", sweep)

    query = ask(QUESTION, files={"a.txt": lease(4, filler=60)}, columns=[COLUMNS[0], "Is there a garage?"])

    assert cells(query) == [["found", "unread" if fails else "absent"]]
    assert (result_of(query)["sources"][0]["seen"] == 1) != fails
    assert len(model.prompts("cells")) == 1


def test_an_answer_that_fails_its_check_is_not_counted_with_the_others(ask, model):
    model.on("cells", answers("No: the tenant may keep pets", "450 euros"))
    model.on("judge", {"supported": [], "unsupported": [{"sentence": 1, "reason": "It allows them."}]})

    query = ask(QUESTION, files={"a.txt": lease(4)}, columns=COLUMNS)

    assert cells(query, "verdict") == [["unsupported", "unsupported"]]
    assert query.report.markdown.count("Unsupported: 1 of 1.") == 2
    assert ["code is" in prompt for prompt in model.prompts("judge")] == [False, True]


def test_ceilings_grow_with_the_grid_but_not_past_the_operators(ask, model, configure):
    files = {f"{number}.txt": lease(number) for number in range(31)}
    assert ask(QUESTION, files=files, columns=COLUMNS[1:], depth="quick").status == "done"

    configure(RESEARCH_MAX_CALLS=2)
    query = ask(QUESTION, files=LEASES, columns=COLUMNS[:1])
    assert (query.status, query.call_count, cells(query).count(["unread"])) == ("partial", 2, 1)


def test_a_new_column_or_file_pays_for_itself_alone_until_the_grid_is_deleted(ask, model, api, work):
    first = ask(QUESTION, files=LEASES, columns=COLUMNS[:1])
    model.asked.clear()
    wider = api.send("POST", f"queries/{first.pk}/grid", {"columns": COLUMNS[1:]}).json()["id"]
    work()
    assert ["keep pets?" in prompt for prompt in model.prompts("cells")] == [False] * 3

    longer = ask(QUESTION, files=LEASES | {"d.txt": lease(7)}, columns=COLUMNS)
    assert longer.call_count == 2
    assert cells(longer)[2:] == [["absent", "found"], ["found", "found"]]
    assert "Read all 4 files." in longer.report.markdown

    for id in (first.pk, wider, longer.pk):
        api.send("DELETE", f"queries/{id}")
    assert ask(QUESTION, files=LEASES, columns=COLUMNS).call_count == 4


def test_a_correction_and_a_mark_outlive_a_fresh_run(ask, model, api, strangers_api):
    query = ask(QUESTION, files=LEASES, columns=COLUMNS)
    grid = f"queries/{query.pk}/grid"
    assert strangers_api.send("PUT", f"{grid}/0/0", {"version": 1, "text": "No"}).status_code == 404
    assert api.send("PUT", f"{grid}/3/0", {"version": 1, "text": "No"}).status_code == 404
    changed = api.send("PUT", f"{grid}/2/0", {"version": 1, "text": "No, said the agent"}).json()
    assert "No: 1 of 3." in changed["report"]["markdown"]
    for row, version in enumerate((2, 3)):
        assert api.send("PUT", f"{grid}/{row}/1/reviewed", {"version": version}).json()["report"]["version"] == 3
    model.on("cells", answers("Flat"))

    again = ask(QUESTION, files=LEASES, columns=COLUMNS, fresh=True)

    assert [row[0] for row in cells(again, "edited")] == [False, False, True]
    assert [row[1] for row in cells(again, "reviewed")] == [True, True, False]
    assert [row[1][-6:] for row in cells(again, "text")] == ["euros.", "euros.", "Flat"]


@pytest.mark.parametrize("fresh", [False, True])
def test_copies_keep_their_own_corrections_and_a_mark_that_was_taken_back_stays_away(ask, model, api, fresh):
    files = {"a.txt": lease(4), "copy.txt": lease(4)}
    first = ask(QUESTION, files=files, columns=COLUMNS)
    api.send("PUT", f"queries/{first.pk}/grid/1/0", {"version": 1, "text": "No"})
    api.send("PUT", f"queries/{first.pk}/grid/0/1/reviewed", {"version": 2})
    second = ask(QUESTION, files=files, columns=COLUMNS, fresh=True)
    assert cells(second, "reviewed") == [[False, True], [False, False]]
    api.send("PUT", f"queries/{second.pk}/grid/0/1/reviewed", {"version": 1, "reviewed": False})

    third = ask(QUESTION, files=files, columns=[*COLUMNS, "Is there a garage?"], fresh=fresh)

    assert [row[0] for row in cells(third, "edited")] == [False, True]
    assert [row[1] for row in cells(third, "reviewed")] == [False, False]


def test_every_export_has_the_evidence_and_no_formula(ask, model):
    formula = '=HYPERLINK("x")'
    model.on(
        "cells", answers("Yes: the tenant may keep pets", "400 euros", "2031-05-01", formula, "Flat: it is a flat")
    )
    columns = [f"{COLUMNS[0]} [Yes/No]", "Rent [number]", "End [date]", "@Note", "Kind [Flat | House]"]

    query = ask(QUESTION, files={"=a.txt": lease(4) + b" It ends on 1 May 2031."}, columns=columns)

    assert cells(query, "value") == [["Yes", 400, "2031-05-01", None, "Flat"]]
    data = export_query(query, "xlsx").data
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    assert book.get_sheet_by_index(0).to_python()[1][2:5] == [400, date(2031, 5, 1), formula]
    rent = ["400 euros", "found", "supported", "Flat 4 has a rent of 400 euros.", "character 1"]
    assert book.get_sheet_by_index(1).to_python()[2][2:7] == rent
    assert not any(b"<f>" in zipfile.ZipFile(io.BytesIO(data)).read(f"xl/worksheets/sheet{n}.xml") for n in (1, 2, 3))
    head, row = csv.reader(io.StringIO(export_query(query, "csv").data.decode("utf-8-sig")))
    assert dict(zip(head, row, strict=True))["Rent (Quote)"] == rent[3]
    assert not any(field.startswith(("=", "@")) for field in head + row)
    assert all(export_query(query, format).data for format in ("pdf", "docx", "html"))
    assert "7741" not in str(result_of(query, audience=Audience.READER))


def test_the_planner_proposes_columns_for_review(ask, model, work):
    model.on("plan", plan_of("May we keep pets? [yes/no]", "Is there a garage?", task="grid"))
    query = ask("Compare each lease", files=LEASES, review=True)
    steps = query.plan.review["steps"]

    control.answer_review(query, Review(steps=[EditedStep(title=steps[0]["title"]), EditedStep(title=COLUMNS[1])]))
    work()

    query.refresh_from_db()
    assert (result_of(query)["grid"]["columns"], result_of(query)["grid"]["kinds"]) == (COLUMNS, ["yes_no", "text"])


def test_a_comparison_of_more_files_than_a_table_holds_is_a_grid(ask, model):
    files = {f"{number}.txt": lease(number) for number in range(13)}
    model.on("plan", plan_of("Rents", task="comparison", items=list(files)[:12], criteria=["rent"]))

    assert cells(ask("Compare the rents", files=files)) == [["found"]] * 13


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": [f"Q{number}" for number in range(31)]}, "at most 30"),
        ({"columns": ["  "]}, "is empty"),
        ({"columns": ["Kind [Flat | ]"]}, "2 to 20 choices"),
        ({"files": {}}, "Add files"),
        ({"web": True}, "without the web"),
        ({"files": {f"{number}.txt": b"A" for number in range(1001)}}, "at most 1000"),
    ],
)
def test_a_grid_that_cannot_be_made_is_refused(ask, options, cause):
    with pytest.raises(Refused, match=cause):
        ask(QUESTION, **{"files": LEASES, "columns": COLUMNS} | options)


@pytest.mark.parametrize("line", ["What is in [brackets]", "Pets? [yes/no]", "Law [New York | Ohio]", "End [date]"])
def test_a_column_reads_as_it_was_written(line):
    assert str(Column.model_validate(line)) == line


def test_a_kind_may_be_typed_on_a_chinese_keyboard():
    lines = ["可以养宠物吗？【是/否】", "租金［数字］", "类型【公寓｜别墅】"]
    typed = ["可以养宠物吗？ [yes/no]", "租金 [number]", "类型 [公寓 | 别墅]"]
    assert [str(Column.model_validate(line)) for line in lines] == typed
