"""Agreements by questions as a grid: what its cells quote without a model, what a model is sent, and its speed.

    python -m benchmarks.grid FOLDER [quotes] [calls] [path] [page] [--half tuned] [--wording 2]

FOLDER holds contracts/ and contracts.jsonl, as for benchmarks.clauses, whose blind half and wordings these are too.
A cell counts when more than half of one of its labelled clauses is in its quotes. The model is scripted to answer
each labelled cell with 18 words, so its figures say what a grid costs, and nothing of how well models answer.
"""

import argparse
import asyncio
import json
import re
import resource
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks import paced
from benchmarks.clauses import WORDINGS, share_quoted
from tests.doubles.analyst import Analyst, passages
from tests.doubles.browser import chromium, create_first_account
from tests.doubles.model import ModelServer
from tests.doubles.portal import Portal, free_port

ROWS = 200
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def run_grid(portal, files, columns, *more):
    arguments = [*(f"--docs={file}" for file in files), *(f"--column={column}" for column in columns)]
    done = portal.manage("research", "Review these agreements", *arguments, "--json", *more, timeout=900)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cpu_of(portal):
    return sum(sum(process.cpu_times()[:4]) for process in portal.processes())


def quotes(files, columns, labels, blind, scratch):
    began, cpu = time.monotonic(), cpu_seconds()
    grid = run_grid(Portal(scratch / "quotes", RESEARCH_EMBEDDING_MODEL=""), files, columns.values())["grid"]
    seconds, cpu = time.monotonic() - began, cpu_seconds() - cpu
    print(f"No model, {len(files)} by {len(columns)}: {seconds:.0f} s, {cpu:.0f} s of CPU")
    for half in ("tuned", "blind"):
        cells = [
            (cell, clauses)
            for row in grid["rows"]
            for question, cell in zip(columns, row["cells"], strict=True)
            if (clauses := labels.get((row["title"], question))) and (row["title"] in blind) == (half == "blind")
        ]
        if cells:
            cited = [(" ".join(one["quote"] for one in cell["citations"]), clauses) for cell, clauses in cells]
            shown = [(cell["text"], clauses) for cell, clauses in cells]
            print(f"  {half} half, {len(cells)} cells: quoted {hits(cited):.2f}, in the cell's text {hits(shown):.2f}")


def hits(texts):
    return fmean(any(share_quoted(clause, text) > 0.5 for clause in clauses) for text, clauses in texts)


@contextmanager
def lawyer(columns, labels):
    def answer(number, clauses, shown):
        clause = max(clauses or [""], key=len)
        ids = [max(shown, key=lambda id: share_quoted(clause, shown[id]))] if clause else []
        return {"column": number, "answer": clause and "Yes: " + " ".join(clause.split()[:17]), "passages": ids}

    @cache
    def row(prompt):
        name = re.search(r"^Source: (?:\d+ )?(\S+)", prompt, re.MULTILINE)[1]
        found = [labels.get((name, question)) for question in columns]
        return {"cells": [answer(number, one, passages(prompt)) for number, one in enumerate(found, 1)]}

    analyst = Analyst()
    analyst.on("cells", row)
    with ModelServer(analyst) as server:
        settings = {"OPENAI_BASE_URL": server.base_url, "OPENAI_API_KEY": "sk-x", "RESEARCH_MODEL": "gpt-5.4-mini"}
        yield analyst, server, settings | {"RESEARCH_CONTEXT_TOKENS": 32_000}


def calls(files, columns, labels, blind, scratch):
    with lawyer(columns, labels) as (analyst, server, settings):
        usage = run_grid(Portal(scratch / "calls", **settings), files, columns.values())["usage"]
        size = sum(len(server.tokens(file.read_text(encoding="utf-8"))) for file in files)
    ratio = (usage["prompt_tokens"] + usage["completion_tokens"]) / size
    tasks = {task: len(analyst.prompts(task)) for task, _ in analyst.asked}
    print(f"A model, {len(files)} by {len(columns)}: calls {tasks}, {ratio:.2f} of the files' {size:,} tokens")
    print(f"  ${usage['cost_usd']:.2f} at gpt-5.4-mini's prices")


@contextmanager
def pacing(analyst):
    """The analyst's replies, with the delays of benchmarks.speed."""
    services, loop = paced.Services(free_port()), asyncio.new_event_loop()
    services.writer = analyst
    loop.run_until_complete(asyncio.start_server(services.serve, "127.0.0.1", services.port, backlog=1024))
    Thread(target=loop.run_forever, daemon=True).start()
    yield services
    loop.call_soon_threadsafe(loop.stop)


def path(files, columns, labels, blind, scratch):
    """The path is the slowest row and then the quickest judge, as if all the rows began at once."""

    def once():
        began, cpu, services.calls = time.monotonic(), cpu_of(portal), []
        id = portal.api("queries", token, asked)["id"]
        events = Request(f"{portal.url}/api/v1/queries/{id}/events", headers={"Authorization": f"Bearer {token}"})
        with build_opener(ProxyHandler({})).open(events) as stream:
            stream.read()
        seconds, cpu = time.monotonic() - began, cpu_of(portal) - cpu
        assert portal.api(f"queries/{id}", token)["status"] == "done"
        rows, judges = ([delay for name, delay in services.calls if name == task] for task in ("cells", "judge"))
        assert len(rows) == len(files)
        return seconds, cpu, max(rows) + min(judges)

    asked = {"question": "Review these agreements", "columns": list(columns.values()), "library": True, "fresh": True}
    with lawyer(columns, labels) as (analyst, _, settings), pacing(analyst) as services:
        settings["OPENAI_BASE_URL"] = f"http://127.0.0.1:{services.port}/v1"
        with Portal(scratch / "path", **settings) as portal:
            portal.manage("createsuperuser", "--noinput", "--username=owner", "--email=", check=True)
            portal.manage("library", "--user=owner", *(f"--add={file}" for file in files), check=True)
            token = portal.manage("token", "owner", check=True).stdout.strip()
            seconds, cpu, waits = map(median, zip(*[once() for _ in range(4)][1:], strict=True))
    print(f"{len(files)} by {len(columns)}: {seconds:.1f} s and {cpu:.1f} s of CPU")
    print(f"  {seconds / waits:.2f} of the {waits:.1f} s of delays on its longest path")


def page(files, columns, labels, blind, scratch):
    (folder := scratch / "files").mkdir()
    for number in range(ROWS):
        file = files[number % len(files)]
        (folder / f"{number} {file.name}").write_bytes(file.read_bytes() + f"\n\nCopy {number}.".encode())
    with (
        lawyer(columns, labels) as (_, _, settings),
        Portal(scratch / "page", **settings) as portal,
        chromium() as browser,
    ):
        (tab := browser.new_page()).set_default_timeout(300_000)
        create_first_account(tab, portal.setup_link)
        result, times = run_grid(portal, [folder], columns.values(), "--user=owner"), []
        for _ in range(4):
            tab.goto("about:blank")
            tools, cpu = tab.context.new_cdp_session(tab), cpu_of(portal)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            tab.goto(f"{portal.url}/queries/{result['id']}/")
            tab.wait_for_selector("[role=grid]")
            seconds = tab.evaluate(PAINTED) / 1000
            metrics = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
            times.append((seconds, cpu_of(portal) - cpu, metrics["TaskDuration"]))
    print(f"{ROWS} by {len(columns)}, until it is painted:")
    for name, figures in (("At first", times[0]), ("Then", map(median, zip(*times[1:], strict=True)))):
        print("  {}: {:.2f} s; {:.2f} s of the portal's CPU, and {:.2f} s of the page's".format(name, *figures))


def main():
    parts = {part.__name__: part for part in (quotes, calls, path, page)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    parser.add_argument("--half", choices=["tuned"], help="Leaves the blind half out.")
    parser.add_argument("--wording", type=int, choices=[0, 1, 2], default=0, help="0 is the set's own")
    given = parser.parse_args()
    rows = list(map(json.loads, (given.folder / "contracts.jsonl").read_text(encoding="utf-8").strip().split("\n")))
    labels = {(row["file"], row["question"]): [one for one in row["clauses"] if one.strip()] for row in rows}
    columns = {question: [question, *WORDINGS[question]][given.wording] for _, question in labels}
    names = sorted({name for name, _ in labels})
    files = [given.folder / "contracts" / name for name in names[:: 2 if given.half else 1]]
    with TemporaryDirectory() as scratch:
        for name in given.parts:
            parts[name](files, columns, labels, names[1::2], Path(scratch))


if __name__ == "__main__":
    main()
