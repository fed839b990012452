"""How much a recipe would repeat what is planned around a day."""

import numpy as np
from numpy.typing import NDArray

from mealplanner.foods.food import ANIMAL_FAMILIES
from mealplanner.plans.days import RECENT_DAYS, Day
from mealplanner.recipes.catalogue import Catalogue
from recommender.algorithms.data import Floats, Indexes

_SAME_MEAT_OR_FISH = 0.8


class Repetition:
    def __init__(self, day: Day, catalogue: Catalogue) -> None:
        self._ids = catalogue.ids
        self._closeness: dict[int, float] = {}
        for entry in day.nearby:
            if entry.recipe_id and entry.counts:
                closeness = 1 - abs((entry.day - day.date).days) / (RECENT_DAYS + 1)
                self._closeness[entry.recipe_id] = max(closeness, self._closeness.get(entry.recipe_id, 0))
        self._families = _family_bits(catalogue)
        planned = catalogue.positions(
            entry.recipe_id for entry in day.entries if entry.recipe_id and entry.counts
        )
        self._families_today = np.bitwise_or.reduce(self._families[planned])

    def of(self, positions: Indexes) -> Floats:
        """1 for a dish of this day, falling to 0 a week away. The day's meat or fish again counts too."""
        same_dish = [self._closeness.get(recipe_id, 0.0) for recipe_id in self._ids[positions].tolist()]
        same_family = self._families[positions] & self._families_today != 0
        return np.asarray(np.maximum(same_dish, _SAME_MEAT_OR_FISH * same_family))


def _family_bits(catalogue: Catalogue) -> NDArray[np.uint8]:
    bits: NDArray[np.uint8] | None = catalogue.cache.get("family_bits")
    if bits is None:
        weights = np.zeros(len(catalogue.feature_columns))
        for bit, family in enumerate(ANIMAL_FAMILIES):
            if family in catalogue.feature_columns:
                weights[catalogue.feature_columns[family]] = 1 << bit
        bits = catalogue.cache["family_bits"] = (catalogue.features @ weights).astype(np.uint8)
    return bits
