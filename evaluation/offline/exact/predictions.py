"""Every rating predicted from all the others, for the algorithms that have an exact down-date."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from evaluation.offline.data import Data, user_starts
from evaluation.offline.exact.by_recipe import fixed_neighbourhoods, per_item_neighbourhoods
from evaluation.offline.exact.ingredients import HeldOutIngredients, ingredient_neighbourhoods
from evaluation.offline.exact.neighbours import Cells, Neighbourhoods
from evaluation.offline.outcome import Advance
from recommender.algorithms.arrays import ratio, totals
from recommender.algorithms.base import Algorithm
from recommender.algorithms.baselines import Mean, Popular, Random, UserMean
from recommender.algorithms.cb import ContentBased
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.data import Floats, Profile
from recommender.algorithms.hybrid import HybridIngredient, HybridRecipe


def _content_based(model: ContentBased, data: Data, advance: Advance) -> Floats:
    return HeldOutIngredients(_matrix(data), data.items.features).predictions()


def _collaborative(model: Collaborative, data: Data, advance: Advance) -> Floats:
    ratings = _matrix(data)
    find = fixed_neighbourhoods if model.parameters.neighbourhood == "fixed" else per_item_neighbourhoods
    found = find(ratings, model.parameters.neighbours, np.ones(ratings.nnz, dtype=bool))
    predictions, cells = np.full(ratings.nnz, np.nan), Cells(ratings)
    for rows, neighbours in _reporting(found, ratings.nnz, advance):
        predictions[rows] = cells.weighted_means(neighbours, ratings.indices[rows])
    return predictions


def _hybrid_recipe(model: HybridRecipe, data: Data, advance: Advance) -> Floats:
    ratings = _matrix(data)
    held_out = HeldOutIngredients(ratings, data.items.features)
    found = fixed_neighbourhoods(ratings, model.parameters.neighbours, held_out.need_neighbours)
    return held_out.predictions(_reporting(found, ratings.nnz, advance))


def _hybrid_ingredient(model: HybridIngredient, data: Data, advance: Advance) -> Floats:
    held_out = HeldOutIngredients(_matrix(data), data.items.features)
    return held_out.predictions(ingredient_neighbourhoods(held_out, model.parameters.neighbours, advance))


def _mean(model: Mean, data: Data, advance: Advance) -> Floats:
    values = data.ratings.values
    return ratio(values.sum() - values, np.full(len(values), len(values) - 1))


def _user_mean(model: UserMean, data: Data, advance: Advance) -> Floats:
    users, values = data.ratings.users, data.ratings.values
    return ratio(np.bincount(users, values)[users] - values, np.bincount(users)[users] - 1)


def _popular(model: Popular, data: Data, advance: Advance) -> Floats:
    return totals(data.ratings.items, None, len(data.items))[data.ratings.items] - 1


def _random(model: Random, data: Data, advance: Advance) -> Floats:
    """It never looks at a rating, so one draw for each user will do."""
    ratings, nothing = data.ratings, data.ratings.take(slice(0))
    model.fit(data.dataset(nothing))
    rated = np.split(ratings.items, user_starts(ratings, len(data.user_ids))[1:-1])
    return np.concatenate(
        [
            model.score(Profile(nothing.items, nothing.values, user=user))[own]
            for user, own in enumerate(rated)
        ]
    )


# By exact class: a subclass may predict differently.
DOWN_DATES: dict[type[Algorithm], Callable[[Any, Data, Advance], Floats]] = {
    ContentBased: _content_based,
    Collaborative: _collaborative,
    HybridRecipe: _hybrid_recipe,
    HybridIngredient: _hybrid_ingredient,
    Mean: _mean,
    UserMean: _user_mean,
    Popular: _popular,
    Random: _random,
}


def _matrix(data: Data) -> sparse.csr_array:
    """Users × items, with its entries in the order of `data.ratings`."""
    ratings, shape = data.ratings, (len(data.user_ids), len(data.items))
    return sparse.csr_array((ratings.values, ratings.items, user_starts(ratings, shape[0])), shape=shape)


def _reporting(neighbourhoods: Neighbourhoods, total: int, advance: Advance) -> Neighbourhoods:
    for rows, neighbours in neighbourhoods:
        advance(rows[0] / total)
        yield rows, neighbours
