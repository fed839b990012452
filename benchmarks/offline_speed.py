"""Offline evaluation beside LensKit and Surprise, on the simulation (917 users, 101,557 ratings).

    python -m benchmarks.offline_speed

It needs the `benchmarks` dependency group. Everything runs on one thread, and times are CPU seconds.
"""

# Thread counts must be set before numpy is imported.
# ruff: noqa: E402
import os

for variable in ("OMP", "OPENBLAS", "MKL", "RAYON", "LK"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"

import argparse
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np

from benchmarks.support import print_table
from evaluation.offline import Data, evaluate, simulate

NEIGHBOURS, FOLDS = 20, 5
LOO_TARGET, KFOLD_TARGET = 50, 4


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of the repeats."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def ours(data: Data, algorithms: list[str], protocol: str, repeats: int) -> float:
    """The whole call, with every metric and its bootstrap."""
    return cpu_seconds(lambda: evaluate(data, algorithms, protocol, baselines=False), repeats)


def lenskit_leave_one_out(data: Data, sample: int) -> float:
    """One fit, then one query per held-out rating with the rest of that user's history; extrapolated.

    Neither the fit nor building the queries is counted. It mean-centres, so only the cost compares.
    """
    import pandas
    from lenskit.data import ItemList, RecQuery, from_interactions_df
    from lenskit.knn import UserKNNScorer

    ratings = data.ratings
    frame = pandas.DataFrame({"user_id": ratings.users, "item_id": ratings.items, "rating": ratings.values})
    scorer = UserKNNScorer(max_nbrs=NEIGHBOURS)
    scorer.train(from_interactions_df(frame))
    queries = []
    for row in np.random.default_rng(0).choice(len(ratings), sample, replace=False):
        rest = ratings.take((ratings.users == ratings.users[row]) & (ratings.items != ratings.items[row]))
        history = ItemList(item_ids=rest.items, rating=rest.values.astype(np.float32))
        query = RecQuery(user_id=int(ratings.users[row]), user_items=history)
        queries.append((query, ItemList(item_ids=ratings.items[row : row + 1])))
    warm_up = [scorer(*query).scores()[0] for query in queries[:50]]
    if np.isnan(warm_up).all():
        sys.exit("LensKit predicted nothing, so its time would mean nothing.")
    return cpu_seconds(lambda: [scorer(*query) for query in queries]) * len(ratings) / sample


def surprise_folds(data: Data) -> float:
    import pandas
    from surprise import Dataset, KNNBasic, Reader
    from surprise.model_selection import KFold, cross_validate

    ratings = data.ratings
    frame = pandas.DataFrame({"user": ratings.users, "item": ratings.items, "rating": ratings.values})
    dataset = Dataset.load_from_df(frame, Reader(rating_scale=(1, 5)))
    model = KNNBasic(k=NEIGHBOURS, sim_options={"name": "pearson"}, verbose=False)
    return cpu_seconds(
        lambda: cross_validate(model, dataset, ["mae"], KFold(FOLDS, random_state=0), n_jobs=1)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sample", type=int, default=2000, help="held-out ratings that LensKit is asked for")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    try:
        lenskit, surprise = f"LensKit {version('lenskit')}", f"Surprise {version('scikit-surprise')}"
    except ImportError as error:
        print(f"Skipped: {error}. Install the benchmarks dependency group.")
        return
    data = simulate()
    contests = [
        (
            "loo-rating",
            f"{lenskit} user-kNN, extrapolated",
            lenskit_leave_one_out(data, options.sample),
            LOO_TARGET,
        ),
        ("kfold", f"{surprise} KNNBasic", surprise_folds(data), KFOLD_TARGET),
    ]
    rows, missed = [], False
    for protocol, peer, peer_seconds, target in contests:
        for spec in ("cf", "cf:neighbourhood=per_item"):
            seconds = ours(data, [spec], protocol, options.repeats)
            missed |= peer_seconds / seconds < target
            times = [
                f"{seconds:.1f}",
                peer,
                f"{peer_seconds:.0f}",
                f"{peer_seconds / seconds:.1f}×",
                f"{target}×",
            ]
            rows.append([f"`{protocol}`", f"`{spec}`", *times])
    together = ours(data, ["cb", "cf", "hybrid_recipe", "hybrid_ingr"], "loo-rating", options.repeats)
    rows.append(["`loo-rating`", "`cb`, `cf` and both hybrids", f"{together:.1f}", "", "", "", ""])
    print_table(["Protocol", "Algorithm", "CPU s", "Peer", "Peer's CPU s", "Faster by", "Target"], rows)
    if missed:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
