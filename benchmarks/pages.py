"""How fast the pages are with a long history, and how soon a new run's first step is on screen.

    python -m benchmarks.pages [--queries 10000]

The real `serve` answers, warm. One user owns every query, and each query has a report. It needs Chromium on PATH.
"""

import argparse
import os
import sys
import time
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.scratch import scratch_portal
from tests.doubles.browser import HOW_TO_GET, chromium, find_chromium
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.reports import long_report, sample_report
from tests.doubles.search import Web

PAGE_TARGET_MS, FIRST_STEP_TARGET_MS = 100, 500
REQUESTS, RUNS = 20, 7
# Both moments are taken inside the browser, so that the driver's own delays do not count.
STOPWATCH = """
addEventListener("submit", () => Object.assign(sessionStorage, { asked: Date.now(), firstStepMs: "missed" }));
(function watch() {
  if (document.querySelector("#activity li")) sessionStorage.firstStepMs = Date.now() - sessionStorage.asked;
  else requestAnimationFrame(watch);
})();
"""


def fill_history(user, count):
    from django.db.models import OuterRef, Subquery

    from research.flow.options import Options
    from research.models import Query, Report, SearchText
    from research.report.searchable import searchable
    from research.runs.publish import render

    options, version = Options(web=True).model_dump(), render(sample_report())
    queries = Query.objects.bulk_create(
        Query(owner=user, question=f"{QUESTION} Case {number}.", options=options, status="done", seconds=40)
        for number in range(count)
    )
    rendered = {name: getattr(version, name) for name in ("title", "data", "markdown", "html")}
    reports = Report.objects.bulk_create((Report(query=query, **rendered) for query in queries), batch_size=200)
    text = searchable(version.data)
    SearchText.objects.bulk_create((SearchText(report=report, text=text) for report in reports), batch_size=200)
    Query.objects.update(report=Subquery(Report.objects.filter(query=OuterRef("pk")).values("pk")))


def addresses(user):
    from tests.doubles.stored import store_report

    usual = store_report(user, long_report(sentences=100, sources=20))
    long = store_report(user, long_report(sentences=400, sources=50), share_token="benchmark")
    return {
        "ask": "/",
        "history": "/history/",
        "history, last page": "/history/?page=1000000",
        "history, search": "/history/?q=tidal+case+77",
        "report, 115 sentences": f"/queries/{usual.pk}/",
        "report, 415 sentences": f"/queries/{long.pk}/",
        "permalink, 415 sentences": "/shared/benchmark/",
    }


def time_page(portal, path, session):
    """The median of the milliseconds that passed, and the mean of those that the server's processes computed."""
    opener, times = build_opener(ProxyHandler({})), []
    request = Request(portal.url + path, headers={"Cookie": f"{session.key}={session.value}"})
    opener.open(request).read()
    computed = cpu_seconds(portal)
    for _ in range(REQUESTS):
        began = time.perf_counter()
        with opener.open(request) as response:
            response.read()
        times.append(time.perf_counter() - began)
        assert response.url == request.full_url, "The benchmark is not signed in."
    return median(times) * 1000, (cpu_seconds(portal) - computed) * 1000 / REQUESTS


def cpu_seconds(portal):
    return sum(sum(process.cpu_times()[:2]) for process in portal.processes())


def database_queries(client, path):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        client.get(path)
    return len(queries)


def time_first_steps(portal, session):
    times = []
    with chromium() as browser:
        context = browser.new_context()
        context.add_cookies([{"name": session.key, "value": session.value, "url": portal.url}])
        context.add_init_script(STOPWATCH)
        page = context.new_page()
        for number in range(RUNS + 1):
            page.goto(portal.url)
            page.fill("#id_question", f"{QUESTION} Run {number}.")
            page.keyboard.press("Control+Enter")
            page.wait_for_selector("#article", timeout=120_000)
            times.append(int(page.evaluate("sessionStorage.firstStepMs")))
    return times[1:]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--queries", type=int, default=10_000)
    count = parser.parse_args().queries
    if not find_chromium():
        sys.exit(HOW_TO_GET)
    with scratch_portal(Web(dict(PAGES)), model_delay=0.3) as (_, make_portal):
        from django.conf import settings
        from django.contrib.auth.models import User
        from django.test import Client

        user, client = User.objects.create_user("reader"), Client(HTTP_HOST="localhost")
        client.force_login(user)
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        fill_history(user, count)
        slowest = 0
        with make_portal("serve") as portal:
            print(f"{count:,} queries; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
            for name, path in addresses(user).items():
                passed, computed = time_page(portal, path, session)
                slowest = max(slowest, passed)
                print(f"{name:26}{passed:5.0f} ms, {computed:3.0f} ms of CPU, {database_queries(client, path)} queries")
            steps = time_first_steps(portal, session)
    print(f"{'first step on screen':26}{median(steps):5.0f} ms, at worst {max(steps)} ms of {RUNS} runs")
    sys.exit(slowest >= PAGE_TARGET_MS or median(steps) >= FIRST_STEP_TARGET_MS)


if __name__ == "__main__":
    main()
