"""WebSockets and server-sent events, through the real ASGI application."""

import asyncio
import json
import threading

import pytest
from asgiref.testing import ApplicationCommunicator
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.asgi import application
from research.db.database import close_database, in_database
from research.models import Member, Plan, Query, Status
from research.runs import control
from research.web import live_events


@pytest.fixture(autouse=True)
async def connect(transactional_db):
    opened = []

    async def open_(kind, path, query="", **headers):
        named = {"host": "localhost:8085"} | {name.replace("_", "-"): value for name, value in headers.items()}
        scope = {"type": kind, "method": "GET", "path": path, "query_string": query.encode()}
        peer = ApplicationCommunicator(
            application, scope | {"headers": [(k.encode(), v.encode()) for k, v in named.items()]}
        )
        opened.append((kind, peer))
        await peer.send_input({"type": "http.request" if kind == "http" else "websocket.connect"})
        peer.opening = await peer.receive_output(10)
        return peer

    yield open_
    for kind, peer in opened:
        if not peer.future.done():
            await peer.send_input({"type": f"{kind}.disconnect", "code": 1001})
        await peer.wait(10)
    assert not live_events.poller_here().watchers
    await close_database()


@pytest.fixture
def socket(connect, running, api):
    def open_(query="", **headers):
        headers = headers or {"authorization": f"Bearer {api.token}"}
        return connect("websocket", f"/ws/queries/{running.pk}/", query, **headers)

    return open_


@pytest.fixture
def stream(connect, running, api):
    def open_(**headers):
        return connect("http", f"/api/v1/queries/{running.pk}/events", authorization=f"Bearer {api.token}", **headers)

    return open_


@pytest.fixture
def cookie(client, user, settings):
    client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"


async def until_closed(peer):
    events = []
    while (message := await peer.receive_output(10))["type"] == "websocket.send":
        events.append(json.loads(message["text"]))
    return events, message["code"]


async def body_of(peer):
    body = b""
    while (message := await peer.receive_output(10)).get("more_body"):
        body += message["body"]
    return body.decode()


def sequences(events):
    return [event["sequence"] for event in events]


async def test_every_socket_gets_each_event_once_and_in_order(socket, running, tell):
    await in_database(tell, 3)
    early, resumed = await socket(), await socket("after=2")
    await in_database(tell, 510)
    late = await socket()
    await in_database(control.cancel, running)

    for peer, first in ((early, 1), (resumed, 3), (late, 1)):
        events, code = await until_closed(peer)
        assert (sequences(events), code) == (list(range(first, 515)), 1000)


async def test_only_a_socket_that_names_a_language_gets_messages_in_it(socket, running, api):
    await in_database(control.cancel, running)
    program = await socket(authorization=f"Bearer {api.token}", accept_language="zh-CN")
    for peer, opening in ((program, "The run was cancelled."), (await socket("language=zh-hans"), "研究已取消。")):
        (event,), _ = await until_closed(peer)
        assert event["error"]["message"].startswith(opening)


async def test_an_error_that_was_retried_is_not_the_end(socket, running, tell):
    await in_database(control.cancel, running)
    await in_database(control.retry, running)
    peer = await socket()
    types = [json.loads((await peer.receive_output(10))["text"])["type"] for _ in range(2)]

    assert types == ["workflow:error", "workflow:resume"]
    assert await peer.receive_nothing(0.15)


async def test_a_stream_stays_open_during_a_review_and_says_that_it_is_alive(stream, running, monkeypatch):
    monkeypatch.setattr(live_events, "KEEP_ALIVE_SECONDS", 0.05)
    await in_database(Plan.objects.create, query=running, review={"key": "review"})
    await in_database(Query.objects.update, status=Status.WAITING)
    peer = await stream()

    assert [(await peer.receive_output(10))["body"] for _ in range(4)] == [b": keep-alive\n\n"] * 4


async def test_server_sent_events_go_on_after_the_last_id_and_end_with_the_run(stream, running, tell):
    await in_database(tell, 3)
    peer = await stream(last_event_id="2")
    await in_database(control.cancel, running)
    frames = [frame.split("\n") for frame in (await body_of(peer)).split("\n\n") if frame.startswith("id")]

    assert [id for id, _ in frames] == ["id: 3", "id: 4"]
    assert sequences(json.loads(data.removeprefix("data: ")) for _, data in frames) == [3, 4]
    assert dict(peer.opening["headers"])[b"X-Accel-Buffering"] == b"no"
    assert (await stream(last_event_id="4")).opening["status"] == 204


async def test_open_streams_hold_no_threads(stream):
    await (await stream()).receive_output(10)
    before = threading.active_count()
    for _ in range(12):
        await (await stream()).receive_output(10)
    await asyncio.sleep(0.1)

    assert threading.active_count() <= before + 3


async def test_deleting_the_query_ends_its_streams(socket, stream, running):
    first, second = await socket(), await stream()
    await in_database(control.delete, running)

    assert await until_closed(first) == ([], 4404)
    assert "data:" not in await body_of(second)


async def test_a_removed_colleague_is_cut_off_and_the_owner_is_not(
    socket, running, stranger, strangers_api, monkeypatch
):
    monkeypatch.setattr(live_events, "ACCESS_SECONDS", 0.05)
    member = await in_database(Member.objects.create, query=running, user=stranger)
    owner, colleague = await socket(), await socket(authorization=f"Bearer {strangers_api.token}")
    assert await colleague.receive_nothing(0.15)
    await in_database(member.delete)

    assert await until_closed(colleague) == ([], 4404)
    assert await owner.receive_nothing(0.1)


async def test_a_new_password_ends_open_sockets(socket, running, user, monkeypatch):
    monkeypatch.setattr(live_events, "ACCESS_SECONDS", 0)
    opened = await socket()
    assert await opened.receive_nothing(0.15)
    await in_database(type(user).objects.update, password="another")
    assert await until_closed(opened) == ([], 4404)


async def test_who_may_open_a_socket(socket, cookie, api, strangers_api):
    ours = "http://localhost:8085"
    cases = [
        ({"cookie": cookie, "origin": ours}, True),
        ({"authorization": f"bearer {api.token}", "origin": ours}, True),
        ({"cookie": cookie}, False),
        ({"cookie": cookie, "origin": "http://localhost:3000"}, False),
        ({"cookie": cookie, "origin": "https://elsewhere.example"}, False),
        ({"cookie": cookie, "origin": "null"}, False),
        ({"cookie": cookie, "origin": "http://["}, False),
        ({"origin": ours}, False),
        ({"authorization": "Bearer wrong", "cookie": cookie, "origin": ours}, False),
        ({"authorization": f"Bearer {strangers_api.token}"}, False),
    ]
    for headers, accepted in cases:
        assert ((await socket(**headers)).opening["type"] == "websocket.accept") == accepted, headers


async def test_a_socket_with_a_wrong_address_is_refused(socket, connect, api):
    for query in ("after=x", "after=-1", "after=" + "9" * 5000):
        assert (await socket(query)).opening["type"] == "websocket.close"
    for path in ("/ws/", "/ws/queries/nonsense/"):
        assert (await connect("websocket", path, authorization=f"Bearer {api.token}")).opening[
            "type"
        ] == "websocket.close"


async def test_the_poller_sleeps_when_nobody_watches(socket, running):
    peer = await socket()
    await in_database(control.cancel, running)
    await until_closed(peer)

    await asyncio.wait_for(live_events.poller_here().polling, 10)


def test_one_query_looks_at_all_quiet_runs(transactional_db, user):
    queries = Query.objects.bulk_create(Query(owner=user, question="Why?") for _ in range(50))
    watchers = [live_events.Watcher(user.pk, query.pk, 0) for query in queries * 3]
    with CaptureQueriesContext(connection) as made:
        assert live_events.look(watchers) == {}
    assert len(made) == 1
