"""An invitation that is opened before signing in."""

import pytest
from support.pages import form_on
from support.people import PASSWORD, make_user

from mealplanner.accounts import people
from mealplanner.accounts.models import User
from mealplanner.households import membership
from mealplanner.households.models import Invitation
from mealplanner.households.sharing import kitchen_of

NEWCOMER = {"username": "bo", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(owner):
    return f"/household/join/{membership.invite(membership.start(owner, 'Elm Street'))[1]}/"


def test_creating_an_account_joins_and_set_up_asks_which_meals(client, link, owner):
    assert "Join Elm Street" in client.get(link, follow=True).text
    assert "You will join Elm Street" in client.get("/account/sign-up/").text
    page = client.post("/account/sign-up/", NEWCOMER, follow=True)
    bo = User.objects.get(username="bo")
    assert (page.request["PATH_INFO"], kitchen_of(owner.pk)) == ("/welcome/", [owner.pk, bo.pk])
    assert "You have joined Elm Street" in page.text
    assert client.post("/welcome/avoid/", form_on(client, "/welcome/avoid/")).url == "/welcome/table/"
    client.post("/welcome/table/", form_on(client, "/welcome/table/") | {"own-meals": ["lunch"]})
    assert membership.member_of(bo).meals == ["lunch"]
    assert client.get(link).url == "/household/"


def test_joining_can_be_declined(client, link, owner):
    client.get(link)
    client.post("/account/sign-up/", NEWCOMER | {"alone": ""})
    assert (kitchen_of(owner.pk), client.get(link).status_code) == ([owner.pk], 200)


def test_a_link_that_died_meanwhile_is_said(client, link):
    client.get(link)
    Invitation.objects.update(revoked=True)
    assert "you have not joined" in client.post("/account/sign-up/", NEWCOMER, follow=True).text


def test_a_dead_link_says_so_before_any_account_is_made(client, link):
    Invitation.objects.update(revoked=True)
    assert "no longer works" in client.get(link).text


def test_signing_in_leads_back_to_it_by_any_way_round(client, link):
    make_user("bo", password=PASSWORD)
    client.get(link)
    assert client.post("/account/sign-in/", {"username": "bo", "password": PASSWORD}).url == link


@pytest.mark.parametrize("sign_up", ["closed", "invitation"])
def test_without_open_sign_up_the_page_says_what_to_do(client, link, settings, sign_up):
    settings.SIGN_UP = sign_up
    page = client.get(link, follow=True).text
    assert ("Ask the site’s admin" in page, "Create an account" in page) == (True, False)


def test_the_admins_invitation_then_joins_too(client, link, owner, settings):
    settings.SIGN_UP = "invitation"
    client.get(link)
    client.post(people.invite("dieter"), NEWCOMER)
    assert len(kitchen_of(owner.pk)) == 2
