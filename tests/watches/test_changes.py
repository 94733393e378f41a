"""What a rerun finds, what it costs, and who is told or shown."""

import json

import pytest
from django.urls import reverse
from django.utils import timezone

from research.errors import ResearchError
from research.flow.budget import Spend
from research.flow.options import Options
from research.handover import editing
from research.library.collections import create_collection
from research.library.own_files import empty_library
from research.library.scopes import Scope
from research.models import Document, Job, Member, Notification, Query, Watch
from research.refusals import WrongState
from research.runs import control, jobs
from research.runs.results import result_of, stored_report
from research.runs.submit import Submission, submit
from research.watches import keeping, reruns
from research.watches.baseline import watched_for
from research.workers.prepare import prepare_run
from tests.doubles.analyst import plan_of, sentences
from tests.doubles.library import add
from tests.doubles.server import Response
from tests.doubles.stored import store_report

QUESTION = "What does a ticket for the Skerry ferry cost?"
FARE = "A ticket for the Skerry ferry costs 14 euros in the summer season."
REST = "The harbour was rebuilt after a storm, and its old lighthouse now houses a small museum of fishing."
DEARER = FARE.replace("14", "17")


@pytest.fixture
def serve(web):
    def show(*paragraphs, path="/fares"):
        web.pages[path] = ("Skerry ferry", "\n\n".join(paragraphs))

    web.pages.clear()
    show(FARE, REST, "Last updated: 3 March 2026")
    return show


@pytest.fixture
def look(work):
    def again(query):
        rerun = reruns.rerun(keeping.ensure_watch(query))
        work()
        return Query.objects.get(pk=rerun.pk)

    return again


def changes(rerun):
    return [(one["kind"], one["before"], one["after"]) for one in result_of(rerun)["changes"]]


def told(user):
    return list(Notification.objects.filter(user=user).order_by("pk").values_list("kind", flat=True))


def test_a_model_is_paid_and_the_owner_told_only_for_a_change(ask, look, serve, model, user, api_of):
    first = ask(QUESTION, depth="quick")
    serve(FARE, "Advertisement: Save 20% on a ticket for the Skerry ferry.", REST, "Last updated: 9 April 2026")
    same = look(first)
    assert (changes(same), same.call_count, told(user)) == ([], 0, ["finished"])
    assert result_of(same)["claims"] == result_of(first)["claims"]

    serve(DEARER, REST)
    changed = look(first)
    assert (changes(changed), told(user)) == ([("changed", FARE, DEARER)], ["finished", "change"])
    assert changed.call_count
    assert "17 euros" in " ".join(claim["text"] for claim in result_of(changed)["claims"])
    assert changed.report.markdown.index("costs **14** euros") < changed.report.markdown.index("Summary")
    assert changes(look(first)) == []
    listed = api_of(user)("GET", "queries").json()["items"]
    assert [one["id"] for one in listed] == [str(changed.pk), str(first.pk)]


def test_a_new_page_is_new_and_a_removed_one_gone(ask, look, serve, web):
    first, winter = ask(QUESTION, no_model=True), "In winter a ticket for the Skerry ferry costs only 9 euros a person."
    serve(winter, path="/winter")
    assert changes(look(first)) == [("new", None, winter)]
    del web.pages["/fares"]
    assert changes(look(first)) == [("gone", FARE, None)]
    serve(FARE)
    assert changes(look(first)) == [("new", None, FARE)]


def test_a_site_that_is_down_is_no_change_and_pauses_the_watch_in_the_end(ask, look, serve, web, user, client):
    first = ask(QUESTION, no_model=True)
    keeping.start(first, "day")
    maintenance = "<title>Back soon</title><p>We are carrying out planned work on our systems and will be back.</p>"
    for answer in (Response("Busy", 503), Response(maintenance), Response("No", 403)):
        web.add("fares", answer)
        rerun = look(first)
        assert (changes(rerun), result_of(rerun)["report"]["not_reached"]) == ([], ["Skerry ferry"])
        assert "not all of its sources could be compared" in rerun.report.markdown
    watch = Watch.objects.get()
    assert watch.paused
    assert "3 times in a row" in watch.problem
    assert told(user) == ["finished", "paused"]
    client.force_login(user)
    assert client.get(reverse("watch", args=[first.pk])).text.count("some sources were not reached") == 3
    assert not keeping.start(first).paused


def test_a_watched_grid_pays_for_the_changed_file_alone_and_keeps_a_late_correction(work, look, user, model, api):
    add(user, "fares.txt", FARE)
    add(user, "harbour.txt", REST)
    first = submit(Submission(user, QUESTION, Options(columns=["Ticket"]), scope=Scope(library=True))).query
    work()
    first.refresh_from_db()
    add(user, "fares.txt", DEARER)
    look(first)
    api.send("PUT", f"queries/{first.pk}/grid/1/0", {"version": 1, "text": "Free"})
    add(user, "fares.txt", latest := FARE.replace("14", "19"))

    rows = result_of(look(first))["grid"]["rows"]

    assert [row["cells"][0]["text"] for row in rows] == [latest, "Free"]
    assert len(model.prompts("cells")) == 4


def test_each_file_is_its_own_case_whatever_the_others_say(work, look, user, model):
    def rows():
        rerun = look(first)
        found = [(one["kind"], one["title"]) for one in result_of(rerun)["changes"]]
        return found, [row["cells"][0]["status"] for row in result_of(rerun)["grid"]["rows"]]

    add(user, "a.txt", FARE)
    add(user, "b.txt", f"{FARE}\n{REST}")
    first = submit(Submission(user, QUESTION, Options(columns=["Ticket"]), scope=Scope(library=True))).query
    work()
    first.refresh_from_db()
    add(user, "a.txt", REST)
    assert rows() == ([("gone", "a.txt")], ["absent", "found"])
    add(user, "c.txt", REST + " ")
    assert rows() == ([("new", "c.txt")], ["absent", "found", "absent"])
    add(user, "c.txt", f"{FARE}\n\n{REST}")
    assert rows() == ([("new", "c.txt")], ["absent", "found", "found"])
    assert rows() == ([], ["absent", "found", "found"])


def test_files_of_one_name_are_not_taken_for_each_other(work, look, user):
    shared, other = create_collection(user, "Ferries"), "A ticket for the Skerry ferry costs 5 euros for a bicycle."
    add(shared, "fares.txt", FARE)
    add(user, "fares.txt", other)
    first = submit(Submission(user, QUESTION, scope=Scope(library=True, collections=(shared.pk,)))).query
    work()
    first.refresh_from_db()
    add(shared, "fares.txt", DEARER)
    assert changes(look(first)) == [("changed", FARE, DEARER)]
    empty_library(user)
    assert changes(look(first)) == [("gone", other, None)]


def test_a_table_is_recalculated_once_for_each_change(work, look, user, model):
    def told(prompt):
        return next(one for own in sentences(prompt) for one in own if "Tickets sold" in one)

    model.on("code", {"code": "print('Tickets sold:', sum(r.get('Tickets', 0) for t in tables.values() for r in t))"})
    model.on("plan", plan_of("Tickets", calculate=True))
    model.on("summary", told)
    model.on("section", "NOTHING")
    add(user, "may.csv", "Port,Tickets\nNorth,12\nSouth,30\n")
    add(user, "june.csv", "Port,Tickets\nNorth,1\nSouth,2\n")
    options = Options(depth="quick")
    first = submit(Submission(user, "What is the total of tickets sold?", options, scope=Scope(library=True))).query
    work()
    first.refresh_from_db()
    assert {one.kind for one in stored_report(first).references} == {"calculation"}
    add(user, "staff.csv", "Name,Age\nIngrid,50\nOle,41\n")
    assert [bool(look(first).call_count) for _ in range(2)] == [True, False]
    Document.objects.filter(name="june.csv").update(retired=timezone.now())
    assert changes(look(first)) == [("changed", "Tickets sold: 45", "Tickets sold: 42")]


def test_it_says_that_an_attached_file_cannot_change(ask, look):
    (notice,) = look(ask(QUESTION, files={"fares.txt": FARE.encode()})).notices
    assert "stay as they were uploaded: fares.txt" in notice


def test_a_folder_is_watched_and_only_the_owner_reads_its_changes(work, look, user, stranger, api_of, client):
    add(user, "ferry/fares.txt", FARE.replace("season", "season, as Ingrid agreed"))
    first = submit(Submission(user, QUESTION, scope=Scope(library=True, folder="ferry"))).query
    work()
    first.refresh_from_db()
    add(user, "other/fares.txt", "A ticket for the Skerry ferry costs 99 euros.")
    assert changes(look(first)) == []
    add(user, "ferry/fares.txt", DEARER)
    add(user, "ferry/dogs.txt", dogs := "A dog's ticket for the Skerry ferry costs 3 euros.")
    rerun = look(first)
    assert [(kind, after) for kind, _, after in changes(rerun)] == [("changed", DEARER), ("new", dogs)]

    Member.objects.create(query=rerun, user=stranger)
    Query.objects.filter(pk=rerun.pk).update(share_token="open")
    addresses = [f"/api/v1/queries/{rerun.pk}", reverse("query", args=[rerun.pk])]
    addresses += [reverse("export", args=[rerun.pk, format]) for format in ("md", "html", "json")]
    for person in (user, stranger):
        client.force_login(person)
        assert {"Ingrid" in client.get(address).text for address in addresses} == {person == user}
    shared = client.get(reverse("permalink", args=["open"])).text
    assert "Ingrid" not in shared
    assert "shown only to" in shared

    empty_library(user)
    assert [kind for kind, _, _ in changes(look(first))] == ["gone", "gone"]


@pytest.mark.parametrize(
    ("name", "price", "ceiling", "left"),
    [("gpt-5.4-mini", 3e-6, "cost_usd", 0.1), ("house-model", None, "tokens", 33_333)],
)
def test_the_cost_limit_holds_a_rerun_and_then_pauses_the_watch(db, model, user, configure, name, price, ceiling, left):
    def spend(query, tokens):
        query.calls.create(prompt_tokens=tokens, cost_usd=price and price * tokens)

    configure(RESEARCH_MODEL=name)
    first = store_report(user)
    Query.objects.filter(pk=first.pk).update(options={"depth": "quick", "web": True})
    watch = keeping.start(Query.objects.get(), "day", monthly_cost_usd=1)
    spend(rerun := reruns.rerun(watch), 300_000)

    _, run, _ = prepare_run(jobs.take(Job.objects.all(), rerun.jobs.get(), "test"), None, None)
    # As a grid does.
    run.budget.widen(run.budget.ceilings)
    assert getattr(run.budget.ceilings, ceiling) == pytest.approx(left)
    assert "month" in run.budget.obstacle(Spend(1, 40_000, 0.12 if price else 0), gathering=False)
    control.cancel(rerun)
    spend(rerun, 33_000)
    reruns.when_due(watch.pk, "2999-01-01T00:00:00+00:00")
    assert "limit of $1.00 a month" in Watch.objects.get().problem
    assert told(user)[-1] == "paused"


def test_neither_a_rerun_nor_an_edit_reads_a_source_whose_loan_has_ended(db, user):
    first = store_report(user)
    rerun = reruns.rerun(keeping.ensure_watch(first))
    first.loans.create(source=stored_report(first).references[0].source)
    for read in (lambda: watched_for(rerun), lambda: editing.delete_sentence(first, 1, 0)):
        with pytest.raises(ResearchError, match="no longer shared"):
            read()


def test_the_command_goes_on_with_a_rerun_that_was_cut_off(ask, serve, command):
    first = ask(QUESTION, no_model=True)
    serve(DEARER, REST)
    cut_off = reruns.rerun(watch := keeping.ensure_watch(first), inline=True)
    jobs.take(Job.objects.all(), cut_off.jobs.get(), "a process that was killed")
    with pytest.raises(WrongState, match="still under way"):
        reruns.rerun(watch)
    result = json.loads(command("watch", first.pk, "--now", "--json"))
    assert (result["id"], result["changes"][0]["after"]) == (str(cut_off.pk), DEARER)


def test_old_looks_are_dropped_and_deleting_leaves_only_reports_of_changes(ask, look, serve, monkeypatch):
    monkeypatch.setattr(reruns, "UNCHANGED_KEPT", 1)
    first = ask(QUESTION, no_model=True)
    watch, _, last = keeping.start(first, "week"), look(first), look(first)
    assert list(watch.reruns.all()) == [last]
    serve(DEARER, REST)
    changed = look(first)
    reruns.rerun(watch)
    control.delete(first)
    assert list(Query.objects.all()) == [changed]
    assert not (Watch.objects.exists())
    assert not (type(watch.schedule).objects.exists())
    assert not (Job.objects.exists())
