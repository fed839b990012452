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
from recommender.algorithms.data import Floats
from recommender.serving import liking

_MAKES_DO = 0.9  # of what a recipe asks for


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

    portions = opening.best_portions(catalogue.amounts[:, fitting])
    cooked = portions + sum(eater.portion for eater in eaters_by_meal(user.pk).get(meal, ()))
    stored, table = list_of(user), current_table()
    foods = {column: table.foods.get(key) for key, column in catalogue.grocery_columns.items()}
    is_staple = np.array([bool(food and stored.is_staple(food)) for _, food in sorted(foods.items())], bool)
    wanted = catalogue.groceries[fitting]
    rows = np.repeat(np.arange(len(fitting)), np.diff(wanted.indptr))
    counted, held = ~is_staple[wanted.indices], _held(catalogue, spare)[wanted.indices]
    is_missing = counted & (held < wanted.data * cooked[rows] * _MAKES_DO)
    is_used = counted & (held > 0)
    missing, used = (np.bincount(rows[mask], minlength=len(fitting)) for mask in (is_missing, is_used))

    using_up = UsingUp(catalogue, spare, day.date, user.today())
    demanding = too_demanding(catalogue, day.preferences)[fitting]
    appeal = using_up.of(fitting) + 0.1 * used + liking(candidates.history)[fitting] - demanding
    is_side = catalogue.of_course("side", fitting) & (not day.meals[meal])
    best = np.lexsort([-appeal, missing, is_side, used == 0])[:k]

    keys = {column: key for key, column in catalogue.grocery_columns.items()}
    recipes = summaries(catalogue.ids[fitting[best]].tolist())

    def names(row: int, among: np.ndarray) -> list[str]:
        part = slice(wanted.indptr[row], wanted.indptr[row + 1])
        found = (foods[column] or table.get(keys[column]) for column in wanted.indices[part][among[part]])
        return sorted(name_of(food, user, None) for food in found if food)

    items = [
        Makeable(
            recipe,
            float(portions[row]),
            names(row, is_used & ~is_missing),
            [f"more {name}" for name in names(row, is_missing & is_used)] + names(row, is_missing & ~is_used),
            int(missing[row]),
            using_up.reason(fitting[row]),
            "A side dish" if is_side[row] else "More cooking than your limits" if demanding[row] else "",
        )
        for row in best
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
