"""Do off-policy intervals cover the item CTR of really running an algorithm? SIMULATED dieters.

    python -m benchmarks.off_policy [--dieters 60] [--days 7] [--trials 200] [--seed 1]

The planner serves and logs sampled lists, and also serves each target's own list for the same moment: the
clicks to be expected on those are the truth. The targets are then asked again from the logs alone, as
`off_policy --algorithm` does. Each trial draws new people, new samples from the logged pools, and new clicks.
"""

import argparse
import datetime as dt
import json
import sys
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from benchmarks.simulated_site import (
    CLICK_MODELS,
    READINESS,
    READINESS_SPREAD,
    K,
    click_chances,
    draw_clicks,
    simulated_site,
)
from benchmarks.support import print_table
from evaluation.off_policy import replaying
from evaluation.off_policy.report import report
from evaluation.off_policy.sample import Sample
from recommender.algorithms.lineup import Pick
from recommender.algorithms.pipeline import Pipeline

LOGGERS = ("blend+sampled:share=0.1,pool=30", "blend+sampled:share=0.3,pool=200")
TARGETS = ("blend", "blend+varied:new=false", "cb+varied", "popular", "random")
MEALS = ("lunch", "dinner")
PEOPLE, LISTS_EACH = 100, 40  # in a trial
DRAWS_A_LIST = 100
NOTHING = -1  # past the end of a list


@dataclass
class Served:
    """Arrays of lists × places hold rows of the catalogue."""

    likings: np.ndarray  # dieters × items, and NaN for `NOTHING`
    dieters: np.ndarray  # of each list
    real: dict[str, np.ndarray]  # by algorithm: what it served
    logged: dict[str, list[replaying.ShownList]]  # by logger
    replayed: dict[tuple[str, str], np.ndarray]  # by logger and target
    unsupported: dict[tuple[str, str], float]
    bytes_added: dict[str, float]

    def liking(self, lists, items):
        return self.likings[self.dieters[lists, None], items]


def padded(values, filler=NOTHING):
    return [*values, *[filler] * (K - len(values))]


def log_first_ratings() -> None:
    """The dieters' first ratings are imported. Real people give theirs in set-up, which logs each."""
    from recommender.models import Event, Feedback

    Event.objects.bulk_create(
        Event(
            key=str(row.pk),
            user_id=row.user_id,
            item_id=row.item_id,
            kind=Event.Kind.RATE,
            value=row.stars,
            time=dt.datetime.fromtimestamp(row.time, dt.UTC),
        )
        for row in Feedback.objects.all()
    )


def serve(dieters: int, days: int, seed: int) -> Served:
    with simulated_site(dieters, list(TARGETS), seed) as site:
        from django.utils import timezone

        from evaluation.off_policy import site_logs
        from recommender.experiment_hook import Assignment
        from recommender.logbook import log_impression
        from recommender.source import current_items
        from recommender.tokens import read_token
        from recommender.training import retrain

        log_first_ratings()
        specs, real, whose = [*LOGGERS, *TARGETS], defaultdict(list), []
        assignments = [Assignment(spec, str(arm)) for arm, spec in enumerate(specs)]
        for date in site.days(days):
            print(f"Serving {date}", file=sys.stderr)
            retrain(only_if_stale=True)
            for number, dieter in enumerate(site.dieters):
                for meal in MEALS:
                    lists = site.lists(dieter, date, meal, assignments)
                    if lists[0]:
                        whose.append(number)
                        for spec, shown in zip(specs, lists, strict=True):
                            real[spec].append(
                                padded([site.kitchen.positions[one.recipe.pk] for one in shown])
                            )
                        for shown in lists[: len(LOGGERS)]:
                            log_impression(read_token(shown[0].token, dieter.user.pk).served)

        items = current_items().items
        log, past = site_logs.SiteLog(True, timezone.now()), site_logs.past_of(items, True)
        everything = list(log.lists(items.ids))
        logged = {logger: everything[at :: len(LOGGERS)] for at, logger in enumerate(LOGGERS)}
        replayed, unsupported = {}, {}
        for logger, lists in logged.items():
            assert [padded(one.items) for one in lists] == real[logger]
            for target in TARGETS:
                answers = list(replaying.answers(target, past, lists, log.seconds))
                replayed[logger, target] = np.array([padded([p.item for p in d.picks]) for _, d in answers])
                unsupported[logger, target] = replaying.sample_of(answers, len(items)).unsupported
        likings = np.array([np.append(dieter.liking, np.nan) for dieter in site.dieters])
        added = {logger: bytes_added(logger) for logger in LOGGERS}
        real = {spec: np.array(lists) for spec, lists in real.items()}
        return Served(likings, np.array(whose), real, logged, replayed, unsupported, added)


def bytes_added(logger: str) -> float:
    """What an impression holds only because it was sampled, with its pool. Indexes are not counted."""
    from recommender.models import Impression

    sizes = []
    for one in Impression.objects.filter(algorithm=logger).select_related("pool"):
        as_json = "".join(map(json.dumps, (one.probabilities, one.pool.items, one.pool.request)))
        numbers = 3 * 8  # the pool's person, time and share
        sizes.append(len(as_json) + len(one.pool.candidates) + 2 * len(one.pool_id) + numbers)
    return float(np.mean(sizes))


def redrawn(logger: str, lists: list[replaying.ShownList]):
    """Items and their probabilities, as lists × draws × places, from the sampler that serves."""
    sampler = Pipeline.parse(logger).sampler
    items, chances = np.full((len(lists), DRAWS_A_LIST, K), NOTHING), np.ones((len(lists), DRAWS_A_LIST, K))
    for row, shown in enumerate(lists):
        pool = [Pick(item, "", None) for item in shown.pool]
        ordered = [*pool[: len(shown.items)], *(Pick(item, "", None) for item in shown.items[len(pool) :])]
        for draw in range(DRAWS_A_LIST):
            picks = sampler.draw(ordered, lambda size, pool=pool: pool, row * DRAWS_A_LIST + draw).picks
            items[row, draw] = padded([pick.item for pick in picks])
            chances[row, draw] = padded([pick.probability for pick in picks], 1.0)
    return items, chances


def true_ctr(served: Served, items, model: str) -> float:
    """Over all the dieters and every readiness, each dieter being shown as many lists as the next."""
    liking = served.liking(np.arange(len(items)), items)
    weights = 1 / np.bincount(served.dieters)[served.dieters]
    nodes, masses = np.polynomial.hermite_e.hermegauss(15)
    readiness = [np.full(len(items), READINESS + READINESS_SPREAD * node) for node in nodes]
    clicks = np.average([click_chances(model, liking, one).sum(axis=1) for one in readiness], 0, masses)
    return float(weights @ clicks / (weights @ (items != NOTHING).sum(axis=1)))


def trial(served: Served, logger: str, draws, chance: np.random.Generator):
    """Yields each click model and target with its report."""
    starts, counts = np.argsort(served.dieters, kind="stable"), np.bincount(served.dieters)
    people = np.repeat(chance.choice(np.flatnonzero(counts), PEOPLE), LISTS_EACH)
    lists = starts[(np.cumsum(counts) - counts)[people] + chance.integers(counts[people])]
    which = chance.integers(DRAWS_A_LIST, size=len(lists))
    items, propensities = (table[lists, which] for table in draws)
    readiness = np.repeat(chance.normal(READINESS, READINESS_SPREAD, PEOPLE), LISTS_EACH)
    rows, places = np.nonzero(items != NOTHING)
    users, shown = rows // LISTS_EACH, items[rows, places]
    slots = users * K + places
    clicks = {
        model: draw_clicks(model, click_chances(model, served.liking(lists, items), readiness), chance)
        for model in CLICK_MODELS
    }
    for target in TARGETS:
        wanted = served.replayed[logger, target][lists[rows], places]
        shares = 1 / np.bincount(slots)[slots]
        policy = sparse.csr_array((shares, (slots, wanted)), (PEOPLE * K, served.likings.shape[1]))
        rest = propensities[rows, places], 1.0 * (wanted == shown), slots, policy
        for model, accepted in clicks.items():
            clicked = 1.0 * accepted[rows, places]
            yield (
                model,
                target,
                report(
                    Sample(
                        users, shown, places, clicked, *rest, served.unsupported[logger, target], len(lists)
                    )
                ),
            )


def print_coverage(served: Served, logger: str, trials: int, seed: int) -> None:
    draws, chance, reports = (
        redrawn(logger, served.logged[logger]),
        np.random.default_rng(seed),
        defaultdict(list),
    )
    for _ in range(trials):
        for model, target, found in trial(served, logger, draws, chance):
            reports[target, model].append(found)
    rows = []
    for (target, model), found in reports.items():
        truth = true_ctr(served, served.real[target], model)
        logged = np.mean([one["logged"]["value"] for one in found])
        ends = {
            name: np.array([one["estimates"][name]["interval"] or (0, 1) for one in found]).T
            for name in ("ips", "snips", "dr")
        }
        outcomes = np.array([one["verdict"]["outcome"] for one in found])
        right, wrong = ("better", "worse") if truth > logged else ("worse", "better")
        rows.append(
            [
                f"`{target}`",
                model,
                f"{served.unsupported[logger, target]:.0%}",
                f"{logged:.2%}",
                f"{truth:.2%}",
                f"{np.mean([one['estimates']['snips']['value'] or 0 for one in found]):.2%}",
                " to ".join(f"{end:.2%}" for end in np.median(ends["snips"], axis=1)),
                *(f"{np.mean((low <= truth) & (truth <= high)):.1%}" for low, high in ends.values()),
                f"{np.mean(outcomes == right):.0%} / {np.mean(outcomes == wrong):.0%}",
            ]
        )
    print(
        f"\nSimulated: {trials} trials of {PEOPLE} people with {LISTS_EACH} lists each, logged by {logger}\n"
    )
    header = ["Target", "Clicks", "No support", "Logged", "True", "Mean SNIPS", "Median interval"]
    print_table([*header, "IPS covers", "SNIPS covers", "DR covers", "Right / wrong verdicts"], rows)
    model = "Mild position bias"
    sampled = np.mean([true_ctr(served, draws[0][:, draw], model) for draw in range(10)])
    same = {t: f"{np.mean(served.replayed[logger, t] == served.real[t]):.0%}" for t in TARGETS}
    unsampled = true_ctr(served, served.real["blend"], model)
    print(f"\nItem CTR under {model.lower()}: {sampled:.2%}, and {unsampled:.2%} without sampling.")
    print(f"Mean pool: {np.mean([len(one.pool) for one in served.logged[logger]]):.0f} recipes.")
    print(f"Bytes that sampling adds to an impression: {served.bytes_added[logger]:,.0f}.")
    print(f"Places where the replay has the recipe that the target really served: {same}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dieters", type=int, default=60)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="the intervals were designed on 0")
    options = parser.parse_args()
    served = serve(options.dieters, options.days, options.seed)
    for logger in LOGGERS:
        print_coverage(served, logger, options.trials, options.seed)


if __name__ == "__main__":
    main()
