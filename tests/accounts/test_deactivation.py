from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import AbstractUser
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.urls import reverse
from support.people import PASSWORD

from mealplanner.accounts import people
from mealplanner.accounts.models import User
from mealplanner.households import membership
from mealplanner.weeks.calendar_feed import renew_feed


@pytest.fixture
def set_active(admin, owner, client_for):
    site = client_for(admin)

    def set_(*states, role="dieter"):
        for is_active in states:
            fields = {"role": role} | ({"is_active": "on"} if is_active else {})
            site.post(f"/account/users/{owner.pk}/access/", fields)

    return set_


@pytest.fixture
def open_doors(owner, client_for, api_for):
    """Which of the ways in that the person has now still work."""
    browser, api = client_for(owner), api_for(owner)
    owner.refresh_from_db()
    feed = reverse("weeks:feed", args=[renew_feed(owner).secret])
    link, (_, invitation) = (
        people.password_reset_path(owner),
        membership.invite(membership.start(owner, "Home")),
    )

    def still_open():
        doors = {
            "browser": browser.get("/account/").status_code == 200,
            "token": api.get("/api/v1/account/").status_code == 200,
            "feed": Client().get(feed).status_code == 200,
            "password link": Client().get(link).status_code == 302,
            "invitation": membership.invitation_for(invitation) is not None,
        }
        return {name for name, is_open in doors.items() if is_open}

    return still_open


def test_a_change_of_role_shuts_nothing(open_doors, set_active):
    set_active(True, role="researcher")
    assert open_doors() == {"browser", "token", "feed", "password link", "invitation"}


@pytest.mark.parametrize("states", [[False], [False, True]])
def test_deactivating_shuts_every_way_in_for_good(states, open_doors, set_active):
    set_active(*states)
    assert open_doors() == set()


def test_so_does_reactivating_someone_whom_an_earlier_release_deactivated(owner, open_doors, set_active):
    User.objects.filter(pk=owner.pk).update(is_active=False)
    set_active(True)
    assert open_doors() == set()


def test_a_reactivated_person_signs_in_again_and_can_get_a_new_link(
    owner, admin, set_active, client, client_for
):
    set_active(False)
    ask = reverse("accounts:reset_link", args=[owner.pk])
    assert "cannot sign in" in client_for(admin).post(ask, follow=True).text
    set_active(True)
    assert client.get(urlsplit(client_for(admin).post(ask).context["link"]).path).status_code == 302
    client.post(reverse("accounts:sign_in"), {"username": "owner", "password": PASSWORD})
    assert client.get("/account/").status_code == 200


def test_sessions_and_links_from_before_the_upgrade_hold(owner):
    assert owner.get_session_auth_hash() == AbstractUser._get_session_auth_hash(owner)
    assert people.reset_tokens.check_token(owner, default_token_generator.make_token(owner))
