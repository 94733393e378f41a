"""Tries each limit just under and just over, through the real commands, with their memory and CPU time capped.

python -m benchmarks.limits [WORD]    only the cases whose name has this word. It needs `prlimit`.
"""

import gzip
import os
import sys
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZipFile

import psutil

from benchmarks.inputs import FACT, book, orders, prose
from benchmarks.scratch import scratch_portal
from tests.doubles.analyst import id_of
from tests.doubles.files import make_xlsx, make_zip
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.portal import ROOT
from tests.doubles.search import Web
from tests.doubles.server import Response

MB = 2**20
CAPS = ["prlimit", f"--data={2048 * MB}", "--cpu=300"]
REVENUE = """
rows = sql('SELECT "Region", sum("Revenue") AS revenue, count(*) AS n FROM "orders.csv" GROUP BY "Region"')
print("Rows in all:", sum(row["n"] for row in rows))
show("Revenue by region", ["Region", "revenue"], rows)
"""


def research(*more, question=QUESTION):
    return ["research", question, "--depth", "quick", "--fresh", *more]


class Cases:
    """Each takes 0 for input at the limit or 1 for input just over it, and returns a command's arguments."""

    def __init__(self, folder, web, model):
        self.folder, self.web, self.model = Path(folder), web, model

    def on_file(self, name, data):
        (self.folder / name).write_bytes(data)
        return research("--docs", self.folder / name)

    def question(self, over):
        return research(question=f"{QUESTION} {prose(11_000)}"[: 9_999 + over] + "?")

    def page_size(self, over):
        paragraphs = prose(9 * MB).replace("\n\n", "</p><p>")
        page = f"<html><body><article><p>{paragraphs}</p></article></body></html>".ljust(10 * MB + over)
        packed = Response(
            gzip.compress(page.encode(), 1), content_type="text/html", headers={"Content-Encoding": "gzip"}
        )
        return ["read", self.web.add("/large", packed)]

    def redirects(self, over):
        for hop in range(1, 7):
            self.web.add(f"/{hop}", Response(status=302, headers={"Location": f"/{hop - 1 or 'station'}"}))
        return ["read", self.web.address(f"/{5 + over}")]

    def page_time(self, over):
        self.web.pages["/slow"], self.web.delays["/slow"] = ("Slow", FACT), 13 + 3 * over
        return ["read", self.web.address("/slow")]

    def text_size(self, over):
        return self.on_file("notes.txt", prose(50 * MB + over).encode())

    def csv_size(self, over):
        return self.on_file("orders.csv", orders(50 * MB + over).encode())

    def csv_sums(self, over):
        self.model.on("code", {"title": "Revenue", "code": REVENUE})
        self.model.on("summary", lambda prompt: f"Here is the revenue by region [{id_of(prompt, 'Rows in all')}].")
        return [*self.csv_size(over), "--depth", "standard"]

    def unpacked_size(self, over):
        with ZipFile(BytesIO(make_xlsx({"Notes": [[FACT]]}))) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        parts["xl/worksheets/sheet1.xml"] += b" " * (200 * MB + over - sum(map(len, parts.values())))
        return self.on_file("padded.xlsx", make_zip(parts))

    def pdf_pages(self, over):
        return self.on_file("book.pdf", book(2000 + over))

    def files(self, over):
        (folder := self.folder / "many").mkdir(exist_ok=True)
        for number in range(200 + over):
            (folder / f"{number}.txt").write_text(prose(20_000, seed=number))
        return research("--docs", folder)

    def calculating(self, code):
        self.model.on("code", {"code": code})
        return [*self.on_file("few.csv", orders(1000).encode()), "--depth", "standard"]

    def sandbox_time(self, over):
        # The limit is on CPU time, which the code cannot read, so only an endless loop is sure to pass it.
        loop = f"while {bool(over)} or time.monotonic() < end:\n    pass"
        return self.calculating(f"import time\nend = time.monotonic() + 4.5\n{loop}\nprint('finished')")

    def sandbox_memory(self, over):
        return self.calculating(f"held = ['x' * 2**20 for _ in range({230 + 30 * over})]\nprint('finished')")


# What a refusal must say, and what input at the limit must not.
REFUSALS = {
    "question": "limit is 10,000",
    "page_size": "limit of 10 MB",
    "redirects": "limit of 5 times",
    "page_time": "limit of 15 seconds",
    "text_size": "limit of 50 MB",
    "csv_size": "limit of 50 MB",
    "csv_sums": "limit of 50 MB",
    "unpacked_size": "limit of 200 MB",
    "pdf_pages": "limit is 2,000",
    "files": "more than 200 files",
    "sandbox_time": "time limit exceeded",
    "sandbox_memory": "memory limit exceeded",
}


def attempt(arguments):
    """The exit status, all output, and the CPU seconds and peak memory of the command with its children."""
    with TemporaryFile("w+") as output:
        command = psutil.Popen([*CAPS, sys.executable, ROOT / "manage.py", *arguments], stdout=output, stderr=output)
        peak, before = 0, sum(os.times()[2:4])
        # Sampled, since the peak that the system keeps for a child starts from that of its parent.
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                # Until a child has started its own program, it shows its parent's memory.
                children = [one for one in command.children(recursive=True) if one.cmdline() != command.cmdline()]
                peak = max(peak, sum(one.memory_info().rss for one in [command, *children]))
            time.sleep(0.1)
        output.seek(0)
        return command.returncode, " ".join(output.read().split()), sum(os.times()[2:4]) - before, peak


def main():
    web, faults = Web(dict(PAGES)), 0
    with scratch_portal(web) as (server, _), TemporaryDirectory() as folder:
        cases = Cases(folder, web, server.answer)
        for name in (name for name in REFUSALS if "".join(sys.argv[1:]) in name):
            for over in (0, 1):
                cases.model.scripts.clear()
                arguments, began = getattr(cases, name)(over), time.monotonic()
                status, said, cpu, peak = attempt(arguments)
                refused = REFUSALS[name] in said
                right = refused if over else not (refused or status or "Partial report" in said)
                right &= name != "csv_sums" or bool(over) or "Rows in all: 1" in said
                faults += not right
                cost = f"{time.monotonic() - began:4.0f} s,{cpu:6.1f} s of CPU,{peak // MB:5} MB"
                verdict = "right" if right else f"WRONG: {said[-400:]}"
                print(f"{name:15}{'over' if over else 'at':5}{cost}  {verdict}", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
