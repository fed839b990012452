"""Diets as a dietitian's sheet gives them: does auto-plan keep to each, for several people, week after week?

python -m benchmarks.sheets [--people 3] [--weeks 2] [--only vegan] [--read]
"""

import argparse
import statistics
import time

from benchmarks.planning import (
    A_WEEK,
    MONDAY,
    compliant_days,
    different_dinners,
    plan_week,
    print_week,
    simulated_person,
    starter_install,
    thrown_away,
)
from benchmarks.support import print_table
from mealplanner.diets.presets import preset_rules
from mealplanner.measures import VEGAN, VEGETARIAN
from mealplanner.recipes.courses import MEALS


def _energy(kcal: int, width: int) -> dict:
    return {"measure": "energy_kcal", "min": kcal - width, "max": kcal + width}


def diabetes(width: int = 100) -> tuple[list[dict], tuple]:
    """With high blood pressure."""
    return [
        _energy(1800, width),
        *({"measure": "carbohydrate_g", "per": "meal", "meal": meal, "max": 60} for meal in MEALS),
        {"measure": "sodium_mg", "max": 1500},
        {"measure": "potassium_mg", "min": 3400},
        {"measure": "calcium_mg", "min": 1000},
    ], ()


def vegan(width: int = 100) -> tuple[list[dict], frozenset]:
    minimums = {"protein_g": 140, "iron_mg": 18}
    return [_energy(2800, width), *({"measure": key, "min": least} for key, least in minimums.items())], VEGAN


def kidney() -> tuple[list[dict], tuple]:
    """An example to test maximums with, and no advice."""
    maximums = {"sodium_mg": 2000, "potassium_mg": 2500, "phosphorus_mg": 1000}
    return [_energy(2000, 100), *({"measure": key, "max": most} for key, most in maximums.items())], ()


def _with(diet: tuple, *rules: dict, exclude=()) -> tuple[list[dict], set]:
    return [*diet[0], *rules], {*diet[1], *exclude}


SHEETS = {
    **{f"Diabetes and blood pressure, ±{width} kcal": diabetes(width) for width in (25, 100)},
    **{f"Vegan with 140 g protein, ±{width} kcal": vegan(width) for width in (25, 100)},
    "Diabetes and blood pressure, vegetarian": _with(diabetes(), exclude=VEGETARIAN),
    "Diabetes and blood pressure, no milk": _with(diabetes(), exclude={"milk"}),
    "Vegan with 140 g protein, no gluten": _with(vegan(), exclude={"gluten"}),
    "Vegan with 140 g protein, B12 and calcium": _with(
        vegan(), {"measure": "vitamin_b12_ug", "min": 2.4}, {"measure": "calcium_mg", "min": 1000}
    ),
    "dash, vegetarian": (preset_rules("dash"), VEGETARIAN),
    "Kidney": kidney(),
    **{
        f"{name}, {kcal:,} kcal": (preset_rules(name, kcal), ())
        for name in ("dash", "carb_by_meal", "mediterranean")
        for kcal in (1400, 2600)
    },
}


def weeks_of(diet: tuple, seed: int, count: int, read: bool) -> list[dict]:
    user, weeks = simulated_person(*diet, seed=seed), []
    for number in range(count):
        started = time.process_time()
        answer, _ = plan_week(user, MONDAY + number * A_WEEK, effort="usual")
        week = {"days": compliant_days(answer), "seconds": time.process_time() - started}
        if answer["status"] == 200:
            week |= {"dinners": different_dinners(answer), "easy": not answer["notes"]}
            if read:
                print_week(answer)
        else:
            print(f"Person {seed}, week {number + 1}: {answer['detail']}")
        weeks.append(week)
    return weeks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=3)
    parser.add_argument("--weeks", type=int, default=2, help="in a row, for each person")
    parser.add_argument("--seed", type=int, default=0, help="of the people's ratings")
    parser.add_argument("--only", nargs="+", default=[""], help="the diets with any of these in their name")
    parser.add_argument("--read", action="store_true", help="print the weeks")
    options = parser.parse_args()
    rows = []
    with starter_install():
        for number, (name, diet) in enumerate(SHEETS.items()):
            if not any(part.lower() in name.lower() for part in options.only):
                continue
            weeks = []
            for person in range(options.people):
                with thrown_away():
                    seed = 10_000 * options.seed + 100 * number + person
                    weeks += weeks_of(diet, seed, options.weeks, options.read)
            seconds = [week["seconds"] for week in weeks]
            rows.append(
                [
                    name,
                    f"{sum(week['days'] == 7 for week in weeks)} of {len(weeks)}",
                    str(sum(week.get("easy", False) for week in weeks)),
                    str(min(week.get("dinners", 0) for week in weeks)),
                    f"{statistics.median(seconds):.1f}",
                    f"{max(seconds):.1f}",
                ]
            )
    print("Simulated people, at `usual` effort.")
    print_table(
        ["Diet", "Compliant weeks", "Within the effort's limits", "Fewest dinners", "CPU s", "Slowest"], rows
    )


if __name__ == "__main__":
    main()
