from lxml import html
from support.diary import ago, dish
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.diary.gaps import recipes_for_gap
from mealplanner.plans.days import load_day
from recommender import feedback

IRON = {"measure": "iron_mg", "min": 18}


def recipe(title, iron, line="100 g rice", kcal=600, **options):
    return make_recipe(title, [line], nutrition={"energy_kcal": kcal, "iron_mg": iron}, **options)


def offered(user, measure="iron_mg"):
    return recipes_for_gap(load_day(user, user.today()), "dinner", measure, None, 20)


def test_the_richest_come_first_of_those_that_this_person_may_eat(owner, stranger, api_for):
    set_diet(owner, IRON, energy(1500, 1900), exclude=["peanut"], dislikes=["mushroom"])
    api_for(owner).post("/api/v1/household/eaters/", {"name": "Bo", "exclude": ["egg"], "meals": ["dinner"]})
    for title, iron in (("Some", 3), ("Most", 9), ("None", 0)):
        recipe(title, iron)
    recipe("Crowding", 40, kcal=3000)
    for line in ("50 g peanuts", "2 eggs", "100 g mushrooms", "1 jar of zorblax"):
        recipe(line, 15, line)
    recipe("Too large", 15, kcal=9000)
    recipe("Private", 15, owner=stranger)
    recipe("Breakfast", 15, course="breakfast")
    feedback.record(owner.pk, recipe("Dismissed", 15).pk, "dismiss")
    feedback.rate(owner.pk, recipe("Rated low", 15).pk, 1)
    sources = offered(owner)
    assert [item.recipe.title for item in sources.items] == ["Most", "Some", "Crowding"]
    assert (sources.items[0].share, sources.hidden_for_allergens) == (0.5, 1)


def test_nobody_is_led_to_what_they_only_limit(owner, client_for):
    set_diet(owner, {"measure": "potassium_mg", "max": 2000})
    recipe("Rice", 3)
    assert offered(owner).items
    assert not offered(owner, "potassium_mg").items
    assert "Your diet limits this" in client_for(owner).get("/diary/gaps/potassium_mg/").text
    assert client_for(owner).get("/diary/gaps/luck/").status_code == 404


def test_a_recipe_is_planned_from_the_page_once(owner, client_for):
    set_diet(owner, IRON, energy(1500, 1900))
    dish(owner, ago(owner, 1), iron_mg=6)
    lentils, client, tomorrow = recipe("Lentils", 9), client_for(owner), ago(owner, -1)
    page = client.get(f"/diary/gaps/iron_mg/?day={tomorrow}").text
    assert "Iron per day: 6 mg on average over 1 day" in page.replace("\u00a0", " ")
    (form,) = html.fromstring(page).xpath("//li//form")
    for _ in range(2):
        client.post(f"/diary/gaps/iron_mg/{form.action}", dict(form.fields))
    assert list(lentils.entries.values_list("day", "meal", "servings")) == [(tomorrow, "dinner", 1)]
