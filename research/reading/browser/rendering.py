"""Run a page's scripts in a browser that has no network: each request is answered through the guarded Fetcher.

Only GET is answered, and with no cookies, so the browser can neither log in nor pass a check for bots.
"""

import asyncio
from base64 import b64encode
from contextlib import suppress

from research.loops import per_loop
from research.messages import msg
from research.reading.browser.devtools import NO_NETWORK, BrowserError, DevTools, Message, open_browser
from research.reading.http.fetch import Fetcher, SiteFilter
from research.reading.http.responses import MAX_PAGE_BYTES, web_address
from research.reading.types import Download, ReadingSettings, Unreadable

# Of one process.
BROWSERS = 2
MAX_SECONDS = 30
# Then the page is taken as it stands.
LOADING_SECONDS = 15
# On the page's own clock, which skips ahead whenever nothing is being fetched.
PAGE_MILLISECONDS = 8000
MAX_REQUESTS = 150
MAX_BYTES = 40 * 1024**2
ANSWERED = {"Document", "Script", "Stylesheet", "XHR", "Fetch"}
HEADERS = {
    "Content-Security-Policy": "sandbox allow-scripts allow-same-origin; frame-src 'none'; worker-src 'none'; "
    "object-src 'none'; connect-src http: https: data: blob:",
    "X-DNS-Prefetch-Control": "off",
}
# Their packets would pass neither the Fetcher nor the proxy.
WITHOUT_PEERS = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection; delete window.WebTransport"
# Styles are written into the elements, since the parser does not fetch style sheets.
SNAPSHOT = """(() => {
  const shown = (root) => [...root.querySelectorAll("body *, :host *")].map((node) => {
    const { display, visibility, textDecorationLine } = getComputedStyle(node);
    const style = `;display:${display};visibility:${visibility};text-decoration:${textDecorationLine}`;
    return [[node, style], ...(node.shadowRoot ? shown(node.shadowRoot) : [])];
  }).flat();
  for (const [node, style] of shown(document).reverse()) {
    node.setAttribute("style", (node.getAttribute("style") ?? "") + style);
    if (node.type === "checkbox") node.toggleAttribute("checked", node.checked);
    if (node.shadowRoot) node.insertAdjacentHTML("afterbegin", node.shadowRoot.innerHTML);
  }
  for (const node of document.querySelectorAll("noscript")) node.remove();
  return document.documentElement.outerHTML;
})()"""

browsers = per_loop(lambda: asyncio.Semaphore(BROWSERS))


async def render(fetcher: Fetcher, page: Download, allows: SiteFilter | None) -> Download:
    """The page once its scripts have run, under the address that they led to."""
    try:
        async with (
            browsers(),
            asyncio.timeout(MAX_SECONDS),
            open_browser(fetcher.settings.browser) as tools,
        ):
            return await Visit(tools, fetcher, page, allows).result()
    except TimeoutError as error:
        raise Unreadable(
            msg("The page's scripts took longer than the limit of %(limit)s seconds.", limit=MAX_SECONDS)
        ) from error


async def browser_works(settings: ReadingSettings) -> bool:
    page = Download("http://check.invalid/", "text/html", "utf-8", b"<body><script>document.write(6 * 7)</script>")
    with suppress(Unreadable):
        return b">42<" in (await render(Fetcher(settings), page, lambda url: False)).body
    return False


class Visit:
    def __init__(self, tools: DevTools, fetcher: Fetcher, page: Download, allows: SiteFilter | None) -> None:
        self.tools, self.fetcher, self.allows = tools, fetcher, allows
        self.url = page.url
        self.fetched = {page.url: page}
        self.requests = self.bytes = 0
        self.session = self.frame = ""
        # Why the page that a script led to could not be had.
        self.failure: Unreadable | None = None
        self.settled = asyncio.Event()
        self.answers: list[asyncio.Task[None]] = []

    async def result(self) -> Download:
        self.tools.on_event = self.on_event
        try:
            await self.open()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.settled.wait(), LOADING_SECONDS)
            if self.failure:
                raise self.failure
            snapshot = await self.call("Runtime.evaluate", expression=SNAPSHOT)
        finally:
            self.tools.on_event = lambda event: None
            for answer in self.answers:
                answer.cancel()
        body = str(snapshot["result"].get("value", "")).encode(errors="replace")
        if len(body) > MAX_PAGE_BYTES:
            raise Unreadable(msg("The page is larger than the limit of %(limit)s MB.", limit=MAX_PAGE_BYTES // 2**20))
        return Download(self.url, "text/html", "utf-8", b"<!doctype html>" + body)

    async def open(self) -> None:
        context = await self.tools.call("Target.createBrowserContext", disposeOnDetach=True, **NO_NETWORK)
        self.frame = (await self.tools.call("Target.createTarget", url="about:blank", **context))["targetId"]
        self.session = (await self.tools.call("Target.attachToTarget", targetId=self.frame, flatten=True))["sessionId"]
        # A frame or worker with a process of its own would be out of our sight. It waits for a word that never comes.
        await self.call("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)
        await self.call("Page.enable")
        await self.call("Page.addScriptToEvaluateOnNewDocument", source=WITHOUT_PEERS)
        await self.call(
            "Emulation.setDeviceMetricsOverride", width=1280, height=4000, deviceScaleFactor=1, mobile=False
        )
        await self.call("Fetch.enable")
        await self.call("Page.navigate", url=self.url)
        await self.call(
            "Emulation.setVirtualTimePolicy", policy="pauseIfNetworkFetchesPending", budget=PAGE_MILLISECONDS
        )

    async def call(self, method: str, **params: object) -> Message:
        return await self.tools.call(method, self.session, **params)

    def on_event(self, event: Message) -> None:
        match event["method"]:
            case "Fetch.requestPaused" if self.requests < MAX_REQUESTS:
                self.requests += event["params"]["resourceType"] in ANSWERED
                self.answers = [task for task in self.answers if not task.done()]
                self.answers.append(asyncio.create_task(self.answer(event["params"])))
            case "Emulation.virtualTimeBudgetExpired" | "Fetch.requestPaused":
                self.settled.set()
            case "Inspector.targetCrashed":
                self.failure = Unreadable(msg("The page's scripts need more memory than the browser may use."))
                self.settled.set()

    async def answer(self, paused: Message) -> None:
        with suppress(BrowserError):
            if response := await self.response(paused):
                await self.call("Fetch.fulfillRequest", requestId=paused["requestId"], **response)
            else:
                await self.call("Fetch.failRequest", requestId=paused["requestId"], errorReason="Aborted")

    async def response(self, paused: Message) -> Message | None:
        url, kind = paused["request"]["url"], paused["resourceType"]
        is_page = kind == "Document"
        if paused["request"]["method"] != "GET" or kind not in ANSWERED or self.bytes > MAX_BYTES:
            return None
        if is_page and paused["frameId"] != self.frame:
            return None
        try:
            download = self.fetched.pop(url, None) or await self.fetcher.get(url, self.allows)
        except Unreadable as error:
            self.failure = error if is_page else self.failure
            return None
        self.bytes += len(download.body)
        headers = {"Access-Control-Allow-Origin": download.shared_with} if download.shared_with else {}
        if download.url != str(web_address(url)):
            # The browser must know of a redirect, or a page could read another site's answer as its own.
            self.fetched[download.url] = download
            return reply(307, headers | {"Location": download.url}, b"")
        self.url = download.url if is_page else self.url
        charset = f"; charset={download.charset}" if download.charset else ""
        return reply(200, headers | HEADERS | {"Content-Type": download.content_type + charset}, download.body)


def reply(status: int, headers: dict[str, str], body: bytes) -> Message:
    listed = [{"name": name, "value": value} for name, value in headers.items()]
    return {"responseCode": status, "responseHeaders": listed, "body": b64encode(body).decode()}
