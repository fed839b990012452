"""The list as it stands now: the plans of a kitchen, its own items and its ticks."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.foods.current import current_table
from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.personal import may_use
from mealplanner.foods.table import FoodTable
from mealplanner.households.membership import member_of
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members
from mealplanner.plans.pots import Pot, load_pots, pots_cooked
from mealplanner.recipes.exclusions import Brand, allergen_words
from mealplanner.shopping.dates import Span
from mealplanner.shopping.dishes import needs_of_dish
from mealplanner.shopping.merging import Item, Total, as_text, in_shop_order, item_of, merge
from mealplanner.shopping.models import OwnItem, ShoppingList, Tick
from mealplanner.shopping.needs import OTHER_AISLE, Need, need_of_food, need_of_text
from mealplanner.web.templatetags.ui import weight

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
    def pantry_has_reminders(self) -> bool:
        return any(item.reminders for item in self.pantry)

    @property
    def text(self) -> str:
        return as_text(f"Shopping, {self.span}", self.items)

    @cached_property
    def _planned(self) -> list[tuple[Item, bool]]:
        dishes = {pot.id: self._dish(pot) for pot in self.pots.values()}
        us = self.user.units == User.Units.US
        return [
            (
                self._stockable(item_of(total, self._ticked(key), dishes, us=us)),
                bool(total.food and self.stored.is_staple(total.food)),
            )
            for key, total in self.totals.items()
        ]

    def _stockable(self, item: Item) -> Item:
        return item if may_stock(self.kitchen, item.food_key) else replace(item, food_key="")

    def _ticked(self, key: str) -> float | None:
        return sum(tick.amount for tick in self.ticks[key]) if key in self.ticks else None

    def _dish(self, pot: Pot) -> str:
        """A housemate's own meals are not named: the recipe may be private, and the plan is theirs."""
        own = next((entry for entry in pot.entries if entry.user_id == self.user.pk), None)
        return own.title if own else f"{pot.first.user.username}’s plan"

    def _needs(self, pot: Pot, table: FoodTable) -> list[Need]:
        entry, method = pot.first, pot.method
        if entry.grams and (food := table.get(entry.food_key)):
            need = need_of_food(food, entry.grams * pot.cooked_servings, table)
            return [self._with_reminder(replace(need, by_brand=food.findings.by_brand), pot)]
        if method and method.lines:
            needs = needs_of_dish(method, pot.cooked_servings, table)
            # A housemate's own meals stay unnamed, and so do the recipes inside them.
            is_named = any(each.user_id == self.user.pk for each in pot.entries)
            return [self._with_reminder(need if is_named else replace(need, via=""), pot) for need in needs]
        if entry.grams:  # a personal food, gone with its owner's account
            need = need_of_text(f"{weight(entry.grams * pot.cooked_servings, self.user)} {entry.title}")
        else:
            need = need_of_text(f"Ingredients for {self._dish(pot)}", note="no list of them is available")
        # The key must be the same for every housemate, whatever the dish is called for them.
        return [replace(need, key=f"dish:{pot.id}")]

    def _with_reminder(self, need: Need, pot: Pot) -> Need:
        """Someone who eats from the pot counts on a brand that is free of what they exclude."""
        if not need.by_brand:
            return need
        eaters = {portion.user_id: portion.user.username for portion in pot.portions}
        relied_on = {pk: held for pk in eaters if (held := need.by_brand & self._own_brands[pk])}
        if not relied_on:
            return need
        allergens = allergen_words({allergen for held in relied_on.values() for _, allergen in held})
        names = ["you" if pk == self.user.pk else eaters[pk] for pk in relied_on]
        whom = "" if relied_on.keys() == {self.user.pk} else f", for {' and '.join(names)}"
        return replace(need, reminder=f"Must be free of {allergens}{whom}")

    @cached_property
    def _own_brands(self) -> dict[int, frozenset[Brand]]:
        eaters = {portion.user for pot in self.pots.values() for portion in pot.portions}
        return {user.pk: current_version(user).exclusions.own_brands for user in eaters}


def list_of(user: User) -> ShoppingList:
    if member := member_of(user):
        return ShoppingList.objects.get_or_create(household=member.household)[0]
    return ShoppingList.objects.get_or_create(user=user)[0]


def may_stock(kitchen: Collection[int], food_key: str) -> bool:
    """A personal food only in its owner's kitchen."""
    return any(may_use(user_id, food_key) for user_id in kitchen)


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
