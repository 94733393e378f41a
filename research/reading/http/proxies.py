from urllib.parse import urlsplit


def proxy_for(url: str, proxy: str, no_proxy: str) -> str:
    """The proxy, or nothing if NO_PROXY names the address's host or a domain above it."""
    host = urlsplit(url).hostname or ""
    exempt = [name.strip().removeprefix("*.").lstrip(".") for name in no_proxy.lower().split(",")]
    return "" if any(name == "*" or f".{host}".endswith(f".{name}") for name in exempt if name) else proxy
