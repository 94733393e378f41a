from datetime import date

import pytest

from research.agents.coder import sandbox
from research.agents.coder.queries import Queries
from research.agents.coder.tables import tables_of
from research.agents.common.dossier import Dossier
from research.agents.common.plans import Plan
from research.evidence.sources import Source
from research.reading.types import Content, Table
from research.runs.results import result_of
from tests.doubles.analyst import id_of, plan_of

ROWS = [("North" if n % 2 else "South", n + 0.5) for n in range(1, 401)]
CLEAN = "Region,Sales\n" + "".join(f"{region},{sales}\n" for region, sales in ROWS)
UNTIDY = "Sales in 2025\r\n\r\nRegion;Sales\r\n" + "".join(f"{r};{str(s).replace('.', ',')}\r\n;\r\n" for r, s in ROWS)
TOTALS = """
totals = {}
for row in tables["sales.csv"]:
    totals[row["Region"]] = totals.get(row["Region"], 0) + row["Sales"]
print(f"Total sales: {sum(totals.values()):.1f}")
show("Sales by region", ["Region", "Sales"], list(totals.items()), chart="bar")
"""


@pytest.fixture
def calculate(ask, web, model):
    def run(*programs):
        model.on("plan", plan_of("Marrow Bay power and cost", calculate=True))
        model.on("code", *programs)
        return result_of(ask("What did each megawatt at Marrow Bay cost?", depth="quick"))

    return run


def per_megawatt(cost=620_000_000, code="print(f\"A megawatt cost {figures['cost'] / figures['power']:,.0f} euros\")"):
    return lambda prompt: {
        "title": "Cost of a megawatt",
        "figures": [
            {"name": "cost", "value": cost, "passage": id_of(prompt, "620")},
            {"name": "power", "value": 240, "passage": id_of(prompt, "240")},
        ],
        "code": code,
    }


@pytest.mark.parametrize("text", [CLEAN, UNTIDY], ids=["clean", "untidy"])
def test_the_coder_gets_whole_tables_and_its_output_can_be_cited(ask, model, text):
    model.on("code", {"title": "Sales", "code": TOTALS})
    model.on("summary", lambda prompt: f"Sales came to 80,400 in total [{id_of(prompt, 'Total sales')}].")

    result = result_of(ask("What are the total sales?", files={"sales.csv": text.encode()}))

    assert (result["claims"][0]["verdict"], result["sources"][0]["kind"]) == ("supported", "calculation")
    assert result["artifacts"][0]["rows"] == [["North", 40100], ["South", 40300]]
    assert result["calculations"][0]["inputs"] == ["sales.csv (400 × 2)"]
    assert "<svg" in result["report"]["html"]
    assert "totals.get" in result["report"]["markdown"]


def test_a_large_table_is_queried_whole_and_the_result_is_cited(ask, model, monkeypatch):
    monkeypatch.setattr("research.reading.tables.packing.MAX_CELLS", 100)
    code = """print("Total sales:", sql('SELECT sum("Sales") AS total FROM "sales.csv"')[0]["total"])"""
    model.on("code", lambda prompt: {"code": code if 'Only in sql(): "sales.csv", 400 rows' in prompt else ""})
    model.on("summary", lambda prompt: f"Sales came to 80,400 in total [{id_of(prompt, 'Total sales')}].")

    result = result_of(ask("What are the total sales?", files={"sales.csv": f"{UNTIDY}Total;80400\r\n".encode()}))

    assert (result["claims"][0]["verdict"], result["sources"][0]["kind"]) == ("supported", "calculation")
    assert result["calculations"][0]["inputs"] == ["sales.csv (400 × 2)"]


async def test_queries_only_read_their_tables_and_never_quietly_go_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr("research.agents.coder.queries.SECONDS", 0.3)
    asked = Queries({"t": Table(name="t", columns=["n", "a/b"], rows=[[7, "x/y"], [2, None], ["many", "z"]])})
    try:
        assert await asked.sql("SELECT count(*) AS rows FROM t") == [{"rows": 3}]
        assert await asked.sql("SELECT * FROM t LIMIT 1") == [{"n": 7, "n (text)": None, "a/b": "x/y"}]
        query = """SELECT max(n) / min(n) AS a, median(n) AS b, quantile(n, 1) AS c, count("a/b") AS d,
            sum("a/b" = 'x/y') AS e, max("n (text)") AS f FROM t"""
        assert await asked.sql(query) == [{"a": 3.5, "b": 4.5, "c": 7, "d": 2, "e": 1, "f": "many"}]
        for query, problem in {
            'SELECT sum("m") FROM t': "no such column",
            "DELETE FROM t": "not authorized",
            f"ATTACH '{tmp_path}/a' AS a": "not authorized",
            f"VACUUM INTO '{tmp_path}/a'": "authoriz|transaction",
            "WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n FROM r": "too large",
            "WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r": "longer than their limit",
        }.items():
            with pytest.raises(ValueError, match=problem):
                await asked.sql(query)
    finally:
        await asked.close()
    assert not (tmp_path / "a").exists()


async def test_a_sort_that_outgrows_its_cache_needs_no_file():
    rows = [[number, f"{number % 7}{'x' * 2000}" if number else None] for number in range(3000)]
    asked = Queries({"t": Table(name="t", columns=["n", "words"], rows=rows)})
    try:
        found = await asked.sql("SELECT count(words) AS rows, sum(n) AS n FROM t GROUP BY words")
    finally:
        await asked.close()
    assert [row["rows"] for row in found] == [0, 428, 429, 429, 429, 428, 428, 428]
    assert sum(row["n"] for row in found) == sum(range(3000))


def test_figures_from_passages_are_shown_as_inputs(calculate):
    (calculation,) = calculate(per_megawatt())["calculations"]

    assert calculation["output"] == "A megawatt cost 2,583,333 euros"
    assert calculation["inputs"] == [
        "cost = 620000000 (What Marrow Bay cost)",
        "power = 240 (Marrow Bay tidal station)",
    ]


@pytest.mark.parametrize(
    ("program", "problem"),
    [
        (per_megawatt(cost=900_000_000), "cost = 900000000 is not in"),
        (per_megawatt(code='print("A megawatt cost 4,321 euros")'), "4321 was typed in"),
        (per_megawatt(code="print(4321)"), "4321 was typed in"),
        (per_megawatt(code="print(1 / 0)"), "ZeroDivisionError"),
    ],
)
def test_invented_numbers_and_errors_are_sent_back_once(calculate, model, program, problem):
    result = calculate(program, per_megawatt())

    assert problem in model.prompts("code")[1]
    assert (result["status"], result["calculations"][0]["output"]) == ("done", "A megawatt cost 2,583,333 euros")


def test_a_factor_that_the_model_brings_is_shown_as_its_assumption(calculate):
    (calculation,) = calculate(per_megawatt(code="print(figures['cost'] * 1.08, 'dollars')"))["calculations"]

    assert calculation["inputs"][-1] == "Assumed by the model, not from a source: 1.08"


def test_code_that_keeps_failing_costs_only_the_calculation(calculate):
    result = calculate({"code": "import pandas"})

    assert (result["status"], result["calculations"]) == ("partial", [])
    assert "The calculation failed" in result["report"]["markdown"]


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("while True: pass", "Timeout"),
        ("x = 'a' * 10**9\nprint(len(x))", "Memory"),
        ("print(open(PATH).read())", "Error"),
        ("from pathlib import Path\nprint(Path(PATH).read_text())", "Error"),
        ("import os\nprint(os.environ['PORTAL_DATA_DIR'])", "Error"),
        ("while True: print('more')", "Memory"),
        ("show('t', ['a'], [[1, 2]])", "one value for each column"),
    ],
)
async def test_the_sandbox_stops_code_that_runs_on_or_reaches_out(code, problem, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 0.5)
    (tmp_path / "private.txt").write_text("private words")

    execution = await sandbox.run_code(code, {"PATH": str(tmp_path / "private.txt")})

    assert problem.lower() in execution.error.lower()
    assert not execution.output


def test_a_figure_from_the_question_needs_no_passage(ask, model):
    figures = [{"name": "rate", "value": 0.13, "passage": None}]
    model.on("code", {"figures": figures, "code": "print(f\"Tax: {figures['rate'] * len(tables['sales.csv']):.0f}\")"})

    result = result_of(ask("What is a tax of $0.13 on each of the sales?", files={"sales.csv": CLEAN.encode()}))

    assert result["calculations"][0]["output"] == "Tax: 52"


def test_tables_of_the_same_name_are_all_given_to_the_code():
    def file(key, sales):
        content = Content(title="", text="", tables=[Table(name="", columns=["Sales"], rows=[[sales]])])
        return Source(key=key, kind="file", title="sales.csv", retrieved=date(2026, 1, 1), content=content)

    tables = tables_of(Dossier(Plan("", []), [file("a", 1), file("b", 2)]))

    assert {name: table.rows for name, table in tables.items()} == {"sales.csv": [[1]], "sales.csv (2)": [[2]]}


def test_the_coder_and_the_user_are_told_of_a_row_of_totals_in_a_table_that_is_used(ask, model):
    notes = b"Our sales.\n\n| Region | Sales |\n|---|---|\n| North | 4 |\n| South | 5 |\n| Total | 9 |\n"
    model.on("code", {"code": "print('Regions:', len(tables['notes.md']) - 1)"})

    query = ask("How many regions have sales?", files={"notes.md": notes})

    assert 'the row "Total" is a total' in model.prompts("code")[0]
    assert 'the row "Total" is a total' in query.notices[0]
