import pytest
from support.households import NEXT_WEEK, WEEK, day, listed, move_in, plan
from support.kitchen import set_diet
from support.people import make_user
from support.stock import asked_about, buy_all, have, held, row

from mealplanner.accounts.personal_data import erase
from mealplanner.households import membership
from mealplanner.plans import entries, portions
from mealplanner.shopping import changes
from mealplanner.shopping.carrying_forward import carry_all_forward
from mealplanner.shopping.dates import Span
from mealplanner.shopping.models import StockNote, Tick
from mealplanner.shopping.reading import Shopping, list_of
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.supplies import Supply, supplies_for

KITCHEN = "/api/v1/kitchen/"


@pytest.fixture(autouse=True)
def _on_monday(go_to):
    go_to(0)


@pytest.fixture
def api(api_for, owner):
    return api_for(owner)


def test_a_tick_adds_the_pack_cooking_takes_from_it_and_both_can_be_taken_back(owner):
    dish = plan(owner, "100 g rice", "2 eggs", "1 tsp salt", on=1)
    buy_all(owner)
    assert held(owner) == {"rice": 1000, "egg": 300}
    entries.set_status(dish, "eaten")
    assert held(owner) == {"rice": 900, "egg": 200}
    assert listed(owner) == {"2 eggs": True, "100 g rice": True}
    entries.set_status(dish, "planned")
    changes.set_ticked(owner, WEEK, ["egg"], False)
    assert held(owner) == {"rice": 1000}


def test_a_meal_planned_long_ago_takes_from_the_stock_when_it_is_eaten(owner, go_to):
    dish = plan(owner, "100 g rice", on=20)
    go_to(20)
    have(owner, "500 g rice")
    entries.set_status(dish, "eaten")
    assert held(owner) == {"rice": 400}


def test_a_day_that_has_passed_has_cooked_what_was_not_skipped(owner, go_to):
    plan(owner, "100 g rice")
    skipped = plan(owner, "200 g rice", on=1)
    buy_all(owner)
    go_to(3)
    assert held(owner) == {"rice": 700}
    entries.set_status(skipped, "skipped")
    assert held(owner) == {"rice": 900}


def test_the_list_has_only_the_shortfall_in_whole_packs_with_its_cost(api, owner):
    plan(owner, "300 g rice", "9 eggs", "1 onion", "2 cups zorblax")
    have(owner, "100 g rice, 2 eggs, 3 onions")
    answer = api.get(f"/api/v1/shopping-list/?{WEEK.query}").json()
    names = ("display", "grams", "bought_grams", "packs", "keeps_days", "cost")
    assert [[item[name] for name in names] for item in answer["items"]] == [
        ["7 eggs", 350, 600, "2 × box of 6", 21, 3.3],
        ["200 g rice", 200, 1000, "1 × 1 kg bag", None, 1.3],
        ["2 cups zorblax", None, None, "", None, None],
    ]
    assert [item["display"] for item in answer["in_kitchen"]] == ["1 onion"]
    assert (answer["cost"], answer["cost_details"]["note"]) == (
        4.6,
        "A model’s estimate. 1 of 3 things has no price.",
    )
    buy_all(owner)
    assert listed(owner) == {"7 eggs": True, "200 g rice": True, "2 cups zorblax": True}
    assert held(owner) == {"egg": 700, "rice": 1100, "onion": 330}


def test_a_slightly_smaller_can_is_one_can_at_its_own_price_with_nothing_left(api, owner):
    api.patch("/api/v1/prices/chickpeas/", {"pack_grams": 250, "price_per_kg": 4}, format="json")
    dish = plan(owner, "240 g canned chickpeas (drained weight)", servings=7)
    item = row(owner, "chickpeas")
    assert (item.display, item.grams, item.cost.known, item.notes) == ("7 cans chickpeas", 1680, 7, [])
    buy_all(owner)
    entries.set_status(dish, "eaten")
    assert held(owner) == {}


def test_a_pack_is_named_and_shelved_as_it_is_sold(owner):
    plan(owner, "10 g ginger", "1 whole chicken", "100 g mixed berries", "400 g canned tomatoes")
    assert [(item.packs, item.aisle) for item in Shopping.load(owner, WEEK).items] == [
        ("1 piece", "Fruit and vegetables"),
        ("1 piece", "Meat and fish"),
        ("1 × 400 g can", "Cans and jars"),
        ("1 × 500 g bag", "Frozen"),
    ]


def test_an_open_pack_keeps_less_long_and_a_scrap_is_not_asked_about(owner, go_to):
    plan(owner, "230 g spinach")
    plan(owner, "50 g pesto", on=6)
    buy_all(owner)
    have(owner, "opened pesto, 20 g rocket by Tuesday")
    go_to(5)
    assert asked_about(owner) == {"pesto": 140, "rocket": 20}


def test_what_is_left_of_last_weeks_packs_is_not_bought_again_if_it_keeps(owner):
    for week in (0, 7):
        plan(owner, "100 g rice", "50 g spinach", "100 ml coconut milk", on=week + 1)
    buy_all(owner)
    assert listed(owner, NEXT_WEEK) == {"50 g spinach": False, "1 can coconut milk": False}


def test_the_oldest_goes_first_and_a_smaller_count_renews_no_date(api, owner, go_to):
    have(owner, "6 eggs by Friday")
    go_to(1)
    have(owner, "6 more eggs")
    entries.set_status(plan(owner, "4 eggs", on=1), "eaten")
    api.put(f"{KITCHEN}egg/", {"grams": 350})
    assert supplies_for(owner, ["egg"], day(1))["egg"].lots == ((50, day(4)), (300, day(22)))


def test_a_count_is_not_charged_again_for_what_was_eaten_before_it(owner, go_to):
    lunch = plan(owner, "2 eggs", meal="lunch")
    plan(owner, "1 egg")
    entries.set_status(lunch, "eaten")
    have(owner, "4 eggs")
    entries.change(lunch, servings=2)
    assert held(owner) == {"egg": 200}
    go_to(1)
    assert held(owner) == {"egg": 150}


def test_a_count_unticks_only_what_has_gone(api, owner):
    plan(owner, "4 eggs", on=2)
    buy_all(owner)
    have(owner, "5 eggs")
    assert listed(owner) == {"4 eggs": True}
    have(owner, "1 egg")
    assert row(owner, "egg").more == "3 more since it was ticked"
    api.delete(f"{KITCHEN}egg/")
    assert (listed(owner), row(owner, "egg").more) == ({"4 eggs": False}, "")
    buy_all(owner)
    assert (listed(owner), held(owner)) == ({"4 eggs": True}, {"egg": 300})


def test_what_is_past_its_time_is_asked_about_and_then_drops_out(owner, go_to):
    have(owner, "200 g spinach by Tuesday")
    plan(owner, "100 g spinach", on=3)
    assert listed(owner) == {"100 g spinach": False}
    go_to(2)
    assert (held(owner), asked_about(owner)) == ({}, {"spinach": 200})
    go_to(12)
    assert asked_about(owner) == {}


def test_food_that_will_not_keep_until_its_cooking_says_what_to_do(owner, go_to):
    plan(owner, "240 g salmon", on=5)
    plan(owner, "1 lettuce", "250 g cod", on=1)
    plan(owner, "1 lettuce", on=6)
    assert {item.key: item.advice for item in Shopping.load(owner, WEEK).items} == {
        "salmon": "Will not keep until Saturday: freeze it, or buy it on Friday",
        "cod": "",
        "lettuce": "",
    }
    buy_all(owner)
    go_to(4)
    assert (row(owner, "salmon").checked, row(owner, "salmon").advice) == (
        True,
        "Will not keep until Saturday: freeze it",
    )
    assert (held(owner)["salmon"], asked_about(owner)) == (240, {})


def test_stock_without_a_date_is_counted_on_with_advice_until_its_time_has_passed(owner, go_to):
    have(owner, "salmon")
    plan(owner, "200 g salmon", on=5)
    assert (listed(owner), held(owner)) == ({}, {"salmon": None})
    assert row(owner, "salmon").advice == "What you have will not keep until Saturday: freeze it"
    go_to(3)
    assert listed(owner) == {"200 g salmon": False}


def test_once_monday_is_eaten_and_all_is_ticked_the_week_has_nothing_to_buy(owner, go_to):
    entries.set_status(plan(owner, "1 leek", "2 onions"), "eaten")
    plan(owner, "1 onion", on=2)
    go_to(1)
    buy_all(owner, Span.week_from(day(1)))
    assert listed(owner) == {"1 onion": True}


def test_a_list_of_past_days_still_says_what_was_planned(owner, go_to):
    plan(owner, "1 leek")
    go_to(9)
    assert listed(owner) == {"1 leek": False}
    buy_all(owner)
    assert (listed(owner), held(owner)) == ({"1 leek": True}, {})


def test_an_own_item_that_names_a_food_is_stock_while_it_is_ticked(owner):
    keys = [changes.add_own_item(list_of(owner), text).key for text in ("4 eggs", "hand cream", "salt")]
    changes.set_ticked(owner, WEEK, keys, True)
    changes.set_ticked(owner, WEEK, keys, True)
    assert held(owner) == {"egg": 300}
    changes.set_ticked(owner, WEEK, keys, False)
    assert held(owner) == {}


@pytest.mark.parametrize(
    ("text", "aisle"),
    [
        ("Kitchen roll", "Other"),
        ("hand cream", "Other"),
        ("bath salts", "Other"),
        ("baby oil", "Other"),
        ("baby carrots", "Fruit and vegetables"),
        ("bread rolls", "Bakery"),
    ],
)
def test_what_is_not_eaten_goes_under_other(owner, text, aisle):
    assert changes.add_own_item(list_of(owner), text).aisle == aisle


def test_each_person_reads_one_spelling(api, owner, housemate):
    housemate.units = "us"
    plan(owner, "1 courgette", "1 zucchini")
    assert (list(listed(owner)), list(listed(housemate))) == (["2 courgettes"], ["2 zucchini"])
    assert api.get(f"/api/v1/shopping-list/?{WEEK.query}").json()["items"][0]["food"] == "zucchini"


def test_stock_does_not_hide_the_brand_that_someone_counts_on(owner):
    set_diet(owner, exclude=["celery"], own_brands=[["stock-cube", "celery"]])
    plan(owner, "1 stock cube")
    changes.set_staples(list_of(owner), {"stock-cube": False})
    have(owner, "10 stock cubes")
    shopping = Shopping.load(owner, WEEK)
    assert (shopping.in_kitchen[0].reminders, shopping.kitchen_needs_care) == (
        ["Must be free of celery"],
        True,
    )
    assert "stock cube (Must be free of celery)" in shopping.text


def test_the_api_sets_reads_and_removes_stock(api, api_for, housemate, stranger):
    answer = api.put(f"{KITCHEN}spinach/", {"grams": 200, "use_by": str(day(2))})
    [item] = api_for(housemate).get(KITCHEN).json()["items"]
    assert item == answer.json()
    assert item.items() >= {"key": "spinach", "food": "spinach", "grams": 200, "use_by": str(day(2))}.items()
    assert api_for(stranger).get(KITCHEN).json()["items"] == []
    assert [api.delete(f"{KITCHEN}spinach/").status_code for _ in range(2)] == [204, 204]
    answer = api.post(KITCHEN, {"text": "6 eggs, zorblax"}).json()
    assert ([item["food"] for item in answer["items"]], answer["not_understood"]) == (
        ["egg", "zorblax"],
        ["zorblax"],
    )


@pytest.mark.parametrize(
    ("key", "body", "cause"),
    [
        ("zorblax", {"grams": 1}, "zorblax"),
        ("water", {"grams": 1}, "water"),
        ("egg", {"grams": -1}, "grams"),
        ("egg", {"grams": "nan"}, "grams"),
        ("egg", {"grams": 1e9}, "grams"),
        ("egg", {}, "grams"),
        ("egg", {"grams": 1, "use_by": "soon"}, "use_by"),
        ("egg", {"grams": 1, "use_by": "9999-12-31"}, "2200"),
    ],
)
def test_a_bad_count_is_refused_with_its_cause(api, key, body, cause):
    answer = api.put(f"{KITCHEN}{key}/", body)
    assert (answer.status_code, cause in answer.text, StockNote.objects.count()) == (400, True, 0)


def test_supplies_are_the_stock_after_what_is_cooked_before_the_week(owner):
    have(owner, "rice, 6 eggs, spinach by Friday")
    plan(owner, "100 g rice", "2 eggs", on=3)
    plan(owner, "100 g rice", on=8)
    supplies = supplies_for(owner, ["rice", "egg", "spinach", "salt", "line:1"], day(7))
    assert {key: each.stock_grams for key, each in supplies.items() if each.stock_grams} == {
        "rice": 900,
        "egg": 200,
    }
    assert (supplies["egg"].use_by, supplies["egg"].pack_grams) == (day(21), 300)
    assert (supplies["salt"].is_staple, supplies["line:1"]) == (True, Supply())


def test_months_of_use_are_read_from_a_few_days(owner, go_to):
    dish = plan(owner, "300 g rice", "1 egg").recipe
    have(owner, "zorblax")
    for week in range(12):
        go_to(7 * week)
        entries.add_recipe(owner, day(7 * week + 3), "lunch", dish)
        buy_all(owner, Span.week_from(day(7 * week)))
    assert held(owner)["rice"] == 4000 - 12 * 300
    assert len(Stock.load(owner).pots) <= 3
    go_to(400)
    carry_all_forward()
    assert list(held(owner).values()) == [100, None]
    assert (StockNote.objects.count(), Tick.objects.filter(is_settled=False).count()) == (2, 0)
    assert listed(owner) == {"2 eggs": True, "600 g rice": True}


def test_joining_adds_the_two_kitchens_and_charges_nothing_twice(owner, stranger, go_to):
    for user in (owner, stranger):
        have(user, "6 eggs")
        plan(user, "2 eggs", "100 g rice")
        plan(user, "1 egg", "100 g rice", on=4)
        buy_all(user)
    go_to(2)
    move_in(owner, stranger)
    assert held(owner) == {"egg": 400, "rice": 1800}
    assert listed(stranger) == {"400 g rice": True}
    go_to(5)
    assert held(stranger) == {"egg": 300, "rice": 1600}


def test_whoever_leaves_takes_what_was_ticked_for_their_own_meals(owner, housemate, go_to):
    plan(housemate, "100 g rice")
    plan(housemate, "200 g rice", "2 eggs", on=3)
    plan(owner, "300 g rice", on=4)
    buy_all(owner)
    go_to(1)
    member = membership.member_of(housemate)
    membership.leave(member)
    assert (held(owner), held(housemate)) == ({"rice": 700}, {"rice": 200, "egg": 300})
    assert all([*listed(owner).values(), *listed(housemate).values()])
    membership.undo_leaving(housemate, member)
    assert held(owner) == {"rice": 900, "egg": 300}


def test_the_last_member_takes_the_stock_along(owner):
    membership.start(owner, "Home")
    have(owner, "6 eggs")
    membership.leave(membership.member_of(owner))
    assert held(owner) == {"egg": 300}


def test_a_deleted_members_ticks_do_not_tick_a_newcomers_food(owner, housemate):
    plan(housemate, "2 onions", on=2)
    entries.remove(dropped := plan(housemate, "1 leek", on=2))
    portions.share(plan(housemate, "1 carrot", on=3))
    entries.restore(dropped)
    buy_all(housemate)
    entries.remove(dropped)
    erase(housemate)
    newcomer = move_in(owner, make_user("newcomer")).user
    plan(newcomer, "2 onions", "1 leek", on=2)
    assert listed(newcomer) == {"1 carrot": True, "1 leek": False, "2 onions": False}
    assert asked_about(owner) == {"onion": 220, "leek": 89}
