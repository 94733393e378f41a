import asyncio
import gzip
import time

import pytest

from research.reading.http import fetch
from research.reading.http.fetch import Fetcher
from research.reading.types import ReadingSettings, Unreadable
from tests.doubles.server import Response

MB = 1024 * 1024


def paths(server):
    return [request.path for request in server.requests]


async def test_five_redirects_are_followed_and_six_are_not(site, fetcher):
    hops = {f"/{n}": Response(status=301, headers={"Location": f"{n - 1}#part"}) for n in range(1, 7)}
    server = site({**hops, "/0": "here"})
    assert (await fetcher.get(f"{server.url}/5")).url == f"{server.url}/0"
    with pytest.raises(Unreadable, match="limit of 5"):
        await fetcher.get(f"{server.url}/6")


@pytest.mark.parametrize(("start", "limit"), [(b"<html>", 10), (b"%PDF-1.4", 50)])
async def test_the_size_limit_counts_bytes_after_decompression(site, fetcher, start, limit):
    under = gzip.compress(start.ljust(MB)) + gzip.compress(b" " * MB) * (limit - 1)
    packed = {"Content-Encoding": "gzip"}
    server = site(
        {"/under": Response(under, headers=packed), "/over": Response(under + gzip.compress(b" "), headers=packed)}
    )
    assert len((await fetcher.get(f"{server.url}/under")).body) == limit * MB
    with pytest.raises(Unreadable, match=f"limit of {limit} MB"):
        await fetcher.get(f"{server.url}/over")


async def test_a_page_that_drips_is_cut_at_the_deadline(site, fetcher, monkeypatch):
    def drip():
        while True:
            time.sleep(0.02)
            yield b"x"

    monkeypatch.setattr(fetch, "MAX_SECONDS", 0.3)
    with pytest.raises(Unreadable, match="took longer"):
        await fetcher.get(site({"/": Response(drip())}).url)


async def test_four_pages_of_a_host_at_once_and_waiting_costs_no_time(site, fetcher, monkeypatch):
    active, seen = [], []

    def slow(request):
        active.append(request)
        seen.append(len(active))
        time.sleep(0.1)
        active.pop()
        return "page"

    server = site({"/": slow})
    await fetcher.get(server.url)
    monkeypatch.setattr(fetch, "MAX_SECONDS", 1)
    downloads = await asyncio.gather(*(fetcher.get(server.url) for _ in range(48)))
    assert {download.body for download in downloads} == {b"page"}
    assert max(seen) == 4


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response("A long and friendly page", 404), "not found .HTTP 404"),
        (Response("Sorry", 503), "HTTP 503"),
        (Response(status=302, headers={"Location": "file:///notes.txt"}), "not a valid http"),
        (Response(b"not gzip", headers={"Content-Encoding": "gzip"}), "damaged"),
        (Response(b"cut", headers={"Content-Length": 99, "Connection": "close"}), "connection broke"),
        (Response(b"....", content_type="video/mp4"), "video"),
    ],
)
async def test_a_failure_names_its_cause(site, fetcher, response, cause):
    with pytest.raises(Unreadable, match=cause):
        await fetcher.get(site({"/": response}).url)


async def test_robots_rules_are_obeyed_also_after_a_redirect(site, fetcher):
    rules = "\ufeffUser-agent: deertrail\nDisallow: /a/*.html$\nAllow: /a/open.html\n\nUser-agent: *\nDisallow: /"
    server = site(
        {"/robots.txt": rules, "/a/open.html": "ok", "/go": Response(status=302, headers={"Location": "/a/b.html"})}
    )
    assert (await fetcher.get(f"{server.url}/a/open.html")).body == b"ok"
    with pytest.raises(Unreadable, match=r"robots\.txt does not allow"):
        await fetcher.get(f"{server.url}/go")
    assert "/a/b.html" not in paths(server)


async def test_a_refused_robots_file_allows_all_and_a_failing_one_nothing(site, fetcher):
    refusing, failing = (site({"/robots.txt": Response("no", status), "/": "ok"}) for status in (403, 500))
    assert (await fetcher.get(refusing.url)).body == b"ok"
    with pytest.raises(Unreadable, match=r"robots\.txt failed"):
        await fetcher.get(failing.url)
    assert paths(failing) == ["/robots.txt"]


async def test_a_rule_at_500_kb_counts_in_an_oversized_robots_file(site, fetcher):
    padding = ("#" * 1023 + "\n") * 500
    server = site({"/robots.txt": f"User-agent: *\n{padding}Disallow: /late\n{padding}"})
    with pytest.raises(Unreadable, match="does not allow"):
        await fetcher.get(f"{server.url}/late")


async def test_runs_share_one_robots_request_even_if_the_first_is_cancelled(site, fetcher):
    server = site({"/robots.txt": lambda request: time.sleep(0.1) or "", "/": "ok"})
    first, *others = (asyncio.create_task(Fetcher(fetcher.settings).get(server.url)) for _ in range(5))
    await asyncio.sleep(0.02)
    first.cancel()
    assert [download.body for download in await asyncio.gather(*others)] == [b"ok"] * 4
    assert paths(server).count("/robots.txt") == 1


async def test_requests_name_the_operator_and_carry_no_cookie_or_login(site):
    server = site({"/": Response("ok", headers={"Set-Cookie": "id=1"})})
    fetcher = Fetcher(ReadingSettings(("127.0.0.1",), contact="ops@example.org\r\nX-Extra: 1"))
    for _ in range(2):
        download = await fetcher.get(server.url.replace("//", "//user:word@"))
    assert "ops@example.org" in server.requests[-1].headers["user-agent"]
    assert not {"cookie", "authorization", "x-extra"} & set(server.requests[-1].headers)
    assert "word" not in download.url
