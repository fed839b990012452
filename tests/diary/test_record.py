"""The record for a dietitian: on paper, as CSV and in the data download."""

import csv
import datetime as dt
import io
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from lxml import html
from support.diary import ago, diet_since, dish

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import write_archive
from mealplanner.diary import notes, records
from mealplanner.foods.current import current_table
from mealplanner.imports import tasks
from mealplanner.measures import COOKING_LOSSES, MEASURES, MICRONUTRIENTS
from mealplanner.plans import entries

FORMULA, NOTE = '=HYPERLINK("x"), <b>crème</b>', "+2 km\n<i>dizzy</i>"


@pytest.fixture
def lived(owner, stranger):
    lunch = {"measure": "carbohydrate_g", "per": "meal", "meal": "lunch", "max": 60}
    diet_since(owner, ago(owner, 9), {"measure": "iron_mg", "min": 18}, lunch)
    diet_since(owner, ago(owner, 1), {"measure": "iron_mg", "min": 8})
    dish(owner, ago(owner, 2), 400, iron_mg=4, iron_mg_at_most=5, carbohydrate_g=10, zinc_mg_at_least=2)
    dish(owner, ago(owner, 2), 600, meal="lunch", iron_mg=5, carbohydrate_g=70)
    dish(owner, ago(owner, 2), 999, "skipped")
    entries.remove(dish(owner, ago(owner, 2), 999))
    records.eat_calories(records.Occasion(owner, ago(owner, 1), "snack"), 120, FORMULA)
    dish(owner, owner.today(), 999, "planned")
    dish(stranger, ago(owner, 1), 999)
    records.set_weight(owner, ago(owner, 2), 70.5)
    notes.write_note(owner, ago(owner, 3), NOTE)


def table(response):
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.text)))


def lines(page, table_at):
    rows = html.fromstring(page).xpath(f"//*[@class='{table_at}']//tr")
    return [[" ".join(cell.text_content().split()) for cell in row] for row in rows]


def test_the_page_has_the_name_foods_targets_weight_and_notes(owner, client_for, lived):
    client = client_for(owner)
    settings = {
        "first_name": "Ada <Lovelace>",
        "time_zone": owner.time_zone,
        "units": "metric",
        "energy_unit": "kcal",
    }
    client.post("/account/", settings)
    page = client.get(f"/diary/record/?from={ago(owner, 3)}").text
    for text in ("<h1>Ada &lt;Lovelace&gt;</h1>", "Weight 70.5", "+2 km<br>&lt;i&gt;dizzy", COOKING_LOSSES):
        assert text in page
    nutrients = lines(page, "record-nutrients")
    assert ["Iron mg", "at least 18 mg", "–", "▼ ≥ 9", "", "–"] in nutrients
    assert ["Iron mg", "at least 8 mg", "–", "", "?", "–"] in nutrients
    assert ["Carbohydrate at lunch g", "up to 60 g", "–", "▲ 70", "", "–"] in nutrients
    assert ["Zinc mg", "", "–", "≥ 2", "?", "–"] in nutrients
    assert [row for row in lines(page, "record-foods") if len(row) > 2][1:4] == [
        ["Lunch", "Stew", "1 serving", "600", "70", "?", "?", "5"],
        ["Dinner", "Stew", "1 serving", "400", "10", "?", "?", "≥ 4"],
        ["", "Total", "1,000", "80", "?", "?", "▼ ≥ 9"],
    ]
    assert FORMULA in html.fromstring(page).text_content()
    assert ">999<" not in page


def test_a_day_that_is_partly_logged_can_pass_a_maximum_but_not_miss_a_minimum(owner, client_for):
    diet_since(owner, ago(owner, 9), {"measure": "iron_mg", "min": 18}, {"measure": "sodium_mg", "max": 1500})
    dish(owner, ago(owner, 1), iron_mg=2, sodium_mg=1600)
    dish(owner, ago(owner, 1), status="planned", iron_mg=20)
    page = client_for(owner).get(f"/diary/record/?from={ago(owner, 1)}").text
    eaten = {row[0]: row[2] for row in lines(page, "record-nutrients")}
    assert (eaten["Iron mg"], eaten["Sodium mg"]) == ("≥ 2", "▲ ≥ 1,600")
    assert "so not counted: Stew" in page


def test_dates_with_nothing_and_dates_that_will_not_do_are_explained(owner, client_for):
    assert "No food, weight or note" in client_for(owner).get("/diary/record/").text
    refused = client_for(owner).get("/diary/record/?from=1999-01-01")
    assert (refused.status_code, "at most 366 days" in refused.text) == (400, True)


def test_the_csv_has_a_row_for_each_thing_eaten(owner, api_for, lived):
    records.eat_food(records.Occasion(owner, owner.today(), "snack"), current_table().get("banana"), 150)
    response = api_for(owner).get("/api/v1/summary/export.csv?from=1900-01-01", HTTP_ACCEPT="text/csv")
    lunch, dinner, snack, banana = table(response)
    assert list(lunch)[:5] == ["date", "meal", "title", "amount", "unit"]
    assert set(MEASURES) < set(lunch)
    assert (lunch["date"], lunch["energy_kcal"], lunch["ranges"]) == (str(ago(owner, 2)), "600", "")
    assert (dinner["iron_mg"], dinner["zinc_mg"]) == ("4", "")
    assert dinner["ranges"] == "iron_mg at least 4 and at most 5, zinc_mg at least 2"
    assert (snack["title"], {snack[measure] for measure in MEASURES}) == ("'" + FORMULA, {"120", ""})
    assert (banana["amount"], banana["unit"], banana["potassium_mg"]) == ("150", "g", "537")


def test_the_days_csv_has_weight_notes_totals_and_targets(owner, api_for, lived):
    noted, full, _ = table(api_for(owner).get("/api/v1/summary/days.csv"))
    assert (noted["outcome"], noted["note"], noted["energy_kcal"]) == ("not_logged", "'" + NOTE, "")
    assert (full["weight_kg"], full["energy_kcal"], full["iron_mg"]) == ("70.5", "1000", "9")
    assert full["targets"] == "carbohydrate_g at lunch at most 60, iron_mg at least 18"
    assert (full["below"], full["above"]) == ("iron_mg", "carbohydrate_g at lunch")


def test_a_partly_logged_day_can_be_above_a_target_but_not_below(owner, api_for):
    diet_since(owner, ago(owner, 1), {"measure": "iron_mg", "min": 18}, {"measure": "sodium_mg", "max": 1500})
    dish(owner, owner.today(), 600, iron_mg=2, sodium_mg=3000)
    (row,) = table(api_for(owner).get("/api/v1/summary/days.csv"))
    assert (row["outcome"], row["below"], row["above"]) == ("partly_logged", "", "sodium_mg")


@pytest.mark.parametrize("query", ["from=soon", "from=2026-02-02&to=2026-02-01", "bom=maybe"])
def test_a_bad_request_for_csv_is_refused(owner, api_for, query):
    assert api_for(owner).get(f"/api/v1/summary/export.csv?{query}").status_code == 400


def test_the_download_has_every_year_as_a_page_that_needs_no_site(owner, lived):
    dish(owner, dt.date(2019, 5, 6), 321)
    write_archive(owner, target := io.BytesIO())
    archive = ZipFile(target)
    page = archive.read("diary/2019.html").decode()
    assert ["Dinner", "Stew", "1 serving", "321"] in [row[:4] for row in lines(page, "record-foods")]
    assert not html.fromstring(page).xpath("//link | //script | //a[starts-with(@href, '/')]")
    assert ".record-foods" in page
    assert archive.read("diary/foods.csv").decode().startswith("\ufeffdate,meal,title")
    assert all(b"2019-05-06" in archive.read(f"diary/{name}.csv") for name in ("foods", "days"))


def test_what_the_first_release_stored_has_the_new_measures_unknown(transactional_db, client, time_machine):
    backup = Path(__file__).parents[1] / "operations/backups/0.1.0.zip"
    time_machine.move_to(dt.datetime(2026, 12, 27, 12, tzinfo=dt.UTC))
    call_command("restore", str(backup), stdout=io.StringIO(), stderr=io.StringIO())
    ada = User.objects.get(username="ada")
    records.eat_as_planned(ada, dt.date(2026, 3, 2))
    tasks.reread_if_needed()
    client.force_login(ada)
    new, query = [*MICRONUTRIENTS, "net_carbohydrate_g"], "?from=2026-03-02&to=2026-12-25"

    stew, bar = table(client.get(f"/api/v1/summary/export.csv{query}"))
    assert (stew["energy_kcal"], bar["energy_kcal"]) == ("600", "36")
    assert {row[measure] for row in (stew, bar) for measure in new} == {""}
    measures = {each["measure"]: each for each in client.get(f"/api/v1/summary/{query}").json()["measures"]}
    assert {each["at_least"] for measure in new for each in measures[measure]["intakes"]} == {None}
    page = client.get(f"/diary/record/{query}").text
    assert ["Iron", "unknown"] in [row[:2] for row in lines(page, "overview")]
    assert ["Iron mg", "", "?", *"–" * 6] in lines(page, "record-nutrients")
