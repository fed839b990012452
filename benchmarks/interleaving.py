"""How many simulated people an interleaving needs, beside an A/B test of the same two rankers.

python -m benchmarks.interleaving [--people 80] [--tests 400] [--keep-in lists.npz]
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from benchmarks import simulated_site as site
from benchmarks.support import print_table
from evaluation.online.interleaving import preference
from evaluation.online.sample_size import POWER
from evaluation.online.sequential import Sums, compare

DAYS, MEALS = 28, ("lunch", "dinner")
PAIRS = [("cb", "blend"), ("popular", "blend"), ("cb", "hybrid_recipe"), ("tfidf", "cb"), ("random", "blend")]
SAME = ("blend", "blend")
RANKERS = sorted({name for pair in PAIRS for name in pair})
COLUMNS = [*((name, None) for name in RANKERS), *PAIRS, SAME]
CROWD = 20_000
SIZES = np.unique(np.geomspace(10, 20_000, 90).round().astype(int) // 2 * 2)


def serve(people: int) -> dict[str, np.ndarray]:
    """People × days × meals × columns × places: how much each suggestion is liked, and its team."""
    shape = (people, DAYS, len(MEALS), len(COLUMNS), site.K)
    liking, teams = np.zeros(shape, np.float32), np.zeros(shape, bool)
    with site.simulated_site(people, RANKERS) as served:
        from recommender.experiment_hook import Assignment
        from recommender.tokens import read_token

        assignments = [
            Assignment(f"{own}+varied", rival=rival and f"{rival}+varied") for own, rival in COLUMNS
        ]
        for day, date in enumerate(served.days(DAYS)):
            print(f"Serving day {day + 1} of {DAYS}", file=sys.stderr)
            for person, meal in np.ndindex(people, len(MEALS)):
                dieter = served.dieters[person]
                for column, offered in enumerate(served.lists(dieter, date, MEALS[meal], assignments)):
                    liking[person, day, meal, column] = served.liking(dieter, offered)
                    drafted = read_token(offered[0].token, dieter.user.pk).served.teams or []
                    teams[person, day, meal, column, : len(drafted)] = drafted
    return {"liking": liking, "teams": teams}


class Crowd:
    """Each member sees one served person's lists, with a readiness and a keenness of their own."""

    def __init__(self, lists: dict[str, np.ndarray], model: str) -> None:
        self._lists, self._model, chance = lists, model, np.random.default_rng(1)
        self._whose = np.arange(CROWD) % len(lists["liking"])
        self._readiness = chance.normal(site.READINESS, site.READINESS_SPREAD, (CROWD, 1, 1))
        self._looks = chance.random((CROWD, DAYS, len(MEALS))) < chance.beta(1.5, 1, (CROWD, 1, 1))
        self.lists_seen = _so_far(self._looks)

    def _clicks(self, column: tuple) -> np.ndarray:
        liking = self._lists["liking"][self._whose, :, :, COLUMNS.index(column)]
        chances = site.click_chances(self._model, liking, self._readiness) * self._looks[..., None]
        return site.draw_clicks(self._model, chances, np.random.default_rng(2))

    def lists_accepted(self, ranker: str) -> np.ndarray:
        return _so_far(self._clicks((ranker, None)).any(axis=-1))

    def wins(self, pair: tuple) -> list[np.ndarray]:
        clicks, teams = self._clicks(pair), self._lists["teams"][self._whose, :, :, COLUMNS.index(pair)]
        return [_so_far((clicks & (teams == team)).sum(axis=-1)) for team in (0, 1)]


def _so_far(counts: np.ndarray) -> np.ndarray:
    """Days × people."""
    return np.ascontiguousarray(counts.sum(axis=2).cumsum(axis=1).T, float)


def interleaving_winner(wins: list[np.ndarray], people: np.ndarray) -> int | None:
    """The first verdict of the daily looks."""
    verdicts = (preference(first[people], second[people]).winner for first, second in zip(*wins, strict=True))
    return next((winner for winner in verdicts if winner is not None), None)


def ab_winner(accepted: list[np.ndarray], seen: np.ndarray, lift: float, people: np.ndarray) -> int | None:
    arm = np.arange(len(people)) % 2
    for day in range(DAYS):
        sides = [
            Sums(accepted[one][day, people] * (arm == one), seen[day, people] * (arm == one))
            for one in (0, 1)
        ]
        interval = compare(*sides, lift=lift).interval
        if interval and not interval[0] <= 0 <= interval[1]:
            return int(interval[0] > 0)
    return None


def verdicts(winner, size: int, tests: int) -> list:
    chance = np.random.default_rng(size)
    return [winner(chance.integers(CROWD, size=size)) for _ in range(tests)]


def people_for_power(winner, better: int, tests: int) -> int | None:
    """The least of `SIZES` at which the first verdict names the better ranker often enough."""
    low, high = 0, len(SIZES)
    while low < high:
        middle = (low + high) // 2
        found = verdicts(winner, SIZES[middle], tests if SIZES[middle] < 2000 else tests // 4)
        low, high = (low, middle) if found.count(better) >= POWER * len(found) else (middle + 1, high)
    return int(SIZES[low]) if low < len(SIZES) else None


def compared(crowd: Crowd, pair: tuple, tests: int) -> list[str]:
    accepted, wins, seen = [crowd.lists_accepted(name) for name in pair], crowd.wins(pair), crowd.lists_seen
    rates = [side[-1].sum() / seen[-1].sum() for side in accepted]
    better, lift = int(rates[1] > rates[0]), max(rates) / min(rates) - 1
    ab = people_for_power(lambda people: ab_winner(accepted, seen, lift, people), better, tests)
    drafted = people_for_power(lambda people: interleaving_winner(wins, people), better, tests)
    ratio = f"{'' if ab else 'over '}{(ab or SIZES[-1]) / drafted:.1f}" if drafted else ""
    sizes = [f"{size:,}" if size else f"over {SIZES[-1]:,}" for size in (ab, drafted)]
    share = preference(wins[0][-1], wins[1][-1]).share
    return [f"{rates[0]:.1%}, {rates[1]:.1%}", f"{share:.1%}", *sizes, ratio]


def false_positives(crowd: Crowd, size: int, tests: int) -> str:
    wins = crowd.wins(SAME)
    found = verdicts(lambda people: interleaving_winner(wins, people), size, tests)
    return f"{1 - found.count(None) / tests:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=80, help="who are really served")
    parser.add_argument("--tests", type=int, default=400, help="for each size that is tried")
    parser.add_argument("--keep-in", type=Path, help="a file for the served lists, which a second run reuses")
    options = parser.parse_args()
    if options.keep_in and options.keep_in.exists():
        lists = dict(np.load(options.keep_in))
    else:
        lists = serve(options.people)
        if options.keep_in:
            np.savez(options.keep_in, **lists)
    rows, nulls = [], []
    for model in site.CLICK_MODELS:
        print(f"Testing under: {model}", file=sys.stderr)
        crowd = Crowd(lists, model)
        rows += [[f"`{a}`, `{b}`", model, *compared(crowd, (a, b), options.tests)] for a, b in PAIRS]
        nulls.append([model, *(false_positives(crowd, size, 1000) for size in (20, 50, 200))])
    print("Simulated dieters.\n")
    header = ["Rankers", "Clicks", "CTRs", "Preference for the second", "A/B", "Interleaving", "Ratio"]
    print_table(header, sorted(rows, key=lambda row: row[0]))
    print()
    print_table(["A/A false positives", "20 people", "50", "200"], nulls)


if __name__ == "__main__":
    main()
