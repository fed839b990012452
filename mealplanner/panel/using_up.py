"""Which recipes use up what is about to go off in the kitchen."""

import datetime as dt
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from mealplanner.diets.wording import listed
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.shopping.spare import Spare
from mealplanner.shopping.words import by_when
from recommender.algorithms.data import Floats, Indexes, Mask

SOON = dt.timedelta(days=7)
_MOST_FOODS = 12
# A serving uses a food up if it takes this share of it, or this many grams.
_SHARE, _GRAMS = 0.1, 50
_NAMED = 2


class UsingUp:
    def __init__(self, catalogue: Catalogue, spare: Iterable[Spare], day: dt.date, today: dt.date) -> None:
        """`spare` is in order of date."""
        due: dict[str, Spare] = {}
        for each in spare:
            if each.use_by and each.use_by <= day + SOON and each.key in catalogue.grocery_columns:
                due.setdefault(each.key, each)
        self._today, self._size = today, len(catalogue)
        self._due = list(due.values())[:_MOST_FOODS]
        self._users = [_recipes_with(catalogue, each) for each in self._due]
        self._scores = np.zeros(self._size if self._due else 0)
        for each, (positions, shares) in zip(self._due, self._users, strict=True):
            days_left = ((each.use_by or day) - day).days
            self._scores[positions] += (0.5 + 0.5 * shares) / (1 + days_left / 3)

    def of(self, positions: Indexes) -> Floats:
        """From 0 to 1: more for more foods, more of each, and nearer dates."""
        return np.minimum(self._scores[positions], 1) if self._due else np.zeros(len(positions))

    def by_food(self, allowed: Mask, count: int) -> list[Mask]:
        """For each of the foods that go first, the allowed recipes that use it."""
        masks: list[Mask] = []
        for positions, _ in self._users:
            if len(masks) < count and allowed[positions].any():
                masks.append(np.zeros(self._size, bool))
                masks[-1][positions] = allowed[positions]
        return masks

    def reason(self, position: int) -> str:
        """“Uses up your spinach (by Thursday) and leeks”, or nothing."""
        used = [each for each, (users, _) in zip(self._due, self._users, strict=True) if position in users]
        if not used or used[0].use_by is None:
            return ""
        first = f"{used[0].name} ({by_when(used[0].use_by, self._today)})"
        return f"Uses up your {listed([first, *(each.name for each in used[1:_NAMED])])}"


def _recipes_with(catalogue: Catalogue, spare: Spare) -> tuple[Indexes, Floats]:
    """Their positions, and the share of it that a serving takes."""
    by_food: sparse.csc_array | None = catalogue.cache.get("groceries_by_food")
    if by_food is None:
        by_food = catalogue.cache["groceries_by_food"] = catalogue.groceries.tocsc()
    column = catalogue.grocery_columns[spare.key]
    part = slice(by_food.indptr[column], by_food.indptr[column + 1])
    grams = by_food.data[part]
    enough = grams >= min(_SHARE * spare.grams, _GRAMS)
    return by_food.indices[part][enough], np.minimum(grams[enough] / spare.grams, 1)
