"""Deertrail and gpt-researcher in turn, against the same paced doubles.

unshare -rn sh -c 'ip link set lo up; python -m benchmarks.speed --peer SCRATCH/bin/python'

The peer's environment is made with `python3.12 -m venv SCRATCH; SCRATCH/bin/pip install gpt-researcher==0.16.1`. It
tries to reach the internet, so run this in a network namespace that has only loopback. Without --peer, only we are
measured.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks import paced
from tests.doubles.portal import Portal, free_port

MANY, SINGLES, ROUNDS = 50, 3, 5
CASES = itertools.count(1)
fetch = build_opener(ProxyHandler({})).open


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", type=Path, help="The Python of an environment with gpt-researcher.")
    parser.add_argument("--depths", action="store_true", help="Also one standard and one deep run.")
    parser.add_argument("--filing", type=Path, help="Also sweep this long PDF.")
    given = parser.parse_args()
    with doubles() as url:
        with deertrail(url) as (portal, run):
            time.sleep(2)
            print(f"Idle, with the defaults: {megabytes(portal.processes()):.0f} MB")
            if given.filing:
                sweep(url, portal, run, given.filing)
        with ExitStack() as stack:
            room = {"RESEARCH_WORKERS": MANY, "RESEARCH_USER_CONCURRENCY": MANY, "RESEARCH_USER_DAILY_RUNS": 1000}
            portal, run = stack.enter_context(deertrail(url, **room))
            products = {"Deertrail": (run, portal.processes)}
            if given.peer:
                process, theirs = stack.enter_context(peer(url, given.peer))
                products["gpt-researcher"] = (theirs, lambda: [process])
            compare(url, products)
            for depth in ("standard", "deep") if given.depths else ():
                show(f"Deertrail, {depth}", run(questions(1), depth), stats(url))


def compare(url, products):
    """The products take turns, since a virtual machine's speed changes from one minute to the next."""
    ones = [alone(name, url, run) for name, (run, _) in products.items()]
    rounds = [[together(name, url, *product) for name, product in products.items()] for _ in range(ROUNDS)]
    (one, counts), path = ones[0], longest_path(ones[0][1]["delays"])
    print(f"One run against the delays on its longest path ({path:.2f} s): {one / path:.2f}")
    print(f"{MANY} at once against one: {spread(ours[0] / one for ours, *_ in rounds)}")
    for theirs, their_counts in ones[1:]:
        tokens = counts["prompt_tokens"] / their_counts["prompt_tokens"]
        many, cpu = (spread(ours[figure] / other[figure] for ours, other in rounds) for figure in (0, 1))
        print(f"Against the peer: one run {one / theirs:.2f}, prompt tokens {tokens:.2f}")
        print(f"  {MANY} at once {many}, their CPU {cpu}")


def alone(name, url, run):
    show(f"{name}, first run", run(questions(1)), stats(url))
    singles = [(run(questions(1)), stats(url)) for _ in range(SINGLES)]
    one = statistics.median(seconds for seconds, _ in singles)
    show(f"{name}, median of {SINGLES} runs", one, singles[-1][1])
    return one, singles[-1][1]


def together(name, url, run, processes):
    before = cpu_seconds(processes())
    with peak_memory(processes) as peak:
        many = run(questions(MANY))
    show(f"{name}, {MANY} at once", many, stats(url))
    cpu = cpu_seconds(processes()) - before
    print(f"  {max(peak):.0f} MB at most, {cpu:.1f} s of CPU")
    return many, cpu


def spread(figures):
    figures = sorted(figures)
    return f"{statistics.median(figures):.2f} ({figures[0]:.2f} to {figures[-1]:.2f})"


def sweep(url, portal, run, filing):
    """At standard depth. The first run also parses the file, so it is shown apart."""
    portal.manage("library", "--user=benchmark", f"--add={filing}", check=True)
    first, *later = [(run(questions(1), "standard", library=True), stats(url)) for _ in range(1 + SINGLES)]
    seconds, counts = statistics.median(seconds for seconds, _ in later), later[-1][1]
    of = by_task(counts["delays"])
    assert "sweep" in of, "This file is too short to be swept."
    # The slowest call of each stage, and the quickest judge, once for a section and once for the summary.
    path = 2 * min(of.pop("judge")) + sum(map(max, of.values()))
    show("A filing, with its parsing", *first)
    show(f"A filing, median of {SINGLES} sweeps", seconds, counts)
    print(f"  against the delays on its longest path ({path:.2f} s): {seconds / path:.2f}")


def questions(count):
    return [paced.question(next(CASES)) for _ in range(count)]


def stats(url):
    with fetch(f"{url}/stats") as response:
        return json.load(response)


def show(title, seconds, counts):
    figures = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if name != "delays")
    print(f"{title}: {seconds:.2f} s; {figures}", flush=True)


def by_task(delays):
    return {task: [seconds for name, seconds in delays if name == task] for task, _ in delays}


def longest_path(delays):
    """The plan, a search, a page, the slowest writer and the quickest judge, so never more than the true sum."""
    of = by_task(delays)
    return (
        of["plan"][0]
        + paced.SEARCH_SECONDS
        + paced.PAGE_SECONDS
        + max(of["section"] + of["summary"])
        + min(of["judge"])
    )


@contextmanager
def doubles():
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.paced", str(port)], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def settings_for(url):
    return {
        "OPENAI_API_KEY": "benchmark",
        "OPENAI_BASE_URL": f"{url}/v1",
        "RESEARCH_MODEL": "gpt-5.4-mini",
        "RESEARCH_SEARCH": "searxng",
        "SEARXNG_URL": url,
        "RESEARCH_ALLOW_PRIVATE": "127.0.0.0/24",
    }


@contextmanager
def deertrail(url, **extra):
    """Runs go in by the API, and are followed by their event streams, as a page would."""
    with tempfile.TemporaryDirectory() as folder, Portal(folder, **settings_for(url), **extra) as portal:
        portal.manage("createsuperuser", "--noinput", "--username", "benchmark", "--email", "", check=True)
        token = portal.manage("token", "benchmark", check=True).stdout.strip()

        def follow(question, options):
            id = portal.api("queries", token, {"question": question, "fresh": True, **options})["id"]
            with fetch(
                Request(f"{portal.url}/api/v1/queries/{id}/events", headers={"Authorization": f"Bearer {token}"})
            ) as events:
                events.read()
            return id

        def run(asked, depth="quick", **options):
            began = time.monotonic()
            with ThreadPoolExecutor(len(asked)) as pool:
                ids = list(pool.map(follow, asked, itertools.repeat({"depth": depth, **options})))
            seconds = time.monotonic() - began
            for result in (portal.api(f"queries/{id}", token) for id in ids):
                unread = [source["reason"] for source in result["sources"] if source["status"] != "read"]
                assert (result["status"], unread) == ("done", []), (result["error"], unread)
                # A file may have pictures that were not read.
                assert options.get("library") or not result["notices"], result["notices"]
            return seconds

        yield portal, run


@contextmanager
def peer(url, python):
    tokenizers = next(python.parents[1].glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
    environment = os.environ | {
        "OPENAI_API_KEY": "benchmark",
        "OPENAI_BASE_URL": f"{url}/v1",
        "RETRIEVER": "searx",
        "SEARX_URL": url,
        "ALLOW_PRIVATE_URLS": "true",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "HF_HUB_OFFLINE": "1",
        "DO_NOT_TRACK": "1",
        "TIKTOKEN_CACHE_DIR": str(tokenizers),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    script = Path(__file__).with_name("peer.py")
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([python, "-P", script], cwd=folder, env=environment, **pipes) as process,
    ):

        def run(asked):
            print(json.dumps(asked), file=process.stdin, flush=True)
            return next(float(line.split()[1]) for line in process.stdout if line.startswith("SECONDS "))

        yield psutil.Process(process.pid), run


@contextmanager
def peak_memory(processes):
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(1):
            with suppress(psutil.NoSuchProcess):
                samples.append(megabytes(processes()))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def megabytes(processes):
    """PSS, which counts shared memory once."""
    return sum(process.memory_full_info().pss for process in processes) / 10**6


def cpu_seconds(processes):
    """With that of children that have ended, which their parents take over."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


if __name__ == "__main__":
    main()
