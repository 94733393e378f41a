import json

import pytest
from django.urls import reverse

from research.agents.reporter import chatting
from research.config.configuration import load_configuration
from research.handover import chat
from research.handover.chat_results import readable
from research.handover.colleagues import invite
from research.models import Job, Member, Quota, Turn, Usage
from research.runs import control, jobs
from research.runs.turn_journal import TurnJournal
from research.workers import chatting as worker
from research.workers.inline import run_inline
from tests.doubles.analyst import id_of, sentences
from tests.doubles.model import error
from tests.doubles.pages import QUESTION

FILLER = "\n\n".join(f"Room {n} on the upper floor was painted by the landlord's own men in spring." for n in range(40))
FILES = {
    "lease.txt": f"The rent is 900 euros a month.\n\n{FILLER}\n\nThe lease sets a deposit of 2,700 euros.".encode(),
    "memo.txt": b"The neighbour keeps a loud parrot on the balcony.",
}


@pytest.fixture
def report(ask, model):
    for task in ("section", "summary"):
        model.on(task, lambda prompt: f"The rent is 900 euros a month. [{id_of(prompt, 'The rent')}]")
    query = ask("What is the rent?", files=FILES, web=False, depth="quick")
    model.asked.clear()
    return query


@pytest.fixture
def talk(report, api_of, user, work):
    def say(message, who=user, **more):
        send = api_of(who)
        sent = send("POST", f"queries/{report.pk}/chat", {"message": message, **more})
        assert sent.status_code == 202, sent.text
        work()
        return send("GET", f"queries/{report.pk}/chat/{sent.json()['turn']}").json()

    return say


def test_an_answer_draws_on_an_uncited_file_is_checked_and_can_join_the_report(
    report, talk, model, api_of, user, client
):
    first = talk("Who has a parrot?")
    assert (first["outcome"], first["follow_up"], first["usage"]["calls"]) == ("answered", None, len(model.asked))
    assert [(source["number"], source["title"]) for source in first["sources"]] == [(2, "memo.txt")]
    model.on("chat", lambda prompt: f"The deposit is 5,000 euros. [{id_of(prompt, 'deposit')}]")
    second = talk("And <b>why</b>?", about="The rent is 900 euros")
    assert [one["claims"][0]["verdict"] for one in (first, second)] == ["supported", "unsupported"]
    assert "You answered: The neighbour keeps" in model.prompts("chat")[-1]
    assert "asks about them: The rent is 900 euros" in model.prompts("chat")[-1]
    client.force_login(user)
    assert "And &lt;b&gt;why" in client.get(reverse("thread", args=[report.pk])).text

    send, address = api_of(user), f"queries/{report.pk}/chat/{first['turn']}/add"
    assert [send("POST", address).status_code for _ in range(2)] == [200, 409]
    result = send("GET", f"queries/{report.pk}").json()
    assert (result["report"]["version"], result["report"]["sections"][-1]["heading"]) == (2, "Who has a parrot?")
    assert result["claims"][-1]["citations"] == first["claims"][0]["citations"]
    control.delete(report)
    assert not Turn.objects.exists()


def test_absent_and_unread_are_told_apart_and_no_answer_takes_more_than_four_calls(report, talk, model, monkeypatch):
    absent = talk("Is there a garage?")
    assert (absent["outcome"], absent["claims"], absent["follow_up"]) == ("absent", [], "Is there a garage?")
    assert "All of them were read" in absent["report"]["markdown"]
    monkeypatch.setattr(chatting, "FIRST_LOOK", 250)
    assert talk("Is there a garage?")["outcome"] == "absent"
    model.on("chat", "{}", "NOTHING", "{}", lambda prompt: f"Rooms were painted. [{id_of(prompt, 'Room')}]")
    laboured = talk("Is there a parrot?")
    assert (laboured["status"], laboured["usage"]["calls"]) == ("partial", 4)
    model.on("chat", None)
    monkeypatch.setattr(chatting, "WIDER_SHARE", 0)
    assert [talk(f"Is there a {thing}?")["outcome"] for thing in ("garage", "deposit")] == ["unread", "answered"]


def test_colleagues_pay_for_their_own_threads_and_learn_no_more_than_they_may_read(
    report, talk, model, user, stranger, api_of
):
    theirs, thread, calls = api_of(stranger), f"queries/{report.pk}/chat", report.calls.count()
    assert theirs("POST", thread, {"message": "Why?"}).status_code == 404
    own, _ = talk("Who has a parrot?"), invite(report, "stranger", "editor")
    model.asked.clear()
    assert talk("Is there a deposit?", stranger)["outcome"] == "answered"
    assert talk("Which bird?", stranger)["outcome"] == "unread"
    assert "parrot" not in str(model.asked)
    assert Usage.objects.get(user=stranger).calls == len(model.asked)
    assert (api_of(user)("GET", thread).json()["count"], report.calls.count()) == (1, calls)
    assert theirs("GET", f"{thread}/{own['turn']}").status_code == 404

    Member.objects.update(role="reader")
    model.asked.clear()
    assert [talk(f"What is the {word}?", stranger)["outcome"] for word in ("deposit", "rent")] == ["unread", "answered"]
    assert "2,700" not in str(model.asked) + theirs("GET", thread).text
    Quota.objects.create(user=stranger, monthly_cost_usd=0)
    assert theirs("POST", thread, {"message": "Why?"}).status_code == 429


def test_a_turn_that_is_cut_off_goes_on_without_paying_twice(report, model, user, work, monkeypatch, api_of):
    turn, send = chat.send(report, user, "Who has a parrot?"), api_of(user)
    assert send("POST", f"queries/{report.pk}/chat", {"message": "Hello?"}).status_code == 409
    drafts, write_draft = [], TurnJournal.write_draft
    with monkeypatch.context() as patch:
        patch.setattr(TurnJournal, "write_draft", lambda self: [write_draft(self), drafts.append(self.row.get().draft)])
        patch.setattr(worker, "keep", lambda *_: (_ for _ in ()).throw(jobs.LeaseLost))
        run_inline(turn.job)
    paid = len(model.asked)
    jobs.expire("command line")
    jobs.recover_expired()
    work()
    turn.refresh_from_db()
    assert (turn.outcome, turn.calls, len(model.asked), turn.steps) == ("answered", paid, paid, {})
    assert readable(drafts[-1]) == "The neighbour keeps a loud parrot on the balcony."

    model.on("chat", error(401, "Wrong key"))
    failed = chat.send(report, user, "Why?")
    work()
    assert send("GET", f"queries/{report.pk}/chat/{failed.pk}").json()["status"] == "failed"
    send("DELETE", f"queries/{report.pk}/chat")
    assert not Job.objects.exists()


def test_a_turns_call_is_counted_with_its_step_which_also_forgives_earlier_crashes(report, user, monkeypatch):
    turn, seen, commit = chat.send(report, user, "Who has a parrot?"), [], TurnJournal.commit
    Job.objects.update(crashes=jobs.MAX_CRASHES - 1)

    def look_first(journal, batch):
        row = journal.row.get()
        seen.append((row.calls, sum(key.startswith("model/") for key in row.steps), row.job.crashes))
        commit(journal, batch)

    monkeypatch.setattr(TurnJournal, "commit", look_first)
    run_inline(turn.job)
    assert [calls for calls, _, _ in seen] == [steps for _, steps, _ in seen]
    assert seen[-1] == (1, 1, 0)


def test_an_answer_does_not_wait_for_the_owners_runs(report, user, api_of):
    Quota.objects.create(user=user, concurrency=1)
    send, configuration = api_of(user), load_configuration()
    for question in ("What is the deposit?", "Who pays it?"):
        send("POST", "queries", {"question": question})
    assert jobs.claim(Job.objects.filter(kind=Job.RESEARCH).first(), "elsewhere", configuration)
    send("POST", f"queries/{report.pk}/chat", {"message": "Why?"})

    [answer] = [job for job in jobs.startable(configuration) if job.query_id]

    assert jobs.claim(answer, "here", configuration).kind == Job.CHAT


def test_without_a_model_it_quotes(ask, command):
    query = ask("What is the rent?", files=FILES, web=False)
    result = json.loads(command("chat", query.pk, "How much is the deposit?", "--json"))
    assert (result["outcome"], result["claims"][0]["text"]) == ("quoted", "The lease sets a deposit of 2,700 euros.")
    nothing = json.loads(command("chat", query.pk, "Who won the chess championship?", "--json"))
    assert (nothing["outcome"], nothing["claims"], bool(nothing["follow_up"])) == ("unmatched", [], True)
    assert "2,700 euros" in command("chat", query.pk)
    command("chat", query.pk, "What does tea cost in Peru?")
    assert "loud parrot" in command("chat", query.pk, "Is there a loud parrot?").partition("\n")[2]


def test_an_uncited_page_answers_with_no_search(ask, web, model, command):
    for task in ("section", "summary"):
        model.on(task, lambda prompt: sentences(prompt)[0][0])
    query = ask(QUESTION, depth="quick")
    assert query.sources.exclude(kept_until=None).exists()
    requests = len(web.requests)
    model.asked.clear()
    command("chat", query.pk, "What else?")
    read = query.sources.filter(status="read")
    assert (model.prompts("chat")[0].count("\nSource: "), len(web.requests)) == (read.count(), requests)


@pytest.mark.parametrize(
    ("draft", "shown"),
    [("It is **so** [p1][p2]. Yes [p", "It is so. Yes"), ("NOTH", ""), ("So. [analysis]\nMISSING: the date", "So.")],
)
def test_a_draft_shows_only_its_words(draft, shown):
    assert readable(draft) == shown
