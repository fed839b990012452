"""What a run compares: each algorithm as it was asked for, or the variants that tuning chooses among."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evaluation.offline import models
from evaluation.offline.errors import EvaluationError
from evaluation.offline.models import MOST_ALGORITHMS, Choice
from evaluation.offline.settings import Settings
from recommender.algorithms import specs
from recommender.algorithms.base import Algorithm

Sweep = Mapping[str, Iterable[object]]


@dataclass(frozen=True)
class Variant:
    name: str
    choice: Choice

    @property
    def spec(self) -> str | None:
        return self.choice if isinstance(self.choice, str) else None

    @property
    def stages(self) -> list[str]:
        """The reranker and the sampler that it names."""
        return specs.split(self.spec)[1:] if self.spec else []

    def create(self, settings: Settings, repeat: int = 0) -> Algorithm:
        """A fresh model for the run's seed, or a later one. An instance counts up from its own seed."""
        model = models.create(self.choice, settings.seed)
        model.seed += repeat
        return model


def entrants(
    algorithms: Choice | Iterable[Choice] | Mapping[str, Choice], sweep: Sweep | None, settings: Settings
) -> dict[str, list[Variant]]:
    """The variants behind each result. There is only one, unless the run tunes."""
    if not isinstance(sweep, Mapping | None):
        raise EvaluationError("Give a sweep as parameters with their values: {'neighbours': [5, 20]}.")
    groups = {name: [Variant(name, choice)] for name, choice in models.by_name(algorithms).items()}
    for parameter, given in (sweep or {}).items():
        values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
        if not values:
            raise EvaluationError(f"Give the values of {parameter} to sweep.")
        swept = {
            name: [new for old in group for new in _swept(old, parameter, values, settings)]
            for name, group in groups.items()
        }
        if not any(swept.values()):
            raise EvaluationError(f"None of the chosen algorithms has a parameter {parameter!r} to sweep.")
        groups = {name: swept[name] or group for name, group in groups.items()}
        if (count := sum(map(len, groups.values()))) > MOST_ALGORITHMS:
            raise EvaluationError(f"A run takes from 1 to {MOST_ALGORITHMS} algorithms, not {count}.")
    variants = {variant.name: variant for group in groups.values() for variant in group}
    for variant in variants.values():
        variant.create(settings)  # a swept value may be out of range
    if not settings.tune:
        return {name: [variant] for name, variant in variants.items()}
    groups = _distinct(groups) if sweep else _by_kind(variants.values(), settings)
    if all(len(group) == 1 for group in groups.values()):
        raise EvaluationError(
            "--tune chooses among values. Give two or more, such as --sweep neighbours=5,20."
        )
    return groups


def _swept(variant: Variant, parameter: str, values: list[Any], settings: Settings) -> list[Variant]:
    """One variant for each value, or none if it has no such parameter."""
    if variant.spec:
        made: list[Choice] = [*models.with_values(variant.spec, parameter, values)]
    elif parameter in models.parameters_of(variant.create(settings)):
        made = [_with(variant.create(settings), parameter, value) for value in values]
    else:
        made = []
    mark = "," if ":" in variant.name else ":"
    return [
        Variant(
            str(choice) if variant.name == variant.spec else f"{variant.name}{mark}{parameter}={value}",
            choice,
        )
        for choice, value in zip(made, values, strict=False)
    ]


def _with(model: Algorithm, parameter: str, value: object) -> Algorithm:
    try:
        Algorithm.__init__(model, seed=model.seed, **vars(model.parameters) | {parameter: value})
    except ValueError as error:
        raise EvaluationError(str(error)) from None
    return model


def _distinct(groups: dict[str, list[Variant]]) -> dict[str, list[Variant]]:
    """No variant stands in two groups, or twice in one, so no two results get one name."""
    taken: dict[str, tuple[str, Variant]] = {}
    for name, group in groups.items():
        for variant in group:
            taken.setdefault(variant.name, (name, variant))
    distinct: dict[str, list[Variant]] = {}
    for name, variant in taken.values():
        distinct.setdefault(name, []).append(variant)
    return distinct


def _by_kind(variants: Iterable[Variant], settings: Settings) -> dict[str, list[Variant]]:
    """For algorithms that were swept beforehand: those of one class, with the same stages, are rivals."""
    kinds: dict[tuple[object, ...], list[Variant]] = {}
    for variant in variants:
        stages = (stage.partition(":")[0] for stage in variant.stages)
        kinds.setdefault((type(variant.create(settings)), *stages), []).append(variant)
    return {group[0].name: group for group in kinds.values()}
