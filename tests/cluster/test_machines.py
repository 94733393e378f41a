import json
import re
import time
from urllib.error import HTTPError
from urllib.parse import urlsplit

import httpx2
import psutil
import psycopg
import pytest
from websockets.sync.client import connect

from tests.cluster.calls import ask, new_token, outcome
from tests.doubles.gate import Gate
from tests.doubles.portal import wait_until


def start_together(*machines):
    for machine in machines:
        machine.start(wait=False)
    return [machine.wait_until_ready() for machine in machines]


def test_machines_with_separate_folders_serve_the_same_users(machine, redis):
    shared = {"REDIS_URL": redis.url, "RESEARCH_USER_DAILY_RUNS": 1}
    one, two = start_together(machine("serve", **shared), machine("serve", **shared))

    # The link is signed by one machine and opened on the other, whose session then counts on the first.
    with httpx2.Client(trust_env=False, timeout=30) as browser:
        link = two.url + urlsplit(one.setup_link).path
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(link).text)[1]
        passwords = dict.fromkeys(["password1", "password2"], "a long password")
        assert browser.post(link, data={"csrfmiddlewaretoken": csrf, "username": "owner", **passwords}).is_redirect
        assert browser.get(f"{one.url}/api/v1/queries").status_code == 200

    token = one.manage("token", "owner").stdout.strip()
    files = [("files", (f"{n}.txt", f"Heron number {n} nests at Marrow Bay.".encode())) for n in range(200)]
    form = {"question": "Where does heron number 137 nest?", "depth": "quick"}
    headers = {"Authorization": f"Bearer {token}"}
    asked = httpx2.post(
        f"{one.url}/api/v1/queries", data=form, files=files, headers=headers, trust_env=False, timeout=60
    )
    assert asked.status_code == 202, asked.text
    one.stop()
    result = outcome(two, token, asked.json()["id"], 60)
    assert (result["status"], len(result["sources"])) == ("done", 200)
    with pytest.raises(HTTPError, match="429"):
        ask(two, token)


def test_losing_redis_loses_no_event(machine, redis, web):
    portal = machine("serve", REDIS_URL=redis.url).start()
    token = new_token(portal)

    def watch(meanwhile):
        gate, query_id = Gate(web), ask(portal, token)
        address = f"ws://127.0.0.1:{portal.port}/ws/queries/{query_id}/"
        with connect(address, additional_headers={"Authorization": f"Bearer {token}"}, proxy=None) as socket:
            events = [json.loads(socket.recv(20))]
            gate.wait_for_visit(1)
            meanwhile()
            gate.open()
            while events[-1]["type"] != "workflow:end":
                events.append(json.loads(socket.recv(20)))
        assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))

    watch(redis.process.kill)
    watch(redis.start)


def test_a_database_restart_longer_than_a_lease_loses_no_finished_step(machine, postgresql, web, model):
    portal = machine("serve").start()
    token, gate = new_token(portal), Gate(web)
    query_id = ask(portal, token)
    gate.wait_for_visit(1)
    postgresql.crash()
    # The page arrives while there is nowhere to store it.
    gate.open()
    time.sleep(17)
    postgresql.start()
    assert outcome(portal, token, query_id)["status"] == "done"
    assert (gate.visits, len(model.prompts("plan"))) == (1, 1)
    assert len(web.searches) == len(set(web.searches))
    assert outcome(portal, token, ask(portal, token), 10)["status"] == "done"


def test_a_worker_that_hangs_inside_a_transaction_does_not_keep_its_run(machine, postgresql, web):
    portal = machine("serve", RESEARCH_WORKERS=2).start()
    token, gate = new_token(portal), Gate(web)
    query_id = ask(portal, token)
    gate.wait_for_visit(1)
    with psycopg.connect(postgresql.url) as database:
        # The worker's next write locks the query's row, and then has to wait here for its job's.
        (worker,) = database.execute("SELECT worker FROM research_job FOR UPDATE").fetchone()
        gate.open()
        waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        # One of the two is the renewal of its lease.
        wait_until(lambda: database.execute(waiting).fetchone() == (2,))
        paused = psutil.Process(int(worker.rpartition("/")[2]))
        paused.suspend()
    assert outcome(portal, token, query_id, seconds=45)["status"] == "done"
    paused.resume()
