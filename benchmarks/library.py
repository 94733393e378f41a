"""How long a library takes to index, to search and to give a brief, as it grows.

python -m benchmarks.library DATA_FOLDER [--sizes 1000 2000 10000] [--meaning] [--postgresql]

Each file has about 2,400 characters from the `text` of the lines of DATA_FOLDER/corpus/wiki.jsonl. A third each are
text, PDF and Word, and four have a planted fact. Adding and asking are the real commands, start-up included.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import textwrap
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scratch import scratch_portal
from tests.doubles.files import make_docx, make_pdf
from tests.doubles.search import Web

LINES, WIDTH = 30, 85
PLANTED = {
    "How many turbines does the Marrow Bay station have?": (17, "The Marrow Bay station has 24 turbines in all."),
    "Where is Northfirth Energy based?": (88, "Northfirth Energy is based in Port Selwick, near the coast."),
    "When did the Gull Point wind farm open?": (141, "The Gull Point wind farm opened in 2011 after a delay."),
    "Who chairs the Selwick harbour board?": (199, "The county's engineer chairs the Selwick harbour board."),
}
TYPED = ["marrow bay station", "population of the city", "first world war", "university"]
# A process's peak memory starts at its parent's, so commands are started by one that is small.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL)
print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3], file=sys.stderr)"""


def lines_from(folder):
    with (folder / "corpus" / "wiki.jsonl").open(encoding="utf-8") as file:
        texts = (re.sub(r"[^ -~]|[\\<>&]", "", json.loads(line)["text"].replace("\n", " ")) for line in file)
        return list(islice((line for text in texts for line in textwrap.wrap(text, WIDTH)), 300_000))


def write_files(folder, numbers, lines):
    makers = {
        "txt": lambda page: " ".join(page).encode(),
        "pdf": make_pdf,
        "docx": lambda page: make_docx(" ".join(page)),
    }
    for number in numbers:
        start = random.Random(number).randrange(len(lines) - LINES)
        facts = [f"That is all. {fact}" for file, fact in PLANTED.values() if file == number]
        ending = list(makers)[number % 3]
        path = folder / f"box-{number // 100}" / f"file-{number}.{ending}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(makers[ending]([*lines[start : start + LINES], *facts]))


def command(*arguments):
    """Its output, seconds, seconds of CPU and peak megabytes. The memory is that of its largest process."""
    began = time.perf_counter()
    line = [sys.executable, "manage.py", *map(str, arguments), "--user", "reader"]
    done = subprocess.run([sys.executable, "-S", "-c", METER, *line], capture_output=True, check=True)
    user, system, kilobytes = map(float, done.stderr.split())
    return done.stdout, time.perf_counter() - began, user + system, kilobytes / 1024


def searches(client):
    """Milliseconds, and those of CPU in this process, for the library's page after each letter."""
    client.get("/library/", {"q": "start up"}, headers={"Host": "localhost"})
    for typed in (words[:length] for words in TYPED for length in range(1, len(words) + 1)):
        began, cpu = time.perf_counter(), time.process_time()
        assert client.get("/library/", {"q": typed}, headers={"Host": "localhost"}).status_code == 200
        yield 1000 * (time.perf_counter() - began), 1000 * (time.process_time() - cpu)


def measure(client):
    for name, times in zip(("", " of CPU"), zip(*searches(client), strict=True), strict=True):
        print(f"  A search: a median of {statistics.median(times):.0f} ms{name}, and {max(times):.0f} at most")
    runs = [command("research", question, "--library", "--no-model", "--fresh", "--json") for question in PLANTED]
    seconds, cpu, memory = (statistics.median(run[place] for run in runs) for place in (1, 2, 3))
    cited = [json.loads(run[0])["sources"][0]["title"] for run in runs]
    right = sum(f"file-{file}." in title for title, (file, _) in zip(cited, PLANTED.values(), strict=True))
    print(f"  A brief: {seconds:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB; the right file first in {right} of 4")


def main(given):
    lines = lines_from(given.folder)
    with scratch_portal(Web(), postgresql=given.postgresql):
        from django.contrib.auth.models import User
        from django.test import Client

        if given.meaning:
            del os.environ["RESEARCH_EMBEDDING_MODEL"]
        client, before = Client(), 0
        client.force_login(User.objects.create_user("reader"))
        for size in given.sizes:
            with TemporaryDirectory() as folder:
                write_files(Path(folder), range(before, size), lines)
                _, seconds, cpu, memory = command("library", "--add", folder)
            print(f"{size} files\n  Adding {size - before}: {seconds:.0f} s, {cpu:.0f} s of CPU, {memory:.0f} MB")
            assert not command("library", "--failed")[0]
            if given.meaning:
                print("  Their meaning: {1:.0f} s, {2:.0f} s of CPU".format(*command("library", "--index")))
            measure(client)
            before = size


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 2000, 10_000])
    parser.add_argument("--meaning", action="store_true")
    parser.add_argument("--postgresql", action="store_true")
    main(parser.parse_args())
