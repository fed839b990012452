"""Whatever a household does, nobody is served what they exclude unwarned, and the list adds up."""

import contextlib
import random

import pytest
from django.core.exceptions import ValidationError
from support.households import WEEK, day
from support.kitchen import make_recipe, set_diet

from mealplanner.accounts.personal_data import erase
from mealplanner.diets.store import current_version
from mealplanner.households import eaters, membership
from mealplanner.plans import cooking, entries, freezer, portions, undoing
from mealplanner.plans.models import Entry
from mealplanner.plans.notices import notices_for
from mealplanner.plans.pots import pots_of
from mealplanner.recipes.models import Recipe
from mealplanner.shopping.reading import Shopping
from mealplanner.weeks import copying

MEALS = ("lunch", "dinner")
# Each has 100 g of rice in a serving.
DISHES = {"Plain": None, "Eggy": "1 egg", "Nutty": "20 g peanuts"}


def do_something(draw, person, recipes, child):
    own = list(Entry.objects.of(person.pk).order_by("pk"))
    on, meal = day(draw.randrange(4)), draw.choice(MEALS)
    exclude = draw.choice([[], ["egg"], ["peanut"]])
    if not own or draw.random() < 0.15:
        return portions.share(entries.add_recipe(person, on, meal, draw.choice(recipes)))
    entry = draw.choice(own)

    def copy_day():
        items = [item.shifted(on - entry.day) for item in copying.planned_items(person, [entry.day])]
        copying.paste(person, items, overwrite=True)

    return draw.choice(
        [
            lambda: entries.change(entry, day=on, meal=meal),
            lambda: entries.change(entry, servings=draw.choice([0.5, 2])),
            lambda: entries.remove(entry),
            lambda: portions.plan_leftovers(entry, on, meal),
            lambda: portions.share(entry, if_planned="replace"),
            lambda: portions.share_days(person, WEEK.first, WEEK.last),
            lambda: cooking.set_cooked_servings(entry, 4),
            lambda: set_diet(person, exclude=exclude),
            lambda: eaters.change(person, child.pk, eaters.fields_of(child), {"exclude": exclude}),
            copy_day,
        ]
    )()


def check(people, child):
    child.refresh_from_db()
    cooked = {}
    for person in people:
        own = list(Entry.objects.of(person.pk).select_related("recipe"))
        pots, notes = pots_of(person, own), cooking.pot_notes(person, own)
        for entry in own:
            pot, warning = pots[entry.pk], notes.get(entry.pk, cooking.PotNote()).warning
            if entry.meal in child.meals and set(child.exclude) & set(entry.allergens):
                assert "which Sam excludes" in warning
                assert child not in pot.table.fed_by(entry)
            for other in pot.eaten_with(entry):
                if set(current_version(other.user).exclude) & set(entry.allergens):
                    assert f"which {other.user.username} excludes" in warning
            assert pot.cooked_servings >= pot.eaten_servings >= sum(each.servings for each in pot.portions)
            cooked[pot.id] = pot.cooked_servings
        assert all(notice.keys for notice in notices_for(person))
        assert all(each.spare or each.planned for each in freezer.in_freezer(person))
    rice = [item.grams for item in Shopping.load(people[0], WEEK).items if item.key == "rice"]
    assert sum(rice) == pytest.approx(100 * sum(cooked.values()))


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_changes_keeps_the_table_safe_and_the_list_right(owner, housemate, seed):
    draw, people = random.Random(seed), [owner, housemate]
    recipes = [make_recipe(title, filter(None, ["100 g rice", line])) for title, line in DISHES.items()]
    Recipe.objects.update(keeps_days=1, freezes=True)
    child = eaters.add(owner, name="Sam", portion=0.5, meals=["dinner"], exclude=["egg"])
    for _ in range(20):
        person = draw.choice(people)
        with contextlib.suppress(ValidationError):
            if draw.random() < 0.2 and (last := undoing.latest(person)):
                undoing.undo(last)
            else:
                with undoing.recording(person):
                    do_something(draw, person, recipes, child)
        check(people, child)
    member = membership.member_of(housemate)
    membership.leave(member)
    check([owner], child)
    membership.undo_leaving(housemate, member)
    erase(owner)
    check([housemate], child)
