"""What a permalink, an export and a colleague show of a file, and of a sentence that was deleted."""

import pytest
from django.test import Client
from django.urls import reverse

from research.citing.excerpts import excerpt
from research.handover import colleagues, editing, sharing
from research.handover.exports import export_query
from research.runs.results import stored_report
from research.web.live_events import Watcher, look
from tests.doubles.analyst import id_of
from tests.doubles.reports import cite
from tests.doubles.stored import store_report

RENT, SECRET = "The rent is 2,400 euros a month.", "The manager was dismissed for embezzling the rent."


@pytest.mark.parametrize(
    ("passage", "claim", "shown"),
    [
        (f"{SECRET} {RENT} Pets are banned.", RENT, RENT),
        (
            f"It runs five years. {SECRET} {RENT}",
            "Rent is **2400** euros for five years.",
            f"It runs five years. … {RENT}",
        ),
        ("Rent is 900 and the director earns 500,000.", "The rent is 900.", "Rent is 900 …"),
        (
            "Name: Bob | Role: Welder | Pay: 91\nName: Eve | Role: Clerk",
            "Bob is a welder.",
            "Name: Bob | Role: Welder …",
        ),
        ("The plant, now for sale, opened in 1998.", "The plant opened in 1998.", "The plant, … opened in 1998."),
        ("Staff may not work remotely.", "Remote work is forbidden.", "Staff may not work remotely."),
        ("经理因盗窃被解雇。每月租金为2400欧元，押金被挪用。", "每月租金是2400欧元。", "每月租金为2400欧元， …"),
        ("Bill (mm): 50 | Wing (mm): 16 | Sex: F", "Bill (mm): 50 | Wing (mm): 16", "Bill (mm): 50 | Wing (mm): 16 …"),
        (SECRET, "Something else.", "…"),
    ],
)
def test_an_excerpt_has_only_the_words_that_a_sentence_rests_on(passage, claim, shown):
    assert excerpt(cite("file", passage), claim, "en" if claim.isascii() else "zh").quote == shown


def test_a_deleted_sentence_is_gone_for_all_but_the_owner(ask, model, speech, user, django_user_model, api_of):
    for stage in ("section", "summary"):
        model.on(stage, lambda prompt: f"{RENT} [{id_of(prompt, 'rent')}] {SECRET} [{id_of(prompt, 'rent')}]")
    query = ask("What is the rent?", files={"lease.txt": f"{RENT} {SECRET}".encode()}, depth="quick", podcast=True)
    reader, key = django_user_model.objects.create_user("reader"), query.sources.get().key
    colleagues.invite(query, "reader")
    query.podcast.lines = [{"speaker": "Host 1", "content": SECRET}]
    query.podcast.save()
    while places := [number for number, s in enumerate(stored_report(query).sentences()) if s.text == SECRET]:
        editing.delete_sentence(query, query.report.version, places[0])
        query.refresh_from_db()

    def seen_by(person):
        client, api = Client(), api_of(person)
        client.force_login(person)
        pages = [("query",), ("progress",), ("podcast_progress",), ("source", key), ("export", "json")]
        return [
            *(client.get(reverse(name, args=[query.pk, *more])).text for name, *more in pages),
            *(
                api("GET", f"queries/{query.pk}{path}").text
                for path in ("", "/podcast", f"/sources/{key}", "/export/json")
            ),
            str(look([Watcher(person.pk, query.pk, 0)]).values()),
        ]

    assert all("embezzling" in text for text in seen_by(user))
    assert [text for text in seen_by(reader) if "embezzling" in text] == []
    assert api_of(reader)("GET", f"queries/{query.pk}/sources/{key}").json()["text"] == RENT
    assert api_of(reader)("GET", f"queries/{query.pk}/podcast/audio").status_code == 404
    assert api_of(reader)("GET", f"queries/{query.pk}/export/mp3").status_code == 409
    for text in (Client().get(f"/shared/{sharing.share(query)}/").text, export_query(query, "html").data.decode()):
        assert (text.count(RENT) > 1, "embezzling" in text) == (True, False)


def test_words_that_an_edit_took_out_come_back_neither_in_the_passage_nor_in_the_verdict(ask, client, work, request):
    query = ask("Why was the manager dismissed?", files={"staff.txt": SECRET.encode()})
    request.getfixturevalue("model").on(
        "judge", {"supported": [], "unsupported": [{"sentence": 1, "reason": "It was for embezzling."}]}
    )
    number = [sentence.text for sentence in stored_report(query).sentences()].index(SECRET)
    editing.change_sentence(query, 1, number, "The manager was dismissed over the rent.")
    work()
    query.refresh_from_db()
    assert stored_report(query).claims()[0].verdict == "unsupported"
    page = client.get(f"/shared/{sharing.share(query)}/").text
    assert ("The manager was dismissed \\u2026 rent." in page, "embezzling" in page) == (True, False)


def test_a_calculation_and_a_source_go_with_their_last_sentence(db, user, django_user_model, api_of):
    query, editor = store_report(user), django_user_model.objects.create_user("editor")
    colleagues.invite(query, "editor", "editor")
    api = api_of(editor)
    assert "Only the stored page" in api("GET", f"queries/{query.pk}/sources/survey").text
    while places := [
        number
        for number, sentence in enumerate(stored_report(query).sentences())
        if {"sum", "survey"} & {citation.source for citation in sentence.citations}
    ]:
        editing.delete_sentence(query, query.report.version, places[0])
        query.refresh_from_db()
    assert api("GET", f"queries/{query.pk}").json()["calculations"] == []
    assert api("GET", f"queries/{query.pk}/sources/survey").status_code == 409
