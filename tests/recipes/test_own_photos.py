import datetime as dt
import io
import re
from zipfile import ZipFile

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import make_recipe

from mealplanner.accounts.personal_data import erase, write_archive
from mealplanner.imports import merged
from mealplanner.imports.models import Merge
from mealplanner.operations.backup.files import stored_names
from mealplanner.plans import entries
from mealplanner.recipes import photos
from mealplanner.recipes.models import OwnPhoto, Recipe
from mealplanner.recipes.photos import MAX_PHOTO_BYTES
from mealplanner.recipes.store import update_recipes
from mealplanner.recipes.tasks import prune_photos

HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200)


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.fixture
def soup(db):
    return make_recipe("Pea soup", ["300 g peas"])


def add(client, recipe, width):
    """Photos are told apart by their width."""
    content, place = io.BytesIO(), Image.Exif()
    place[0x010E] = "taken at home"
    Image.new("RGB", (width, 10), "orange").save(content, "JPEG", exif=place)
    upload = SimpleUploadedFile("dish.jpg", content.getvalue())
    return client.post(f"/recipes/{recipe.pk}/photo/add/", {"photo": upload}, follow=True)


def remove(client, recipe, **fields):
    return client.post(f"/recipes/{recipe.pk}/photo/remove/", fields, follow=True)


def undo(client, page):
    return client.post(re.search(r'action="([^"]*/photo/undo/[^"]*)"', page.text)[1], follow=True)


def address(client, recipe):
    return re.search(r'<img class="picture[^>]*src="([^"]+)"', client.get(recipe.get_absolute_url()).text)[1]


def seen(client, recipe):
    src = address(client, recipe)
    return "drawing" if src.endswith(".svg") else Image.open(io.BytesIO(client.get(src).getvalue())).width


def test_a_dieters_photo_of_a_starter_recipe_is_stripped_and_theirs_alone(client, soup, admin, client_for):
    assertContains(add(client, soup, 20), "Photo added. Only you see it.")
    assert (seen(client, soup), seen(client_for(admin), soup)) == (20, "drawing")
    assert b"taken at home" not in client.get(address(client, soup)).getvalue()
    assert client_for(admin).get(address(client, soup)).status_code == 404
    assert not Recipe.objects.get().photo


def test_an_editors_photo_is_the_recipes_and_a_dieter_can_only_cover_it(client, soup, admin, client_for):
    assertContains(add(client_for(admin), soup, 30), "Everyone here sees it.")
    assertContains(remove(client, soup), "no photo of yours")
    add(client, soup, 20)
    assert (seen(client, soup), seen(client_for(admin), soup)) == (20, 30)
    remove(client, soup)
    assert seen(client, soup) == 30


@pytest.mark.parametrize("is_editor", [False, True])
def test_adding_replacing_and_removing_are_each_undone(client, owner, is_editor):
    recipe = make_recipe(owner=owner if is_editor else None)
    added, replaced, removed = add(client, recipe, 20), add(client, recipe, 30), remove(client, recipe)
    assert seen(client, recipe) == "drawing"
    assertContains(undo(client, replaced), "changed again since")
    for page, then in ((removed, 30), (replaced, 20), (added, "drawing")):
        undo(client, page)
        assert seen(client, recipe) == then
    assertContains(undo(client, added), "undone already")
    assert list(stored_names()) == []


def test_a_stale_tab_does_not_remove_a_newer_photo(client, soup):
    shown = re.search(r'name="shown" value="([^"]+)"', add(client, soup, 20).text)[1]
    add(client, soup, 30)
    assertContains(remove(client, soup, shown=shown), "already been replaced")
    assert seen(client, soup) == 30


def test_a_former_admin_cannot_undo_what_everyone_sees(soup, admin, client_for):
    client = client_for(admin)
    added = add(client, soup, 20)
    type(admin).objects.filter(pk=admin.pk).update(role="dieter")
    assertContains(undo(client, added), "no longer edit")
    assert seen(client, soup) == 20


@pytest.mark.parametrize(
    ("content", "cause"),
    [(HEIC, "HEIC format"), (b"<svg/>", "not a photo"), (MAX_PHOTO_BYTES + 1, "at most 25 MB")],
    ids=["HEIC", "drawing", "large"],
)
def test_a_refusal_names_its_cause_and_keeps_the_photo(client, soup, content, cause):
    add(client, soup, 20)
    upload = SimpleUploadedFile("dish.jpg", bytes(content))
    answer = client.post(f"/recipes/{soup.pk}/photo/add/", {"photo": upload}, headers={"HX-Request": "true"})
    assertContains(answer, cause, status_code=400)
    assert seen(client, soup) == 20


def test_a_page_of_cards_finds_every_photo_in_one_query(client, owner):
    for n in range(4):
        add(client, make_recipe(f"Soup {n}"), 20)
    with CaptureQueriesContext(connection) as queries:
        page = client.get("/recipes/", {"q": "soup"})
    assert [photo.src in page.text for photo in owner.own_photos.all()] == [True] * 4
    assert sum("recipes_ownphoto" in query["sql"] for query in queries) == 1


def test_cook_mode_offers_a_photo_from_the_day_of_the_meal(client, owner, soup):
    today, later = (
        entries.add_recipe(owner, owner.today() + dt.timedelta(days=n), "dinner", soup, 1) for n in (0, 9)
    )
    assertContains(client.get(f"/cook/{today.pk}/"), f"/photo/add/?next=/cook/{today.pk}/")
    assertNotContains(client.get(f"/cook/{later.pk}/"), "Add a photo")


def test_a_photo_follows_a_merge_and_its_undoing(client, soup):
    copy = make_recipe("Soup of peas", ["300 g peas"])
    add(client, copy, 20)
    merged.join(soup.pk, copy.pk)
    assert seen(client, soup) == 20
    removed = remove(client, soup)
    assert seen(client, soup) == "drawing"
    undo(client, removed)
    merged.separate(Merge.objects.all())
    assert (seen(client, soup), seen(client, copy)) == ("drawing", 20)


def test_photos_are_downloaded_and_deleted_with_the_account(
    client, owner, soup, django_capture_on_commit_callbacks
):
    add(client, soup, 20)
    add(client, soup, 30)
    write_archive(owner, archive := io.BytesIO())
    assert sum(name.startswith("files/photos/") for name in ZipFile(archive).namelist()) == 2
    with django_capture_on_commit_callbacks(execute=True):
        erase(owner)
    assert list(stored_names()) == []


def test_a_leaving_admin_takes_no_file_that_a_recipe_shows(
    soup, admin, client_for, django_capture_on_commit_callbacks
):
    add(client_for(admin), soup, 20)
    update_recipes(Recipe.objects.filter(pk=make_recipe().pk), photo=Recipe.objects.get(pk=soup.pk).photo)
    add(client_for(admin), soup, 30)
    with django_capture_on_commit_callbacks(execute=True):
        erase(admin)
    assert [default_storage.exists(each.photo.name) for each in Recipe.objects.all()] == [True, True]


def test_only_files_that_nothing_can_show_again_are_pruned(client, owner, stranger, soup):
    theirs = make_recipe(owner=stranger)
    update_recipes(Recipe.objects.filter(pk=theirs.pk), is_private=False)
    for recipe, width in ((soup, 20), (soup, 30), (theirs, 40)):
        add(client, recipe, width)
    erase(stranger)
    prune_photos()
    assert len(list(stored_names())) == 2
    with time_machine.travel(timezone.now() + dt.timedelta(hours=25)):
        prune_photos()
    assert list(stored_names()) == [OwnPhoto.objects.get().photo.name]
    assert seen(client, soup) == 30


def test_a_thumbnail_does_not_load_the_whole_photo(client, soup):
    page = add(client, soup, 1400).text
    offered = re.findall(r"(\S+) (\d+)w", re.search(r'srcset="([^"]+)"', page)[1].replace("&amp;", "&"))
    widths = [Image.open(io.BytesIO(client.get(src).getvalue())).width for src, _ in offered]
    assert widths == [int(width) for _, width in offered] == [320, 700, 1400]


def test_a_thumbnail_is_made_once_and_waits_for_no_upload(client, soup, stranger, client_for, monkeypatch):
    add(client, soup, 1400)
    src, made = f"{OwnPhoto.objects.get().src}&side=320", []
    prepare = photos.prepare_photo
    monkeypatch.setattr(photos, "prepare_photo", lambda *given: made.append(given) or prepare(*given))
    with monkeypatch.context() as patch:
        patch.setattr(photos, "_ONE_AT_A_TIME", None)
        assert client.get(src).getvalue() == client.get(src).getvalue()
    assert len(made) == 1
    assert client_for(stranger).get(src).status_code == 404
    add(client, soup, 100)
    assert Image.open(io.BytesIO(client.get(src).getvalue())).width == 100
