"""How often real recipes are flagged for their amounts, and how often a planted slip is.

    python -m benchmarks.plausibility [--list]

The limits were set with two thirds of each set in view. Three were settled with the other third's totals
known: 3,000 kcal, 8 kcal, and three times what the lines give.
"""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace

import django

from benchmarks.nutrition import PARTS, is_in, recipes
from benchmarks.support import print_table
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.draft import RecipeDraft

SETS = {"MyPlate": "nutrition/myplate.json", "Web": "nutrition/web.json", "Markdown": "formats/markdown"}


def with_energy(draft: RecipeDraft, factor: float) -> RecipeDraft | None:
    kcal = draft.published_nutrition.get("energy_kcal")
    return (
        replace(draft, published_nutrition={"energy_kcal": kcal * factor}) if kcal and factor != 1 else None
    )


def with_first_count(draft: RecipeDraft, factor: int) -> RecipeDraft | None:
    for place, line in enumerate(draft.lines):
        if found := re.match(r"\d+(?= [a-z])", line):
            slipped = f"{int(found[0]) * factor}{line[found.end() :]}"
            return replace(draft, lines=[*draft.lines[:place], slipped, *draft.lines[place + 1 :]])
    return None


SLIPS: dict[str, Callable[[RecipeDraft], RecipeDraft | None]] = {
    "The whole dish's energy as a serving's": lambda draft: with_energy(draft, draft.servings or 1),
    "The energy a thousand times too small": lambda draft: with_energy(draft, 0.001),
    "One amount a hundred times too large": lambda draft: with_first_count(draft, 100),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")
    django.setup()
    from mealplanner.recipes.models import Recipe
    from mealplanner.recipes.store import apply_draft

    def doubts(draft: RecipeDraft) -> list[str]:
        return [each["text"] for each in apply_draft(Recipe(), draft, builtin_table()).doubts]

    rows, sound = [], []
    for name, path in SETS.items():
        drafts = recipes(path)
        for part in PARTS:
            found = [(d, doubts(d)) for d in drafts if is_in(part, d.external_id.split("/")[0] or d.title)]
            row = [name, part]
            for has_servings in (True, False):
                own = [said for draft, said in found if bool(draft.servings) == has_servings]
                row.append(f"{sum(map(bool, own))} of {len(own)}")
            rows.append(row)
            sound += [draft for draft, said in found if part == "held out" and draft.servings and not said]
            for draft, said in found if "--list" in sys.argv else ():
                if said:
                    print(name, part, draft.title, draft.yield_text, *said, sep=" | ")
    print_table(["Set", "Part", "Flagged, with servings", "Without"], rows)
    print()
    planted = {name: [each for draft in sound if (each := slip(draft))] for name, slip in SLIPS.items()}
    print_table(
        ["Planted in held-out recipes", "Flagged"],
        [[name, f"{sum(bool(doubts(d)) for d in own)} of {len(own)}"] for name, own in planted.items()],
    )


if __name__ == "__main__":
    main()
