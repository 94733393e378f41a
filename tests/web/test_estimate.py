"""Before asking, the user is told what the run will then do."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from research.library.documents import Upload
from research.library.own_files import add_all
from research.models import Document, Quota
from tests.agents.test_ladder import QUESTION, agreement, agreements, coverage


@pytest.fixture
def told(client, user, model):
    client.force_login(user)

    def estimate(tokens=0, **form):
        return client.post(f"{reverse('estimate')}?tokens={tokens}", {"depth": "standard", **form}).json()["html"]

    return estimate


def test_the_estimate_is_what_the_run_reads_and_asks_no_server(ask, told, api, user, model, configure):
    configure(RESEARCH_CONTEXT_TOKENS=8192, RESEARCH_MAX_TOKENS=40_000)
    files = agreements(2, clauses=120)
    add_all(user, [Upload(name, len(data), lambda data=data: data) for name, data in files.items()])

    share = int(re.search(r"About (\d+)% of the text will be read", told(library="on"))[1])
    answer = api.send("POST", "estimates", {"question": QUESTION, "library": True}).json()
    assert (int(100 * answer["share"]), model.prompts()) == (share, [])

    query = ask(QUESTION, files=files)
    assert 100 * coverage(query).files_seen == pytest.approx(share, abs=8)
    assert any("tokens of text, for about $" in event.data["message"] for event in query.events.filter(type="log"))


def test_an_attached_file_is_measured_and_not_kept(client, told):
    sent = {"file": SimpleUploadedFile("a.txt", agreement(1, clauses=100))}
    tokens = client.post(reverse("measure_file"), sent).json()["tokens"]
    assert 10_000 < tokens < 16_000
    assert not Document.objects.exists()
    assert "All of the text will be read" in told(tokens)


def test_it_names_the_depth_that_reads_all_within_the_quota(told, user):
    assert "Standard would read all, for about $" in told(200_000, depth="quick")
    Quota.objects.create(user=user, monthly_cost_usd=0.05)
    assert "would read all" not in told(2_000_000, depth="quick")
    Quota.objects.update(monthly_cost_usd=0.0001)
    assert "is left of your monthly cost limit" in told(200_000)
