"""Exports, editing, podcasts, colleagues and languages, on a report's page."""

import pytest
from django.test import Client
from django.urls import reverse
from lxml import html

from research import models
from research.deerflow.report import convert
from research.runs.publish import add_version
from tests.doubles.reports import TODAY, sample_report
from tests.doubles.speech import SpeechServer
from tests.doubles.stored import store_query, store_report


@pytest.fixture
def query(client, user):
    client.force_login(user)
    return store_report(user, share_token="token")


def page_of(client, query, **parameters):
    return html.fromstring(client.get(reverse("query", args=[query.pk]), parameters).text)


def words_in(client, query, id, **parameters):
    return " ".join(page_of(client, query, **parameters).get_element_by_id(id).text_content().split())


def post(client, route, query, *arguments, **fields):
    return client.post(reverse(route, args=[query.pk, *arguments]), fields).json()


def test_the_export_menu_leads_to_its_files(client, query):
    links = page_of(client, query).xpath("//details[contains(@class, 'exports')]//a[not(@hidden)]/@href")
    assert [link.split("/")[-2] for link in links] == ["pdf", "docx", "html", "md", "0", "1", "bib", "json", "log"]
    table, log = client.get(links[4]), client.get(links[-1])
    assert table["Content-Disposition"] == 'attachment; filename="running-costs.csv"'
    assert "Gas boiler,12740" in table.text
    assert log.json()["result"]["id"] == str(query.pk)


def test_a_missing_font_is_explained_on_the_reports_page(client, query, user, monkeypatch):
    monkeypatch.setattr("research.publishing.formats.fonts.can_draw", lambda letters: False)
    chinese = store_report(user, sample_report("zh"))
    page = html.fromstring(client.get(reverse("export", args=[chinese.pk, "pdf"]), follow=True).text)
    assert "apt install fonts-noto-cjk" in page.find_class("flash")[0].text


def test_the_permalink_shows_the_chosen_version_and_a_stale_change_is_refused(client, query):
    def shared():
        return Client().get(reverse("permalink", args=["token"])).text

    assert post(client, "change_sentence", query, version=1, number=1, text="It costs £99.")["next"].endswith("#s-1")
    assert "It costs £99." in shared()
    assert "now at version 2" in post(client, "delete_sentence", query, version=1, number=0)["error"]
    assert "number: Enter a whole number" in post(client, "delete_sentence", query, version=2, number="x")["error"]
    post(client, "delete_sentence", query, version=2, number=0)
    assert "about seven years" not in shared()
    assert "Version 3just now Deleted “A heat pump" in words_in(client, query, "versions", edit=1)
    first = html.fromstring(client.get(reverse("version", args=[query.pk, 1])).text)
    assert (first.xpath("//del/text()"), len(first.xpath("//ins"))) == (["It costs £99."], 2)
    assert "about seven years" not in shared()
    post(client, "restore_version", query, version=1)
    assert ("about seven years" in shared(), "£99" in shared()) == (True, False)


def test_a_revision_is_waited_for_and_a_failed_one_keeps_its_instruction(client, query, configure):
    assert not page_of(client, query, edit=1).xpath("//*[@data-opens='revise']")
    configure(OPENAI_API_KEY="sk-unused")
    post(client, "revise_section", query, version=1, section="section-0", instruction="Lead with the cost")
    assert words_in(client, query, "editing").startswith("Revising the section… No worker is running")
    query.jobs.update(error="The model is down.")
    assert not client.get(reverse("editing_progress", args=[query.pk])).json()["busy"]
    again = page_of(client, query, edit=1).xpath("//*[@id='change-status']/button")[0]
    assert (again.get("data-section"), again.get("data-instruction")) == ("section-0", "Lead with the cost")
    assert "The model is down." in words_in(client, query, "editing")
    post(client, "cancel_revision", query)
    assert words_in(client, query, "change-status", edit=1) == ""


def test_a_failed_check_can_be_tried_again_or_dismissed(client, query, configure):
    configure(OPENAI_API_KEY="sk-unused")
    post(client, "change_sentence", query, version=1, number=1, text="It is dear.")
    query.jobs.update(error="The model is down.")
    assert words_in(client, query, "change-status") == "The model is down. Try again Dismiss"
    post(client, "check_again", query)
    assert words_in(client, query, "change-status").startswith("Checking the changed text")
    post(client, "cancel_check", query)
    assert not query.jobs.exists()


def test_an_imported_reports_sentences_can_be_picked(client, query, user):
    imported = store_query(user, status="done")
    converted = convert("<h2>Tides</h2><p>They rise. They fall.</p>", "Tides?", TODAY)
    add_version(imported, models.Report(**converted._asdict()))
    assert [claim.text for claim in page_of(client, imported, edit=1).find_class("claim")] == [
        "They rise.",
        "They fall.",
    ]


def test_a_podcast_without_a_voice_keeps_its_script_and_says_what_to_install(client, query, work):
    # Piper has no Finnish voice set up, so none is downloaded where it is installed.
    models.Query.objects.update(language="fi")
    post(client, "make_podcast", query)
    assert "Writing the podcast…" in words_in(client, query, "podcast")
    work()
    words = words_in(client, query, "podcast")
    assert [part for part in ("SPEECH_BASE_URL", "Record again", "£31,200") if part not in words] == []
    assert not page_of(client, query).xpath("//audio | //*[@id='export-mp3'][not(@hidden)]")
    post(client, "record_podcast", query)
    assert "Recording the podcast…" in client.get(reverse("podcast_progress", args=[query.pk])).json()["status"]


def test_the_old_podcast_stays_until_the_new_one_is_whole(client, query, work, configure):
    def podcast():
        return models.Podcast.objects.values_list("title", "version", "audio").get()

    models.Query.objects.update(language="fi")
    models.Podcast.objects.create(query=query, title="Old", lines=[], starts=[0], audio=b"MP3")
    old = podcast()
    post(client, "change_title", query, version=1, text="New")
    post(client, "make_podcast", query)
    work()
    assert "the earlier one stays" in words_in(client, query, "podcast")
    post(client, "record_podcast", query)
    post(client, "cancel_podcast", query)
    assert "The recording was cancelled. Record again Dismiss" in words_in(client, query, "podcast")
    assert podcast() == old
    with SpeechServer() as speech:
        configure(SPEECH_BASE_URL=speech.base_url)
        post(client, "record_podcast", query)
        work()
    assert (podcast()[:2], len(podcast()[2]) > 1000, query.jobs.count()) == (("New", 2), True, 0)


def test_a_colleague_is_promoted_comments_and_leaves(client, query, django_user_model, django_assert_num_queries):
    guest = Client()
    guest.force_login(django_user_model.objects.create_user("guest"))
    assert "No account" in post(client, "invite", query, name="nobody", role="reader")["error"]
    post(client, "invite", query, name="guest", role="reader")
    post(client, "switch_role", query, query.members.get().pk, role="editor")
    # The session, the user, their time zone, the count and the rows.
    with django_assert_num_queries(6):
        shared = html.fromstring(guest.get(reverse("shared_with_me")).text)
    assert " ".join(shared.find_class("facts")[0].text_content().split()).startswith("Editor Shared by owner")
    assert html.fromstring(guest.get(reverse("ask")).text).find_class("recent")[0].findtext(".//a") == query.question
    for section in ("section-1", "references"):
        post(guest, "add_comment", query, section=section, text=f"About {section}")
    assert post(guest, "remove_member", query, query.members.get().pk) == {"next": reverse("shared_with_me")}
    for count in ("2 new comments", "2 comments"):
        assert count in client.get(reverse("history")).text
        assert words_in(client, query, "to-comments") == count
    assert words_in(client, query, "comments-section-1").endswith("About section-1")
    assert words_in(client, query, "other-comments").endswith("About references")


def test_the_language_can_be_switched_on_a_permalink(query):
    visitor, link = Client(enforce_csrf_checks=True), reverse("permalink", args=["token"])
    form = html.fromstring(visitor.get(link).text).forms[0]
    page = html.fromstring(visitor.post(form.action, {**form.fields, "language": "zh-hans"}, follow=True).text)
    assert (page.get("lang"), page.find_class("report")[0].get("lang")) == ("zh-hans", "en")
