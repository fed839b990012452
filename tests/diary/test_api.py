import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.diary import ago, dish
from support.kitchen import energy, set_diet

from mealplanner.accounts.personal_data import erase, write_archive
from mealplanner.diary.models import PackagedFood, Weight

CRISPS = {"name": "Crisps", "per": "serving", "serving_grams": 25, "energy_kcal": 130, "salt_g": 0.3}


@pytest.fixture
def api(owner, api_for):
    return api_for(owner)


@pytest.fixture
def eat(api, owner):
    def eat_(headers=None, **body):
        return api.post(f"/api/v1/days/{owner.today()}/off-plan/", {"meal": "snack"} | body, headers=headers)

    return eat_


def test_a_day_has_one_weight(api, owner):
    api.put(f"/api/v1/weights/{ago(owner, 9)}/", {"kilograms": 71})
    url = f"/api/v1/weights/{owner.today()}/"
    api.put(url, {"kilograms": 70})
    api.put(url, {"pounds": 150})
    listed = api.get(f"/api/v1/weights/?from={ago(owner, 3)}").json()["results"]
    assert listed == [{"date": str(owner.today()), "kilograms": 68.039}]
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)


@pytest.mark.parametrize(
    "body", [{}, [], {"kilograms": "nan"}, {"kilograms": 2}, {"kilograms": 70, "pounds": 9}]
)
def test_a_bad_weight_is_refused(api, owner, body):
    assert api.put(f"/api/v1/weights/{owner.today()}/", body).status_code == 400


def test_the_three_kinds_of_off_plan_entry(api, eat):
    label = api.post("/api/v1/packaged-foods/", CRISPS).json()
    food, packaged, calories = (
        eat(**body).json()
        for body in (
            {"food": "banana", "grams": 120},
            {"packaged_food": label["id"], "grams": 50},
            {"energy_kj": 418.4},
        )
    )
    assert {(entry["status"], entry["off_plan"]) for entry in (food, packaged, calories)} == {("eaten", True)}
    assert food["nutrition"]["fibre_g"] > 0
    assert [packaged["nutrition"][key] for key in ("energy_kcal", "sodium_mg", "fat_g")] == [260, 240, None]
    assert (calories["nutrition"]["energy_kcal"], calories["allergens"]) == (100, None)


def test_a_retry_adds_once(eat):
    first, second = (eat({"Idempotency-Key": "a"}, energy_kcal=100).json()["id"] for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"food": "banana"},
        {"food": "qqqq", "grams": 1},
        {"energy_kcal": 0},
        {"energy_kcal": 1e300},
        {"energy_kcal": 9, "grams": 1},
        {"energy_kcal": 9, "food": "banana", "grams": 1},
        {"packaged_food": 1},
    ],
)
def test_a_bad_off_plan_entry_is_refused(eat, body):
    assert eat(**body).status_code == 400


def test_the_summary_gives_null_for_a_day_that_is_not_logged(api, owner):
    set_diet(owner, energy(max=2000))
    dish(owner, ago(owner, 1), 1500, "planned")
    api.post(f"/api/v1/days/{ago(owner, 1)}/as-planned/")
    api.put(f"/api/v1/weights/{owner.today()}/", {"kilograms": 70})
    summary = api.get(f"/api/v1/summary/?from={ago(owner, 1)}").json()
    assert [day["outcome"] for day in summary["days"]] == ["compliant", "not_logged"]
    assert [intake["total"] for intake in summary["targets"][0]["intakes"]] == [1500, None]
    assert (summary["weights"][0]["trend"], summary["kilograms_per_week"]) == (70, None)


def test_the_diary_is_in_the_download_and_goes_with_the_account(api, owner, eat):
    api.put(f"/api/v1/weights/{owner.today()}/", {"kilograms": 70})
    eat(packaged_food=api.post("/api/v1/packaged-foods/", CRISPS).json()["id"], servings=1)
    write_archive(owner, target := BytesIO())
    weights, labels, eaten = (
        json.loads(ZipFile(target).read(f"tables/{name}.json"))
        for name in ("diary.weight", "diary.packagedfood", "plans.entry")
    )
    assert (weights[0]["kilograms"], labels[0]["name"], eaten[0]["off_plan"]) == (70, "Crisps", True)
    erase(owner)
    assert not Weight.objects.exists()
    assert not PackagedFood.objects.exists()
