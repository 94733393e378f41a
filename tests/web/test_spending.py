from types import SimpleNamespace

import pytest
from django.urls import reverse

from research.flow.options import Options
from research.handover import later
from research.models import Job, Query, Quota
from research.refusals import OverQuota
from research.runs import control
from research.runs.jobs import take, waiting
from research.runs.submit import Submission, submit
from research.usage import quotas
from research.workers.prepare import prepare_run


@pytest.fixture
def leave(db, user, configure):
    configure(OPENAI_API_KEY="sk-test", RESEARCH_MODEL="gpt-5.4-mini")
    Quota.objects.create(user=user, monthly_cost_usd=5)
    return lambda left: quotas.add_usage(user.pk, cost_usd=5 - left)


def test_what_cannot_be_paid_for_is_refused_with_the_reason(user, leave):
    leave(0.03)
    with pytest.raises(OverQuota, match=r"Only \$0\.030 is left.*enough for a quick run"):
        submit(Submission(user, "Why?"))
    first = submit(Submission(user, "Why?", Options(depth="quick"))).query
    with pytest.raises(OverQuota, match="other runs"):
        submit(Submission(user, "How?", Options(depth="quick")))

    control.cancel(first)
    quotas.add_usage(user.pk, cost_usd=0.029)

    for spend in (control.retry, later.allow_spending):
        with pytest.raises(OverQuota, match=r"Only \$0\.001"):
            spend(first)
    assert submit(Submission(user, "Why?", Options(no_model=True))).query.status == "queued"


def test_a_hosted_model_of_unknown_price_uses_up_the_quota_and_a_local_one_does_not(user, leave, configure):
    configure(RESEARCH_MODEL="house-model")
    quotas.count_calls(user.pk, [SimpleNamespace(prompt_tokens=1_600_000, completion_tokens=50_000, cost_usd=None)])
    with pytest.raises(OverQuota, match=r"Only \$0\.050 is left.*counts as \$3 a million tokens"):
        submit(Submission(user, "Why?"))
    configure(RESEARCH_MODEL_SERVER="local")
    assert submit(Submission(user, "Why?")).query.status == "queued"


def test_the_ask_page_the_run_page_and_the_run_have_one_ceiling(client, user, leave, configure):
    configure(OPENAI_BASE_URL="https://gateway.example.org/v1")
    leave(0.8)
    client.force_login(user)
    page = client.get(reverse("ask")).text
    query = submit(Submission(user, "Why?")).query

    assert (page.count("Up to $0.50"), page.count("Up to $0.80")) == (1, 2)
    assert "of $0.80" in client.get(reverse("query", args=[query.pk])).text
    _, run, _ = prepare_run(take(waiting(), Job.objects.get(), "here"), None, None)
    assert run.budget.ceilings.cost_usd == pytest.approx(0.8)


def test_a_page_gets_the_cost_of_calls_that_were_counted_after_the_last_event(client, user):
    query = Query.objects.create(owner=user, question="Why?", status="cancelled", call_count=2, cost_usd=0.25)
    client.force_login(user)
    usage = client.get(reverse("progress", args=[query.pk])).json()["usage"]
    assert usage == {"calls": 2, "tokens": 0, "costUsd": 0.25}
