"""One run: split the data, ask each algorithm, and measure its answers."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from evaluation.offline import models, own_metrics
from evaluation.offline.data import Data
from evaluation.offline.diet_file import read_diet
from evaluation.offline.entrants import Sweep, Variant, entrants
from evaluation.offline.errors import CannotRun, EvaluationError
from evaluation.offline.loading import load
from evaluation.offline.outcome import Advance, Outcome
from evaluation.offline.own_metrics import MetricFunction, OwnMetric
from evaluation.offline.rating import RatingProtocol
from evaluation.offline.report import Report, Result
from evaluation.offline.scoring import Key, estimates
from evaluation.offline.settings import Settings
from evaluation.offline.significance import Estimate
from evaluation.offline.splits import default_start
from evaluation.offline.summary import lower_is_better
from evaluation.offline.top_k import TopKProtocol
from recommender.algorithms.base import Algorithm

Progress = Callable[[int, int, str], None]
Protocol = RatingProtocol | TopKProtocol
Algorithms = models.Choice | Iterable[models.Choice] | Mapping[str, models.Choice]
_STEPS = 1000


def evaluate(
    data: Any,
    algorithms: Algorithms,
    protocol: str = "loo-rating",
    *,
    baselines: bool = True,
    skip_unrunnable: bool = False,
    progress: Progress | None = None,
    sweep: Sweep | None = None,
    metrics: str | MetricFunction | Iterable[str | MetricFunction] = (),
    test: Any = None,
    **options: Any,
) -> Report:
    """Evaluate algorithms on the same split, with the trivial baselines beside them.

    `data` is a `Data`, or ratings that `load` accepts, as is `test`. An algorithm is a name such as
    "cf:neighbours=50", a subclass of `Algorithm` or an instance of one. `sweep` maps parameters to their
    values, and `metrics` are one's own. `options` are the fields of `Settings`; `diet` may be a path.
    `progress` is called with (done, total, message), and may raise to stop the run.
    """
    if isinstance(options.get("diet"), str | os.PathLike):
        options["diet"] = read_diet(options["diet"])
    settings, asked, notes = planned(algorithms, protocol, sweep, **options)
    own = own_metrics.chosen(metrics)
    data = _suited(data, test, settings)
    if protocol == "replay" and not settings.start:
        settings = replace(settings, start=default_start(data, settings.until))
    run = _Run(data, settings, own, progress)
    first = run.protocols[0]

    cannot_run = {name: why for name, group in asked.items() if (why := _obstacle(group[0], first))}
    if cannot_run and (not skip_unrunnable or len(cannot_run) == len(asked)):
        raise EvaluationError(" ".join(f"{name} cannot run: {why}" for name, why in cannot_run.items()))
    added = [name for name in models.baselines_for(settings, data) if baselines and name not in asked]
    queue = {name: group for name, group in asked.items() if name not in cannot_run}
    queue |= {name: [Variant(name, name)] for name in added}
    results = run.results(queue)

    count = len(results) - len(added)
    unfitted = (group[0].create(settings) for group in queue.values())
    notes += first.notes(dict(zip((result.algorithm for result in results[:count]), unfitted, strict=False)))
    if settings.half:
        notes.append(f"Only the users of half {settings.half} are tested.")
    return Report(
        data,
        settings,
        first.targets,
        first.users_left_out,
        results[:count],
        results[count:],
        cannot_run,
        notes=tuple(notes),
        tuning=tuple(run.tuning),
        seeds=tuple(one.settings.seed for one in run.protocols) if settings.seeds > 1 else (),
    )


def planned(
    algorithms: Algorithms, protocol: str, sweep: Sweep | None = None, **options: Any
) -> tuple[Settings, dict[str, list[Variant]], list[str]]:
    """All that can be checked without the data: the settings, what is compared, and notes on them."""
    settings = Settings.of(protocol, **options)
    asked = entrants(algorithms, sweep, settings)
    staged = next((variant.name for group in asked.values() for variant in group if variant.stages), None)
    if not staged or settings.as_served:
        return settings, asked, []
    if settings.predicts_ratings:
        raise EvaluationError(
            f"{staged} names a stage that makes lists, and {protocol} predicts ratings. Name the scorer "
            "alone, or choose a top-K protocol."
        )
    note = f"{staged} names a reranker or a sampler, so the whole run is --as-served."
    return Settings.of(protocol, **options | {"as_served": True}), asked, [note]


def _suited(given: Any, test: Any, settings: Settings) -> Data:
    if isinstance(given, Data) and test is not None:
        raise EvaluationError("Read the test file with the others: load(ratings, recipes, test=...).")
    data = given if isinstance(given, Data) else load(given, test=test)
    if data.test is not None and settings.protocol != "split":
        raise EvaluationError(f"A test file is for the protocol split, not for {settings.protocol}.")
    if settings.predicts_ratings and not data.has_ratings:
        raise EvaluationError(
            f"{settings.protocol} predicts ratings, and these are plain interactions without any. "
            "Choose a top-K protocol, such as loo."
        )
    return data


def _obstacle(variant: Variant, protocol: Protocol) -> str:
    algorithm = variant.create(protocol.settings)
    try:
        models.check_needs(algorithm, protocol.data)
        if isinstance(protocol, RatingProtocol):
            protocol.check(algorithm)
    except CannotRun as error:
        return str(error)
    return ""


class _Run:
    """Each seed has a split of its own. It is tuned anew, since one seed's validation is another's test."""

    def __init__(
        self, data: Data, settings: Settings, own: Sequence[OwnMetric], progress: Progress | None
    ) -> None:
        self._settings, self._own, self._progress = settings, own, progress
        kind = RatingProtocol if settings.predicts_ratings else TopKProtocol
        self.protocols: list[Protocol] = [
            kind(data, replace(settings, seed=settings.seed + repeat)) for repeat in range(settings.seeds)
        ]
        try:
            self._validations = [protocol.validation() for protocol in self.protocols if settings.tune]
        except EvaluationError as error:
            raise EvaluationError(f"--tune cannot set a validation part aside. In it: {error}") from None
        self.tuning: list[dict[str, Any]] = []
        self._done = self._total = 0

    def results(self, queue: Mapping[str, list[Variant]]) -> list[Result]:
        passes = sum(len(group) + (len(group) > 1) for group in queue.values())
        self._total = passes * len(self.protocols)
        return [self._result(name, group) for name, group in queue.items()]

    def _result(self, name: str, group: list[Variant]) -> Result:
        repeats = range(len(self.protocols))
        chosen = [self._tuned(name, group, repeat) if len(group) > 1 else group[0] for repeat in repeats]
        started, cpu_started = time.perf_counter(), time.process_time()
        first, *further = (
            self._outcome(chosen[repeat], self.protocols[repeat], repeat) for repeat in repeats
        )
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
        model = chosen[0].create(self._settings)
        agreed = len({variant.name for variant in chosen}) == 1
        return Result(
            chosen[0].name if agreed else f"{name} (tuned)",
            models.parameters_of(model),
            seconds,
            cpu_seconds,
            (first.held_out or first).predictions,
            self._estimates(model, self.protocols[0], first, further),
            outcome=first,
        )

    def _tuned(self, name: str, group: list[Variant], repeat: int) -> Variant:
        """The best on the validation part. Of equals, the first."""
        validation, words = self._validations[repeat]
        metric, values, lower = self._settings.tune_on or self._settings.headline, [], False
        for variant in group:
            outcome = self._outcome(variant, validation, repeat, "Validating")
            found = self._estimates(variant.create(self._settings), validation, outcome)
            if (estimate := {str(key): value for key, value in found.items()}.get(metric)) is None:
                raise EvaluationError(
                    f"{name} cannot be tuned on {metric}, which this run does not measure for it. Name a "
                    f"metric with --tune-on, such as ndcg@{self._settings.k[0]}."
                )
            values.append(estimate.value)
            lower = estimate.better == "lower" if estimate.better else lower_is_better(metric)
        known = [place for place, value in enumerate(values) if math.isfinite(value)]
        if not known:
            raise EvaluationError(f"{name} cannot be tuned: on the validation part, {metric} has no value.")
        best = group[(min if lower else max)(known, key=values.__getitem__)]
        self.tuning.append(
            {
                "algorithm": name,
                "seed": validation.settings.seed,
                "chosen": best.name,
                "metric": metric,
                "validation": words,
                "targets": len(validation.targets),
                "candidates": [
                    {"algorithm": variant.name, "value": value}
                    for variant, value in zip(group, values, strict=True)
                ],
            }
        )
        return best

    def _outcome(
        self, variant: Variant, protocol: Protocol, repeat: int, doing: str = "Evaluating"
    ) -> Outcome:
        advance = self._advance(f"{doing} {variant.name}")
        advance(0)
        outcome = protocol.run(variant.create(self._settings, repeat), advance, variant.spec)
        advance(1)
        self._done += 1
        return outcome

    def _estimates(
        self, model: Algorithm, protocol: Protocol, outcome: Outcome, further: Sequence[Outcome] = ()
    ) -> dict[Key, Estimate]:
        in_stars = model.predicts_ratings and (
            self._settings.predicts_ratings or outcome.held_out is not None
        )
        return estimates(outcome, protocol.data, protocol.settings, in_stars, self._own, further)

    def _advance(self, message: str) -> Advance:
        def advance(share: float) -> None:
            if self._progress:
                self._progress(int((self._done + share) * _STEPS), self._total * _STEPS, message)

        return advance
