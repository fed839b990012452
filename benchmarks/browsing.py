"""Search and the tree on a large synthetic catalogue, beside the same questions put to SQLite.

python -m benchmarks.browsing [--recipes 230000]
"""

import argparse
import os
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from typing import TYPE_CHECKING

import django

from benchmarks.support import print_table

if TYPE_CHECKING:
    from mealplanner.accounts.models import User


def milliseconds(work: Callable[[], object], repeats: int = 5) -> str:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return f"{statistics.median(times) * 1000:,.0f}"


def megabytes_of_food_names() -> float:
    from mealplanner.foods.lookup.name_index import NameIndex
    from mealplanner.foods.lookup.ranking import index_of_foods
    from mealplanner.foods.sources.everyday import everyday_foods
    from mealplanner.foods.sources.usda import usda_descriptions

    tracemalloc.start()
    indexes = index_of_foods(everyday_foods()), NameIndex((*pair, "") for pair in usda_descriptions().items())
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del indexes
    return size / 1e6


def multiply_starter(count: int) -> None:
    """Copies of the starter recipes, each with two more words in its title out of 20,000."""
    from django.db import connection, transaction

    from mealplanner.recipes.starter import load_starter

    originals, chance = load_starter(), random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=7)) for _ in range(20_000)]
    with transaction.atomic(), connection.cursor() as cursor:
        described = connection.introspection.get_table_description(cursor, "recipes_recipe")
        copied = ", ".join(
            f'"{each.name}"' for each in described if each.name not in ("id", "title", "external_id")
        )
        cursor.executemany(
            f"INSERT INTO recipes_recipe (title, external_id, {copied}) "
            f"SELECT %s || title, '', {copied} FROM recipes_recipe WHERE id = %s",
            [
                (" ".join([*chance.sample(words, 2), ""]), row % originals + 1)
                for row in range(count - originals)
            ],
        )


def measure(count: int) -> None:
    from django.db.models import Count, Q

    from mealplanner.accounts.models import User
    from mealplanner.recipes import tree
    from mealplanner.recipes.catalogue import current_catalogue
    from mealplanner.recipes.editing import edit_recipe
    from mealplanner.recipes.models import Recipe
    from mealplanner.recipes.search import search
    from mealplanner.search.finding import find
    from mealplanner.web.database import prepare_database

    prepare_database()
    multiply_starter(count)
    user = User.objects.create_user("reader")
    visible = Recipe.objects.visible_to(user.pk)

    def sql_search(text: str) -> object:
        found = visible.filter(
            *(Q(title__icontains=w) | Q(ingredient_words__contains=w) for w in text.split())
        )
        return found.count(), list(found[:30])

    def both() -> object:
        return search(user, "soup")[:30], tree.recipes_in(user, "cuisine", "italian")[:30]

    current_catalogue()
    rows = [["First search and branch in a process", milliseconds(both, 1), ""]]
    for text in ("chicken", "red lentil soup", "s"):
        ours = milliseconds(lambda text=text: search(user, text)[:30])
        rows.append([f"Search “{text}”", ours, milliseconds(lambda text=text: sql_search(text), 1)])
    rows.append(["First search for anything to eat", milliseconds(lambda: find(user, "acerola"), 1), ""])
    for text in ("chicken", "2 slices of toast", "corgette fritters", "c"):
        ours = milliseconds(lambda text=text: find(user, text))
        rows.append([f"Anything to eat: “{text}”", ours, milliseconds(lambda text=text: sql_search(text), 1)])
    counting = milliseconds(lambda: list(visible.values("cuisine").annotate(count=Count("pk"))), 1)
    rows.append(["Cuisines with counts", milliseconds(lambda: tree.branches(user, "cuisine")), counting])
    paging = milliseconds(lambda: list(visible.filter(course="dinner").order_by("title")[:30]), 1)
    rows.append(
        ["A page of dinners", milliseconds(lambda: tree.recipes_in(user, "course", "dinner")[:30]), paging]
    )
    edit_recipe(Recipe.objects.get(pk=1), title="Renamed")
    rows.append(["Search and branch just after an edit", milliseconds(both, 1), ""])
    print_table([f"{count:,} recipes", "Index, CPU ms", "SQL, CPU ms"], rows)
    measure_page(user)


def measure_page(user: "User") -> None:
    """The whole Recipes page, for a dieter with ratings and stock. The list alone is the baseline."""
    from django.test import Client

    from mealplanner.diets.store import change_diet
    from mealplanner.shopping import stocktaking
    from recommender import feedback
    from recommender.training import retrain

    change_diet(user, rules=[{"measure": "energy_kcal", "per": "day", "max": 2000}], exclude=["peanut"])
    for recipe_id in range(1, 400, 10):
        feedback.rate(user.pk, recipe_id, 3 + recipe_id % 3)
    retrain()
    client = Client(headers={"host": "localhost"})
    client.force_login(user)

    def row(label: str, query: str) -> list[str]:
        def load() -> None:
            assert client.get(f"/recipes/?{query}").status_code == 200

        load()
        took = milliseconds(load)
        tracemalloc.start()
        load()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return [label, took, f"{peak / 2**20:.0f}"]

    rows = [
        row("The list alone", "page=2"),
        row("With shelves", ""),
        row("“spinach mushroms zucchini”", "q=spinach+mushroms+zucchini"),
        row("A limit on protein and cost, cheapest first", "measure=protein_g&least=20&cost=3&sort=cost"),
    ]
    with stocktaking.taking_stock(user) as stock:
        stocktaking.state(stock, stocktaking.read_typed(stock, "200 g spinach, 6 eggs, 1 kg rice"))
    rows.append(row("With shelves, and stock in the kitchen", ""))
    print_table(["The Recipes page", "CPU ms", "MiB while it is made"], rows)
    print(f"Indexes of the names of foods: {megabytes_of_food_names():.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", type=int, default=230_000)
    count = parser.parse_args().recipes
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEALPLANNER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="mealplanner.settings")
        for service in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(service, None)
        django.setup()
        measure(count)


if __name__ == "__main__":
    main()
