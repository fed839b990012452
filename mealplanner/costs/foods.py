"""The foods that a kitchen can say something about, under the reader's names for them."""

from django.http import Http404

from mealplanner.accounts.models import User
from mealplanner.costs.shop import Shop
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.language.local_names import local_food
from mealplanner.foods.packaged.personal import is_personal, may_use, personal_foods
from mealplanner.foods.shop.needs import need_of_food
from mealplanner.households.sharing import kitchen_of

_RESULTS = 12


def bought_food(user: User, key: str) -> Food:
    """As it is bought, so rice for cooked rice. A personal food only in its owner's kitchen."""
    table = current_table()
    is_hidden = is_personal(key) and not any(may_use(each, key) for each in kitchen_of(user.pk))
    food = None if is_hidden else table.get(key)
    if food is None or food.sold_by == "nothing":
        raise Http404("There is no such food to buy.")
    return local_food(need_of_food(food, 0, table).food or food, us=user.units == User.Units.US)


def own_foods(shop: Shop) -> list[Food]:
    """Those on which the kitchen has its own word, from A to Z."""
    foods = (local_food(food, us=shop.us) for food in map(current_table().get, shop.own) if food)
    return sorted(foods, key=lambda food: food.name.casefold())


def find_foods(user: User, text: str) -> list[Food]:
    if not text.strip():
        return []
    table = current_table()
    found = [*personal_foods(user.pk, text), *table.search(text, 2 * _RESULTS)]
    bought = (need_of_food(food, 0, table).food or food for food in found if food.sold_by != "nothing")
    distinct = {food.key: food for food in bought}.values()
    return [local_food(food, us=user.units == User.Units.US) for food in distinct][:_RESULTS]
