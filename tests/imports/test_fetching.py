import gzip
import select
from threading import Event

import pytest
from support.servers import HANG_GUARD
from support.web_site import PUBLIC

from mealplanner.imports.fetching import FetchError, fetch, is_public

HOME = "http://recipes.example/"


def test_redirects_are_followed_to_the_checked_address(site):
    site.pages = {
        "/": (302, {"Location": "/caf%C3%A9"}, b""),
        "/caf%C3%A9": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"hi")),
    }
    page = fetch(HOME)
    assert (page.url, page.content, site.dialled) == (HOME + "caf%C3%A9", b"hi", [PUBLIC, PUBLIC])


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0",
     "224.0.0.1",
     "::1", "fe80::1", "fc00::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"],
)  # fmt: skip
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("addresses", [["127.0.0.1"], [PUBLIC, "127.0.0.1"]])
def test_a_name_with_any_private_address_is_never_dialled(site, addresses):
    site.names["recipes.example"] = addresses
    with pytest.raises(FetchError, match="not on the public internet"):
        fetch(HOME)
    assert site.dialled == []


def test_a_redirect_to_a_private_address_is_refused(site):
    site.names["inside.example"] = ["127.0.0.1"]
    site.pages["/"] = 302, {"Location": "http://inside.example/"}, b""
    with pytest.raises(FetchError, match="not on the public internet"):
        fetch(HOME)
    assert site.dialled == [PUBLIC]


@pytest.mark.parametrize(
    ("url", "page", "reason"),
    [
        ("ftp://recipes.example/", None, "http or https"),
        ("http://me:secret@recipes.example/", None, "without a user name"),
        ("http://recipes.example:x/", None, "not a valid web address"),
        ("http://nowhere.example/", None, "No site of that name"),
        (HOME, (403, {}, b""), "status 403"),
        (HOME, (302, {"Location": "/"}, b""), "redirects more than 5"),
        (HOME, (200, {}, b"x" * 2000), "larger than the limit"),
        (HOME, (200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 2000)), "larger than the limit"),
        (HOME, (200, {"Content-Length": "500"}, b"half"), "cut short"),
    ],
    ids=range(9),
)
def test_failures_name_their_cause(site, url, page, reason):
    site.pages["/"] = page
    with pytest.raises(FetchError, match=reason):
        fetch(url, max_bytes=1000)


def test_a_slow_drip_meets_the_time_limit(site):
    gave_up = Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(50 * HANG_GUARD):
            handler.wfile.write(b"x")
            select.select([handler.connection], [], [], 0.02)  # Ends at once when the reader hangs up.
        gave_up.set()

    site.pages["/"] = drip
    with pytest.raises(FetchError, match="took more than"):
        fetch(HOME, max_seconds=0.2)
    assert not gave_up.is_set()
