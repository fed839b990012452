import datetime as dt
import html
import re

import pytest
from django.urls import reverse
from support.households import day, plan
from support.kitchen import make_recipe, set_diet

from mealplanner.foods.current import current_table
from mealplanner.households import membership
from mealplanner.households.models import Eater
from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from recommender.models import Event


@pytest.fixture
def stew(owner):
    steps = ["Simmer for 20-25 minutes."]
    return plan(
        owner, "1. 200 g lentils", "1 onion", serves=2, steps=steps, keeps_days=2, freezes=True, owner=owner
    )


@pytest.fixture
def read(client_for):
    def read_(entry, query=""):
        page = client_for(entry.user).get(reverse("cookmode:cook", args=[entry.pk]) + query)
        assert page.status_code == 200
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", page.text)).split())

    return read_


def test_it_opens_at_the_amount_for_everyone_and_says_where_the_rest_goes(stew, owner, read):
    Eater.objects.create(user=owner, name="Mia", portion=0.5, meals=["dinner"])
    cooking.add_leftover(stew, day(1), "lunch")
    cooking.add_leftover(stew, day(5), "dinner")
    cooking.set_cooked_servings(stew, 6)
    page = read(stew)
    for words in (
        "Cook 6 servings",
        "1. 600 g lentils 3 onions",
        "1½ servings on the table You 1 Mia ½",
        "3 servings in the fridge 1 for lunch on Tuesday, 2 to spare. It keeps until Wednesday",
        "1½ servings in the freezer 1½ for dinner on Saturday.",
    ):
        assert words in page


def test_a_leftover_is_reheated_and_leads_to_its_method(stew, read):
    fresh, frozen = (cooking.add_leftover(stew, day(on), "lunch") for on in (1, 5))
    assert all(words in read(fresh) for words in ("Leftovers from Monday", "Reheat it only once"))
    assert "lentils" not in read(fresh)
    assert "300 g lentils" in read(fresh, "?method")
    assert all(words in read(frozen) for words in ("From the freezer", "Thaw it overnight"))


def test_a_leftover_past_its_time_gets_a_warning_and_no_way_to_reheat_it(stew, read):
    late = cooking.add_leftover(stew, day(5), "lunch")
    edit_recipe(stew.recipe, freezes=False)
    assert "past its time" in read(late)
    assert "Reheat" not in read(late)
    assert "1 serving will not keep" in read(stew)


def test_a_linked_recipe_is_written_out_and_made_first(stew, owner, read):
    make_recipe("Salsa", ["4 tomatoes"], steps=["Chop finely."], servings=4, owner=owner)
    edit_recipe(stew.recipe, lines=["200 g lentils", "4 servings [recipe:Salsa]"])
    page = read(stew)
    assert "Salsa 50% of its recipe goes into this dish, in these amounts. 2 tomatoes" in page
    assert page.index("Chop finely.") < page.index("Simmer for")


def test_a_housemates_private_dish_opens_and_stays_as_it_was_once_they_leave(stew, owner, housemate, read):
    portions.share(stew)
    theirs = Entry.objects.get(user=housemate)
    assert "housemate’s private recipe" in read(theirs)
    assert "Simmer for" in read(theirs)
    assert "Open the recipe" not in read(theirs)
    membership.leave(membership.member_of(owner))
    edit_recipe(stew.recipe, steps=["A secret."])
    assert "Simmer for" in read(theirs)
    assert not Event.objects.filter(kind="view").exists()


def test_a_recipe_that_was_made_private_is_not_shown(owner, stranger, read):
    entry = plan(owner, "1 onion")
    Recipe.objects.update(owner=stranger, is_private=True)
    assert "can no longer be shown" in read(entry)
    assert "onion" not in read(entry)


def test_the_cook_is_warned_of_allergens(owner, read):
    entry = plan(owner, "2 eggs", "50 g peanuts")
    Eater.objects.create(user=owner, name="Mia", meals=["dinner"], exclude=["egg"])
    set_diet(owner, exclude=["peanut"])
    assert all(words in read(entry) for words in ("which you exclude", "Mia excludes"))


def test_opening_it_is_a_view_but_fetching_it_ahead_is_not(stew, owner, client_for):
    url = reverse("cookmode:cook", args=[stew.pk])
    client_for(owner).get(url, headers={"Purpose": "prefetch"})
    client_for(owner).get(url)
    assert Event.objects.filter(kind="view", item_id=stew.recipe_id).count() == 1


def test_a_single_food_leads_back_to_its_day(owner, client_for):
    entry = entries.add_food(owner, day(0), "snack", current_table().get("apple"), 100)
    assert client_for(owner).get(reverse("cookmode:cook", args=[entry.pk])).url == f"/days/{day(0)}/"


@pytest.mark.parametrize(("ahead", "status"), [(0, "eaten"), (1, "planned")])
def test_it_is_marked_as_eaten_on_its_day(stew, owner, client_for, ahead, status):
    entries.change(stew, day=owner.today() + dt.timedelta(days=ahead))
    answer = client_for(owner).post(reverse("cookmode:eaten", args=[stew.pk]) + "?next=/week/")
    assert (answer.url, Entry.objects.get().status) == ("/week/", status)


def test_back_leads_to_the_page_that_opened_it_and_never_to_another_site(stew, owner, client_for):
    def back(query="", **headers):
        url = reverse("cookmode:cook", args=[stew.pk]) + query
        return client_for(owner).get(url, headers=headers).context["back"]

    assert back(Referer=f"http://testserver/week/{day(0)}/") == f"/week/{day(0)}/"
    assert back("?next=//elsewhere.example/") == back() == f"/days/{day(0)}/"
