"""Auto-plan, Swap, Try another and Mend, for a table of more than one."""

import pytest
from django.core.exceptions import ValidationError
from support.households import day, housemate
from support.kitchen import energy, set_diet
from support.weeks import auto_plan, cookbook, cookings, entries_of

from mealplanner.plans import entries
from mealplanner.plans.days import load_day, load_days
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of
from mealplanner.weeks.planning import offers
from mealplanner.weeks.processes import solving

__all__ = ["housemate"]


@pytest.fixture(autouse=True)
def book(owner):
    set_diet(owner, energy(1400, 1700))
    return cookbook()


def dinner_of(user, on=0):
    return Entry.objects.of(user.pk).get(day=day(on), meal="dinner", recipe__course="dinner")


def cook_for_four(api, recipe):
    body = {"recipe": recipe.pk, "meal": "dinner", "cooked_servings": 4}
    assert api.post(f"/api/v1/days/{day(0)}/entries/", body).status_code == 201


def swap(api, on=0):
    return auto_plan(api, swap=True, days=[day(on)], meals=["dinner"], compliant=False)


def mend(user, on=0):
    offers.accept(offers.offer_mend(user, day(on)))
    assert not any(status.over for status in load_day(user, day(on)).statuses)


def test_an_eaters_portion_and_exclusions_count_only_at_their_meals(owner, api):
    owner.eaters.create(name="Sam", portion=0.5, meals=["breakfast"], exclude=["milk", "gluten"])
    week = auto_plan(api)
    for entry in entries_of(week, "breakfast"):
        assert not {"milk", "gluten"} & set(entry["allergens"])
    assert all(each["pot_servings"] >= each["servings"] + 0.5 for each in cookings(week, "breakfast"))
    assert any({"milk", "gluten"} & set(entry["allergens"]) for entry in entries_of(week))


def test_housemates_get_portions_inside_their_own_diet_and_no_dislike(owner, housemate, api):
    set_diet(housemate, energy(max=450, per="meal", meal="dinner"), exclude=["milk"], dislikes=["leek"])
    auto_plan(api, for_housemates=True)
    for theirs in load_days(housemate, day(0), day(6)):
        dinner = dinner_of(housemate, theirs.date.weekday())
        assert dinner.pot_id == dinner_of(owner, theirs.date.weekday()).pot_id
        assert "Leek" not in dinner.title
        assert (theirs.compliant, theirs.warnings, theirs.meals["lunch"]) == (True, [], [])


def test_a_dinner_that_was_planned_before_is_said_to_be_unshared(owner, housemate, api, book):
    entries.add_recipe(owner, day(2), "dinner", book["Beef stew"])
    (note,) = auto_plan(api, for_housemates=True)["notes"]
    assert note.startswith("You had planned Wednesday’s dinner already, so housemate has no portion")


def test_a_swapped_dinner_is_still_cooked_for_four(owner, api, book):
    cook_for_four(api, book["Leek hotpot"])
    swap(api)
    assert dinner_of(owner).title != "Leek hotpot"
    assert pot_of(dinner_of(owner)).cooked_servings == 4


@pytest.mark.parametrize("on", [0, 6])
def test_leftovers_and_the_housemate_follow_a_swap_even_into_next_week(owner, housemate, api, book, on):
    first = entries.add_recipe(owner, day(on), "dinner", book["Leek hotpot"])
    assert api.post(f"/api/v1/entries/{first.pk}/share/").status_code < 300
    later = {"date": day(on + 1), "meal": "dinner"}
    assert api.post(f"/api/v1/entries/{first.pk}/leftovers/", later).status_code == 201
    swap(api, on)
    plates = [dinner_of(person, on + offset) for person in (owner, housemate) for offset in (0, 1)]
    assert len({plate.pot_id for plate in plates}) == 1
    assert not Entry.objects.filter(title="Leek hotpot", removed_at=None).exists()


def test_another_try_keeps_batches_whole_for_the_table(owner, api):
    owner.eaters.create(name="Sam", portion=0.75, meals=["dinner"])
    first, second = auto_plan(api), auto_plan(api, another=True)
    assert not {entry["id"] for entry in entries_of(first)} & {entry["id"] for entry in entries_of(second)}
    for entry in cookings(second, "dinner"):
        assert entry["pot_servings"] >= entry["servings"] + 0.75
        assert entry["recipe"]["minutes"] <= 15 or entry["pot_servings"] % 2 == 0


def test_a_pot_shrinks_again_when_an_eater_goes(owner, api):
    sam = owner.eaters.create(name="Sam", portion=2, meals=["dinner"])
    before = auto_plan(api, meals=["dinner"], days=[day(0)], effort="varied", compliant=False)
    sam.delete()
    assert pot_of(dinner_of(owner)).cooked_servings < cookings(before)[0]["pot_servings"]


def test_an_allergy_that_is_added_while_a_mend_is_worked_out_voids_it(owner, book, monkeypatch):
    entries.add_recipe(owner, day(0), "dinner", book["Ham risotto"])
    set_diet(owner, {"measure": "sodium_mg", "max": 1000})

    def run(function, *args):
        owner.eaters.create(name="Sam", portion=0.5, meals=["dinner"], exclude=["gluten"])
        return function(*args)

    monkeypatch.setattr(solving, "run", run)
    with pytest.raises(ValidationError, match="has changed"):
        mend(owner)


def test_a_mend_shrinks_a_portion_and_keeps_the_batch_whole(owner, api):
    auto_plan(api)
    dinner = entries.change(dinner_of(owner), servings=3)
    mend(owner)
    assert dinner_of(owner).servings < 3
    assert dinner.recipe.minutes <= 15 or pot_of(dinner_of(owner)).cooked_servings % 2 == 0


def test_a_mend_leaves_the_housemate_their_dinner(owner, housemate, api, book):
    salty = entries.add_recipe(owner, day(0), "dinner", book["Ham risotto"])
    api.post(f"/api/v1/entries/{salty.pk}/share/")
    set_diet(owner, {"measure": "sodium_mg", "max": 1000})
    mend(owner)
    assert dinner_of(housemate).title == "Ham risotto"


def test_a_mend_gives_the_table_another_dinner_of_the_same_size(owner, api, book):
    owner.eaters.create(name="Sam", portion=0.5, meals=["dinner"])
    cook_for_four(api, book["Ham risotto"])
    set_diet(owner, {"measure": "sodium_mg", "max": 1000})
    mend(owner)
    assert dinner_of(owner).title != "Ham risotto"
    assert pot_of(dinner_of(owner)).cooked_servings == 4
