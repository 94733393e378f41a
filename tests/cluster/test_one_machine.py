"""Faults that take too long for `make test`, or need root."""

import random
import subprocess
import time
from contextlib import suppress

import httpx2
import pytest

from research.models import Document
from tests.cluster.calls import ask, new_token, outcome
from tests.doubles.gate import Gate
from tests.doubles.portal import Portal, wait_until


@pytest.fixture
def small_disk(tmp_path):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", tmp_path], check=True)
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_after_everything_is_killed_the_run_goes_on_within_30_seconds(tmp_path, settings, web, model):
    with Portal(tmp_path, **settings.RESEARCH) as portal:
        token, gate = new_token(portal), Gate(web)
        query_id = ask(portal, token)
        gate.wait_for_visit(1)
        portal.kill()
        gate.open()
        portal.start()
        assert outcome(portal, token, query_id, seconds=30)["status"] == "done"
        assert len(model.prompts("plan")) == 1


def test_a_stalled_cluster_is_replaced(tmp_path, settings, web, model):
    with Portal(tmp_path, **settings.RESEARCH) as portal:
        token = new_token(portal)
        # The last to start is the pusher, without which no worker hears of a job.
        max(portal.processes(), key=lambda process: (process.create_time(), process.pid)).suspend()
        assert outcome(portal, token, ask(portal, token), seconds=30)["status"] == "done"
        assert "are replaced" in portal.output


def test_a_full_disk_fails_a_run_clearly_and_it_can_be_resumed(small_disk, settings, web, model):
    with Portal(small_disk / "data", **settings.RESEARCH) as portal:
        token, gate = new_token(portal), Gate(web)
        query_id = ask(portal, token)
        gate.wait_for_visit(1)
        with suppress(OSError):
            (small_disk / "filler").write_bytes(b"x" * 40 * 2**20)
        web.pages["/station"] = ("Marrow Bay", "".join(f"Turbine {n} makes tidal power.\n\n" for n in range(5000)))
        gate.open()
        failed = outcome(portal, token, query_id)
        assert (failed["status"], "disk is full" in failed["error"]) == ("failed", True)
        (small_disk / "filler").unlink()
        portal.api(f"queries/{query_id}/retry", token, {})
        assert outcome(portal, token, query_id)["status"] == "done"
        assert len(model.prompts("plan")) == 1
        wait_until((small_disk / "data/reserve").exists)


def test_an_upload_that_fills_the_disk_is_told_so(small_disk):
    question, files = {"question": "Why?"}, {"files": ("notes.txt", b"A note.\n" * 6_000_000)}
    with Portal(small_disk / "data") as portal, httpx2.Client(base_url=portal.url, trust_env=False, timeout=60) as user:
        headers = {"Authorization": f"Bearer {new_token(portal)}"}
        refused = user.post("/api/v1/queries", data=question, files=files, headers=headers)
        assert (refused.status_code, refused.json()["error"]["code"]) == (507, "disk_full")
        assert "disk is full" in portal.output


def test_host_0000_answers_at_each_of_the_machines_addresses(tmp_path):
    with Portal(tmp_path, arguments=["--host", "0.0.0.0"]) as portal:
        assert httpx2.get(f"http://127.0.0.2:{portal.port}/healthz", trust_env=False, timeout=30).status_code == 200
        assert "PORTAL_URL" in portal.output


def test_a_stalled_download_is_not_held_in_memory(transactional_db, client, user):
    for number in range(8):
        data = random.Random(number).randbytes(10 * 2**20)
        Document.objects.create(owner=user, name=f"{number}.pdf", size=len(data), data=data, in_library=True)
    client.force_login(user)
    with Portal.on_test_database() as portal, httpx2.Client(trust_env=False, timeout=60) as browser:
        browser.cookies["sessionid"] = client.cookies["sessionid"].value
        assert browser.get(portal.url + "/account/").status_code == 200

        def memory():
            return sum(process.memory_info().rss for process in portal.processes())

        before = memory()
        with browser.stream("GET", portal.url + "/account/download/") as download:
            time.sleep(3)
            assert memory() - before < 60 * 2**20
            assert sum(map(len, download.iter_bytes())) > 80 * 2**20
        assert browser.get(portal.url + "/account/").status_code == 200
