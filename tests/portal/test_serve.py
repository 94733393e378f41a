"""One real `serve` on a new data folder, under a sub-path."""

import http.client
import os
import signal
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.doubles.portal import Portal, free_port, is_alive, wait_until

pytestmark = pytest.mark.lengthy


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    port = free_port()
    settings = {"PORTAL_URL": f"http://research.example.org:{port}/team", "RESEARCH_WORKERS": 1}
    with Portal(tmp_path_factory.mktemp("data"), port=port, **settings) as running:
        yield running
        # Ctrl-C, which a terminal sends to every process, stops them all quietly.
        family = running.processes()
        os.killpg(running.process.pid, signal.SIGINT)
        assert running.process.wait(10) == 0
        assert not any(map(is_alive, family))
        assert "Traceback" not in running.output


def get(portal, path, **headers):
    return httpx2.get(portal.url + path, headers=headers, trust_env=False, timeout=30)


def test_a_new_portal_serves_its_setup_link_and_files_with_or_without_the_sub_path(portal):
    assert portal.setup_link.startswith(f"http://research.example.org:{portal.port}/team/accounts/")
    page = get(portal, urlsplit(portal.setup_link).path, Host="research.example.org")
    assert "Path=/team/" in page.headers["Set-Cookie"]
    assert '"/team/static/css/base.css"' in page.text
    for path in ("/healthz", "/team/healthz", "/static/css/base.css", "/team/static/css/base.css"):
        assert get(portal, path).status_code == 200


def test_an_unknown_host_is_told_what_to_set(portal):
    refused = get(portal, "/team/healthz", Host="other.example.org")
    assert (refused.status_code, "PORTAL_URL" in refused.text) == (400, True)


def test_a_busy_port_is_one_clear_line(portal):
    second = portal.manage("serve", "--port", portal.port)
    assert second.returncode == 1
    assert len(second.stderr.splitlines()) == 1
    assert f"Port {portal.port} is in use" in second.stderr


def test_a_killed_web_process_is_replaced_without_closing_the_port(portal):
    web = min(portal.processes()[1:], key=lambda process: (process.create_time(), process.pid))
    web.kill()
    wait_until(lambda: "web process ended" in portal.output)
    assert get(portal, "/healthz").status_code == 200


def test_an_address_that_is_too_long_is_told_so(portal):
    response = httpx2.get(f"{portal.url}/api/run?query={'青' * 2000}", trust_env=False)
    assert (response.status_code, "16,384 bytes" in response.json()["error"]["message"]) == (414, True)


def test_a_body_over_the_ceiling_is_refused_before_it_is_sent(portal):
    connection = http.client.HTTPConnection("127.0.0.1", portal.port, timeout=10)
    connection.request("POST", "/api/v1/queries", headers={"Content-Length": str(256 * 2**20 + 1)})
    response = connection.getresponse()
    assert (response.status, b"256 MB" in response.read()) == (413, True)
    connection.close()
