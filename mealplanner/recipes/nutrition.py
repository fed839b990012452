"""What diets count for one serving of a recipe, from its published figures and its lines."""

from mealplanner.foods.nutrition import Nutrition, Range
from mealplanner.measures import MICRONUTRIENTS
from mealplanner.recipes.models import Recipe


def serving_nutrition(recipe: Recipe, computed: Nutrition) -> Nutrition:
    """`computed` is of the lines that were read."""
    if recipe.published_nutrition and not recipe.servings:
        # The lines are of the whole dish, whose iron would prove a minimum that one serving does not meet.
        figures = computed.as_dict(None) if recipe.complete else {}
        computed = Nutrition.of(figures | dict.fromkeys(MICRONUTRIENTS))
    elif not recipe.complete:
        known_part = {key: Range(computed.at_least(key)) for key in MICRONUTRIENTS if recipe.servings}
        computed = Nutrition((), known_part)
    return _published_or(recipe.published_nutrition, computed)


def _published_or(published: dict[str, float], computed: Nutrition) -> Nutrition:
    """Net carbohydrate follows the carbohydrate and fibre that are chosen."""
    chosen = Nutrition.of(published).filled_from(computed)
    if published.keys().isdisjoint(("carbohydrate_g", "fibre_g")):
        return chosen
    return Nutrition.stated(chosen.as_stored(None) | {"net_carbohydrate_g": None})
