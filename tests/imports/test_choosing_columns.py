import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from support.recipe_files import PHOTO, SAMPLES, as_bytes, workbook_of, zipped

from mealplanner.imports.models import ImportRun
from mealplanner.recipes.models import Recipe

GERMAN, FRENCH = "Gericht;Was\nSuppe;1 leek\n", "Plat,Quoi\nSoupe,2 carrots\n"
ASKS = "Which column is which?"


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


def upload(client, files):
    uploads = [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]
    return client.post(reverse("imports:home"), {"uploads": uploads, "collection": "Ours"}, follow=True)


def choose(client, page, **choices):
    address = reverse("imports:columns", args=[page.context["run"].pk])
    return client.post(f"{address}?table={page.context['layout'].key}", choices, follow=True)


def imported(client):
    client.post(reverse("imports:confirm", args=[ImportRun.objects.get().pk]))
    return sorted(Recipe.objects.values_list("title", flat=True))


def test_a_zip_and_a_sheet_with_odd_columns_together(client):
    page = upload(
        client,
        {"a.zip": SAMPLES["nextcloud export"], "odd.csv": GERMAN, "usual.csv": "title,ingredients\nTea,tea"},
    )
    assert ASKS in page.text
    preview = choose(client, page, title="Gericht", ingredients="Was")
    assert preview.context["summary"]["failed"] == []
    assert "Choose columns" in preview.text
    assert imported(client) == ["Café oats", "Suppe", "Tea"]


def test_each_header_is_asked_about_once_and_a_table_can_be_left_out(client):
    files = {
        "a.csv": GERMAN,
        "b.csv": "Shop;Price\nLeek;1\n",
        "c.csv": FRENCH,
        "d.csv": GERMAN.replace("Suppe", "Topf"),
    }
    page = choose(client, upload(client, files), title="Gericht", ingredients="Was")
    page = choose(client, choose(client, page, leave_out=""), title="Plat", ingredients="Quoi")
    assert "b.csv" in page.text
    assert "ou chose to leave this table out" in page.text
    assert imported(client) == ["Soupe", "Suppe", "Topf"]


def test_a_zipped_sheet_with_odd_columns_keeps_its_photos(client):
    page = upload(
        client,
        {
            "a.zip": zipped(
                {"a.xlsx": workbook_of({"A": [["Gericht", "Was"], ["Suppe", "1 leek"]]}), "suppe.png": PHOTO}
            )
        },
    )
    choose(client, page, title="Gericht", ingredients="Was")
    assert imported(client) == ["Suppe"]
    assert Recipe.objects.get().photo


def test_a_second_sheet_with_odd_columns_is_named_and_can_be_chosen_afterwards(client):
    sheets = {
        "Mains": [["Title", "Ingredients"], ["Stew", "1 leek"]],
        "Suppen": [["Gericht", "Was"], ["Suppe", "1 leek"]],
    }
    preview = upload(client, {"a.xlsx": workbook_of(sheets)})
    assert "a.xlsx, sheet “Suppen”" in preview.text
    page = client.get(reverse("imports:columns", args=[ImportRun.objects.get().pk]))
    assert "sheet “Suppen”" not in choose(client, page, title="Gericht", ingredients="Was").text
    assert imported(client) == ["Stew", "Suppe"]


def test_the_commands_name_a_sheet_that_they_do_not_read(run_on):
    notes = {"Notes": [["Typed in", 2020]]}
    recipes = {"Mains": [["id", "title", "ingredients"], [1, "Stew", "1 leek"]]}
    result = run_on("import_recipes", workbook_of(notes | recipes), name="a.xlsx")
    assert (result["created"], result["failed"], result["passed_over_count"]) == (1, [], 1)
    header = ["user_id", "recipe_id", "rating"]
    ratings = {"May": [header, ["ann", 1, 4]], "June": [header, ["bob", 1, 5], ["cy", 2, 5]]}
    result = run_on("import_ratings", workbook_of(notes | ratings), name="b.xlsx")
    assert result["created"] == 2
    assert result["failed"][0]["where"].endswith("b.xlsx, sheet “June”, row 3")
    assert result["passed_over"][0]["where"].endswith("b.xlsx, sheet “Notes”")
