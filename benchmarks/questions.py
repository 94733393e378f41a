"""How often a report cites every page that its question needs.

    python benchmarks/questions.py FOLDER [--depth standard] [--limit N]

FOLDER holds questions*.jsonl, with `question`, `answers` and `support` on each line. A supporting page is one whose
address ends in an id from `support`. Each question is submitted and carried out as `manage.py research` does it, in a
scratch data folder, with the search and model that the environment configures. With a model this costs money.
"""

import argparse
import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from urllib.parse import urlsplit

import django

FIRST_CITED = 10


def open_portal(data_folder):
    os.environ.update(PORTAL_DATA_DIR=data_folder, DJANGO_SETTINGS_MODULE="portal.settings")
    # The questions must not end up in the history of a real database.
    os.environ["DATABASE_URL"] = ""
    django.setup()
    from portal.database import prepare_database

    prepare_database()


def research(question, depth):
    from research.flow.options import Options
    from research.runs.results import result_of
    from research.runs.submit import Submission, command_line_owner, submit
    from research.workers.inline import run_inline

    query = submit(Submission(command_line_owner(), question, Options(depth=depth), fresh=True, inline=True)).query
    run_inline(query.jobs.get())
    query.refresh_from_db()
    return result_of(query)


def is_page(source, row, key):
    """Translations of a page share its id, and differ in the folder before it."""
    ending = f"/{row['language']}/{key}" if "language" in row else f"/{key}"
    return urlsplit(source["url"] or "").path.endswith(ending)


def measure(row, result):
    read = [source for source in result["sources"] if source["status"] == "read"]
    cited = sorted((source for source in read if source["number"]), key=lambda source: source["number"])
    sentences = [claim["text"] for claim in result["claims"]]

    def supports(sources):
        return all(any(is_page(source, row, key) for source in sources) for key in row["support"])

    def answers(texts):
        return any(answer.casefold() in " ".join(texts).casefold() for answer in row["answers"])

    figures = {
        "every supporting page read": supports(read),
        f"every supporting page among the first {FIRST_CITED} cited": supports(cited[:FIRST_CITED]),
        "no report": result["report"] is None,
        "sentences": len(sentences),
        "sources cited": len(cited),
    }
    if row["answers"][0].casefold() not in ("yes", "no"):
        figures["answer in the first three sentences"] = answers(sentences[:3])
        figures["answer in the report"] = answers(sentences)
    return figures


def run_file(file, depth, limit):
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
    count = min(limit or len(rows), len(rows))
    figures = defaultdict(list)
    for row in (rows[place * len(rows) // count] for place in range(count)):
        for name, value in measure(row, research(row["question"], depth)).items():
            figures[name].append(value)
    print(f"{file.name}, {depth} depth")
    for name, values in figures.items():
        print(f"  {fmean(values):5.2f}  {name} ({len(values)} questions)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--depth", choices=["quick", "standard", "deep"], default="standard")
    parser.add_argument("--limit", type=int, help="questions from each file, spread evenly over it")
    options = parser.parse_args()
    files = sorted(options.folder.glob("questions*.jsonl"), key=lambda file: file.stem)
    if not files:
        parser.error(f"{options.folder} has no questions*.jsonl")
    with tempfile.TemporaryDirectory() as data_folder:
        open_portal(data_folder)
        for file in files:
            run_file(file, options.depth, options.limit)


if __name__ == "__main__":
    main()
