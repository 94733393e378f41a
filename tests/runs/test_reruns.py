"""What follow-ups and reruns keep, what they may reach, and when the cache answers."""

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from research.config.configuration import load_configuration
from research.flow.options import Options
from research.library.documents import Upload
from research.models import Query
from research.runs import control
from research.runs.cache import cache_key
from research.runs.follow_ups import inheriting, submit_again
from research.runs.submit import Submission, submit
from tests.doubles.pages import QUESTION
from tests.doubles.stored import store_query, store_report

BID = {"bid.txt": b"The Zephyrine bid is 4,000 euros."}


@pytest.mark.parametrize("with_model", [False, True])
def test_a_question_about_files_reaches_no_search_unless_that_is_allowed(
    request, client, user, ask, work, web, with_model
):
    model = request.getfixturevalue("model") if with_model else None
    first = ask("How large is the Zephyrine bid?", files=BID, depth="quick", no_model=True)
    Query.objects.update(options={**first.options, "no_model": False})
    client.force_login(user)
    assert 'name="web"' in client.get(reverse("query", args=[first.pk])).text

    def sent_out(**ticked):
        client.post(reverse("follow_up", args=[first.pk]), {"question": QUESTION, "depth": "quick", **ticked})
        work()
        return " ".join([*web.searches, *(model.prompts("plan") + model.prompts("select") if model else [])])

    assert "zephyrine" not in sent_out(web="on").lower()
    assert web.searches
    assert "Zephyrine" in sent_out(web="on", search_with_file_text="on")


def test_a_follow_up_outlives_its_parent(client, user, ask, work, web):
    first = ask("How large is the Zephyrine bid?", files=BID)
    second = submit(inheriting(Submission(user, "And in euros?", parent=first))).query
    work()
    control.delete(first)
    client.force_login(user)
    assert first.question in client.get(reverse("query", args=[second.pk])).text

    again = submit_again(Query.objects.get()).query
    work()
    again.refresh_from_db()
    assert (again.repeats, again.earlier_question, web.requests) == (second, first.question, [])
    assert "4,000 euros" in again.report.markdown


def test_a_failed_run_is_asked_again_in_other_words_with_its_files(client, user, ask, work):
    failed = ask("Which walrus?", files=BID)
    client.force_login(user)
    address = f"{reverse('ask')}?from={failed.pk}"
    assert address in client.get(reverse("query", args=[failed.pk])).text
    form = html.fromstring(client.get(address).text).get_element_by_id("ask")
    sent = dict(form.form_values()) | {"question": "How large is the Zephyrine bid?"}

    assert "Choose others, or add the web" in client.post(form.action, sent | {"attached": []}).text
    client.post(form.action, sent)
    work()
    assert "4,000 euros" in Query.objects.get(repeats=failed).report.markdown


def test_only_the_example_does_not_hand_on_its_lack_of_a_model(db, user):
    parent = store_report(user, options={"no_model": True})
    assert inheriting(Submission(user, "Why?", parent=parent)).options.no_model
    parent.options["example"] = True
    assert not inheriting(Submission(user, "Why?", parent=parent)).options.no_model


def test_files_that_swap_their_names_are_another_question(db, user):
    def key(*names):
        uploads = [Upload(name, 1, data.encode) for name, data in zip(names, "12", strict=True)]
        return submit(Submission(user, "Which?", uploads=uploads)).query.cache_key

    assert key("a.txt", "b.txt") == key("a.txt", "b.txt") != key("b.txt", "a.txt")


def test_the_cache_tells_apart_units_days_and_windows(db, user, configure):
    def key(question="Is 5 MW much?", day="2026-01-01"):
        query = Query(owner=user, question=question, options=Options().model_dump(mode="json"))
        query.day = query.day.fromisoformat(day)
        return cache_key(query, [], load_configuration())

    configure(OPENAI_BASE_URL="http://127.0.0.1:9/v1")
    assert key() == key("is 5 MW  much ?", "2026-01-02") != key("Is 5 mW much?")
    assert key("What is on today?") != key("What is on today?", "2026-01-02")
    before = key()
    configure(RESEARCH_CONTEXT_TOKENS=8000)
    assert key() != before


def test_a_key_that_the_cache_answered_is_used_up(db, user, api_of):
    def send(question="Why?"):
        return api_of(user)("POST", "queries", {"question": question}, **{"Idempotency-Key": "once"})

    key = submit(Submission(user, "Why?")).query.cache_key
    cached = store_query(user, cache_key=key, status="done", finished=timezone.now())
    assert send().json()["id"] == str(cached.pk)
    Query.objects.update(cache_key="")
    assert (send().status_code, send().json()["id"], send("How?").status_code) == (200, str(cached.pk), 409)
