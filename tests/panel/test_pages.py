import datetime as dt
import re

import pytest
from support.kitchen import energy, make_recipe, set_diet
from support.pages import undo_url, words
from support.planner import plan, planned, stock_kitchen

from mealplanner.panel import suggestions
from mealplanner.plans.models import Entry
from recommender import feedback
from recommender.live_algorithm import Assignment, live_spec
from recommender.models import ModelVersion, TasteCorrection


@pytest.fixture
def dishes(owner):
    return stock_kitchen(owner)


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.fixture
def act(client, owner):
    return lambda **fields: client.post(f"/days/{owner.today()}/change/", fields)


def page_words(client, url="/"):
    response = client.get(url)
    assert response.status_code == 200
    return words(response.text)


def test_a_newcomer_is_sent_to_onboarding(client, owner):
    owner.onboarded_at = None
    owner.save()
    assert client.get("/").url.startswith("/welcome/")


def test_one_answer_carries_the_day_its_meters_and_the_panel(act, dishes):
    shown = words(act(action="add", meal="breakfast", recipe=dishes["Porridge"].pk).json()["html"])
    assert "Porridge 400 kcal" in shown
    assert "1,000 kcal to go" in shown
    assert "Suggestions for lunch" in shown


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "move", "meal": "dinner"},
        {"action": "move", "day": "2031-01-01"},
        {"action": "resize", "servings": 1.5},
        {"action": "mark", "status": "eaten"},
        {"action": "remove"},
    ],
)
def test_every_change_comes_with_its_undo(act, owner, dishes, fields):
    entry = plan(owner, "lunch", dishes["Lentil soup"])
    state = Entry.objects.values_list("day", "meal", "servings", "status", "removed_at")
    before = state.get()
    undo = act(entry=entry.pk, **fields).json()["undo"]
    assert state.get() != before
    act(**undo)
    assert state.get() == before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "eat"}, "The action is one of"),
        ({"meal": "brunch"}, "The meal is one of"),
        ({"servings": "nan"}, "Servings"),
        ({"servings": 0}, "more than 0"),
        ({"servings": "1e300"}, "at most 50"),
        ({"recipe": 10**30}, "no longer available"),
        ({"recipe": ""}, "no longer available"),
        ({"food": "ambrosia"}, "food table"),
        ({"token": "forged"}, "not the token"),
        ({"action": "dismiss", "token": "forged"}, "not the token"),
        ({"action": "move", "day": "9999-12-31"}, "Give a date"),
    ],
)
def test_a_bad_change_names_its_cause(act, owner, dishes, fields, cause):
    response = act(**{"action": "add", "meal": "lunch", "recipe": dishes["Porridge"].pk} | fields)
    assert response.status_code in (400, 404)
    assert cause in response.json()["error"]
    assert planned(owner) == []


def test_other_peoples_entries_and_private_recipes_are_out_of_reach(act, client, stranger):
    secret = make_recipe("Secret stew", owner=stranger)
    theirs = plan(stranger, "dinner", secret)
    assert act(action="remove", entry=theirs.pk).status_code == 404
    assert act(action="add", meal="lunch", recipe=secret.pk).status_code == 404
    for url in ("/?meal=dinner", "/planner/search/?q=stew", "/planner/tree/?grouping=course&key=dinner"):
        assert "Secret" not in page_words(client, url)


def test_an_excluded_dish_is_flagged_before_and_after_it_is_planned(act, client, owner):
    satay = make_recipe("Satay", ["50 g peanut butter"], nutrition={"energy_kcal": 300})
    set_diet(owner, energy(max=2000), exclude=["peanut"])
    assert "Contains peanuts" in page_words(client, "/planner/search/?q=satay")
    answer = act(action="add", meal="dinner", recipe=satay.pk).json()
    assert answer["warnings"] == ["Satay contains peanuts, which you exclude."]
    assert "Check the allergens" in answer["html"]
    assert "Within your diet" not in answer["html"]


def test_unknown_totals_and_hidden_recipes_are_said_so(client, owner):
    set_diet(owner, energy(max=2000))
    plan(owner, "lunch", make_recipe("Mystery", ["200 g zzyzx"]))
    assert "Total unknown" in page_words(client)
    set_diet(owner, exclude=["peanut"])
    assert "1 dinner recipe is hidden" in page_words(client, "/?meal=dinner")


def test_every_rule_has_a_meter_in_the_persons_own_unit(client, owner):
    owner.energy_unit = "kJ"
    owner.save()
    set_diet(
        owner, energy(max=2000), energy(min=500, per="meal", meal="lunch"), energy(max=10000, per="week")
    )
    shown = page_words(client)
    assert all(verdict in shown for verdict in ("8,368 kJ left", "2,092 kJ to go", "41,840 kJ left"))


def test_the_planner_works_without_a_panel(act, client, dishes, monkeypatch):
    monkeypatch.setattr(suggestions, "assignment_for", lambda user_id: Assignment(None, "control"))
    assert "Suggestions" not in page_words(client)
    assert act(action="add", meal="lunch", recipe=dishes["Porridge"].pk).status_code == 200


def test_a_title_stays_text(client, owner):
    plan(owner, "dinner", make_recipe('"><img src=x>'))
    for url in ("/?meal=dinner", "/planner/search/?q=img"):
        html = client.get(url).text
        assert "&lt;img src=x" in html
        assert "<img src=x" not in html


@pytest.mark.parametrize(
    "url",
    [
        "/days/1900-01-01/",
        "/days/2200-12-31/",
        "/?meal=tea&k=-1",
        "/planner/tree/?grouping=x&key=y&page=z",
        "/planner/foods/",
        "/planner/foods/?q=1e999+g+rice",
        "/planner/foods/?q=1/0+apples",
        "/taste/?page=99",
    ],
)
def test_odd_addresses_still_give_a_page(client, dishes, url):
    assert client.get(url).status_code == 200


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("an apple", r"Apple 1 piece \(1\d\d g\)"), ("200 g yoghurt", "Yogh?urt 200 g"), ("yog", "Yogh?urt")],
)
def test_a_food_is_offered_as_typed(client, typed, offered):
    assert re.match(offered, page_words(client, f"/planner/foods/?q={typed}"))


def test_going_to_a_date(client):
    assert client.get("/days/?date=2031-05-04").url == f"/days/{dt.date(2031, 5, 4)}/"
    assert "Give a date" in client.get("/days/?date=soon", follow=True).text


def test_taste_shows_what_ratings_imply(client, owner):
    feedback.rate(owner.pk, make_recipe("Fish", ["100 g salmon"]).pk, 5)
    feedback.rate(owner.pk, make_recipe("Steak", ["100 g beef"]).pk, 1)
    liked, disliked = page_words(client, "/taste/").lower().split("less keen on")
    assert "salmon" in liked
    assert "beef" in disliked


def test_taste_guesses_no_liking_for_what_is_excluded(client, owner):
    feedback.rate(owner.pk, make_recipe("Fish", ["100 g salmon", "20 g peanuts"]).pk, 5)
    feedback.rate(owner.pk, make_recipe("Steak", ["100 g beef"]).pk, 1)
    assert "Peanuts" in page_words(client, "/taste/")
    set_diet(owner, exclude=["peanut"])
    words = page_words(client, "/taste/")
    assert "Salmon" in words
    assert "Peanuts" not in words


def test_a_taste_correction_is_stored_and_undone(client, owner):
    make_recipe("Fish", ["100 g salmon"])
    response = client.post("/taste/correct/", {"ingredient": "Salmon", "opinion": "like"}, follow=True)
    assert TasteCorrection.objects.get(user=owner).strength == 1
    client.post(undo_url(response))
    assert not TasteCorrection.objects.exists()


def test_a_correction_tells_nothing_of_private_recipes(client, stranger):
    make_recipe("Fish", ["100 g salmon"], owner=stranger)
    response = client.post("/taste/correct/", {"ingredient": "salmon", "opinion": "like"}, follow=True)
    assert "No recipe here has" in response.text


def test_a_dismissed_recipe_can_be_brought_back(client, owner, dishes):
    feedback.record(owner.pk, dishes["Porridge"].pk, "dismiss")
    assert "Porridge Bring back" in page_words(client, "/taste/")
    client.post("/taste/dismissed/", {"recipe": dishes["Porridge"].pk})
    assert feedback.dismissed_items(owner.pk) == []


def test_an_admin_picks_the_live_algorithm_and_can_undo_it(admin, client_for, dishes):
    client, before = client_for(admin), live_spec()
    response = client.post("/recommender/", {"algorithm": "cf", "parameters": "neighbours=7"}, follow=True)
    assert live_spec() == "cf:neighbours=7"
    assert ModelVersion.objects.get(spec="cf:neighbours=7").status == "ready"
    client.post(undo_url(response))
    assert live_spec() == before


def test_a_bad_parameter_is_named_and_changes_nothing(admin, client_for):
    before = live_spec()
    response = client_for(admin).post("/recommender/", {"algorithm": "cf", "parameters": "colour=red"})
    assert re.search(r'role="alert".*colour', response.text)
    assert live_spec() == before


def test_only_an_admin_retrains(admin, researcher, client_for, dishes):
    assert client_for(researcher).post("/recommender/retrain/").status_code == 403
    assert client_for(researcher).get("/recommender/").status_code == 403
    assert not ModelVersion.objects.exists()
    client_for(admin).post("/recommender/retrain/")
    assert ModelVersion.objects.get().status == "ready"
