"""The cost of training each live model, and of ranking ten recipes with it, reasons included.

    python -m benchmarks.blend_live           Food.com: 15,952 recipes and 214,036 ratings
    python -m benchmarks.blend_live --large   simulated from it: 230,000 recipes and a million ratings

"Changed" is the first list after the person's history changed; "unchanged" is the next one.
"""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np

from benchmarks.blend_support import memory_mb, profiles
from benchmarks.support import data_path, print_table
from evaluation.offline import load
from recommender.algorithms.data import Dataset, Interactions
from recommender.algorithms.live import LiveModel

SPECS = ["blend", "cb", "cf", "hybrid_recipe", "hybrid_ingr", "ease", "trending", "popular", "random"]


def enlarged(dataset, size=230_000, people=100_000, draws=1_010_000):
    """Real recipes, values and dates, dealt out at random with a long tail of people and of recipes."""
    rng, items, real = np.random.default_rng(0), dataset.items, dataset.interactions

    def long_tail(count, slope):
        weights = (np.arange(count) + 30.0) ** -slope
        return rng.permutation(count)[rng.choice(count, draws, p=weights / weights.sum())]

    pairs = np.unique(long_tail(people, 1) * size + long_tail(size, 0.75))
    copies, rows = rng.integers(0, len(items), size), rng.integers(0, len(real), len(pairs))
    catalogue = replace(items.take(copies), ids=np.arange(size))
    return Dataset(
        np.arange(people),
        catalogue,
        Interactions(pairs // size, pairs % size, real.values[rows], real.times[rows]),
    )


def measure(spec, dataset):
    started = time.process_time()
    model = LiveModel.train(spec, dataset)
    training, peak = time.process_time() - started, memory_mb("VmHWM")
    allowed, times = np.random.default_rng(0).random(len(dataset.items)) < 0.6, []
    for profile in profiles(dataset, 100):
        for _ in ("changed", "unchanged"):
            started = time.process_time()
            model.rank(profile, allowed, 10, nudge=np.sin)
            times.append((time.process_time() - started) * 1000)
    saved = sum(array.nbytes for array in model.state().values()) / 2**20
    latencies = (np.median(times[::2]), np.percentile(times[::2], 95), np.median(times[1::2]))
    return [f"`{spec}`", f"{training:.1f}", f"{peak:.0f}", f"{saved:.0f}", *(f"{ms:.1f}" for ms in latencies)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("specs", nargs="*", default=SPECS, help="the algorithms to measure")
    options = parser.parse_args()
    large = options.large
    data = load(data_path("foodcom/ratings.csv"), data_path("foodcom/recipes.csv"))
    dataset = enlarged(data.dataset(data.ratings)) if large else data.dataset(data.ratings)
    print(f"{len(dataset.items):,} recipes, {len(dataset.interactions):,} ratings{', simulated' * large}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [pool.submit(measure, spec, dataset).result() for spec in options.specs]
    latencies = ["Changed, ms", "Changed, p95", "Unchanged, ms"]
    print_table(["Algorithm", "Training, s", "Process peak, MB", "Saved model, MB", *latencies], rows)


if __name__ == "__main__":
    main()
