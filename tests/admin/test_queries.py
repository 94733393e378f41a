from datetime import date

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from research.flow.options import Options
from research.models import Call, Document, Job, Query, Quota, Step, Template, Usage, Worker
from research.runs import jobs
from research.runs.submit import Submission, submit
from tests.doubles.history import stored_query

pytestmark = pytest.mark.django_db


def test_a_querys_page_shows_its_parts_as_text_and_cannot_change_them(admin_client, user):
    query = stored_query(user)
    address = f"/admin/research/query/{query.pk}/change/"
    page = admin_client.get(address).text
    for part in ("The Moon", "# The &lt;i&gt;report", "On tides", ">plan<", ">Planner<", "notes.txt"):
        assert part in page
    assert "Plan &lt;this&gt;." in admin_client.get(f"/admin/research/call/{Call.objects.get().pk}/change/").text
    assert admin_client.post(address, {"question": "Another"}).status_code == 403


def test_lists_filter_and_search(admin_client, user, admin_user):
    tides, bees = stored_query(user), stored_query(admin_user, "How do bees dance?", status="failed")
    Query.objects.filter(pk=bees.pk).update(options={"depth": "deep"})

    def listed(address):
        return list(admin_client.get(f"/admin/research/{address}").context["cl"].result_list)

    assert listed("query/?q=BEES") == listed("query/?status__exact=failed") == listed("query/?depth=deep") == [bees]
    assert listed("query/?q=owner") == listed(f"query/?owner__id__exact={user.pk}") == [tides]
    assert listed(f"query/?q={tides.pk}") == listed(f"query/?q={str(tides.pk)[:8]}") == [tides]
    assert listed(f"step/?query={bees.pk}") == list(bees.steps.all())


def test_pages_cost_the_same_queries_however_much_is_stored_and_read_no_big_column(admin_client, user):
    query = stored_query(user)
    pages = ["query/", "step/", "call/", "report/", "podcast/", f"query/{query.pk}/change/"]

    def statements():
        with CaptureQueriesContext(connection) as captured:
            for page in pages:
                admin_client.get(f"/admin/research/{page}")
        return [statement["sql"] for statement in captured]

    # The first view also stores the content types.
    statements()
    few = statements()
    for number in range(3):
        stored_query(user)
        Step.objects.create(query=query, key=f"read/{number}", result="{}")
    assert len(statements()) == len(few)
    assert not [sql for sql in few for column in ("result", "audio", "reply") if f'."{column}"' in sql]


def test_a_huge_step_is_cut_short(admin_client, user):
    step = Step.objects.create(query=stored_query(user), key="book", result=f'"{"word " * 100_000}"')
    page = admin_client.get(f"/admin/research/step/{step.pk}/change/").text
    assert "Only the first 100,000 characters" in page
    assert len(page) < 120_000


def test_replay_opens_one_ended_run_and_queues_nothing(act, admin_client, user):
    done, running = stored_query(user), stored_query(user, status="running")
    address = act("replay", done, follow=False).url
    assert address == reverse("admin_replay", args=[done.pk])
    assert admin_client.get(address).status_code == 200
    assert not Job.objects.exists()
    assert "Choose one run that has ended" in act("replay", running).text
    assert "Choose one run that has ended" in act("replay", done, running).text


def test_running_afresh_queues_a_new_run_for_the_owner_within_their_quota(act, user):
    Quota.objects.create(user=user, daily_runs=1)
    query = stored_query(user)
    act("run_afresh", query)
    new = jobs.waiting().get().query
    assert (new.owner, new.question, new.documents.get().name) == (user, query.question, "../notes.txt")
    assert "daily limit" in act("run_afresh", query).text


def test_cancel_and_retry_pass_over_runs_that_they_do_not_fit_and_say_so(act, user):
    done, running = stored_query(user), stored_query(user, status="running")
    page = act("cancel", done, running).text
    assert "Runs cancelled: 1" in page
    assert "already ended" in page
    assert Query.objects.get(pk=running.pk).status == "cancelled"

    assert "already has its report" in act("retry", done, running).text
    assert jobs.waiting().get().query == running


def test_a_run_dropped_from_the_cache_is_kept_but_not_served_again(act, user):
    asked = Submission(user, "Why tides?", Options())
    query = submit(asked).query
    Query.objects.update(status="done", finished=timezone.now())
    assert submit(asked).cached

    act("drop_from_cache", query)

    assert not submit(asked).cached
    assert Query.objects.count() == 2


def test_deleting_takes_the_files_too_and_logs_no_question(act, admin_client, user):
    first, second = stored_query(user), stored_query(user)
    act("delete_selected", first)
    assert Query.objects.count() == 2

    act("delete_selected", first, post="yes")
    assert Document.objects.exists()
    admin_client.post(f"/admin/research/query/{second.pk}/delete/", {"post": "yes"})
    assert [model for model in (Query, Step, Document, LogEntry) if model.objects.exists()] == []


def test_the_overview_shows_the_queue_workers_and_failures(admin_client, user):
    jobs.enqueue(stored_query(user, status="queued"))
    stored_query(user, "Will it rain?", status="failed", error="The key was rejected.")
    page = admin_client.get("/admin/").text
    for words in ("No worker is alive", "In the queue<b>1</b>", "Will it rain?", "The key was rejected."):
        assert words in page

    Worker.objects.create(name="north:1", capacity=8, seen=timezone.now())
    page = admin_client.get("/admin/").text
    assert "north:1" in page
    assert "No worker is alive" not in page


def test_usage_adds_up_by_user_over_the_chosen_days(admin_client, user, admin_user):
    for day, cost in ((date(2026, 1, 5), 1), (date(2026, 1, 6), 2.5), (date(2026, 2, 1), 40)):
        Usage.objects.create(user=user, day=day, runs=1, cost_usd=cost)
    Usage.objects.create(user=admin_user, day=date(2026, 1, 5), runs=4, unpriced_calls=9)
    rows = admin_client.get("/admin/research/usage/?day__year=2026&day__month=1").context["by_user"]
    assert [(row["name"], row["run_count"], row["cost"]) for row in rows] == [
        ("owner", 2, "$3.50"),
        ("admin", 4, "$0.00 + 9 unpriced"),
    ]


def test_a_template_can_be_offered_to_everyone_and_withdrawn(act, user):
    template = Template.objects.create(owner=user, name="Memo")
    act("offer", template)
    assert Template.objects.get().for_everyone
    act("withdraw", template)
    assert not Template.objects.get().for_everyone
