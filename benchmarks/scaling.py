"""Whether ten times the pages, file size or history takes no more than ten times the CPU time.

python -m benchmarks.scaling

Runs are carried out in this process, warm, so that no start-up time hides their growth. The parser of a large file is
started anew, as in the portal, and its time counts.
"""

import resource
import sys
import time
from functools import partial
from itertools import count

from benchmarks.inputs import book, orders, prose
from benchmarks.pages import fill_history
from benchmarks.scratch import scratch_portal
from tests.doubles.analyst import passages, plan_of
from tests.doubles.pages import QUESTION
from tests.doubles.search import Web
from tests.doubles.server import Response

TRIES = 3
PAGE_CHARACTERS, FILE_BYTES, PDF_PAGES, QUERIES = 8000, 1_000_000, 50, 1000
PAGES_A_SEARCH, SEARCHES_A_STEP = 3, 4
# No input is seen twice, so that no cache helps.
serial = count(1)


class EndlessWeb(Web):
    """Every search finds pages that no other has found."""

    def stock(self, pages):
        self.pages = {f"/{n}": (f"Report {n}", prose(PAGE_CHARACTERS, n)) for n in (next(serial) for _ in range(pages))}
        self.unseen = iter(self.pages)

    def search(self, query):
        found = [path for _, path in zip(range(PAGES_A_SEARCH), self.unseen, strict=False)]
        return Response({"results": [{"url": self.address(path), "title": "Tidal power"} for path in found]})


def cpu_seconds():
    parsers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + parsers.ru_utime + parsers.ru_stime


def research(depth, uploads=(), owner=None):
    """Returns the CPU seconds from submitting to the stored report, and the query."""
    from research.flow.options import Options
    from research.runs.submit import Submission, command_line_owner, submit
    from research.workers.inline import run_inline

    began = cpu_seconds()
    submission = Submission(owner or command_line_owner(), QUESTION, Options(depth=depth), uploads, fresh=True)
    query = submit(submission).query
    run_inline(query.jobs.get())
    spent = cpu_seconds() - began
    query.refresh_from_db()
    assert query.status == "done", (query.error, query.notices)
    return spent, query


def web_pages(web, analyst, steps):
    def read_on(prompt):
        return {"passages": list(passages(prompt))[:6], "missing": "More", "queries": [f"tidal power {next(serial)}"]}

    web.stock(steps * SEARCHES_A_STEP * PAGES_A_SEARCH)
    analyst.on("plan", plan_of(*(f"Tidal power, part {next(serial)}" for _ in range(steps))))
    analyst.on("read", read_on)
    spent, query = research("deep")
    analyst.scripts.clear()
    return spent, f"{query.sources.filter(status='read').count()} pages"


def file(name, make, usual, unit, factor):
    from research.library.documents import Upload

    data = make(usual * factor, next(serial))
    data = data.encode() if isinstance(data, str) else data
    return research("standard", [Upload(name, len(data), lambda: data)])[0], f"{usual * factor:,} {unit}"


def history(web, factor):
    """The pages that list a user's queries, and one more run of theirs."""
    from django.contrib.auth.models import User
    from django.test import Client

    user, client = User.objects.get_or_create(username="reader")[0], Client(HTTP_HOST="localhost")
    fill_history(user, max(0, QUERIES * factor - user.queries.count()))
    client.force_login(user)
    web.stock(SEARCHES_A_STEP * PAGES_A_SEARCH)
    began = cpu_seconds()
    for path in ("/", "/history/", "/history/?page=1000000", "/history/?q=tidal+case+77"):
        assert client.get(path).status_code == 200
    research("quick", owner=user)
    return cpu_seconds() - began, f"{QUERIES * factor:,} queries"


def main():
    web, worst = EndlessWeb(), 0
    with scratch_portal(web) as (model, _):
        cases = {
            "web pages": partial(web_pages, web, model.answer),
            "PDF": partial(file, "book.pdf", book, PDF_PAGES, "pages"),
            "text": partial(file, "notes.txt", prose, FILE_BYTES, "bytes"),
            "CSV": partial(file, "orders.csv", orders, FILE_BYTES // 2, "bytes"),
            "history": partial(history, web),
        }
        for name, case in cases.items():
            case(1)
            (usual, small), (tenfold, large) = (min(case(factor) for _ in range(TRIES)) for factor in (1, 10))
            worst = max(worst, tenfold / usual)
            print(
                f"{name:10}{small:>16}{usual:6.2f} s{large:>18}{tenfold:6.2f} s{tenfold / usual:5.1f} times", flush=True
            )
    sys.exit(worst > 10)


if __name__ == "__main__":
    main()
