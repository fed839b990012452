"""Changes from a phone that had no signal, and the undoing of ticks."""

import pytest
from support.households import WEEK, listed, plan
from support.stock import held, row

from mealplanner.plans import entries
from mealplanner.shopping import changes

DAY = 24 * 3600


@pytest.fixture
def change(client_for, owner, go_to):
    go_to(0)
    site = client_for(owner)
    return lambda **fields: site.post(f"/shopping/change/?{WEEK.query}", fields).json()


def test_untick_everything_then_undo_brings_back_part_ticks(change, owner):
    plan(owner, "2 onions", "100 g rice")
    change(action="tick", key="onion rice", on="true")
    plan(owner, "1 onion", on=1)
    before = listed(owner), row(owner, "onion").more, held(owner)
    undo = change(action="untick_all")["undo"]
    assert (row(owner, "onion").more, held(owner)) == ("", {})
    change(**undo)
    change(**undo)
    assert (listed(owner), row(owner, "onion").more, held(owner)) == before
    assert before[1] == "1 more since it was ticked"


def test_that_undo_does_not_buy_again_what_a_housemate_has_ticked_since(change, owner, housemate):
    plan(owner, "100 g rice")
    change(action="tick", key="rice", on="true")
    undo = change(action="untick_all")["undo"]
    changes.set_ticked(housemate, WEEK, ["rice"], True)
    change(**undo)
    assert held(owner) == {"rice": 1000}


def test_a_change_that_is_sent_again_is_not_made_again(change, owner):
    plan(owner, "100 g rice")
    waiting = [
        {"action": "tick", "key": "rice", "on": "true", "amount": 100, "id": "a"},
        {"action": "add", "text": "candles", "id": "b"},
        {"action": "tick", "key": "new:b", "on": "true", "id": "c"},
    ]
    for fields in waiting:
        change(**fields)
    change(action="tick", key="rice", on="", id="d")
    for fields in waiting:
        assert "html" in change(**fields)
    assert listed(owner) == {"100 g rice": False, "candles": True}


def test_mondays_tick_that_arrives_on_wednesday_bought_mondays_food(change, owner, go_to):
    plan(owner, "100 g rice", "100 g spinach")
    go_to(2)
    change(action="tick", key="rice", on="true", amount=100, age=2 * DAY)
    assert (held(owner), listed(owner)) == ({"rice": 900}, {"100 g rice": True})


def test_a_tick_that_arrives_after_its_meal_was_eaten_fed_that_meal(change, owner):
    entries.set_status(plan(owner, "200 g rice", meal="lunch"), "eaten")
    entries.set_status(plan(owner, "100 g rice"), "eaten")
    change(action="tick", key="rice", on="true", amount=100, age=3600)
    assert held(owner) == {"rice": 900}


def test_a_late_untick_spares_a_housemates_newer_tick(change, owner, housemate):
    plan(owner, "100 g rice", on=1)
    changes.set_ticked(housemate, WEEK, ["rice"], True)
    change(action="tick", key="rice", on="true", amount=100, age=700)
    change(action="tick", key="rice", on="", age=600)
    assert (listed(owner), held(owner)) == ({"100 g rice": True}, {"rice": 1000})


def test_what_was_bought_for_a_meal_that_has_gone_or_shrunk_is_in_the_kitchen(change, owner):
    plan(owner, "1 onion")
    entries.remove(plan(owner, "2 onions", "2 leeks"))
    change(action="tick", key="onion", on="true", amount=3)
    for _ in range(2):
        assert "in your kitchen" in change(action="tick", key="leek", on="true", amount=2)["message"]
    assert held(owner) == {"onion": 330, "leek": 178}


def test_having_enough_buys_no_pack_and_can_be_undone(change, owner):
    plan(owner, "100 g spinach", on=6)
    undo = change(action="have", key="spinach")["undo"]
    assert (listed(owner), held(owner)) == ({}, {"spinach": 100})
    change(**undo)
    assert listed(owner) == {"100 g spinach": False}
