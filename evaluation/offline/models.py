"""The algorithms of a run: naming them, making them, and checking what goes in and comes out."""

import copy
import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.errors import CannotRun, EvaluationError
from evaluation.offline.settings import Settings
from recommender.algorithms import registry, specs
from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Floats, Interactions, Profile
from recommender.algorithms.stage import Stage

MOST_ALGORITHMS = 40
RATING_BASELINES = ("mean", "user_mean", "popular", "random")
# Over a whole catalogue the two means score every item alike, which is `random` again.
TOP_K_BASELINES = ("popular", "random")

Choice = str | Algorithm | type[Algorithm]


def named(choices: Choice | Iterable[Choice] | Mapping[str, Choice], seed: int) -> dict[str, Algorithm]:
    """An unfitted algorithm for each choice, under the name that the report will use."""
    return {name: create(choice, seed) for name, choice in by_name(choices).items()}


def by_name(choices: Choice | Iterable[Choice] | Mapping[str, Choice]) -> dict[str, Choice]:
    if isinstance(choices, Mapping):
        found = {str(name): choice for name, choice in choices.items()}
    else:
        found = {}
        for choice in [choices] if isinstance(choices, str) or not isinstance(choices, Iterable) else choices:
            name = choice if isinstance(choice, str) else _name(create(choice, 0))
            if name in found and not isinstance(choice, str):
                raise EvaluationError(
                    f"Two algorithms are called {name}. Name them: {{'a': one, 'b': other}}."
                )
            found[name] = choice
    if not 1 <= len(found) <= MOST_ALGORITHMS:
        raise EvaluationError(f"A run takes from 1 to {MOST_ALGORITHMS} algorithms, not {len(found)}.")
    return found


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


def baselines_for(settings: Settings, data: Data | None = None) -> tuple[str, ...]:
    in_stars = settings.predicts_ratings or (settings.protocol == "split" and (not data or data.has_ratings))
    return RATING_BASELINES if in_stars else TOP_K_BASELINES


def sweep(algorithms: str | Iterable[str], parameter: str, values: Iterable[object]) -> list[str]:
    """Repeat each algorithm that has `parameter` once for each value; keep the others as they are.

    >>> sweep(["cb", "cf"], "neighbours", [5, 20])
    ['cb', 'cf:neighbours=5', 'cf:neighbours=20']
    """
    values = list(values)
    given = [algorithms] if isinstance(algorithms, str) else list(algorithms)
    swept = [with_values(spec, parameter, values) for spec in given]
    if not any(swept):
        raise EvaluationError(f"None of the chosen algorithms has a parameter {parameter!r} to sweep.")
    return list(dict.fromkeys(new for spec, made in zip(given, swept, strict=True) for new in made or [spec]))


def with_values(spec: str, parameter: str, values: Sequence[object]) -> list[str]:
    """The spec with each value, set in the first of its stages that has the parameter. Empty if none has."""
    if not values:
        raise EvaluationError(f"Give the values of {parameter} to sweep.")
    scorer, parts = create(spec, 0), specs.split(spec)
    for place, stage in enumerate([scorer, *filter(None, specs.stages(parts[1:]))]):
        if parameter in parameters_of(stage):
            name, _, given = parts[place].partition(":")
            kept = [
                part for part in given.split(",") if part.partition("=")[0].strip() not in ("", parameter)
            ]
            changed = (f"{name}:{','.join([*kept, f'{parameter}={str(value).strip()}'])}" for value in values)
            return ["+".join([*parts[:place], text, *parts[place + 1 :]]) for text in changed]
    return []


def parameters_of(algorithm: Stage) -> dict[str, Any]:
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


def predictions_of(algorithm: Algorithm, profile: Profile, item_count: int) -> Floats:
    """Stars where the algorithm predicts them, and otherwise its scores."""
    given = algorithm.predict(profile) if algorithm.predicts_ratings else algorithm.score(profile)
    return answers(given, item_count, algorithm)


def learns_from_events(algorithm: Algorithm) -> bool:
    return getattr(algorithm, "_observes", type(algorithm).observe is not Algorithm.observe)


def _name(algorithm: Algorithm) -> str:
    """Its own name, not an inherited one, and the parameters that differ from the defaults."""
    name = vars(type(algorithm)).get("name") or type(algorithm).__name__
    defaults = {field.name: field.default for field in dataclasses.fields(algorithm.Parameters)}
    changed = [
        f"{key}={value}" for key, value in parameters_of(algorithm).items() if value != defaults.get(key)
    ]
    return f"{name}:{','.join(changed)}" if changed else name
