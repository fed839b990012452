"""Amounts of every measure as one value that adds and scales."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mealplanner.measures import MEASURE_INDEX, MEASURES, MICRONUTRIENTS

# Where the ends of a range are stored, beside the figures.
_LEAST_KEYS = {measure: f"{measure}_at_least" for measure in MEASURES}
_MOST_KEYS = {measure: f"{measure}_at_most" for measure in MEASURES}
_RANGE_KEYS = {key: measure for keys in (_LEAST_KEYS, _MOST_KEYS) for measure, key in keys.items()}


class Range(NamedTuple):
    least: float = 0.0
    most: float = math.inf


_ANY = Range()


@dataclass(frozen=True, slots=True)
class Nutrition:
    """One figure per measure, in the order of `MEASURES`. NaN is unknown, and stays so through sums.

    `ranges` has what is known of the amounts that are not exact. Where such an amount has a figure, that is
    the low end of a range with a high end.
    """

    amounts: tuple[float, ...]
    ranges: Mapping[str, Range] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if missing := len(MEASURES) - len(self.amounts):
            object.__setattr__(self, "amounts", (*self.amounts, *[math.nan] * missing))

    @classmethod
    def of(cls, amounts: Mapping[str, float | None]) -> "Nutrition":
        """Measures that are missing or None are unknown. It reads what `as_stored` gives."""
        figures = tuple([math.nan if (each := amounts.get(key)) is None else float(each) for key in MEASURES])
        ranges = {
            measure: Range(
                amounts.get(measure) or amounts.get(_LEAST_KEYS[measure]) or 0.0,
                math.inf if (most := amounts.get(_MOST_KEYS[measure])) is None else most,
            )
            for measure in {_RANGE_KEYS[key] for key in _RANGE_KEYS.keys() & amounts.keys()}
        }
        return cls(figures, ranges)

    @classmethod
    def stated(cls, amounts: Mapping[str, float | None]) -> "Nutrition":
        """With the net carbohydrate that follows from them, unless they give it."""
        carbohydrate, fibre = amounts.get("carbohydrate_g"), amounts.get("fibre_g")
        if carbohydrate is None or fibre is None or amounts.get("net_carbohydrate_g") is not None:
            return cls.of(amounts)
        return cls.of({**amounts, "net_carbohydrate_g": max(carbohydrate - fibre, 0.0)})

    @classmethod
    def zero(cls) -> "Nutrition":
        return cls((0.0,) * len(MEASURES))

    @classmethod
    def unknown(cls) -> "Nutrition":
        return cls((math.nan,) * len(MEASURES))

    @classmethod
    def total(cls, parts: Iterable["Nutrition"]) -> "Nutrition":
        parts = [cls.zero(), *parts]
        figures = tuple(map(sum, zip(*(part.amounts for part in parts), strict=True)))
        inexact = {measure for measure, figure in zip(MEASURES, figures, strict=True) if math.isnan(figure)}
        ranges = {}
        for measure in inexact.union(*(part.ranges for part in parts)):
            summed = Range(*map(sum, zip(*[part.range_of(measure) for part in parts], strict=True)))
            if summed != _ANY:
                ranges[measure] = summed
        return cls(figures, ranges)

    def __getitem__(self, measure: str) -> float | None:
        amount = self.amounts[MEASURE_INDEX[measure]]
        return None if math.isnan(amount) else amount

    def __add__(self, other: "Nutrition") -> "Nutrition":
        return Nutrition.total((self, other))

    def __mul__(self, factor: float) -> "Nutrition":
        ranges = {
            measure: Range(least * factor, most if most == math.inf else most * factor)
            for measure, (least, most) in self.ranges.items()
        }
        return Nutrition(tuple([amount * factor for amount in self.amounts]), ranges)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Nutrition) and self.as_stored(None) == other.as_stored(None)

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict(None).values()))

    def range_of(self, measure: str) -> Range:
        if measure in self.ranges:
            return self.ranges[measure]
        figure = self[measure]
        return _ANY if figure is None else Range(figure, figure)

    def at_least(self, measure: str) -> float:
        """What counts towards a minimum."""
        return self.range_of(measure).least

    def at_most(self, measure: str) -> float | None:
        """What counts under a maximum: nothing can without a figure."""
        return None if self[measure] is None else self.range_of(measure).most

    def shown_range(self, measure: str) -> Range:
        """From `at_least` to `at_most`: it has no high end where there is no figure."""
        return Range(self.at_least(measure)) if self[measure] is None else self.range_of(measure)

    def is_exact(self, measure: str) -> bool:
        return self.at_most(measure) == self.at_least(measure)

    @property
    def column(self) -> tuple[float, ...]:
        """As one recipe of a catalogue's `amounts`."""
        return tuple(math.nan if each is None else each for each in column_of(self.as_stored(None)))

    def with_figures_for(self, measures: Iterable[str]) -> "Nutrition":
        """Those of these micronutrients whose range has a high end take its low end as their figure."""
        figures = list(self.amounts)
        for measure in self.ranges.keys() & measures & set(MICRONUTRIENTS):
            least, most = self.ranges[measure]
            if most < math.inf:
                figures[MEASURE_INDEX[measure]] = least
        return Nutrition(tuple(figures), self.ranges)

    def filled_from(self, other: "Nutrition") -> "Nutrition":
        """These amounts, with the other's where these are unknown."""
        pairs = zip(self.amounts, other.amounts, strict=True)
        ours = {key: each for key, each in self.ranges.items() if self[key] is not None or other[key] is None}
        return Nutrition(
            tuple(theirs if math.isnan(own) else own for own, theirs in pairs),
            {key: each for key, each in other.ranges.items() if self[key] is None} | ours,
        )

    def as_dict(self, digits: int | None = 2) -> dict[str, float | None]:
        return {
            measure: None if math.isnan(amount) else _rounded(amount, digits)
            for measure, amount in zip(MEASURES, self.amounts, strict=True)
        }

    def ranges_as_dict(self, digits: int | None = 2) -> dict[str, dict[str, float | None]]:
        """Of the measures that are neither exact nor wholly unknown."""
        ends = {
            measure: (_rounded(self.at_least(measure), digits), self.at_most(measure))
            for measure in MEASURES
            if measure in self.ranges
        }
        return {
            measure: {"at_least": least, "at_most": None if most is None else _rounded(most, digits)}
            for measure, (least, most) in ends.items()
            if (least > 0 if most is None else _rounded(most, digits) > least)
        }

    def as_stored(self, digits: int | None = 2) -> dict[str, float | None]:
        stored = self.as_dict(digits)
        for measure, (least, most) in self.ranges.items():
            if stored[measure] is None and _rounded(least, digits):
                stored[_LEAST_KEYS[measure]] = _rounded(least, digits)
            if most < math.inf and _rounded(most, digits) != stored[measure]:
                stored[_MOST_KEYS[measure]] = _rounded(most, digits)
        return stored


def column_of(stored: Mapping[str, float | None]) -> list[float | None]:
    """The rows of `MEASURE_INDEX`, then those that `MOST_INDEX` adds, from what `as_stored` gave."""
    get = stored.get
    return [
        *[get(key) if (figure := get(measure)) is None else figure for measure, key in _LEAST_ROWS],
        *[None if (figure := get(measure)) is None else get(key, figure) for measure, key in _MOST_ROWS],
    ]


# Other measures have one row for both kinds of rule, so their known part must not stand in it.
_LEAST_ROWS = [(each, _LEAST_KEYS[each] if each in MICRONUTRIENTS else each) for each in MEASURES]
_MOST_ROWS = [(each, _MOST_KEYS[each]) for each in MICRONUTRIENTS]


def _rounded(amount: float, digits: int | None) -> float:
    return amount if digits is None else round(amount, digits)
