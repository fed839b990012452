"""Other libraries' models behind our interface, so that one engine scores them all."""

import numpy as np
import pandas
from implicit.cpu.als import AlternatingLeastSquares
from lenskit.data import ItemList, RecQuery, from_interactions_df
from lenskit.knn.ease import EASEScorer
from scipy import sparse

from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Dataset
from recommender.algorithms.history import joined
from recommender.algorithms.timeline import DAY


class Refitted(Algorithm):
    """Trains again on all that it has observed, once `refit_days` have passed."""

    predicts_ratings = False

    def __init__(self, refit_days=np.inf, **options):
        self.refit_days, self.options = refit_days, options

    def fit(self, dataset):
        self.dataset, self.fitted_at = dataset, dataset.interactions.times.max()
        self.train(dataset.interactions, (len(dataset.user_ids), len(dataset.items)))
        return self

    def observe(self, interactions):
        known = self.dataset
        self.dataset = Dataset(known.user_ids, known.items, joined(known.interactions, interactions))
        if interactions.times.max() - self.fitted_at >= self.refit_days * DAY:
            self.fit(self.dataset)


class ImplicitAls(Refitted):
    """Each person's factors are solved afresh from their history, as blend reads it afresh."""

    def train(self, rows, shape):
        self.model = AlternatingLeastSquares(num_threads=1, random_state=0, **self.options)
        matrix = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows.users, rows.items)), shape)
        self.model.fit(matrix, show_progress=False)

    def score(self, profile):
        count, factors = len(profile.items), self.model.item_factors
        history = sparse.csr_matrix(
            (np.ones(count, np.float32), profile.items, [0, count]), (1, len(factors))
        )
        return factors @ self.model.recalculate_user(0, history)


class LensKitEase(Refitted):
    def train(self, rows, shape):
        self.model, self.size = EASEScorer(**self.options), shape[1]
        self.model.train(
            from_interactions_df(pandas.DataFrame({"user_id": rows.users, "item_id": rows.items}))
        )
        self.known = ItemList(vocabulary=self.model.items, item_nums=np.arange(len(self.model.items)))

    def score(self, profile):
        """Adds up LensKit's weights. Its own call gives the same, but multiplies the whole matrix."""
        rows = self.model.items.numbers(profile.items, missing="negative")
        scores = np.full(self.size, np.nan)
        scores[self.model.items.ids()] = self.model.weights[rows[rows >= 0]].sum(axis=0)
        return scores

    def serve(self, profile):
        scored = self.model(RecQuery(history_items=ItemList(profile.items)), self.known)
        scores = np.full(self.size, np.nan)
        scores[scored.ids()] = scored.scores()
        return scores
