"""What the built-in providers share: one request, and the meaning of its failures."""

from typing import Any

import httpx2

from research.messages import msg, series
from research.reading.http.agent import user_agent
from research.reading.http.proxies import proxy_for
from research.reading.http.waits import asked_wait
from research.search import connections, probe
from research.search.addresses import is_web_address
from research.search.failures import Busy, Offline, Unreachable, redacted
from research.search.hits import printable
from research.search.provider import SearchProvider
from research.search.types import SearchError


class Service(SearchProvider):
    endpoint: str
    # The most connections that the service allows at once.
    at_once: int | None = None

    @property
    def proxy(self) -> str:
        proxy = proxy_for(self.endpoint, self.settings.proxy.strip(), self.settings.no_proxy)
        if not proxy or connections.is_local(self.endpoint):
            return ""
        if not is_web_address(url := proxy if "://" in proxy else f"http://{proxy}"):
            raise SearchError(
                msg("HTTPS_PROXY must be an HTTP proxy's address, such as http://proxy.example.org:3128.")
            )
        return url

    def hosts(self) -> list[str]:
        """Addresses of which one must be reachable for a search to work."""
        return [self.endpoint]

    async def reach(self) -> None:
        if not await probe.connects([self.proxy] if self.proxy else self.hosts()):
            raise self.unreachable()

    def unreachable(self) -> Unreachable:
        return Unreachable(msg("the proxy in HTTPS_PROXY, and its network")) if self.proxy else Offline()

    def refusal(self, response: httpx2.Response) -> SearchError | None:
        """The error for a failed response that means something particular at this service."""
        return None

    async def send(
        self, method: str, url: str, headers: dict[str, str] | None = None, **options: Any
    ) -> httpx2.Response:
        headers = {"User-Agent": user_agent(self.settings.contact), **(headers or {})}
        try:
            response = await connections.send(
                type(self).__name__, self.at_once, self.proxy, method, url, headers=headers, **options
            )
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise SearchError(
                    msg("Its certificate is not trusted. Add the issuer to this machine's store.")
                ) from None
            raise self.unreachable() from None
        except httpx2.RequestError as error:
            raise Busy(
                msg("The connection broke (%(kind)s). Try again later.", kind=type(error).__name__), wait=0.2
            ) from None
        if not response.is_success:
            raise self.refusal(response) or self._failure(response)
        return response

    def _failure(self, response: httpx2.Response) -> SearchError:
        status = response.status_code
        if status == 429:
            return Busy(msg("Its rate limit was reached (HTTP 429). Try again later."), retry_after(response, 1))
        if status >= 500:
            return Busy(
                msg("It is out of order (HTTP %(status)s). Try again later.", status=status), retry_after(response, 0.2)
            )
        is_page = "html" in response.headers.get("Content-Type", "")
        detail = "" if is_page else printable(redacted(response.text, self.settings))[:200]
        # Another query may well be accepted.
        return SearchError(
            series([msg("It refused the request (HTTP %(status)s).", status=status), detail]), retryable=True
        )


def retry_after(response: httpx2.Response, default: float) -> float:
    return default if (wait := asked_wait(response.headers)) is None else wait
