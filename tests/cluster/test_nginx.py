"""Two machines behind the shipped nginx file, with TLS and under a sub-path."""

import re
import ssl
import subprocess

import httpx2
import psycopg
import pytest
from playwright.sync_api import expect

from tests.doubles.browser import chromium, create_first_account
from tests.doubles.gate import Gate
from tests.doubles.pages import QUESTION
from tests.doubles.portal import ROOT, free_port, wait_until

CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -days 1 "
    "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
)


@pytest.fixture
def nginx(tmp_path, daemon):
    def start(port, portals):
        subprocess.run(CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
        site = (ROOT / "deploy/nginx.conf").read_text()
        # Only what an operator would change.
        for shipped, ours in {
            "server 127.0.0.1:8085;": "".join(f"server 127.0.0.1:{portal.port};" for portal in portals),
            "listen 80;": f"listen 127.0.0.1:{free_port()};",
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/letsencrypt/live/example.org": str(tmp_path),
            "/var/log/nginx": str(tmp_path),
        }.items():
            assert shipped in site
            site = site.replace(shipped, ours)
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi"))
        around = "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        (tmp_path / "nginx.conf").write_text(f"{around} {folders}\n{site}\n}}")
        daemon(port, "nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr")

    return start


def holder_among(portals, postgresql):
    with psycopg.connect(postgresql.url) as database:
        (worker,) = database.execute("SELECT worker FROM research_job").fetchone()
    return next(portal for portal in portals if f":{portal.process.pid}/" in worker)


def first_streamed_line(url, page, certificate):
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    trust = ssl.create_default_context(cafile=certificate)
    with httpx2.stream("GET", url, cookies=cookies, verify=trust, trust_env=False, timeout=5) as stream:
        return next(line for line in stream.iter_lines() if line.startswith("data:"))


def test_a_journey_through_nginx_outlives_the_machine_that_ran_it(
    machine, nginx, redis, postgresql, web, model, tmp_path
):
    port = free_port()
    front = f"https://127.0.0.1:{port}/research"
    portals = [machine("serve", PORTAL_URL=front, REDIS_URL=redis.url).start() for _ in range(2)]
    nginx(port, portals)
    gate, frames, faults = Gate(web), [], []
    with chromium() as browser:
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        create_first_account(page, portals[0].setup_link)
        assert {(cookie["secure"], cookie["path"]) for cookie in page.context.cookies()} == {(True, "/research/")}

        page.goto(f"{front}/")
        page.get_by_label("What do you want to find out?").fill(QUESTION)
        page.get_by_role("button", name="Research", exact=True).click()
        expect(page.locator("#plan")).to_be_visible(timeout=20_000)
        gate.wait_for_visit(1)
        holder_among(portals, postgresql).kill()
        gate.open()

        # The run is under way until its lease has lapsed, so this line cannot have waited for the stream's end.
        query_id = re.search(r"[0-9a-f-]{36}", page.url)[0]
        stream = f"{front}/api/v1/queries/{query_id}/events"
        assert "workflow:start" in first_streamed_line(stream, page, tmp_path / "fullchain.pem")

        page.locator(".claim", has_text="240 megawatts").first.locator(".cite").first.click(timeout=60_000)
        expect(page.locator("#pinned mark").first).to_contain_text("240 megawatts")
        assert any("workflow:end" in frame for frame in frames)
        assert len(model.prompts("plan")) == 1

        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Create a link").click()
        permalink = page.locator("#permalink").input_value()
        assert permalink.startswith(f"{front}/")
        outsider = browser.new_context(ignore_https_errors=True).new_page()
        outsider.goto(permalink)
        expect(outsider.locator("body")).to_contain_text("240 megawatts")
    assert [url for url in faults if "favicon" not in url] == []

    log = wait_until((tmp_path / "deertrail.log").read_text)
    assert query_id in log
    for link in (permalink, portals[0].setup_link):
        assert link.rstrip("/").rpartition("/")[2] not in log
