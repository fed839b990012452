import datetime as dt

import pytest
from support.households import WEEK, day, listed, move_in, plan
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.households.models import Member
from mealplanner.households.sharing import exclusions_for
from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.shopping import changes
from recommender.models import Event, Feedback


def plan_of(user):
    return [(entry.title, entry.day) for entry in Entry.objects.of(user.pk).order_by("day")]


def share_week(user):
    return portions.share_days(user, WEEK.first, WEEK.last)


def test_a_shared_meal_takes_in_the_current_exclusions_of_those_at_it(
    owner, housemate, stranger, admin, django_assert_num_queries
):
    set_diet(housemate, exclude=["milk"])
    set_diet(housemate, exclude=["peanut"])
    set_diet(move_in(owner, stranger, ["lunch"]).user, exclude=["egg"])
    set_diet(admin, exclude=["soy"])
    with django_assert_num_queries(1):
        assert exclusions_for(owner, "dinner") == {"peanut"}
    assert exclusions_for(owner, "lunch") == exclusions_for(admin, "dinner") == set()


def test_suggestions_for_a_shared_meal_are_safe_for_everyone(api_for, client_for, owner, housemate):
    set_diet(housemate, exclude=["peanut"])
    for title, line in (("Rice", "100 g rice"), ("Satay", "50 g peanuts"), ("Mystery", "50 g zorblax")):
        make_recipe(title, [line], categories=["lunch", "dinner"])

    def offered(meal):
        answer = api_for(owner).get(f"/api/v1/days/{day(0)}/suggestions/?meal={meal}").json()
        return {item["recipe"]["title"] for item in answer["items"]}

    assert (offered("dinner"), offered("lunch")) == ({"Rice"}, {"Rice", "Satay", "Mystery"})
    assert "Without peanut" in client_for(owner).get("/?meal=dinner").text


def test_each_has_their_own_portion_and_it_is_bought_once(owner, housemate):
    set_diet(housemate, energy(700, 900, per="meal", meal="dinner"))
    stew = plan(owner, "100 g rice", nutrition={"energy_kcal": 400})
    [portion] = portions.share(stew).given
    assert portions.share(stew).given == []
    assert (portion.user, portion.servings, load_day(housemate, day(0)).compliant) == (housemate, 2, True)
    assert list(listed(owner)) == list(listed(housemate)) == ["300 g rice"]
    assert cooking.labels(owner, [stew]) == {stew.pk: "Cook 3\u00a0servings, shared with housemate"}


def test_a_chosen_portion_wins(owner, housemate):
    Member.objects.filter(user=housemate).update(servings=0.75)
    assert portions.share(plan(owner, "100 g rice")).given[0].servings == 0.75


def test_a_given_portion_says_nothing_of_the_housemates_taste(owner, housemate):
    portions.share(plan(owner, "100 g rice"))
    assert not Event.objects.filter(user=housemate).exists()
    assert not Feedback.objects.filter(user=housemate).exists()


@pytest.mark.parametrize(
    ("line", "where", "cause"),
    [
        ("50 g peanuts", {}, "contains peanut"),
        ("50 g zorblax", {}, "not known"),
        ("50 g rice", {"meal": "lunch"}, "does not eat lunch"),
        ("50 g rice", {"on": -30}, "has passed"),
    ],
)
def test_a_refused_portion_comes_with_its_reason(api_for, owner, housemate, line, where, cause):
    set_diet(housemate, exclude=["peanut"])
    answer = api_for(owner).post(f"/api/v1/entries/{plan(owner, line, **where).pk}/share/").json()
    assert (answer["shared_with"], plan_of(housemate)) == ([], [])
    assert cause in answer["refused"][0]


def test_nothing_is_shared_outside_the_household(api_for, owner, housemate, stranger, admin):
    outsider = move_in(admin, stranger)
    url = f"/api/v1/entries/{plan(owner, '1 leek').pk}/share/"
    assert api_for(owner).post(url, {"members": [outsider.pk]}).status_code == 400
    assert Entry.objects.count() == 1


def test_sharing_days_fills_only_empty_meals_with_what_is_safe_and_public(owner, housemate):
    set_diet(housemate, exclude=["peanut"])
    plan(owner, "1 leek", title="Main")
    plan(owner, "1 carrot", title="Side")
    plan(owner, "1 leek", on=1)
    plan(housemate, "1 egg", on=1, title="Own")
    plan(owner, "50 g peanuts", on=2)
    plan(owner, "1 leek", on=3, owner=owner)
    plan(owner, "1 leek", on=4, meal="lunch")
    assert len(share_week(owner).refusals) == 2
    assert sorted(plan_of(housemate)) == [("Main", day(0)), ("Own", day(1)), ("Side", day(0))]


def test_a_portion_that_was_turned_down_does_not_come_back_with_the_week(owner, housemate):
    plan(owner, "1 leek")
    entries.remove(share_week(owner).given[0])
    assert share_week(owner).given == []


def test_the_cooks_changes_leave_a_housemates_changed_portion_and_shopping_alone(owner, housemate):
    stew = plan(owner, "100 g rice")
    (theirs,) = portions.share(stew).given
    entries.change(entries.change(theirs, servings=2), servings=1)
    entries.change(stew, day=day(2))
    assert (plan_of(housemate), list(listed(housemate))) == ([("Stew", day(0))], ["200 g rice"])
    entries.remove(stew)
    assert (plan_of(housemate), list(listed(housemate))) == ([("Stew", day(0))], ["100 g rice"])


def test_sharing_again_after_a_swap_or_move_replaces_only_untouched_portions(owner, housemate):
    swapped, moved, resized = (plan(owner, "1 leek", on=n, title=f"Old {n}") for n in range(3))
    entries.change(share_week(owner).given[2], servings=2)
    entries.change(moved, day=day(5))
    for entry in (swapped, resized):
        entries.remove(entry)
        entries.add_recipe(owner, entry.day, "dinner", make_recipe("New"))
    share_week(owner)
    assert plan_of(housemate) == [("New", day(0)), ("Old 2", day(2)), ("Old 1", day(5))]


def test_sharing_can_be_undone_but_not_once_the_portion_is_eaten(client_for, owner, housemate, go_to):
    go_to(0)
    plan(owner, "1 leek")
    plan(owner, "1 leek", on=1)
    site = client_for(owner)
    page = site.post("/shopping/share/", {"from": day(0), "next": "https://example.org/"}, follow=True)
    assert page.redirect_chain == [("/household/", 302)]
    undo = next(iter(page.context["messages"])).extra_tags.removeprefix("undo:")
    entries.set_status(Entry.objects.get(user=housemate, day=day(0)), "eaten")
    client_for(housemate).post(undo)
    assert len(plan_of(housemate)) == 2
    assert "stays as it is" in site.post(undo, follow=True).text
    assert plan_of(housemate) == [("Stew", day(0))]


def test_a_withdrawn_portion_does_not_return_to_someone_who_now_excludes_it(owner, housemate):
    [portion] = portions.share(plan(owner, "2 eggs")).given
    portions.revise(owner, take_back=[portion.pk])
    set_diet(housemate, exclude=["egg"])
    assert portions.revise(owner, give_again=[portion.pk]) == 0
    set_diet(housemate)
    assert portions.revise(owner, give_again=[portion.pk]) == 1


def test_a_portion_from_a_day_that_has_passed_is_history(owner, housemate):
    [portion] = portions.share(plan(owner, "2 eggs")).given
    Entry.objects.update(day=owner.today() - dt.timedelta(days=1))
    assert portions.revise(owner, take_back=[portion.pk]) == 0


def test_housemates_cannot_touch_each_others_entries_or_recipes(api_for, client_for, owner, housemate):
    stew = plan(owner, "100 g rice", owner=owner)
    [portion] = portions.share(stew).given
    for user, entry in ((housemate, stew), (owner, portion)):
        url = f"/api/v1/entries/{entry.pk}/"
        assert [
            ask(url).status_code for ask in (api_for(user).get, api_for(user).patch, api_for(user).delete)
        ] == [404] * 3
        assert client_for(user).get(f"/shopping/cooking/{entry.pk}/").status_code == 404
    assert (
        api_for(housemate).patch(f"/api/v1/recipes/{stew.recipe_id}/", {"title": "Mine"}).status_code == 404
    )


def test_a_private_recipe_is_named_and_read_only_once_its_owner_shares_it(
    client_for, owner, housemate, stranger
):
    third = move_in(owner, stranger)
    stew = plan(owner, "100 g rice", title="Secret stew", steps=["Whisper."], owner=owner)
    site = client_for(housemate)
    page = site.get(f"/shopping/?{WEEK.query}").text
    assert ("100 g rice" in page, "Secret" in page) == (True, False)
    [portion] = portions.share(stew, [Member.objects.get(user=housemate).pk]).given
    assert "Whisper." in site.get(f"/shopping/cooking/{portion.pk}/").text
    assert "Only the owner" in portions.share(portion, [third.pk]).refusals[0]


@pytest.mark.parametrize("private_at_first", [True, False])
def test_an_allergen_added_to_a_shared_private_recipe_warns_the_housemate(owner, housemate, private_at_first):
    set_diet(housemate, exclude=["peanut"])
    stew = plan(owner, "100 g rice", owner=owner)
    edit_recipe(stew.recipe, is_private=private_at_first)
    portions.share(stew)
    edit_recipe(stew.recipe, is_private=True, lines=["100 g rice", "20 g peanuts"])
    assert "contains peanut" in load_day(housemate, day(0)).warnings[0]


def test_one_tick_serves_the_household_in_each_persons_units(owner, housemate):
    housemate.units = "us"
    plan(owner, "8 oz rice")
    changes.set_ticked(housemate, WEEK, ["rice"], True)
    assert (listed(owner), listed(housemate)) == ({"230 g rice": True}, {"8 oz rice": True})


@pytest.mark.parametrize("change", ["sauce", "diet"])
def test_the_cook_is_told_when_a_housemate_must_no_longer_eat_their_portion(
    client_for, owner, housemate, change
):
    set_diet(housemate, exclude=["peanut"])
    sauce = make_recipe("Sauce", ["1 egg"])
    stew = plan(owner, "100 g rice", owner=owner)
    edit_recipe(stew.recipe, lines=["100 g rice", "1 [recipe:Sauce]"])
    [portion] = portions.share(stew).given
    addresses = [f"/days/{stew.day}/", f"/week/{stew.day}/", f"/shopping/cooking/{stew.pk}/"]

    def warned():
        pages = (client_for(owner).get(address, follow=True).text for address in addresses)
        return [f"which {housemate.username} excludes" in page for page in pages]

    assert warned() == [False] * 3
    if change == "sauce":
        edit_recipe(sauce, lines=["1 egg", "20 g peanuts"])
    else:
        set_diet(housemate, exclude=["egg"])
    assert warned() == [True] * 3
    entries.remove(portion)
    assert warned()[:2] == [False] * 2  # the cooking page still says why they can get none
