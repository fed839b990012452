"""The food table: everyday foods, which lines are matched to, over all of USDA's, which people can pick."""

from functools import cache

from mealplanner.foods.everyday import everyday_foods
from mealplanner.foods.food import Food, Portion
from mealplanner.foods.usda import KEY_PREFIX, usda_descriptions, usda_food, usda_row

__all__ = ["Food", "FoodTable", "Portion", "builtin_table"]


class FoodTable:
    def __init__(self) -> None:
        self.foods = {food.key: food for food in everyday_foods()}

    def get(self, key: str) -> Food | None:
        row = usda_row(key.removeprefix(KEY_PREFIX)) if key.startswith(KEY_PREFIX) else None
        return self.foods.get(key) or (row and usda_food(key, row, "USDA SR28"))

    def search(self, text: str, limit: int = 20) -> list[Food]:
        names = {key: food.name for key, food in self.foods.items()} | usda_descriptions()
        keys = [key for key, name in names.items() if all(w in name.lower() for w in text.lower().split())]
        return [food for key in keys[:limit] if (food := self.get(key))]


@cache
def builtin_table() -> FoodTable:
    return FoodTable()
