"""Allergens missed beside allergens known, on public lines and recipes.

    python -m benchmarks.allergens

Either figure is easy alone: call every line unknown and nothing is missed, or flag every allergen and all is
known. So the table also gives how many are flagged on a known line. The held-out third was only ever scored.
"""

import csv
import statistics
from collections.abc import Iterable

from benchmarks.nutrition import PARTS, is_in, part_of, recipes
from benchmarks.support import data_path, print_table
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.whole_recipe.analysis import analyse

# Longer labels seem to include "may contain".
MOST_LABELS = 2


def share(outcomes: Iterable[bool]) -> str:
    counted = list(outcomes)
    return f"{statistics.fmean(counted):.1%} of {len(counted):,}"


def coverage(found: list[frozenset[str] | None]) -> list[str]:
    known = [allergens for allergens in found if allergens is not None]
    return [share(allergens is not None for allergens in found), f"{statistics.fmean(map(len, known)):.2f}"]


def meal_kit_row(labels: dict[str, set[str]]) -> list[str]:
    """A line with unknown allergens is offered to nobody with an exclusion, so it is no miss."""
    found = {line: read_line(line).allergens for line in labels}
    missed = (
        found[line] is not None and not labelled <= found[line]
        for line, labelled in labels.items()
        if 0 < len(labelled) <= MOST_LABELS
    )
    return [*coverage(list(found.values())), share(missed)]


def main() -> None:
    published = data_path("allergens/published-lines.txt").read_text("utf-8").splitlines()
    with data_path("allergens/meal-kit.csv").open(encoding="utf-8", newline="") as file:
        meal_kit = {row["line"]: set(row["labelled"].split()) for row in csv.DictReader(file)}
    sets = {
        "Web recipes": recipes("nutrition/web.json"),
        "MyPlate recipes": recipes("nutrition/myplate.json"),
        "Food.com recipes": recipes("foodcom/recipes.csv"),
    }
    rows = []
    for part in PARTS:
        lines = [line for line in map(str.strip, published) if line and is_in(part, line)]
        rows.append(["Published lines", part, *coverage([read_line(line).allergens for line in lines]), ""])
        rows.append(
            ["Meal-kit lines", part, *meal_kit_row({k: v for k, v in meal_kit.items() if is_in(part, k)})]
        )
        for name, drafts in sets.items():
            found = [
                analyse(d.lines, None, title=d.title, steps=d.steps).allergens for d in part_of(drafts, part)
            ]
            rows.append([name, part, *coverage(found), ""])
    print_table(["Set", "Part", "Allergens known", "Flagged on each", "A label missed"], rows)


if __name__ == "__main__":
    main()
