from datetime import timedelta

import pytest
from django.utils import timezone
from support.people import PASSWORD, make_user

from mealplanner.accounts import people
from mealplanner.accounts.models import Invitation, User

pytestmark = pytest.mark.django_db


def sign_up(client, name="ada", path="/account/sign-up/", **request):
    return client.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD}, **request)


def role_of(name):
    return User.objects.get(username=name).role


@pytest.fixture
def local(settings):
    settings.LOCAL_INSTALL = True


def test_sign_up_signs_in_and_leads_to_onboarding(client):
    assert sign_up(client).url == "/welcome/"
    assert client.get("/account/").status_code == 200


def test_on_a_local_install_only_the_first_account_is_the_admin(client, local):
    sign_up(client, "ada")
    sign_up(client, "bo")
    assert (role_of("ada"), role_of("bo")) == ("admin", "dieter")


def test_imported_raters_do_not_count_as_the_first_account(client, local):
    make_user("import:1", origin="imported")
    sign_up(client)
    assert role_of("ada") == "admin"


def test_a_new_local_install_opens_on_sign_up(client, local):
    assert client.get("/", follow=True).redirect_chain[-1][0] == "/account/sign-up/"


def test_off_loopback_the_first_account_is_a_dieter(client):
    sign_up(client)
    assert role_of("ada") == "dieter"


@pytest.mark.parametrize("origin", [{"REMOTE_ADDR": "192.0.2.7"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.7"}])
def test_a_visitor_who_reaches_a_local_install_from_outside_is_no_admin(client, local, origin):
    sign_up(client, **origin)
    assert role_of("ada") == "dieter"


@pytest.mark.parametrize("mode", ["open", "invitation", "closed"])
def test_the_printed_link_makes_the_first_admin(client, settings, mode):
    settings.SIGN_UP = mode
    sign_up(client, path=people.invite_first_admin())
    assert role_of("ada") == "admin"
    assert people.invite_first_admin() is None


def test_a_restart_voids_the_earlier_first_admin_link(client):
    earlier = people.invite_first_admin()
    people.invite_first_admin()
    assert sign_up(client, path=earlier).status_code == 404


@pytest.mark.parametrize("mode", ["invitation", "closed"])
def test_sign_up_can_be_restricted(client, settings, mode):
    settings.SIGN_UP = mode
    assert sign_up(client).status_code == 403
    assert not User.objects.exists()


def test_an_invitation_gives_its_role_once(client, settings):
    settings.SIGN_UP = "invitation"
    path = people.invite("researcher")
    sign_up(client, "ada", path)
    assert role_of("ada") == "researcher"
    assert sign_up(client, "bo", path).status_code == 404


def test_closed_sign_up_refuses_invitations_too(client, settings, admin):
    settings.SIGN_UP = "closed"
    assert sign_up(client, path=people.invite("dieter")).status_code == 403


def test_an_expired_invitation_is_refused(client):
    path = people.invite("admin")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_up(client, path=path).status_code == 404


def test_a_name_is_taken_in_any_letter_case(client, owner):
    assert "username" in sign_up(client, "OWNER").context["form"].errors


def test_a_weak_password_does_not_spend_the_invitation(client):
    path = people.invite("dieter")
    client.post(path, {"username": "ada", "password1": "password", "password2": "password"})
    assert sign_up(client, path=path).status_code == 302
