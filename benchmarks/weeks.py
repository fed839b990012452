"""One simulated person's week on the starter recipes, for each diet and effort, beside the limits.

python -m benchmarks.weeks [--read "1,800 kcal, vegan"]
"""

import argparse
import statistics

from benchmarks.planning import (
    A_WEEK,
    MONDAY,
    compliant_days,
    different_dinners,
    mean_liking,
    plan_week,
    print_week,
    simulated_person,
    starter_install,
    thrown_away,
)
from benchmarks.sheets import diabetes, vegan
from benchmarks.support import print_table
from mealplanner.diets.presets import PRESETS, preset_rules
from mealplanner.measures import VEGAN, VEGETARIAN
from mealplanner.weeks.solver.household import STYLES

EATERS = {
    "omnivore": (),
    "vegetarian": VEGETARIAN,
    "vegan": VEGAN,
    "gluten-free": {"gluten"},
    "nut-free": {"peanut", "tree_nut"},
}
DIETS = {
    **{preset.label: (preset_rules(name), ()) for name, preset in PRESETS.items()},
    **{
        f"{kcal:,} kcal, {eater}": (preset_rules("energy", kcal), exclude)
        for kcal in (1400, 1800, 2400)
        for eater, exclude in EATERS.items()
    },
    **{
        f"Lower carbohydrate, {eater}": (preset_rules("lower_carb"), EATERS[eater])
        for eater in ("vegetarian", "vegan")
    },
    "Diabetes and blood pressure": diabetes(),
    "Vegan with 140 g protein": vegan(),
}
EFFORTS = ("varied", "usual", "light")


def measure(user, effort: str, read: bool) -> dict:
    from mealplanner.weeks.totals import week_totals

    answer, seconds = plan_week(user, effort=effort)
    if answer["status"] != 200:
        raise SystemExit(f"No {effort} week: {answer['detail']}")
    totals = week_totals(user, MONDAY)
    figures = {
        "recipes": totals.recipes,
        "minutes": totals.minutes,
        "things": totals.things,
        "dinners": different_dinners(answer),
        "days": compliant_days(answer),
        "liking": mean_liking(user, answer),
        "seconds": seconds,
    }
    if effort == "varied":
        return figures
    second, _ = plan_week(user, MONDAY + A_WEEK, effort=effort)
    first, following = (
        [entry for day in week["days"] for entry in day["entries"]] for week in (answer, second)
    )
    earlier, cooked = {entry["id"] for entry in first}, {entry["title"] for entry in first}
    mains = [each for each in following if each["recipe"] and each["meal"] in ("lunch", "dinner")]
    if read:
        for name, week in (("first", answer), ("second", second)):
            print(f"\n{effort}, {name} week")
            print_week(week)
    return figures | {
        "days": min(figures["days"], compliant_days(second)),
        "saved": sum(entry["cooked_with"] in earlier and entry["from_freezer"] for entry in mains),
        "again": sum(entry["cooked_with"] is None and entry["title"] in cooked for entry in mains),
    }


def misses(week: dict, effort: str, varied: dict) -> list[str]:
    style = STYLES[effort]
    failed = {name: week[name] > getattr(style, name) for name in ("recipes", "minutes", "things")}
    failed |= {"dinners": week["dinners"] < (style.dinners or 7), "days": week["days"] < 7}
    failed["liking"] = week["liking"] < 0.9 * varied["liking"]
    return [f"{effort} {name}" for name, is_missed in failed.items() if is_missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--read", choices=DIETS, metavar="DIET", help="print this diet's weeks, and no others"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the people's ratings")
    options = parser.parse_args()
    rows, weeks = [], {effort: [] for effort in EFFORTS}
    with starter_install():
        for number, (name, diet) in enumerate(DIETS.items()):
            if options.read not in (None, name):
                continue
            user, found = simulated_person(*diet, seed=100 * options.seed + number), {}
            for effort in EFFORTS:
                with thrown_away():
                    found[effort] = measure(user, effort, bool(options.read))
                weeks[effort].append(found[effort])
            cells = (
                "{recipes}, {minutes}, {things}, {dinners}; {liking:.2f}".format(**week)
                for week in found.values()
            )
            missed = [
                miss for effort, week in found.items() for miss in misses(week, effort, found["varied"])
            ]
            rows.append([name, *cells, ", ".join(missed) or "none"])
    print("Simulated people. Each cell: recipes, minutes, things to buy, different dinners; mean liking.")
    print_table(["Diet", *EFFORTS, "Limits missed"], rows)
    for effort, own in weeks.items():
        seconds = [week["seconds"] for week in own]
        print(f"{effort}: a request takes {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s.")
        if effort != "varied":
            saved, again = ([week[name] for week in own] for name in ("saved", "again"))
            print(
                f"  The second week eats {min(saved)} to {max(saved)} main meals that the first froze, "
                f"and cooks {min(again)} to {max(again)} of its dishes again."
            )


if __name__ == "__main__":
    main()
