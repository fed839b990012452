"""People who eat without an account."""

import datetime as dt
import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone
from support.households import day, move_in, plan
from support.kitchen import make_recipe
from support.pages import form_on, undo_url

from mealplanner.accounts.personal_data import erase, write_archive
from mealplanner.households import eaters, membership, tasks
from mealplanner.households.models import Eater
from mealplanner.households.sharing import eaters_by_meal, exclusions_by_meal, kitchen_of

EATERS = "/api/v1/household/eaters/"
SAM = {"name": "Sam", "portion": 0.5, "exclude": ["egg"], "meals": ["breakfast", "dinner"]}


@pytest.fixture
def sam(owner):
    return eaters.add(owner, **SAM)


@pytest.fixture
def page_of_sam(sam):
    return f"/household/eaters/{sam.pk}/"


def excluded(user):
    return {meal: sorted(names) for meal, names in exclusions_by_meal(user).items() if names}


def at_dinner(user):
    return [(eater.name, eater.exclude) for eater in eaters_by_meal(user.pk)["dinner"]]


def test_the_whole_round_over_the_api(api_for, owner):
    api = api_for(owner)
    made = api.post(EATERS, SAM)
    url = f"{EATERS}{made.json()['id']}/"
    assert made.status_code == 201
    assert api.get("/api/v1/household/").json()["eaters"] == api.get(EATERS).json() == [made.json()]
    changed = api.patch(url, {"portion": 0.75, "dislikes": ["Olives and dill"]}).json()
    assert changed == made.json() | {"portion": 0.75, "dislikes": ["olives", "dill"]}
    assert api.delete(url).status_code == 204
    assert (api.get(url).status_code, excluded(owner)) == (404, {})
    assert api.post(f"{url}restore/").json() == changed


def test_a_name_is_enough_and_then_exclusions_count_at_every_meal(api_for, owner):
    assert api_for(owner).post(EATERS, {"name": "Jo", "exclude": ["soy"]}).json()["portion"] == 1
    assert len(excluded(owner)) == 4


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"name": " "}, "blank"),
        ({"name": "x" * 61}, "60"),
        ({"portion": 0}, "from 0.1 to 10"),
        ({"portion": "nan"}, "portion"),
        ({"exclude": ["eggs"]}, "eggs"),
        ({"excludes": ["egg"]}, "Unknown field"),
        ({"meals": []}, "at least one meal"),
        ({"dislikes": ["x" * 61]}, "60 characters"),
    ],
)
def test_a_refusal_names_its_cause_and_starts_no_household(api_for, owner, wrong, cause):
    answer = api_for(owner).post(EATERS, SAM | wrong)
    assert (answer.status_code, cause in answer.text) == (400, True)
    assert (membership.member_of(owner), Eater.objects.count()) == (None, 0)


def test_nobody_is_added_twice_or_past_the_limit(api_for, owner, sam, monkeypatch):
    assert "Sam is already" in api_for(owner).post(EATERS, {"name": "sam"}).text
    monkeypatch.setattr(eaters, "MAX_EATERS", 1)
    assert "room for 1" in api_for(owner).post(EATERS, {"name": "Jo"}).text


def test_they_count_at_their_meals_for_whoever_added_them_and_for_those_who_share_one(
    owner, housemate, stranger, sam, django_assert_num_queries
):
    with django_assert_num_queries(1):
        assert excluded(owner) == {"breakfast": ["egg"], "dinner": ["egg"]}
    assert (excluded(housemate), excluded(stranger)) == ({"dinner": ["egg"]}, {})
    assert [meal for meal, present in eaters_by_meal(housemate.pk).items() if present] == ["dinner"]


def test_suggestions_leave_out_what_they_exclude_only_at_their_meals(api_for, owner, sam):
    make_recipe("Omelette", ["2 eggs"])
    make_recipe("Rice", ["80 g rice"])

    def offered(meal):
        items = api_for(owner).get(f"/api/v1/days/{day(0)}/suggestions/?meal={meal}").json()["items"]
        return {item["recipe"]["title"] for item in items}

    assert (offered("lunch"), offered("dinner")) == ({"Omelette", "Rice"}, {"Rice"})


def test_lists_searches_and_the_recipe_say_whom_a_dish_is_not_for(client_for, owner, sam):
    omelette = make_recipe("Omelette", ["2 eggs"])
    for url in ("/recipes/", omelette.get_absolute_url(), f"{reverse('panel:search')}?q=omelette"):
        assert "Not for Sam at breakfast and dinner: contains egg" in client_for(owner).get(url).text, url


def test_the_panel_and_the_week_name_whose_exclusion_hides_something(client_for, owner, sam):
    site = client_for(owner)
    assert "Without egg for Sam" in site.get(f"/days/{day(0)}/?meal=dinner").text
    assert "for Sam" not in site.get(f"/days/{day(0)}/?meal=lunch").text
    assert "leaves out egg for Sam at breakfast and dinner" in site.get("/week/").text


def test_a_new_exclusion_warns_on_what_is_already_planned(client_for, owner, page_of_sam):
    plan(owner, "100 g tofu")
    site = client_for(owner)
    saved = site.post(page_of_sam, form_on(site, page_of_sam) | {"exclude": ["egg", "soy"]}, follow=True)
    assert "already planned stays" in saved.text
    assert "soy, which Sam excludes" in site.get(f"/days/{day(0)}/").text


def test_someone_who_now_has_an_account_too_is_pointed_out(client_for, owner, housemate):
    eaters.add(owner, name="Housemate")
    assert "cooked for twice" in client_for(owner).get("/household/").text


def test_an_old_page_keeps_what_a_housemate_added(client_for, owner, housemate, sam, page_of_sam):
    mine, theirs = client_for(owner), client_for(housemate)
    old = form_on(mine, page_of_sam)
    theirs.post(page_of_sam, old | {"exclude": ["egg", "peanut"], "meals": ["breakfast", "lunch", "dinner"]})
    page = mine.post(page_of_sam, old | {"portion": 1, "exclude": ["egg", "soy"]}, follow=True)
    sam.refresh_from_db()
    assert (sam.portion, sam.exclude, len(sam.meals)) == (1, ["egg", "peanut", "soy"], 3)
    assert "made elsewhere" in page.text


@pytest.mark.parametrize("seen", ["", "[1]", '{"exclude": 3}'])
def test_a_page_that_cannot_say_what_it_showed_only_adds(client_for, owner, page_of_sam, seen):
    site = client_for(owner)
    site.post(page_of_sam, form_on(site, page_of_sam) | {"seen": seen, "exclude": ["soy"]})
    assert at_dinner(owner) == [("Sam", ["egg", "soy"])]


def test_unticking_an_exclusion_is_said_and_can_be_undone(client_for, owner, page_of_sam):
    site = client_for(owner)
    page = site.post(page_of_sam, form_on(site, page_of_sam) | {"exclude": ["soy"]}, follow=True)
    assert "Sam no longer excludes egg." in page.text
    site.post(undo_url(page))
    assert at_dinner(owner) == [("Sam", ["egg", "soy"])]


def test_a_portion_from_the_api_outlives_the_form(client_for, owner):
    site, url = client_for(owner), f"/household/eaters/{eaters.add(owner, name='Jo', portion=0.6).pk}/"
    site.post(url, form_on(site, url) | {"name": "Joe"})
    assert list(Eater.objects.values_list("name", "portion")) == [("Joe", 0.6)]


def test_a_list_for_an_old_version_is_refused(api_for, owner, sam):
    api, url = api_for(owner), f"{EATERS}{sam.pk}/"
    headers = {"If-Match": api.get(url)["ETag"]}
    statuses = [api.patch(url, {"exclude": [name]}, headers=headers).status_code for name in ("soy", "milk")]
    assert (statuses, at_dinner(owner)) == ([200, 412], [("Sam", ["soy"])])


def test_a_removal_can_be_undone_from_the_page_for_a_month(client_for, owner, page_of_sam):
    site = client_for(owner)
    undo = undo_url(site.post(f"{page_of_sam}remove/", follow=True))
    assert (at_dinner(owner), "Bring back" in site.get("/household/").text) == ([], True)
    tasks.forget_removed()
    site.post(undo)
    assert at_dinner(owner) == [("Sam", ["egg"])]
    Eater.objects.update(removed_at=timezone.now() - dt.timedelta(days=31))
    assert site.post(undo).status_code == 404
    tasks.forget_removed()
    assert not Eater.objects.exists()


def test_a_parent_alone_with_children_brings_them_to_another_household(client_for, owner, stranger, sam):
    link = f"/household/join/{membership.invite(membership.start(stranger, 'Elm Street'))[1]}/"
    assert "Sam comes with you" in client_for(owner).get(link).text
    client_for(owner).post(link, {"meals": ["dinner"]})
    assert kitchen_of(owner.pk) == [stranger.pk, owner.pk]
    assert at_dinner(stranger) == at_dinner(owner) == [("Sam", ["egg"])]


def test_a_refused_move_leaves_the_old_household_standing(client_for, owner, stranger, sam, monkeypatch):
    link = f"/household/join/{membership.invite(membership.start(stranger, 'Elm Street'))[1]}/"
    monkeypatch.setattr(membership, "MAX_MEMBERS", 1)
    assert "room for 1" in client_for(owner).post(link).text
    assert membership.member_of(owner).household.name == "Home"


def test_a_child_whom_both_parents_added_becomes_one_with_all_exclusions(client_for, owner, stranger, sam):
    double = eaters.add(stranger, name="sam", exclude=["peanut"])
    move_in(owner, stranger)
    assert "Two are called" in client_for(owner).get("/household/").text
    for _ in range(2):
        client_for(owner).post(f"/household/eaters/{double.pk}/merge/")
    assert at_dinner(owner) == [("Sam", ["egg", "peanut"])]


def test_on_leaving_they_count_on_both_sides_and_on_return_are_one_again(client_for, owner, housemate, sam):
    member = membership.member_of(owner)
    membership.leave(member)
    assert at_dinner(owner) == at_dinner(housemate) == [("Sam", ["egg"])]
    assert "Whoever added Sam has left" in client_for(housemate).get("/household/").text
    assert "Sam" in client_for(owner).get("/household/").text
    eaters.change(housemate, housemate.eaters.get().pk, {"exclude": []}, {"exclude": ["soy"]})
    assert at_dinner(owner) == [("Sam", ["egg"])]
    membership.undo_leaving(owner, member)
    assert at_dinner(owner) == at_dinner(housemate) == [("Sam", ["egg", "soy"])]


def test_the_other_parent_is_told_on_leaving_whose_exclusions_stop_counting(client_for, housemate, sam):
    leave = f"/household/members/{membership.member_of(housemate).pk}/remove/"
    assert "You no longer cook for Sam" in client_for(housemate).post(leave, follow=True).text


def test_someone_who_ate_only_with_the_leaver_does_not_stay(owner, housemate):
    eaters.add(owner, name="Jo", meals=["breakfast"])
    membership.leave(membership.member_of(owner))
    assert [eater.user for eater in Eater.objects.all()] == [owner]


def test_they_are_in_the_download_and_outlast_an_account_until_the_last(owner, housemate, sam):
    archive = BytesIO()
    write_archive(owner, archive)
    assert json.loads(ZipFile(archive).read("eaters.json")) == [SAM | {"dislikes": []}]
    erase(owner)
    assert at_dinner(housemate) == [("Sam", ["egg"])]
    erase(housemate)
    assert not Eater.objects.exists()
