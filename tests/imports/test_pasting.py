import pytest
from django.urls import reverse
from support.kitchen import make_recipe, set_diet

from mealplanner.imports.models import ImportRun
from mealplanner.recipes.models import Recipe

PASTED = """5-minute noodles
Tags: quick
200 g rice noodles
A spoonful of peanut butter.
1 lime

Boil the noodles."""


@pytest.fixture
def paste(client_for, owner):
    return lambda text: client_for(owner).post(reverse("imports:personal"), {"text": text}, follow=True)


@pytest.fixture
def save(client_for, owner):
    def save_(**changes):
        given = {"text": PASTED, "title": "Noodles", "lines": "200 g rice noodles\r\n1 egg", "steps": "Boil."}
        return client_for(owner).post(reverse("imports:pasted"), given | changes, follow=True)

    return save_


def test_a_paste_is_shown_with_its_allergens_and_not_saved(paste, owner):
    set_diet(owner, exclude=["peanut"])
    page = paste(PASTED)
    assert (page.context["form"]["title"].value(), len(page.context["readings"])) == ("5-minute noodles", 3)
    assert "Contains peanuts." in page.text
    assert "never be offered to you" in page.text
    assert (Recipe.objects.count(), ImportRun.objects.count()) == (0, 0)


def test_the_commands_read_it_the_same(run_on):
    (analysed,) = run_on("analyse", PASTED, name="pasted.txt")
    run_on("import_recipes", PASTED, name="pasted.txt")
    assert "peanut" in analysed["allergens"]
    assert sorted(Recipe.objects.get(title="5-minute noodles").allergens) == analysed["allergens"]


def test_what_the_person_put_right_is_saved_once(save, owner):
    assert "Open the recipe" in save(servings=3).text
    assert "already here" in save(servings=3).text
    recipe = Recipe.objects.get(owner=owner, is_private=True)
    assert (recipe.title, recipe.servings, recipe.allergens, recipe.tags) == (
        "Noodles",
        3,
        ["egg"],
        ["quick"],
    )


@pytest.mark.parametrize("wrong", [{"lines": ""}, {"lines": "x" * 1001}, {"servings": "-1"}, {"title": ""}])
def test_a_mistake_loses_nothing(save, wrong):
    page = save(steps="Keep me.", **wrong)
    assert (list(page.context["form"].errors), "Keep me." in page.text) == (list(wrong), True)
    assert not Recipe.objects.exists()


def test_text_without_a_list_is_kept_to_be_sorted(paste):
    page = paste("Toast\nToast some bread and spread it thickly with peanut butter, as we always did.")
    assert "No list of ingredients was found" in page.text
    assert "peanut butter" in page.context["form"]["steps"].value()


def test_several_recipes_get_an_imports_preview(paste):
    page = paste("".join(f"# {name}\n## Ingredients\n- 1 {name}\n" for name in ("egg", "pear")))
    assert ("Import 2 recipes" in page.text, Recipe.objects.count()) == (True, 0)


def test_a_link_is_previewed_as_it_is_saved(paste, save, owner):
    make_recipe("Satay", ["50 g peanuts"], owner=owner)
    assert "Contains peanuts." in paste("Rice\n100 g rice\n1 [recipe:Satay]\nBoil the rice.").text
    save(lines="1 [recipe:Satay]")
    assert Recipe.objects.get(title="Noodles").allergens == ["peanut"]
