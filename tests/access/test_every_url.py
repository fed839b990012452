"""Every URL against every role.

Each module in tables/ has a `TABLE`, with a row for each request:

    audience  METHOD[,METHOD]  /path/{name}/  [a body, as a Python literal]

Its `objects(people)` makes what the rows name, and gives the names' values. Everything that is private to the
owner carries the word `PRIVATE`, which no answer to anyone else may hold.
"""

from collections import defaultdict
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import urlsplit
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, resolve
from support.access import TABLES, make_objects, rows
from support.people import PRIVATE

ROLES = ("anonymous", "owner", "stranger", "researcher", "admin")
IN, SIGN_IN = "let in", "asked to sign in"
AUDIENCES = {
    "public": (IN, IN, IN, IN, IN),
    "signed-in": (SIGN_IN, IN, IN, IN, IN),
    "owner": (SIGN_IN, IN, 404, 404, 404),
    "owner-or-admin": (SIGN_IN, IN, 404, 404, IN),
    "researcher": (SIGN_IN, 403, 403, IN, IN),
    "admin": (SIGN_IN, 403, 403, 403, IN),
    "admins-object": (SIGN_IN, 404, 404, 404, IN),
    # The path holds the owner's secret key, so the answer may show what is private.
    "key-holder": (IN, IN, IN, IN, IN),
    "nobody": (404, 404, 404, 404, 404),
}


@pytest.fixture
def people(owner, stranger, researcher, admin):
    return SimpleNamespace(anonymous=None, owner=owner, stranger=stranger, researcher=researcher, admin=admin)


@pytest.fixture
def names(people, settings):
    made = make_objects(people)
    settings.JOBS_RUN_INLINE = False
    settings.RATE_LIMITS = dict.fromkeys(settings.RATE_LIMITS)
    return made


def ask(user, method, path, body):
    """What the request comes to, and all the text of its answer. Whatever it changes is taken back."""
    client = Client(raise_request_exception=False)
    with transaction.atomic():
        if user:
            client.force_login(user)
        as_json = {"content_type": "application/json"} if path.startswith("/api/") and method != "GET" else {}
        response = getattr(client, method.lower())(path, body or None, **as_json)
        content = response.getvalue()
        transaction.set_rollback(True)
    if is_zipfile(BytesIO(content)):
        archive = ZipFile(BytesIO(content))
        content = b"".join(archive.read(name) for name in archive.namelist())
    status = response.status_code
    if status == 401 or response.get("Location", "").startswith("/account/sign-in/?next="):
        return SIGN_IN, content
    # A complaint about the body, or about a conflict, comes only after the door has opened.
    return IN if status < 400 or status in (400, 409, 422) else status, content


@pytest.mark.parametrize("name", TABLES)
def test_each_role_gets_what_the_table_says_and_nothing_private(name, people, names):
    wrong = []
    for audience, method, path, body in rows(TABLES[name], names):
        for role, expected in zip(ROLES, AUDIENCES[audience], strict=True):
            outcome, content = ask(getattr(people, role), method, path, body)
            if outcome != expected:
                wrong.append(f"{method} {path} as {role}: {outcome}, not {expected}")
            if role != "owner" and audience != "key-holder" and PRIVATE.encode() in content.lower():
                wrong.append(f"{method} {path} shows the {role} something private")
    assert not wrong, "\n".join(wrong)


def test_the_owner_does_see_the_private_word(people, names):
    for method, path in [("GET", "/"), ("GET", "/api/v1/recipes/"), ("POST", "/account/data/download/")]:
        assert PRIVATE.encode() in ask(people.owner, method, path, {})[1].lower()


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


def api_methods(view):
    """Only the API's views declare their methods."""
    offered = getattr(view, "actions", None) or dir(getattr(view, "cls", None))
    allowed = getattr(getattr(view, "cls", None), "http_method_names", [])
    return {method.upper() for method in offered if method in allowed} - {"HEAD", "OPTIONS"}


def test_every_url_and_every_method_of_the_api_is_in_a_table(names):
    covered = defaultdict(set)
    for table in TABLES.values():
        for _, method, path, _ in rows(table, names):
            covered[resolve(urlsplit(path).path).route].add(method)
    missing = [
        f"/{route} {' '.join(sorted(api_methods(view) - covered[route]))}"
        for route, view in routes(get_resolver().url_patterns)
        if not covered[route] or api_methods(view) - covered[route]
    ]
    assert not missing, "Add these to tests/access/tables/:\n" + "\n".join(missing)
