import socket

import psutil
import pytest

from research.reading.browser.rendering import browser_works
from research.reading.http.fetch import Fetcher
from research.reading.pages import read_page
from research.reading.types import ReadingSettings, Unreadable
from tests.doubles.browser import HOW_TO_GET, find_chromium
from tests.doubles.server import Response

SHELL = "<title>Fees</title><link rel=stylesheet href=/a.css><div id=app>Loading…</div><script src=/app.js></script>"
APP = """
for (const url of [PRIVATE, "/hop", "/secret", "/denied"]) fetch(url).catch(() => {});
fetch("/order", {method: "POST"}).catch(() => {});
document.body.insertAdjacentHTML("beforeend", `<img src=${PRIVATE}><iframe src=${PRIVATE}></iframe>
  <link rel=preconnect href=${PRIVATE}><link rel=prefetch href=${PRIVATE}>`);
for (const attempt of [
  () => new WebSocket(PRIVATE.replace("http", "ws")),
  () => new Worker(URL.createObjectURL(new Blob([`fetch("${PRIVATE}")`]))),
  () => navigator.sendBeacon(PRIVATE),
  () => open(PRIVATE),
  ...[window, document.body.appendChild(document.createElement("iframe")).contentWindow].map((frame) => () => {
    const peer = new frame.RTCPeerConnection({iceServers: [{urls: PRIVATE.replace("http://", "stun:")}]});
    peer.createDataChannel("a");
    peer.setLocalDescription();
  }),
]) try { attempt(); } catch {}
setTimeout(async () => {
  app.innerHTML = `<p>A berth costs <b class=was>$90</b> ${await (await fetch("/fee")).text()} a month.</p>`;
}, 3000);
"""


def browsing(browser):
    return ReadingSettings(allow_private=("127.0.0.1",), browser=browser)


@pytest.fixture
def chromium():
    return find_chromium() or pytest.fail(HOW_TO_GET)


async def test_scripts_run_and_every_request_passes_the_guard(site, chromium):
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        private = "http://{}:{}".format(*tcp.getsockname())
        server = site(
            {
                "/": SHELL,
                "/robots.txt": "User-agent: *\nDisallow: /secret",
                "/a.css": Response(".was {text-decoration: line-through}", content_type="text/css"),
                "/app.js": Response(f"const PRIVATE = '{private}';{APP}", content_type="text/javascript"),
                "/hop": Response("", 302, headers={"Location": private}),
                "/fee": "$70",
            }
        )
        before = set(psutil.Process().children(recursive=True))
        _, content = await read_page(Fetcher(browsing(chromium)), server.url, lambda url: "denied" not in url)
        assert content.text == "A berth costs $70 a month."
        assert {request.path for request in server.requests} == {
            "/",
            "/robots.txt",
            "/a.css",
            "/app.js",
            "/hop",
            "/fee",
        }
        assert set(psutil.Process().children(recursive=True)) <= before
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (SHELL, "browser failed"),
        ("<title>Just a moment...</title><script src=/app.js></script>", "bots"),
        ("<div class=cf-turnstile></div><script src=/app.js></script>", "bots"),
        ("<input type=password><script src=/app.js></script>", "login"),
    ],
)
async def test_the_browser_is_started_for_no_bot_check_or_login(site, markup, cause):
    with pytest.raises(Unreadable, match=cause):
        await read_page(Fetcher(browsing("/no/such/browser")), site({"/": markup}).url)


async def test_an_address_that_is_no_browser_fails_the_check(site):
    assert not await browser_works(browsing(site({}).url))
