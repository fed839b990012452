"""An import meets what is already here: a collection, a namesake, a deleted recipe or another import."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from support.recipe_files import as_bytes
from support.tidying import SOUP, bring, copy_in, dish, listed, redo, undo

from mealplanner.imports.models import ImportRun
from mealplanner.recipes.editing import set_deleted
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import set_collection_hidden

OTHER_SOUP = ["1 onion", "500 g tomatoes", "100 ml cream"]


@pytest.fixture
def upload(client_for, admin):
    def upload_(collection, *dishes):
        file = SimpleUploadedFile("a.json", as_bytes(list(dishes)))
        given = {"uploads": file, "collection": collection}
        return client_for(admin).post(reverse("imports:home"), given, follow=True).text

    return upload_


@pytest.fixture
def paste(client_for, owner):
    def paste_(lines):
        text = "\n".join(["Soup", *lines, "", "Boil it all."])
        given = {"text": text, "title": "Soup", "lines": "\n".join(lines), "steps": "Boil it all."}
        return client_for(owner).post(reverse("imports:pasted"), given, follow=True).text

    return paste_


@pytest.fixture
def press(client_for):
    def press_(user, action, **data):
        address = reverse(f"imports:{action}", args=[ImportRun.objects.latest("pk").pk])
        return client_for(user).post(address, data, follow=True).text

    return press_


def own_lines():
    return [recipe.lines for recipe in Recipe.objects.filter(listed=True).order_by("pk")]


@pytest.mark.parametrize("other", [OTHER_SOUP, [*SOUP, "1 leek"]])
@pytest.mark.parametrize("keep_both", [True, False])
def test_a_second_paste_with_one_title_asks_first(paste, press, owner, other, keep_both):
    paste(SOUP)
    assert ("Keep both" in paste(other), own_lines()) == (True, [SOUP])
    press(owner, "confirm", namesakes="keep" if keep_both else "replace")
    assert own_lines() == ([SOUP, other] if keep_both else [other])
    assert "already here" in paste(other)


def test_an_upload_offers_to_keep_both_unless_an_id_says_that_it_is_the_same(upload, press, admin):
    bring("Family", dish(), dish("Stew", identifier="1"))
    page = upload("Family", dish(lines=OTHER_SOUP), dish("Stew", OTHER_SOUP, identifier="1"))
    assert "1 recipe has the title of one that is here" in page
    press(admin, "confirm", namesakes="keep")
    assert (listed(), copy_in("Family", "Stew").lines) == (["Family", "Family"], OTHER_SOUP)


def test_a_paste_does_not_take_the_place_of_a_deleted_or_undone_namesake(paste, press, owner):
    paste(SOUP), set_deleted(Recipe.objects.get(), True)
    assert ("You deleted" in paste(SOUP), own_lines()) == (True, [])
    paste([*SOUP, "1 leek"]), press(owner, "undo")
    undone = ImportRun.objects.latest("pk")
    paste([*SOUP, "1 leek", "1 potato"]), redo(undone)
    assert own_lines() == [[*SOUP, "1 leek"], [*SOUP, "1 leek", "1 potato"]]


@pytest.mark.parametrize(("name", "typed"), [("Family", " family"), ("Café Ünal", "CAFE\u0301 ünal")])
def test_a_collections_name_is_matched_in_any_letter_case(upload, press, admin, load, run_on, name, typed):
    bring(name, dish(identifier="1"))
    assert load([dish(identifier="1"), dish("Stew")], "--collection", typed) == (1, 0, 1, 0)
    assert f"into {name}" in upload(typed, dish("Pie"))
    press(admin, "confirm")
    assert Collection.objects.get().recipes.count() == 3
    ratings = run_on("import_ratings", "user_id,recipe_id,rating\nu,1,5", "--collection", typed, name="r.csv")
    assert ratings["created"] == 1


def test_collections_that_already_differ_only_in_case_stay_apart_and_no_more_are_made(client_for, admin):
    other, *_ = [Collection.objects.create(name=name) for name in ("Other", "Family", "family")]
    bring("family", dish())
    assert listed() == ["family"]
    page = client_for(admin).post(reverse("imports:collection", args=[other.pk]), {"name": "FAMILY"})
    assert "already a collection called “Family”" in page.text


def test_importing_into_a_hidden_collection_is_noticed(upload, press, admin, run_on, tmp_path):
    bring("Family", dish())
    set_collection_hidden(Collection.objects.get(), True)
    assert "Family is hidden" in upload("family", dish("Stew"))
    assert "Family is hidden" in press(admin, "confirm")
    assert run_on("import_recipes", dish("Pie"), "--collection", "family")["hidden_collections"] == ["Family"]
    call_command(
        "import_recipes", str(tmp_path / "kitchen"), collection="family", stdout=(said := io.StringIO())
    )
    assert "Family is hidden" in said.getvalue()


@pytest.mark.parametrize("again", [dish(), dish(lines=[*SOUP, "1 leek"])])
def test_a_deleted_recipe_is_named_and_stays_deleted(upload, press, admin, again):
    bring("Family", dish())
    set_deleted(copy_in("Family"), True)
    page = upload("Family", again, dish("Stew"))
    assert ("Import 1 recipe<" in page, "Deleted here" in page) == (True, True)
    press(admin, "confirm")
    assert (listed(), listed("Stew")) == ([], ["Family"])


def test_a_recipe_that_was_undone_restored_and_then_deleted_stays_deleted(db):
    undo(run := bring("Family", dish()))
    set_deleted(copy_in("Family"), False), set_deleted(copy_in("Family"), True)
    redo(run), bring("Family", dish())
    assert listed() == []


def test_a_recipe_stays_while_any_import_holds_it(db, client_for, admin):
    first, second = bring("Family", dish(), dish("Pie")), bring("Family", dish(), dish("Stew"))
    undo(first)
    assert (listed(), listed("Pie")) == (["Family"], [])
    assert "Another import holds it too" in client_for(admin).get(first.get_absolute_url()).text
    undo(second)
    assert listed() == []
    redo(second)
    assert (listed(), listed("Pie")) == (["Family"], [])


def test_a_restored_import_gets_its_own_version_back(db):
    undo(first := bring("Family", dish()))
    undo(bring("Family", dish(lines=[*SOUP, "1 potato"]))), redo(first)
    assert own_lines() == [SOUP]


def test_the_command_names_a_namesake_and_a_deleted_recipe_and_can_keep_both(run_on):
    run_on("import_recipes", [dish(), dish("Pie")]), set_deleted(copy_in("kitchen", "Pie"), True)
    again = [dish(lines=OTHER_SOUP), dish("Pie")]
    said = run_on("import_recipes", again, "--dry-run")
    assert [said["created"], said["namesakes"][0]["title"], said["deleted"][0]["title"]] == [0, "Soup", "Pie"]
    run_on("import_recipes", again, "--keep-both")
    assert own_lines() == [SOUP, OTHER_SOUP]


def test_a_recipe_that_was_deleted_by_the_api_is_not_offered_as_new(paste, api_for, owner):
    paste(SOUP), api_for(owner).delete(f"/api/v1/recipes/{Recipe.objects.get().pk}/")
    assert ("You deleted" in paste(SOUP), own_lines()) == (True, [])
