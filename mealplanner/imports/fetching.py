"""Fetching a page that a person names, without letting them reach the server's own network."""

import http.client
import ipaddress
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

MAX_BYTES = 10 * 1024 * 1024
MAX_SECONDS = 20.0
MAX_REDIRECTS = 5

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Mealplanner recipe import)",
    "Accept": "text/html,application/ld+json,application/json,image/*;q=0.8,*/*;q=0.5",
    "Accept-Encoding": "gzip",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")  # leaves out the forms that wrap an IPv4 address
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")


class FetchError(ValueError):
    """The message names the cause."""


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    content: bytes


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def connect(address: str, port: int, seconds: float) -> socket.socket:
    return socket.create_connection((address, port), seconds)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        return ip in _GLOBAL_UNICAST and ip.is_global and not (ip.sixtofour or ip.teredo)
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def fetch(url: str, max_bytes: int = MAX_BYTES, max_seconds: float = MAX_SECONDS) -> Page:
    """Each hop's name is resolved once and reached at the checked address, so it cannot be rebound."""
    deadline = time.monotonic() + max_seconds

    def seconds_left() -> float:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    try:
        for _ in range(MAX_REDIRECTS + 1):
            location, content = _get(url, max_bytes, seconds_left)
            if not location:
                return Page(url, content)
            url = urljoin(url, location)
    except FetchError:
        raise
    except (OSError, http.client.HTTPException, zlib.error) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise FetchError(f"The site took more than {max_seconds:g} seconds to answer.") from None
        if isinstance(error, socket.gaierror):
            raise FetchError("No site of that name was found. Check the address.") from None
        raise FetchError(f"The site could not be reached ({error or type(error).__name__}).") from None
    except ValueError:
        raise FetchError("That is not a valid web address.") from None
    raise FetchError(f"The address redirects more than {MAX_REDIRECTS} times.")


def _get(url: str, max_bytes: int, seconds_left: Callable[[], float]) -> tuple[str, bytes]:
    """Where the answer redirects to, or else its content."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise FetchError("Give an http or https address, without a user name or password in it.")
    host = parts.hostname.encode("idna").decode()
    port = parts.port or (443 if parts.scheme == "https" else 80)
    connection = http.client.HTTPConnection(host, port)
    connection.default_port = 443 if parts.scheme == "https" else 80
    with _connect_to_public(host, port, seconds_left) as plain, plain.dup() as handle:
        # A socket's own timeout starts afresh with every byte, which a slow drip would never reach.
        watchdog = threading.Timer(seconds_left(), _hang_up, [handle])
        watchdog.start()
        try:
            secure = parts.scheme == "https"
            connection.sock = (
                ssl.create_default_context().wrap_socket(plain, server_hostname=host) if secure else plain
            )
            target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            connection.request("GET", quote(target, safe="%/:=&?~+!$,;'@()*[]"), headers=_HEADERS)
            with connection.getresponse() as response:
                answer = _read(response, max_bytes)
            seconds_left()
            return answer
        finally:
            watchdog.cancel()
            connection.close()


def _connect_to_public(host: str, port: int, seconds_left: Callable[[], float]) -> socket.socket:
    pool = ThreadPoolExecutor(1)  # the resolver has no timeout of its own
    try:
        addresses = pool.submit(resolve, host, port).result(seconds_left())
    finally:
        pool.shutdown(wait=False)
    if not addresses or not all(map(is_public, addresses)):
        raise FetchError("That address is not on the public internet. Save the page and upload it instead.")
    for address in addresses[:-1]:
        with suppress(OSError):
            sock = connect(address, port, seconds_left() / len(addresses))
            sock.settimeout(seconds_left())
            return sock
    return connect(addresses[-1], port, seconds_left())


def _hang_up(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)


def _read(response: http.client.HTTPResponse, max_bytes: int) -> tuple[str, bytes]:
    if response.status in _REDIRECTS and (location := response.getheader("Location")):
        return location, b""
    if response.status != 200:
        raise FetchError(
            f"The site answered with status {response.status}. Save the page and upload it instead."
        )
    too_large = FetchError(f"The page is larger than the limit of {max_bytes / 2**20:.3g} MB.")
    if (response.length or 0) > max_bytes or len(content := response.read(max_bytes + 1)) > max_bytes:
        raise too_large
    if response.length:
        raise http.client.HTTPException("the page was cut short")
    if response.getheader("Content-Encoding", "").lower() == "gzip":
        content = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(content, max_bytes + 1)
    if len(content) > max_bytes:
        raise too_large
    return "", content
