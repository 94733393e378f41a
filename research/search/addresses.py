"""Web addresses and domains: comparing them, and reading them as people write them. Cheap to import."""

import ipaddress
import re
from urllib.parse import quote, urlsplit, urlunsplit

import idna

from research.errors import SettingsError
from research.messages import msg

DEFAULT_PORTS = {"http": 80, "https": 443}
# Not `ref` or `source`: some sites choose the page by them.
TRACKING = re.compile(
    r"(?:utm|mtm)_\w+|pk_(?:campaign|kwd|source|medium)|(?:fb|g|d|y|tw|tt|ms)cl[k]?id|[gw]braid|gclsrc|gad_source"
    r"|srsltid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src|li_fat_id|vero_id|oly_(?:anon|enc)_id|spm",
    re.IGNORECASE,
)
PRINTABLE = "".join(map(chr, range(33, 127))).translate(str.maketrans("", "", '"<>'))
DOMAIN = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
ADDRESS = re.compile(r'https?://(?:(?!,https?://)[^\s<>"`|“”‘’«»…—\u3000-\u303f\uff00-\uff65])+', re.IGNORECASE)
# Chinese puts no space after an address. It is part of the address only where it starts a segment or a value.
PROSE = re.compile(rf"(?<![/=_(#+:\-{CJK}])(?<![{CJK}]\.)[{CJK}]|(?<=/)(?:[里中上]?的|这)")
CLOSERS = {")": "(", "]": "[", "}": "{"}


def canonical(url: str) -> str:
    """One spelling for all addresses of a page. Anything but an http(s) address comes back as it is."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
            return url
        host = f"[{parts.hostname}]" if ":" in parts.hostname else _ascii(parts.hostname)
        port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        user, at, _ = parts.netloc.rpartition("@")
        # Other parameters keep their order and spelling, which signed addresses depend on.
        kept = [pair for pair in parts.query.split("&") if pair and not TRACKING.fullmatch(pair.partition("=")[0])]
        path = re.sub(r"%[0-9a-fA-F]{2}", lambda escape: escape[0].upper(), quote(parts.path or "/", PRINTABLE))
        return urlunsplit((parts.scheme, user + at + host + port, path, quote("&".join(kept), PRINTABLE), ""))
    except ValueError:
        return url


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in DEFAULT_PORTS and parts.port != 0 and url.isprintable() and _is_host(domain(url))
    except ValueError:
        return False


def domain(url: str) -> str:
    """The host in lower-case ASCII, without `www.`; empty if there is none."""
    try:
        return _ascii(urlsplit(url.strip()).hostname or "").rstrip(".").removeprefix("www.")
    except ValueError:
        return ""


def clean_domain(text: str) -> str:
    """The domain that someone means by "https://WWW.Example.org/x", "*.example.org" or "site:example.org"."""
    typed = re.sub(r"^(?:site:)?(?:[a-z]+://)?\*?\.?", "", text.strip(), flags=re.IGNORECASE)
    name = typed.lower() if _is_ip(typed) else domain("//" + typed)
    if not _is_host(name) or len(typed.split()) != 1:
        raise SettingsError(
            msg("%(text)s is not a domain. Write one domain, such as example.org.", text=repr(text[:100]))
        )
    return name


def addresses_in(text: str) -> list[str]:
    """The http(s) addresses in a question, as written, in order and each page once."""
    found: dict[str, str] = {}
    for piece in re.split(rf"(?i)(?<=[{CJK}(\[])(?=https?://)", text):
        for match in ADDRESS.finditer(piece):
            url = _up_to_closing_bracket(PROSE.split(match[0], maxsplit=1)[0]).rstrip(".,;:!?'*([{").removesuffix("'s")
            if is_web_address(url):
                found.setdefault(canonical(url), url)
    return list(found.values())


def _up_to_closing_bracket(url: str) -> str:
    """Brackets belong to an address only if they were opened in it, as in /wiki/Mercury_(planet)."""
    depth = dict.fromkeys(CLOSERS.values(), 0)
    for position, character in enumerate(url):
        if character in depth:
            depth[character] += 1
        elif opener := CLOSERS.get(character):
            if not depth[opener]:
                return url[:position]
            depth[opener] -= 1
    return url


def _ascii(host: str) -> str:
    return host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()


def _is_host(name: str) -> bool:
    return (len(name) <= 253 and bool(DOMAIN.fullmatch(name))) or _is_ip(name)


def _is_ip(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
