"""Which metrics a run reports, under which names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.metrics import ACCURACY_CUTOFFS, Metrics, Ratio
from evaluation.offline.outcome import Outcome
from evaluation.offline.settings import LONGEST_KEPT_LIST, Settings
from evaluation.offline.significance import Estimate, bootstrap

GRID_KS = (20, 50)
GRID_BETAS = tuple(tenths / 10 for tenths in range(11))
PROFILE_SIZES = (0, 1, 3, 6, 11, 21, 51, 101, 201)


@dataclass(frozen=True)
class RecallCell:
    """Stratified recall at one K and β."""

    k: int
    beta: float
    user_normalised: bool

    def __str__(self) -> str:
        return f"recall_stratified{'_user_normalised' * self.user_normalised}@{self.k}[beta={self.beta:g}]"


@dataclass(frozen=True)
class ProfileCell:
    """A metric over the targets whose profile had from `least` to `most` items."""

    metric: str
    least: int
    most: int | None
    targets: int

    def __str__(self) -> str:
        return f"{self.metric}[profile={self.least}..{'' if self.most is None else self.most}]"


Key = str | RecallCell | ProfileCell


def estimates(outcome: Outcome, data: Data, settings: Settings, in_stars: bool) -> dict[Key, Estimate]:
    """Every metric of an outcome. `in_stars` says that its predictions are ratings, not just scores."""
    metrics = Metrics(outcome, settings.relevant)
    found: dict[Key, Ratio | float] = {}
    if in_stars:
        found.update(_errors(metrics, scale=5 - min(1.0, float(data.ratings.values.min()))))
    found.update(_ordering(metrics, settings))
    found.update(_coverage_and_variety(metrics, data, settings))
    found.update(_by_profile_size(metrics, settings, in_stars))
    if not settings.predicts_ratings:
        found.update(_recall_grid(metrics, settings))
    ratios = {key: value for key, value in found.items() if isinstance(value, Ratio)}
    resampled = dict(
        zip(ratios, bootstrap(list(ratios.values()), settings.resamples, settings.seed), strict=True)
    )
    # A count of distinct items shrinks in every resample, so it gets no interval.
    return {
        key: resampled[key]
        if isinstance(value, Ratio)
        else Estimate(value, np.full(settings.resamples, np.nan), 0)
        for key, value in found.items()
    }


def _errors(metrics: Metrics, scale: float) -> Iterator[tuple[Key, Ratio]]:
    errors = {
        "mae": metrics.mae(),
        "nmae": metrics.mae(scale=scale),
        "mse": metrics.mse(),
        "rmse": metrics.mse(True),
    }
    for name, error in errors.items():
        yield name, error
        yield f"{name}_user_normalised", error.user_normalised()
    for cutoff in ACCURACY_CUTOFFS:
        accuracy = metrics.accuracy(cutoff)
        yield f"accuracy@{cutoff}", accuracy
        yield f"accuracy_user_normalised@{cutoff}", accuracy.user_normalised()


def _ordering(metrics: Metrics, settings: Settings) -> Iterator[tuple[Key, Ratio]]:
    for k in settings.cutoffs:
        for name, beta in (("recall", 0.0), ("recall_stratified", settings.beta[0])):
            recall = metrics.recall(k, beta)
            yield f"{name}@{k}", recall
            yield f"{name}_user_normalised@{k}", recall.user_normalised()
        yield f"precision@{k}", metrics.precision(k)
        yield f"f1@{k}", metrics.f_score(k)
        yield f"f_gamma@{k}", metrics.f_score(k, settings.gamma)
        yield f"ndcg@{k}", metrics.ndcg(k)
        yield f"mrr@{k}", metrics.mrr(k)
    yield "mrr", metrics.mrr()
    if settings.predicts_ratings:
        yield "spearman", metrics.spearman()


def _coverage_and_variety(
    metrics: Metrics, data: Data, settings: Settings
) -> Iterator[tuple[Key, Ratio | float]]:
    yield "coverage", metrics.coverage()
    yield "item_coverage", metrics.item_coverage()
    yield "user_coverage", metrics.user_coverage()
    for k in settings.cutoffs:
        if k <= LONGEST_KEPT_LIST:
            yield f"catalogue_coverage@{k}", metrics.catalogue_coverage(k)
            yield f"novelty@{k}", metrics.novelty(k)
            if k > 1 and data.has_features:
                yield f"diversity@{k}", metrics.diversity(k, data.items.features)


def _by_profile_size(metrics: Metrics, settings: Settings, in_stars: bool) -> Iterator[tuple[Key, Ratio]]:
    sizes = metrics.outcome.profile_sizes
    for least, beyond in zip(PROFILE_SIZES, (*PROFILE_SIZES[1:], None), strict=True):
        among = (sizes >= least) & (sizes < (beyond or math.inf))
        if not among.any():
            continue
        group = (least, beyond - 1 if beyond else None, int(among.sum()))
        if in_stars:
            yield ProfileCell("mae", *group), metrics.mae(among)
        if not settings.predicts_ratings:
            yield ProfileCell(settings.headline, *group), metrics.recall(settings.k[0], among=among)
        yield ProfileCell("coverage", *group), metrics.coverage(among)


def _recall_grid(metrics: Metrics, settings: Settings) -> Iterator[tuple[Key, Ratio]]:
    for k in sorted({*settings.cutoffs, *GRID_KS}):
        for beta in sorted({*GRID_BETAS, *settings.beta}):
            recall = metrics.recall(k, beta)
            yield RecallCell(k, beta, False), recall
            yield RecallCell(k, beta, True), recall.user_normalised()
