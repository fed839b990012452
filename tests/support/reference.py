"""The algorithms' equations, loop by loop, for the fast paths to be checked against.

`ratings` is {user: {item: value}} and `recipes` is {item: set of ingredients}. None is no prediction.
"""

import math

import numpy as np
from scipy import sparse

from recommender.algorithms.data import Dataset, Interactions, Items, Profile

DAY = 86_400


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else None


def pearson(mine, theirs):
    both = [key for key in mine if key in theirs]
    if len(both) < 2:
        return 0.0
    my_mean, their_mean = mean(mine[key] for key in both), mean(theirs[key] for key in both)
    my_spread = sum((mine[key] - my_mean) ** 2 for key in both)
    their_spread = sum((theirs[key] - their_mean) ** 2 for key in both)
    if my_spread < 1e-9 or their_spread < 1e-9:
        return 0.0
    together = sum((mine[key] - my_mean) * (theirs[key] - their_mean) for key in both)
    return round(together / math.sqrt(my_spread * their_spread) * 2**32) / 2**32


def neighbours(table, user):
    """(other, similarity) for everyone with a positive similarity, best first."""
    found = [(other, pearson(table.get(user, {}), row)) for other, row in table.items() if other != user]
    return sorted((pair for pair in found if pair[1] > 0), key=lambda pair: (-pair[1], pair[0]))


def weighted_mean(table, people, key):
    known = [(table[other][key], weight) for other, weight in people if key in table[other]]
    if not known:
        return None
    return sum(value * weight for value, weight in known) / sum(weight for _, weight in known)


def ingredient_scores(rated, recipes):
    seen = {}
    for item, value in rated.items():
        for ingredient in recipes[item]:
            seen.setdefault(ingredient, []).append(value)
    return {ingredient: mean(values) for ingredient, values in seen.items()}


def cb(ratings, recipes, user, item):
    scores = ingredient_scores(ratings.get(user, {}), recipes)
    return mean(scores[ingredient] for ingredient in recipes[item] if ingredient in scores)


def cf(ratings, recipes, user, item, count=20, neighbourhood="fixed"):
    people = neighbours(ratings, user)
    if neighbourhood == "per_item":
        people = [pair for pair in people if item in ratings[pair[0]]]
    return weighted_mean(ratings, people[:count], item)


def hybrid(ratings, recipes, user, item, count=20, by="recipe"):
    table = {person: ingredient_scores(rated, recipes) for person, rated in ratings.items()}
    people = neighbours(ratings if by == "recipe" else table, user)[:count]
    own = table.get(user, {})
    scores = [own[name] if name in own else weighted_mean(table, people, name) for name in recipes[item]]
    return mean(score for score in scores if score is not None)


def predict(spec, ratings, recipes, user, item):
    """By an algorithm's name and parameters, such as "cf:neighbourhood=per_item,neighbours=3"."""
    name, _, settings = spec.partition(":")
    options = dict(setting.split("=") for setting in settings.split(",") if setting)
    count = int(options.get("neighbours", 20))
    return {
        "cb": lambda: cb(ratings, recipes, user, item),
        "cf": lambda: cf(ratings, recipes, user, item, count, options.get("neighbourhood", "fixed")),
        "hybrid_recipe": lambda: hybrid(ratings, recipes, user, item, count, "recipe"),
        "hybrid_ingr": lambda: hybrid(ratings, recipes, user, item, count, "ingredient"),
        "mean": lambda: mean(value for rated in ratings.values() for value in rated.values()),
        "user_mean": lambda: mean(ratings.get(user, {}).values()),
        "popular": lambda: sum(item in rated for rated in ratings.values()),
    }[name]()


def trending(events, item_count, now):
    """`events` are (item, time) pairs. One score for each item."""
    scores = [0.0] * item_count
    for days in (7, 30, 365):
        sums = [0.0] * item_count
        for item, time in events:
            if time < now:
                sums[item] += math.exp(-(now - time) / (days * DAY))
        centre = mean(sums)
        spread = math.sqrt(mean((value - centre) ** 2 for value in sums))
        for item in range(item_count):
            scores[item] += (sums[item] - centre) / spread if spread else 0.0
    return scores


def as_dicts(dataset):
    """A data set as `ratings` and `recipes`."""
    ratings, rows = {}, dataset.interactions
    for user, item, value in zip(rows.users.tolist(), rows.items.tolist(), rows.values.tolist(), strict=True):
        ratings.setdefault(user, {})[item] = value
    held = dataset.items.features.toarray()
    return ratings, {item: set(np.flatnonzero(row).tolist()) for item, row in enumerate(held)}


def random_dataset(seed, users=25, items=18, features=12, density=0.4):
    """Small and dated, with many ties, a user who gives only 3s and a recipe without ingredients."""
    rng = np.random.default_rng(seed)
    held = rng.random((items, features)) < 0.25
    held[:1] = False
    who, what = np.nonzero(rng.random((users, items)) < density * rng.uniform(0.2, 1.8, (users, 1)))
    values = np.where(who == 1, 3.0, rng.choice([1, 2, 3, 4, 4.5, 5], len(who)))
    times = (15_000.0 + rng.integers(0, 200, len(who))) * DAY
    names = [f"food {number}" for number in range(features)]
    catalogue = Items(np.arange(items), sparse.csr_array(held.astype(float)), names)
    return Dataset(np.arange(users), catalogue, Interactions(who, what, values, times))


def profile_of(dataset, user, now=None):
    own = dataset.interactions.take(dataset.interactions.users == user)
    return Profile(own.items, own.values, own.times, user, now)
