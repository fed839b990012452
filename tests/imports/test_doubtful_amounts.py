import pytest
from django.urls import reverse
from support.kitchen import make_recipe
from support.recipe_files import node

from mealplanner.foods.store import remember_name
from mealplanner.imports.models import BulkEdit
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe

CAKE = ["300 g flour", "150 g butter", "200 g sugar", "4 eggs"]  # about 3,200 kcal
POT = ["600 g rice", "2 tbsp olive oil"]  # about 2,400 kcal


def dish(lines, servings, kcal=None, **more):
    given = {"recipeIngredient": lines, "recipeYield": servings, "recipeInstructions": []}
    return node(**given, recipeCategory="dinner", nutrition={"calories": kcal}, **more)


def stored():
    return Recipe.objects.get()


def kcal():
    return stored().nutrition["energy_kcal"]


def undo(site, page):
    *_, message = page.context["messages"]
    return site.post(message.extra_tags.removeprefix("undo:"), follow=True)


@pytest.fixture
def site(client_for, admin):
    return client_for(admin)


@pytest.fixture
def done(site):
    def press(servings):
        sent = {"action": "reviewed", "servings": servings, "recipe": stored().pk, "in_doubt": 1}
        return site.post(reverse("imports:edit", args=[stored().collection_id]), sent, follow=True)

    return press


@pytest.fixture
def settle(site):
    def press(answer, revision=None):
        address = f"{reverse('recipes:settle', args=[stored().pk])}?revision={revision or stored().revision}"
        return site.post(address, {"answer": answer}, follow=True)

    return press


@pytest.fixture
def suggested(api_for, owner):
    api = api_for(owner)
    return lambda: len(api.get("/api/v1/days/2030-01-07/suggestions/?meal=dinner").json()["items"])


@pytest.mark.parametrize(
    ("recipe", "said"),
    [
        (dish(["90 apples"], "2"), "“90 apples” comes to 1"),
        (dish(["90 apples"], "2", 300), "kg for 2 servings"),
        (dish(["90 apples"], ""), "“90 apples” comes to"),
        (dish(["200 g rice", "200 g salt"], "2"), "“200 g salt” comes to 200 g"),
        (dish(["200 g rice", "500 kg rice"], "2", 400), "not believable"),
        (dish(["1 kg cucumber", "1 kg lettuce", "1 kg celery"], "1"), "The ingredients come to 3 kg"),
        (dish(["1 kg butter"], "1"), "One serving comes to 7,1"),
        (dish(["1 kg butter", "1 zorblax"], "1"), "at least 7,1"),
        (dish(["1 kg butter"], "1", 500), "not the published 500"),
        (dish(CAKE, "1 cake"), "all of it counts as one"),
        (dish(["1 zorblax"], "4", 8963), "8,963 kcal is too much"),
        (dish(POT, "4", 2400), "seems to be for all 4 servings"),
        (dish(POT, "4", 1.2), "too little"),
        (dish(["1 g rice"], "4"), "only 1 kcal"),
    ],
)
def test_amounts_that_no_kitchen_would_produce_are_reported_and_withheld(recipe, said, run_on):
    [warning] = run_on("import_recipes", recipe)["warnings"]
    assert said in warning["reason"]
    assert stored().meals == []


@pytest.mark.parametrize(
    "recipe",
    [
        dish(["6 kg turkey", "8 litres water", "300 g salt, for the brine"], "8"),
        dish(["16 kg apples"], "100"),
        dish(["400 g potatoes", "2 litres vegetable oil, for frying"], "2"),
        dish(CAKE, "1 cake", 400),
        dish(POT, "4", 750),
        dish(["1 zorblax"], "4"),
    ],
)
def test_large_but_real_amounts_pass(recipe, load):
    load(recipe)
    assert stored().doubts == []


@pytest.mark.parametrize("recipe", [dish(["200 g rice"], "4", 720), dish(["200 g rice"], "2", 1500)])
def test_a_figure_that_is_too_high_but_of_a_meals_size_is_only_flagged(recipe, load):
    load(recipe)
    assert (len(stored().doubts), stored().meals) == (1, ["lunch", "dinner"])


def test_a_flagged_recipe_is_suggested_once_it_is_put_right_and_not_after_a_new_slip(load, site, suggested):
    load(dish(["90 apples"], "2"))
    for page in (stored().get_absolute_url(), reverse("imports:notes")):
        assert "kg for 2 servings" in site.get(page).text
    assert suggested() == 0
    edit_recipe(stored(), lines=["2 apples"])
    assert suggested() == 1
    remember_name("apple", "", weights={"piece": 9000})
    assert suggested() == 0


def test_the_editor_and_the_api_say_so(client_for, api_for, owner):
    typed = {"lines": "90 apples", "servings": 2}
    assert "Check the amounts" in client_for(owner).post(reverse("recipes:readings"), typed).text
    made = api_for(owner).post(
        "/api/v1/recipes/", {"title": "Pie", "ingredients": ["90 apples"], "servings": 2}
    )
    assert "90 apples" in made.json()["review"][0]


def test_a_dish_shares_the_doubt_of_its_part(owner):
    part = make_recipe("Stock pot", POT, servings=4, nutrition={"energy_kcal": 2400}, owner=owner)
    bowl = edit_recipe(make_recipe("Bowl", owner=owner), lines=["1 serving [recipe:Stock pot]"])
    assert bowl.is_withheld
    edit_recipe(part, published_nutrition={})
    assert Recipe.objects.get(pk=bowl.pk).doubts == []


def test_saying_that_it_is_right_can_be_undone_and_lapses_with_the_amount(load, site, settle, suggested):
    load(dish(["90 apples"], "2"))
    seen = stored().revision
    page = settle("right")
    assert suggested() == 1
    undo(site, page)
    assert "changed meanwhile" in settle("right", seen).text
    assert suggested() == 0
    settle("right")
    assert edit_recipe(stored(), title="Renamed").doubts == []
    assert edit_recipe(stored(), lines=["900 apples"]).is_withheld


def test_mealies_figures_for_the_whole_pot_are_flagged_and_divided(load, site, settle, done):
    lines = [{"note": line} for line in POT]
    pot = {"name": "Pot", "slug": "pot", "recipeServings": 4, "recipeIngredient": lines}
    load(pot | {"nutrition": {"calories": "2400", "proteinContent": "40"}})
    assert "Divide by the servings" in site.get(reverse("imports:notes")).text
    page = settle("divide")
    assert (kcal(), stored().nutrition["protein_g"], stored().doubts) == (600, 10, [])
    undo(site, page)
    assert kcal() == 2400
    done(4)
    assert kcal() == 600


def test_a_wrong_published_figure_can_give_way_to_the_computed(load, settle):
    load(dish(POT, "4", 2))
    settle("computed")
    assert kcal() == pytest.approx(600, rel=0.05)


@pytest.mark.parametrize("given", ["1 cake", "2 loaves"])
def test_done_without_servings_stays_flagged(given, load, done):
    load(dish(["100 g rice"], given))
    page = done("")
    assert "Say how many it serves" in page.text
    assert list(page.context["page"]) == [stored()]


def test_an_edit_that_gives_no_servings_stays_flagged(load):
    load(dish(["100 g rice"], "1 cake"))
    assert edit_recipe(stored(), lines=["200 g rice"]).review_notes


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        (dish(CAKE, "1 cake", 3200), 400),
        (dish(["1 zorblax"], "1 cake", 3200), 400),
        (dish(CAKE, "1", 3200), 400),
        (dish(CAKE, "2 loaves", 1600), 400),
        (dish(["200 g rice"], "", 720), 90),
        (dish(CAKE, "1 cake", 410), 410),
        (dish(CAKE, "2 loaves", 410), 410),
        (dish(["1 zorblax"], "1 cake", 410), 410),
    ],
)
@pytest.mark.parametrize("in_the_editor", [False, True])
def test_eight_servings_divide_only_what_was_for_the_whole(recipe, expected, in_the_editor, load, done):
    load(recipe)
    edit_recipe(stored(), servings=8) if in_the_editor else done(8)
    assert (kcal(), stored().to_review) == (expected, [])


def test_the_division_is_told_outlives_an_import_and_can_be_undone(load, site, done):
    load(cake := dish(CAKE, "1 cake", 3200))
    page = done(8)
    assert "3,200 kcal is now 400 kcal a serving" in page.text
    load(cake | {"description": "Now with a description."})
    assert kcal() == 400
    undo(site, page)
    assert (kcal(), stored().servings, stored().is_withheld) == (3200, None, True)


def test_a_review_from_before_figures_were_divided_is_still_undone(load, site, done):
    load(dish(CAKE, "1 cake", 410))
    notes, page = stored().review_notes, done(8)
    BulkEdit.objects.update(before={stored().pk: {"servings": None, "review_notes": notes}})
    undo(site, page)
    assert (kcal(), stored().servings, stored().review_notes) == (410, None, notes)
