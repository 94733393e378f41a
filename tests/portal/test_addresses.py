import ipaddress

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import settings as tuned
from hypothesis import strategies as st

from portal.address import PublicAddress, public_address, trusted_proxies
from portal.environment import outgoing_proxy
from portal.forwarding import as_sent


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.org", ("https://example.org", "example.org", "")),
        ("HTTPS://Example.ORG:443/Research/", ("https://example.org", "example.org", "/Research")),
        ("http://10.0.0.5:8085/a/b", ("http://10.0.0.5:8085", "10.0.0.5", "/a/b")),
        ("http://[fd00::1]:81/", ("http://[fd00::1]:81", "[fd00::1]", "")),
        ("https://bücher.example", ("https://xn--bcher-kva.example", "xn--bcher-kva.example", "")),
    ],
)
def test_portal_url_is_read_as_a_browser_would_send_it(url, expected):
    assert public_address(url) == PublicAddress(*expected)


@pytest.mark.parametrize(
    "url", ["example.org", "ftp://example.org", "https://", "https://a:b", "https://me:pw@a.org", "https://a.org/?x=1"]
)
def test_a_wrong_portal_url_is_refused_by_name(url):
    with pytest.raises(ImproperlyConfigured, match="PORTAL_URL must be"):
        public_address(url)


@tuned(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["", "http://", "https://"]), st.text("ab1.:/[]@?# %ü-", max_size=14))
def test_any_text_is_refused_or_reads_the_same_twice(scheme, rest):
    try:
        address = public_address(scheme + rest)
    except ImproperlyConfigured:
        return
    assert public_address(address.origin + address.path) == address


def request(client="127.0.0.1", path="/", type="http", **headers):
    sent = [(f"x-forwarded-{name.rstrip('_')}".encode(), value.encode()) for name, value in headers.items()]
    return as_sent({"type": type, "client": [client, 5000], "path": path, "headers": [(b"host", b"a.org"), *sent]})


@pytest.mark.parametrize(
    ("peer", "chain", "client"),
    [
        ("127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("::ffff:127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "192.0.2.1, 198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "192.0.2.1, 198.51.100.7, 10.1.2.3", "198.51.100.7"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("203.0.113.9", "198.51.100.7", "203.0.113.9"),
    ],
)
def test_the_client_is_the_last_address_that_a_trusted_proxy_saw(settings, peer, chain, client):
    settings.TRUSTED_PROXIES = trusted_proxies("10.0.0.0/8")
    scope = request(peer, for_=chain)
    assert scope["client"][0] == client
    assert scope["headers"] == [(b"host", b"a.org")]


def test_only_a_trusted_proxy_or_portal_url_says_that_a_request_is_secure(settings):
    assert request(proto="https")["scheme"] == "https"
    assert request(proto="https", type="websocket")["scheme"] == "wss"
    assert request("203.0.113.9", proto="https")["scheme"] == "http"
    settings.PORTAL_URL = "https://a.org"
    assert request("203.0.113.9")["scheme"] == "https"
    assert request(proto="http")["scheme"] == "http"


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/team/q/", "/team/q/"), ("/q/", "/team/q/"), ("/team", "/team/"), ("/", "/team/"), ("/teams/", "/team/teams/")],
)
def test_the_sub_path_is_there_once_whether_or_not_the_proxy_strips_it(settings, path, expected):
    settings.FORCE_SCRIPT_NAME = "/team"
    assert request(path=path)["path"] == expected


def test_trusted_proxies_are_a_list_as_people_type_it():
    assert ipaddress.ip_network("172.16.0.0/12") in trusted_proxies("10.0.0.5; 172.16.0.1/12,")
    with pytest.raises(ImproperlyConfigured, match="PORTAL_TRUSTED_PROXIES"):
        trusted_proxies("proxy.example.org")


@pytest.mark.parametrize("name", ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"])
def test_the_outgoing_proxy_is_found_under_each_usual_name(name):
    found = outgoing_proxy({name: "proxy.example.org:3128", "no_proxy": ".corp"})
    assert found == {"HTTPS_PROXY": "http://proxy.example.org:3128", "NO_PROXY": ".corp"}
