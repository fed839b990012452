"""Recipes inside recipes, as they are stored."""

import sys

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st
from support.kitchen import make_recipe

from mealplanner.accounts.personal_data import erase
from mealplanner.foods.current import current_table
from mealplanner.foods.reading.links import link_key, link_to
from mealplanner.foods.store import remember_name
from mealplanner.imports.recomputing import rewrite, touched_by
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.recipes.linking import linked_recipes
from mealplanner.recipes.models import Collection, Link, Recipe
from mealplanner.recipes.search import search
from mealplanner.recipes.signals import recipes_changed
from mealplanner.recipes.store import (
    apply_draft,
    recompute,
    recompute_together,
    save_recipes,
    set_collection_hidden,
    update_recipes,
)

pytestmark = pytest.mark.django_db


def fresh(recipe):
    return Recipe.objects.get(pk=recipe.pk)


def link(dish, part, amount="1"):
    dish = fresh(dish)
    dish.lines.append(f"{amount} {link_to(part.title)}")
    dish.links[link_key(part.title)] = part.pk
    save_recipes([recompute(dish)])
    return dish


def change(recipe, **changes):
    return edit_recipe(fresh(recipe), **changes)


def kcal(recipe):
    return fresh(recipe).nutrition["energy_kcal"]


@pytest.fixture
def sauce():
    return make_recipe("Satay sauce", ["100 g peanuts", "100 g water"], servings=4)


@pytest.mark.parametrize(("amount", "share"), [("", 1), ("2", 2), ("50 g", 0.25), ("2 servings", 0.5)])
def test_a_part_brings_its_share(sauce, amount, share):
    rice = make_recipe()
    dish = link(rice, sauce, amount)
    assert kcal(dish) == pytest.approx(rice.nutrition["energy_kcal"] + share * 4 * kcal(sauce), abs=0.1)
    assert fresh(dish).allergens == ["peanut"]
    assert linked_recipes(fresh(dish)) == {"satay sauce": sauce}


def test_a_part_brings_its_features_and_search_words(sauce, owner):
    bowl = link(make_recipe("Bowl"), link(make_recipe("Noodle base"), sauce))
    assert set(sauce.features) < set(fresh(bowl).features)
    assert bowl in list(search(owner, "peanuts"))
    assert bowl in list(search(owner, "satay"))
    assert not list(search(owner, "recipe"))


def test_published_nutrition_of_a_part_is_used():
    part = make_recipe("Paste", ["1 zorbleflax"], servings=4, nutrition={"energy_kcal": 50})
    dish = link(make_recipe(lines=["100 g water"]), part, "2 servings")
    assert (kcal(dish), dish.nutrition["protein_g"], dish.allergens) == (100, None, None)


def test_published_nutrition_without_a_yield_is_no_whole_batch():
    part = make_recipe("Paste", ["1 zorbleflax"], servings=None, nutrition={"energy_kcal": 50})
    assert kcal(link(make_recipe(), part)) is None


def test_a_change_reaches_dishes_to_any_depth_and_is_announced(sauce):
    middle = link(make_recipe("Middle"), sauce)
    top, heard = link(make_recipe("Top"), middle), []

    def listen(recipe_ids, **_):
        heard.append((recipe_ids, connection.in_atomic_block))

    recipes_changed.connect(listen)
    change(sauce, title="Tahini sauce", lines=["100 g tahini"])
    recipes_changed.disconnect(listen)
    assert fresh(top).allergens == ["sesame"]
    assert fresh(top).revision == fresh(sauce).revision
    assert heard == [([sauce.pk, middle.pk, top.pk], True)]


def test_a_dish_computed_before_its_part_changed_is_saved_with_the_change(sauce):
    dish = recompute(link(make_recipe(), sauce))
    change(sauce, lines=["100 g tahini"])
    save_recipes([dish])
    assert fresh(dish).allergens == ["sesame"]


def test_a_long_ladder_of_diamonds_is_read_once():
    rungs = sys.getrecursionlimit() // 2 + 50
    recipes = [Recipe(title=f"Part {n}", lines=["1 g rice"], servings=1) for n in range(2 * rungs)]
    save_recipes([recompute(recipe) for recipe in recipes])
    for place, dish in enumerate(recipes[2:], 2):
        parts = recipes[place - 2 : place]
        dish.lines = [f"0.5 {link_to(part.title)}" for part in parts]
        dish.links = {link_key(part.title): part.pk for part in parts}
    save_recipes(recipes[::-1])
    with CaptureQueriesContext(connection) as queries:
        change(recipes[0], lines=["1 g peanuts"])
    assert fresh(recipes[-1]).allergens == ["peanut"]
    assert len(queries) < 2 * len(recipes) + 30


def test_a_change_of_the_food_table_reaches_the_dish():
    dish = link(make_recipe(), make_recipe("Paste", ["20 g zorblax"]))
    assert dish.allergens is None
    remember_name("zorblax", "egg")
    rewrite(touched_by(["zorblax"], []))
    assert fresh(dish).allergens == ["egg"]


def test_deleting_and_restoring_a_part(sauce):
    dish = link(make_recipe(), sauce)
    set_deleted(sauce, True)
    assert (fresh(dish).allergens, kcal(dish)) == (None, None)
    assert (fresh(dish).link_problems, linked_recipes(fresh(dish))) == ({"satay sauce": "deleted"}, {})
    set_deleted(sauce, False)
    assert (fresh(dish).allergens, fresh(dish).link_problems) == (["peanut"], {})


def test_a_private_part_holds_only_in_its_owners_private_dishes(owner, stranger):
    sauce = make_recipe("Sauce", ["100 g peanuts"], owner=owner)
    own, other = (link(make_recipe(owner=who), sauce) for who in (owner, stranger))
    assert own.allergens == ["peanut"]
    assert (other.allergens, other.seen_allergens, other.link_problems) == (None, [], {"sauce": "private"})
    assert "peanut" not in other.ingredient_words
    update_recipes(Recipe.objects.filter(pk=own.pk), is_private=False)
    assert fresh(own).link_problems == {"sauce": "private"}
    change(sauce, is_private=False)
    assert fresh(own).allergens == fresh(other).allergens == ["peanut"]


def test_a_part_in_a_hidden_collection_still_counts(sauce):
    collection = Collection.objects.create(name="Sauces")
    update_recipes(Recipe.objects.filter(pk=sauce.pk), collection=collection)
    dish = link(make_recipe(), sauce)
    set_collection_hidden(collection, True)
    assert recompute(fresh(dish)).allergens == fresh(dish).allergens == ["peanut"]


def test_a_part_that_goes_with_its_owners_account(owner, stranger):
    sauce = change(make_recipe("Sauce", ["100 g peanuts"], owner=owner), is_private=False)
    dish = link(make_recipe(owner=stranger), sauce)
    erase(owner)
    assert (fresh(dish).allergens, fresh(dish).link_problems) == (None, {"sauce": "deleted"})
    assert change(dish, title="Still here").link_problems == {"sauce": "deleted"}


def test_a_circle_is_unknown_keeps_what_was_seen_and_heals(sauce):
    middle = link(make_recipe("Middle", ["1 egg"]), sauce)
    dish = link(make_recipe("Dish"), middle)
    top = link(make_recipe("Top"), dish)
    link(sauce, dish)
    for recipe in map(fresh, (sauce, middle, dish, top)):
        assert (recipe.allergens, recipe.seen_allergens, kcal(recipe)) == (None, ["egg", "peanut"], None)
    assert (fresh(dish).link_problems, linked_recipes(fresh(dish))) == ({"middle": "circular"}, {})
    change(sauce, lines=["100 g water"])
    assert (fresh(top).allergens, fresh(dish).link_problems) == (["egg"], {})
    assert not Link.objects.filter(dish=sauce).exists()


def test_unsaved_recipes_are_read_together_without_a_query(django_assert_num_queries):
    table, lines = current_table(), {-1: "1 [recipe:-2]", -2: "1 [recipe:-3]", -3: "1 egg"}
    recipes = {pk: recompute(Recipe(pk=pk, lines=[line]), table) for pk, line in lines.items()}
    recipes[-1].links, recipes[-2].links = {"-2": -2}, {"-3": -3}
    with django_assert_num_queries(0):
        recompute_together(recipes, table)
    assert recipes[-1].allergens == ["egg"]


def test_a_recipe_that_links_to_itself(sauce):
    assert link(sauce, sauce).link_problems == {"satay sauce": "circular"}


def test_waiting_links_are_bound_only_at_home_and_never_guessed(owner, stranger):
    dish = make_recipe("Dish", ["1 [recipe:Sauce]", "1 [recipe: PESTO]"], owner=owner)
    edit_recipe(Recipe(), title="Sauce", lines=["1 egg"])
    for who in (stranger, owner):
        make_recipe("Pesto", owner=who)
    edit_recipe(Recipe(owner=owner), title="Pesto", lines=["1 egg"])
    assert fresh(dish).link_problems == {"sauce": "missing", "pesto": "missing"}
    sauce = edit_recipe(Recipe(owner=owner), title="sauce", lines=["1 egg"])
    assert (fresh(dish).links, fresh(dish).seen_allergens) == ({"sauce": sauce.pk}, ["egg"])


def test_new_recipes_without_links_never_touch_the_index():
    table = current_table()
    with CaptureQueriesContext(connection) as queries:
        save_recipes([apply_draft(Recipe(), RecipeDraft("Rice", ["100 g rice"]), table) for _ in range(3)])
    assert queries
    assert not any("recipes_link" in query["sql"] for query in queries)


FOODS = {"1 egg": "egg", "9 g peanuts": "peanut", "9 g tahini": "sesame", "9 ml milk": "milk"}
PLACES = st.integers(0, 4)
EDITS = st.one_of(
    st.tuples(st.just("link"), PLACES, PLACES),
    st.tuples(st.just("link in a step"), PLACES, PLACES),
    st.tuples(st.just("add"), PLACES, st.sampled_from(sorted(FOODS))),
    st.tuples(st.sampled_from(["empty", "rename", "delete or restore"]), PLACES, st.none()),
)


@settings(max_examples=40)
@given(st.lists(EDITS, min_size=4, max_size=14))
def test_linking_never_loses_an_allergen(edits):
    """Against a plain model: a dish shows all that it reaches, and is known if nothing is amiss."""
    with transaction.atomic():
        recipes = [make_recipe(f"Dish {place}") for place in range(5)]
        own, parts, deleted = [set() for _ in recipes], [set() for _ in recipes], set()

        def usable(place):
            return parts[place] if place in deleted else parts[place] - deleted

        def below(place):
            found, waiting = set(), [place]
            while waiting:
                new = usable(waiting.pop()) - found
                found |= new
                waiting += new
            return found

        for kind, place, what in edits:
            recipe = fresh(recipes[place])
            if kind == "link":
                link(recipe, fresh(recipes[what]))
                parts[place].add(what)
            elif kind == "link in a step":
                title = fresh(recipes[what]).title
                recipe.steps.append(f"Stir in {link_to(title)}.")
                recipe.links[link_key(title)] = recipes[what].pk
                save_recipes([recompute(recipe)])
                parts[place].add(what)
            elif kind == "add":
                change(recipe, lines=[*recipe.lines, what])
                own[place].add(FOODS[what])
            elif kind == "empty":
                change(recipe, lines=["100 g rice"], steps=[])
                own[place], parts[place] = set(), set()
            elif kind == "rename":
                change(recipe, title=f"{recipe.title}0")
            else:
                deleted ^= {place}
                set_deleted(recipe, place in deleted)
            for at, stored in enumerate(map(fresh, recipes)):
                held = below(at)
                assert set(stored.seen_allergens) == own[at].union(*(own[each] for each in held))
                assert stored.allergens_known == all(
                    usable(p) == parts[p] and p not in below(p) for p in {at, *held}
                )
        transaction.set_rollback(True)
