"""Weeks, and kitchens to plan them from."""

import datetime as dt

from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from support.kitchen import make_recipe

MONDAY = dt.date(2031, 3, 10)
DATES = [MONDAY + dt.timedelta(days=offset) for offset in range(7)]
AUTOPLAN = f"/api/v1/weeks/{MONDAY}/autoplan/"


def dish(title, course, kcal, lines=("100 g rice",), minutes=None, **nutrition):
    return make_recipe(
        title, lines, course=course, minutes=minutes, nutrition={"energy_kcal": kcal, **nutrition}
    )


def stock(dinners=10):
    """Any breakfast, lunch, dinner and snack make about 1,500 kcal."""
    counts = {"breakfast": (3, 370), "lunch": (4, 450), "dinner": (dinners, 520), "snack": (2, 150)}
    return {
        f"{course} {n}": dish(f"{course} {n}", course, kcal + n)
        for course, (count, kcal) in counts.items()
        for n in range(count)
    }


def put(user, weekday, meal, recipe, servings=1):
    return entries.add_recipe(user, DATES[weekday], meal, recipe, servings)


def plan_of(user, **where):
    own = Entry.objects.of(user.pk).filter(**where).order_by("day", "meal", "title")
    return list(own.values_list("day", "meal", "title", "servings"))


def titles(user, **where):
    return [title for _, _, title, _ in plan_of(user, **where)]
