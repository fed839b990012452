"""What the page, the editor and the API say of a reading, and how people put it right."""

import json

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import make_recipe, set_diet
from support.people import PRIVATE

from mealplanner.foods.packaged.personal import save_label
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.rulings import wording_of

RECIPES = "/api/v1/recipes/"


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.fixture
def api(owner, api_for):
    return api_for(owner)


def page_of(client, recipe, name="detail", **query):
    return client.get(
        reverse(f"recipes:{name}", args=[recipe["id"] if isinstance(recipe, dict) else recipe.pk]), query
    )


def write(api, *lines, **more):
    answer = api.post(RECIPES, {"title": "Dish", "servings": 2, "ingredients": lines} | more, format="json")
    assert answer.status_code == 201, answer.json()
    return answer.json()


def patch(api, recipe, **changes):
    return api.patch(f"{RECIPES}{recipe['id']}/", changes, format="json")


def own_food(user, name):
    label = {
        "name": name,
        "per": "100g",
        "energy_kcal": 500,
        "allergens": ["soy"],
        "allergens_complete": True,
    }
    return save_label(user, label).key


class TestLinks:
    def test_a_typed_title_means_ones_own_recipe_first(self, api, owner):
        shared = make_recipe("Sauce", ["1 egg"])
        assert write(api, "1 [recipe:sauce]")["parts"] == [
            {"title": "sauce", "recipe": shared.pk, "problem": None}
        ]
        make_recipe("Sauce", ["50 g peanuts"], owner=owner)
        assert write(api, "1 [recipe:sauce]")["allergens"] == ["peanut"]

    def test_an_ambiguous_title_waits_for_a_choice(self, api, client):
        _, second = make_recipe("Sauce", ["1 egg"]), make_recipe("Sauce", ["50 g peanuts"])
        dish = write(api, "1 [recipe:Sauce]")
        assert (dish["allergens"], dish["parts"][0]["problem"]) == (None, "ambiguous")
        assertContains(page_of(client, dish), "“Sauce” is the title of several recipes")
        assert patch(api, dish, links={"Sauce": second.pk}).json()["allergens"] == ["peanut"]

    def test_a_missing_link_heals_when_its_recipe_is_written(self, api):
        dish = write(api, "1 [recipe:Sauce]")
        make_recipe("Sauce", ["1 egg"])
        assert patch(api, dish, minutes=5).json()["parts"][0]["problem"] == "missing"
        write(api, "50 g peanuts", title="Sauce")
        assert api.get(f"{RECIPES}{dish['id']}/").json()["allergens"] == ["peanut"]

    def test_a_part_without_nutrition_gets_no_tick(self, api, client):
        write(api, "1 egg", "peanuts", title="Sauce")
        assertContains(page_of(client, write(api, "1 [recipe:Sauce]")), "The nutrition of “Sauce” is unknown")

    def test_ignoring_a_link_hides_neither_its_allergens_nor_that_it_is_missing(self, api):
        write(api, "50 g peanuts", title="Sauce")
        for line, allergens in (("1 [recipe:Sauce]", ["peanut"]), ("1 [recipe:Lost]", None)):
            assert (
                write(api, "100 g rice", line, corrections={line: {"ignored": True}})["allergens"]
                == allergens
            )

    def test_nobody_links_to_anothers_private_recipe_or_learns_that_it_exists(self, api, client, stranger):
        secret = make_recipe("Sauce", [f"1 {PRIVATE}"], owner=stranger)
        dish = write(api, "1 [recipe:Sauce]")
        assert dish["parts"] == [{"title": "Sauce", "recipe": None, "problem": "missing"}]
        refusals = [patch(api, dish, links={"Sauce": pk}) for pk in (secret.pk, secret.pk + 99, 10**30)]
        assert {(each.status_code, each.content) for each in refusals} == {(400, refusals[0].content)}
        typed = {"lines": "1 [recipe:Sauce]", "links": json.dumps({"sauce": secret.pk})}
        assertContains(client.post(reverse("recipes:readings"), typed), "was not found")
        assertNotContains(
            client.get(reverse("recipes:parts"), {"part_search": "sauce"}), f'value="{secret.pk}"'
        )

    @pytest.mark.parametrize("name", ["detail", "print", "scaled"])
    def test_a_part_that_turned_private_shows_nothing_of_itself(self, api, client, stranger, name):
        sauce = edit_recipe(make_recipe("Sauce", ["50 g peanuts"], owner=stranger), is_private=False)
        dish = write(api, "1 [recipe:Sauce]")
        edit_recipe(sauce, is_private=True, title=PRIVATE)
        page = page_of(client, dish, name, servings=2)
        for leak in (PRIVATE, "eanut", f'"{sauce.get_absolute_url()}'):
            assertNotContains(page, leak)
        assertContains(page, "Sauce" if name == "scaled" else "“Sauce” is private to someone else")

    def test_the_page_says_that_a_part_was_deleted_or_leads_back(self, api, client):
        sauce = write(api, "1 egg", title="Sauce")
        dish = write(api, "1 [recipe:Sauce]")
        typed = {"lines": "1 [recipe:Dish]", "links": json.dumps({"dish": dish["id"]})}
        for given in (typed, {"lines": typed["lines"]}):
            preview = client.post(reverse("recipes:readings", args=[sauce["id"]]), given)
            assertContains(preview, "“Dish” leads back to this recipe")
        set_deleted(Recipe.objects.get(pk=sauce["id"]), True)
        assertContains(page_of(client, dish), "“Sauce” was deleted")

    @pytest.mark.parametrize("name", ["detail", "print"])
    def test_links_are_links_under_their_present_title(self, api, client, owner, name):
        sauce = make_recipe("Sauce", ["200 g tomatoes"], servings=4, owner=owner)
        dish = write(api, "50 g [recipe:Sauce]", steps=["Pour [recipe:Sauce] over."])
        edit_recipe(sauce, title="<Red> sauce")
        page, url = page_of(client, dish, name, servings=4), sauce.get_absolute_url()
        assertContains(page, f'100 g <a href="{url}?servings=2">&lt;Red&gt; sauce</a>')
        assertContains(page, f'Pour <a href="{url}">&lt;Red&gt; sauce</a> over.')
        assert "[recipe:" not in page.content.decode().split("</article>")[0]

    @pytest.mark.parametrize(
        ("amount", "shown"), [("", "3 × "), ("½ ", "1½ × "), ("2 servings ", "6 servings ")]
    )
    def test_a_number_in_a_title_is_not_scaled(self, api, client, amount, shown):
        make_recipe("5-minute sauce")
        page = page_of(client, write(api, f"{amount}[recipe:5-minute sauce]"), "scaled", servings=6)
        assertContains(page, f"<li>{shown}<a")
        assertContains(page, ">5-minute sauce</a>")

    def test_a_part_names_only_the_dishes_that_this_person_can_see(self, api, client, stranger, api_for):
        sauce = make_recipe("Sauce")
        write(api, "1 [recipe:Sauce]", title="My pasta")
        write(api_for(stranger), "1 [recipe:Sauce]", title=PRIVATE)
        assert [dish.title for dish in page_of(client, sauce).context["dishes"]] == ["My pasta"]


class TestCorrections:
    def test_an_ignored_line_makes_a_shake_known_and_can_be_counted_again(self, api, client):
        shake = write(api, "200 ml milk", "5 g zorblax")
        assertContains(page_of(client, shake), "This line could not be checked")
        ignored = patch(api, shake, corrections={"5 g zorblax": {"ignored": True}}).json()
        assert ignored["allergens"] == ["milk"]
        assert ignored["nutrition"]["energy_kcal"] > 0
        assert page_of(client, shake).context["open_lines"] == 0
        assert patch(api, shake, corrections={"5 g zorblax": None}).json()["allergens"] is None

    @pytest.mark.parametrize("fix", [{"ignored": True}, {"food": "oats"}])
    def test_what_a_line_states_stays(self, api, fix):
        assert "peanut" in write(api, "1 egg", "50 g peanuts", corrections={"50 g peanuts": fix})["allergens"]

    @pytest.mark.parametrize(
        "corrections",
        [
            {"no such line": {"grams": 1}},
            {"1 egg": {"food": "no such food"}},
            {"1 egg": {"grams": 5, "ignored": True}},
            {"1 egg": {"ignore": True}},
            {"1 [recipe:Sauce]": {"food": "egg"}},
            ["1 egg"],
        ],
    )
    def test_a_bad_one_is_refused_with_all_that_came_with_it(self, api, corrections):
        answer = patch(api, write(api, "1 egg", "1 [recipe:Sauce]"), title="New", corrections=corrections)
        assert (answer.status_code, list(answer.json())) == (400, ["corrections"])
        assert Recipe.objects.get().title == "Dish"

    def test_a_food_of_ones_own_is_offered_to_and_used_by_nobody_else(self, api, client, owner, stranger):
        mine, theirs = own_food(owner, "Crunch bar"), own_food(stranger, f"{PRIVATE} bar")
        found = client.get(reverse("recipes:foods"), {"food_search": "bar"})
        assertContains(found, mine)
        assertNotContains(found, PRIVATE)
        dish = write(api, "20 g zorblax", corrections={"20 g zorblax": {"food": mine}})
        assert (dish["nutrition"]["energy_kcal"], dish["allergens"]) == (50, ["soy"])
        assert patch(api, dish, corrections={"20 g zorblax": {"food": theirs}}).status_code == 400
        typed = {"lines": "20 g zorblax", "corrections": json.dumps({"20 g zorblax": {"food_key": theirs}})}
        assertNotContains(client.post(reverse("recipes:readings"), typed), PRIVATE)

    def test_someone_who_cannot_edit_is_told_who_can_and_gets_a_copy(self, api, stranger, client_for, owner):
        other, fixes = (
            client_for(stranger),
            {"5 g blorp": {"food": own_food(owner, "Bar")}, "1 egg": {"grams": 9}},
        )
        assertContains(page_of(other, make_recipe(lines=["1 zorblax"])), "Only an admin of this site can")
        shared = write(api, "5 g blorp", "1 egg", "1 zorblax", private=False, corrections=fixes)
        assertContains(page_of(other, shared), "Only the person who shared it can")
        page = other.post(reverse("recipes:copy", args=[shared["id"]]), follow=True)
        copy = page.context["recipe"]
        assert (copy.owner, copy.is_private, list(copy.corrections)) == (stranger, True, ["1 egg"])
        assertContains(page, "someone’s own food for “5 g blorp”")


class TestMentions:
    STEPS = ("Boil the rice.", "Top with the peanuts.")

    @pytest.fixture
    def dish(self, api):
        return write(api, "100 g rice", steps=self.STEPS)

    def test_one_counts_until_it_is_ruled_out_and_again_after(self, api, client, dish):
        [name] = [mention["name"] for mention in dish["mentions"]]
        assert dish["allergens"] == ["peanut"]
        assertContains(page_of(client, dish), f"Step 2 names {name}, which no line lists")
        assert patch(api, dish, not_in_dish={name: True}).json()["allergens"] == []
        assertContains(page_of(client, dish), "marked as not in the dish")
        assert patch(api, dish, not_in_dish={name: False}).json()["allergens"] == ["peanut"]
        assert patch(api, dish, not_in_dish={"moon rock": True}).status_code == 400

    @pytest.mark.parametrize(
        ("changes", "allergens"),
        [
            ({"steps": ["Rinse the rice.", *STEPS[::-1]], "title": "Bowl"}, []),
            ({"steps": [*STEPS, "Stir in the peanuts."]}, ["peanut"]),
            ({"steps": ["Fry the peanuts."]}, ["peanut"]),
        ],
    )
    def test_a_ruling_covers_only_the_text_that_it_was_about(self, api, dish, changes, allergens):
        patch(api, dish, not_in_dish={dish["mentions"][0]["name"]: True})
        assert patch(api, dish, **changes).json()["allergens"] == allergens

    def test_a_ruling_from_a_stale_page_hides_no_newer_step(self, api, client, dish):
        form = page_of(client, dish).context["form"]
        ruling = {dish["mentions"][0]["name"]: wording_of(Recipe.objects.get())}
        patch(api, dish, steps=[*self.STEPS, "Stir in the peanuts."])
        sent = {field.name: field.value() for field in form} | {"not_in_dish": json.dumps(ruling)}
        page = client.post(reverse("recipes:correct", args=[dish["id"]]), sent, follow=True)
        assert Recipe.objects.get().allergens == ["peanut"]
        assertContains(page, "still counts")


class TestDescriptions:
    @pytest.mark.parametrize(
        "text",
        [
            "A weeknight bowl. Top with the peanuts.",
            "Finished with crushed peanuts and lime.",
            "Tips\npeanuts, to garnish",
            "Don’t forget the peanuts!",
            "Topping: crushed roasted peanuts",
            "Equipment: wok, peanut oil",
            "Contains: peanuts",
            "Peanuts",
            "2 tbsp peanut butter",
            "At the table, stir in some peanut butter.",
        ],
    )
    def test_what_one_adds_to_the_dish_counts(self, api, text):
        assert write(api, "100 g rice", description=text)["allergens"] == ["peanut"]

    @pytest.mark.parametrize(
        "text",
        [
            "Peanut-free.",
            "It does not contain peanuts.",
            "Serve with a peanut sauce.",
            "My aunt, who grew peanuts, made this every week.",
            "Add chicken for extra protein.",
            "You can top it with cheese.",
            "Finish with [recipe:Peanut sauce].",
        ],
    )
    def test_talk_locks_nothing_out(self, api, text):
        assert write(api, "100 g rice", description=text)["allergens"] == []

    def test_a_mention_there_can_be_ruled_out_until_it_is_reworded(self, api, client):
        dish = write(api, "100 g rice", steps=["Boil."], description="Top with the peanuts.")
        [mention] = dish["mentions"]
        assert mention["step"] is None
        assertContains(page_of(client, dish), f"The description names {mention['name']}")
        assert patch(api, dish, not_in_dish={mention["name"]: True}).json()["allergens"] == []
        assert patch(api, dish, description="So very quick. Top with the peanuts.").json()["allergens"] == []
        assert patch(api, dish, description="Stir in the peanuts.").json()["allergens"] == ["peanut"]

    def test_the_editor_asks_as_it_is_typed(self, client):
        typed = {"lines": "100 g rice", "description": "Top with the peanuts."}
        assertContains(client.post(reverse("recipes:readings"), typed), "The description names")

    @pytest.mark.parametrize("page", ["detail", "print"])
    def test_a_link_there_shows_as_its_title(self, api, client, page):
        dish = write(api, "100 g rice", description="Good with [recipe:Dal].")
        assertContains(page_of(client, dish, page), "Good with Dal.")


def test_some_brands_are_told_apart_and_ones_own_can_be_cleared(api, client, owner):
    dish = write(api, "1 egg", "1 stock cube")
    [cube] = dish["some_brands_contain"]
    allergen = cube["allergens"][0]
    assert "egg" in dish["contains"]
    assert set(dish["allergens"]) == {*dish["contains"], *cube["allergens"]}
    assert api.get(RECIPES).json()["results"][0]["some_brands_contain"] == [cube]
    set_diet(owner, exclude=[allergen])
    warning = f"Some brands of {cube['name']} contain"
    for page in (page_of(client, dish), page_of(client, dish, "print"), client.get(reverse("recipes:list"))):
        assertContains(page, warning)
    client.post(reverse("diets:own_brand"), {"product": cube["product"], "allergen": allergen, "free": 1})
    page = page_of(client, dish)
    assertNotContains(page, warning)
    assertContains(page, "My brand may have")


def test_a_version_is_optional_and_guards_a_whole_list(api):
    dish = write(api, "100 g rice")
    assert patch(api, dish, ingredients=["50 g peanuts"], if_version=dish["version"]).status_code == 200
    assert patch(api, dish, ingredients=["1 leek"], if_version=dish["version"]).status_code == 409
    assert Recipe.objects.get().lines == ["50 g peanuts"]
    assert api.put(f"{RECIPES}{dish['id']}/", dish, format="json").status_code == 200
