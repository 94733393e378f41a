"""How often a report cites every page that its question needs.

    python benchmarks/questions.py FOLDER [--depth standard] [--limit N]

FOLDER holds questions*.jsonl, with `question`, `answers` and `support` on each line. A supporting page is one whose
address ends in an id from `support`. Each question runs through `manage.py research` with the search and model that
the environment configures, so with a model this costs money.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from urllib.parse import urlsplit

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
FIRST_CITED = 10


def research(question, depth, data_folder):
    command = [sys.executable, MANAGE, "research", "--json", "--fresh", "--depth", depth, "--", question]
    environment = os.environ | {"PORTAL_DATA_DIR": data_folder}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if not done.stdout.strip():
        sys.exit(f"manage.py research gave no result:\n{done.stderr}")
    return json.loads(done.stdout)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--depth", choices=["quick", "standard", "deep"], default="standard")
    parser.add_argument("--limit", type=int, help="questions from each file, spread evenly over it")
    options = parser.parse_args()
    files = sorted(options.folder.glob("questions*.jsonl"), key=lambda file: file.stem)
    if not files:
        parser.error(f"{options.folder} has no questions*.jsonl")
    for file in files:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
        count = min(options.limit or len(rows), len(rows))
        figures = defaultdict(list)
        with tempfile.TemporaryDirectory() as data_folder:
            for row in (rows[place * len(rows) // count] for place in range(count)):
                for name, value in measure(row, research(row["question"], options.depth, data_folder)).items():
                    figures[name].append(value)
        print(f"{file.name}, {options.depth} depth")
        for name, values in figures.items():
            print(f"  {fmean(values):5.2f}  {name} ({len(values)} questions)", flush=True)


if __name__ == "__main__":
    main()
