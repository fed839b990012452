from urllib.parse import urlsplit

from support.people import make_user

from mealplanner.accounts.models import Invitation


def change(client, user, **fields):
    client.post(f"/account/users/{user.pk}/access/", fields)
    user.refresh_from_db()


def test_an_admin_changes_a_role(admin, owner, client_for):
    change(client_for(admin), owner, role="researcher", is_active="on")
    assert owner.is_researcher


def test_deactivating_someone_ends_their_session(admin, owner, client_for):
    theirs = client_for(owner)
    change(client_for(admin), owner, role="dieter")
    assert theirs.get("/account/").status_code == 302


def test_the_last_admin_cannot_step_down(admin, client_for):
    change(client_for(admin), admin, role="dieter", is_active="on")
    change(client_for(admin), admin, role="admin")
    assert admin.is_admin
    assert admin.is_active


def test_imported_raters_are_counted_but_not_listed(admin, client_for):
    make_user("import:42", origin="imported")
    page = client_for(admin).get("/account/users/").text
    assert "import:42" not in page
    assert "1 imported" in page


def test_withdrawing_an_invitation_can_be_undone(admin, client_for, client):
    admins = client_for(admin)
    path = urlsplit(admins.post("/account/users/", {"role": "dieter"}).context["link"]).path
    admins.post(f"/account/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert client.get(path).status_code == 404
    admins.post(f"/account/invitations/{Invitation.objects.get().pk}/restore/")
    assert client.get(path).status_code == 200
