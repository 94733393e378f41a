import re

import pytest

from research.agents.planner.podcast_request import podcast_subject
from research.agents.podcaster.spoken import facts_of, read_in_turns, speakable
from research.handover import editing
from research.handover.podcasts import podcast_of, request_audio, request_podcast
from research.models import Job, Podcast, Quota
from research.refusals import OverQuota
from research.report.report import Report, Sentence
from research.runs import jobs
from research.workers.inline import run_inline
from tests.doubles.model import error
from tests.doubles.pages import QUESTION
from tests.doubles.stored import store_report


def said(query):
    return [line["content"] for line in Podcast.objects.get(query=query).lines]


def talk(*exchanges):
    """Each turn is its text, and words from the fact that it tells."""

    def reply(prompt):
        def turn(place, text, fact=""):
            numbers = re.findall(rf"^(\d+)\. .*{fact}", prompt, re.MULTILINE)[:1] if fact else []
            return {"host": place % 2 + 1, "text": text, "facts": numbers}

        return {"title": "Tides", "exchanges": [{"turns": [turn(n, *t) for n, t in enumerate(e)]} for e in exchanges]}

    return reply


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("Create a podcast about tidal power", "Tidal power"),
        ("could you please make me a short, fun  PODCAST episode on iPhone sales?", "iPhone sales?"),
        ("Make a podcast comparing Rust and Go", "Comparing Rust and Go"),
        ("How do tides work? Make it a podcast.", "How do tides work?"),
        ("Create a podcast about the podcast market", "The podcast market"),
        ("生成关于潮汐发电的播客脚本", "潮汐发电"),
        ("请帮我做一期播客，聊聊量子计算", "量子计算"),
        ("Erstelle einen Podcast über Gezeitenkraft", "Gezeitenkraft"),
        ("Kannst du mir einen Podcast über Ebbe und Flut machen?", "Ebbe und Flut"),
        ("Crea un pódcast sobre las mareas", "Las mareas"),
        ("Crée un podcast sur les marées", "Les marées"),
        ("How big is the podcast market?", ""),
        ("How do I create a podcast about cooking?", ""),
        ("What does it cost to start and produce a podcast?", ""),
        ("Write a report on the podcast about Enron", ""),
        ("Give me the best podcast on history", ""),
        ("Make a list of podcasts about history", ""),
        ("播客市场有多大？", ""),
        ("如何制作关于历史的播客？", ""),
        ("Wie groß ist der Podcast-Markt?", ""),
    ],
)
def test_a_request_for_a_podcast_is_told_from_a_question_about_podcasts(question, subject):
    assert podcast_subject(question) == subject


def test_markers_markup_and_addresses_are_not_spoken():
    text = "**Host 1:** It makes *240* megawatts [p3][12] (laughs) (https://example.org/a) example.org/b."
    assert speakable(text) == "It makes 240 megawatts."


def test_the_hosts_do_not_read_out_quotes_in_other_languages():
    texts = ["The station makes power from the tides.", "Es wurde von der Stadt und mit dem Land gebaut."]
    report = Report(title="Tides", key_points=[[Sentence(text=text, verdict="supported")] for text in texts])
    assert read_in_turns(report, facts_of(report)).lines[1].content == texts[0]


def test_with_no_model_the_hosts_read_the_brief_and_it_is_recorded(ask, web, speech, api_of, user):
    query = ask("Create a podcast about the Marrow Bay tidal station")
    assert query.question.startswith("Create a podcast")
    assert not any("podcast" in search.lower() for search in web.searches)
    assert [line["speaker"] for line in query.podcast.lines[:3]] == ["Host 1", "Host 2", "Host 1"]
    assert "240 megawatts" in " ".join(said(query))

    api, path, audio = api_of(user), f"queries/{query.pk}/podcast", bytes(query.podcast.audio)
    state = api("GET", path).json()
    assert (state["has_audio"], state["job"], len(state["starts"])) == (True, None, len(said(query)))
    for asked, status, part in [
        ("bytes=10-19", 206, audio[10:20]),
        ("bytes=10-", 206, audio[10:]),
        ("bytes=-5", 206, audio[-5:]),
        ("bytes=0-99999999", 206, audio),
        ("bytes=0-1,5-6", 200, audio),
    ]:
        response = api("GET", f"{path}/audio", Range=asked)
        assert (response.status_code, response.content) == (status, part)
    beyond = api("GET", f"{path}/audio", Range="bytes=99999999-")
    assert (beyond.status_code, beyond["Content-Range"]) == (416, f"bytes */{len(audio)}")
    assert beyond.json()["error"]["field"] == "Range"
    assert api("GET", f"{path}/audio", Range="bytes=1-2", If_Range='"older"').status_code == 200


def test_failed_lines_are_mended_or_leave_with_their_exchange(ask, web, model, speech):
    model.on(
        "podcast",
        talk(
            [("Welcome to all 5,000 listeners.",), ("Thanks!",)],
            [("How much power?",), ("A full 420 megawatts [p1].", "240 megawatts")],
            [("And who paid?",), ("The king did.",), ("How generous.",)],
            [("Is it old?",), ("It has run since 1998.", "1998")],
        ),
    )
    model.on("podcast_check", {"unsupported": [{"sentence": 6}]})
    query = ask(QUESTION, podcast=True, depth="quick")
    assert said(query)[0].startswith("Welcome. Today's subject")
    assert said(query)[0].endswith("How much power?")
    assert said(query)[1:] == [
        "The Marrow Bay tidal station makes 240 megawatts of power at peak.",
        "Is it old?",
        "It has run since 1998.",
    ]
    assert query.status == "done"
    assert "3 of the podcast's 9 lines failed" in " ".join(query.notices)


@pytest.mark.parametrize("reply", ["Sure!", error(401, "Bad key")])
def test_a_failing_podcaster_costs_neither_the_report_nor_the_podcast(ask, web, model, speech, reply):
    model.on("podcast", reply)
    query = ask(QUESTION, podcast=True, depth="quick")
    assert "240 megawatts" in query.report.markdown
    assert "240 megawatts" in " ".join(said(query))
    assert "so the hosts read the report" in " ".join(query.notices)
    assert (query.status, query.report.data["shortfalls"]) == ("partial", [])


def test_an_unsourced_podcast_says_so_first(ask, model, speech):
    assert "no sources" in said(ask(QUESTION, podcast=True, no_search=True, depth="quick"))[0]


def test_without_a_voice_the_script_stays_and_can_be_recorded_later(ask, web, work, request):
    query = ask(QUESTION, podcast=True, language="sw")
    assert (query.status, podcast_of(query)["has_audio"]) == ("done", False)
    assert "SPEECH_BASE_URL" in podcast_of(query)["job"]["error"]
    script = said(query)
    request.getfixturevalue("speech")
    request_audio(query)
    work()
    assert (said(query), podcast_of(query)["has_audio"], podcast_of(query)["job"]) == (script, True, None)


def test_a_later_podcast_tells_only_what_is_supported_and_its_recording_outlives_a_worker(user, work, model, speech):
    query = store_report(user)
    assert request_podcast(query) == request_podcast(query)
    run_inline(query.jobs.get())
    failed = [s.text for s in editing.shown_report(query, 1).claims() if s.verdict != "supported"]
    assert failed
    assert not any(text in model.prompts("podcast")[0] for text in failed)

    jobs.take(jobs.waiting(), query.jobs.get(kind=Job.AUDIO), "doomed")
    jobs.expire("doomed")
    jobs.recover_expired()
    work()
    assert (podcast_of(query)["has_audio"], podcast_of(query)["outdated"]) == (True, False)
    editing.delete_sentence(query, 1, 0)
    query.refresh_from_db()
    assert podcast_of(query)["outdated"]
    assert query.call_count == 2

    Quota.objects.create(user=user, monthly_cost_usd=0)
    with pytest.raises(OverQuota):
        request_podcast(query)


def test_the_command_line_shows_the_script_and_saves_the_audio(transactional_db, web, speech, command, tmp_path):
    assert "**Host 2:** " in command("research", QUESTION, "--podcast")
    podcast = Podcast.objects.get()
    assert "**Host 1:** Welcome" in command("podcast", podcast.query_id, "--output", tmp_path / "talk.mp3")
    assert (tmp_path / "talk.mp3").read_bytes() == bytes(podcast.audio) != b""
