"""Small rating logs for the offline evaluation's tests."""

from dataclasses import replace

import numpy as np

from evaluation.offline import Algorithm, Data, evaluate
from evaluation.offline.data import build
from support.reference import DAY, random_dataset


def random_data(seed=0, **shape):
    return Data.from_dataset(random_dataset(seed, **shape))


def suited(data, protocol):
    """Under split, every fourth rating becomes the test file."""
    if protocol != "split":
        return data
    held = np.arange(len(data.log)) % 4 == 3
    return replace(data, log=data.log.take(~held), test=data.log.take(held))


def quick(data, algorithms, protocol, **options):
    return evaluate(data, algorithms, protocol, baselines=False, resamples=100, **options)


def log_of(*rows, ingredients=None):
    """Each row is "user recipe stars day"."""
    users, recipes, stars, days = zip(*(row.split() for row in rows), strict=True)
    return build(users, recipes, list(map(float, stars)), np.array(days, float) * DAY, ingredients)


def with_values(data, values):
    return replace(data, log=replace(data.log, values=values))


def csv_of(data):
    """The ratings and the recipes as the text of two files."""
    log, items = data.log, data.items
    dates = log.times.astype("datetime64[s]").astype("datetime64[D]")
    ratings = zip(data.user_ids[log.users], items.ids[log.items], log.values, dates, strict=True)
    held = ("|".join(np.array(items.feature_names)[row > 0]) for row in items.features.toarray())
    return (
        "user_id,recipe_id,rating,date\n" + "".join(f"{u},{i},{v:g},{day}\n" for u, i, v, day in ratings),
        "recipe_id,title,ingredients\n"
        + "".join(f"{item},Dish {item},{names}\n" for item, names in zip(items.ids, held, strict=True)),
    )


class Constant(Algorithm):
    def fit(self, dataset):
        self.size = len(dataset.items)
        return self

    def score(self, profile):
        return np.full(self.size, 3.0)


class Spy(Constant):
    """Records each profile, with the interactions that it had been given by then."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def fit(self, dataset):
        self.given = [dataset.interactions]
        return super().fit(dataset)

    def observe(self, interactions):
        self.given = [*self.given, interactions]

    def score(self, profile):
        self.calls.append((profile, self.given))
        return super().score(profile)
