"""The food table of this installation."""

from mealplanner.foods.table import FoodTable, builtin_table


def current_table() -> FoodTable:
    return builtin_table()
