"""One run: split the data, ask each algorithm, and measure its answers."""

import dataclasses
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from evaluation.offline import models
from evaluation.offline.data import Data
from evaluation.offline.errors import CannotRun, EvaluationError
from evaluation.offline.loading import load
from evaluation.offline.outcome import Advance
from evaluation.offline.rating import RatingProtocol
from evaluation.offline.report import Report, Result
from evaluation.offline.scoring import estimates
from evaluation.offline.settings import Settings
from evaluation.offline.top_k import TopKProtocol, default_start
from recommender.algorithms.base import Algorithm

Progress = Callable[[int, int, str], None]
_STEPS = 1000


def evaluate(
    data: Any,
    algorithms: models.Choice | Iterable[models.Choice] | Mapping[str, models.Choice],
    protocol: str = "loo-rating",
    *,
    baselines: bool = True,
    skip_unrunnable: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Evaluate algorithms on the same split, with the trivial baselines beside them.

    `data` is a `Data`, or ratings that `load` accepts. An algorithm is a name such as "cf:neighbours=50",
    a subclass of `Algorithm` or an instance of one. `options` are the fields of `Settings`. `progress` is
    called with (done, total, message), and may raise to stop the run.
    """
    settings = Settings.of(protocol, **options)
    asked = models.named(algorithms, settings.seed)
    data = data if isinstance(data, Data) else load(data)
    if protocol == "replay" and not settings.start:
        settings = dataclasses.replace(settings, start=default_start(data, settings.until))
    split = RatingProtocol(data, settings) if settings.predicts_ratings else TopKProtocol(data, settings)

    cannot_run = {name: why for name, model in asked.items() if (why := _obstacle(model, split))}
    if cannot_run and (not skip_unrunnable or len(cannot_run) == len(asked)):
        raise EvaluationError(" ".join(f"{name} cannot run: {why}" for name, why in cannot_run.items()))
    added = [name for name in models.baselines_for(settings) if baselines and name not in asked]
    queue = {name: model for name, model in asked.items() if name not in cannot_run}
    queue |= {name: models.create(name, settings.seed) for name in added}
    del asked  # each fitted model is let go as soon as it has been measured

    names = list(queue)
    results = [
        _measure(name, queue.pop(name), split, _advance(progress, name, place, len(names)))
        for place, name in enumerate(names)
    ]
    own = len(results) - len(added)
    return Report(
        data, settings, split.targets, split.users_left_out, results[:own], results[own:], cannot_run
    )


def _obstacle(algorithm: Algorithm, split: RatingProtocol | TopKProtocol) -> str:
    try:
        models.check_needs(algorithm, split.data)
        if isinstance(split, RatingProtocol):
            split.check(algorithm)
    except CannotRun as error:
        return str(error)
    return ""


def _measure(
    name: str, algorithm: Algorithm, split: RatingProtocol | TopKProtocol, advance: Advance
) -> Result:
    advance(0)
    started, cpu_started = time.perf_counter(), time.process_time()
    outcome = split.run(algorithm, advance)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    in_stars = split.settings.predicts_ratings and algorithm.predicts_ratings
    measured = estimates(outcome, split.data, split.settings, in_stars)
    advance(1)
    return Result(name, models.parameters_of(algorithm), seconds, cpu_seconds, outcome.predictions, measured)


def _advance(progress: Progress | None, name: str, place: int, count: int) -> Advance:
    def advance(share: float) -> None:
        if progress:
            progress(int((place + share) * _STEPS), count * _STEPS, f"Evaluating {name}")

    return advance
