"""Kills workers at random moments, then compares every run with one that was left alone.

python -m benchmarks.kills [--postgresql] [--runs 200] [--kills 100]
"""

import argparse
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import suppress

from benchmarks.scratch import ask, scratch_portal
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.portal import wait_until
from tests.doubles.search import Web

# These come as often as an attempt has something to say.
UNCOUNTED_EVENTS = ("draft", "usage")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--kills", type=int, default=100)
    options = parser.parse_args()
    web = Web(PAGES, search_delay=0.2, page_delay=0.2)
    with scratch_portal(web, postgresql=options.postgresql, model_delay=0.3) as (model, portal):
        from research.models import Job, Query

        with portal("worker") as one, portal("worker") as two:
            reference = ask(QUESTION)
            wait_until(lambda: not Job.objects.exists(), 60)
            calls_a_run, began = len(model.calls), time.monotonic()
            kills, interrupted = wreak_havoc([one, two], options.runs, options.kills)
            last_kill = time.monotonic()
            wait_until(lambda: not Job.objects.exists(), 300)
            print(f"Kills: {dict(kills)}; they interrupted a run {interrupted} times.")
            print(f"{time.monotonic() - began:.0f} s in all, {time.monotonic() - last_kill:.0f} s after the last kill.")
        reference.refresh_from_db()
        runs = list(Query.objects.exclude(pk=reference.pk))
        faults = Counter(fault for query in runs for fault in faults_of(query, reference))
        again = len(model.calls) - calls_a_run * (len(runs) + 1)
        print(f"{len(runs)} runs: {dict(Counter(query.status for query in runs))}. Faults: {dict(faults) or 'none'}.")
        print(f"Model calls: {calls_a_run * len(runs)} needed, and {again} more that were in flight at a kill.")
    sys.exit(bool(faults))


def wreak_havoc(machines, runs, kills):
    from research.runs import jobs

    chance, done, interrupted, asked = random.Random(5), Counter(), 0, 0
    for number in range(1, kills + 1):
        while asked < runs * number // kills:
            ask(QUESTION)
            asked += 1
        time.sleep(chance.uniform(0.2, 1.8))
        holders = list(jobs.running().values_list("worker", flat=True))
        kind, hit = strike(chance, machines, holders)
        done[kind] += 1
        interrupted += hit
    for machine in machines:
        machine.wait_until_ready()
    return done, interrupted


def strike(chance, machines, holders):
    """Returns what was killed, and how many runs it held."""
    machine = chance.choice(machines).wait_until_ready()
    family, roll = wait_until(lambda: machine.processes()[1:]), chance.random()
    held = Counter(int(holder.rpartition("/")[2]) for holder in holders)
    if roll < 0.1:
        machine.kill()
        machine.start(wait=False)
        return "everything", sum(held[process.pid] for process in family)
    busy = [process for other in machines for process in other.processes() if held[process.pid]]
    kind, victims = ("a busy worker", busy) if busy and roll < 0.85 else ("any child", family)
    victim = chance.choice(victims).pid
    with suppress(ProcessLookupError):
        os.kill(victim, signal.SIGKILL)
    return kind, held[victim]


def faults_of(query, reference):
    if query.status != "done":
        yield f"not done: {query.error}"
        return
    if list(query.events.values_list("sequence", flat=True)) != list(range(1, query.sequence + 1)):
        yield "a gap in the events"
    if (own := events_of(query)) != (expected := events_of(reference)):
        yield f"events differ: more {sorted(own - expected)}, fewer {sorted(expected - own)}"
    if sorted(query.steps.values_list("key", flat=True)) != sorted(reference.steps.values_list("key", flat=True)):
        yield "other steps"
    prompts = [json.dumps(messages) for messages in query.calls.values_list("messages", flat=True)]
    if len(prompts) != len(set(prompts)):
        yield "a finished call was made again"
    if query.versions.count() != 1 or query.report.markdown != reference.report.markdown:
        yield "another report"


def events_of(query):
    return Counter(query.events.exclude(type__in=UNCOUNTED_EVENTS).values_list("type", flat=True))


if __name__ == "__main__":
    main()
