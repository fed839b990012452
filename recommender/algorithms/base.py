"""The one interface that every algorithm has, offline and live."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, get_args, get_origin, get_type_hints

from numpy.typing import NDArray

from recommender.algorithms.data import Dataset, Floats, Interactions, Items, Profile

State = dict[str, NDArray[Any]]


class Algorithm(ABC):
    """A subclass needs only `fit` and `score`.

    Its parameters are the fields of a nested frozen dataclass, `Parameters`. A field's metadata may
    hold a "min" and a "max". `observe` and `set_items` rebind attributes and never write into arrays,
    so a shallow copy of a model can be updated while other threads score with the original.
    """

    name: ClassVar[str] = ""
    label: ClassVar[str] = ""
    needs_features: ClassVar[bool] = False
    needs_times: ClassVar[bool] = False
    predicts_ratings: ClassVar[bool] = True

    @dataclass(frozen=True)
    class Parameters:
        pass

    seed: int = 0
    parameters: Any = Parameters()

    def __init__(self, *, seed: int = 0, **parameters: object) -> None:
        self.seed = seed
        self.parameters = _read_parameters(self.Parameters, parameters, self.name or type(self).__name__)

    @abstractmethod
    def fit(self, dataset: Dataset) -> Self:
        """Learn from `dataset`, forgetting whatever was learned before."""

    @abstractmethod
    def score(self, profile: Profile) -> Floats:
        """One number for each item of the catalogue: higher is better, and NaN is no prediction."""

    def predict(self, profile: Profile) -> Floats:
        """The stars that this person would give each item, where `predicts_ratings` holds."""
        return self.score(profile)

    def observe(self, interactions: Interactions) -> None:  # noqa: B027
        """Take note of events newer than the training data. Their users may be new."""

    def set_items(self, items: Items) -> None:  # noqa: B027
        """Follow a changed catalogue, in which known items and features keep their numbers."""

    def state(self) -> State:
        """What was learned, as arrays that `numpy.savez` writes without pickle."""
        raise NotImplementedError(f"{type(self).__name__} cannot be saved: it has no state()")

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        """Become the model that gave `state`, over the catalogue as it is now."""
        raise NotImplementedError(f"{type(self).__name__} cannot be loaded: it has no restore()")


def _read_parameters(schema: Any, given: Mapping[str, object], owner: str) -> Any:
    fields = {field.name: field for field in dataclasses.fields(schema)}
    types = get_type_hints(schema)
    values = {}
    for key, value in given.items():
        if key not in fields:
            known = f"It takes {', '.join(fields)}" if fields else "It takes none"
            raise ValueError(f"{owner} has no parameter {key!r}. {known}.")
        try:
            values[key] = _within(_convert(value, types[key]), fields[key].metadata)
        except ValueError as error:
            raise ValueError(f"{owner}: {key} must be {error}, not {value!r}.") from None
    for key, field in fields.items():
        if key not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"{owner} needs the parameter {key}.")
    return schema(**values)


def _convert(value: object, kind: Any) -> Any:
    """`value` as a `kind`, or a ValueError that says what was expected."""
    text = str(value).strip().lower()
    if get_origin(kind) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(kind)}
        if text not in choices:
            raise ValueError(" or ".join(choices))
        return choices[text]
    if kind is bool:
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise ValueError("true or false")
        return text in ("true", "yes", "1")
    if kind not in (int, float):
        return value
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (kind is int and not number.is_integer()):
        raise ValueError("a whole number" if kind is int else "a number")
    return kind(number)


def _within(value: Any, limits: Mapping[str, Any]) -> Any:
    if "min" in limits and value < limits["min"]:
        raise ValueError(f"at least {limits['min']}")
    if "max" in limits and value > limits["max"]:
        raise ValueError(f"at most {limits['max']}")
    return value
