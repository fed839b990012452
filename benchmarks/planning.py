"""What the auto-plan benchmarks share: an install in this process, people in it, and their requests."""

import datetime as dt
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import django

from benchmarks.install import Install, scratch_install

MONDAY = dt.date(2031, 3, 10)
A_WEEK = dt.timedelta(days=7)

_numbers = count(1)


def enter(install: Install) -> None:
    """Solves run in this process, so that a benchmark can change the search's settings."""
    os.environ.clear()
    os.environ.update(install.environment, DJANGO_SETTINGS_MODULE="mealplanner.settings")
    django.setup()
    django.conf.settings.SOLVES_RUN_INLINE = True


@contextmanager
def starter_install() -> Iterator[None]:
    with scratch_install() as install:
        install.run("load_starter")
        install.run("retrain")
        enter(install)
        yield


def simulated_person(rules: list[dict], exclude=(), seed: int = 0):
    """Has rated a dozen recipes at random, as set-up asks of a newcomer."""
    from mealplanner.accounts.models import User
    from mealplanner.diets.store import change_diet
    from mealplanner.recipes.models import Recipe
    from recommender import feedback

    user, chance = User.objects.create(username=f"simulated{next(_numbers)}"), random.Random(seed)
    for recipe_id in chance.sample(list(Recipe.objects.order_by("pk").values_list("pk", flat=True)), 12):
        feedback.rate(user.pk, recipe_id, chance.choice([2, 3, 4, 4, 5, 5]))
    change_diet(user, rules=rules, exclude=list(exclude))
    return user


def plan_week(user, monday: dt.date = MONDAY, **body) -> tuple[dict, float]:
    """The API's answer, and the seconds from loading the week to the stored and checked plan."""
    from rest_framework.test import APIRequestFactory, force_authenticate

    from mealplanner.weeks.api import AutoplanView

    request = APIRequestFactory().post("/", body, format="json")
    force_authenticate(request, user)
    started = time.perf_counter()
    response = AutoplanView.as_view()(request, monday=monday)
    return response.data | {"status": response.status_code}, time.perf_counter() - started


def compliant_days(answer: dict) -> int:
    return sum(day["compliant"] is True for day in answer.get("days", ()))


@contextmanager
def thrown_away() -> Iterator[None]:
    """Nothing that is stored inside it lasts."""
    from django.db import transaction

    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def mean_liking(user, answer: dict) -> float:
    """The recommender's, from 0 to 1, over every planned portion of a recipe."""
    from mealplanner.diets.rules import Preferences
    from mealplanner.panel.candidates import Candidates
    from recommender.serving import liking

    candidates = Candidates.load(user.pk, (), Preferences())
    ids = [entry["recipe"]["id"] for day in answer["days"] for entry in day["entries"] if entry["recipe"]]
    return float(liking(candidates.history)[candidates.catalogue.positions(ids)].mean())


def different_dinners(answer: dict) -> int:
    from mealplanner.recipes.models import Recipe

    dinners = [entry for day in answer["days"] for entry in day["entries"] if entry["meal"] == "dinner"]
    ids = {entry["recipe"]["id"] for entry in dinners if entry["recipe"]}
    return Recipe.objects.filter(pk__in=ids).exclude(course="side").count()


def print_week(answer: dict) -> None:
    for day in answer["days"]:
        for entry in day["entries"]:
            cooked = f"cook {entry['pot_servings']:g}" if entry["cooked_with"] is None else "leftovers"
            amount, date = f"{entry['servings']:g} ×", dt.date.fromisoformat(day["date"])
            print(f"  {date:%a} {entry['meal']:9} {amount:>5} {entry['title']} ({cooked})")
    print(*answer["notes"], sep="\n")
