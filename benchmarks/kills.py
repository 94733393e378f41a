"""Kills workers and PostgreSQL during every kind of work, and compares each piece with one that was left alone.

    python -m benchmarks.kills [--postgresql] [--kills 100] [--seed 5] [--tally FILE]

After every 50 kills all work is left to finish, and the counts are added to those in FILE, so runs of this add up.
"""

import argparse
import json
import os
import random
import re
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from django.db import DatabaseError, connection

from benchmarks.scratch import scratch_portal
from tests.doubles.embeddings import vector
from tests.doubles.model import ModelServer
from tests.doubles.pages import PAGES
from tests.doubles.portal import wait_until
from tests.doubles.postgresql import PostgreSQL
from tests.doubles.search import Web
from tests.doubles.server import Response

PART = 50
PATIENCE_SECONDS = 400


class Models(ModelServer):
    """Also embeds, and notes a library's file that is sent although its vectors are stored."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.embedded_again = []

    def respond(self, request):
        if request.path != "/v1/embeddings":
            return super().respond(request)
        from research.models import Vectors

        texts = request.json()["input"]
        names = [f"{batch}-{number}.txt" for number, batch in re.findall(r"Valve (\d) of (\w+)", " ".join(texts))]
        with suppress(DatabaseError):
            stored = Vectors.objects.filter(document__name__in=names)
            self.embedded_again += stored.values_list("document__name", flat=True)
        connection.close()
        time.sleep(self.delay)
        return Response({"data": [{"index": place, "embedding": vector(text)} for place, text in enumerate(texts)]})


class Havoc:
    def __init__(self, machines, database, works, seed):
        self.machines, self.database, self.works = machines, database, works
        self.chance, self.counts, self.aims = random.Random(seed), Counter(), Counter()
        self.expected, self.in_hand = {}, set()

    def tend(self, go_on=True):
        """Checks the work that has ended, and starts the next piece."""
        for kind, work in self.works.items():
            if kind in self.in_hand and work.is_finished():
                self.in_hand.remove(kind)
                self.check(kind, work.outcome())
                work.number += 1
            if go_on and kind not in self.in_hand:
                work.start()
                self.in_hand.add(kind)

    def check(self, kind, outcome):
        self.counts[f"finished: {kind}"] += 1
        if kind not in self.expected:
            print(f"Left alone, {kind}:", {name: f"{value}"[:70] for name, value in outcome.items()})
        for name, expected in self.expected.setdefault(kind, outcome).items():
            if outcome.get(name) != expected:
                self.counts[f"FAULT in {kind}: {name}"] += 1
                print(f"{kind} {self.works[kind].number}, {name}: {outcome.get(name)}\n  and not: {expected}")

    def finish(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.in_hand:
            assert time.monotonic() < deadline, f"These never ended: {self.in_hand}. {self.machines[0].output[-3000:]}"
            time.sleep(0.3)
            self.tend(go_on=False)

    def holders(self):
        """By kind, the process that has it. One is spared while its job is close to being given up as a killer."""
        from research.runs.jobs import MAX_CRASHES

        alive = {process.pid for machine in self.machines for process in machine.processes()}
        jobs = {
            kind: work.jobs().filter(error="").values_list("worker", "crashes") for kind, work in self.works.items()
        }
        held = [(kind, int(name.rpartition("/")[2] or 0), crashes) for kind in jobs for name, crashes in jobs[kind]]
        spared = {pid for _, pid, crashes in held if crashes >= MAX_CRASHES - 2}
        return {kind: pid for kind, pid, _ in held if pid in alive - spared}, bool(spared)

    def strike(self):
        holders = {}
        while not holders:
            self.tend()
            time.sleep(self.chance.uniform(0.2, 1.4))
            holders, is_sparing = self.holders()
        roll, machine = self.chance.random(), self.chance.choice(self.machines)
        if self.database and roll < 0.06:
            self.database.crash()
            time.sleep(self.chance.uniform(0, 2))
            self.database.start()
            connection.close()
            what, victims = "PostgreSQL", holders.values()
        elif 0.06 <= roll < 0.09 and not is_sparing:
            what, victims = "a whole machine", [process.pid for process in machine.processes()]
            machine.kill()
            machine.start()
        else:
            aim = min(holders, key=lambda kind: self.aims[kind])
            what, victims = "a busy worker", [holders[aim]]
            if roll > 0.93 and not is_sparing and (children := machine.processes()[1:]):
                what, victims = "any child", [self.chance.choice(children).pid]
            try:
                os.kill(victims[0], signal.SIGKILL)
            except ProcessLookupError:
                return self.strike()
        hit = [kind for kind, pid in holders.items() if pid in victims]
        self.aims.update(hit)
        self.counts.update(["kills", f"killed: {what}", *(f"interrupted: {kind}" for kind in hit)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument("--tally", type=Path)
    options, total = parser.parse_args(), Counter()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if options.kills:
        for counts in parts(options):
            total.update(counts)
            if options.tally:
                with options.tally.open("a") as file:
                    print(json.dumps(counts), file=file)
    if options.tally:
        total = sum((Counter(json.loads(line)) for line in options.tally.read_text().splitlines()), Counter())
    print(*(f"{count:6} {name}" for name, count in sorted(total.items())), sep="\n")
    sys.exit(any("FAULT" in name for name in total))


def parts(options):
    web = Web(PAGES, search_delay=0.2, page_delay=0.2)
    settings = {"RESEARCH_EMBEDDING_MODEL": "subjects", "RESEARCH_CONTEXT_TOKENS": 8192}
    with ExitStack() as stack:
        if database := options.postgresql and stack.enter_context(PostgreSQL()):
            settings["DATABASE_URL"] = database.url
        model, portal = stack.enter_context(scratch_portal(web, model_delay=0.3, model_server=Models, **settings))
        from benchmarks.victims import KINDS
        from research.models import Job

        machines = [stack.enter_context(portal("worker")) for _ in range(2)]
        havoc = Havoc(machines, database, {kind: work(web, model) for kind, work in KINDS.items()}, options.seed)
        for work in havoc.works.values():
            work.prepare()
        wait_until(lambda: not Job.objects.exists(), PATIENCE_SECONDS)
        havoc.tend()
        havoc.finish()
        for done in range(0, options.kills, PART):
            havoc.counts, began = Counter(), time.monotonic()
            sent, billed = len(model.calls), sum(work.calls for work in havoc.works.values())
            for _ in range(min(PART, options.kills - done)):
                havoc.strike()
            havoc.finish()
            billed = sum(work.calls for work in havoc.works.values()) - billed
            calls = {"model calls needed": billed, "model calls in flight at a kill": len(model.calls) - sent - billed}
            yield havoc.counts + Counter(calls, seconds=round(time.monotonic() - began))


if __name__ == "__main__":
    main()
