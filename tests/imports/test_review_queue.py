import pytest
from django.urls import reverse
from django.utils.html import strip_tags
from support.kitchen import make_recipe
from support.recipe_files import node

from mealplanner.foods.packaged.personal import save_label
from mealplanner.foods.reading.lines import read_line
from mealplanner.imports.review import open_questions
from mealplanner.jobs.models import Job
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Collection, Recipe


@pytest.fixture
def client(client_for, admin, load):
    lines = [["100 g zorblax", "50 g quux"], ["200 g Zorblax, chopped"], ["rolled oats"]]
    load(
        [node(name=f"Dish {n}", recipeIngredient=each, recipeInstructions=[]) for n, each in enumerate(lines)]
    )
    return client_for(admin)


def queue():
    return [(question.name, len(question.recipe_ids)) for question in open_questions()]


def test_the_commonest_come_first_without_private_recipes_or_lines_that_have_no_amount(client, owner):
    make_recipe(lines=["10 g secretstuff"], owner=owner)
    assert queue() == [("zorblax", 2), ("quux", 1)]
    assert "200 g Zorblax" not in client.get(reverse("imports:review")).text


def test_one_answer_recomputes_every_recipe_is_remembered_and_can_be_undone(client, load, owner):
    own = make_recipe(lines=["10 g zorblax"], owner=owner)
    page = client.post(reverse("imports:remember"), {"name": "zorblax", "food": "oats"}, follow=True)
    load(node(name="Later", recipeIngredient=["5 g zorblax"]))
    assert queue() == [("quux", 1)]
    assert (
        Recipe.objects.get(title="Dish 1").allergens == Recipe.objects.get(pk=own.pk).allergens == ["gluten"]
    )
    (message,) = page.context["messages"]
    client.post(message.extra_tags.removeprefix("undo:"))
    assert queue() == [("zorblax", 3), ("quux", 1)]


def test_an_answer_that_leaves_the_line_open_says_so(client):
    answer = {"name": "zorblax", "food": "oats", "line": "2 zorblax"}
    assert "still open: weight unknown" in client.post(reverse("imports:remember"), answer, follow=True).text


def test_foods_are_offered_by_the_last_word_of_an_unknown_name(client):
    assert 'value="oats"' in client.get(reverse("imports:answer"), {"name": "zorblax oats"}).text


def test_a_collection_can_be_read_again(client):
    Recipe.objects.update(readings=[])
    client.post(reverse("imports:recompute", args=[Collection.objects.get().pk]))
    assert Recipe.objects.get(title="Dish 2").readings[0]["food"] == "oats"


@pytest.mark.parametrize("is_shared", [False, True])
def test_recipes_follow_a_food_of_ones_own_and_only_shared_ones_need_a_job(admin, is_shared):
    label = {"name": "Zorblax", "per": "100g", "energy_kcal": 300, "allergens_complete": True}
    food = save_label(admin, label)
    recipe = make_recipe(lines=["10 g zorblax"], owner=None if is_shared else admin)
    edit_recipe(recipe, corrections={"10 g zorblax": {"food_key": food.key}})
    save_label(admin, label | {"allergens": ["peanut"]}, food.pk)
    assert Recipe.objects.get().allergens == ["peanut"]
    assert Job.objects.filter(kind="recompute_recipes").exists() == is_shared


@pytest.fixture
def weigh(client, load):
    """Imports a recipe for each line, and answers the first with a weight. Gives the preview and the undo."""

    def answer(lines, food, grams):
        load([node(name=line, recipeYield="8", recipeIngredient=[line]) for line in lines], name="more.json")
        given = {"name": read_line(lines[0]).name, "line": lines[0], "food": food, "piece_grams": grams}
        before = grams_of(lines)
        preview = client.post(reverse("imports:preview_answer"), given)
        assert grams_of(lines) == before
        said = client.post(reverse("imports:remember"), given, follow=True).context["messages"]
        return preview, next(iter(said)).extra_tags.removeprefix("undo:")

    return answer


def grams_of(lines):
    return [Recipe.objects.get(title=line).readings[0]["grams"] for line in lines]


@pytest.mark.parametrize(
    ("food", "given", "expected"),
    [
        (
            "chicken-cutlet",
            500,
            {
                "1 pkg. chicken cutlets": 500,
                "2 packages chicken cutlets, thawed": 1000,
                "4 chicken cutlets": 452,
                "1 (200 g) pkg. chicken cutlets": 200,
            },
        ),
        ("spinach", 300, {"1 bunch zorblax": 300, "1 small bunch zorblax": 210, "90 g zorblax": 90}),
        ("kale", 300, {"1 large bunch kale": 300, "½ large bunch kale": 150, "1 bunch kale": 200}),
        ("oats", 160, {"2 cups zorblax": 320, "1 tbsp zorblax": 10, "3 zorblaxes": None}),
        ("garlic", 8, {"2 garlic cloves": 16, "1 garlic clove, crushed": 8, "10 g garlic": 10}),
        ("orange", 200, {"1 orange": 200, "2 orange segments": pytest.approx(26, abs=4)}),
    ],
)
def test_a_weight_is_for_the_unit_that_the_line_has(weigh, food, given, expected):
    weigh(list(expected), food, given)
    assert grams_of(expected) == list(expected.values())


def test_the_preview_names_what_changes_and_what_stays_and_the_answer_can_be_undone(weigh, client, owner):
    lines = ["1 pkg. lamb chops", "3 packs lamb chops", "4 lamb chops"]
    make_recipe(lines=["7 packs lamb chops"], owner=owner)
    preview, undo = weigh(lines, "lamb-chop", 500)
    shown = " ".join(strip_tags(preview.text).split())
    assert "1 pkg. lamb chops no weight → 500 g 3 packs lamb chops no weight → 1,500 g" in shown
    assert "data-changes-others" in preview.text
    assert "Unchanged: “4 lamb chops”" in preview.text
    assert "7 packs" not in preview.text
    assert "lamb chop" not in dict(queue())
    assert "for one packet" in client.get(reverse("foods:names")).text
    client.post(undo)
    assert grams_of(lines[:2]) == [None, None]


def test_a_second_weight_joins_the_first_and_is_undone_alone(weigh, client):
    lines = ["1 bunch zorblax", "1 jar zorblax"]
    weigh(lines, "spinach", 300)
    _, undo = weigh(lines[::-1], "spinach", 90)
    assert grams_of(lines) == [300, 90]
    client.post(undo)
    assert grams_of(lines)[0] == 300 != grams_of(lines)[1] != 90


def test_a_weight_alone_leaves_other_lines_their_own_variant(weigh):
    weigh(["1 bunch thyme", "1 tsp thyme"], read_line("1 bunch thyme").food.key, 25)
    assert Recipe.objects.get(title="1 tsp thyme").readings[0]["food"] == read_line("1 tsp thyme").food.name


def test_grams_that_a_line_cannot_use_are_not_dropped_silently(weigh):
    assert "The grams are not used" in weigh(["100 g zorblax"], "oats", 30)[0].text
