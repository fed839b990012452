import json

import pytest
from django.core.management import CommandError, call_command

from mealplanner.accounts.models import ApiToken, User


def account(client, secret):
    return client.get("/api/v1/account/", headers={"Authorization": f"Token {secret}"})


def test_a_token_is_shown_once_and_not_stored(owner, client_for, client):
    browser = client_for(owner)
    secret = browser.post("/account/tokens/", {"name": "My script"}).context["secret"]
    assert account(client, secret).json()["username"] == "owner"
    assert secret not in browser.get("/account/tokens/").text
    assert secret not in str(ApiToken.objects.values().get())


def test_revoking_a_token_can_be_undone(owner, client_for, client):
    token, secret = ApiToken.issue(owner, "My script")
    client_for(owner).post(f"/account/tokens/{token.pk}/revoke/")
    assert account(client, secret).status_code == 401
    client_for(owner).post(f"/account/tokens/{token.pk}/restore/")
    assert account(client, secret).status_code == 200


def test_the_api_issues_and_revokes_tokens(owner, api_for, client):
    api = api_for(owner)
    issued = api.post("/api/v1/tokens/", {"name": "Second"}).json()
    assert account(client, issued["token"]).status_code == 200
    api.delete(f"/api/v1/tokens/{issued['id']}/")
    assert account(client, issued["token"]).status_code == 401


def test_a_token_changes_preferences_but_not_the_role_or_email(owner, api_for):
    changes = {"role": "admin", "email": "x@example.org", "units": "us"}
    changed = api_for(owner).patch("/api/v1/account/", changes).json()
    assert (changed["role"], changed["email"], changed["units"]) == ("dieter", "", "us")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "../UTC", ""])
def test_an_unknown_time_zone_is_refused(owner, api_for, zone):
    assert api_for(owner).patch("/api/v1/account/", {"time_zone": zone}).status_code == 400


def test_create_user_prints_a_token_as_its_last_line(db, capsys, client):
    call_command("create_user", "ada", "--role", "researcher", "--token")
    assert account(client, capsys.readouterr().out.splitlines()[-1]).json()["role"] == "researcher"


def test_create_user_sets_no_password(db, capsys):
    call_command("create_user", "ada", "--json")
    assert "/set-password/" in json.loads(capsys.readouterr().out)["set_password"]
    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize(
    ("name", "cause"), [("OWNER", "already"), ("a b", "valid username"), ("x" * 151, "150")]
)
def test_create_user_says_why_it_refuses_a_name(owner, name, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("create_user", name)
