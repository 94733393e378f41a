"""Checks reports with planted errors, by the rules: python -m benchmarks.factcheck FOLDER [SEED]

FOLDER holds corpus/wiki.jsonl, with rows of {title, text}, and claims.jsonl, with rows of {claim, evidence, supported}.
A page is 25 paragraphs on different subjects, so that a sentence's passage has to be found.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from research.checks.rules import check_claim
from research.checks.tracing import Searchable, Tracer
from research.evidence.sources import Source
from research.reading.types import Content
from research.text.sentences import spans
from tests.doubles.portal import ROOT, Portal
from tests.doubles.search import Web

LINKS, SITES, PARAGRAPHS, SLOWEST = 40, 10, 25, 1.0
STYLES = {
    "inline links": ("{text} ([source]({url})).", ""),
    "numbered references": ("{text} [{n}].", "{n}. A page. {url}"),
    "footnotes": ("{text}.[^{n}]", "[^{n}]: A page, <{url}>."),
    "author and year": ("{text} (Writer{n}, 2020).", "- Writer{n}, A. (2020). A page. {url}"),
}
# Each is replaced by another of its kind from the same page, which a search of the whole page would find.
PLANTED = {
    "year": r"(?<=in )(?:1[89]|20)\d\d\b",
    "figure": r"(?<= )\d{2,3}(?= [a-z])",
    "date": r"(?<=\d )(?:January|March|April|June|July|October)(?= \d{4})",
    "name": r"(?<=by )[A-Z][a-z]+ [A-Z][a-z]+",
}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sentences_of(page, chance):
    """One as it stands, and one with each kind of error that the page allows."""
    whole = [page[a : b - 1] for a, b in spans(page, "en") if 60 < b - a < 300 and re.search(r"[a-z]{4}\.$", page[a:b])]
    yield "true", chance.choice(whole)
    for kind, pattern in PLANTED.items():
        text = chance.choice([one for one in whole if re.search(pattern, one)] or [""])
        if text and (others := sorted({other for other in re.findall(pattern, page) if other not in text})):
            yield kind, re.sub(pattern, chance.choice(others), text, count=1)


def planted(paragraphs, chance):
    flagged = defaultdict(list)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        webs = [stack.enter_context(Web(page_delay=SLOWEST, host=f"127.0.0.{n + 1}")) for n in range(SITES)]
        environment = Portal(folder, RESEARCH_ALLOW_PRIVATE="127.0.0.0/24").env
        subprocess.run([sys.executable, ROOT / "manage.py", "templates"], env=environment, capture_output=True)
        for style, (citing, entry) in STYLES.items():
            body, entries, kinds = [], [], []
            for n in range(1, LINKS + 1):
                web, page = webs[n % SITES], "\n\n".join(chance.sample(paragraphs, PARAGRAPHS))
                web.pages[f"/{n}"] = "Notes", page
                entries.append(entry.format(n=n, url=web.address(str(n))))
                for kind, text in sentences_of(page, chance):
                    body.append(citing.format(text=text, n=n, url=web.address(str(n))))
                    kinds.append(kind)
            (folder / "report.md").write_text("\n\n".join([*body, "## References", "\n".join(entries)]))
            command = [sys.executable, ROOT / "manage.py", "factcheck", folder / "report.md", "--json"]
            began, spent = time.monotonic(), sum(os.times()[2:4])
            result = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
            command_seconds, run_seconds = time.monotonic() - began, result["usage"]["seconds"]
            print(
                f"{style}: {len(kinds)} sentences, {LINKS} links; beyond the slowest page, "
                f"{run_seconds - SLOWEST:.1f} s for the run and {command_seconds - SLOWEST:.1f} s for the command; "
                f"{sum(os.times()[2:4]) - spent:.1f} s of CPU"
            )
            for kind, claim in zip(kinds, result["claims"], strict=True):
                flagged[kind].append(claim["verdict"] == "unsupported")
    for kind, found in flagged.items():
        print(f"{kind}: {sum(found)} of {len(found)} called unsupported")


def paraphrases(claims, paragraphs, chance):
    """What is lost by having to find the evidence in a long page, against being handed it."""
    flagged = defaultdict(list)
    for row in claims:
        page = chance.sample(paragraphs, PARAGRAPHS)
        page.insert(chance.randrange(PARAGRAPHS), row["evidence"])
        source = Source(key="page", title="Notes", content=Content(title="Notes", text="\n".join(page)))
        found = Tracer(row["claim"], {"page": Searchable(source, "en")}, "en").trace().finding
        given = check_claim(row["claim"], [row["evidence"]], "en")
        flagged[row["supported"]].append([finding.verdict == "unsupported" for finding in (found, given)])
    for is_supported, pairs in sorted(flagged.items()):
        found, given = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        label = "supported" if is_supported else "unsupported"
        print(f"{len(pairs)} labelled {label}: {found:.3f} called unsupported; {given:.3f} when handed the evidence")


def main(folder, seed="0"):
    chance = random.Random(seed)
    paragraphs = [row["text"] for row in rows(Path(folder, "corpus/wiki.jsonl")) if len(row["text"]) < 1500]
    planted(paragraphs, chance)
    paraphrases(chance.sample(rows(Path(folder, "claims.jsonl")), 500), paragraphs, chance)


if __name__ == "__main__":
    main(*sys.argv[1:])
