"""Storing several edits as one, and copies that keep how much is cooked."""

import datetime as dt
from dataclasses import replace

import pytest
from support.households import move_in
from support.kitchen import energy, make_recipe, set_diet
from support.undoing import standing
from support.weeks import DATES, MONDAY, put

from mealplanner.households.models import Eater
from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.models import Menu, Repeat
from mealplanner.weeks.week import load_week

NEXT_MONDAY = MONDAY + dt.timedelta(days=7)
AMOUNTS = ("cooked_servings", "batch_servings", "freezes_spare")


@pytest.fixture
def stew(owner):
    """Cooked for 8 on Monday, with leftovers on Tuesday and Wednesday."""
    recipe = make_recipe("Stew", ["800 g beef", "4 carrots"], servings=4, minutes=90)
    cooked = cooking.set_cooked_servings(put(owner, 0, "dinner", recipe), 8)
    for day in DATES[1:3]:
        cooking.add_leftover(cooked, day, "lunch")
    return cooked


def cooked_on(user, day):
    return pot_of(Entry.objects.of(user.pk).get(day=day, title="Stew")).cooked_servings


def test_housemates_get_safe_portions_from_the_same_pot(owner, housemate, stranger):
    set_diet(housemate, exclude=["egg"])
    stew, eggs = make_recipe("Stew"), make_recipe("Eggs", ["2 eggs"])
    own = [Item(DATES[n], "dinner", each.title, 1, each.pk, pot=n) for n, each in enumerate([stew, eggs])]
    theirs = [replace(item, housemate_id=housemate.pk) for item in own]
    edits = Edits([*theirs, *own, replace(own[0], housemate_id=stranger.pk)])
    assert sum(len(day.entries) for day in changes.preview(load_week(owner, MONDAY), edits)) == 2
    change = changes.apply(owner, edits, notes=["Five nights became three."])
    assert standing(housemate, "title", "cooked_with") == [("Stew", change.added[0])]
    assert standing(stranger) == []
    assert [note.split()[0] for note in change.notes] == ["Five", "Eggs", "A"]


def test_a_dish_can_be_removed_without_its_followers(owner, housemate, stew):
    portions.share(stew)
    changes.apply(owner, Edits(remove=[stew.pk], alone=[stew.pk]))
    assert standing(housemate, "title") == [("Stew",)]


def test_a_pot_is_cooked_in_another_amount_until_that_is_undone(owner, stew):
    edits = Edits.from_json(Edits(recook={stew.pk: (4, 2)}).as_json())
    change = changes.apply(owner, edits)
    assert standing(owner, *AMOUNTS[:2]) == [(4, 2), (None, 2), (None, 2)]
    changes.undo(change)
    assert standing(owner, *AMOUNTS[:2]) == [(8, None), (None, None), (None, None)]


def test_the_fingerprint_takes_in_everyone_at_the_table(owner, housemate, stew):
    seen = [changes.fingerprint(load_week(owner, MONDAY))]

    def is_noticed():
        seen.append(changes.fingerprint(load_week(owner, MONDAY)))
        return seen[-1] != seen[-2]

    assert not is_noticed()
    put(housemate, 3, "dinner", stew.recipe)
    assert is_noticed()
    set_diet(housemate, energy(1400, 1600))
    assert is_noticed()
    child = Eater.objects.create(user=housemate, name="Mia", portion=0.5, meals=["dinner"], exclude=[])
    assert is_noticed()
    for change in ({"exclude": ["egg"]}, {"portion": 1}):
        Eater.objects.filter(pk=child.pk).update(**change)
        assert is_noticed()


def test_the_fingerprint_takes_in_the_freezer(owner, stew):
    Entry.objects.update(freezes_spare=True)
    before = changes.fingerprint(load_week(owner, NEXT_MONDAY))
    Entry.objects.filter(day=DATES[2]).update(servings=6)
    assert changes.fingerprint(load_week(owner, NEXT_MONDAY)) != before


def test_the_fingerprint_tells_an_undone_edit_from_the_next(owner, stew, act):
    resized = act("resize", entry=stew.pk, servings=2)
    before = changes.fingerprint(load_week(owner, MONDAY))
    act(**resized["undo"])
    act("resize", entry=stew.pk, servings=3)
    assert changes.fingerprint(load_week(owner, MONDAY)) != before


@pytest.mark.parametrize("as_menu", [False, True])
def test_a_week_is_copied_with_its_pot(owner, stew, act, as_menu):
    Entry.objects.update(batch_servings=2, freezes_spare=True)
    if as_menu:
        act("use_menu", id=act("save_menu", name="Week", span="week")["undo"]["id"], to=NEXT_MONDAY)
    else:
        act("copy", span="week", to=NEXT_MONDAY)
    assert standing(owner, *AMOUNTS) == [(8, 2, True), (None, 2, True), (None, 2, True)] * 2
    assert len({entry.pot_id for entry in Entry.objects.all()}) == 2


def test_the_amount_is_copied_with_the_cooking_whoever_carries_it(owner, stew, act, stranger):
    move_in(owner, stranger)
    cooking.set_cooked_servings(Entry.objects.get(day=DATES[2]), 6)
    act("copy", to=DATES[5])
    assert cooked_on(owner, DATES[5]) == 6


def test_a_leftover_copied_without_its_cooking_is_a_whole_cooking(owner, stew, act):
    leftover = cooking.set_cooked_servings(Entry.objects.get(day=DATES[1]), 8)
    act("copy", day=DATES[1], to=DATES[4])
    act("copy_entry", entry=leftover.pk, day=DATES[5])
    put(owner, 0, "dinner", make_recipe("Pie"))
    entries.change(Entry.objects.get(title="Pie"), day=NEXT_MONDAY)
    act("copy", span="week", to=NEXT_MONDAY)
    whole = stew.recipe.batch_servings
    assert whole == 2
    assert [cooked_on(owner, day) for day in (*DATES[4:6], NEXT_MONDAY + dt.timedelta(days=1))] == [whole] * 3


def test_a_repeat_cooks_as_much_each_time(owner, stew, act, monkeypatch):
    monkeypatch.setattr(type(owner), "today", lambda self: MONDAY)
    act("repeat", entry=stew.pk, weekdays="0")
    assert cooked_on(owner, NEXT_MONDAY) == 8


def test_stopping_a_repeat_keeps_a_meal_that_has_been_shared(owner, housemate, stew, act, monkeypatch):
    monkeypatch.setattr(type(owner), "today", lambda self: MONDAY)
    stop = act("repeat", entry=stew.pk, weekdays="0")["undo"]
    portions.share(Entry.objects.get(day=NEXT_MONDAY))
    act(**stop)
    assert standing(owner, "day")[3:] == standing(housemate, "day") == [(NEXT_MONDAY,)]


def test_menus_and_repeats_of_the_release_still_plan(owner, act, client_for):
    item = {
        "day": str(MONDAY),
        "meal": "dinner",
        "title": "Stew",
        "servings": 2,
        "food_key": "",
        "grams": None,
    }
    item |= {
        "recipe_id": make_recipe("Stew").pk,
        "cooked_with_id": None,
        "request_key": "",
        "automatic": False,
    }
    menu = Menu.objects.create(user=owner, name="Old", starts_on=MONDAY, length=1, items=[item | {"pot": 7}])
    Repeat.objects.create(user=owner, item=item | {"pot": None}, weekdays=[1])
    act("use_menu", id=menu.pk, to=DATES[3])
    client_for(owner).get(f"/week/{MONDAY}/")
    assert standing(owner, "day", "servings") == [(DATES[1], 2), (DATES[3], 2)]
