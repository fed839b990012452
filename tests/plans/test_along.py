"""What goes along when an entry is moved, removed or restored."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, BrokenBarrierError

import pytest
from django.db import connection
from support.households import day, move_in, plan
from support.kitchen import set_diet
from support.people import make_user
from support.undoing import Planner, said, standing

from mealplanner.plans import cooking, entries, portions, undoing
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of


@pytest.fixture
def act(owner, client_for):
    return Planner(client_for(owner))


@pytest.fixture
def stew(owner, housemate):
    stew = plan(owner, "2 eggs")
    portions.share(stew)
    return stew


def test_an_untouched_portion_follows_each_time_and_a_changed_one_is_named(act, owner, housemate, stew):
    (theirs,) = portions.share(stew, [move_in(owner, make_user("cy")).pk]).given
    entries.change(theirs, servings=2)
    assert said(act("move", stew, day=day(1))) == (
        "Moved Stew to Tuesday’s dinner. housemate’s portion followed. "
        "cy keeps Stew for Monday’s dinner: they have changed it."
    )
    act("move", stew, day=day(2))
    assert (standing(housemate, "day"), standing(theirs.user, "day")) == ([(day(2),)], [(day(0),)])


def test_a_portion_does_not_follow_to_a_meal_that_is_not_shared(act, housemate, stew):
    assert "they cannot join Monday’s lunch" in said(act("move", stew, meal="lunch"))
    assert standing(housemate, "meal") == [("dinner",)]


@pytest.mark.parametrize("action", ["remove", "clear"])
def test_a_portion_goes_and_comes_back_with_its_dish(act, housemate, stew, action):
    assert "housemate’s portion followed" in said(act(action, stew))
    assert standing(housemate) == []
    assert "housemate’s portion followed" in said(act("restore", stew))
    assert standing(housemate, "title", "edits") == [("Stew", 0)]


def test_restoring_brings_back_no_portion_that_is_now_unsafe(act, housemate, stew):
    act("remove", stew)
    set_diet(housemate, exclude=["egg"])
    assert "housemate’s portion is not back" in said(act("restore", stew))
    assert standing(housemate) == []


def test_restoring_brings_back_no_portion_that_its_owner_declined(act, housemate, stew):
    entries.remove(Entry.objects.get(user=housemate))
    entries.restore(entries.remove(stew))
    assert standing(housemate) == []


def test_the_cooks_dish_does_not_follow_a_guests_portion(owner, housemate, stew):
    entries.remove(entries.change(Entry.objects.get(user=housemate), day=day(3)))
    assert standing(owner, "day") == [(day(0),)]


def test_correcting_the_diary_leaves_other_plans_alone(housemate, stew):
    entries.remove(entries.set_status(stew, "eaten"))
    assert standing(housemate, "title") == [("Stew",)]


@pytest.mark.parametrize("way_back", ["restore", "undo"])
def test_the_amount_outlives_the_entry_that_carried_it(act, owner, stew, way_back):
    cooking.set_cooked_servings(stew, 8)
    leftover = cooking.add_leftover(stew, day(1), "lunch")
    removed = act("remove", stew)
    assert pot_of(leftover).cooked_servings == 8
    act.undo(removed) if way_back == "undo" else act("restore", stew)
    assert standing(owner, "cooked_servings") == [(8,), (None,)]


def test_two_housemates_who_move_shared_dishes_at_once_do_not_deadlock(transactional_db, owner, housemate):
    dishes = [plan(person, "1 leek", on=on) for person, on in ((owner, 0), (housemate, 10))]
    for dish in dishes:
        portions.share(dish)
    start = Barrier(2)

    def keep_moving(dish):
        first = dish.day
        try:
            for step in range(1, 6):
                start.wait()
                with undoing.recording(dish.user) as change:
                    entries.remove(dish)
                undoing.undo(change)
                start.wait()
                entries.change(dish, day=first + step * (day(1) - day(0)))
        except BrokenBarrierError:
            pass  # the other thread has failed, and says why
        except BaseException:
            start.abort()
            raise
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(keep_moving, dishes))
    assert standing(owner, "day") == standing(housemate, "day") == [(day(5),), (day(15),)]
