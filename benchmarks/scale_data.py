"""Fills the install in MEALPLANNER_DATA_DIR with synthetic data in Food.com's shape.

python -m benchmarks.scale_data RECIPES USERS RATINGS

About nine ingredients a recipe; ingredients, recipes and raters all have long tails; most ratings are fives.
Rows are written directly, since it is serving that is measured here and not importing.
"""

import json
import os
import sys

import django
import numpy as np

DISHES = ["chicken", "soup", "salad", "rice", "pie", "stew", "bake", "pasta", "curry", "bread"]
COURSES = {"dinner": 0.45, "lunch": 0.12, "breakfast": 0.08, "snack": 0.1, "side": 0.1, "dessert": 0.15}
MEDIANS = {"energy_kcal": 350, "protein_g": 18, "fat_g": 14, "carbohydrate_g": 28, "sodium_mg": 450}


def long_tail(chance, count: int, size, power: float, head: int):
    weights = (np.arange(count) + head) ** -power
    return chance.choice(count, size, p=weights / weights.sum())


def insert(template, columns: dict[str, list]) -> None:
    """Copies of `template`, which is saved first, with these columns replaced."""
    from django.db import connection, transaction

    table = template._meta.db_table
    kept = [
        f'"{field.column}"'
        for field in template._meta.concrete_fields
        if field.column not in {"id", *columns}
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({', '.join([*columns, *kept])}) "
            f"SELECT {', '.join(['%s'] * len(columns) + kept)} FROM {table} WHERE id = {template.pk}",
            zip(*columns.values(), strict=True),
        )


def add_recipes(chance, count: int) -> None:
    from mealplanner.foods.food import FAMILIES
    from mealplanner.recipes.courses import meal_mask
    from mealplanner.recipes.draft import RecipeDraft
    from mealplanner.recipes.models import Recipe
    from mealplanner.recipes.store import apply_draft, save_recipes

    template = apply_draft(Recipe(), RecipeDraft("rice", ["100 g rice"] * 9, ["Cook until done. " * 8] * 6))
    save_recipes([template])
    count -= 1
    words = np.array(["".join(word) for word in chance.choice(list("abcdefghilmnoprstu"), (20_000, 7))])
    picked = words[long_tail(chance, 14_000, (count, 16), 1.25, 8)].tolist()
    features = [
        sorted(set(row[:size])) for row, size in zip(picked, chance.integers(4, 16, count), strict=True)
    ]
    names = words[long_tail(chance, len(words), (count, 3), 1.1, 20)].tolist()
    courses = chance.choice(list(COURSES), count, p=list(COURSES.values())).tolist()
    amounts = np.round(np.array(list(MEDIANS.values())) * chance.lognormal(0, 0.6, (count, len(MEDIANS))), 1)
    columns = {
        "title": [
            " ".join([*name, dish]) for name, dish in zip(names, chance.choice(DISHES, count), strict=True)
        ],
        "features": (listed := [json.dumps(row) for row in features]),
        "lines": listed,
        "ingredient_words": [" ".join(row) for row in features],
        "course": courses,
        "meal_mask": [meal_mask([course]) for course in courses],
        "main_ingredient": chance.choice(FAMILIES, count).tolist(),
        "nutrition": [
            json.dumps(template.nutrition | dict(zip(MEDIANS, row, strict=True))) for row in amounts.tolist()
        ],
        "allergen_mask": (chance.integers(0, 256, count) & chance.integers(0, 256, count)).tolist(),
    }
    insert(template, columns)


def add_ratings(chance, recipes: int, users: int, count: int) -> None:
    import datetime as dt

    from mealplanner.accounts.models import User
    from recommender.feedback import import_ratings

    template = User.objects.create(username="synthetic:0", origin=User.Origin.IMPORTED)
    insert(template, {"username": [f"synthetic:{number}" for number in range(1, users)]})
    raters = np.concatenate([np.arange(users), long_tail(chance, users, 2 * count, 1.0, 30)])
    rated = chance.permutation(recipes)[long_tail(chance, recipes, len(raters), 0.75, 30)]
    _, first = np.unique(raters * recipes + rated, return_index=True)
    rows = np.sort(first)[:count]
    rows = rows[np.argsort(raters[rows], kind="stable")]
    stars = chance.choice([1, 2, 3, 4, 5], len(rows), p=[0.01, 0.01, 0.04, 0.16, 0.78])
    now = dt.datetime.now(dt.UTC)
    times = (now - dt.timedelta(days=age) for age in chance.uniform(0, 15 * 365, len(rows)))
    import_ratings(
        zip((raters[rows] + 1).tolist(), (rated[rows] + 1).tolist(), stars.tolist(), times, strict=True)
    )


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "mealplanner.settings"
    django.setup()
    from mealplanner.recipes.models import Recipe
    from mealplanner.web.database import prepare_database

    if "MEALPLANNER_DATA_DIR" not in os.environ:
        raise SystemExit("Set MEALPLANNER_DATA_DIR to an empty folder.")
    prepare_database()
    if Recipe.objects.exists():
        raise SystemExit("This install has recipes. Synthetic data goes only into an empty one.")
    recipes, users, ratings = map(int, sys.argv[1:])
    chance = np.random.default_rng(0)
    add_recipes(chance, recipes)
    add_ratings(chance, recipes, users, ratings)


if __name__ == "__main__":
    main()
