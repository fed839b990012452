from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from support.households import plan
from support.kitchen import energy, make_recipe, set_diet
from support.stock import have

from mealplanner.panel.shelves import shelves_for
from mealplanner.plans.models import Entry
from recommender import feedback
from recommender.experiment_hook import Assignment
from recommender.models import Impression, Pool
from recommender.training import retrain


@pytest.fixture(autouse=True)
def monday(go_to):
    go_to(0)


def shelved(user):
    return {shelf.title: [recipe.title for recipe, _ in shelf.cards] for shelf in shelves_for(user)}


def make_dishes(count, **draft):
    for number in range(count):
        make_recipe(f"Rice {number}", minutes=20, **draft)


def put_in_arm(monkeypatch, assignment):
    specs = list(filter(None, [assignment.spec]))
    experiments = SimpleNamespace(assignment=lambda user_id: assignment, specs=lambda: specs)
    monkeypatch.setattr("django.conf.settings.EXPERIMENTS", experiments)


def test_each_shelf_is_true_and_no_dish_is_on_two(owner):
    set_diet(owner, energy(max=2000))
    make_dishes(20, course="dinner")
    make_dishes(7, course="breakfast")
    make_recipe("Saag", ["100 g spinach"])
    make_recipe("Feast", nutrition={"energy_kcal": 4500}, minutes=5)
    eaten = [plan(owner, "1 leek", on=on, title=title) for title, on in [("Old", -30), ("Recent", -3)]]
    plan(owner, "1 leek", on=-40, title="Only planned")
    Entry.objects.filter(pk__in=[entry.pk for entry in eaten]).update(status=Entry.Status.EATEN)
    have(owner, "200 g spinach")
    shelves = shelved(owner)
    assert list(shelves) == [
        "For you",
        "Fits today",
        "Uses what you have",
        "Quick tonight",
        "Not cooked for a while",
    ]
    assert (shelves["Uses what you have"], shelves["Not cooked for a while"]) == (["Saag"], ["Old"])
    assert all(title.startswith("Rice") for title in shelves["Quick tonight"])
    recipes = [recipe for shelf in shelves_for(owner) for recipe, _ in shelf.cards]
    assert len(recipes) == len(set(recipes))
    assert not {"Feast", "Recent"} & {recipe.title for recipe in recipes}


def test_nothing_fits_a_day_that_is_used_up(owner):
    set_diet(owner, energy(max=2000))
    make_dishes(8)
    plan(owner, "1 leek", meal="breakfast", nutrition={"energy_kcal": 1990})
    assert list(shelved(owner)) == ["For you"]


def test_no_shelf_holds_what_is_excluded_unwelcome_or_private(owner, stranger, housemate):
    set_diet(owner, exclude=["egg"])
    set_diet(housemate, exclude=["milk"])
    make_recipe("Omelette", ["2 eggs"], minutes=5)
    make_recipe("Mystery", ["100 g zorblax"], minutes=5)
    make_recipe("Secret", owner=stranger, minutes=5)
    feedback.record(owner.pk, make_recipe("Gruel", minutes=5).pk, "dismiss")
    make_recipe("Cheese", ["100 g cheddar"], minutes=5)
    make_recipe("Saag", ["100 g spinach"])
    have(owner, "6 eggs, 1 kg rice, 200 g cheddar")
    # Dinners also suit lunch, which the housemate does not share.
    assert {title: sorted(dishes) for title, dishes in shelved(owner).items()} == {
        "For you": ["Cheese", "Saag"]
    }


def test_a_card_names_who_must_not_eat_it_at_another_meal(client_for, owner, housemate):
    set_diet(housemate, exclude=["milk"])
    make_recipe("Cheese", ["100 g cheddar"])
    shelf = client_for(owner).get("/recipes/").text.split('class="shelf-cards"')[1].split("</section>")[0]
    assert "at dinner: contains milk" in shelf


def test_an_arm_sets_the_shelves_and_its_logs_are_left_alone(client, owner, stranger, monkeypatch):
    make_dishes(5)
    feedback.rate(stranger.pk, make_recipe("Favourite").pk, 5)
    put_in_arm(monkeypatch, Assignment("popular+plain+sampled", arm="1:a", length=2, reasons=False))
    retrain()
    first = shelves_for(owner)[0]
    assert (first.cards[0][0].title, [remark for _, remark in first.cards]) == ("Favourite", ["", ""])
    client.force_login(owner)
    page = client.get("/recipes/").text
    assert "For you" in page
    assert "token=" not in page
    assert not Impression.objects.exists()
    assert not Pool.objects.exists()

    put_in_arm(monkeypatch, Assignment(None, arm="1:b"))
    page = client.get("/recipes/").text
    assert ("For you" in page, "Best for you" in page, "Favourite" in page) == (False, False, True)


def test_a_page_of_cards_adds_no_query_for_each_card(client, owner):
    set_diet(owner, energy(max=2000), exclude=["egg"])
    client.force_login(owner)

    def cost(address):
        client.get(address)
        with CaptureQueriesContext(connection) as queries:
            cards = client.get(address).text.count("<article")
        return cards, len(queries)

    addresses = ["/recipes/?q=rice+leek&sort=cost&measure=iron_mg&most=90", "/recipes/"]
    make_dishes(2)
    few = [cost(addresses[0])]
    make_dishes(11)  # enough for the same shelves both times
    make_dishes(6, course="breakfast")
    few.append(cost(addresses[1]))
    make_dishes(12)
    for address, (cards, queries) in zip(addresses, few, strict=True):
        more_cards, more_queries = cost(address)
        assert (more_cards > cards, more_queries) == (True, queries)
