"""A run's results, and their forms as JSON, rows and text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import IO, Any

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.errors import EvaluationError
from evaluation.offline.names import family, in_order
from evaluation.offline.outcome import PADDING, Outcome
from evaluation.offline.scoring import Key, ProfileCell, RecallCell
from evaluation.offline.settings import Settings, iso
from evaluation.offline.significance import Comparison, Estimate, Interval, compare
from evaluation.offline.summary import (
    Summary,
    best_baseline,
    leader,
    main_metrics,
    pooled_and_per_user,
    summary_text,
)
from evaluation.offline.table import table_text
from mealplanner import __version__
from mealplanner.tabular import write_csv
from recommender.algorithms.data import Floats, Interactions

PREDICTION_COLUMNS = ("algorithm", "user_id", "recipe_id", "rating", "prediction")
LIST_COLUMNS = ("algorithm", "user_id", "time", "rank", "recipe_id", "score")


@dataclass(frozen=True, eq=False)
class Result:
    """One algorithm's part of a report. `predictions` has one entry for each of the report's targets."""

    algorithm: str
    parameters: dict[str, Any]
    seconds: float
    cpu_seconds: float
    predictions: Floats = field(repr=False)
    _estimates: dict[Key, Estimate] = field(repr=False)
    outcome: Outcome | None = field(default=None, repr=False)

    @property
    def metrics(self) -> dict[str, float]:
        """NaN where there was nothing to measure."""
        return {key: found.value for key, found in self._estimates.items() if isinstance(key, str)}

    @property
    def intervals(self) -> dict[str, Interval | None]:
        return {key: found.interval for key, found in self._estimates.items() if isinstance(key, str)}

    @property
    def by_seed(self) -> dict[str, tuple[float, ...]]:
        """Each metric under each of the report's seeds. It is empty after a run with one."""
        named = ((key, found) for key, found in self._estimates.items() if isinstance(key, str))
        return {key: found.by_seed for key, found in named if found.by_seed}

    @property
    def by_user(self) -> dict[str, Floats]:
        """Each metric for each of `data.user_ids`, with NaN for a user who has none."""
        return {
            str(key): found.by_user for key, found in self._estimates.items() if found.by_user is not None
        }

    def to_dict(self) -> dict[str, Any]:
        def cells(kind: type[RecallCell | ProfileCell]) -> list[dict[str, Any]]:
            return [
                asdict(key) | {"name": str(key), "value": found.value, "interval": found.interval}
                for key, found in self._estimates.items()
                if isinstance(key, kind)
            ]

        seeds = {
            name: {"values": values, "sd": float(np.std(values, ddof=1))}
            for name, values in self.by_seed.items()
        }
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
        } | ({"by_seed": seeds} if seeds else {})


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
    notes: Sequence[str] = ()
    tuning: Sequence[Mapping[str, Any]] = ()  # what was tried on the validation part, and what was chosen
    seeds: Sequence[int] = ()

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
        the best trivial baseline and with the leader on all the others.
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
                "own_metrics": self._own_metrics,
                "tuning": [dict(entry) for entry in self.tuning],
                "seeds": list(self.seeds),
            }
        )
        summary = Summary(document)
        verdicts = [asdict(summary.verdict(name)) for name in summary.algorithms]
        return document | {"verdicts": _plain(verdicts), "disagreements": summary.disagreements()}

    def table(self, style: str = "markdown", metrics: Sequence[str] | None = None) -> str:
        """The results with intervals and significance marks, in `markdown` or `latex`."""
        return table_text(self.to_dict(every_metric=bool(metrics)), style, metrics)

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

    def list_rows(self) -> Iterator[tuple[str, Any, str | None, int, Any, float]]:
        """Algorithm, user, time, rank, recipe and score for each place in a list, down to the largest K.

        The added baselines are left out. A list that several targets share is given once.
        """
        recipe_ids = self.data.items.ids.tolist()
        for result in self.results:
            if (outcome := result.outcome) is None:
                continue
            lists, scores, last = outcome.lists[:, : max(self.settings.k)], outcome.scores_in_lists, None
            times = np.full(len(lists), np.nan) if outcome.list_times is None else outcome.list_times
            for row, user in enumerate(self.data.user_ids[outcome.list_users].tolist()):
                time = None if np.isnan(times[row]) else iso(times[row])
                items = lists[row][lists[row] != PADDING].tolist()
                if last != (last := (user, time, items)):
                    for place, (item, score) in enumerate(zip(items, scores[row].tolist(), strict=False), 1):
                        yield result.algorithm, user, time, place, recipe_ids[item], score

    def write_lists(self, stream: IO[str]) -> None:
        write_csv(stream, LIST_COLUMNS, self.list_rows())

    def user_rows(self) -> Iterator[dict[str, Any]]:
        """One row for each algorithm and tested user, ready for `pandas.DataFrame`. NaN is no value."""
        names = self._user_metrics
        nothing = np.full(len(self.data.user_ids), np.nan)
        for result in self:
            by_user = result.by_user
            values = np.column_stack([by_user.get(name, nothing) for name in names])
            tested = ~np.isnan(values).all(axis=1)
            for user, row in zip(self.data.user_ids[tested].tolist(), values[tested], strict=True):
                yield {"algorithm": result.algorithm, "user_id": user} | dict(
                    zip(names, row.tolist(), strict=True)
                )

    def write_per_user(self, stream: IO[str]) -> None:
        columns = ("algorithm", "user_id", *self._user_metrics)
        write_csv(stream, columns, (list(row.values()) for row in self.user_rows()))

    def __repr__(self) -> str:
        return summary_text(self.to_dict())

    @property
    def _user_metrics(self) -> list[str]:
        return in_order({name for result in self for name in result.by_user})

    @property
    def _own_metrics(self) -> dict[str, str]:
        """Which way each is better."""
        first = next(iter(self))._estimates
        return {family(str(key)): found.better for key, found in first.items() if found.better}

    @cached_property
    def _by_metric(self) -> dict[str, dict[str, Estimate]]:
        found: dict[str, dict[str, Estimate]] = {}
        for result in self:
            for key, estimate in result._estimates.items():
                found.setdefault(str(key), {})[result.algorithm] = estimate
        return found

    def _comparisons(self, every_metric: bool) -> Iterator[Comparison]:
        protocol, k, own = self.settings.protocol, self.settings.k[0], self._own_metrics
        main = {*main_metrics(protocol, k, self._by_metric, own), *pooled_and_per_user(protocol, k)}
        for name, estimates in self._by_metric.items():
            if name in main:
                yield from self.compare(name)
            elif every_metric:
                values = {key: found.value for key, found in estimates.items()}
                # The grids' cells go in no table for a paper, so their leaders need no tests.
                ahead = {best_baseline(values, name, own), None if "[" in name else leader(values, name, own)}
                yield from (pair for pair in self.compare(name) if ahead & {pair.algorithm, pair.against})

    def _notes(self) -> list[str]:
        notes = [*self.data.notes, *self.notes]
        if self.data.simulated:
            notes.append("The data is simulated, so the results say nothing about real people.")
        if self.settings.protocol == "loo-rating":
            notes.append(
                "Ordering metrics are biased under loo-rating: holding out a high rating lowers its own "
                "prediction. Judge ordering under kfold."
            )
        if self.settings.predicts_ratings:
            notes.append(
                "AUC, nDCG and MRR judge the order of what was predicted, in lists with a like and a "
                "dislike. Read them beside coverage."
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
