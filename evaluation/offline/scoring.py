"""Which metrics a run reports, under which names."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.list_metrics import Calibration, gini, healthiness, long_tail, mean_of_items
from evaluation.offline.metrics import ACCURACY_CUTOFFS, Metrics, Ratio
from evaluation.offline.names import family
from evaluation.offline.outcome import Outcome
from evaluation.offline.own_metrics import OwnMetric
from evaluation.offline.settings import LONGEST_KEPT_LIST, Settings
from evaluation.offline.significance import Estimate, bootstrap
from recommender.algorithms.data import Floats, Indexes, Mask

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


def estimates(
    outcome: Outcome,
    data: Data,
    settings: Settings,
    in_stars: bool,
    own: Sequence[OwnMetric] = (),
    further: Sequence[Outcome] = (),
) -> dict[Key, Estimate]:
    """Every metric of an outcome. `in_stars` says that its predictions are ratings, not just scores.

    `further` are the outcomes under other seeds. A user's sums are pooled over all of them, so that someone
    who was tested twice is still one user to the bootstrap.
    """
    outcomes = [outcome, *further]
    users = np.unique(np.concatenate([(one.held_out or one).targets.users for one in outcomes]))
    keys: dict[str, Key] = {}
    runs: dict[str, list[Ratio | float]] = {}
    for one in outcomes:
        for key, value in _measured(one, users, data, settings, in_stars, own):
            keys.setdefault(str(key), key)
            runs.setdefault(str(key), []).append(value)
    ratios = {name: _pooled(values) for name, values in runs.items() if isinstance(values[0], Ratio)}
    resampled = dict(
        zip(ratios, bootstrap(list(ratios.values()), settings.resamples, settings.seed), strict=True)
    )
    directions = {metric.name: metric.better for metric in own}
    found: dict[Key, Estimate] = {}
    for name, key in keys.items():
        values = tuple(value.value if isinstance(value, Ratio) else value for value in runs[name])
        # A count of distinct items shrinks in every resample, so it gets no interval.
        estimate = resampled.get(name) or Estimate(
            float(np.mean(values)), np.full(settings.resamples, np.nan), 0
        )
        by_user = None
        if name in ratios and isinstance(key, str) and name.partition("@")[0] == family(name):
            by_user = np.full(len(data.user_ids), np.nan)
            by_user[users] = ratios[name].by_user
        by_seed, better = values if further else (), directions.get(family(name), "")
        found[key] = replace(estimate, by_user=by_user, by_seed=by_seed, better=better)
    return found


def _pooled(values: Sequence[Ratio | float]) -> Ratio:
    ratios = [value for value in values if isinstance(value, Ratio)]
    numerator = np.sum([ratio.numerator for ratio in ratios], axis=0)
    return Ratio(numerator, np.sum([ratio.denominator for ratio in ratios], axis=0), ratios[0].root)


def _measured(
    outcome: Outcome, users: Indexes, data: Data, settings: Settings, in_stars: bool, own: Sequence[OwnMetric]
) -> Iterator[tuple[Key, Ratio | float]]:
    metrics = Metrics(outcome, settings.relevant, users)
    rated = Metrics(outcome.held_out, settings.relevant, users) if outcome.held_out else metrics
    if in_stars:
        yield from _errors(rated, scale=5 - min(1.0, float(data.ratings.values.min())))
    yield from _finding(metrics, settings)
    if settings.predicts_ratings or outcome.held_out:
        yield "spearman", rated.spearman()
        yield "ordering_coverage", rated.ordering_coverage()
    if settings.predicts_ratings or outcome.held_out or outcome.beaten is not None:
        auc = rated.auc()
        yield "auc", auc.user_normalised()
        yield "auc_pooled", auc
    yield "coverage", rated.coverage()
    yield "item_coverage", rated.item_coverage()
    yield "user_coverage", rated.user_coverage()
    yield from _variety(metrics, data, settings)
    if not settings.predicts_ratings:
        yield from _contents(metrics, data, settings)
    yield from _own(metrics, data, settings, own)
    yield from _by_profile_size(metrics, settings, in_stars and rated is metrics)
    if not settings.predicts_ratings:
        yield from _recall_grid(metrics, settings)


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


def _finding(metrics: Metrics, settings: Settings) -> Iterator[tuple[Key, Ratio]]:
    # Among a user's few held-out items a missing prediction would outweigh any order.
    of_predicted = settings.predicts_ratings
    for k in settings.cutoffs:
        for name, beta in (("recall", 0.0), ("recall_stratified", settings.beta[0])):
            recall = metrics.recall(k, beta)
            yield f"{name}@{k}", _as_reported(recall, settings)
            yield f"{name}_user_normalised@{k}", recall.user_normalised()
            if settings.protocol == "alone":
                yield f"{name}_pooled@{k}", recall
        yield f"precision@{k}", metrics.precision(k)
        yield f"f1@{k}", metrics.f_score(k)
        yield f"f_gamma@{k}", metrics.f_score(k, settings.gamma)
        yield f"ndcg@{k}", metrics.ndcg(k, of_predicted)
        yield f"mrr@{k}", metrics.mrr(k, of_predicted)
    yield "mrr", metrics.mrr(of_predicted=of_predicted)


def _as_reported(recall: Ratio, settings: Settings) -> Ratio:
    """`alone` asks how one person fares, so there every user counts the same."""
    return recall.user_normalised() if settings.protocol == "alone" else recall


def _kept_cutoffs(settings: Settings) -> list[int]:
    return [k for k in settings.cutoffs if k <= LONGEST_KEPT_LIST]


def _variety(metrics: Metrics, data: Data, settings: Settings) -> Iterator[tuple[Key, Ratio | float]]:
    for k in _kept_cutoffs(settings):
        yield f"catalogue_coverage@{k}", metrics.catalogue_coverage(k)
        yield f"novelty@{k}", metrics.novelty(k)
        if k > 1 and data.has_features:
            yield f"diversity@{k}", metrics.diversity(k, data.items.features)


def _contents(metrics: Metrics, data: Data, settings: Settings) -> Iterator[tuple[Key, Ratio | float]]:
    outcome, health = metrics.outcome, healthiness(data.items.measures)
    of_items: dict[str, Floats | Mask] = {"long_tail": long_tail(outcome)}
    if health is not None:
        of_items |= {"healthiness": health, "healthiness_known": ~np.isnan(health)}
    if outcome.diet_fits is not None:
        of_items["diet_breaks"] = ~outcome.diet_fits
    if outcome.diet_fits_serving is not None:
        of_items["diet_breaks_serving"] = ~outcome.diet_fits_serving
    if outcome.diet_unknown is not None:
        of_items["diet_unknown"] = outcome.diet_unknown
    calibration = Calibration(data, settings.relevant)
    for k in _kept_cutoffs(settings):
        yield f"gini@{k}", gini(outcome, k)
        for name, values in of_items.items():
            yield f"{name}@{k}", mean_of_items(metrics, k, values)
        if calibration.possible and k in settings.k:
            yield f"calibration_error@{k}", calibration.error(metrics, k)


def _own(
    metrics: Metrics, data: Data, settings: Settings, own: Sequence[OwnMetric]
) -> Iterator[tuple[Key, Ratio]]:
    for metric in own:
        for k in dict.fromkeys(min(k, settings.list_length) for k in settings.k):
            ratio = metric.measure(metrics, k, data)
            yield f"{metric.name}@{k}", ratio
            yield f"{metric.name}_user_normalised@{k}", ratio.user_normalised()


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
            recall = _as_reported(metrics.recall(settings.k[0], among=among), settings)
            yield ProfileCell(f"recall@{settings.k[0]}", *group), recall
        yield ProfileCell("coverage", *group), metrics.coverage(among)


def _recall_grid(metrics: Metrics, settings: Settings) -> Iterator[tuple[Key, Ratio]]:
    # A served list ends at K, so recall beyond it would only repeat the last value.
    further = () if settings.as_served else GRID_KS
    for k in sorted({*settings.cutoffs, *further}):
        for beta in sorted({*GRID_BETAS, *settings.beta}):
            recall = metrics.recall(k, beta)
            yield RecallCell(k, beta, False), recall
            yield RecallCell(k, beta, True), recall.user_normalised()
