"""Other addresses than our own servers' are only judged here, never connected to."""

from ipaddress import ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.errors import SettingsError
from research.reading.http import guard
from research.reading.http.fetch import Fetcher
from research.reading.http.guard import Guard, check_settings, is_public
from research.reading.http.responses import web_address
from research.reading.types import ReadingSettings, Unreadable
from tests.doubles.server import Response

NOT_PUBLIC = (
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 192.0.0.9 "
    ":: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1::"
)


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only what a test puts in."""
    answers = {}

    async def resolve(host):
        return [ip_address(address) for address in answers[host]]

    monkeypatch.setattr(guard, "resolve", resolve)
    return answers


def test_only_public_addresses_pass():
    assert [text for text in NOT_PUBLIC.split() if is_public(ip_address(text))] == []
    assert all(is_public(ip_address(text)) for text in ("93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"))


async def test_one_private_answer_among_public_ones_refuses_the_host(names):
    names["mixed.test"] = ["93.184.216.34", "10.0.0.1"]
    with pytest.raises(Unreadable, match="RESEARCH_ALLOW_PRIVATE"):
        await Guard(ReadingSettings()).addresses("mixed.test")


async def test_a_private_server_gets_no_request_by_default(site):
    server = site({"/": "secret"})
    with pytest.raises(Unreadable, match="not a public address"):
        await Fetcher(ReadingSettings()).get(server.url)
    assert server.requests == []


@pytest.mark.parametrize("entry", ["Wiki.Test.", "127.0.0.0/24", " 127.0.0.1 "])
async def test_an_allowed_name_is_fetched_at_the_address_that_was_checked(site, names, entry):
    server = site({"/": "hello"})
    names["wiki.test"] = ["127.0.0.1"]
    download = await Fetcher(ReadingSettings((entry,))).get(f"http://wiki.test:{server.port}/")
    assert (download.url, download.body) == (f"http://wiki.test:{server.port}/", b"hello")
    assert server.requests[-1].headers["host"] == f"wiki.test:{server.port}"


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
async def test_a_redirect_to_a_private_address_is_refused(site, fetcher, path):
    inner = site({"/": "secret"}, host="127.0.0.2")
    outer = site({path: Response(status=302, headers={"Location": inner.url})})
    with pytest.raises(Unreadable, match="not a public address"):
        await fetcher.get(outer.url)
    assert inner.requests == []


async def test_the_guard_holds_through_a_proxy(site, names):
    names.update({"wiki.test": ["127.0.0.1"], "inner.test": ["127.0.0.2"]})
    proxy = site({"/": "hello", "/away": Response(status=302, headers={"Location": "http://inner.test/"})})
    fetcher = Fetcher(ReadingSettings(("wiki.test",), proxy=proxy.url.replace("//", "//user:word@")))
    assert (await fetcher.get(f"http://wiki.test:{proxy.port}/")).body == b"hello"
    with pytest.raises(Unreadable, match="not a public address"):
        await fetcher.get(f"http://wiki.test:{proxy.port}/away")
    assert {request.headers["host"] for request in proxy.requests} == {f"wiki.test:{proxy.port}"}
    assert all("proxy-authorization" in request.headers for request in proxy.requests)


@pytest.mark.parametrize("entry", ["http://wiki.test", "wiki.test:80", "10.0.0.0/33", "10.0.0", "*.test", "a b"])
def test_a_malformed_entry_is_named(entry):
    with pytest.raises(SettingsError) as raised:
        check_settings(ReadingSettings((entry,)))
    assert entry in str(raised.value)


def test_a_malformed_proxy_is_refused_without_showing_its_password():
    with pytest.raises(SettingsError) as raised:
        check_settings(ReadingSettings(proxy="user:hunter2@proxy.test:x"))
    assert "hunter2" not in str(raised.value)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["", "http://", "https://xn--", "file://", "http://["]),
    st.text("ab1.:/@[]%#?\\ é\n\0", max_size=12),
)
def test_any_text_is_a_web_address_or_is_refused(start, rest):
    try:
        url = web_address(start + rest)
    except Unreadable:
        return
    assert url.scheme in ("http", "https")
    assert url.host
    assert not url.userinfo


async def test_a_host_in_no_proxy_is_reached_directly(site, names):
    names.update({"docs.wiki.test": ["127.0.0.1"], "notwiki.test": ["127.0.0.1"]})
    proxy, server = site({"/": "proxied"}), site({"/": "direct"})
    fetcher = Fetcher(ReadingSettings(("127.0.0.1",), proxy=proxy.url, no_proxy="other.test, .wiki.test"))
    assert (await fetcher.get(f"http://docs.wiki.test:{server.port}/")).body == b"direct"
    assert (await fetcher.get(f"http://notwiki.test:{server.port}/")).body == b"proxied"
