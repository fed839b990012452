"""“What can I make?”: the recipes that fit a meal, by how little is missing from the kitchen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mealplanner.diets.eligibility import too_demanding
from mealplanner.foods.current import current_table
from mealplanner.households.sharing import eaters_by_meal
from mealplanner.panel.candidates import Candidates
from mealplanner.panel.using_up import UsingUp
from mealplanner.plans.days import Day
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import summaries
from mealplanner.shopping.holdings import name_of
from mealplanner.shopping.reading import list_of
from mealplanner.shopping.spare import Spare, spare_stock
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.serving import liking

_MAKES_DO = 0.9  # of what a recipe asks for
_RECIPES_AT_ONCE = 10_000  # all of a large catalogue would take 60 MB


@dataclass(frozen=True)
class Makeable:
    recipe: Recipe  # with `SUMMARY_FIELDS` loaded
    servings: float  # the person's own portion
    uses: list[str]  # from the kitchen, staples aside
    missing: list[str]
    missing_count: int  # with the lines that name no known food
    reason: str = ""
    caution: str = ""

    @property
    def unnamed_count(self) -> int:
        return self.missing_count - len(self.missing)


@dataclass(frozen=True)
class Making:
    items: list[Makeable] = field(default_factory=list)
    has_stock: bool = False  # that no planned meal takes
    hidden_for_allergens: int = 0
    warning: str = ""


@dataclass(frozen=True)
class _Compared:
    """Some recipes against the stock. But for `portions`, each array has a place for each of their foods."""

    portions: Floats
    rows: Indexes
    columns: Indexes
    is_missing: Mask
    is_used: Mask

    def counts(self) -> list[Indexes]:
        """For each recipe: how many foods are missing, and how many are used."""
        masks = self.is_missing, self.is_used
        return [np.bincount(self.rows[mask], minlength=len(self.portions)) for mask in masks]


def what_can_i_make(day: Day, meal: str, k: int = 20) -> Making:
    """What uses some of the stock comes first; then by the fewest missing things, then by dates and taste."""
    user = day.user
    candidates, opening = Candidates.at_table(day, meal), day.opening(meal)
    catalogue, spare = candidates.catalogue, spare_stock(user, day.date)
    has_lines = np.diff(catalogue.groceries.indptr) > 0
    fitting = np.flatnonzero(candidates.for_meal(meal) & opening.fits(catalogue.amounts) & has_lines)
    hidden = int(np.count_nonzero(candidates.unverifiable_for(meal))) if candidates.exclude else 0
    if not len(fitting):
        return Making([], bool(spare), hidden, day.unknown_warning)

    others = sum(eater.portion for eater in eaters_by_meal(user.pk).get(meal, ()))
    stored, table = list_of(user), current_table()
    foods = {column: table.foods.get(key) for key, column in catalogue.grocery_columns.items()}
    is_staple = np.array([bool(food and stored.is_staple(food)) for _, food in sorted(foods.items())], bool)
    held = _held(catalogue, spare)

    def compared(positions: Indexes) -> _Compared:
        portions, wanted = (
            opening.best_portions(catalogue.amounts[:, positions]),
            catalogue.groceries[positions],
        )
        rows = np.repeat(np.arange(len(positions)), np.diff(wanted.indptr))
        counted, have = ~is_staple[wanted.indices], held[wanted.indices]
        is_short = have < wanted.data * (portions + others)[rows] * _MAKES_DO
        return _Compared(portions, rows, wanted.indices, counted & is_short, counted & (have > 0))

    blocks = np.array_split(fitting, len(fitting) // _RECIPES_AT_ONCE + 1)
    missing, used = np.concatenate([compared(block).counts() for block in blocks], axis=1)

    using_up = UsingUp(catalogue, spare, day.date, user.today())
    demanding = too_demanding(catalogue, day.preferences)[fitting]
    appeal = using_up.of(fitting) + 0.1 * used + liking(candidates.history)[fitting] - demanding
    is_side = catalogue.of_course("side", fitting) & (not day.meals[meal])
    best = np.lexsort([-appeal, missing, is_side, used == 0])[:k]

    keys = {column: key for key, column in catalogue.grocery_columns.items()}
    recipes = summaries(catalogue.ids[fitting[best]].tolist())

    shown = compared(fitting[best])
    is_missing, is_used = shown.is_missing, shown.is_used

    def names(place: int, among: Mask) -> list[str]:
        found = (
            foods[column] or table.get(keys[column])
            for column in shown.columns[among & (shown.rows == place)]
        )
        return sorted(name_of(food, user, None) for food in found if food)

    items = [
        Makeable(
            recipe,
            float(shown.portions[place]),
            names(place, is_used & ~is_missing),
            [f"more {name}" for name in names(place, is_missing & is_used)]
            + names(place, is_missing & ~is_used),
            int(missing[row]),
            using_up.reason(fitting[row]),
            "A side dish" if is_side[row] else "More cooking than your limits" if demanding[row] else "",
        )
        for place, row in enumerate(best)
        if (recipe := recipes.get(int(catalogue.ids[fitting[row]]))) and recipe.is_readable_by(user.pk)
    ]
    return Making(items, bool(spare), hidden, day.unknown_warning)


def _held(catalogue: Catalogue, spare: list[Spare]) -> Floats:
    """Grams, by column. "Some" is taken to be enough."""
    columns: Mapping[str, int] = catalogue.grocery_columns
    held = np.zeros(len(columns))
    for each in spare:
        if each.key in columns:
            held[columns[each.key]] += np.inf if each.is_vague else each.grams
    return held
