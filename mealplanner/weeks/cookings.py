"""The solver's servings as edits of a plan, pot by pot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mealplanner.plans.pots import Pot
from mealplanner.weeks.items import Item
from mealplanner.weeks.larder import Larder
from mealplanner.weeks.solver.household import StandingPot
from mealplanner.weeks.solver.problem import Cooking, Serving
from mealplanner.weeks.wishes import Meal

_WORTH_FREEZING = 0.5  # servings


def items_of_plan(larder: Larder, plan: Sequence[Serving], own_amounts: Mapping[Meal, float]) -> list[Item]:
    """In the order given. `own_amounts` are what the person had said to cook for a meal, which they keep."""
    numbers: dict[Cooking, int] = {}
    sittings: dict[Cooking | None, set[Meal]] = defaultdict(set)
    for serving in plan:
        sittings[serving.cooking].add((serving.day, serving.meal))
    items = []
    for serving in plan:
        item, cooking = replace(larder.item(serving), housemate_id=serving.guest), serving.cooking
        if cooking is not None and cooking.standing_id is not None:
            item = replace(item, cooked_with_id=cooking.standing_id)
        elif cooking is not None:
            is_first = cooking not in numbers
            item = replace(item, pot=numbers.setdefault(cooking, len(numbers)))
            item = replace(item, freezes_spare=item.freezes_spare and cooking.spare >= _WORTH_FREEZING)
            if serving.is_main and own_amounts.keys() & sittings[cooking]:
                item = replace(
                    item, batch_servings=None, cooked_servings=cooking.servings if is_first else None
                )
            elif is_first and cooking.spare > 1e-9:
                item = replace(item, cooked_servings=cooking.servings)
        items.append(item)
    return items


def recooked(
    larder: Larder,
    pots: Iterable[Pot],
    standing: Iterable[StandingPot],
    plan: Sequence[Serving],
    leaving: set[int],
) -> Iterator[tuple[int, tuple[float, float | None]]]:
    """For each pot in the plan already that gets another size: an entry of it, its servings and its batch."""
    wanted = {pot.id: (pot.dish, pot.servings) for pot in standing}
    for serving in plan:
        if serving.cooking and serving.cooking.standing_id is not None:
            wanted[serving.cooking.standing_id] = (serving.dish, serving.cooking.servings)
    for pot in pots:
        dish, servings = wanted.get(pot.id, (None, pot.cooked_servings))
        if dish is not None and abs(servings - pot.cooked_servings) > 1e-9 and not pot.is_cooked:
            is_grown = servings > pot.cooked_servings
            batch = pot.batch_servings or (larder.batch_of(dish) if is_grown else None)
            if batch or is_grown:
                yield next(entry.pk for entry in pot.portions if entry.pk not in leaving), (servings, batch)
