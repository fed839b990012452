"""What a dish takes, with the recipes inside it opened into their own ingredients."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from mealplanner.foods.shop.needs import Need, needs_of_batch, needs_of_food
from mealplanner.foods.table import FoodTable
from mealplanner.plans.methods import Batch, Method
from mealplanner.plans.pots import Pot
from mealplanner.recipes.models import LinkProblem

_WHY: dict[str, str] = {
    LinkProblem.MISSING: "its recipe is missing",
    LinkProblem.DELETED: "its recipe has been deleted",
    LinkProblem.PRIVATE: "its recipe is private",
    LinkProblem.CIRCULAR: "its recipe leads back to this one",
}


def needs_of_dish(method: Method, servings: float, table: FoodTable) -> list[Need]:
    needs = []
    for batch in method.batches_for(servings, table):
        via = "" if batch.method is method else batch.method.title
        why = partial(_why, batch, method)
        for need in needs_of_batch(batch.readings, batch.method.steps, batch.count, batch.opened, table, why):
            needs.append(replace(need, via=via, optional=need.optional or batch.optional))
    return needs


def amounts_of_pot(pot: Pot, table: FoodTable) -> dict[str, float]:
    """What it takes from the stock: by key, in each food's own measure."""
    entry, method, servings = pot.first, pot.method, pot.cooked_servings
    if entry.grams and (food := table.get(entry.food_key)):
        return _by_key(needs_of_food(food, entry.grams * servings, table))
    if method is None:
        return {}
    if method.links or method.corrections:
        return _amounts(method, servings, table)
    # Suggestions read weeks of pots for this, and most recipes are told apart by their lines alone.
    each = table.cached(("amounts", method.serves, *method.lines), partial(_amounts, method, 1, table))
    return {key: amount * servings for key, amount in each.items()}


def _amounts(method: Method, servings: float, table: FoodTable) -> dict[str, float]:
    return _by_key(needs_of_dish(method, servings, table))


def _by_key(needs: list[Need]) -> dict[str, float]:
    amounts: dict[str, float] = defaultdict(float)
    for need in needs:
        amounts[need.key] += need.amount
    return amounts


def _why(batch: Batch, dish: Method, key: str) -> str:
    if key not in batch.method.links:
        reason = _WHY[batch.method.link_problems.get(key, LinkProblem.MISSING)]
    elif dish.parts[batch.method.links[key]].lines:
        reason = "how much of its recipe this takes is not known"
    else:
        reason = "its recipe has none"
    return f"ingredients not listed: {reason}"
