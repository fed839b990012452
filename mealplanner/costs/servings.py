"""What one serving of a recipe costs: the amounts that it uses, and not the packs that they come from."""

import numpy as np

from mealplanner.costs.cost import Cost
from mealplanner.costs.shop import Shop
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.language.local_names import local_food
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.groceries import UNWEIGHED
from mealplanner.recipes.models import Recipe
from recommender.algorithms.data import Floats

_RECIPES_AT_ONCE = 20_000


def serving_cost(recipe: Recipe, shop: Shop) -> Cost:
    costs = _costs(recipe, shop)
    return Cost.total(costs.values()) if costs else Cost(unpriced=1)


def serving_costs(catalogue: Catalogue, shop: Shop) -> Floats:
    """`serving_cost` of every recipe, to the penny; NaN where that is not complete."""
    per_kg = np.full(len(catalogue.grocery_columns), np.nan)
    unweighed = per_kg.copy()
    for key, column in catalogue.grocery_columns.items():
        if (cost := shop.cost_by_key(key, 1000)).is_complete:
            per_kg[column] = cost.amount
        if _is_seasoning(key):
            unweighed[column] = 0
    costs = np.full(len(catalogue), np.nan)
    for start in range(0, len(catalogue), _RECIPES_AT_ONCE):
        block = catalogue.groceries[start : start + _RECIPES_AT_ONCE]
        rows, size = np.repeat(np.arange(block.shape[0]), np.diff(block.indptr)), block.shape[0]
        weighed = block.data > UNWEIGHED
        each = np.where(weighed, per_kg[block.indices] * block.data / 1000, unweighed[block.indices])
        has_weights = np.bincount(rows[weighed], minlength=size) > 0
        costs[start : start + size] = np.where(has_weights, np.bincount(rows, each, size), np.nan)
    return np.where(costs > 0, np.maximum(costs.round(2), 0.01), costs)


def shares(recipe: Recipe, shop: Shop) -> list[tuple[Food, Cost]]:
    """By food: those of unknown cost, then the dearest. Someone's personal food is not named."""
    table = current_table()
    named = [
        (local_food(food, us=shop.us), cost)
        for key, cost in _costs(recipe, shop).items()
        if not is_personal(key) and (food := table.get(key))
    ]
    return sorted(named, key=lambda share: (share[1].is_complete, -share[1].amount))


def _costs(recipe: Recipe, shop: Shop) -> dict[str, Cost]:
    """A thing with no amount has an unknown cost, but for “salt to taste” and its kind."""
    return {
        key: shop.cost_by_key(key, grams) if grams > UNWEIGHED else Cost(unpriced=1)
        for key, grams in recipe.groceries.items()
        if grams > UNWEIGHED or not _is_seasoning(key)
    }


def _is_seasoning(key: str) -> bool:
    food = builtin_table().foods.get(key)
    return food is not None and food.seasoning
