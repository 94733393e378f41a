"""Measures the sentence check on sentences that people labelled: python -m benchmarks.claims FOLDER

FOLDER holds claims.jsonl, with rows of {id, set, claim, evidence, supported}.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

from research.checks.rules import check_claim
from research.citing.citations import parse_blocks
from research.evidence.sources import Passage
from research.report.report import sentences_in
from research.text.languages import detect

MANAGE = Path(__file__).parent.parent / "manage.py"
# Independent of the product's own reading, so that what that overlooks is changed too. Only a list's "4." is left.
NUMBER = re.compile(r"(?<![\w\[.,])(?!^\d+\. )\d+(?:[.,]\d+)*")


def load(folder):
    return [json.loads(line) for line in (folder / "claims.jsonl").read_text(encoding="utf-8").splitlines()]


def half(row):
    return "other half" if zlib.crc32(row["id"].encode()) % 2 else "tuning half"


def by_rules(rows):
    """Each row's verdict, and whether it is final."""
    findings = (check_claim(row["claim"], [row["evidence"]], detect(row["claim"])) for row in rows)
    return [(finding.verdict, finding.final) for finding in findings]


def by_command(rows):
    """The same from `verify`, with whichever model is configured. It does not say which verdicts are final."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "claims.jsonl")
        lines = (json.dumps({key: row[key] for key in ("id", "claim", "evidence")}) for row in rows)
        file.write_text("\n".join(lines))
        output = subprocess.run([sys.executable, MANAGE, "verify", file], check=True, stdout=subprocess.PIPE).stdout
    verdicts = {result["id"]: result["verdict"] for result in map(json.loads, output.splitlines())}
    return [(verdicts[row["id"]], None) for row in rows]


def with_changed_figure(row, seed):
    """One number of the claim gets another digit, moves by a few, or is doubled or multiplied by ten."""
    chance = random.Random(f"{seed} {row['id']}")
    number = chance.choice(list(NUMBER.finditer(row["claim"])))
    old = number[0]
    place = chance.choice([index for index, digit in enumerate(old) if digit.isdigit()])
    digit = chance.choice([digit for digit in "0123456789"[place == 0 :] if digit != old[place]])
    changes = [old[:place] + digit + old[place + 1 :]]
    if old.isdigit():
        changes += [str(int(old) + chance.randint(1, 9)), str(int(old) * chance.choice([2, 10]) or 1)]
    new = chance.choice(changes)
    claim = row["claim"][: number.start()] + new + row["claim"][number.end() :]
    novel = new not in NUMBER.findall(row["evidence"])
    return row | {"id": f"{row['id']}-{seed}", "claim": claim, "novel": novel}


def share(results, test):
    return f"{sum(map(test, results)) / len(results):.3f}" if results else "-"


def flagged(result):
    return result[0] == "unsupported"


def line(name, rows, results, changed):
    good = [results[row["id"]] for row in rows if row["supported"]]
    bad = [results[row["id"]] for row in rows if not row["supported"]]
    final = share(good, lambda result: flagged(result) and result[1]) if good[0][1] is not None else "-"
    cells = [
        f"{len(bad)} / {len(good)} / {len(changed)}",
        share(bad, flagged),
        share(good, flagged),
        final,
        share(bad, lambda result: result[0] == "supported"),
        share([results[row["id"]] for row in changed], flagged),
    ]
    return f"| {name} | {' | '.join(cells)} |"


def report_seconds(rows):
    """CPU time to parse and check 3,000 words, each sentence citing two passages of about 1,000 characters."""
    pages = [row for row in rows if len(row["evidence"]) > 2000]
    passages, sentences = {}, []
    while sum(len(sentence.split()) - 2 for sentence in sentences) < 3000:
        row = pages[len(sentences)]
        for start in (0, 1000):
            passages[f"p{len(passages) + 1}"] = Passage(row["id"], start, start + 1000, row["evidence"][start:][:1000])
        sentences.append(f"{row['claim']} [p{len(passages) - 1}, p{len(passages)}]")
    detect("Workers have loaded the detector before a run begins.")
    began = time.process_time()
    for sentence in sentences_in(parse_blocks("\n\n".join(sentences), passages, "en")):
        check_claim(sentence.text, [citation.quote for citation in sentence.citations], "en")
    return time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verify", action="store_true", help="ask `manage.py verify`, and so the configured model")
    options = parser.parse_args()
    rows = load(options.folder)
    seconds = report_seconds(rows)
    numeric = [row for row in rows if row["supported"] and NUMBER.search(row["claim"])]
    changed = [with_changed_figure(row, seed) | {"half": half(row)} for row in numeric for seed in range(10)]
    rows = [row | {"half": half(row)} for row in rows]
    verdicts = by_command if options.verify else by_rules
    results = dict(zip((row["id"] for row in rows + changed), verdicts(rows + changed), strict=True))

    print("| Rows | Unsupported / supported / changed | Caught | False alarms | Final false alarms ", end="")
    print("| Called supported | Changed figure caught |\n" + "|---" * 7 + "|")
    print(line("all", rows, results, changed))
    for key in ("set", "half"):
        for name in sorted({row[key] for row in rows}):
            print(line(name, [r for r in rows if r[key] == name], results, [r for r in changed if r[key] == name]))
    novel = share([results[row["id"]] for row in changed if row["novel"]], flagged)
    print(f"\nChanged figure caught, where the new digits are nowhere in the evidence: {novel}")
    print(f"Rules on a report of 3,000 words: {seconds:.2f} s of CPU")


if __name__ == "__main__":
    main()
