"""What is to be planned, in a form that can be saved: in a menu, a repeat or an offer."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.models import Entry, copy_of_calories, copy_of_food, copy_of_recipe
from mealplanner.plans.pots import Sitting, load_pots, sitting
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.replacements import plannable
from mealplanner.recipes.representation import SUMMARY_FIELDS


@dataclass(frozen=True)
class Item:
    day: dt.date
    meal: str
    title: str
    servings: float
    recipe_id: int | None = None
    food_key: str = ""
    grams: float | None = None
    pot: int | None = None  # items that are planned together with one number here are cooked once
    cooked_with_id: int | None = None  # an entry that is in the plan already
    request_key: str = ""
    automatic: bool = False
    cooked_servings: float | None = None
    batch_servings: float | None = None
    freezes_spare: bool = False
    housemate_id: int | None = None  # the user whose portion this is, where not the planner's own
    kcal: float | None = None  # of one serving of a meal out

    @classmethod
    def of(cls, entry: Entry) -> "Item":
        return cls(
            entry.day,
            entry.meal,
            entry.title,
            entry.servings,
            entry.recipe_id,
            entry.food_key,
            entry.grams,
            entry.pot_id,
            cooked_servings=entry.cooked_servings,
            batch_servings=entry.batch_servings,
            freezes_spare=entry.freezes_spare,
            kcal=entry.base_nutrition["energy_kcal"] if entry.is_calories_only else None,
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Item":
        return cls(**{**stored, "day": dt.date.fromisoformat(stored["day"])})

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"day": self.day.isoformat()}

    def shifted(self, by: dt.timedelta) -> "Item":
        return replace(self, day=self.day + by)


def items_of(entries: Iterable[Entry]) -> list[Item]:
    """Of what is worth planning again, from one person's plan."""
    return _with_their_cookings([entry for entry in entries if entry.is_in_the_plan])


def item_alone(entry: Entry) -> Item:
    (item,) = _with_their_cookings([entry])
    return replace(item, pot=None)


def without_cookings(items: Sequence[Item], dropped: Sequence[Item]) -> list[Item]:
    """`items`, of which those that were leftovers of `dropped` are now cooked themselves."""
    firsts = {item.pot: item for item in sorted([*items, *dropped], key=_sitting, reverse=True)}
    return _cooked_afresh(items, {pot for pot, first in firsts.items() if pot and first in dropped})


def _with_their_cookings(entries: Sequence[Entry]) -> list[Item]:
    """A pot's amount goes with the meal at which it is cooked, whoever's entry carries it now."""
    if not entries:
        return []
    pots = load_pots(kitchen_of(entries[0].user_id), {entry.pot_id for entry in entries})
    items = []
    cookings: dict[int, Entry] = {}
    for entry in entries:
        item = Item.of(entry)
        if pot := pots.get(entry.pot_id):
            is_cooking = not pot.is_leftover(entry) and cookings.setdefault(pot.id, entry) == entry
            amount = max(each.cooked_servings or 0 for each in pot.entries) or None
            item = replace(item, cooked_servings=amount if is_cooking else None)
        items.append(item)
    return _cooked_afresh(items, pots.keys() - cookings.keys())


def _cooked_afresh(items: Sequence[Item], pots: Collection[int]) -> list[Item]:
    """Those of these pots cook as much as their meals need, in an amount that the recipe can be made in."""
    recipes = Recipe.objects.filter(
        pk__in={item.recipe_id for item in items if item.pot in pots and item.recipe_id}
    )
    batches: dict[int | None, float] = dict(recipes.values_list("pk", "batch_servings"))
    return [
        replace(item, cooked_servings=None, batch_servings=batches.get(item.recipe_id) or item.batch_servings)
        if item.pot in pots
        else item
        for item in items
    ]


def _sitting(item: Item) -> Sitting:
    return sitting(item.day, item.meal)


def unsaved_entries(user: User, items: Sequence[Item]) -> list[Entry | None]:
    """With today's nutrition and allergens. None for a recipe or food that is no longer available."""
    wanted = {item.recipe_id for item in items if item.recipe_id}
    recipes = plannable(user, wanted, SUMMARY_FIELDS)
    table = current_table() if any(item.food_key for item in items) else None

    def entry_of(item: Item) -> Entry | None:
        if recipe := recipes.get(item.recipe_id or 0):
            if recipe.pk != item.recipe_id:
                if item.cooked_with_id:  # its pot holds the copy that was merged away
                    return None
                item = replace(item, batch_servings=item.batch_servings and (recipe.batch_servings or None))
            dish = copy_of_recipe(recipe) | {"recipe": recipe}
        elif table and (food := table.get(item.food_key)):
            dish = copy_of_food(food, weighed=item.grams is not None) | {
                "food_key": food.key,
                "grams": item.grams,
            }
        elif item.kcal:
            dish = copy_of_calories(item.title, item.kcal) | {"off_plan": True}
        else:
            return None
        return Entry(
            user=user,
            day=item.day,
            meal=item.meal,
            servings=item.servings,
            cooked_with_id=item.cooked_with_id,
            request_key=item.request_key,
            automatic=item.automatic,
            cooked_servings=item.cooked_servings,
            batch_servings=item.batch_servings,
            freezes_spare=item.freezes_spare,
            **dish,
        )

    return [entry_of(item) for item in items]
