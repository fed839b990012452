import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from support.kitchen import make_recipe
from support.linked_files import (
    COOKED_SAUCE,
    LINKED,
    SAUCE_ALLERGENS,
    SAUCE_LINES,
    mealie,
    mealie_backup,
    mealie_dish,
    mealie_sauce,
    nextcloud,
    paprika,
    tandoor,
    tandoor_step,
)
from support.recipe_files import as_bytes, draft, node, zipped

from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.imports import duplicates, importing
from mealplanner.imports.exporting import export_json
from mealplanner.imports.models import ImportRun
from mealplanner.imports.review import open_questions
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.personal_data import own_recipes


def energy(*lines):
    return analyse(lines, 1).nutrition.as_dict()["energy_kcal"]


def rice(**where):
    return Recipe.objects.get(title="Rice", **where)


def without_ids(result):
    for rows in (result["warnings"], result["open_links"], result["never_offered"]["recipes"]):
        for row in rows:
            row["id"] = None
    return {name: value for name, value in result.items() if name != "dry_run"}


@pytest.fixture
def checked_import(run_on):
    """Imports, having seen that a dry run says just the same."""

    def run(content, **file):
        preview = run_on("import_recipes", content, "--dry-run", **file)
        result = run_on("import_recipes", content, **file)
        assert without_ids(preview) == without_ids(result)
        return result

    return run


@pytest.mark.parametrize("name", LINKED)
def test_a_dish_has_the_allergens_and_its_share_of_its_sauce(name, run_on, checked_import, monkeypatch):
    content, batches = LINKED[name]
    monkeypatch.setattr(importing, "_BATCH_RECIPES", 1)
    whole = pytest.approx(energy("100 g rice") + batches * energy(*SAUCE_LINES), rel=0.01)
    (analysed,) = [each for each in run_on("analyse", content) if each["title"] == "Rice"]
    assert (analysed["allergens"], analysed["complete"]) == (SAUCE_ALLERGENS, True)
    assert analysed["nutrition"]["energy_kcal"] * (analysed["servings"] or 1) == whole

    result = checked_import(content)
    assert (result["failed"], result["open_links"], result["allergens_unknown"]) == ([], [], 0)
    assert (rice().allergens, rice().nutrition["energy_kcal"] * rice().serves) == (SAUCE_ALLERGENS, whole)
    assert checked_import(content)["unchanged"] == result["created"]


def test_links_are_followed_to_any_depth_and_a_circle_is_unknown(run_on, checked_import):
    chain = [(f"Level {n}", [f"[recipe:Level {n + 1}]"]) for n in range(40)] + [("Level 40", SAUCE_LINES)]
    circle = [("Hen", ["[recipe:Egg]"]), ("Egg", ["[recipe:Hen]"]), ("Rice", ["[recipe:Hen]", "100 g rice"])]
    read = {each["title"]: each["allergens"] for each in run_on("analyse", paprika(*chain, *circle))}
    result = checked_import(paprika(*chain, *circle))
    assert read == {recipe.title: recipe.allergens for recipe in Recipe.objects.all()}
    assert (read["Level 0"], read["Hen"], read["Rice"]) == (SAUCE_ALLERGENS, None, None)
    assert {row["title"] for row in result["open_links"]} == {"Hen", "Egg"}


def test_a_link_in_the_directions_brings_its_allergens(load):
    load(paprika(("Rice", ["100 g rice"], "Stir in [recipe:Red sauce]."), ("Red sauce", SAUCE_LINES)))
    assert (rice().allergens, rice().complete) == (SAUCE_ALLERGENS, False)


LATER = {
    "mealie": (mealie_dish(mealie_sauce()), mealie_sauce()),
    "paprika": (paprika(("Rice", ["[recipe:Red sauce]"])), paprika(("Red sauce", SAUCE_LINES))),
    "nextcloud": (zipped(nextcloud(1, "Rice", ["#r/25"])), zipped(nextcloud(25, "Red", SAUCE_LINES))),
    "cooklang": (
        zipped({"mains/Rice.cook": "Warm @./sauces/Red{}."}),
        zipped({"book/sauces/Red.cook": COOKED_SAUCE}),
    ),
}


@pytest.mark.parametrize("name", LATER)
def test_a_missing_sauce_is_named_and_a_later_import_heals_the_dish(name, checked_import, load):
    dish, sauce = LATER[name]
    (named,) = checked_import(dish)["open_links"]
    assert (named["title"], "was not found" in named["reason"], rice().allergens) == ("Rice", True, None)
    assert [question.problem for question in open_questions()] == ["link"]
    load(sauce, "--collection", "Another", name="sauce")
    assert rice().allergens is None
    load(sauce, name="sauce")
    assert (rice().allergens, open_questions()) == (SAUCE_ALLERGENS, [])


@pytest.mark.parametrize("name", LATER)
def test_a_dieters_links_reach_only_their_own_recipes(name, client_for, owner, stranger, load):
    def upload(person, content, file):
        client_for(person).post(
            reverse("imports:personal"), {"uploads": SimpleUploadedFile(file, as_bytes(content))}
        )

    dish, sauce = LATER[name]
    load(sauce)
    upload(stranger, sauce, "sauce")
    upload(owner, dish, "dish")
    assert rice().allergens is None
    upload(owner, sauce, "sauce")
    assert rice().allergens == SAUCE_ALLERGENS


def test_mealies_groups_keep_their_own_recipes_of_one_slug(run_on, checked_import):
    fishy, milky = mealie_sauce(key="a1"), mealie_sauce("30 g butter", key="b2")
    recipes = [fishy, milky, mealie_dish(fishy), mealie_dish(milky) | {"id": "second-rice"}]
    expected = [SAUCE_ALLERGENS, ["milk"]] * 2
    assert [each["allergens"] for each in run_on("analyse", mealie_backup(*recipes))] == expected
    assert checked_import(mealie_backup(*recipes))["created"] == 4
    assert [recipe.allergens for recipe in Recipe.objects.order_by("pk")] == expected
    assert checked_import(mealie_backup(*recipes[::-1]))["unchanged"] == 4


def test_two_sauces_of_one_title_in_one_dish_are_both_followed(load):
    fishy, milky = mealie_sauce(key="a1"), mealie_sauce("30 g butter", key="b2")
    load(mealie("Rice", *({"quantity": 1, "referencedRecipe": sauce} for sauce in (fishy, milky))))
    assert set(rice().allergens) == {"milk", *SAUCE_ALLERGENS}


@pytest.mark.parametrize(
    "content",
    [
        [mealie_dish(mealie_sauce(key="gone")), mealie_sauce("100 g tomatoes")],
        mealie_backup(mealie_dish(mealie_sauce())),
        zipped({"Rice.cook": "Add @./Red{}.", "vegan/Red.cook": "Chop @tomatoes{2}."}),
        zipped(
            {"a/Rice.cook": "Add @./Red{}.", "a/Red.cook": "Chop @tomatoes{2}.", "Red.cook": COOKED_SAUCE}
        ),
        zipped(nextcloud(1, "Rice", ["[Red](#r/9)"]) | nextcloud(25, "Red", ["100 g tomatoes"])),
        paprika(("Rice", ["[recipe:Red]"]), ("Red", SAUCE_LINES), ("Red", ["100 g tomatoes"])),
        tandoor("Rice", tandoor_step(name="Satay sauce"), tandoor_step("100 g rice")),
        tandoor("Rice", tandoor_step(), tandoor_step("100 g rice")),
        node(name="Rice", recipeInstructions=[{"@type": "Recipe", "name": "Topping"}]),
    ],
    ids=range(9),
)
def test_a_link_is_never_guessed_or_dropped(content, run_on, checked_import):
    (analysed,) = [each for each in run_on("analyse", content) if each["title"] == "Rice"]
    assert (analysed["allergens"], "The linked recipe" in analysed["review"][-1]) == (None, True)
    assert checked_import(content)["open_link_count"] == 1
    assert rice().allergens is None


def test_each_cooklang_folder_uses_its_own_sauce(load):
    sauces = {"a/Red.cook": COOKED_SAUCE, "b/Red.cook": "Melt @butter{30%g}.", "c/Red.cook": COOKED_SAUCE}
    book = zipped(sauces | {f"{folder}/Dish.cook": "Warm @./Red{}." for folder in "abc"})
    assert (load(book), load(book, name="again")) == ((5, 0, 1, 0), (0, 0, 6, 0))
    dishes = Recipe.objects.filter(title="Dish").order_by("pk")
    assert [dish.allergens for dish in dishes] == [SAUCE_ALLERGENS, ["milk"], SAUCE_ALLERGENS]


def test_a_changed_sauce_reaches_the_dish_even_from_inside_it(checked_import):
    checked_import([mealie_dish(mealie_sauce()), mealie_sauce(description="Ours")])
    checked_import(mealie_dish(mealie_sauce(*SAUCE_LINES, "20 g peanuts"), whole=True))
    assert "peanut" in rice().allergens
    assert Recipe.objects.get(title="Red sauce").description == "Ours"


def test_a_link_follows_its_source_to_a_namesake_and_back_on_undo(client_for, admin, load):
    fishy, milky = mealie_sauce(key="a1"), mealie_sauce("30 g butter", key="b2")
    load([fishy, milky, mealie_dish(fishy)])
    assert (load([fishy, milky, mealie_dish(milky)]), rice().allergens) == ((0, 1, 2, 0), ["milk"])
    client_for(admin).post(reverse("imports:undo", args=[ImportRun.objects.latest("pk").pk]))
    assert rice().allergens == SAUCE_ALLERGENS


def test_what_nextcloud_and_tandoor_mark_up_reads_as_text(load):
    load(LINKED["nextcloud"][0])
    assert rice().lines[1] == "200 g [recipe:Zesty sauce]"
    load(
        node(
            name="Cakes",
            recipeIngredient=["## Dough", "200 g rice flour", "## Cake", "2 bananas"],
            recipeInstructions=[],
        )
    )
    cakes = Recipe.objects.get(title="Cakes")
    assert (cakes.lines[::2], cakes.allergens) == (["For the dough:", "For the cake:"], [])
    template = "Boil {{ ingredients[0] }} in {{scale(400)}} ml. {# why? #}Salt the {{ ingredients[0].food }}."
    steps = draft(tandoor("Rice", tandoor_step("200.0 g rice", instruction=template))).steps
    assert steps == ["Boil 200 g rice in 400 ml. Salt the rice."]


def test_a_nested_recipe_brings_its_steps():
    assert draft(LINKED["a recipe among the steps"][0]).steps == ["For the red sauce:", "Simmer."]
    assert draft(LINKED["a recipe among the lines"][0]).steps == ["For the red sauce:", "Simmer.", "Boil."]


def test_an_export_keeps_links_rulings_and_ignored_lines(load, tmp_path):
    fishy, milky = mealie_sauce(key="a1"), mealie_sauce("30 g butter", key="b2")
    load([mealie_dish(milky), fishy, milky])
    elsewhere = make_recipe("Sprinkle", ["10 g sesame seeds"])
    edit_recipe(
        rice(),
        lines=[*rice().lines, "5 g zorblax", "[recipe:Sprinkle]"],
        steps=["Top with the peanuts."],
        corrections={"5 g zorblax": {"food_key": None, "grams": None, "ignored": True}},
    )
    edit_recipe(rice(), not_in_dish=[mention["name"] for mention in rice().mentions])
    assert rice().allergens == ["milk", "sesame"]
    call_command("export_recipes", tmp_path / "out.json", "--collection", "kitchen", stdout=io.StringIO())
    exported = (tmp_path / "out.json").read_text()
    assert load(exported) == (0, 0, 3, 0)
    load(exported, "--collection", "Copy")
    copy = rice(collection__name="Copy")
    assert (copy.allergens, copy.links["sprinkle"]) == (["milk", "sesame"], elsewhere.pk)
    assert Recipe.objects.get(pk=copy.links["red sauce"]).collection == copy.collection


def test_a_file_reaches_nobodys_private_recipe_or_food(run_on, owner):
    make_recipe("Secret", SAUCE_LINES, owner=owner)
    dish = edit_recipe(
        make_recipe("Rice", ["5 g zorblax"], owner=owner), lines=["5 g zorblax", "[recipe:Secret]"]
    )
    Recipe.objects.filter(pk=dish.pk).update(corrections={"5 g zorblax": {"food_key": "personal-1"}})
    result = run_on("import_recipes", "".join(export_json(Recipe.objects.filter(pk=dish.pk))))
    copy = rice(owner=None)
    assert (copy.links, copy.corrections, copy.allergens) == ({}, {}, None)
    assert "someone's own" in result["warnings"][0]["reason"]


def test_merging_keeps_links_whole_and_can_be_undone(load):
    load(LINKED["mealie"][0])
    duplicate, kept = Recipe.objects.get(title="Red sauce"), make_recipe("Red sauce", SAUCE_LINES)
    duplicates.merge(kept, [duplicate])
    load(mealie_dish(mealie_sauce(), name="Later"))
    assert rice().links == Recipe.objects.get(title="Later").links == {"red sauce": kept.pk}
    assert rice().allergens == SAUCE_ALLERGENS
    duplicates.unmerge(kept)
    assert (rice().links, rice().allergens) == ({"red sauce": duplicate.pk}, SAUCE_ALLERGENS)


def test_a_merge_that_would_hide_an_allergen_leaves_the_dish_unknown_and_says_so(load, client_for, admin):
    load([*LINKED["mealie"][0], mealie("Red sauces", *SAUCE_LINES[:2])])
    duplicate, kept = (Recipe.objects.get(title=title) for title in ("Red sauce", "Red sauces"))
    page = client_for(admin).post(
        reverse("imports:merge"), {"keep": kept.pk, "recipe": duplicate.pk}, follow=True
    )
    assert "held tree nuts" in page.text
    assert "1 dish made with it are unknown" in page.text
    assert rice().allergens is None


def test_more_recipes_take_no_more_lookups(load):
    def lookups(count):
        recipes = [node(name=f"Oats {count} {n}") for n in range(count)]
        load(recipes, "--collection", str(count))
        with CaptureQueriesContext(connection) as queries:
            load([*recipes, *(node(name=f"New {n}") for n in range(count))], "--collection", str(count))
        return sum(query["sql"].startswith("SELECT") for query in queries)

    assert lookups(3) == lookups(60)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_link_with_an_id_does_not_take_a_namesake_that_is_written_here(run_on, renamed):
    by_id = nextcloud(1, "Rice", ["100 g rice", "[Red sauce](#r/7)"])
    run_on("import_recipes", [by_id, node(name="Pasta", recipeIngredient=["1 [recipe:Red sauce]"])])
    sauce = Recipe(collection=rice().collection)
    for title in ["Draft", "Red sauce"] if renamed else ["Red sauce"]:
        edit_recipe(sauce, title=title, lines=["2 tomatoes"])
    assert (rice().allergens, rice().link_problems) == (None, {"red sauce": "missing"})
    assert Recipe.objects.get(title="Pasta").links == {"red sauce": sauce.pk}


def test_a_download_of_ones_data_imports_with_its_links_corrections_and_rulings(run_on, owner):
    make_recipe("Red sauce", ["2 tomatoes"], owner=owner)
    sauce = make_recipe("Sauce", ["1 egg"], owner=owner)
    edit_recipe(
        Recipe(owner=owner, is_private=True),
        title="Rice",
        lines=["100 g rice", "5 g zorblax", "1 [recipe:Sauce]"],
        description="Top with the peanuts.",
        corrections={"5 g zorblax": {"food_key": None, "grams": None, "ignored": True}},
        not_in_dish=["peanuts"],
    )
    edit_recipe(sauce, title="Red sauce")
    run_on("import_recipes", own_recipes(owner))
    again = rice(owner=None)
    assert (again.allergens, again.nutrition) == (["egg"], rice(owner=owner).nutrition)
    assert Recipe.objects.get(pk=again.links["sauce"]).collection == again.collection
