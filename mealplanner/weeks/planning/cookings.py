"""The solver's servings as edits of a plan, pot by pot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mealplanner.plans.pots import Pot
from mealplanner.weeks.items import Item
from mealplanner.weeks.planning.available_dishes import AvailableDishes
from mealplanner.weeks.planning.wishes import Meal
from mealplanner.weeks.solver.household import StandingPot
from mealplanner.weeks.solver.potting import whole
from mealplanner.weeks.solver.problem import Cooking, Serving

_WORTH_FREEZING = 0.5  # servings


def items_of_plan(
    available: AvailableDishes, plan: Sequence[Serving], own_amounts: Mapping[Meal, float]
) -> list[Item]:
    """In the order given. `own_amounts` are what the person had said to cook for a meal, which they keep."""
    numbers: dict[Cooking, int] = {}
    sittings: dict[Cooking | None, set[Meal]] = defaultdict(set)
    for serving in plan:
        sittings[serving.cooking].add((serving.day, serving.meal))
    items = []
    for serving in plan:
        item, cooking = replace(available.item(serving), housemate_id=serving.guest), serving.cooking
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
            elif is_first:
                item = replace(item, cooked_servings=_stated(cooking, item.batch_servings))
        items.append(item)
    return items


def recooked(
    available: AvailableDishes,
    pots: Iterable[Pot],
    standing: Iterable[StandingPot],
    plan: Sequence[Serving],
    leaving: set[int],
) -> Iterator[tuple[int, tuple[float | None, float | None]]]:
    """For each pot in the plan already that gets another size: an entry of it, its servings and its batch."""
    wanted = {pot.id: (pot.dish, Cooking(pot.servings, pot.spare)) for pot in standing}
    for serving in plan:
        if serving.cooking and serving.cooking.standing_id is not None:
            wanted[serving.cooking.standing_id] = (serving.dish, serving.cooking)
    for pot in pots:
        if pot.id not in wanted or pot.is_cooked:
            continue
        dish, cooking = wanted[pot.id]
        is_grown = cooking.servings > pot.cooked_servings + 1e-9
        if is_grown or (pot.batch_servings and cooking.servings < pot.cooked_servings - 1e-9):
            batch = pot.batch_servings or available.batch_of(dish)
            carrier = next(entry.pk for entry in pot.portions if entry.pk not in leaving)
            yield carrier, (_stated(cooking, batch), batch)


def _stated(cooking: Cooking, batch: float | None) -> float | None:
    """None where the meals alone call for this much, so that the pot goes on following the table."""
    needed = whole(cooking.servings - cooking.spare, batch or 0)
    return cooking.servings if cooking.servings > needed + 1e-9 else None
