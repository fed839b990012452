"""Simulated ratings in the shape of Freyne and Berkovsky's study, whose own data is not public.

The sizes and the distribution of stars are theirs. The model of taste is a plain guess, fixed before any
algorithm was run on it, so results on it say nothing about real people.
"""

import numpy as np

from evaluation.offline.data import Data, build
from evaluation.offline.errors import EvaluationError
from evaluation.offline.settings import seconds
from recommender.algorithms.data import Floats, Indexes

USERS, RECIPES, RATINGS = 917, 343, 101_557
FEWEST, MOST = 35, 336
STAR_SHARES = (0.15, 0.15, 0.20, 0.25, 0.25)

_INGREDIENTS = 400
_INGREDIENTS_A_RECIPE = (5, 15)
_TASTE_FACTORS = 8
# Shares of the variance of a person's liking for a recipe.
_GENEROSITY, _QUALITY, _SHARED_TASTE, _OWN_TASTE, _NOISE = 0.15, 0.10, 0.20, 0.15, 0.40
_FIRST_DAY, _DAYS, _DAY = "2024-01-01", 365, 86400


def simulate(seed: int = 0) -> Data:
    """917 users, 343 recipes and 101,557 dated ratings, 35 to 336 each, with the study's shares of stars."""
    if not 0 <= seed < 2**32:
        raise EvaluationError(f"seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    generator = np.random.default_rng(seed)
    holds = _recipes(generator)
    liking = _liking(generator, holds)
    counts = _ratings_per_user(generator)
    users = np.repeat(np.arange(USERS), counts)
    # As in the study's surveys, people rate recipes drawn at random, not those that they like.
    recipes = np.concatenate([generator.choice(RECIPES, count, replace=False) for count in counts])
    felt = liking[users, recipes]
    stars = 1 + np.searchsorted(np.quantile(felt, np.cumsum(STAR_SHARES)[:-1]), felt)
    days = generator.integers(generator.integers(_DAYS - 30, size=USERS)[users], _DAYS)
    ingredients = {
        str(recipe + 1): [f"ingredient {column + 1:03}" for column in np.flatnonzero(row)]
        for recipe, row in enumerate(holds)
    }
    return build(
        [str(user + 1) for user in users],
        [str(recipe + 1) for recipe in recipes],
        stars,
        seconds(_FIRST_DAY) + days * _DAY,
        ingredients,
        simulated=True,
    )


def _recipes(generator: np.random.Generator) -> Floats:
    """Recipes × ingredients, where a few ingredients are staples and most are rare."""
    commonness = 1 / (np.arange(_INGREDIENTS) + 3)
    holds = np.zeros((RECIPES, _INGREDIENTS))
    for row in holds:
        size = generator.integers(*_INGREDIENTS_A_RECIPE, endpoint=True)
        row[generator.choice(_INGREDIENTS, size, replace=False, p=commonness / commonness.sum())] = 1
    return holds


def _liking(generator: np.random.Generator, holds: Floats) -> Floats:
    """Users × recipes, before it is cut into stars."""
    normal = generator.standard_normal
    make_up = (holds / holds.sum(axis=1, keepdims=True)).T
    parts = (
        (_GENEROSITY, normal((USERS, 1))),
        (_QUALITY, normal((1, RECIPES))),
        (_SHARED_TASTE, normal((USERS, _TASTE_FACTORS)) @ normal((_TASTE_FACTORS, _INGREDIENTS)) @ make_up),
        (_OWN_TASTE, normal((USERS, _INGREDIENTS)) @ make_up),
        (_NOISE, normal((USERS, RECIPES))),
    )
    return sum((share**0.5 * part / part.std() for share, part in parts), np.zeros((USERS, RECIPES)))


def _ratings_per_user(generator: np.random.Generator) -> Indexes:
    """A skewed count for each user that meets the study's least, most and total exactly."""
    drawn = generator.exponential(RATINGS / USERS - FEWEST, USERS)
    counts = np.minimum(FEWEST + drawn, MOST).astype(np.int64)
    counts[[drawn.argmin(), drawn.argmax()]] = FEWEST, MOST
    while missing := RATINGS - int(counts.sum()):
        free = np.flatnonzero((counts > FEWEST) & (counts < MOST))
        counts[generator.choice(free, min(abs(missing), len(free)), replace=False)] += np.sign(missing)
    return counts
