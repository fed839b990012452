"""The stars that someone would give a dish: a different question from what they will cook next."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse

from recommender.algorithms.arrays import entries, rating_matrix, resized, totals
from recommender.algorithms.base import State
from recommender.algorithms.content import Content
from recommender.algorithms.data import Floats, Indexes, Interactions, Profile
from recommender.algorithms.taste import NEUTRAL

LONGEST_HISTORY = 400
# Variances beside a noise of 1: of a person's generosity, and of their taste for a dish's contents.
USUAL_VARIANCES = np.array([0.25, 0.5])
DISH_SHRINKAGE, TERM_SHRINKAGE, PERSON_SHRINKAGE = 10.0, 10.0, 4.0


@dataclass(frozen=True, eq=False)
class Stars:
    """The overall mean, plus the dish's effect, plus a Gaussian process over the person's own ratings."""

    mean: float
    dish_effects: Floats
    variances: Floats

    @classmethod
    def fit(cls, events: Interactions, content: Content, rng: np.random.Generator) -> "Stars":
        ratings = rating_matrix(events, len(content.items))
        mean = float((ratings.data.sum() + NEUTRAL) / (ratings.nnz + 1))
        users = np.repeat(np.arange(ratings.shape[0]), np.diff(ratings.indptr))
        people = np.flatnonzero(np.diff(ratings.indptr) > 1)
        if len(people) < 20:
            return cls(mean, np.zeros(0), USUAL_VARIANCES)
        effects = _dish_effects(users, ratings.indices, ratings.data - mean, content)
        samples = []
        for person in rng.choice(people, min(len(people), 300), replace=False):
            rows = rng.permutation(entries(ratings, np.array([person]))[0])[:40]
            items = ratings.indices[rows]
            samples.append((_cosines(content, items), ratings.data[rows] - mean - effects[items]))
        return cls(mean, effects, _likeliest_variances(samples))

    def predict(self, profile: Profile, content: Content) -> Floats:
        stars = self.mean + resized(self.dish_effects, len(content.items))
        latest = slice(None) if profile.times is None else np.argsort(profile.times, kind="stable")
        items, values = profile.items[latest][-LONGEST_HISTORY:], profile.values[latest][-LONGEST_HISTORY:]
        if len(items):
            generosity, taste = self.variances
            kernel = np.eye(len(items)) + generosity + taste * _cosines(content, items)
            pulls = np.linalg.solve(kernel, values - stars[items])
            stars += generosity * pulls.sum() + taste * content.dot(content.mixture(items, pulls))
        return np.asarray(np.clip(stars, 1, 5))

    def state(self) -> State:
        return {"mean": np.array(self.mean), "dish_effects": self.dish_effects, "variances": self.variances}

    @classmethod
    def restore(cls, state: Mapping[str, NDArray[Any]]) -> "Stars":
        return cls(float(state["mean"]), state["dish_effects"], state["variances"])


def _cosines(content: Content, items: Indexes) -> Floats:
    block = content.dense(items).astype(np.float64)
    cosines: Floats = block @ block.T
    np.fill_diagonal(cosines, 1)
    return cosines


def _dish_effects(users: Indexes, items: Indexes, residuals: Floats, content: Content) -> Floats:
    """Ridge regression on the person, the dish and its terms; the last two make the dish's effect."""
    people, (size, terms) = int(users.max()) + 1, content.vectors.shape
    vectors = content.vectors.astype(np.float64)
    scales = np.array([PERSON_SHRINKAGE, DISH_SHRINKAGE, TERM_SHRINKAGE]) ** -0.5

    def effects(solution: Floats) -> Floats:
        by_terms: Floats = scales[2] * (vectors @ solution[people + size :])
        return by_terms + float(scales[1]) * solution[people : people + size]

    def forward(solution: Floats) -> Floats:
        fitted: Floats = scales[0] * solution[users] + effects(solution)[items]
        return fitted

    def backward(errors: Floats) -> Floats:
        by_dish = totals(items, errors, size)
        parts = (totals(users, errors, people), by_dish, vectors.T @ by_dish)
        return np.concatenate([scale * part for scale, part in zip(scales, parts, strict=True)])

    design = sparse.linalg.LinearOperator((len(users), people + size + terms), forward, backward, dtype=float)
    return effects(sparse.linalg.lsqr(design, residuals, damp=1, iter_lim=60)[0])


def _likeliest_variances(samples: list[tuple[Floats, Floats]]) -> Floats:
    """Maximise the marginal likelihood of some people's residuals, with a weak pull to the usual values."""
    spectra = [linalg.eigh(cosines) for cosines, _ in samples]
    eigenvalues = np.maximum(np.concatenate([values for values, _ in spectra]), 0)
    ones = np.concatenate([basis.sum(axis=0) for _, basis in spectra])
    turned = np.concatenate([own @ basis for (_, basis), (_, own) in zip(spectra, samples, strict=True)])
    owners = np.repeat(np.arange(len(samples)), [len(own) for _, own in samples])

    def deviance(logs: Floats) -> float:
        generosity, taste = np.exp(logs)
        diagonal = 1 + taste * eigenvalues
        widening = 1 + generosity * np.bincount(owners, ones**2 / diagonal)
        shared = generosity * np.bincount(owners, ones * turned / diagonal) ** 2 / widening
        squares = (turned**2 / diagonal).sum() - shared.sum() + 1e-9
        prior = ((logs - np.log(USUAL_VARIANCES)) ** 2).sum()
        return float(len(turned) * np.log(squares) + np.log(diagonal).sum() + np.log(widening).sum() + prior)

    variances: Floats = np.exp(optimize.minimize(deviance, np.log(USUAL_VARIANCES), bounds=[(-6, 3)] * 2).x)
    return variances
