"""How many simulated people an interleaving needs, beside an A/B test of the same two rankers.

python -m benchmarks.interleaving [--people 60] [--tests 200] [--spread 0.75] [--keep-in lists.npz]

The A/B test decides on CTR, is tuned to the true lift and has no CUPED. Histories are the same under every
ranker. Both tests look daily, and their first verdict counts.
"""

import argparse
import sys
from bisect import bisect_left
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import simulated_site as site
from benchmarks.support import print_table
from evaluation.online.interleaving import preference
from evaluation.online.sample_size import POWER
from evaluation.online.sequential import Sums, compare
from recommender.algorithms.interleaving import team_draft
from recommender.algorithms.lineup import Pick

DAYS, MEALS = 28, ("lunch", "dinner")
PAIRS = [("cb", "blend"), ("popular", "blend"), ("cb", "hybrid_recipe"), ("tfidf", "cb"), ("random", "blend")]
SAME = ("blend", "blend")
RANKERS = sorted({name for pair in PAIRS for name in pair})
DRAFTED = [*PAIRS, SAME]
TOSSES = 2 ** (site.K // 2)
CROWD = 20_000
SIZES, STRIDE = np.geomspace(10, 10_240, 81).round().astype(int), 8


def _seed_for_each_toss() -> list[int]:
    """A draft tosses a coin for each round. These seeds give every outcome once."""
    apart = [[Pick(team * site.K + place, "", None) for place in range(site.K)] for team in (0, 1)]
    seeds = {tuple(pick.team for pick in team_draft(*apart, site.K, seed)): seed for seed in range(1000)}
    assert len(seeds) == TOSSES
    return list(seeds.values())


def serve(people: int) -> dict[str, np.ndarray]:
    """How much each suggestion is liked, and its team: people × days × meals × list × places.

    The lists are each ranker's own, and each pair's draft under every toss.
    """
    seeds, shape = _seed_for_each_toss(), (people, DAYS, len(MEALS))
    own = np.zeros((*shape, len(RANKERS), site.K), np.float32)
    drafted = np.zeros((*shape, len(DRAFTED), TOSSES, site.K), np.float32)
    teams = np.zeros(drafted.shape, bool)
    with site.simulated_site(people, RANKERS) as served:
        from recommender.experiment_hook import Assignment

        alone = [Assignment(f"{name}+varied") for name in RANKERS]
        rivals = [Assignment(f"{first}+varied", rival=f"{second}+varied") for first, second in DRAFTED]
        for day, date in enumerate(served.days(DAYS)):
            print(f"Serving day {day + 1} of {DAYS}", file=sys.stderr)
            for person, meal in np.ndindex(people, len(MEALS)):
                dieter, at, checked = (
                    served.dieters[person],
                    (person, day, meal),
                    (person + day) % len(rivals),
                )
                *lists, live = served.lists(dieter, date, MEALS[meal], [*alone, rivals[checked]])
                own[at] = [served.liking(dieter, offered) for offered in lists]
                picks = {
                    name: [Pick(served.kitchen.positions[one.recipe.pk], name, None) for one in offered]
                    for name, offered in zip(RANKERS, lists, strict=True)
                }
                for pair, (first, second) in enumerate(DRAFTED):
                    drafts = [team_draft(picks[first], picks[second], site.K, seed) for seed in seeds]
                    drafted[at][pair] = dieter.liking[[[pick.item for pick in draft] for draft in drafts]]
                    teams[at][pair] = [[pick.team for pick in draft] for draft in drafts]
                is_live = np.isclose(drafted[at][checked], served.liking(dieter, live)).all(axis=1)
                assert is_live.any(), "The panel's interleaved list is none of these drafts."
    return {"own": own, "drafted": drafted, "teams": teams}


class Crowd:
    """Each member sees one served person's lists, with a readiness, a keenness and coins of their own."""

    def __init__(self, lists: dict[str, np.ndarray], model: str, spread: float) -> None:
        self._lists, self._model, chance = lists, model, np.random.default_rng(1)
        shape = (CROWD, DAYS, len(MEALS))
        members, days, meals = np.indices(shape, sparse=True)
        self._at = (members % len(lists["own"]), days, meals)
        self._tosses = chance.integers(TOSSES, size=shape)
        self._readiness = chance.normal(site.READINESS, spread, (CROWD, 1, 1)).astype(np.float32)
        self._looks = chance.random(shape) < chance.beta(1.5, 1, (CROWD, 1, 1))
        self.lists_seen = _so_far(self._looks)

    def _clicks(self, liking: np.ndarray) -> np.ndarray:
        chances = site.click_chances(self._model, liking, self._readiness) * self._looks[..., None]
        return site.draw_clicks(self._model, chances, np.random.default_rng(2))

    def lists_accepted(self, ranker: str) -> np.ndarray:
        return _so_far(self._clicks(self._lists["own"][*self._at, RANKERS.index(ranker)]).any(axis=-1))

    def wins(self, pair: tuple) -> list[np.ndarray]:
        at = (*self._at, DRAFTED.index(pair), self._tosses)
        clicks, teams = self._clicks(self._lists["drafted"][at]), self._lists["teams"][at]
        return [_so_far((clicks & (teams == team)).sum(axis=-1)) for team in (0, 1)]

    def expected_wins(self, pair: tuple) -> list[np.ndarray]:
        """With no luck in clicks or coins, so that only tastes differ. As of one look, at the end."""
        liking, teams = (self._lists[name][:, :, :, DRAFTED.index(pair)] for name in ("drafted", "teams"))
        chances = site.click_chances(self._model, liking, site.READINESS) / TOSSES
        served = [(chances * (teams == team)).sum(axis=(1, 2, 3, 4)) for team in (0, 1)]
        return [np.resize(wins, (1, CROWD)) for wins in served]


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

    def suffices(size: int) -> bool:
        found = verdicts(winner, size, tests if size < 2000 else tests // 2)
        return found.count(better) >= POWER * len(found)

    # From below, since a vast test may stop on a first day that is unlike the rest.
    high = next((place for place in range(0, len(SIZES), STRIDE) if suffices(SIZES[place])), None)
    if high is None:
        return None
    return int(SIZES[bisect_left(SIZES, True, max(high - STRIDE + 1, 0), high, key=suffices)])


def compared(crowd: Crowd, pair: tuple, tests: int) -> list[str]:
    accepted, wins, seen = [crowd.lists_accepted(name) for name in pair], crowd.wins(pair), crowd.lists_seen
    rates = [side[-1].sum() / seen[-1].sum() for side in accepted]
    better, lift = int(rates[1] > rates[0]), max(rates) / min(rates) - 1
    ab = people_for_power(lambda people: ab_winner(accepted, seen, lift, people), better, tests)
    drafted = people_for_power(lambda people: interleaving_winner(wins, people), better, tests)
    floor = people_for_power(partial(interleaving_winner, crowd.expected_wins(pair)), better, tests)
    ratio = f"{'' if ab else 'over '}{(ab or SIZES[-1]) / drafted:.1f}" if drafted else ""
    sizes = [f"{size:,}" if size else f"over {SIZES[-1]:,}" for size in (ab, drafted, floor)]
    share = preference(wins[0][-1], wins[1][-1]).share
    return [f"{rates[0]:.1%}, {rates[1]:.1%}", f"{share:.1%}", *sizes, ratio]


def false_positives(crowd: Crowd) -> list[str]:
    winner = partial(interleaving_winner, crowd.wins(SAME))
    return [f"{1 - verdicts(winner, size, 1000).count(None) / 1000:.1%}" for size in (20, 50, 200)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=60, help="who are really served")
    parser.add_argument("--tests", type=int, default=200, help="for each size that is tried")
    parser.add_argument(
        "--spread", type=float, default=site.READINESS_SPREAD, help="of readiness, in log-odds"
    )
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
        crowd = Crowd(lists, model, options.spread)
        rows += [[f"`{a}`, `{b}`", model, *compared(crowd, (a, b), options.tests)] for a, b in PAIRS]
        nulls.append([model, *false_positives(crowd)])
    print("Simulated dieters.\n")
    header = ["Rankers", "Clicks", "CTRs", "Second's share", "A/B", "Interleaving", "Without luck", "Ratio"]
    print_table(header, sorted(rows, key=lambda row: row[0]))
    print()
    print_table(["A/A false positives", "20 people", "50", "200"], nulls)


if __name__ == "__main__":
    main()
