"""`tfidf`, `item_knn` and `als` beside scikit-learn and implicit, on Food.com's ratings.

    python -m benchmarks.baselines           quality under `replay`, and costs; needs the `peers` group
    python -m benchmarks.baselines --tune    their parameters, on the earlier window
    python -m benchmarks.baselines --large   costs on data simulated from it: 230,000 recipes

One thread; times are CPU time.
"""

import argparse
import multiprocessing
import os
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import sparse

from benchmarks.blend import REPORT, TUNING, costs
from benchmarks.blend_live import enlarged
from benchmarks.support import data_path, print_table
from evaluation.offline import evaluate, load
from recommender.algorithms.als import Als
from recommender.algorithms.arrays import liked_matrix
from recommender.algorithms.base import Algorithm
from recommender.algorithms.item_knn import ItemKnn
from recommender.algorithms.registry import create

METRIC = "recall@10"
PENALTY = 70  # about the automatic one on this data; implicit needs a number
GRID = [
    *(f"item_knn:neighbours={n},shrinkage={s}" for n in (50, 200, 1000) for s in (0, 100, 1000)),
    *(f"als:factors={f},alpha={a}" for f in (4, 8, 32) for a in (1, 3, 10)),
    *(f"als:regularisation={penalty}" for penalty in (1, 20, 80)),
    "popular",
]


def likes(dataset):
    return sparse.csr_matrix(liked_matrix(dataset.interactions, len(dataset.items), 3))


def liked_row(profile, size):
    liked = profile.items[profile.values >= 3]
    return sparse.csr_matrix((np.ones(len(liked), np.float32), liked, [0, len(liked)]), (1, size))


class ScikitTfIdf(Algorithm):
    predicts_ratings = False

    def fit(self, dataset):
        from sklearn.feature_extraction.text import TfidfVectorizer

        items = dataset.items
        held = np.split(items.features.indices, items.features.indptr[1:-1])
        texts = [
            " ".join([title, *(items.feature_names[column] for column in own)])
            for title, own in zip(items.titles, held, strict=True)
        ]
        self.vectors = TfidfVectorizer(binary=True, token_pattern=r"[^\W\d_]{2,}").fit_transform(texts)
        return self

    def score(self, profile):
        taste = np.asarray(self.vectors[profile.items[profile.values >= 4]].sum(axis=0))[0]
        return self.vectors @ taste / (np.linalg.norm(taste) or np.nan)

    def observe(self, interactions):
        """Reads no ratings, so it needs no refit."""


class ImplicitKnn(Algorithm):
    predicts_ratings = False

    def fit(self, dataset):
        from implicit.nearest_neighbours import CosineRecommender

        # It counts an item as its own nearest neighbour.
        self.model = CosineRecommender(ItemKnn.Parameters.neighbours + 1, num_threads=1)
        with warnings.catch_warnings(action="ignore"):
            self.model.fit(likes(dataset).astype(float), show_progress=False)
        return self

    def score(self, profile):
        return (liked_row(profile, self.model.similarity.shape[0]) @ self.model.similarity).toarray()[0]


class ImplicitAls(Algorithm):
    predicts_ratings = False

    def fit(self, dataset):
        from implicit.cpu.als import AlternatingLeastSquares

        ours = Als.Parameters()
        self.model = AlternatingLeastSquares(
            ours.factors, PENALTY, 1 + ours.alpha, iterations=ours.iterations, num_threads=1, random_state=0
        )
        self.model.fit(likes(dataset), show_progress=False)
        return self

    def score(self, profile):
        factors = self.model.item_factors
        return factors @ self.model.recalculate_user(0, liked_row(profile, len(factors)))


def warm_costs(model, dataset):
    """A first fit on next to nothing takes the peer's imports out of its time."""
    model.fit(type(dataset)(dataset.user_ids, dataset.items, dataset.interactions.take(slice(5))))
    return costs(model, dataset)


def cost_rows(models, dataset, measure):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        return {name: pool.submit(measure, model, dataset).result() for name, model in models.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for flag in ("--tune", "--large"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the processes that are timed
    ratings = data_path("foodcom/ratings.csv" if options.large else "foodcom/ratings_10core.csv")
    data = load(ratings, data_path("foodcom/recipes.csv"))
    everything = data.dataset(data.ratings)
    if options.large:
        models = {name: create(name) for name in ("tfidf", "item_knn", "als")}
        rows = cost_rows(models, enlarged(everything), costs)
        header = ["Model (simulated data)", "Training, s", "Top 10, ms", "Training memory, MB"]
        return print_table(header, [[name, *cells] for name, cells in rows.items()])
    if options.tune:
        report = evaluate(data, GRID, "replay", baselines=False, refit="180d", **TUNING)
        return print_table(
            ["Model", METRIC], [[one.algorithm, f"{one.metrics[METRIC]:.4f}"] for one in report]
        )
    models = {
        "tfidf": create("tfidf"),
        "scikit-learn TfidfVectorizer": ScikitTfIdf(),
        "item_knn": create("item_knn"),
        "item_knn:shrinkage=0": create("item_knn:shrinkage=0"),
        "implicit CosineRecommender": ImplicitKnn(),
        "als": create("als"),
        f"als:regularisation={PENALTY}": create(f"als:regularisation={PENALTY}"),
        "implicit ALS": ImplicitAls(),
        "popular": create("popular"),
    }
    report, spent = (
        evaluate(data, models, "replay", baselines=False, **REPORT),
        cost_rows(models, everything, warm_costs),
    )
    rows = [
        [
            one.algorithm,
            "{:.4f} ({:.4f}–{:.4f})".format(one.metrics[METRIC], *one.intervals[METRIC]),
            *spent[one.algorithm][:2],
        ]
        for one in report
    ]
    print(f"{ratings.name}: {len(report.targets):,} targets")
    print_table(["Model", METRIC, "Training, s", "Top 10, ms"], rows)


if __name__ == "__main__":
    main()
