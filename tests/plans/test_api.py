import datetime as dt

import pytest
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.diets.models import DietVersion
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute, save_recipes, update_recipes
from recommender.models import Feedback

DAY = "2031-03-12"


@pytest.fixture
def api(owner, api_for):
    return api_for(owner)


@pytest.fixture
def stew(db):
    return make_recipe("Stew", nutrition={"energy_kcal": 600})


def plan(api, recipe, day=DAY, **fields):
    return api.post(f"/api/v1/days/{day}/entries/", {"meal": "dinner", "recipe": recipe.pk, **fields})


def day_of(api, day=DAY):
    return api.get(f"/api/v1/days/{day}/").json()


def test_a_meal_holds_several_entries_and_they_add_up(api, stew):
    assert plan(api, stew, servings=1.5).status_code == 201
    plan(api, stew, servings=0.5)
    day = day_of(api)
    assert [entry["recipe"]["title"] for entry in day["entries"]] == ["Stew", "Stew"]
    assert day["totals"]["energy_kcal"] == 1200


def test_a_single_food_is_planned_by_name_and_weight(api):
    entry = api.post(f"/api/v1/days/{DAY}/entries/", {"meal": "snack", "food": "Apple", "grams": 200}).json()
    assert entry["recipe"] is None
    assert day_of(api)["totals"]["energy_kcal"] == pytest.approx(104, abs=5)
    api.patch(f"/api/v1/entries/{entry['id']}/", {"grams": 100})
    assert day_of(api)["totals"]["energy_kcal"] == pytest.approx(52, abs=3)


def test_an_entry_moves_resizes_goes_and_comes_back(api, stew):
    url = f"/api/v1/entries/{plan(api, stew).json()['id']}/"
    api.patch(url, {"meal": "lunch", "date": "2031-03-13", "servings": 2})
    assert day_of(api)["entries"] == []
    assert day_of(api, "2031-03-13")["totals"]["energy_kcal"] == 1200
    assert api.delete(url).status_code == 204
    assert api.delete(url).status_code == 404
    api.post(f"{url}restore/")
    assert [entry["meal"] for entry in day_of(api, "2031-03-13")["entries"]] == ["lunch"]


def test_a_repeated_request_adds_once(api, stew):
    for _ in range(2):
        body = {"meal": "dinner", "recipe": stew.pk}
        assert (
            api.post(f"/api/v1/days/{DAY}/entries/", body, headers={"Idempotency-Key": "a"}).status_code
            == 201
        )
    assert len(day_of(api)["entries"]) == 1


def test_what_does_not_fit_is_planned_with_a_warning(api, owner):
    set_diet(owner, energy(max=500), exclude=["peanut"])
    response = plan(api, make_recipe("Satay", ["50 g peanuts"], nutrition={"energy_kcal": 600}))
    assert response.status_code == 201
    assert response.json()["warnings"] == [
        "Satay contains peanuts, which you exclude.",
        "Energy per day is 100 kcal over its maximum of 500 kcal.",
    ]


@pytest.mark.parametrize(
    ("rules", "with_mystery", "compliant"),
    [
        ([energy(500, 600)], False, True),
        ([energy(700, 900)], False, False),
        ([energy(max=599.99)], False, False),
        ([energy(max=100, per="week")], False, True),
        ([energy(min=1, per="meal", meal="lunch")], False, False),
        ([energy(500, 900)], True, None),
        ([energy(min=700)], True, None),
        ([energy(max=500)], True, False),
    ],
)
def test_compliance(rules, with_mystery, compliant, api, owner, stew):
    set_diet(owner, *rules)
    plan(api, stew)
    if with_mystery:
        plan(api, make_recipe("Mystery", ["100 g zxqv"]))
    assert day_of(api)["compliant"] is compliant
    assert day_of(api)["totals"]["energy_kcal"] == (None if with_mystery else 600)


def test_a_week_runs_from_monday_to_sunday(api, owner, stew):
    set_diet(owner, energy(max=5000, per="week"))
    for day in ("2031-03-09", "2031-03-10", "2031-03-16", "2031-03-17"):
        plan(api, stew, day)
    assert day_of(api)["rules"][0]["total"] == 1200


def test_a_skipped_entry_does_not_count(api, stew):
    api.patch(f"/api/v1/entries/{plan(api, stew).json()['id']}/", {"status": "skipped"})
    assert day_of(api)["totals"]["energy_kcal"] == 0


def test_an_eaten_entry_keeps_its_nutrition_but_learns_of_allergens(api, owner, stew, time_machine):
    time_machine.move_to(f"{DAY} 12:00Z")
    set_diet(owner, exclude=["peanut"])
    api.patch(f"/api/v1/entries/{plan(api, stew).json()['id']}/", {"status": "eaten"})
    stew.published_nutrition, stew.lines = {"energy_kcal": 50}, ["50 g peanuts"]
    save_recipes([recompute(stew)])
    day = day_of(api)
    assert day["totals"]["energy_kcal"] == day["entries"][0]["recipe"]["nutrition"]["energy_kcal"] == 600
    assert "contains peanuts" in day["warnings"][0]


def test_a_past_day_keeps_its_diet(api, owner, stew):
    today = owner.today()
    set_diet(owner, energy(max=700))
    DietVersion.objects.update(starts_on=today - dt.timedelta(days=5))
    set_diet(owner, energy(max=100))
    yesterday = today - dt.timedelta(days=1)
    for day in (yesterday, today):
        plan(api, stew, day)
    assert (day_of(api, yesterday)["compliant"], day_of(api, today)["compliant"]) == (True, False)


def test_a_day_from_before_any_diet_keeps_the_one_it_was_filled_in_under(api, owner, stew):
    set_diet(owner, energy(max=100))
    set_diet(owner, energy(max=700))
    plan(api, stew, "2020-01-01")
    set_diet(owner, energy(max=200))
    assert day_of(api, "2020-01-01")["rules"][0]["max"] == 700


def test_plans_feed_the_recommender_and_removal_withdraws_them(api, stew):
    first, second = (f"/api/v1/entries/{plan(api, stew).json()['id']}/" for _ in range(2))
    assert Feedback.objects.get().value == 4
    api.patch(first, {"status": "eaten"})
    assert Feedback.objects.get().value == 4.5
    api.delete(first)
    assert Feedback.objects.get().value == 4
    api.delete(second)
    assert not Feedback.objects.exists()


def test_another_persons_entries_and_recipes_are_not_found(api, stranger, api_for, stew):
    url = f"/api/v1/entries/{plan(api_for(stranger), stew).json()['id']}/"
    answers = [api.get(url), api.patch(url, {"servings": 2}), api.delete(url), api.post(f"{url}restore/")]
    answers.append(plan(api, make_recipe(owner=stranger)))
    assert {answer.status_code for answer in answers} == {404}
    assert day_of(api)["entries"] == []


def test_an_entry_outlives_its_recipe_without_showing_later_private_edits(api, stranger):
    recipe = make_recipe("Shared", nutrition={"energy_kcal": 600}, owner=stranger)
    rows = Recipe.objects.filter(pk=recipe.pk)
    update_recipes(rows, is_private=False)
    plan(api, recipe)
    update_recipes(rows, is_private=True, title="Secret", lines=["Secret"])
    assert "Secret" not in str(day_of(api))
    stranger.delete()
    assert (day_of(api)["entries"][0]["title"], day_of(api)["totals"]["energy_kcal"]) == ("Shared", 600)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"servings": 0}, "servings"),
        ({"servings": "nan"}, "servings"),
        ({"servings": 1e9}, "servings"),
        ({"meal": "elevenses"}, "meal"),
        ({"grams": 100}, "grams"),
        ({"recipe": None}, "either a recipe"),
        ({"recipe": None, "food": "apple"}, "grams"),
        ({"recipe": None, "food": "zxqv", "grams": 1}, "zxqv"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(fields, named, api, stew):
    response = api.post(f"/api/v1/days/{DAY}/entries/", {"meal": "dinner", "recipe": stew.pk} | fields)
    assert response.status_code == 400
    assert named in str(response.json())
    assert day_of(api)["entries"] == []
