from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.utils import timezone
from support.people import PASSWORD, make_user

NEW_PASSWORD = "rhubarb fool on monday"


def sign_in(client, name="owner", password=PASSWORD, **request):
    return client.post("/account/sign-in/", {"username": name, "password": password}, **request).status_code


def guess(client, times, name="owner", **request):
    return [sign_in(client, name, "a wrong guess", **request) for _ in range(times)]


def set_password(client, link):
    form = client.get(link).url
    client.post(form, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})


def test_a_name_signs_in_in_any_letter_case(client, owner):
    assert sign_in(client, "Owner") == 302


def test_five_wrong_passwords_lock_out_even_the_right_one(client, owner):
    assert guess(client, 5) == [200, 200, 200, 200, 429]
    assert sign_in(client) == 429


def test_changing_the_spelling_of_a_name_gives_no_more_guesses(client, owner):
    for name in ["owner", "OWNER", " Owner", "ｏwner", "owneR"]:
        guess(client, 1, name)
    assert sign_in(client) == 429


def test_a_lock_ends_by_itself(client, owner):
    guess(client, 5)
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client) == 302


def test_guesses_from_elsewhere_do_not_lock_the_owner_out(client, owner):
    guess(client, 5, REMOTE_ADDR="192.0.2.7")
    assert sign_in(client) == 302


def test_behind_a_proxy_a_claimed_address_gives_no_more_guesses(client, owner, settings):
    settings.TRUSTED_PROXIES = 1
    for claimed in range(5):
        guess(client, 1, HTTP_X_FORWARDED_FOR=f"198.51.100.{claimed}, 192.0.2.7")
    assert sign_in(client, HTTP_X_FORWARDED_FOR="192.0.2.7") == 429
    assert sign_in(client, HTTP_X_FORWARDED_FOR="192.0.2.8") == 302


@pytest.mark.parametrize("fields", [{"origin": "imported"}, {"is_active": False}])
def test_imported_and_deactivated_accounts_cannot_get_in(client, db, api_for, fields):
    user = make_user("rater", **fields)
    assert sign_in(client, "rater") == 200
    assert api_for(user).get("/api/v1/account/").status_code == 401


def test_an_htmx_request_without_a_session_leads_the_whole_page_to_sign_in(client, db):
    assert client.get("/account/", headers={"HX-Request": "true"})["HX-Redirect"] == "/account/sign-in/"


def test_an_unknown_address_gets_the_same_answer(client, db, settings):
    settings.EMAIL_ENABLED = True
    assert b"on its way" in client.post("/account/forgot-password/", {"email": "no@example.org"}).content


def test_the_reset_command_lets_a_locked_out_person_back_in(client, owner, capsys, settings):
    guess(client, 5)
    call_command("reset_password", "owner")
    set_password(client, capsys.readouterr().out.splitlines()[-1].removeprefix(settings.LINK_BASE))
    assert sign_in(client, password=NEW_PASSWORD) == 302


def test_changing_the_password_signs_other_browsers_out(owner, client_for):
    here, there = client_for(owner), client_for(owner)
    fields = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    here.post("/account/password/", fields)
    assert (here.get("/account/").status_code, there.get("/account/").status_code) == (200, 302)
