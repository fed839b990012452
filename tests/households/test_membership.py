import datetime as dt
import re

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from support.households import move_in
from support.kitchen import energy, set_diet
from support.people import make_user

from mealplanner.households import membership
from mealplanner.households.models import Invitation, Member
from mealplanner.households.sharing import kitchen_of


@pytest.fixture
def link(client_for, owner):
    site = client_for(owner)
    site.post("/household/", {"name": "Elm Street", "meals": ["dinner"]})
    page = site.post("/household/invitations/", {"note": "Sam"}, follow=True)
    return re.search(r"/household/join/[\w-]+/", page.text)[0]


def undo_of(page):
    return next(iter(page.context["messages"])).extra_tags.removeprefix("undo:")


def test_a_link_lets_one_person_join_once_they_agree(link, client_for, owner, stranger, admin):
    assert "Join Elm Street" in client_for(stranger).get(link).text
    assert kitchen_of(owner.pk) == [owner.pk]
    client_for(stranger).post(link, {"meals": ["lunch"]})
    assert client_for(admin).post(link).status_code == 404
    assert kitchen_of(owner.pk) == [owner.pk, stranger.pk]
    assert membership.member_of(stranger).meals == ["lunch"]


def test_a_revoked_link_is_dead_until_that_is_undone(link, client_for, owner, stranger):
    site = client_for(owner)
    page = site.post(f"/household/invitations/{Invitation.objects.get().pk}/revoke/", follow=True)
    assert client_for(stranger).post(link).status_code == 404
    site.post(undo_of(page))
    assert client_for(stranger).get(link).status_code == 200


def test_a_link_expires(link, client_for, stranger):
    Invitation.objects.update(expires_at=timezone.now())
    assert "no longer works" in client_for(stranger).post(link).text


def test_a_link_ends_when_its_maker_leaves(owner, housemate, stranger):
    member = membership.member_of(housemate)
    _, secret = membership.invite(member)
    membership.remove(membership.member_of(owner), member)
    with pytest.raises(ValidationError, match="revoked"):
        membership.join(housemate, secret)


def test_a_refused_join_does_not_use_the_link_up(link, client_for, stranger):
    membership.start(stranger, "Oak Road")
    assert "Leave it first" in client_for(stranger).post(link).text
    assert Invitation.objects.open().count() == 1


def test_a_full_household_says_so(owner, housemate, stranger, monkeypatch):
    monkeypatch.setattr(membership, "MAX_MEMBERS", 2)
    with pytest.raises(ValidationError, match="room for 2"):
        move_in(owner, stranger)


def test_leaving_can_be_undone_for_an_hour(client_for, owner, housemate):
    site, leave = client_for(housemate), f"/household/members/{membership.member_of(housemate).pk}/remove/"
    undo = undo_of(site.post(leave, follow=True))
    assert kitchen_of(owner.pk) == [owner.pk]
    site.post(undo)
    assert kitchen_of(owner.pk) == [owner.pk, housemate.pk]
    site.post(leave)
    Member.objects.filter(user=housemate).update(left_at=timezone.now() - dt.timedelta(hours=2))
    assert "new invitation" in site.post(undo, follow=True).text


def test_only_the_host_removes_people_and_undoes_it(client_for, owner, housemate):
    host, other = membership.member_of(owner), membership.member_of(housemate)
    assert (
        "Only the host"
        in client_for(housemate).post(f"/household/members/{host.pk}/remove/", follow=True).text
    )
    undo = undo_of(client_for(owner).post(f"/household/members/{other.pk}/remove/", follow=True))
    client_for(housemate).post(undo)
    assert membership.member_of(housemate) is None
    client_for(owner).post(undo)
    assert membership.member_of(housemate) == other


def test_when_the_host_leaves_the_next_person_is_host(owner, housemate):
    membership.leave(membership.member_of(owner))
    assert membership.is_host(membership.member_of(housemate))


def test_housemates_see_exclusions_but_no_targets(client_for, api_for, owner, housemate):
    set_diet(housemate, energy(max=1437), exclude=["peanut"])
    for text in (client_for(owner).get("/household/").text, api_for(owner).get("/api/v1/household/").text):
        assert "peanut" in text
        assert not re.search(r"\b1,?437\b", text)


def test_the_whole_round_over_the_api(api_for, owner):
    host, guest = api_for(owner), api_for(make_user("guest"))
    assert host.post("/api/v1/household/", {"name": "Home"}).json()["meals"] == ["dinner"]
    revoked, kept = (host.post("/api/v1/household/invitations/").json() for _ in range(2))
    host.delete(f"/api/v1/household/invitations/{revoked['id']}/")
    assert guest.post("/api/v1/household/join/", {"secret": revoked["secret"]}).status_code == 400
    guest.post("/api/v1/household/join/", {"secret": kept["secret"], "meals": ["lunch"]})
    changed = guest.patch("/api/v1/household/", {"servings": 1.5}).json()
    assert (changed["servings"], changed["meals"], len(changed["members"])) == (1.5, ["lunch"], 2)
    guest.delete("/api/v1/household/")
    assert guest.get("/api/v1/household/").status_code == 404
