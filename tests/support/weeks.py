"""Weeks, and kitchens to plan them from."""

import datetime as dt

from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from support import households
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


_COOKBOOK = [  # course, minutes, servings, the title and its lines
    ("breakfast", 5, 1, "Porridge", "60 g oats", "200 ml milk"),
    ("breakfast", 5, 1, "Fruit bowl", "2 bananas", "30 g almonds"),
    ("breakfast", 5, 1, "Jam toast", "2 slices bread", "20 g jam"),
    ("lunch", 5, 1, "Cheddar sandwich", "2 slices bread", "40 g cheddar"),
    ("lunch", 5, 1, "Tuna salad", "100 g canned tuna", "100 g lettuce"),
    ("dinner", 10, 1, "Couscous bowl", "80 g couscous", "100 g canned chickpeas"),
    ("dinner", 10, 1, "Pesto noodles", "100 g noodles", "30 g pesto"),
    ("dinner", 30, 4, "Leek hotpot", "400 g leeks", "400 g potatoes"),
    ("dinner", 30, 4, "Aubergine curry", "400 g aubergine", "200 g lentils"),
    ("dinner", 30, 4, "Beef stew", "600 g beef", "300 g carrots"),
    ("dinner", 30, 4, "Bean chilli", "480 g canned kidney beans", "400 g canned tomatoes"),
    ("dinner", 30, 4, "Chicken casserole", "600 g chicken breast", "200 ml cream"),
    ("dinner", 30, 4, "Lamb tagine", "600 g lamb", "100 g dried apricots"),
    ("dinner", 30, 4, "Ham risotto", "300 g rice", "200 g ham"),
    ("snack", 1, 1, "Walnuts", "25 g walnuts"),
    ("snack", 1, 1, "Raisins", "40 g raisins"),
]


def cookbook():
    """With cooking times, batches and keeping times. Only the ham is salty."""
    kcal = {"breakfast": 380, "lunch": 470, "dinner": 520, "snack": 150}
    return {
        title: make_recipe(
            title,
            lines,
            course=course,
            minutes=minutes,
            servings=servings,
            nutrition={"energy_kcal": kcal[course], "sodium_mg": 4000 if "Ham" in title else 100},
            **({"keeps_days": 3, "freezes": True} if servings > 1 and "Ham" not in title else {}),
        )
        for course, minutes, servings, title, *lines in _COOKBOOK
    }


def auto_plan(api, monday=households.MONDAY, status=200, compliant=True, **body):
    response = api.post(f"/api/v1/weeks/{monday}/autoplan/", body)
    assert response.status_code == status, response.json()
    if compliant and status == 200:
        assert [day["compliant"] for day in response.json()["days"]] == [True] * 7
    return response.json()


def entries_of(week, meal=None):
    return [entry for day in week["days"] for entry in day["entries"] if meal in (None, entry["meal"])]


def cookings(week, meal=None):
    return [entry for entry in entries_of(week, meal) if entry["recipe"] and entry["cooked_with"] is None]


def put(user, weekday, meal, recipe, servings=1):
    return entries.add_recipe(user, DATES[weekday], meal, recipe, servings)


def plan_of(user, **where):
    own = Entry.objects.of(user.pk).filter(**where).order_by("day", "meal", "title")
    return list(own.values_list("day", "meal", "title", "servings"))


def titles(user, **where):
    return [title for _, _, title, _ in plan_of(user, **where)]
