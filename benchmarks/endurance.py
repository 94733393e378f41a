"""Many quick runs in a row through one `serve`: its memory as they go, and the disk that one run takes.

python -m benchmarks.endurance [--runs 1000]
"""

import argparse
import random
import time

from benchmarks.scratch import ask, scratch_portal
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.portal import wait_until
from tests.doubles.search import Web

AT_ONCE = 8
PAGE_CHARACTERS = 8000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    web = Web(long_pages())
    with scratch_portal(web) as (model, portal), portal("serve") as serving:
        from research.models import Job, Query, Source

        empty, began = database_bytes(), time.monotonic()
        print(f"{0:5} runs {memory(serving)}")
        for number in range(1, runs + 1):
            wait_until(lambda: Job.objects.count() < AT_ONCE, 120)
            # No two are alike, so that a cache that never forgets would show.
            ask(f"{QUESTION} Case {number}.")
            if number % max(1, runs // 10) == 0:
                wait_until(lambda: not Job.objects.exists(), 120)
                print(f"{number:5} runs {memory(serving)} {time.monotonic() - began:5.0f} s", flush=True)
                for record in (web.requests, model.requests, model.calls):
                    record.clear()
        wait_until(lambda: not Job.objects.exists(), 120)
        done, pages = Query.objects.filter(status="done").count(), Source.objects.filter(status="read").count()
        print(f"{done} of {runs} done, with {pages / runs:.1f} pages of {PAGE_CHARACTERS} characters each.")
        print(f"Disk: {(database_bytes() - empty) / runs / 1000:.0f} kB a run.")
        prune_everything()
        print(f"After pruning: {(database_bytes() - empty) / runs / 1000:.0f} kB a run.")


def long_pages():
    chance = random.Random(1)
    words = " ".join(text for path, (_, text) in PAGES.items() if path != "/zh").lower().replace(".", "").split()

    def filler():
        sentences = (" ".join(chance.choices(words, k=14)).capitalize() + "." for _ in range(PAGE_CHARACTERS // 85))
        return "".join(sentence + chance.choice(["\n\n", " ", " ", " "]) for sentence in sentences)

    return {path: (title, f"{text}\n\n{filler()}") for path, (title, text) in PAGES.items() if path != "/zh"}


def memory(portal):
    """PSS counts shared pages once, but moves with whatever else shares our libraries. RSS shows a leak better."""
    sizes = [process.memory_full_info() for process in portal.processes()]
    return f"PSS {sum(size.pss for size in sizes) >> 20} MB, RSS {sum(size.rss for size in sizes) >> 20} MB"


def database_bytes():
    """Without free pages, which later runs fill."""
    from django.db import connection

    with connection.cursor() as cursor:
        sizes = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return cursor.execute(f"SELECT (page_count - freelist_count) * page_size FROM {sizes}").fetchone()[0]


def prune_everything():
    from datetime import timedelta

    from research.workers import housekeeping

    housekeeping.LOGS_KEPT = timedelta(0)
    housekeeping.prune_logs()


if __name__ == "__main__":
    main()
