"""`blend` beside the baselines, implicit's ALS and LensKit's EASE, on Food.com's ratings under `replay`.

    python -m benchmarks.blend --established   all ratings; only recipes that had five before the window
    python -m benchmarks.blend --ablation      the same on the earlier window, without each group of signals
    python -m benchmarks.blend                 quality, training time, latency and memory on the 10-core
    python -m benchmarks.blend --full          the same on all ratings, without LensKit's dense EASE
    python -m benchmarks.blend --refit         LensKit's EASE is refitted every 60 days too, as ALS always is
    python -m benchmarks.blend --tune          the peers' parameters, on the earlier window

Both files keep only recipes that went on to be rated, so in the other modes any signal of newness knows the
future: do not quote those as what a site would see.

All but the first two need the `benchmarks` dependency group. One thread; times are CPU time.
"""

# Thread counts must be set before numpy is imported.
# ruff: noqa: E402
import os

for library in ("OMP", "OPENBLAS", "MKL", "RAYON", "LK"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

import argparse
import itertools
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.blend_support import memory_mb, profiles, quality
from benchmarks.support import data_path, print_table
from evaluation.offline import evaluate, load
from evaluation.offline.settings import seconds
from recommender.algorithms.arrays import largest
from recommender.algorithms.blend.model import Blend
from recommender.algorithms.blend.signals import GROUPS
from recommender.algorithms.registry import create

TUNING = {"start": "2010-06-12", "until": "2012-04-02"}
REPORT = {"start": "2012-04-02"}
ALS = {"factors": 32, "regularization": 60, "alpha": 4}
EASE = {"regularization": 8000}
METRIC, PER_USER = "recall@10", "recall_user_normalised@10"
KEPT = 50  # items for each ablated list
BASELINES = ("trending", "popular", "als", "item_knn", "tfidf")


def contenders(refit):
    from benchmarks.blend_peers import ImplicitAls, LensKitEase

    return {
        **{spec: create(spec) for spec in ("blend", "trending", "ease")},
        "LensKit EASE": LensKitEase(60 if refit else np.inf, **EASE),
        "implicit ALS": ImplicitAls(60, **ALS),
        **{spec: create(spec) for spec in ("popular", "cb", "random")},
    }


def candidates():
    from benchmarks.blend_peers import ImplicitAls

    grid = itertools.product((4, 8, 32), (10, 60), (1, 4))
    return {
        **{
            f"ALS {f} factors, λ {r}, α {a}": ImplicitAls(60, factors=f, regularization=r, alpha=a)
            for f, r, a in grid
        },
        **{f"EASE λ {r}": create(f"ease:regularisation={r}") for r in (200, 500, 2000, 8000)},
    }


class Ablated(Blend):
    """Drops one group of signals. The first to run notes the best items of each of the others."""

    def __init__(self, notes, dropped=None):
        super().__init__()
        self.notes, self.dropped = notes, dropped

    def fit(self, dataset):
        return self if self.dropped else super().fit(dataset)

    def observe(self, interactions):
        if not self.dropped:
            super().observe(interactions)

    def score(self, profile):
        names = np.unique(GROUPS)
        if not self.dropped:
            reading, weights = self.weigh(profile)
            tables = ((names[:, None] != GROUPS) * weights).astype(np.float32) @ reading.values
            tables[:, profile.items] = tables[:, ~self.notes["candidates"]] = -np.inf
            best = np.array([largest(scores, KEPT) for scores in tables])
            self.notes[profile.user, profile.now] = best, np.take_along_axis(tables, best, 1)
            return reading.total(weights)
        best, kept = (part[names == self.dropped][0] for part in self.notes[profile.user, profile.now])
        scores = np.full(len(self.notes["candidates"]), np.nan)
        scores[best] = kept
        return scores


def ablations(data):
    earlier = data.ratings.items[data.ratings.times < seconds(TUNING["start"])]
    notes = {"candidates": np.bincount(earlier, minlength=len(data.items)) >= 5}
    without = {f"without {group}": Ablated(notes, group) for group in dict.fromkeys(GROUPS.tolist())}
    return {"blend": Ablated(notes), **without}


def costs(model, dataset):
    """Runs in a process of its own, so that the peak of memory is this model's."""
    before, started = memory_mb("VmRSS"), time.process_time()
    model.fit(dataset)
    training, peak, latencies = time.process_time() - started, memory_mb("VmHWM") - before, []
    for profile in profiles(dataset, 200):
        started = time.process_time()
        scores = np.fmax(getattr(model, "serve", model.score)(profile), -np.inf)
        scores[profile.items] = -np.inf
        largest(scores, 10)
        latencies.append(time.process_time() - started)
    return [f"{training:.2f}", f"{np.median(latencies) * 1000:.2f}", f"{peak:.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for flag in ("--established", "--full", "--refit", "--tune", "--ablation"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    established = options.established or options.ablation
    ratings = data_path(
        "foodcom/ratings.csv" if options.full or established else "foodcom/ratings_10core.csv"
    )
    data = load(ratings, data_path("foodcom/recipes.csv"))
    if options.ablation:
        models = ablations(data)
    elif options.established:
        models = {spec: create(spec) for spec in ("blend", *BASELINES)}
    elif options.tune:
        models = candidates()
    else:
        models = contenders(options.refit)
    if options.full:
        models.pop("LensKit EASE", None)
    window = TUNING if options.tune or options.ablation else REPORT
    report = evaluate(data, models, "replay", baselines=False, established=5 * established, **window)
    header = ["Model", METRIC, "Lead of blend", "Per user", "Lead of blend"]
    rows = quality(report, METRIC, PER_USER)
    if not (established or options.tune):
        header += ["Training, s", "Top 10, ms", "Training memory, MB"]
        training = data.dataset(data.ratings.take(data.ratings.times < seconds(REPORT["start"])))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            for name, model in models.items():
                rows[name] += pool.submit(costs, model, training).result()
    print(f"{ratings.name}: {len(report.targets):,} targets")
    print_table(header, list(rows.values()))
    print("CPU seconds of each replay:", {result.algorithm: round(result.cpu_seconds) for result in report})


if __name__ == "__main__":
    main()
