"""Redis hastens events, and losing it loses none."""

import asyncio
import shutil
import socket
import subprocess

import pytest

from research.db.database import close_database, in_database
from research.runs import broadcast, control
from research.web import live_events
from tests.doubles.portal import free_port, wait_until

pytest.importorskip("channels_redis", reason="Install the extra `cluster`.")


@pytest.fixture
def port(settings):
    port = free_port()
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [("127.0.0.1", port)]}}
    settings.CHANNEL_LAYERS = {"default": layer}
    return port


@pytest.fixture
def redis(port, tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Install redis-server.")
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", "", "--dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        wait_until(lambda: answers(port))
        yield server
        server.kill()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_redis_wakes_a_watcher_and_polling_takes_over_when_it_dies(redis, running, tell, monkeypatch):
    monkeypatch.setattr(live_events, "SAFETY_POLL_SECONDS", 3600)
    batches = live_events.follow(running.owner_id, running.pk, 0)
    first = asyncio.ensure_future(anext(batches))
    await asyncio.sleep(0.3)
    await in_database(tell)
    assert [event["sequence"] for event in await asyncio.wait_for(first, 10)] == [1]
    await batches.aclose()
    live_events.poller_here().woken.set()
    await live_events.poller_here().polling

    monkeypatch.setattr(live_events, "SAFETY_POLL_SECONDS", 0.1)
    rest = asyncio.create_task(sequences_after(running, 1))
    redis.kill()
    await asyncio.sleep(0.05)
    await in_database(tell, 3)
    await in_database(control.cancel, running)
    assert await asyncio.wait_for(rest, 10) == [2, 3, 4, 5]
    await close_database()


async def sequences_after(query, after):
    return [
        event["sequence"] async for events in live_events.follow(query.owner_id, query.pk, after) for event in events
    ]


def test_a_run_does_not_wait_for_a_redis_that_hangs(port, running, tell, monkeypatch):
    monkeypatch.setattr(broadcast, "PATIENCE_SECONDS", 3600)
    with socket.create_server(("127.0.0.1", port)) as silent:
        tell()
        silent.settimeout(10)
        with silent.accept()[0] as unanswered:
            unanswered.settimeout(10)
            assert unanswered.recv(1)
            tell(20)
    assert running.events.count() == 21
