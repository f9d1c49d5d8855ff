"""The HTTP client of both SDKs. It limits which headers are sent, and to which server."""

import ipaddress
import ssl
from functools import cache, partial

import httpx2

from .model import ModelChoice
from .vendors import host_of

NO_KEY = "no-key"
"""The SDKs insist on a key, although a local server wants none. This one is never sent."""

# The SDKs add an organisation, a project and custom headers from the vendor's variables.
_PLAIN_HEADERS = frozenset(
    {"host", "connection", "user-agent", "anthropic-version"}
    | {"accept", "accept-encoding", "content-type", "content-length"}
)


class Redirected(Exception):
    """The server redirected to another one, which the user did not choose."""


def open_client(choice: ModelChoice) -> httpx2.Client:
    """Each request has its own, so that it can be cancelled."""
    return httpx2.Client(
        verify=_tls(),
        follow_redirects=True,
        # What is meant for this machine does not go to a proxy.
        trust_env=not _is_loopback(host_of(choice.base_url)),
        event_hooks={"request": [partial(_limit_headers, choice)], "response": [_check_redirect]},
    )


@cache
def _tls() -> ssl.SSLContext:
    """Shared, as creating it is the slow part of opening a client."""
    return httpx2.create_ssl_context()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _limit_headers(choice: ModelChoice, request: httpx2.Request) -> None:
    headers = request.headers
    if choice.is_third_party:
        # A user and password in the URL have become this header.
        own = {"authorization"} if request.url.userinfo else set()
        for name in set(headers) - _PLAIN_HEADERS - own:
            del headers[name]
        if choice.key:
            headers.setdefault("authorization", f"Bearer {choice.key}")
    elif headers.get("authorization") == f"Bearer {NO_KEY}":
        del headers["authorization"]


def _check_redirect(response: httpx2.Response) -> None:
    if response.has_redirect_location:
        here = response.request.url
        there = here.join(response.headers["location"])
        if (there.scheme, there.netloc) != (here.scheme, here.netloc):
            raise Redirected(
                f"the server redirects to {there.scheme}://{there.netloc.decode()}, where nothing "
                "was sent; make that the base URL if you trust it"
            )
