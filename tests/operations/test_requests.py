import json
import logging

import pytest
from django.db import OperationalError

from mealplanner.settings.environment import Rate
from mealplanner.web.logs import JsonFormatter


def patch_account(api, body):
    return api.patch("/api/v1/account/", body, content_type="application/json")


def test_pages_forbid_inline_and_foreign_scripts(client, db):
    assert "script-src 'self';" in client.get("/account/sign-in/")["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/api/v1/recipes/?search=a%00b", "/account/sign-up/a%00/"])
def test_nul_in_an_address_is_refused(owner, client_for, path):
    assert client_for(owner).get(path).status_code == 400


@pytest.mark.parametrize(
    "body",
    [
        '{"a": "\\u0000"}',
        '{"a": "\\ud800"}',
        '{"a": 1e999}',
        '{"a": NaN}',
        "[" * 100_000,
        '{"a": ' + "9" * 5000 + "}",
    ],
    ids=["nul", "surrogate", "infinite", "nan", "deep", "long number"],
)
def test_json_that_cannot_be_stored_is_refused(owner, api_for, body):
    assert patch_account(api_for(owner), body).status_code == 400


def test_an_oversized_request_is_refused_with_the_limit(owner, api_for, settings):
    settings.LARGEST_REQUEST = 1024**2
    response = patch_account(api_for(owner), " " * (1024**2 + 1))
    assert (response.status_code, response.json()) == (413, {"detail": "A request can be at most 1 MB."})


@pytest.mark.parametrize("day", ["9999-12-31", "0001-01-01", "2026-02-30", "2026-2-3"])
def test_an_impossible_date_is_a_404_in_json(owner, api_for, day):
    response = api_for(owner).get(f"/api/v1/days/{day}/")
    assert (response.status_code, list(response.json())) == (404, ["detail"])
    assert response.json()["detail"].startswith(f"{day} is not a day")


def test_a_database_outage_is_a_503(owner, api_for, monkeypatch):
    def fail(*arguments):
        raise OperationalError("the server is shutting down")

    api = api_for(owner)
    api.raise_request_exception = False
    monkeypatch.setattr("mealplanner.accounts.api.user_of", fail)
    response = api.get("/api/v1/account/")
    assert (response.status_code, response["Retry-After"]) == (503, "5")


@pytest.fixture
def two_requests(settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"requests": Rate(2, 10**9), "sign_up": Rate(1, 10**9)}


def test_each_person_has_one_limit_for_pages_and_the_api(two_requests, owner, stranger, api_for, client_for):
    api, browser = api_for(owner), client_for(owner)
    answers = [
        api.get("/api/v1/account/"),
        browser.get("/account/"),
        api.get("/api/v1/account/"),
        browser.get("/account/"),
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 429]
    assert int(answers[2]["Retry-After"]) > 0
    assert api_for(stranger).get("/api/v1/account/").status_code == 200


def test_sign_ups_are_limited_by_address(two_requests, client, db):
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"]
    assert [client.post("/account/sign-up/", REMOTE_ADDR=a).status_code for a in addresses] == [200, 429, 200]


def test_a_local_install_has_no_default_limits(two_requests, settings, owner, api_for):
    settings.LOCAL_INSTALL = True
    assert {api_for(owner).get("/api/v1/account/").status_code for _ in range(3)} == {200}


def test_a_request_is_logged_as_json_without_the_secret_in_its_path(client, db, caplog):
    caplog.handler.setFormatter(JsonFormatter())
    with caplog.at_level(logging.INFO, "mealplanner.requests"):
        response = client.get("/account/sign-up/the-secret/")
    entry = json.loads(caplog.text)
    assert (entry["route"], entry["status"]) == ("/account/sign-up/<slug:code>/", 404)
    assert entry["request_id"] == response["X-Request-ID"]
    assert "the-secret" not in caplog.text
