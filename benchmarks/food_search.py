"""How often the thing that someone logs is among the search's first three, with the starter recipes loaded.

python -m benchmarks.food_search LIST [--misses]

LIST names a file in benchmarks/logged/. Where an amount is typed, a result counts only at that amount.
"""

import argparse
import os
import re
import tempfile
from typing import Any

import django

from benchmarks.support import ROOT, print_table

Shown = list[tuple[str, float | None]]  # names and grams


def read_list(name: str) -> list[list[str]]:
    lines = (ROOT / "benchmarks" / "logged" / f"{name}.tsv").read_text("utf-8").splitlines()
    return [[*line.split("\t"), ""][:3] for line in lines if not line.startswith("#")]


def is_right(shown: Shown, pattern: str, span: str) -> bool:
    named = [grams for name, grams in shown if re.search(pattern, name, re.IGNORECASE)]
    if not span:
        return bool(named)
    low, high = map(float, span.split("-"))
    return any(grams is not None and low <= round(grams) <= high for grams in named)


def searches(user: Any) -> dict[str, Any]:
    from mealplanner.search.finding import find

    def search(text: str) -> Shown:
        """A result that cannot take the typed amount has no grams."""
        offers = find(user, text).offers
        return [(each.title, None if each.problem else each.amounts[0].grams) for each in offers]

    return {"Planner, diary and API": search}


def measure(name: str, with_misses: bool) -> None:
    from mealplanner.accounts.models import User
    from mealplanner.recipes.starter import load_starter
    from mealplanner.web.database import prepare_database

    prepare_database()
    load_starter()
    things, rows = read_list(name), []
    for label, search in searches(User.objects.create_user("reader")).items():
        results = [(search(text)[:3], text, pattern, span) for text, pattern, span in things]
        counts = [sum(is_right(shown[:k], *right) for shown, _, *right in results) for k in (1, 3)]
        rows.append([label, *map(str, counts)])
        for shown, text, *right in results if with_misses else ():
            if not is_right(shown, *right):
                print(f"{label}: {text}: {shown}")
    print_table([f"Of {len(things)}", "First", "In the first three"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list")
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEALPLANNER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="mealplanner.settings")
        for service in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(service, None)
        django.setup()
        measure(given.list, given.misses)


if __name__ == "__main__":
    main()
