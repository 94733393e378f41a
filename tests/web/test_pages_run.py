import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from research.models import Query, Worker
from research.runs.submit import Submission, submit
from tests.doubles.analyst import plan_of
from tests.doubles.pages import QUESTION
from tests.doubles.server import Response


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def at(name, query):
    return reverse(name, args=[query.pk])


def form_of(response, id):
    form = html.fromstring(response.text).get_element_by_id(id)
    form.remove(form.find("template"))
    return {
        name: [field.value.strip() for field in form.xpath(f".//*[@name='{name}']")]
        for name in ("id", "title", "queries")
    }


def test_a_queued_run_has_a_place_and_knows_when_no_worker_is_alive(client, user):
    _, second = (submit(Submission(user, question)).query for question in ("First?", "Second?"))
    progress = client.get(at("progress", second)).json()
    assert (progress["status"], progress["place"], progress["noWorker"]) == ("queued", 2, True)
    Worker.objects.create(name="one", capacity=1, seen=timezone.now())
    assert client.get(at("progress", second)).json()["noWorker"] is False


def test_cancel_and_retry_are_told_as_events(client, user):
    query = submit(Submission(user, QUESTION)).query
    assert "The run was cancelled" in client.post(at("cancel", query), follow=True).text
    assert "Cancel</button>" in client.post(at("retry", query), follow=True).text
    assert "still under way" in client.post(at("retry", query), follow=True).text
    events = client.get(at("progress", query), {"after": 1}).json()["events"]
    assert [(event["sequence"], event["type"]) for event in events] == [(2, "workflow:resume")]
    for after in ("-1", "x", "²", "9" * 30):
        assert client.get(at("progress", query), {"after": after}).status_code == 400


def test_the_edited_plan_is_the_one_that_runs(client, ask, work, web, model):
    query = ask(QUESTION, review=True, depth="quick")
    sent = form_of(client.get(at("query", query)), "review")
    assert sent["title"] == ["Main facts", "Costs", "Effects"]

    refused = client.post(at("review", query), {**sent, "title": ["Main facts", "", "Eels <b>"]})
    assert "Step 2 needs a title" in refused.text
    assert form_of(refused, "review")["title"] == ["Main facts", "", "Eels <b>"]
    assert "at least one step" in client.post(at("review", query)).text
    assert "up to 12 steps" in client.post(at("review", query), dict.fromkeys(sent, ("x",) * 13)).text
    assert "four searches" in client.post(at("review", query), {"id": "", "title": "x", "queries": "a\r\n" * 5}).text
    assert "what the planner should change" in client.post(at("review", query), {**sent, "again": ""}).text

    edited = {"id": ["1", "", ""], "title": ["Main facts", "", "Wind"], "queries": ["", "", "Gull Point\r\n\r\n"]}
    client.post(at("review", query), edited)
    work()
    assert [step["title"] for step in Query.objects.get().plan.steps] == ["Main facts", "Wind"]
    assert sorted(web.searches) == ["Gull Point", "Main facts"]
    assert "not waiting for a review" in client.post(at("review", query), edited, follow=True).text


def test_the_answer_to_a_clarifying_question_reaches_the_planner(client, ask, work, web, model):
    model.on("plan", plan_of(QUESTION, question="Peak or average?", choices=["At peak", "On average"]))
    query = ask(QUESTION, review=True, depth="quick")
    page = client.get(at("query", query))
    assert "Peak or average?" in page.text
    client.post(at("review", query), {**form_of(page, "review"), "choice": "At peak", "answer": "in winter"})
    work()
    assert "At peak in winter" in model.prompts("plan")[-1]
    assert Query.objects.get().report


def test_a_failed_search_offers_an_unsourced_answer_which_offers_research(client, ask, work, web, model):
    web.add("/search", Response("Forbidden", 403))
    failed = ask(QUESTION, depth="quick")
    assert at("run_without_search", failed) in client.get(at("query", failed)).text

    address = client.post(at("run_without_search", failed)).url
    work()
    unsourced, page = Query.objects.first(), client.get(address).text
    assert "No sources: this is the model" in page
    assert at("run_with_search", unsourced) in page

    del web.raw["/search"]
    address = client.post(at("run_with_search", unsourced)).url
    work()
    page = client.get(address).text
    assert "240 megawatts" in page
    assert "Research it properly" not in page
    rows = html.fromstring(page).xpath("//div[@class='cost']//tbody/tr")
    assert ["Planner", "gpt-5.4-mini", "1"] in [[cell.text for cell in row[:3]] for row in rows]


def test_retry_searches_again_after_an_outage(client, ask, work, web):
    web.add("/search", Response("Forbidden", 403))
    query = ask(QUESTION, depth="quick")
    del web.raw["/search"]
    client.post(at("retry", query))
    work()
    assert "240 megawatts" in client.get(at("query", query)).text


def test_without_a_model_a_failed_search_offers_no_unsourced_answer(client, ask, web):
    failed = ask("Zyzzyva quux?")
    page = client.get(at("query", failed)).text
    assert at("retry", failed) in page
    assert at("run_without_search", failed) not in page


def test_a_follow_up_stays_linked_and_keeps_the_files_off_the_web(client, ask, work, web):
    files = {"tides.md": b"The Marrow Bay station makes 240 megawatts.", "staff.md": b"The harbour employs 31 pilots."}
    parent = ask(QUESTION, files=files)
    refused = client.post(at("follow_up", parent), {"question": "???", "depth": "quick"})
    assert "is empty" in html.fromstring(refused.text).get_element_by_id("id_question_errors").text_content()

    sent = {"question": "How many pilots does the harbour employ?", "depth": "quick"}
    address = client.post(at("follow_up", parent), sent).url
    work()
    page = client.get(address).text
    assert "31 pilots" in page
    assert at("query", parent) in page
    assert address in client.get(at("query", parent)).text
    assert web.searches == []
