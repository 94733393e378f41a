"""How often a brief, made without a model, quotes the clause that people labelled as a question's answer.

    python -m benchmarks.clauses FOLDER [--half blind] [--wording 2]

FOLDER holds contracts/ and contracts.jsonl, with `file`, `question` and `clauses` on each line. A question counts when
more than half of one of its clauses is in the first 2,400 characters that the brief cites, each passage counted once.
Questions on which an agreement is silent are left out. Nothing was tuned on the blind half, or on wording 2.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.questions import open_portal

QUOTED = 2400
# Two more ways to ask each question, written by a model.
WORDINGS = json.loads(Path(__file__).with_name("clause_questions.json").read_text(encoding="utf-8"))


def research(question, file):
    from research.flow.options import Options
    from research.library.documents import uploads_from
    from research.runs.results import result_of
    from research.runs.submit import Submission, command_line_owner, submit
    from research.workers.inline import run_inline

    options, uploads = Options(no_model=True), uploads_from([file])
    query = submit(Submission(command_line_owner(), question, options, uploads=uploads, fresh=True, inline=True)).query
    run_inline(query.jobs.get())
    query.refresh_from_db()
    return result_of(query)


def share_quoted(clause, quotes):
    """By runs of three words, so that the same words elsewhere count for little."""
    words, text = clause.split(), " ".join(quotes.split())
    return fmean(" ".join(words[at : at + 3]) in text for at in range(max(len(words) - 2, 1)))


def measure(row, result):
    cited = dict.fromkeys(citation["quote"] for claim in result["claims"] for citation in claim["citations"])
    quotes, clauses = " ".join(cited)[:QUOTED], [clause for clause in row["clauses"] if clause.strip()]
    return {
        "a labelled clause is quoted": any(share_quoted(clause, quotes) > 0.5 for clause in clauses),
        "the longest one is quoted whole": share_quoted(max(clauses, key=len), quotes) > 0.9,
        "no brief": result["report"] is None,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tuned", "blind"], default="blind")
    parser.add_argument("--wording", type=int, choices=[0, 1, 2], default=0, help="0 is the set's own")
    given = parser.parse_args()
    rows = list(map(json.loads, (given.folder / "contracts.jsonl").read_text(encoding="utf-8").strip().split("\n")))
    files = sorted({row["file"] for row in rows})[given.half == "blind" :: 2]
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as data_folder:
        open_portal(data_folder)
        for row in (row for row in rows if row["file"] in files and row["clauses"]):
            question = [row["question"], *WORDINGS.get(row["question"], [])][given.wording]
            for name, value in measure(row, research(question, given.folder / "contracts" / row["file"])).items():
                figures[name].append(value)
    for name, values in figures.items():
        print(f"{fmean(values):5.2f}  {name} ({len(values)} questions)")


if __name__ == "__main__":
    main()
