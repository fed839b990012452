"""How much of a food makes one unit of its food group. docs/foods.md has the table."""

from collections.abc import Mapping

from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import FOOD_GROUPS, KJ_PER_KCAL

_UNIT_GRAMS = {"protein": 100.0, "cereal": 40.0, "dairy": 250.0, "fruit": 150.0, "vegetable": 150.0}
# Foods of these groups differ too much in water to be compared by weight.
_UNIT_CONTENT = {
    "bread": ("energy_kcal", 90.0),  # as in 35 g of bread
    "fat": ("fat_g", 4.5),  # as in a teaspoon of oil
    "indulgence": ("energy_kcal", 600 / KJ_PER_KCAL),
}


def with_group_units(
    nutrients: Mapping[str, float | None], group: str | None, unit_grams: float | None = None
) -> Nutrition:
    """The nutrition of 100 g of a food of this group. `unit_grams` replaces the group's usual unit."""
    units: dict[str, float | None] = {f"{each}_units": 0.0 for each in FOOD_GROUPS}
    if group in _UNIT_CONTENT and not unit_grams:
        nutrient, per_unit = _UNIT_CONTENT[group]
        amount = nutrients.get(nutrient)
        units[f"{group}_units"] = None if amount is None else amount / per_unit
    elif group:
        units[f"{group}_units"] = 100 / (unit_grams or _UNIT_GRAMS[group])
    return Nutrition.stated({**nutrients, **units})
