"""`blend` where ratings are missing: for a person with no crowd, and for recipes that nobody has rated.

python -m benchmarks.blend_alone            every second user of Food.com's 10-core, then FoodPersona
python -m benchmarks.blend_alone --chosen   the 10-core's other users, on whom the signals were chosen
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy import stats

from benchmarks.blend_support import quality
from benchmarks.support import data_path, print_table
from evaluation.offline import evaluate, load
from recommender.algorithms.data import Profile
from recommender.algorithms.registry import create

RIVALS = ["tfidf", "tfidf:ingredients=names"]


def alone(title, data, specs):
    report = evaluate(data, specs, "alone", baselines=False)
    print(f"{title}, alone: {len(np.unique(report.targets.users)):,} users")
    rows = quality(report, "auc", "recall@10")
    print_table(["Model", "AUC", "Lead of blend", "recall@10", "Lead of blend"], list(rows.values()))


def unrated(data, users):
    """Half of the recipes lose all their ratings. Each person's liked ones are sought among just those."""
    ratings, rng = data.ratings, np.random.default_rng(0)
    hidden = rng.random(len(data.items)) < 0.5
    training = replace(ratings.take(~hidden[ratings.items]), times=None)
    specs = ["blend", "blend:without=carried", *RIVALS]
    models, areas = [create(spec).fit(data.dataset(training)) for spec in specs], []
    for user in users.tolist():
        own, liked = training.take(training.users == user), np.zeros(len(hidden), bool)
        liked[ratings.items[(ratings.users == user) & (ratings.values >= 4)]] = True
        if len(own) and (liked := liked[hidden]).any():
            profile = Profile(own.items, own.values, user=user)
            areas.append([auc(np.nan_to_num(model.score(profile)[hidden]), liked) for model in models])
    areas = np.array(areas)
    draws = np.array([rng.choice(areas, len(areas)).mean(axis=0) for _ in range(1000)])
    means, (lows, highs) = areas.mean(axis=0), np.percentile(draws[:, :1] - draws, [2.5, 97.5], axis=0)
    rows = [
        [spec, f"{mean:.4f}", f"{means[0] - mean:+.4f} ({low:+.4f} to {high:+.4f})" * (spec != "blend")]
        for spec, mean, low, high in zip(specs, means, lows, highs, strict=True)
    ]
    print(f"{hidden.sum():,} unrated recipes: {len(areas):,} users")
    print_table(["Model", "AUC", "Lead of blend"], rows)


def auc(scores, liked):
    ranks, count = stats.rankdata(scores), liked.sum()
    return (ranks[liked].mean() - (count + 1) / 2) / (len(scores) - count)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chosen", action="store_true")
    half = 0 if parser.parse_args().chosen else 1
    data = load(data_path("foodcom/ratings_10core.csv"), data_path("foodcom/recipes.csv"))
    ablated = [f"blend:without={group}" for group in ("taste", "character", "appeal")]
    alone(
        "Food.com", replace(data, log=data.log.take(data.log.users % 2 == half)), ["blend", *RIVALS, *ablated]
    )
    unrated(data, np.arange(half, len(data.user_ids), 2))
    other = load(data_path("foodpersona/ratings.csv"), data_path("foodpersona/recipes.csv"))
    alone("FoodPersona", other, ["blend", *RIVALS])


if __name__ == "__main__":
    main()
