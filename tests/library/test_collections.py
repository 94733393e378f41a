import pytest
from django.core.management import CommandError
from django.db import transaction
from django.test import Client
from django.urls import reverse

from portal.accounts.archive import entries_of
from research.handover import colleagues, editing
from research.library import collections, own_files
from research.models import Collection, Document, Leave, Part, Query, Source
from research.refusals import OverQuota, Refused
from research.web import urls
from tests.doubles.library import add
from tests.doubles.stored import store_report

SECRET, NAME = "The Marrow Bay station has 24 turbines in all.", "plants/quillon.txt"
ASKED = {"question": "How many turbines are there?", "collections": ["legal"]}
ROUTES = {
    **dict.fromkeys(["library", "collection_members"], ("get", {"manager", "reader"})),
    "remove_seat": ("post", {"manager", "reader"}),
    **dict.fromkeys(["add_files", "index_again", "remove_folder", "add_seat", "switch_seat"], ("post", {"manager"})),
    **dict.fromkeys(["answer_leave", "rename_collection", "delete_collection"], ("post", {"manager"})),
}


@pytest.fixture
def reader(django_user_model):
    return django_user_model.objects.create_user("reader")


@pytest.fixture
def legal(user, reader):
    collection = collections.create_collection(user, "Legal")
    collections.set_role(collection, reader, "reader")
    add(collection, NAME, SECRET)
    add(collection, "menu.txt", "Soup is served on Mondays at noon.")
    return collection


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def asking(send, work, **more):
    id = send("POST", "queries", ASKED | more).json()["id"]
    work()
    return id


def test_each_route_is_open_only_to_those_it_is_for(db, legal, user, reader, stranger, api_of):
    assert set(ROUTES) == {route.name for route in [*urls.one_library, *urls.one_collection]}
    seat, file = legal.seats.get(user=reader).pk, legal.documents.get(name=NAME).pk
    leave = Leave.objects.create(collection=legal, report=store_report(reader).report).pk
    more = {"remove_seat": [seat], "switch_seat": [seat], "answer_leave": [leave]}
    pages = [
        (method, reverse(name, args=[legal.pk, *more.get(name, [])]), who) for name, (method, who) in ROUTES.items()
    ]
    pages += [("post", reverse("remove_file", args=[file]), {"manager"})]
    here, members = f"collections/{legal.pk}", {"manager", "reader"}
    calls = [
        *(
            ("GET", path, "", members)
            for path in ("files?collection=legal", "library?collection=legal", f"{here}/members")
        ),
        *(("GET", path, "", {"manager"}) for path in (f"{here}/leaves", f"files/{file}/versions")),
        *(
            ("POST", path, body, members)
            for path in ("queries", "estimates")
            for body in (ASKED, {"question": "Why?", "files": [file]})
        ),
        ("POST", f"{here}/members", {"user": "stranger"}, {"manager"}),
        ("POST", f"{here}/leaves/{leave}", {"granted": True}, {"manager"}),
        ("PATCH", here, {"name": "Law"}, {"manager"}),
        ("DELETE", f"{here}/members/{seat}", "", members),
        *(("DELETE", path, "", {"manager"}) for path in (here, f"files/{file}")),
    ]
    for who, person in {"manager": user, "reader": reader, "stranger": stranger}.items():
        client, send = signed_in(person), api_of(person)
        for method, address, allowed in pages:
            with transaction.atomic():
                status = getattr(client, method)(address, {"name": "stranger", "role": "reader"}).status_code
                transaction.set_rollback(True)
            assert status in ((200, 302) if who in allowed else (404,)), (address, who)
        for method, path, body, allowed in calls:
            with transaction.atomic():
                status = send(method, path, body).status_code
                transaction.set_rollback(True)
            assert (status < 300) if who in allowed else (status in (404, 422)), (method, path, who)


@pytest.mark.parametrize("most_files", [200, 1], ids=["read whole", "chosen by the index"])
def test_a_removed_member_gets_nothing_more(work, legal, reader, stranger, api_of, monkeypatch, most_files):
    monkeypatch.setattr("research.flow.options.MAX_FILES", most_files)
    send, client = api_of(reader), signed_in(reader)
    add(reader, "own.txt", "Our own farm has nine turbines in all.")
    first = asking(send, work, library=True)
    follow_up = asking(send, work, parent=first, collections=[], question="And the station's turbines?")
    assert all(SECRET in send("GET", f"queries/{id}").text for id in (first, follow_up))
    assert send("GET", "files?collection=Legal&search=marrow").json()["count"] == 1
    with pytest.raises(Refused, match="managers must first add"):
        colleagues.invite(Query.objects.get(pk=first), "stranger")
    assert "managers" in send("POST", "queries", ASKED | {"web": True, "search_with_file_text": True}).text
    queued = send("POST", "queries", ASKED | {"fresh": True}).json()["id"]

    collections.remove_member(legal, reader)
    for id in (first, follow_up):
        client.post(reverse("ask", query={"from": id}), {"question": ASKED["question"], "depth": "quick", "library": 1})
        send("POST", "queries", {"question": ASKED["question"], "parent": id})
        send("POST", f"queries/{id}/rerun", {})
    work()
    assert "no longer shared" in Query.objects.get(pk=queued).error
    assert reader.queries.filter(repeats=first, status="done").exists()
    paths = ["queries", "collections", "files?search=marrow", "files?collection=Legal&search=marrow"]
    pages = [reverse("history", query={"q": "turbines"}), reverse("library"), reverse("ask")]
    for id in reader.queries.values_list("pk", flat=True):
        paths += [f"queries/{id}{end}" for end in ("", "/export/md", "/export/json", "/log")]
        pages += [reverse("query", args=[id]), reverse("ask", query={"from": id})]
    seen = [send("GET", path).text for path in paths] + [client.get(page).text for page in pages]
    seen += [str(content) for _, content in entries_of(reader)]
    assert [text for text in seen if "Marrow" in text or "quillon" in text] == []
    assert send("GET", "queries?search=marrow").json()["count"] == 0


def test_a_link_needs_the_managers_leave_for_the_version_that_it_shows(work, legal, user, reader, api_of, client):
    send, manage, leaves = api_of(reader), api_of(user), f"collections/{legal.pk}/leaves"
    share = f"queries/{asking(send, work)}/share"
    assert "have been asked" in send("POST", share).text
    (leave,) = manage("GET", leaves).json()["items"]
    assert (leave["user"], leave["quotes"]) == ("reader", [{"file": NAME, "quote": SECRET}])
    assert SECRET in signed_in(user).get(reverse("collection_members", args=[legal.pk])).text
    manage("POST", f"{leaves}/{leave['id']}", {"granted": True})
    link = send("POST", share).json()["url"]
    assert SECRET in client.get(link).text
    for undo in (
        lambda: manage("POST", f"{leaves}/{leave['id']}", {"granted": False}),
        lambda: collections.remove_member(legal, reader),
        lambda: editing.change_title(reader.queries.get(), 1, "Turbines"),
    ):
        with transaction.atomic():
            undo()
            assert client.get(link).status_code == 404
            transaction.set_rollback(True)
    assert manage("POST", f"queries/{asking(manage, work)}/share").status_code == 200

    manage("DELETE", f"collections/{legal.pk}")
    assert (client.get(link).status_code, Document.objects.count(), Part.objects.count()) == (404, 0, 0)
    assert not Source.objects.filter(content__isnull=False).exists()


def test_the_command_line_makes_fills_and_asks_a_collection(
    transactional_db, user, reader, stranger, command, tmp_path
):
    (tmp_path / "station.txt").write_text(SECRET)
    (tmp_path / "note.txt").write_text("Lunch is at noon.")
    added = ["--add", tmp_path / "station.txt", "--add", tmp_path / "note.txt"]
    command("library", "--user", "owner", "--collection", "Legal", *added, "--reader", "reader")
    assert SECRET in command("library", "--user", "reader", "--collection", "LEGAL", "--search", "turbine")
    assert SECRET in command("research", ASKED["question"], "--collection", "legal")
    for cause, *arguments in [
        ("Only a manager", "library", "--user", "reader", "--add", tmp_path),
        ("is taken", "library", "--user", "stranger", "--add", tmp_path),
        ("in no collection", "research", "Why?", "--user", "stranger"),
        ("needs a manager", "library", "--remove-member", "owner"),
        ("No file is of that", "research", "Why?", "--kind", "pdf"),
    ]:
        with pytest.raises(CommandError, match=cause):
            command(*arguments, "--collection", "Legal")


def test_storage_has_a_quota(db, legal, user, configure, api_of, admin_client):
    configure(RESEARCH_STORAGE_MB=1)
    half = "word " * 120_000
    for keeper in (user, legal):
        first = add(keeper, "a.txt", half).file
        assert add(keeper, "a.txt", half).file == first
        with pytest.raises(OverQuota, match="txt: It would pass the storage quota of 1 MB"):
            add(keeper, "b.txt", half)
        assert not keeper.documents.filter(name="b.txt").exists()
    own_files.empty_library(user)
    add(user, "b.txt", half)
    page = reverse("admin:research_collection_change", args=[legal.pk])
    assert "reader" in admin_client.get(page).text
    admin_client.post(page, {"name": "Legal", "storage_mb": 2, "seats-TOTAL_FORMS": 0, "seats-INITIAL_FORMS": 0})
    add(Collection.objects.get(), "b.txt", half)


def test_a_removed_member_is_told_why_a_grid_cannot_be_run_again(legal, reader, api_of, work):
    id = asking(api_of(reader), work, columns=["How many turbines?"])
    legal.seats.get(user=reader).delete()

    page = signed_in(reader).post(reverse("run_again", args=[id]), follow=True)

    assert "files are no longer shared with you." in str(*page.context["messages"])


def test_a_request_to_publish_meets_its_managers_and_its_asker_sees_how_it_stands(work, legal, user, reader, api_of):
    id, asker, manager = asking(api_of(reader), work), signed_in(reader), signed_in(user)

    def offered():
        page = asker.get(reverse("query", args=[id])).text
        return [
            one for one in ("Ask for permission", "Once they allow", "did not allow", "Create a link") if one in page
        ]

    def is_reminded(client):
        return {"1 report waits" in client.get(reverse(name)).text for name in ("ask", "library")}

    assert (offered(), is_reminded(manager)) == (["Ask for permission"], {False})
    asker.post(reverse("share", args=[id]))
    assert (offered(), is_reminded(manager), is_reminded(asker)) == (["Once they allow"], {True}, {False})
    for granted, shown in ((False, "did not allow"), (True, "Create a link")):
        Leave.objects.update(granted=granted)
        assert (offered(), is_reminded(manager)) == ([shown], {False})


def test_a_closed_report_says_once_what_it_found_on_the_web(work, legal, reader, api_of, web, model):
    id = asking(api_of(reader), work, question="What did the Marrow Bay station and its turbines cost?", web=True)
    collections.remove_member(legal, reader)

    page = signed_in(reader).get(reverse("query", args=[id])).text

    assert (page.count("620 million euros"), page.count(SECRET)) == (1, 0)
