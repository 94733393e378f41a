"""Files are read whole, swept or searched, and the report knows how much was read."""

import re

import pytest

from research.agents.researcher.ladder import fair_shares
from research.handover.exports import export_query
from research.llm.tokens import estimate_tokens
from research.report.report import Report
from research.runs.results import result_of
from tests.doubles.analyst import passages, plan_of
from tests.doubles.files import make_pdf
from tests.doubles.server import Response

QUESTION = "May we hire their staff?"
DISHES = ["soup", "rice", "fish", "bread", "beans", "plums"]


def agreement(number, clauses=12, poaching=True):
    text = [
        f"{n}. Firm {number} keeps ledger {n} in good order" + ", and checks it with care" * 18 + "."
        for n in range(1, clauses)
    ]
    ban = f"Nobody shall solicit the employees of Firm {number}."
    return "\n\n".join([*text, ban] if poaching else text).encode()


def agreements(count, **how):
    return {f"firm-{number}.txt": agreement(number, **how) for number in range(count)}


def keeps_bans(prompt):
    return {"passages": [id for id, text in passages(prompt).items() if "solicit" in text]}


def tells_bans(prompt):
    found = {id: re.search(r"Nobody shall.*?\d\.", text) for id, text in passages(prompt).items()}
    return "\n".join(f"- {ban[0]} [{id}]" for id, ban in found.items() if ban) or "NOTHING"


@pytest.fixture
def lawyer(model):
    model.on("sweep", keeps_bans)
    model.on("section", tells_bans)
    return model


def coverage(query):
    return Report.model_validate(query.report.data).coverage


def bans_in(query):
    return {int(number) for number in re.findall(r"employees of Firm (\d+)", query.report.markdown)}


@pytest.mark.parametrize("depth", ["quick", "standard"])
def test_files_that_fit_go_to_the_writer_whole_and_are_paid_for_once(ask, lawyer, configure, depth):
    configure(RESEARCH_CONTEXT_TOKENS=128_000)
    lawyer.on("section", lambda prompt: f"## Bans\n\n{tells_bans(prompt)}\n\n## More\n\nIt is kept. [p1]")

    query = ask(QUESTION, files=agreements(14), depth=depth)

    [written] = lawyer.prompts("section")
    assert written.count("in good order") == 14 * 11
    assert lawyer.prompts("sweep") == lawyer.prompts("outline") == []
    assert bans_in(query) == set(range(14))
    assert "*Read all 14 files.*" in query.report.markdown
    assert [source["seen"] for source in result_of(query)["sources"]] == [1] * 14
    assert "## Bans" in query.report.markdown
    assert (coverage(query).whole_files, coverage(query).rest_tokens) == (14, 0)
    assert all(f"- firm-{number}.txt (" in lawyer.prompts("plan")[0] for number in range(14))


@pytest.mark.parametrize("plan", [None, "I would rather not."])
def test_files_that_do_not_fit_are_swept_once_and_every_find_is_written(ask, lawyer, configure, plan):
    configure(RESEARCH_CONTEXT_TOKENS=8192)
    lawyer.on("plan", plan)
    files = agreements(14) | {"silent.txt": agreement(99, poaching=False)}

    query = ask(QUESTION, files=files)

    swept = "".join(lawyer.prompts("sweep"))
    assert swept.count("in good order") == 15 * 11
    assert estimate_tokens(swept) < 1.3 * estimate_tokens(b"".join(files.values()).decode())
    assert bans_in(query) == set(range(14))
    assert (coverage(query).whole_files, coverage(query).absent) == (15, ["silent.txt"])
    assert "Read to the end, with nothing on this: silent.txt." in query.report.markdown


def test_a_window_that_failed_is_unread_and_never_absent(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192)
    lawyer.on("sweep", lambda prompt: "No." if "Firm 1 " in prompt else keeps_bans(prompt))

    query = ask(QUESTION, files=agreements(3, clauses=26))

    assert query.status == "partial"
    assert (coverage(query).whole_files, coverage(query).absent) == (2, [])
    assert "Only a part was read" in lawyer.prompts("section")[0]


def test_past_the_budget_a_long_file_does_not_crowd_out_the_others(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192, RESEARCH_MAX_TOKENS=60_000)
    lawyer.on("review", {"gaps": [{"missing": "Xylophones"}]})
    words = "\n".join(f"hire staff word{number} " * 20 for number in range(500)).encode()

    query = ask(QUESTION, files={"a-list.txt": words} | agreements(4))

    read = coverage(query)
    assert bans_in(query) == set(range(4))
    assert (read.files, read.whole_files, read.absent) == (5, 4, [])
    assert 0.1 < read.files_seen < 0.6
    assert read.rest_tokens > 30_000
    line = r"Read \d+% of the text given. Files read to the end: 4 of 5. The rest would cost about \\?\$0.0[1-9]"
    assert all(re.search(line, export_query(query, format).data.decode()) for format in ("md", "html"))
    assert "## Not in the part that was read" in query.report.markdown


def test_the_writer_gets_a_kept_clause_with_its_exception(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192)
    ban = "40. Nobody shall solicit the employees of Firm 0" + ", in any way at all" * 30 + ", except:"
    exception = "(a) by a public advertisement" + ", in any paper" * 40 + "."

    query = ask(QUESTION, files={"a.txt": agreement(0, 60, False) + f"\n\n{ban}\n{exception}".encode()})

    assert "public advertisement" in lawyer.prompts("summary")[0]
    assert lawyer.prompts("summary")[0].count("in good order") < 20
    assert query.status == "done"


def test_a_long_pdf_from_the_web_is_swept(ask, web, lawyer):
    pages = [f"The staff handbook lists {dish} and {other} for the canteen." for dish in DISHES for other in DISHES]
    pdf = make_pdf(*([page] for page in pages), ["Nobody shall solicit the employees of Firm 7."])
    web.add("/handbook.pdf", Response(pdf, headers={"Content-Type": "application/pdf"}), "Staff handbook")
    lawyer.on("plan", plan_of("staff handbook", task="narrow"))

    assert bans_in(ask(QUESTION)) == {7}


def test_shares_are_even_and_none_is_wasted():
    assert fair_shares([900, 10, 500], 310) == [150, 10, 150]
