"""An admin's merge never costs a dieter a dish, an opinion of it, or their safety."""

import datetime as dt
from types import SimpleNamespace

import pytest
from django.http import Http404
from django.urls import reverse
from support.kitchen import make_recipe, set_diet
from support.races import overlap
from support.tidying import SOUP, bring, copy_in, dish, listed, redo, undo

from mealplanner.accounts.personal_data import erase
from mealplanner.households.models import Eater
from mealplanner.imports import duplicates
from mealplanner.imports.models import CarriedOpinion, Merge
from mealplanner.panel.views.actions import visible_recipe
from mealplanner.plans import entries
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import save_recipes, set_collection_hidden
from mealplanner.weeks import copying, repeats
from mealplanner.weeks.favourites import favourite_recipes, recent_recipes, set_favourite
from recommender import feedback
from recommender.models import Event, Feedback

WITH_PEANUTS = [*SOUP, "20 g peanuts"]


def copies(**lines):
    """A soup in each of these collections, as `a`, and its import, as `run_a`."""
    runs = {f"run_{name}": bring(name.upper(), dish(lines=given)) for name, given in lines.items()}
    return SimpleNamespace(**runs, **{name: copy_in(name.upper()) for name in lines})


@pytest.fixture
def soups(db):
    return copies(a=SOUP, b=SOUP, c=SOUP)


@pytest.fixture
def press(client_for, admin):
    def press_(page, *arguments, **data):
        return client_for(admin).post(reverse(page, args=arguments), data, follow=True)

    return press_


def like_and_refuse(user, recipe, stars=4):
    feedback.rate(user.pk, recipe.pk, stars)
    set_favourite(user, recipe, True)
    feedback.record(user.pk, recipe.pk, "dismiss")


def opinion(user, recipe):
    """Stars, whether it is a favourite, and whether it is refused."""
    stars = feedback.stars_of(user.pk, [recipe.pk]).get(recipe.pk)
    return (
        stars,
        user.favourites.filter(recipe=recipe).exists(),
        recipe.pk in feedback.dismissed_items(user.pk),
    )


def repeat_and_save(user, recipe):
    entry = entries.add_recipe(user, user.today(), "dinner", recipe)
    repeats.start_repeat(user, entry, [entry.day.weekday()])
    return copying.save_menu(user, "Usual", [entry.day])


def planned_later(user, menu):
    """The recipes that the repeat and the menu now put in the plan."""
    day = user.today() + dt.timedelta(weeks=10)
    repeats.plan_repeats(user, [day])
    copying.paste(user, copying.menu_items(menu, day + dt.timedelta(1)), overwrite=False)
    return [entry.recipe for entry in user.entries.filter(day__gte=day).order_by("day")]


def test_opinions_follow_the_kept_recipe_and_an_undo_takes_them_back(soups, owner, press):
    like_and_refuse(owner, soups.b)
    events = Event.objects.count()
    press("imports:merge", keep=soups.a.pk, recipe=soups.b.pk)
    assert (opinion(owner, soups.a), favourite_recipes(owner)) == ((4, True, True), [soups.a])
    press("imports:unmerge", soups.a.pk)
    assert (opinion(owner, soups.a), opinion(owner, soups.b)) == ((None, False, False), (4, True, True))
    assert Event.objects.count() == events


def test_the_planner_takes_an_old_id_from_a_page_that_was_open(soups, owner):
    duplicates.merge(soups.a, [soups.b])
    assert visible_recipe(owner, {"recipe": soups.b.pk}) == soups.a
    set_deleted(soups.a, True)
    with pytest.raises(Http404):
        visible_recipe(owner, {"recipe": soups.b.pk})


def test_a_refused_dish_is_not_suggested_and_is_listed_once(soups, owner, api_for, client_for):
    feedback.record(owner.pk, soups.b.pk, "dismiss")
    duplicates.merge(soups.a, [soups.b])
    items = api_for(owner).get(f"/api/v1/days/{owner.today()}/suggestions/?meal=dinner").json()["items"]
    assert [item["recipe"]["id"] for item in items] == [soups.c.pk]
    page = client_for(owner).get(reverse("panel:taste")).text
    assert [f'href="{each.get_absolute_url()}"' in page for each in (soups.a, soups.b)] == [True, False]


def test_repeats_menus_and_recents_follow_a_chain_while_the_plan_stays(soups, owner):
    menu = repeat_and_save(owner, soups.c)
    duplicates.merge(soups.b, [soups.c]), duplicates.merge(soups.a, [soups.b])
    assert {entry.recipe for entry in owner.entries.all()} == {soups.c}
    assert (planned_later(owner, menu), recent_recipes(owner)) == ([soups.a, soups.a], [soups.a])


@pytest.mark.parametrize("who", ["the dieter", "their child"])
def test_a_kept_recipe_with_an_excluded_allergen_is_never_planned_for_them(owner, press, client_for, who):
    soups = copies(a=WITH_PEANUTS, b=SOUP)
    if who == "the dieter":
        set_diet(owner, exclude=["peanut"])
    else:
        Eater.objects.create(user=owner, name="Kim", meals=["dinner"], exclude=["peanut"])
    menu = repeat_and_save(owner, soups.b)
    assert "kept one has peanuts" in press("imports:merge", keep=soups.a.pk, recipe=soups.b.pk).text
    assert planned_later(owner, menu) == [soups.b, soups.b]
    page = client_for(owner).get(soups.b.get_absolute_url())
    assert (page.status_code, f'href="{soups.a.get_absolute_url()}"' in page.text) == (200, True)


def test_a_repeat_pauses_when_only_an_unsafe_copy_is_left(owner, client_for):
    soups = copies(a=SOUP, b=WITH_PEANUTS)
    set_diet(owner, exclude=["peanut"])
    repeat_and_save(owner, soups.a)
    duplicates.merge(soups.a, [soups.b]), undo(soups.run_a)
    repeats.plan_repeats(owner, [owner.today() + dt.timedelta(weeks=10)])
    assert not owner.entries.filter(recipe=soups.b).exists()
    page = client_for(owner).get(reverse("weeks:week", args=[owner.today()]), follow=True)
    assert "Paused. It is no longer available." in page.text


def test_the_old_addresses_lead_to_the_kept_recipe(soups, owner, client_for, api_for):
    duplicates.merge(soups.b, [soups.c]), duplicates.merge(soups.a, [soups.b])
    old, api, browser = soups.c.pk, api_for(owner), client_for(owner)
    page = browser.get(soups.c.get_absolute_url(), follow=True)
    assert (page.context["recipe"], "was merged into this recipe" in page.text) == (soups.a, True)
    assert browser.get(soups.c.get_absolute_url(), headers={"Purpose": "prefetch"}).status_code == 200
    assert api.get(f"/api/v1/recipes/{old}/").json()["id"] == soups.a.pk
    added = api.post(f"/api/v1/days/{owner.today()}/entries/", {"meal": "lunch", "recipe": old}, "json")
    assert added.json()["recipe"]["id"] == soups.a.pk
    api.put(f"/api/v1/recipes/{old}/rating/", {"value": 2}, "json")
    api.post("/api/v1/events/", {"kind": "dismiss", "recipe": old}, "json")
    browser.post(reverse("weeks:favourite", args=[old]), {"wanted": ""})
    assert opinion(owner, soups.a) == (2, True, True)


def test_a_suggestion_that_was_shown_before_the_merge_can_still_be_taken(soups, owner, api_for):
    api, day = api_for(owner), f"/api/v1/days/{owner.today()}"
    items = api.get(f"{day}/suggestions/?meal=dinner").json()["items"]
    old, token = items[0]["recipe"]["id"], items[0]["token"]
    kept = Recipe.objects.exclude(pk=old).first()
    duplicates.merge(kept, [Recipe.objects.get(pk=old)])
    added = api.post(f"{day}/entries/", {"meal": "dinner", "recipe": old, "token": token}, "json")
    assert added.json()["recipe"]["id"] == kept.pk
    api.post("/api/v1/events/", {"kind": "dismiss", "token": token}, "json")
    assert kept.pk in feedback.dismissed_items(owner.pk)


def test_a_planned_version_with_other_lines_still_opens_as_it_was_shopped_for(owner, client_for):
    soups = copies(a=[*SOUP, "1 leek"], b=SOUP)
    entries.add_recipe(owner, owner.today(), "dinner", soups.b)
    duplicates.merge(soups.a, [soups.b])
    page = client_for(owner).get(soups.b.get_absolute_url())
    assert (page.context["recipe"], "Open the kept recipe" in page.text) == (soups.b, True)


def test_nobody_is_led_to_a_recipe_that_they_cannot_find(soups, owner, press):
    set_collection_hidden(soups.a.collection, True)
    assert "Nothing was merged" in press("imports:merge", keep=soups.a.pk, recipe=soups.b.pk).text
    assert duplicates.merge(make_recipe("Soup", SOUP, owner=owner), [soups.b]) == []
    assert (copy_in("B").listed, Merge.objects.count()) == (True, 0)


@pytest.mark.parametrize("way", ["undone", "hidden"])
def test_the_other_copy_stands_in_while_the_kept_one_is_gone(soups, owner, stranger, way):
    def set_gone(gone):
        if way == "hidden":
            set_collection_hidden(soups.a.collection, gone)
        else:
            (undo if gone else redo)(soups.run_a)

    like_and_refuse(stranger, soups.b, stars=1)
    duplicates.merge(soups.a, [soups.b, soups.c])
    like_and_refuse(owner, soups.a)
    menu = repeat_and_save(owner, soups.a)
    feedback.rate(stranger.pk, soups.a.pk, 5), feedback.undismiss(stranger.pk, soups.a.pk)
    set_gone(True)
    assert (listed(), planned_later(owner, menu)) == (["B"], [soups.b, soups.b])
    assert [opinion(each, soups.b) for each in (owner, stranger)] == [(4, True, True), (5, True, False)]
    feedback.rate(owner.pk, soups.b.pk, 3)
    set_gone(False)
    assert (listed(), opinion(owner, soups.a)) == (["A"], (3, True, True))
    duplicates.unmerge(soups.a)
    assert (listed(), opinion(stranger, soups.b)) == (["A", "B", "C"], (1, True, True))


def test_a_copy_whose_import_is_undone_comes_back_only_with_that_import(soups):
    duplicates.merge(soups.a, [soups.b, soups.c])
    undo(soups.run_b), undo(soups.run_a)
    assert listed() == ["C"]
    undo(soups.run_c)
    assert (listed(), bring("B", dish()).summary["created"], listed()) == ([], 1, ["B"])
    duplicates.unmerge(soups.a)
    assert listed() == ["B"]


def test_dishes_made_with_it_follow_whichever_copy_is_listed(owner):
    soups = copies(a=SOUP, b=WITH_PEANUTS)
    stew = make_recipe("Stew", ["1 [recipe:Soup]"], owner=owner)
    stew.links = {"soup": soups.a.pk}
    save_recipes([stew])
    duplicates.merge(soups.a, [soups.b]), undo(soups.run_a)
    assert Recipe.objects.get(pk=stew.pk).allergens == ["peanut"]
    redo(soups.run_a)
    assert Recipe.objects.get(pk=stew.pk).allergens == []


def test_a_planned_dish_whose_part_gains_an_allergen_warns_and_an_eaten_one_stays(owner, api_for):
    soups, today = copies(a=WITH_PEANUTS, b=SOUP), owner.today()
    set_diet(owner, exclude=["peanut"])
    stew = edit_recipe(
        Recipe(owner=owner), title="Stew", lines=["1 [recipe:Soup]"], links={"soup": soups.b.pk}
    )
    eaten = entries.set_status(entries.add_recipe(owner, today, "lunch", stew), "eaten")
    entries.add_recipe(owner, today, "dinner", stew)
    duplicates.merge(soups.a, [soups.b])
    assert "Stew contains peanuts" in api_for(owner).get(f"/api/v1/days/{today}/").content.decode()
    assert owner.entries.get(pk=eaten.pk).allergen_mask == 0


def test_a_carried_rating_keeps_its_date_and_a_carried_refusal_moves_none(soups, owner, stranger):
    then = dt.datetime(2020, 1, 2, tzinfo=dt.UTC)
    feedback.record(stranger.pk, soups.b.pk, "dismiss")
    feedback.import_ratings([(owner.pk, soups.b.pk, 4, then), (stranger.pk, soups.a.pk, 2, then)])
    duplicates.merge(soups.a, [soups.b])
    assert [row.time for row in Feedback.objects.filter(item_id=soups.a.pk)] == [then.timestamp()] * 2


def test_merge_restore_and_merge_again(soups, owner, press):
    like_and_refuse(owner, soups.b)
    for kept, other in [(soups.a, soups.b), (soups.a, soups.b), (soups.b, soups.a)]:
        assert "Merged into Soup" in press("imports:merge", keep=kept.pk, recipe=other.pk).text
        assert (listed(), opinion(owner, kept)) == ([kept.collection.name, "C"], (4, True, True))
        press("recipes:restore", other.pk)
        assert (listed(), Merge.objects.count()) == (["A", "B", "C"], 0)


def test_restoring_one_copy_leaves_the_opinion_of_another(soups, owner):
    like_and_refuse(owner, soups.b, stars=4), like_and_refuse(owner, soups.c, stars=2)
    duplicates.merge(soups.a, [soups.b, soups.c])
    set_deleted(soups.b, False)
    assert (listed(), opinion(owner, soups.a)) == (["A", "B"], (2, True, True))


def test_restoring_the_start_of_a_chain_takes_its_opinions_off_the_end(soups, owner):
    like_and_refuse(owner, soups.c)
    duplicates.merge(soups.b, [soups.c]), duplicates.merge(soups.a, [soups.b])
    set_deleted(soups.c, False)
    assert (listed(), opinion(owner, soups.a)) == (["A", "C"], (None, False, False))


def test_an_undo_button_takes_back_only_its_own_merge(soups, press, client_for, admin):
    duplicates.merge(soups.a, [soups.b])
    page = press("imports:merge", keep=soups.a.pk, recipe=soups.c.pk)
    (message,) = page.context["messages"]
    client_for(admin).post(message.extra_tags.removeprefix("undo:"))
    assert listed() == ["A", "C"]


def test_deleting_the_kept_recipe_deletes_the_dish_and_an_import_says_so(soups):
    duplicates.merge(soups.a, [soups.b, soups.c])
    set_deleted(soups.a, True)
    assert listed() == []
    assert "which was deleted" in bring("B", dish()).summary["warnings"][0]["reason"]
    set_deleted(soups.a, False)
    assert listed() == ["A"]


def test_a_new_version_of_a_merged_copy_is_stored_and_named(soups):
    duplicates.merge(soups.a, [soups.b])
    summary = bring("B", dish(lines=WITH_PEANUTS)).summary
    assert (summary["updated"], listed()) == (1, ["A", "C"])
    assert "stays merged into “Soup”" in summary["warnings"][0]["reason"]
    undo(soups.run_a)
    assert (listed(), copy_in("B").allergens) == (["B", "C"], ["peanut"])


def test_imported_ratings_reach_the_end_of_a_chain(run_on):
    for name in "ABC":
        bring(name, dish(identifier="7"))
    duplicates.merge(copy_in("B"), [copy_in("C")]), duplicates.merge(copy_in("A"), [copy_in("B")])
    run_on("import_ratings", "user_id,recipe_id,rating\nu,7,5\n", "--collection", "C", name="ratings.csv")
    rater = copy_in("C").collection.raters.get().user
    assert opinion(rater, copy_in("A"))[0] == 5


def test_a_merge_forgets_a_person_who_leaves(soups, owner):
    like_and_refuse(owner, soups.b)
    duplicates.merge(soups.a, [soups.b])
    feedback.undismiss(owner.pk, soups.a.pk), undo(soups.run_a), erase(owner)
    assert not CarriedOpinion.objects.exists()


def test_a_stale_page_merges_nothing_and_says_so(soups, press):
    press("imports:merge", keep=soups.a.pk, recipe=soups.b.pk)
    assert "Nothing was merged" in press("imports:merge", keep=soups.b.pk, recipe=soups.a.pk).text
    page = press("imports:merge", keep=soups.c.pk, recipe=[soups.a.pk, soups.b.pk])
    assert ("1 recipe had been merged or removed meanwhile" in page.text, listed()) == (True, ["C"])


@pytest.mark.parametrize("second", ["merges the other way", "undoes the import"])
def test_two_admins_at_once_leave_one_copy(transactional_db, second):
    soups = copies(a=SOUP, b=SOUP)
    is_merging = second == "merges the other way"
    overlap(
        lambda: duplicates.merge(soups.a, [soups.b]),
        lambda: duplicates.merge(soups.b, [soups.a]) if is_merging else undo(soups.run_a),
    )
    assert listed() == ["A" if is_merging else "B"]
