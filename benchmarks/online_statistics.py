"""False positives and power of the online statistics, by simulation.

python -m benchmarks.online_statistics [--tests 1000] [--only designs|cuped]
"""

import argparse

from benchmarks.online_simulation import simulate
from benchmarks.support import print_table
from evaluation.online.sample_size import Assumptions, sample_size

USUAL = Assumptions()
WIDE = Assumptions(activity_spread=2, correlation=0.15)
DESIGNS = {
    "Default assumptions": (USUAL, {}),
    "Wide differences": (WIDE, {}),
    "People nearly alike": (Assumptions(activity_spread=0.3, correlation=0.005), {}),
    "Three arms": (USUAL, {"arms": 3}),
    "Crossover, wide differences": (WIDE, {"crossover": True}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=1000)
    parser.add_argument("--only", choices=["designs", "cuped"])
    given = parser.parse_args()
    for name, print_one in (("designs", print_designs), ("cuped", print_cuped)):
        if given.only in (None, name):
            print_one(given.tests)


def print_designs(tests: int) -> None:
    rows = []
    for name, (assumed, design) in DESIGNS.items():
        size = sample_size(assumed, [1] * design.get("arms", 2), design.get("crossover", False))
        # The smallest arms that get a verdict are where an asymptotic interval is weakest.
        few = simulate(assumed, 40 * design.get("arms", 2), tests=tests, seed=1, **design)
        many = simulate(assumed, min(size.people, 1000), tests=tests, seed=2, **design)
        lifted = simulate(assumed, size.people, tests=tests, lift=assumed.lift, seed=3, **design)
        shares = (
            few.on_any_day,
            many.on_any_day,
            many.fixed_on_any_day,
            lifted.on_any_day,
            lifted.on_the_last_day,
        )
        sizes = [f"{size.people:,}", f"{size.people / size.fixed_horizon:.2f}"]
        rows.append([name, *(f"{share:.1%}" for share in shares), *sizes])
    false_positives = ["A/A, 40 an arm", "A/A, up to 1,000 people", "The same with an ordinary interval"]
    power = ["Lift found", "Found on the last day alone", "People", "Over fixed-horizon"]
    print_table(["Design", *false_positives, *power], rows)


def print_cuped(tests: int) -> None:
    rows = []
    for name, assumed, history in (
        ("Nobody", USUAL, 0),
        ("Half", USUAL, 0.5),
        ("Everyone", USUAL, 1),
        ("Everyone, wide differences", WIDE, 1),
    ):
        few = simulate(assumed, 80, tests=tests, seed=1, history=history)
        many = simulate(assumed, 1000, tests=tests, seed=2, history=history)
        lifted = simulate(assumed, 1000, tests=tests, lift=assumed.lift, seed=3, history=history)
        shares = (few.on_any_day, many.on_any_day, lifted.variance_removed, lifted.on_any_day)
        rows.append([name, *(f"{share:.1%}" for share in shares)])
    columns = ["A/A, 40 an arm", "A/A, 1,000 people", "Variance removed", "Lift found with 1,000 people"]
    print_table(["Who has a history", *columns], rows)


if __name__ == "__main__":
    main()
