import base64
import hashlib
import hmac
import json
from ipaddress import ip_address

import pytest
from django.urls import reverse
from django.utils import timezone

from research.handover.colleagues import add_comment, invite, remove_member
from research.inbox import delivery, preferences
from research.messages import msg
from research.models import Job, Notification, Recipient
from research.reading.http import guard
from research.runs import control
from research.runs.telling import Kind, tell
from tests.doubles.server import Response, Server
from tests.doubles.stored import store_report

NOTE = {"note.txt": b"The rent is 900 euros a month."}


@pytest.fixture
def later(work):
    """Carries out the deliveries that wait, as if their time had come."""

    def deliver():
        Job.objects.filter(kind=Job.DELIVERY).update(due=timezone.now().replace(year=2000))
        work()

    return deliver


@pytest.fixture
def mail(settings, mailoutbox):
    settings.MAIL_CONFIGURED = True
    return mailoutbox


def kinds_for(send):
    return [item["kind"] for item in send("GET", "inbox").json()["items"]]


def test_a_run_tells_how_it_ended_and_mails_only_who_has_not_seen_it(ask, user, api_of, client, mail, later):
    seen = ask("What is the rent?", files=NOTE, web=False)
    failed = ask("What is the rent?\nSay.", files={"empty.txt": b" "}, web=False)
    ask("How high is the rent?", files=NOTE, web=False, review=True)
    assert kinds_for(api_of(user)) == ["review", "failed", "finished"]
    client.force_login(user)
    assert client.get(reverse("unread"), {"seeing": seen.pk}).json() == {"unread": 2}
    assert failed.question.replace("\n", " ") in client.get(reverse("inbox"), headers={"Accept": "text/html"}).text
    assert not mail
    later()
    assert [one.subject for one in mail] == [
        "A run has failed: What is the rent? Say.",
        "A plan waits for a review: How high is the rent?",
    ]
    assert f"{failed.error}\n\nhttp://testserver/queries/{failed.pk}/" in mail[0].body


def test_colleagues_are_told_in_their_language_for_as_long_as_they_have_access(user, stranger, api_of, mail, later):
    query, theirs = store_report(user), api_of(stranger)
    stranger.email = "stranger@example.org"
    stranger.save()
    preferences.remember(stranger, "zh-hans", "http://localhost:9000")
    invite(query, "stranger")
    invite(query, "stranger", "editor")
    first, _ = (add_comment(query, user, "summary", text) for text in ("Is it <b>so</b>?", "And this?"))
    assert (kinds_for(theirs), kinds_for(api_of(user))) == (["comment", "comment", "invitation"], [])
    later()
    assert [one.subject.partition("：")[0] for one in mail] == ["owner 邀请了你", "owner 发表了评论"]
    assert "Is it <b>so</b>?" in mail[1].body
    first.delete()
    assert kinds_for(theirs) == ["comment", "invitation"]
    theirs("POST", "inbox/read")
    add_comment(query, user, "summary", "A secret")
    remove_member(query, stranger)
    later()
    assert (theirs("GET", "inbox").json(), len(mail)) == ({"items": [], "count": 0, "unread": 0}, 2)
    control.delete(query)
    assert not Notification.objects.exists()


def test_each_kind_can_be_switched_off_in_each_channel(user, api_of, client, command, mail, later):
    query, send = store_report(user), api_of(user)
    client.force_login(user)
    client.post(reverse("save_inbox_settings"), {"shown": ["mail"], "mail": ["change", "failed"]})
    send("PATCH", "inbox/settings", {"switches": {"inbox": {"change": False}}})
    command("inbox", "--user", "owner", "--off", "failed")
    for kind in (Kind.CHANGE, Kind.CHANGE, Kind.PAUSED, Kind.FAILED):
        tell(user.pk, kind, query, msg("Saved."))
    later()
    assert [one.subject.partition(":")[0] for one in mail] == ["A watched report has changed"]
    assert json.loads(command("inbox", "--user", "owner", "--json", "--read"))["unread"] == 1
    assert (kinds_for(send), send("GET", "inbox?unread=true").json()["count"]) == (["paused"], 0)
    assert client.get(reverse("inbox_settings")).text.count(" checked") == 6
    assert "finished" in send("PATCH", "inbox/settings", {"switches": {"mail": {"gossip": False}}}).text


def test_a_webhook_is_signed_and_retried_until_it_is_taken_or_given_up(user, api_of, configure, later):
    configure(RESEARCH_ALLOW_PRIVATE="127.0.0.1")
    query, send, statuses = store_report(user), api_of(user), [503, 307, 204]
    with Server(lambda _: Response(status=statuses.pop(0) if statuses else 500, headers={"Location": "/b"})) as hook:
        secret = send("PATCH", "inbox/settings", {"webhook": f"{hook.url}/a"}).json()["webhook"]["secret"]
        assert secret not in str(Recipient.objects.values())
        tell(user.pk, Kind.CHANGE, query)
        later()
        assert "HTTP 503" in send("GET", "inbox/settings").json()["webhook"]["error"]
        assert Job.objects.get().due > timezone.now()
        for _ in range(3):
            later()
        assert [(one.path, one.json()["query"]) for one in hook.requests] == [("/a", str(query.pk))] * 3
        (id,), last = {one.headers["webhook-id"] for one in hook.requests}, hook.requests[-1]
        signed = f"{id}.{last.headers['webhook-timestamp']}.".encode() + last.body
        digest = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, hashlib.sha256)
        assert last.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
        assert send("GET", "inbox/settings").json()["webhook"]["error"] == ""
        tell(user.pk, Kind.PAUSED, query)
        while Job.objects.exists():
            later()
        assert len(hook.requests) == 3 + 1 + len(delivery.WAITS)


def test_a_webhook_passes_the_guard_when_it_is_set_and_at_each_attempt(user, api_of, monkeypatch, later):
    query, send, answers = store_report(user), api_of(user), ["93.184.216.34"]

    async def resolve(host):
        return [ip_address(answers.pop() if answers else "127.0.0.1")]

    monkeypatch.setattr(guard, "resolve", resolve)
    with Server(lambda _: Response()) as hook:
        for address, cause in [
            (hook.url, "not a public"),
            ("ftp://a.test", "valid"),
            ("http://a:b@a.test", "password"),
        ]:
            assert cause in send("PATCH", "inbox/settings", {"webhook": address}).text
        assert send("PATCH", "inbox/settings", {"webhook": f"http://hook.test:{hook.port}"}).status_code == 200
        tell(user.pk, Kind.CHANGE, query)
        later()
        assert not hook.requests
    assert "not a public address" in Recipient.objects.get().webhook_error
