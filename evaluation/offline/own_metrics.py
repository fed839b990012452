"""A researcher's own metrics: functions from one list to one number."""

import importlib
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.errors import EvaluationError
from evaluation.offline.metrics import Metrics, Ratio
from evaluation.offline.names import BUILT_IN
from evaluation.offline.outcome import PADDING, Outcome
from recommender.algorithms.data import Floats, Indexes, Mask

_DIRECTIONS = ("higher", "lower", "neither")


@dataclass(frozen=True, eq=False)
class RankedList:
    """The top K of one list. `items` and `relevant` are rows of `data.items`."""

    user_id: Any
    time: float | None
    k: int
    items: Indexes  # best first; fewer than K where the list ran short
    scores: Floats
    relevant: Indexes  # the relevant targets that this list could have held
    data: Data = field(repr=False)

    @property
    def recipe_ids(self) -> list[Any]:
        return list(self.data.items.ids[self.items].tolist())


MetricFunction = Callable[[RankedList], float | None]
Function = TypeVar("Function", bound=MetricFunction)


@dataclass(frozen=True)
class OwnMetric:
    name: str
    function: MetricFunction
    better: str

    @classmethod
    def of(cls, function: MetricFunction) -> "OwnMetric":
        """Its name is the function's. Higher is better, unless the function's `better` says otherwise."""
        name, better = getattr(function, "__name__", ""), getattr(function, "better", "higher")
        if not callable(function) or not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name):
            raise EvaluationError(
                f"{function!r} is not a metric. Give a function with a name of lower-case letters, "
                "digits and underscores."
            )
        if name in BUILT_IN or name.endswith(("_user_normalised", "_pooled")):
            raise EvaluationError(f"{name!r} is taken by a built-in metric or column. Choose another name.")
        if better not in _DIRECTIONS:
            raise EvaluationError(f"{name}.better must be 'higher', 'lower' or 'neither', not {better!r}.")
        return cls(name, function, better)

    def measure(self, metrics: Metrics, k: int, data: Data) -> Ratio:
        """The mean over the lists for which the function gives a number."""
        values = np.array([self._value(one) for one in _lists(metrics.outcome, metrics.relevant, k, data)])
        known = ~np.isnan(values)
        return metrics.mean_over_lists(np.where(known, values, 0), known)

    def _value(self, ranked: RankedList) -> float:
        try:
            given = self.function(ranked)
            value = math.nan if given is None else float(given)
            if math.isinf(value):
                raise ValueError("it gave an infinite value")
        except Exception as error:  # someone's function may raise anything
            raise EvaluationError(
                f"The metric {self.name} failed on a list of user {ranked.user_id}: "
                f"{type(error).__name__}: {error}"
            ) from error
        return value


_registered: dict[str, OwnMetric] = {}


def register_metric(function: Function) -> Function:
    """Make a function known by its name; a decorator. Registering a name again replaces it."""
    metric = OwnMetric.of(function)
    _registered[metric.name] = metric
    return function


def register_paths(paths: Iterable[str]) -> None:
    """Register each `module.function` or `module:function`."""
    for path in paths:
        module, _, name = path.replace(":", ".").rpartition(".")
        try:
            if not module:
                raise ValueError("write it as module.function")
            register_metric(getattr(importlib.import_module(module), name))
        except Exception as error:  # importing someone's module may raise anything
            raise EvaluationError(f"MEALPLANNER_METRICS names {path}, but: {error}") from None


def available() -> dict[str, OwnMetric]:
    return dict(_registered)


def chosen(choices: str | MetricFunction | Iterable[str | MetricFunction] | None) -> list[OwnMetric]:
    """The metrics for registered names and for functions."""
    found: dict[str, OwnMetric] = {}
    for choice in [choices] if isinstance(choices, str) or callable(choices) else choices or ():
        if isinstance(choice, str) and choice not in _registered:
            known = f"Choose from {', '.join(_registered)}, or name" if _registered else "Name"
            raise EvaluationError(
                f"Unknown metric {choice!r}. {known} its function in MEALPLANNER_METRICS. "
                "The built-in metrics are always reported."
            )
        metric = _registered[choice] if isinstance(choice, str) else OwnMetric.of(choice)
        if found.setdefault(metric.name, metric) != metric:
            raise EvaluationError(f"Two metrics are called {metric.name}.")
    return list(found.values())


def _lists(outcome: Outcome, relevant: Mask, k: int, data: Data) -> Iterator[RankedList]:
    owners = outcome.list_of_target[relevant]
    order = np.argsort(owners, kind="stable")
    sought = outcome.targets.items[relevant][order]
    starts = np.searchsorted(owners[order], np.arange(len(outcome.lists) + 1))
    scores, times = outcome.scores_in_lists, outcome.list_times
    for row, user_id in enumerate(data.user_ids[outcome.list_users].tolist()):
        head = outcome.lists[row, :k]
        items = head[head != PADDING].astype(np.int64)
        time = None if times is None or np.isnan(times[row]) else float(times[row])
        targets = sought[starts[row] : starts[row + 1]].copy()
        yield RankedList(user_id, time, k, items, scores[row, : len(items)].copy(), targets, data)
