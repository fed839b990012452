"""The algorithms of a run: naming them, making them, and checking what goes in and comes out."""

import copy
import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.errors import CannotRun, EvaluationError
from evaluation.offline.settings import Settings
from recommender.algorithms import registry
from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Floats, Interactions, Profile

MOST_ALGORITHMS = 40
RATING_BASELINES = ("mean", "user_mean", "popular", "random")
# Over a whole catalogue the two means score every item alike, which is `random` again.
TOP_K_BASELINES = ("popular", "random")

Choice = str | Algorithm | type[Algorithm]


def named(choices: Choice | Iterable[Choice] | Mapping[str, Choice], seed: int) -> dict[str, Algorithm]:
    """An unfitted algorithm for each choice, under the name that the report will use."""
    if isinstance(choices, Mapping):
        models = {str(name): create(choice, seed) for name, choice in choices.items()}
    else:
        models = {}
        for choice in [choices] if isinstance(choices, str) or not isinstance(choices, Iterable) else choices:
            model = create(choice, seed)
            name = choice if isinstance(choice, str) else _name(model)
            if name in models and not isinstance(choice, str):
                raise EvaluationError(
                    f"Two algorithms are called {name}. Name them: {{'a': one, 'b': other}}."
                )
            models[name] = model
    if not 1 <= len(models) <= MOST_ALGORITHMS:
        raise EvaluationError(f"A run takes from 1 to {MOST_ALGORITHMS} algorithms, not {len(models)}.")
    return models


def create(choice: Choice, seed: int) -> Algorithm:
    if isinstance(choice, str):
        try:
            return registry.create(choice, seed)
        except ValueError as error:
            raise EvaluationError(str(error)) from None
    if isinstance(choice, Algorithm):
        return copy.copy(choice)
    if isinstance(choice, type) and issubclass(choice, Algorithm):
        model = choice()
        model.seed = seed
        return model
    raise EvaluationError(f"{choice!r} is not an algorithm. Give a name such as 'cf', or subclass Algorithm.")


def baselines_for(settings: Settings) -> tuple[str, ...]:
    return RATING_BASELINES if settings.predicts_ratings else TOP_K_BASELINES


def sweep(algorithms: str | Iterable[str], parameter: str, values: Iterable[object]) -> list[str]:
    """Repeat each algorithm that has `parameter` once for each value; keep the others as they are.

    >>> sweep(["cb", "cf"], "neighbours", [5, 20])
    ['cb', 'cf:neighbours=5', 'cf:neighbours=20']
    """
    texts, specs, found = [str(value).strip() for value in values], [], False
    if not texts:
        raise EvaluationError(f"Give the values of {parameter} to sweep.")
    for spec in [algorithms] if isinstance(algorithms, str) else algorithms:
        if parameter not in parameters_of(create(spec, 0)):
            specs.append(spec)
            continue
        found = True
        name, _, given = spec.partition(":")
        kept = [part for part in given.split(",") if part.partition("=")[0].strip() not in ("", parameter)]
        specs += [f"{name}:{','.join([*kept, f'{parameter}={text}'])}" for text in texts]
    if not found:
        raise EvaluationError(f"None of the chosen algorithms has a parameter {parameter!r} to sweep.")
    return list(dict.fromkeys(specs))


def parameters_of(algorithm: Algorithm) -> dict[str, Any]:
    """Every parameter, defaults included, as values that JSON can hold."""
    given = algorithm.parameters
    values = (
        dataclasses.asdict(given) if dataclasses.is_dataclass(given) and not isinstance(given, type) else {}
    )
    return {
        key: value if isinstance(value, str | int | float) else repr(value) for key, value in values.items()
    }


def check_needs(algorithm: Algorithm, data: Data) -> None:
    if algorithm.needs_features and not data.has_features:
        raise CannotRun("it needs ingredients, and this data has none. Give a recipes file that lists them.")
    if algorithm.needs_times and not data.has_dates:
        raise CannotRun("it needs dates, and these ratings have none.")


def profile_of(history: Interactions, user: int, now: float | None) -> Profile:
    """A history as an algorithm is shown it: oldest first, in arrays of its own."""
    keys = (history.items,) if history.times is None else (history.items, history.times)
    shown = history.take(np.lexsort(keys))
    return Profile(shown.items, shown.values, shown.times, user=int(user), now=now)


def answers(given: Any, item_count: int, algorithm: Algorithm) -> Floats:
    """An algorithm's scores as floats, with NaN for whatever is not finite."""
    scores = np.asarray(given, dtype=np.float64)
    if scores.shape != (item_count,):
        raise EvaluationError(
            f"{_name(algorithm)} must give one score for each of the {item_count:,} items, "
            f"but gave an array of shape {scores.shape}."
        )
    infinite = np.isinf(scores)
    return np.where(infinite, np.nan, scores) if infinite.any() else scores


def _name(algorithm: Algorithm) -> str:
    """Its own name, not an inherited one, and the parameters that differ from the defaults."""
    name = vars(type(algorithm)).get("name") or type(algorithm).__name__
    defaults = {field.name: field.default for field in dataclasses.fields(algorithm.Parameters)}
    changed = [
        f"{key}={value}" for key, value in parameters_of(algorithm).items() if value != defaults.get(key)
    ]
    return f"{name}:{','.join(changed)}" if changed else name
