"""A drawing for a built-in food or ready dish that is planned on its own. It needs no query."""

from dataclasses import replace
from functools import lru_cache

from mealplanner.foods.food import Food
from mealplanner.foods.sources.ready import parts_of, ready_rows
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.pictures.choosing import picture_of
from mealplanner.recipes.pictures.evidence import Wording
from mealplanner.recipes.pictures.picture import Picture

_OF_ONE_FOOD = frozenset(
    {"plate", "bird", "roast", "ribs", "wings", "nuggets", "meatballs"}
    | {"fruit", "grains", "loaf", "mash", "pasta"}
)
_POURED_OR_SPOONED = ("milk", "yoghurt", "yogurt", "skyr", "quark")
_KNOWN_BY_SHAPE = frozenset(
    {"glass", "mug", "cocktail", "soup", "muffins", "pancakes", "waffles", "cookies", "cake", "pie", "tart"}
    | {"pizza", "ice", "lollies", "omelette", "crescents", "rings", "pastries", "swirls"}
)


@lru_cache(maxsize=4096)
def food_drawing(key: str) -> str:
    """Its code, or "" where too little is known of how the food looks."""
    if row := ready_rows().get(key):
        course = (
            "drink" if row.aisle == "Drinks" else "dessert" if "cake" in row.names[0].split() else "snack"
        )
        # A bought pizza or pie has its dough, whatever its figures were taken from.
        dish = picture_of(Wording(row.names[0]), course, parts_of(row), has_dough=True)
        picture = dish if dish.parts or dish.form in _KNOWN_BY_SHAPE else None
    else:
        food = builtin_table().foods.get(key)
        picture = _alone(food) if food else None
    return picture.code if picture and picture.form != "covered" else ""


def _alone(food: Food) -> Picture | None:
    is_drink = food.aisle == "Drinks"
    picture = picture_of(Wording(food.name), "drink" if is_drink else "snack", [(food, None)])
    if is_drink or food.name.endswith(_POURED_OR_SPOONED):
        return picture if picture.form in ("glass", "mug", "cocktail", "pot") else None
    if not picture.parts:
        return None
    # "Potato crisps" are no crumble, and cheddar comes in no pot.
    return picture if picture.form in _OF_ONE_FOOD else replace(picture, form="side")
