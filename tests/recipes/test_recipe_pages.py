import io
import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import make_recipe, set_diet

from mealplanner.recipes.models import Recipe
from mealplanner.recipes.personal_data import own_recipes
from recommender.models import Event

PORRIDGE = {"title": "Porridge", "lines": "100 g oats\r\n\r\n200 ml milk", "servings": "2"}


def url(name, recipe):
    return reverse(f"recipes:{name}", args=[recipe.pk])


def photo():
    content, place = io.BytesIO(), Image.Exif()
    place[0x010E] = "taken at home"
    Image.new("RGB", (3000, 1500), "orange").save(content, "JPEG", exif=place)
    return SimpleUploadedFile("dish.jpg", content.getvalue())


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.mark.parametrize(
    "name", ["detail", "print", "scaled", "similar", "edit", "rate", "delete", "restore"]
)
def test_another_persons_private_recipe_is_a_404(client, stranger, name):
    send = client.post if name in ("rate", "delete", "restore") else client.get
    assert send(url(name, make_recipe(owner=stranger))).status_code == 404


@pytest.mark.parametrize("name", ["detail", "print", "scaled"])
def test_lines_are_scaled_to_the_servings(client, name):
    recipe = make_recipe(lines=["100 g oats"], servings=2)
    assertContains(client.get(url(name, recipe), {"servings": 6}), "300 g oats")


@pytest.mark.parametrize("servings", ["0", "nan", "1e99", "many"])
def test_impossible_servings_are_named_or_ignored(client, servings):
    recipe = make_recipe(lines=["100 g oats"])
    assertContains(client.get(url("scaled", recipe), {"servings": servings}), "Servings", status_code=400)
    assertContains(client.get(url("detail", recipe), {"servings": servings}), "100 g oats")


def test_published_nutrition_stands_beside_the_computed(client):
    recipe = make_recipe(nutrition={"energy_kcal": 123})
    page = client.get(url("detail", recipe))
    assertContains(page, "123\u00a0kcal")
    assertContains(page, f"{recipe.computed_nutrition['energy_kcal']:.0f}\u00a0kcal")


def test_a_person_is_warned_of_what_they_exclude_and_of_what_is_unknown(client, owner):
    set_diet(owner, exclude=["milk"])
    assertContains(client.get(url("print", make_recipe(lines=["200 ml milk"]))), "Contains milk")
    unknown = client.get(url("detail", make_recipe(lines=["100 g zorblax"])))
    assertContains(unknown, "may hold something that you exclude")
    assertNotContains(unknown, "0\u00a0kcal")


def test_a_recipes_text_stays_text(client):
    recipe = make_recipe("<b>Bold</b>", ["<b>1 egg"], steps=["<b>"], source_url="javascript:void(0)")
    for page in (client.get(url("detail", recipe)), client.get(reverse("recipes:list"))):
        assertNotContains(page, "<b>")
        assertNotContains(page, 'href="javascript')


def test_similar_recipes_are_visible_and_free_of_exclusions(client, owner, stranger):
    set_diet(owner, exclude=["milk"])
    lines = ["100 g oats", "1 banana"]
    recipe, alike = make_recipe("Oat bake", lines), make_recipe("Oat bowl", lines)
    make_recipe("Milky oats", [*lines, "200 ml milk"])
    make_recipe("Secret oats", lines, owner=stranger)
    assert client.get(url("similar", recipe)).context["recipes"] == [alike]


@pytest.mark.parametrize(("name", "kind"), [("detail", "view"), ("print", "print")])
def test_opening_a_suggestion_is_logged_with_its_list(client, owner, api_for, name, kind):
    recipe = make_recipe()
    [item] = api_for(owner).get("/api/v1/days/2030-01-01/suggestions/?meal=dinner").json()["items"]
    for token in (item["token"], "stale"):
        assert client.get(url(name, recipe), {"token": token}).status_code == 200
    assert list(Event.objects.order_by("pk").values_list("kind", "position")) == [(kind, 1), (kind, None)]


def test_the_list_is_filtered(client, owner):
    set_diet(owner, exclude=["milk"])
    quick = make_recipe("Quick rice", minutes=10)
    make_recipe("Slow rice", minutes=90)
    make_recipe("Untimed rice")
    make_recipe("Milky rice", ["200 ml milk"], minutes=10)
    make_recipe("Morning rice", course="breakfast", minutes=10)
    filters = {"q": "rice", "course": "dinner", "minutes": "15", "suitable": "on", "page": "x"}
    assert list(client.get(reverse("recipes:list"), filters).context["page"]) == [quick]


def test_a_written_recipe_is_private_and_in_the_persons_download(client, owner):
    client.post(reverse("recipes:new"), PORRIDGE)
    assert Recipe.objects.values_list("owner", "is_private", "course").get() == (owner.pk, True, "breakfast")
    assert own_recipes(owner)[0]["recipeIngredient"] == ["100 g oats", "200 ml milk"]


def test_a_correction_resolves_its_line_and_goes_with_it(client):
    fixed = PORRIDGE | {"corrections": json.dumps({"some zorblax": {"food_key": "oats", "grams": 80}})}
    client.post(reverse("recipes:new"), fixed | {"lines": "some zorblax"})
    recipe = Recipe.objects.get()
    assert (recipe.complete, recipe.readings[0]["grams"]) == (True, 80)
    client.post(url("edit", recipe), fixed)
    assert Recipe.objects.get().corrections == {}


@pytest.mark.parametrize(
    "fix", ['{"grams": NaN}', '{"grams": -1}', '{"food_key": "no such food"}', "[1]", "{"]
)
def test_a_bad_correction_is_refused_and_the_text_is_kept(client, fix):
    given = PORRIDGE | {"corrections": f'{{"100 g oats": {fix}}}'}
    assertContains(client.post(reverse("recipes:new"), given), "200 ml milk")
    assertContains(client.post(reverse("recipes:readings"), given), 'role="alert"')
    assert not Recipe.objects.exists()


def test_a_photo_is_shrunk_stripped_and_kept_from_strangers(client, stranger, client_for):
    client.post(reverse("recipes:new"), PORRIDGE | {"photo": photo()})
    recipe = Recipe.objects.get()
    content = client.get(recipe.photo_src).getvalue()
    assert Image.open(io.BytesIO(content)).size == (1400, 700)
    assert b"taken at home" not in content
    assert client_for(stranger).get(recipe.photo_src).status_code == 404
    client.post(url("edit", recipe), PORRIDGE | {"remove_photo": "on"})
    assert client.get(recipe.photo_src).status_code == 404
    assert not default_storage.exists(recipe.photo.name)


@pytest.mark.parametrize("content", [b"<svg></svg>", photo().read()[:900]], ids=["drawing", "cut short"])
def test_a_file_that_is_no_photo_is_refused(client, content):
    given = PORRIDGE | {"photo": SimpleUploadedFile("dish.jpg", content)}
    assertContains(client.post(reverse("recipes:new"), given), "not a photo")


def test_a_deletion_is_undone(client, owner):
    recipe = make_recipe(owner=owner)
    page = client.post(url("delete", recipe), follow=True)
    assertContains(page, url("restore", recipe))
    assert page.context["cards"] == []
    client.post(url("restore", recipe))
    assert Recipe.objects.visible_to(owner.pk).get() == recipe
