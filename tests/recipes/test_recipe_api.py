import pytest
from support.kitchen import make_recipe

from mealplanner.recipes.models import Recipe

RECIPES = "/api/v1/recipes/"
PORRIDGE = {"title": "Porridge", "ingredients": ["100 g oats"], "servings": 2}


def test_a_search_is_paged(owner, api_for):
    for number in range(3):
        make_recipe(f"Stew {number}")
    make_recipe("Soup")
    found = api_for(owner).get(RECIPES, {"search": "stew", "page_size": 2}).json()
    assert (found["count"], len(found["results"])) == (3, 2)
    assert {"id", "title", "servings", "nutrition", "allergens", "ingredients"} <= found["results"][0].keys()
    assert [each["title"] for each in api_for(owner).get(found["next"]).json()["results"]] == ["Stew 2"]


def test_what_is_unknown_is_null(owner, api_for):
    shown = api_for(owner).get(f"{RECIPES}{make_recipe(lines=['100 g zorblax']).pk}/").json()
    assert (shown["nutrition"]["energy_kcal"], shown["allergens"]) == (None, None)


def test_a_new_recipe_is_private_computed_and_suggested_at_once(owner, api_for):
    api = api_for(owner)
    made = api.post(RECIPES, PORRIDGE).json()
    assert made["private"]
    assert made["nutrition"]["energy_kcal"] == pytest.approx(190, rel=0.1)
    items = api.get("/api/v1/days/2030-01-01/suggestions/?meal=breakfast").json()["items"]
    assert [item["recipe"]["id"] for item in items] == [made["id"]]


@pytest.mark.parametrize("method", ["get", "put", "patch", "delete"])
@pytest.mark.parametrize("route", ["", "rating/"])
def test_a_private_recipe_is_a_404_even_for_an_admin(owner, admin, api_for, method, route):
    url = f"{RECIPES}{make_recipe(owner=owner).pk}/{route}"
    status = getattr(api_for(admin), method)(url, PORRIDGE | {"value": 4}).status_code
    assert status == (405 if (method, route) == ("patch", "rating/") else 404)


def test_a_shared_recipe_is_read_by_all_and_changed_by_its_owner_alone(owner, admin, api_for):
    url = f"{RECIPES}{make_recipe(owner=owner).pk}/"
    api_for(owner).patch(url, {"private": False})
    assert api_for(admin).get(url).status_code == 200
    assert api_for(admin).patch(url, {"title": "Mine"}).status_code == 404
    assert api_for(owner).delete(url).status_code == 204
    assert api_for(owner).get(url).status_code == 404


def test_only_an_admin_edits_a_collections_recipe(owner, admin, api_for):
    url = f"{RECIPES}{make_recipe().pk}/"
    assert api_for(owner).patch(url, {"title": "Mine"}).status_code == 404
    assert api_for(admin).patch(url, {"courses": ["snack"]}).json()["meals"] == ["snack"]
    assert api_for(admin).patch(url, {"private": True}).status_code == 400


def test_published_nutrition_goes_when_the_amounts_change(owner, api_for):
    api, url = api_for(owner), f"{RECIPES}{make_recipe(owner=owner, nutrition={'energy_kcal': 5}).pk}/"
    assert api.patch(url, {"title": "Renamed"}).json()["nutrition"]["energy_kcal"] == 5
    assert api.patch(url, {"ingredients": ["100 g oats"]}).json()["nutrition"]["energy_kcal"] > 300


@pytest.mark.parametrize(
    "fault",
    [{"title": " "}, {"servings": 0}, {"servings": "nan"}, {"ingredients": []}, {"ingredients": ["x"] * 301}],
)
def test_a_bad_recipe_is_refused_by_field(owner, api_for, fault):
    response = api_for(owner).post(RECIPES, PORRIDGE | fault)
    assert (response.status_code, response.json().keys()) == (400, fault.keys())
    assert not Recipe.objects.exists()


def test_a_rating_is_set_and_taken_back(owner, api_for):
    api, url = api_for(owner), f"{RECIPES}{make_recipe().pk}/rating/"
    assert api.put(url, {"value": 4}).json() == api.get(url).json() == {"value": 4}
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)


@pytest.mark.parametrize("value", [0, 6, "nan", True, None, [4]])
def test_a_rating_off_the_scale_is_refused(owner, api_for, value):
    assert api_for(owner).put(f"{RECIPES}{make_recipe().pk}/rating/", {"value": value}).status_code == 400


def test_an_id_past_any_integer_column_is_a_404(owner, api_for):
    assert api_for(owner).get(f"{RECIPES}{10**30}/").status_code == 404
