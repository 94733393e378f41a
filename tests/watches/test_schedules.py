"""When a watch runs, and the three ways to keep one."""

import json
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse
from django.utils import timezone
from django_q.models import Schedule

from portal.accounts.models import TimeZone
from research.models import Job, Query, Watch
from research.watches import keeping, reruns
from research.watches.times import next_time
from research.workers.inline import run_inline
from tests.doubles.stored import store_query, store_report

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("every", "at", "after", "expected"),
    [
        ("day", "07:00", "2027-03-27 07:00", ["03-28 05:00", "03-29 05:00"]),
        ("day", "02:30", "2027-03-27 12:00", ["03-28 01:30", "03-29 00:30"]),
        ("day", "02:30", "2027-10-30 12:00", ["10-31 00:30", "11-01 01:30"]),
        ("week", "07:00", "2027-10-20 12:00", ["10-24 05:00", "10-31 06:00"]),
        ("month", "00:30", "2027-01-31 12:00", ["02-27 23:30", "03-30 22:30"]),
    ],
)
def test_the_time_is_the_users_own_through_clock_changes_and_short_months(every, at, after, expected):
    moment = datetime.fromisoformat(f"{after}Z")
    for utc in expected:
        moment = next_time(every, date(2027, 1, 31), time.fromisoformat(at), BERLIN, moment)
        assert f"{moment:%m-%d %H:%M}" == utc


def test_after_downtime_it_runs_once_and_never_beside_itself(transactional_db, user):
    def comes_due():
        Schedule.objects.update(next_run=timezone.now() - timedelta(days=9))
        reruns.ask_for_due()
        reruns.ask_for_due()
        assert Schedule.objects.get().next_run == keeping.next_run(watch)
        run_inline(Job.objects.get(query=None))
        return watch.reruns.count()

    watch = keeping.start(store_report(user), "day", time(7), "Europe/Berlin")
    assert comes_due() == 1
    watch.reruns.update(created=timezone.now() - timedelta(days=8))
    assert (comes_due(), Watch.objects.get().failures) == (1, 0)
    # A look from the command line, early in the downtime, does not stand in for it.
    watch.reruns.update(status="done")
    assert comes_due() == 2


def test_a_full_quota_pauses_it_and_says_so(db, user, configure):
    watch = keeping.start(store_report(user), "day")
    configure(RESEARCH_USER_DAILY_RUNS=1)
    Query.objects.filter(pk=reruns.rerun(watch).pk).update(status="cancelled")
    for _ in range(3):
        reruns.when_due(watch.pk, timezone.now().isoformat())
    assert Watch.objects.get().paused
    assert "limit" in user.notifications.get(kind="paused").detail


def test_the_api_keeps_what_is_left_out_and_stopping_cancels(db, user, stranger, api_of):
    TimeZone.objects.create(user=user, name="Asia/Shanghai")
    send, path = api_of(user), f"queries/{store_report(user).pk}/watch"
    assert send("GET", path).status_code == 404
    for bad in ({}, {"every": "hour"}, {"every": "day", "zone": "Mars"}, {"every": "day", "monthly_cost_usd": -1}):
        assert send("PUT", path, bad).status_code in (400, 422)
    assert send("PUT", f"queries/{store_query(user).pk}/watch", {"every": "day"}).status_code == 409
    assert send("PUT", path, {"every": "day", "at": "07:30"}).json()["next"].endswith("T07:30:00+08:00")
    changed = send("PUT", path, {"every": "month"}).json()
    assert (changed["zone"], changed["at"], send("GET", "watches").json()) == ("Asia/Shanghai", "07:30", [changed])
    for method, end in (("GET", ""), ("PUT", ""), ("DELETE", ""), ("POST", "/now")):
        assert api_of(stranger)(method, path + end, {}).status_code == 404
    rerun = send("POST", f"{path}/now").json()["id"]
    assert send("DELETE", path).status_code == 204
    assert (Query.objects.get(pk=rerun).status, Schedule.objects.count()) == ("cancelled", 0)


def test_the_page_and_the_command_keep_the_same_watch(db, user, client, command):
    query = store_report(user)
    client.force_login(user)
    page = reverse("watch", args=[query.pk])
    assert page in client.get(reverse("query", args=[query.pk])).text
    client.post(page, {"every": "week", "at": "06:15", "zone": "Europe/Berlin", "monthly_cost_usd": 2})
    assert "6:15 a.m. (Europe/Berlin)" in client.get(reverse("watches")).text
    shown = json.loads(command("watch", query.pk, "--every", "day", "--json"))
    assert (shown["every"], shown["at"], shown["monthly_cost_usd"]) == ("day", "06:15", 2)
    assert "Stopped" in command("watch", query.pk, "--stop")
    assert "Start watching" in client.get(page).text
