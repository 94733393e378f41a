"""Files are read whole, swept or searched, and the report knows how much was read."""

import re

import pytest

from research.agents.researcher.ladder import fair_shares
from research.handover.exports import export_query
from research.llm.tokens import estimate_tokens
from research.report.report import Report
from research.runs.results import result_of
from tests.doubles.analyst import id_of, passages, plan_of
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


def test_among_more_files_than_the_budget_has_passages_for_the_likeliest_are_read(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192, RESEARCH_MAX_TOKENS=20_000)
    files = agreements(60, clauses=5, poaching=False) | {"z.txt": agreement(77, clauses=5)}

    query = ask("Who may solicit employees?", files=files, depth="quick")

    assert "employees of Firm 77" in "".join(lawyer.prompts("sweep"))
    assert bans_in(query) == {77}


def test_what_the_writers_have_no_room_for_is_named(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192, RESEARCH_MAX_TOKENS=60_000)
    lawyer.on("plan", plan_of("Bans", task="narrow"))
    lawyer.on("sweep", lambda prompt: {"passages": list(passages(prompt))})

    query = ask(QUESTION, files=agreements(2, clauses=100))

    assert any("The writers had no room for" in notice for notice in result_of(query)["notices"])
    assert "no room to quote it: firm-0.txt, firm-1.txt" in query.report.markdown


def test_a_writer_that_read_everything_names_every_silent_file(ask, lawyer):
    silent = {f"a-silent-agreement-{number}.txt": agreement(number, 2, poaching=False) for number in range(20)}
    lawyer.on("section", lambda prompt: f"{tells_bans(prompt)}\n\nMISSING: a ban ({', '.join(silent)})")

    assert f"a ban ({', '.join(silent)})" in ask(QUESTION, files=agreements(1) | silent).report.markdown


def test_code_counts_the_files_that_a_sentence_cites(ask, lawyer):
    def summary(prompt):
        marks = "".join(f"[{id}]" for id in keeps_bans(prompt)["passages"])
        counts = ["12 firms ban it", "The other 4 of the 16 files are silent [analysis]", "13 firms ban it"]
        return " ".join(f"{count}; nobody shall solicit the employees {marks}." for count in counts)

    lawyer.on("summary", summary)
    silent = {f"silent-{number}.txt": agreement(number, 2, poaching=False) for number in range(30, 34)}
    files = {f"{name}.txt": f"Nobody shall solicit the employees of Firm {name}.".encode() for name in "abcdefghijkl"}
    lawyer.on("section", None)

    claims = result_of(ask(QUESTION, files=files | silent))["claims"]

    assert [claim["verdict"] for claim in claims[:3]] == ["supported", "supported", "unsupported"]
    assert "16 file(s), and all were read to the end" in lawyer.prompts("judge")[-1]


def test_a_sentence_is_mended_without_paying_for_the_files_again(ask, lawyer, configure):
    configure(RESEARCH_CONTEXT_TOKENS=128_000)
    lawyer.on("section", lambda prompt: tells_bans(prompt) + "\n- The ban lasts 99 days. [p1]")

    ask(QUESTION, files=agreements(6, clauses=30))

    assert len(lawyer.prompts("patch")[0]) < len(lawyer.prompts("section")[0]) / 3


def test_the_judge_sees_a_table_s_caption_and_a_page_that_is_named(ask, model):
    rows = "".join(f"Depot {number} | Stores open: {900 + number}\n" for number in range(40))
    pdf = make_pdf(["Welcome to the guide."], ["The fuel store holds diesel."])
    model.on(
        "section",
        lambda prompt: (
            f"Depot 39 has 939 domestic stores [{id_of(prompt, '939')}]. "
            f"Page 2 says that the fuel store holds diesel [{id_of(prompt, 'diesel')}]."
        ),
    )

    ask("What is there?", files={"a.txt": f"Sales fell. Domestic stores were:\n{rows}".encode(), "b.pdf": pdf})

    assert "¶ Domestic stores were: ¶" in model.prompts("judge")[0]
    assert "b.pdf (p. 2) ¶ The fuel store" in model.prompts("judge")[0]


def test_code_counts_the_entries_of_a_register(ask, model):
    text = "".join(f"## Project {number}\n\nIt has a budget of {number},000 euros.\n\n" for number in range(101, 174))
    model.on("plan", plan_of("Projects", task="narrow", calculate=True))
    model.on("code", {"code": "print(f\"The register has {len(tables['projects.md'])} projects.\")"})
    model.on("summary", lambda prompt: f"There are 73 projects in the register [{id_of(prompt, 'register has')}].")

    claim = result_of(ask("How many projects are there?", files={"projects.md": text.encode()}))["claims"][0]

    assert (claim["text"], claim["verdict"]) == ("There are 73 projects in the register.", "supported")


def test_shares_are_even_and_none_is_wasted():
    assert fair_shares([900, 10, 500], 310) == [150, 10, 150]
