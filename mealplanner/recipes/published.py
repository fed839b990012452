"""What becomes of published figures when a recipe's servings are put right."""

import math

from mealplanner.recipes.models import Recipe
from mealplanner.recipes.plausibility import LARGE_MEAL_KCAL, WHOLE_DISH, computed_kcal

# All that `published_for` reads of a recipe
FIELDS = ("servings", "published_nutrition", "computed_nutrition", "complete", "doubts")

_KCAL_PER_GRAM = {"protein_g": 4, "carbohydrate_g": 4, "fat_g": 9}
_AGREES_WITHIN = math.log(1.5)


def published_for(recipe: Recipe, servings: float) -> dict[str, float]:
    """They may have been of the whole dish, of one of the servings that it had, or of a true serving."""
    factor = _factor(recipe, servings)
    figures = dict(recipe.published_nutrition)
    return figures if factor == 1 else {key: round(amount * factor, 2) for key, amount in figures.items()}


def _factor(recipe: Recipe, servings: float) -> float:
    figures = recipe.published_nutrition
    kcal = figures.get("energy_kcal") or sum(figures.get(key, 0) * n for key, n in _KCAL_PER_GRAM.items())
    is_whole = WHOLE_DISH in recipe.doubt_kinds
    rescaled = (1 if is_whole else recipe.serves) / servings
    if is_whole or rescaled == 1:
        return rescaled
    if not kcal:
        return max(rescaled, 1)
    by_lines = computed_kcal(recipe) * recipe.serves / servings
    if by_lines:
        if_kept, if_rescaled = (abs(math.log(kcal * factor / by_lines)) for factor in (1, rescaled))
        # Lines that were not all read give too little, so they can only speak against dividing.
        if if_kept < if_rescaled and (recipe.complete or rescaled < 1):
            return 1
        if recipe.complete and if_rescaled < _AGREES_WITHIN:
            return rescaled
    # On weak evidence, too high a figure does a dieter less harm than too low a one.
    return rescaled if rescaled > 1 or kcal >= LARGE_MEAL_KCAL else 1
