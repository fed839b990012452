"""An account is deleted at the very moment when its owner, a housemate or a stranger changes something."""

from itertools import count
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.urls import reverse
from support.households import WEEK, day, listed, move_in, plan
from support.interleaving import interrupt
from support.people import PASSWORD, make_user

from mealplanner.accounts import people
from mealplanner.accounts.models import User
from mealplanner.households import membership
from mealplanner.households.models import Household
from mealplanner.plans import portions
from mealplanner.plans.locks import plans_locked
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from mealplanner.shopping import changes
from mealplanner.shopping.locking import lock
from mealplanner.shopping.reading import list_of
from recommender import feedback

pytestmark = pytest.mark.django_db(transaction=True)
SPAN = f"from={WEEK.first}&to={WEEK.last}"


@pytest.fixture
def new_home(client_for, api_for):
    """The leaver has shared a stew, which is ticked off. Whoever stays has a soup that is not yet shared."""
    numbers = count()

    def make(role="dieter"):
        number = next(numbers)
        leaver, stayer = (make_user(f"{name}{number}", role=role) for name in ("leaver", "stayer"))
        move_in(leaver, stayer)
        stew = plan(leaver, "100 g rice", owner=leaver)
        update_recipes(Recipe.objects.filter(pk=stew.recipe_id), is_private=False)
        portions.share(stew)
        changes.add_own_item(list_of(leaver), "candles")
        changes.set_ticked(leaver, WEEK, ["rice"], True)
        soup = plan(stayer, "100 g oats", on=1, title="Soup")
        browsers = {user: client_for(user) for user in (leaver, stayer)}

        def delete(user=leaver):
            return browsers[user].post("/account/data/", {"password": PASSWORD}).status_code

        home = SimpleNamespace(leaver=leaver, stayer=stayer, stew=stew, soup=soup, delete=delete)
        home.tab, home.own, home.other = client_for(leaver), api_for(leaver), api_for(stayer)
        return home

    return make


def assert_whole(home):
    assert not User.objects.filter(pk=home.leaver.pk).exists()
    meals = Entry.objects.of(home.stayer.pk).filter(meal="dinner").order_by("day")
    assert [(entry.title, pot_of(entry).cooked_servings) for entry in meals] == [("Stew", 1), ("Soup", 1)]
    assert {"100 g rice", "100 g oats"} <= listed(home.stayer).keys()
    assert home.other.get("/api/v1/kitchen/").status_code == 200


def add_stew(api, home):
    body = {"meal": "snack", "recipe": home.stew.recipe_id, "servings": 1}
    return api.post(f"/api/v1/days/{day(20)}/entries/", body)


NEW_PASSWORD = {"old_password": PASSWORD} | dict.fromkeys(("new_password1", "new_password2"), "fig roll at 4")
PIE = {"title": "Pie", "ingredients": ["1 egg"], "servings": 1}
HOUSEMATES = {
    "shares a meal": lambda home: home.other.post(f"/api/v1/entries/{home.soup.pk}/share/", {}),
    "plans the leaver's recipe": lambda home: add_stew(home.other, home),
    "ticks": lambda home: home.other.patch(f"/api/v1/shopping-list/items/oats/?{SPAN}", {"checked": True}),
    "leaves": lambda home: home.other.delete("/api/v1/household/"),
}
OWN = {
    "plans": lambda home: add_stew(home.own, home),
    "rates": lambda home: home.own.put(f"/api/v1/recipes/{home.stew.recipe_id}/rating/", {"value": 4}),
    "leaves": lambda home: home.own.delete("/api/v1/household/"),
    "writes a recipe": lambda home: home.own.post("/api/v1/recipes/", PIE),
    "changes units": lambda home: home.own.patch("/api/v1/account/", {"units": "us"}),
    "sends a form": lambda home: home.tab.post("/account/tokens/", {"name": "Script", "request_key": "k"}),
}


def in_both_orders(new_home, request):
    """Gives the request's answers: when it had only read, when it held a lock, and when it came second."""
    for step, is_first in ((0, True), (2, True), (3, False)):
        home = new_home()
        home.own.get("/api/v1/account/"), home.other.get("/api/v1/account/")  # a token's first use writes

        def send(home=home):
            return request(home)

        if is_first:
            answer, deleted = interrupt(send, home.delete, step)
        else:
            deleted, answer = interrupt(home.delete, send, step)
        yield home, deleted, answer


@pytest.mark.parametrize("change", HOUSEMATES)
def test_a_housemate_is_answered_and_keeps_everything(new_home, change):
    for home, deleted, answer in in_both_orders(new_home, HOUSEMATES[change]):
        assert deleted == 302
        assert answer.status_code < 300 or (answer.status_code in (400, 404, 409) and answer.json())
        assert_whole(home)


@pytest.mark.parametrize("change", OWN)
def test_the_persons_other_tab_neither_fails_nor_brings_them_back(new_home, change):
    for home, deleted, answer in in_both_orders(new_home, OWN[change]):
        assert deleted == 302
        assert answer.status_code in (200, 201, 204, 302, 401, 404)
        assert_whole(home)
        assert not Recipe.objects.filter(title="Pie").exists()


def test_a_change_of_password_does_not_bring_the_account_back(new_home):
    home = new_home()
    answer, _ = interrupt(lambda: home.tab.post("/account/password/", NEW_PASSWORD), home.delete, 0)
    assert (answer.status_code, "This account has been deleted." in answer.text) == (401, True)
    assert_whole(home)


def test_the_other_tab_is_told_why(new_home):
    home = new_home()
    home.own.get("/api/v1/account/")
    answer, _ = interrupt(lambda: OWN["rates"](home), home.delete, 0)
    assert (answer.status_code, answer.json()) == (401, {"detail": "This account has been deleted."})


def test_a_stranger_who_saves_a_recipe_as_it_goes_is_told_so(new_home, client_for, stranger):
    home, browser = new_home(), client_for(stranger)
    url = reverse("weeks:favourite", args=[home.stew.recipe_id])
    answer, _ = interrupt(lambda: browser.post(url, {"wanted": "1"}), home.delete, 0)
    assert (answer.status_code, "has just been deleted" in answer.text) == (409, True)


@pytest.mark.parametrize("step", [1, 2])
def test_a_strangers_entry_of_a_recipe_that_goes_keeps_its_method_or_is_refused(
    new_home, api_for, stranger, step
):
    home, api = new_home(), api_for(stranger)
    api.get("/api/v1/account/")
    answer, _ = interrupt(lambda: add_stew(api, home), home.delete, step)
    kept = [entry.kept_ingredients is not None for entry in stranger.entries.all()]
    assert (answer.status_code, kept) in ((201, [True]), (409, []))


def test_a_deletion_gives_way_to_a_change_that_locks_in_another_order(new_home):
    @transaction.atomic
    def list_then_person():
        lock(list_of(home.stayer))
        with plans_locked(home.stayer.pk):
            return "changed"

    home = new_home()
    assert interrupt(list_then_person, home.delete, 1) == ("changed", 302)
    assert_whole(home)


@pytest.mark.parametrize("step", [0, 2, 6])
def test_two_housemates_delete_at_once(new_home, step):
    home = new_home()
    assert interrupt(home.delete, lambda: home.delete(home.stayer), step) == (302, 302)
    assert (User.objects.count(), Household.objects.count(), Entry.objects.count()) == (0, 0, 0)


def test_a_doubled_tap_deletes_once(new_home):
    home = new_home()
    again = interrupt(home.delete, lambda: home.tab.post("/account/data/", {"password": PASSWORD}), 0)
    assert (again[0], again[1].status_code) == (302, 302)
    assert_whole(home)


@pytest.mark.parametrize("step", [0, 2])
def test_one_of_the_last_two_admins_stays(new_home, stranger, step):
    home = new_home("admin")
    assert sorted(interrupt(home.delete, lambda: home.delete(home.stayer), step)) == [200, 302]
    assert people.admins().count() == 1


def test_an_admin_who_changes_the_role_of_someone_who_is_going_is_told_so(new_home, admin, client_for):
    home, browser = new_home(), client_for(admin)
    url = f"/account/users/{home.leaver.pk}/access/"
    answer, _ = interrupt(lambda: browser.post(url, {"role": "admin"}, follow=True), home.delete, 0)
    assert "has just been deleted" in answer.text


@pytest.mark.parametrize("step", [1, 2])
def test_a_rating_and_a_plan_of_one_dish_do_not_wait_for_each_other(new_home, step):
    home = new_home()
    _, answer = interrupt(
        lambda: feedback.rate(home.leaver.pk, home.stew.recipe_id, 4), lambda: add_stew(home.own, home), step
    )
    assert answer.status_code == 201


def test_a_change_that_waited_for_a_housemate_to_leave_no_longer_reaches_them(new_home):
    def kitchen():
        with plans_locked(home.stayer.pk) as found:
            return found

    home = new_home()
    member = membership.member_of(home.leaver)
    assert interrupt(lambda: membership.leave(member), kitchen, 2)[1] == [home.stayer.pk]
