import datetime as dt

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from support.recipe_files import LINES, PHOTO, SAMPLES, TEXT_SAMPLES, TITLE, as_bytes, node

from mealplanner.imports import runs
from mealplanner.imports.models import ImportRun
from mealplanner.plans.entries import add_recipe
from mealplanner.recipes.models import Recipe
from recommender import feedback


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


def upload(client, content, name="recipes.json"):
    file = SimpleUploadedFile(name, as_bytes(content))
    page = client.post(reverse("imports:home"), {"uploads": file, "collection": "Ours"}, follow=True)
    return ImportRun.objects.latest("pk"), page


def press(client, action, run, **data):
    return client.post(reverse(f"imports:{action}", args=[run.pk]), data, follow=True)


def imported(client, content):
    run, _ = upload(client, content)
    press(client, "confirm", run)
    return run


def test_a_preview_stores_nothing_until_it_is_confirmed(client):
    run, page = upload(client, [node(), node(name="")])
    assert "Import 1 recipe" in page.text
    assert "has no title" in page.text
    assert not Recipe.objects.exists()
    assert "Undo this import" in press(client, "confirm", run).text
    assert Recipe.objects.get().collection.name == "Ours"
    assert not default_storage.exists(run.uploads[0]["key"])


def test_the_report_lists_every_row_and_holds_no_formula(client):
    run, _ = upload(client, "title,ingredients\n=SUM(A1),salt\nEmpty,\n", "mine.csv")
    report = client.get(reverse("imports:report", args=[run.pk])).getvalue().decode()
    assert "mine.csv,row 2,created,'=SUM(A1)" in report
    assert "mine.csv,row 3,failed" in report


def test_unknown_columns_are_asked_for(client):
    run, page = upload(client, "Gericht;Was\nSuppe;1 leek\n", "mine.csv")
    assert "Which column is which?" in page.text
    assert "Suppe" in press(client, "columns", run, title="Gericht", ingredients="Was").text
    press(client, "confirm", run)
    assert Recipe.objects.get().lines == ["1 leek"]


def test_an_undo_harms_no_plan_or_rating_and_can_be_taken_back(client, owner):
    run = imported(client, node())
    recipe = Recipe.objects.get()
    entry = add_recipe(owner, dt.date(2026, 1, 5), "dinner", recipe, 1)
    feedback.rate(owner.pk, recipe.pk, 5)
    press(client, "undo", run)
    entry.refresh_from_db()
    assert not Recipe.objects.visible_to(owner.pk).exists()
    assert (entry.readable_recipe, feedback.stars_of(owner.pk, [recipe.pk])) == (recipe, {recipe.pk: 5})
    press(client, "redo", run)
    assert Recipe.objects.visible_to(owner.pk).get() == recipe


def test_an_undo_puts_back_what_was_updated(client):
    first, changed = imported(client, node(identifier="1")), node(identifier="1", recipeIngredient=["2 eggs"])
    second = imported(client, changed)
    assert "1 recipe was left as a later import made it" in press(client, "undo", first).text
    press(client, "undo", second)
    assert Recipe.objects.get(listed=True).lines == LINES
    assert upload(client, changed)[0].summary["updated"] == 1


def test_an_undone_import_can_be_made_again(client):
    press(client, "undo", imported(client, node()))
    imported(client, node())
    assert Recipe.objects.get().listed


def test_abandoned_uploads_are_removed(client):
    run, _ = upload(client, node())
    ImportRun.objects.update(created_at=run.created_at - dt.timedelta(days=8))
    runs.discard_abandoned()
    assert not default_storage.exists(run.uploads[0]["key"])


def test_one_new_recipe_in_a_file_becomes_a_private_recipe_at_once(client_for, owner, stranger, admin):
    file = SimpleUploadedFile("oats.txt", as_bytes(TEXT_SAMPLES["text"]))
    page = client_for(owner).post(reverse("imports:personal"), {"uploads": file}, follow=True)
    assert "Open the recipe" in page.text
    assert Recipe.objects.visible_to(owner.pk).get().title == TITLE
    for other in (stranger, admin):
        assert not Recipe.objects.readable_by(other.pk).exists()
        assert client_for(other).get(ImportRun.objects.get().get_absolute_url()).status_code == 404


def test_two_people_can_import_the_same_file(client_for, owner, stranger):
    for person in (owner, stranger, owner):
        file = SimpleUploadedFile("mine.paprikarecipes", SAMPLES["paprika export"])
        client_for(person).post(reverse("imports:personal"), {"uploads": file})
    assert sorted(Recipe.objects.values_list("owner", flat=True)) == sorted([owner.pk, stranger.pk])


def test_a_web_address_brings_the_recipe_its_source_and_its_photo(client_for, owner, site):
    page = TEXT_SAMPLES["json-ld page"].replace(
        '"name"', '"image": "http://recipes.example/a.png", "name"', 1
    )
    site.pages = {"/oats": (200, {}, page.encode()), "/a.png": (200, {}, PHOTO)}
    client_for(owner).post(reverse("imports:personal"), {"url": "http://recipes.example/oats"})
    recipe = Recipe.objects.get()
    assert (recipe.source_url, bool(recipe.photo)) == ("http://recipes.example/oats", True)


def test_a_refused_address_is_explained(client_for, owner, site):
    site.names["recipes.example"] = ["127.0.0.1"]
    page = client_for(owner).post(
        reverse("imports:personal"), {"url": "http://recipes.example/"}, follow=True
    )
    assert "not on the public internet" in page.text


def test_a_dieter_cannot_touch_a_collections_import(client, client_for, owner):
    run, _ = upload(client, node())
    assert client_for(owner).get(reverse("imports:home")).status_code == 403
    assert press(client_for(owner), "confirm", run).status_code == 404
