"""One fold of `cf` in a batch. The class scores the whole catalogue, where a fold needs only a few items."""

import numpy as np

from evaluation.offline.exact.by_recipe import pair_sums
from evaluation.offline.exact.neighbours import Cells, best, by_row, keys_of, varied_rows
from evaluation.offline.outcome import Advance
from recommender.algorithms.arrays import entries, rating_matrix
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.data import Dataset, Floats, Interactions
from recommender.algorithms.similarity import pearson_from_sums


def collaborative_fold(
    model: Collaborative, training: Dataset, asked: Interactions, advance: Advance
) -> Floats:
    """What the model, fitted on `training`, predicts for `asked`, which is sorted by user."""
    ratings = rating_matrix(training.interactions, len(training.items))
    people, cells = varied_rows(ratings), Cells(ratings)
    by_recipe, count = ratings[people].T.tocsr(), model.parameters.neighbours
    predictions = np.full(len(asked), np.nan)
    starts, ends = asked.users.searchsorted(people), asked.users.searchsorted(people, "right")
    for first, sums in pair_sums(ratings[people]):
        advance(first / len(people))
        near = np.nonzero(sums[0] >= 2)
        keys = np.zeros(sums[0].shape, dtype=np.int64)
        keys[near] = keys_of(pearson_from_sums(*(total[near] for total in sums)), people[near[1]])
        for me, own in enumerate(keys, first):
            items = asked.items[starts[me] : ends[me]]
            if not len(items):
                continue
            if model.parameters.neighbourhood == "fixed":
                candidates = own[None, own > 0]
            else:
                positions, rows = entries(by_recipe, items)
                candidates = by_row(own[by_recipe.indices[positions]], rows, len(items))
            predictions[starts[me] : ends[me]] = cells.weighted_means(best(candidates, count), items)
    return predictions
