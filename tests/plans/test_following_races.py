"""A change of plan and a correction that overlap. SQLite makes the second wait; PostgreSQL does not."""

import pytest
from support.households import day, plan
from support.races import overlap

from mealplanner.plans import corrections, entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("correction_first", [True, False])
@pytest.mark.parametrize("change", ["add", "resize", "untick"])
def test_the_entry_ends_with_both_the_change_and_the_correction(owner, change, correction_first):
    entry = plan(owner, "100 g rice", owner=owner)
    stale = entry.recipe
    if change == "untick":
        entries.set_status(entry, "eaten")
    steps = [
        {
            "add": lambda: entries.add_recipe(owner, day(1), "lunch", stale),
            "resize": lambda: entries.change(entry, servings=2),
            "untick": lambda: entries.set_status(entry, "planned"),
        }[change],
        lambda: edit_recipe(Recipe.objects.get(), lines=["100 g rice", "50 g peanuts"]),
    ]
    overlap(*(reversed(steps) if correction_first else steps))
    planned = list(Entry.objects.filter(status="planned"))
    assert sum(each.servings for each in planned) == (1 if change == "untick" else 2)
    for each in planned:
        assert each.base_nutrition == Recipe.objects.get().nutrition
        assert corrections.note_on(each).new_allergens == ["peanut"]


def test_an_entry_that_is_being_ticked_keeps_the_figures_that_were_eaten(owner):
    entry = plan(owner, "100 g rice", owner=owner)
    eaten = entry.base_nutrition
    overlap(
        lambda: entries.set_status(entry, "eaten"),
        lambda: edit_recipe(Recipe.objects.get(), lines=["200 g rice"]),
    )
    assert Entry.objects.values_list("status", "base_nutrition").get() == ("eaten", eaten)
