"""The suggestions request beside the request for one recipe, on one server, for each algorithm.

python -m benchmarks.suggestions
"""

import argparse
import random
import uuid
from pathlib import Path

import numpy as np

from benchmarks.install import Client, Install, scratch_install
from benchmarks.support import data_path, print_table

ALGORITHMS = [
    "blend",
    "blend+sampled",
    "cb",
    "cb+varied",
    "cf",
    "hybrid_recipe",
    "hybrid_ingr",
    "ease",
    "trending",
    "popular",
    "random",
]
DAY = "days/2031-03-12/"
DIET = {
    "rules": [
        {"measure": "energy_kcal", "per": "day", "min": 1700, "max": 1900},
        {"measure": "protein_g", "per": "day", "min": 70},
        {"measure": "fat_g", "per": "day", "min": 40, "max": 70},
        {"measure": "sodium_mg", "per": "day", "max": 2300},
    ],
    "exclude": ["peanut"],
}
HEADER = [
    "Algorithm",
    "One recipe, ms",
    "Suggestions, ms",
    "Ratio",
    "After a write: median, ms",
    "p95, ms",
    "Write, ms",
]


def suggestions(client: Client, meal: str = "dinner") -> list[dict]:
    items = client.call("GET", f"{DAY}suggestions/?meal={meal}&k=10")["items"]
    assert len(items) == 10
    return items


def new_dieter(install: Install, port: int, ratings: int) -> tuple[Client, list[int]]:
    """Someone with a diet, ratings and half a day planned. Also gives recipe ids to ask for."""
    client = Client(port, install.token(f"dieter-{uuid.uuid4().hex[:8]}"))
    chance = random.Random(0)
    client.call("PUT", "diet/", DIET)
    found = (
        client.call("GET", f"recipes/?search={word}")["results"]
        for word in ("chicken", "soup", "salad", "rice")
    )
    ids = sorted({recipe["id"] for recipes in found for recipe in recipes})
    for recipe_id in chance.sample(ids, min(ratings, len(ids))):
        client.call("PUT", f"recipes/{recipe_id}/rating/", {"value": chance.choice([1, 2, 3, 4, 4, 5, 5, 5])})
    for meal in ("breakfast", "lunch"):
        client.call(
            "POST",
            f"{DAY}entries/",
            {"meal": meal, "recipe": suggestions(client, meal)[0]["recipe"]["id"], "servings": 0.5},
        )
    return client, ids


def measure(client: Client, ids: list[int], rounds: int) -> list[float]:
    """The two requests alternate, so that any noise falls on both."""
    chance = random.Random(1)
    recipe, steady, after_write, write = [], [], [], []
    for _ in range(5):
        suggestions(client)
    for _ in range(rounds):
        client.call("GET", f"recipes/{chance.choice(ids)}/")
        recipe.append(client.milliseconds)
        items = suggestions(client)
        steady.append(client.milliseconds)
    for _ in range(rounds // 2):
        item = chance.choice(items)
        body = {"meal": "snack", "recipe": item["recipe"]["id"], "servings": 0.5, "token": item["token"]}
        entry = client.call("POST", f"{DAY}entries/", body)
        write.append(client.milliseconds)
        suggestions(client)
        after_write.append(client.milliseconds)
        client.call("DELETE", f"entries/{entry['id']}/")
    one, many = np.median(recipe), np.median(steady)
    return [one, many, many / one, *np.percentile(after_write, [50, 95]), np.median(write)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", action="append", help="default: every one")
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--ratings", type=int, default=40, help="how many recipes the dieter has rated")
    parser.add_argument("--keep-in", type=Path, help="a data folder to reuse, which spares the import")
    options = parser.parse_args()
    foodcom = data_path("foodcom")
    rows = []
    with scratch_install(options.keep_in) as install:
        if not (install.folder / "secret_key").exists():
            install.run("import_recipes", foodcom / "recipes.csv")
            install.run("import_ratings", foodcom / "ratings.csv")
        install.run("retrain")
        with install.serving() as port:
            client, ids = new_dieter(install, port, options.ratings)
            for algorithm in options.algorithm or ALGORITHMS:
                install.run("retrain", "--algorithm", algorithm)
                rows.append(
                    [f"`{algorithm}`", *(f"{figure:.1f}" for figure in measure(client, ids, options.rounds))]
                )
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
