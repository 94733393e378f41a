"""Reading the rest pays only for the rest, and loses nothing of the report before it."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from research.handover import editing
from research.handover.rest import read_rest
from research.models import Comment, Query, Reading, Step
from research.refusals import WrongState
from research.workers.housekeeping import prune_logs
from tests.agents.test_ladder import QUESTION, agreements, bans_in, coverage, keeps_bans, lawyer, tells_bans  # noqa: F401
from tests.doubles.server import Response

pytestmark = pytest.mark.usefixtures("lawyer")


@pytest.fixture
def query(ask, model, configure):
    """The window of the second of three agreements fails."""
    configure(RESEARCH_CONTEXT_TOKENS=8192)
    model.on("summary", tells_bans)
    model.on("sweep", lambda prompt: "No." if "Firm 1 " in prompt else keeps_bans(prompt))
    query = ask(QUESTION, files=agreements(3, clauses=26), depth="quick", further_reads=3)
    model.on("sweep", keeps_bans)
    assert (query.status, coverage(query).whole_files) == ("partial", 2)
    return query


def test_the_rest_is_read_once_and_becomes_a_new_version(query, model, work, client, user):
    Comment.objects.create(query=query, author=user, section="summary", text="Only two?")
    month_ago = timezone.now() - timedelta(days=31)
    Query.objects.update(finished=month_ago)
    Step.objects.update(created=month_ago)
    prune_logs()
    client.force_login(user)
    page, swept = reverse("query", args=[query.pk]), len(model.prompts("sweep"))
    assert "Reading on and writing a new version costs about $" in client.get(page).text

    client.post(reverse("read_rest", args=[query.pk]))
    assert "Reading the rest…" in client.get(page).text
    with pytest.raises(WrongState, match="being read"):
        editing.change_title(query, 1, "Bans")
    work()

    query.refresh_from_db()
    further = "".join(model.prompts("sweep")[swept:])
    assert further.count("in good order") == further.count("Firm 1 keeps") > 0
    assert len(model.prompts("plan")) == 1
    assert (query.notices, query.status, query.report.version, bans_in(query)) == ([], "done", 2, {0, 1, 2})
    assert [source.seen for source in query.sources.all()] == [1, 1, 1]
    assert query.comments.get().section == "summary"
    assert "Read the rest" not in client.get(page).text


def test_a_failure_leaves_the_report_and_what_was_read_is_not_paid_for_again(query, model, work, api):
    model.on("summary", Response(b"{}", status=401))
    assert api.send("GET", f"queries/{query.pk}/rest").json()["share"] == 1
    assert api.send("POST", f"queries/{query.pk}/rest").status_code == 202
    work()
    versions = api.send("GET", f"queries/{query.pk}/versions").json()
    assert (versions["count"], versions["job"]["status"]) == (1, "failed")

    swept = len(model.prompts("sweep"))
    model.on("summary", tells_bans)
    read_rest(query)
    work()

    assert len(model.prompts("sweep")) == swept
    assert api.send("GET", f"queries/{query.pk}").json()["report"]["coverage"]["whole_files"] == 3
    assert api.send("POST", f"queries/{query.pk}/rest").status_code == 409


def test_files_that_are_now_read_differently_are_not_paid_for_twice(query):
    Query.objects.update(parser_version="older")
    with pytest.raises(WrongState, match="read differently"):
        read_rest(query)
    Reading.objects.update(version="older")
    assert read_rest(query)


def test_the_command_prints_the_new_version(query, command):
    assert "Read all 3 files." in command("research", "--read-rest", query.pk)
