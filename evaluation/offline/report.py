"""A run's results, and their forms as JSON, rows and text."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import IO, Any

from evaluation.offline.data import Data
from evaluation.offline.errors import EvaluationError
from evaluation.offline.scoring import Key, ProfileCell, RecallCell
from evaluation.offline.settings import Settings
from evaluation.offline.significance import Comparison, Estimate, Interval, compare
from evaluation.offline.summary import best_baseline, main_metrics, summary_text
from mealplanner import __version__
from mealplanner.tabular import write_csv
from recommender.algorithms.data import Floats, Interactions

PREDICTION_COLUMNS = ("algorithm", "user_id", "recipe_id", "rating", "prediction")


@dataclass(frozen=True, eq=False)
class Result:
    """One algorithm's part of a report. `predictions` has one entry for each of the report's targets."""

    algorithm: str
    parameters: dict[str, Any]
    seconds: float
    cpu_seconds: float
    predictions: Floats = field(repr=False)
    _estimates: dict[Key, Estimate] = field(repr=False)

    @property
    def metrics(self) -> dict[str, float]:
        """NaN where there was nothing to measure."""
        return {key: found.value for key, found in self._estimates.items() if isinstance(key, str)}

    @property
    def intervals(self) -> dict[str, Interval | None]:
        return {key: found.interval for key, found in self._estimates.items() if isinstance(key, str)}

    def to_dict(self) -> dict[str, Any]:
        def cells(kind: type[RecallCell | ProfileCell]) -> list[dict[str, Any]]:
            return [
                asdict(key) | {"name": str(key), "value": found.value, "interval": found.interval}
                for key, found in self._estimates.items()
                if isinstance(key, kind)
            ]

        return {
            "algorithm": self.algorithm,
            "targets": len(self.predictions),
            "seconds": self.seconds,
            "cpu_seconds": self.cpu_seconds,
            "parameters": self.parameters,
            "metrics": self.metrics,
            "intervals": self.intervals,
            "by_profile_size": cells(ProfileCell),
            "recall_by_k_and_beta": cells(RecallCell),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """`results` are the algorithms that were asked for; `baselines` the trivial ones that were added."""

    data: Data
    settings: Settings
    targets: Interactions
    users_left_out: int
    results: list[Result]
    baselines: list[Result]
    cannot_run: dict[str, str]

    def __getitem__(self, algorithm: str) -> Result:
        return {result.algorithm: result for result in self}[algorithm]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results + self.baselines)

    def compare(self, metric: str | None = None) -> list[Comparison]:
        """Paired differences between all algorithms on a metric, by default MAE or recall@K."""
        name = metric or self.settings.headline
        if metric and metric not in self._by_metric:
            raise EvaluationError(f"This run has no metric {metric!r}.")
        return compare(name, self._by_metric.get(name, {}))

    def to_dict(self, every_metric: bool = False) -> dict[str, Any]:
        """Plain JSON values, with null for NaN.

        All pairs are compared on the main metrics. With `every_metric`, each algorithm is also compared with
        the best trivial baseline on all the others.
        """
        data = self.data
        document: dict[str, Any] = _plain(
            {
                "protocol": self.settings.protocol,
                "version": __version__,
                "settings": asdict(self.settings),
                "data": {
                    "hash": data.hash,
                    "simulated": data.simulated,
                    "users": len(data.user_ids),
                    "recipes": len(data.items),
                    "ratings": len(data.ratings),
                },
                "targets": len(self.targets),
                "users": len(set(self.targets.users.tolist())),
                "users_left_out": self.users_left_out,
                "notes": self._notes(),
                "results": [result.to_dict() for result in self.results],
                "baselines": [result.to_dict() for result in self.baselines],
                "cannot_run": [{"algorithm": name, "reason": why} for name, why in self.cannot_run.items()],
                "comparisons": [vars(pair) for pair in self._comparisons(every_metric)],
            }
        )
        return document

    def rows(self) -> list[dict[str, Any]]:
        """One row for each algorithm, ready for `pandas.DataFrame`."""
        return [
            {"algorithm": result.algorithm, "seconds": result.seconds, **result.metrics} for result in self
        ]

    def prediction_rows(self) -> Iterator[tuple[str, Any, Any, float, float]]:
        """Algorithm, user, recipe, rating and prediction for each target, without the added baselines."""
        users, recipes = self.data.user_ids[self.targets.users], self.data.items.ids[self.targets.items]
        columns = (users.tolist(), recipes.tolist(), self.targets.values.tolist())
        for result in self.results:
            for user, recipe, rating, prediction in zip(*columns, result.predictions.tolist(), strict=True):
                yield result.algorithm, user, recipe, int(rating) if rating % 1 == 0 else rating, prediction

    def write_predictions(self, stream: IO[str]) -> None:
        write_csv(stream, PREDICTION_COLUMNS, self.prediction_rows())

    def __repr__(self) -> str:
        return summary_text(self.to_dict())

    @cached_property
    def _by_metric(self) -> dict[str, dict[str, Estimate]]:
        found: dict[str, dict[str, Estimate]] = {}
        for result in self:
            for key, estimate in result._estimates.items():
                found.setdefault(str(key), {})[result.algorithm] = estimate
        return found

    def _comparisons(self, every_metric: bool) -> Iterator[Comparison]:
        main = main_metrics(self.settings.protocol, self.settings.k[0])
        for name, estimates in self._by_metric.items():
            if name in main:
                yield from self.compare(name)
            elif every_metric:
                baseline = best_baseline({key: found.value for key, found in estimates.items()}, name)
                yield from (pair for pair in self.compare(name) if baseline in (pair.algorithm, pair.against))

    def _notes(self) -> list[str]:
        notes = list(self.data.notes)
        if self.data.simulated:
            notes.append("The data is simulated, so the results say nothing about real people.")
        if self.settings.protocol == "loo-rating":
            notes.append(
                "Ordering metrics are biased under loo-rating: holding out a high rating lowers its own "
                "prediction. Judge ordering under kfold."
            )
        if self.users_left_out:
            which = "the metrics of relevant items" if self.settings.predicts_ratings else "the test"
            notes.append(
                f"Users with no relevant item to find are left out of {which}: {self.users_left_out:,}."
            )
        return notes


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
