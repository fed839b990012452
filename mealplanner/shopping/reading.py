"""The list as it stands now: the plans of a kitchen, its own items and its ticks."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.lines import Correction
from mealplanner.foods.table import FoodTable
from mealplanner.households.membership import member_of
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members
from mealplanner.plans.pots import Pot, load_pots, pots_cooked
from mealplanner.shopping.dates import Span
from mealplanner.shopping.merging import Item, Total, as_text, in_shop_order, item_of, merge
from mealplanner.shopping.models import OwnItem, ShoppingList, Tick
from mealplanner.shopping.needs import OTHER_AISLE, Need, need_of_food, need_of_text, needs_of_recipe

TICKED_OWN_ITEMS_STAY = dt.timedelta(days=1)


@dataclass(frozen=True)
class Shopping:
    user: User
    span: Span
    members: list[Member]
    stored: ShoppingList

    @classmethod
    def load(cls, user: User, span: Span) -> "Shopping":
        return cls(user, span, household_members(user.pk), list_of(user))

    @property
    def kitchen(self) -> list[int]:
        return [member.user_id for member in self.members] or [self.user.pk]

    @cached_property
    def pots(self) -> dict[int, Pot]:
        return {pot.id: pot for pot in pots_cooked(self.kitchen, self.span.first, self.span.last)}

    @cached_property
    def totals(self) -> dict[str, Total]:
        table = current_table()
        return merge((pot.id, need) for pot in self.pots.values() for need in self._needs(pot, table))

    @cached_property
    def ticks(self) -> dict[str, list[Tick]]:
        """A tick goes where its cooking goes. If that is dropped, what was bought stays with its day."""
        near = Q(pot__in=list(self.pots)) | Q(day__range=(self.span.first, self.span.last))
        found = list(self.stored.ticks.filter(near))
        absent = {tick.pot for tick in found}.difference(self.pots)
        elsewhere = {pot.id for pot in load_pots(self.kitchen, absent).values() if pot.portions}
        ticks = defaultdict(list)
        for tick in found:
            if tick.pot not in elsewhere:
                ticks[tick.key].append(tick)
        return dict(ticks)

    @cached_property
    def items(self) -> list[Item]:
        planned = [item for item, is_staple in self._planned if not is_staple]
        return in_shop_order([*planned, *map(own_item, standing_own_items(self.stored))])

    @cached_property
    def pantry(self) -> list[Item]:
        """The staples that these days use."""
        return in_shop_order(item for item, is_staple in self._planned if is_staple)

    @property
    def text(self) -> str:
        return as_text(f"Shopping, {self.span}", self.items)

    @cached_property
    def _planned(self) -> list[tuple[Item, bool]]:
        dishes = {pot.id: self._dish(pot) for pot in self.pots.values()}
        us = self.user.units == User.Units.US
        return [
            (
                item_of(total, self._ticked(key), dishes, us=us),
                bool(total.food and self.stored.is_staple(total.food)),
            )
            for key, total in self.totals.items()
        ]

    def _ticked(self, key: str) -> float | None:
        return sum(tick.amount for tick in self.ticks[key]) if key in self.ticks else None

    def _dish(self, pot: Pot) -> str:
        """A housemate's own meals are not named: the recipe may be private, and the plan is theirs."""
        own = next((entry for entry in pot.entries if entry.user_id == self.user.pk), None)
        return own.title if own else f"{pot.first.user.username}’s plan"

    def _needs(self, pot: Pot, table: FoodTable) -> list[Need]:
        entry, method = pot.first, pot.method
        if entry.grams and (food := table.get(entry.food_key)):
            return [need_of_food(food, entry.grams * pot.cooked_servings, table)]
        if method and method.lines:
            corrections = {line: Correction(**fix) for line, fix in method.corrections.items()}
            return needs_of_recipe(method.lines, pot.cooked_servings / method.serves, table, corrections)
        need = need_of_text(f"Ingredients for {self._dish(pot)}", note="no list of them is available")
        # The key must be the same for every housemate, whatever the dish is called for them.
        return [replace(need, key=f"dish:{pot.id}")]


def list_of(user: User) -> ShoppingList:
    if member := member_of(user):
        return ShoppingList.objects.get_or_create(household=member.household)[0]
    return ShoppingList.objects.get_or_create(user=user)[0]


def staples(stored: ShoppingList) -> list[Food]:
    """The usual staples, whether or not this kitchen keeps them, and those that it has added."""
    table = current_table()
    foods = {key: food for key, food in table.foods.items() if food.staple and food.sold_by != "nothing"}
    foods |= {key: food for key, kept in stored.pantry.items() if kept and (food := table.get(key))}
    return sorted(foods.values(), key=lambda food: food.name.casefold())


def standing_own_items(stored: ShoppingList) -> QuerySet[OwnItem]:
    wanted = Q(ticked_at=None) | Q(ticked_at__gt=timezone.now() - TICKED_OWN_ITEMS_STAY)
    return stored.own_items.filter(wanted, removed_at=None)


def own_item(row: OwnItem) -> Item:
    aisle = row.aisle if row.aisle in AISLES else OTHER_AISLE
    return Item(row.key, row.text, row.text, aisle, checked=row.ticked_at is not None, is_own=True)
