"""Which addresses may be read. Cheap to import."""

import asyncio
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from research.errors import SettingsError
from research.messages import msg
from research.reading.types import ReadingSettings, Unreadable

Address = IPv4Address | IPv6Address

HOST_NAME = re.compile(r"([a-z0-9_-]+\.)*[a-z_][a-z0-9_-]*")
NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")
# `is_global` passes these in some Python versions. The last is Azure's host agent.
SPECIAL = [ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "168.63.129.16/32")]


class Guard:
    def __init__(self, settings: ReadingSettings) -> None:
        self.hosts: set[str] = set()
        self.networks: list[IPv4Network | IPv6Network] = []
        for entry in filter(None, map(str.strip, settings.allow_private)):
            self.allow(entry)

    def allow(self, entry: str) -> None:
        with suppress(ValueError):
            self.networks.append(ip_network(entry.strip("[]"), strict=False))
            return
        name = entry.lower().removesuffix(".")
        if not HOST_NAME.fullmatch(name):
            raise SettingsError(
                msg(
                    'RESEARCH_ALLOW_PRIVATE has "%(entry)s", which is neither a host nor a network. '
                    "Write entries like wiki.example.org, 10.1.2.3 or 10.0.0.0/8, with no scheme, port or path.",
                    entry=entry,
                )
            )
        self.hosts.add(name)

    async def addresses(self, host: str) -> list[str]:
        """Every address of the host, once all have passed. Connect to these: the name may change its answer."""
        try:
            found = [ip_address(host)]
        except ValueError:
            found = await resolve(host)
        if host.removesuffix(".") not in self.hosts and not all(map(self.permits, found)):
            raise Unreadable(
                msg(
                    "%(host)s is not a public address. An operator can allow it with RESEARCH_ALLOW_PRIVATE.", host=host
                )
            )
        return [str(address) for address in found]

    def permits(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self.networks)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in SPECIAL)


async def resolve(host: str) -> list[Address]:
    try:
        answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Unreadable(msg("The host %(host)s could not be found.", host=host)) from error
    # IPv4 first: where IPv6 is broken, trying it costs a timeout.
    return sorted(dict.fromkeys(ip_address(answer[4][0]) for answer in answers), key=lambda found: found.version)


def check_settings(settings: ReadingSettings) -> None:
    Guard(settings)
    if settings.proxy and not is_proxy_address(settings.proxy):
        # The value may hold a password, so it is not shown.
        raise SettingsError(msg("The proxy's address is malformed. Write it like http://proxy.example.org:3128."))


def is_proxy_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
