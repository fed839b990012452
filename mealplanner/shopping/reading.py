"""The list as it stands now: the plans of a kitchen, less its stock, with its own items and its ticks."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.costs.cost import Cost
from mealplanner.costs.shop import Shop
from mealplanner.diets.store import current_version
from mealplanner.foods.current import current_table
from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.language.local_names import local_food
from mealplanner.foods.packaged.personal import may_use
from mealplanner.foods.shop.needs import OTHER_AISLE, Need, need_of_text, needs_of_food
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.foods.table import FoodTable
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members
from mealplanner.plans.pots import Pot
from mealplanner.recipes.exclusions import Brand, allergen_words
from mealplanner.shopping.buying import as_bought, as_held, from_stock
from mealplanner.shopping.dates import Span
from mealplanner.shopping.dishes import needs_of_dish
from mealplanner.shopping.ledger import Kind
from mealplanner.shopping.merging import Item, Total, as_text, in_shop_order, item_of, merge
from mealplanner.shopping.models import OwnItem, ShoppingList, Tick
from mealplanner.shopping.shortfall import Shortfall, shortfall_of
from mealplanner.shopping.stock import Stock, is_eaten, list_for
from mealplanner.web.templatetags.ui import weight

TICKED_OWN_ITEMS_STAY = dt.timedelta(days=1)


@dataclass(frozen=True)
class Shopping:
    user: User
    span: Span
    members: list[Member]
    stored: ShoppingList
    as_of: dt.datetime | None = None

    @classmethod
    def load(cls, user: User, span: Span) -> "Shopping":
        members = household_members(user.pk)
        return cls(user, span, members, list_for(user, members))

    @property
    def kitchen(self) -> list[int]:
        return [member.user_id for member in self.members] or [self.user.pk]

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.user, self.stored, self.kitchen, self.span, self.as_of)

    @property
    def shop(self) -> Shop:
        return self.stock.shop

    @cached_property
    def pots(self) -> dict[int, Pot]:
        """Earliest first."""
        pots = sorted(self.stock.pots.values(), key=lambda pot: pot.first.day)
        return {pot.id: pot for pot in pots if self.span.first <= pot.first.day <= self.span.last}

    @cached_property
    def cooked(self) -> set[int]:
        """Nothing more is bought for these. A list of past days alone keeps those not marked eaten."""
        stock = self.stock
        is_over = is_eaten if self.span.last < stock.today else stock.is_cooked
        return {pot.id for pot in self.pots.values() if is_over(pot)}

    @cached_property
    def totals(self) -> dict[str, Total]:
        """All that these days take, before the stock."""
        table = self.stock.table
        return merge((pot.id, need) for pot in self.pots.values() for need in self._needs(pot, table))

    @cached_property
    def ticks(self) -> dict[str, list[Tick]]:
        """A tick goes where its cooking goes. If that is dropped, what was bought stays with its day."""
        ticks = defaultdict(list)
        for tick in self.stock.ticks:
            is_dropped = tick.pot not in self.stock.pots
            if tick.pot in self.pots or (is_dropped and self.span.first <= tick.day <= self.span.last):
                ticks[tick.key].append(tick)
        return dict(ticks)

    @cached_property
    def shortfalls(self) -> dict[str, Shortfall]:
        """Without what only cooked pots took, unless it was ticked."""
        return {
            key: self._shortfall(total)
            for key, total in self.totals.items()
            if any(pot not in self.cooked for pot in total.amounts)
            or any(tick.pot in total.amounts for tick in self.ticks.get(key, ()))
        }

    @cached_property
    def items(self) -> list[Item]:
        return in_shop_order([*self._planned["items"], *map(own_item, standing_own_items(self.stored))])

    @cached_property
    def pantry(self) -> list[Item]:
        """The staples that these days use."""
        return in_shop_order(self._planned["pantry"])

    @cached_property
    def in_kitchen(self) -> list[Item]:
        """What these days use and the stock covers, at the amount that they use."""
        return in_shop_order(self._planned["in_kitchen"])

    @property
    def cost(self) -> Cost:
        """Of the whole list, ticked or not."""
        return Cost.total(item.cost for item in self.items)

    @property
    def pantry_has_reminders(self) -> bool:
        return any(item.reminders for item in self.pantry)

    @property
    def kitchen_needs_care(self) -> bool:
        return bool(self._needing_care)

    @property
    def _needing_care(self) -> list[Item]:
        return [item for item in self.in_kitchen if item.reminders or item.advice]

    @property
    def text(self) -> str:
        return as_text(f"Shopping, {self.span}", self.items, self._needing_care)

    def _is_staple(self, total: Total) -> bool:
        return bool(total.food and self.stored.is_staple(total.food))

    def _shortfall(self, total: Total) -> Shortfall:
        key, ticks = total.key, self.ticks.get(total.key, [])
        counts = (note for note in self.stock.notes.get(key, ()) if note.kind in (Kind.COUNTED, Kind.GONE))
        return shortfall_of(
            total.amounts,
            self.cooked,
            ticks,
            None if total.line or self._is_staple(total) else self.stock.ledger(key),
            measure_of(total.food) if total.food and not total.line else None,
            recounted=any(note.noted_at > tick.ticked_at for note in counts for tick in ticks),
        )

    @cached_property
    def _planned(self) -> dict[str, list[Item]]:
        dishes = {pot.id: self._dish(pot) for pot in self.pots.values()}
        days = {pot.id: pot.first.day for pot in self.pots.values()}
        us, today = self.user.units == User.Units.US, self.stock.today
        planned = defaultdict(list)
        for key, shortfall in self.shortfalls.items():
            total, ticks = self.totals[key], self.ticks.get(key, [])
            is_in_kitchen = shortfall.is_met and not shortfall.has_tick
            shown = total.of_pots({*shortfall.missing, *(tick.pot for tick in ticks)})
            shown = shown.cut_to(shortfall.needed if is_in_kitchen else shortfall.amount)
            food = shown.food
            ticked = shortfall.ticked if shortfall.has_tick else None
            local = shown.under(local_food(food, us=us)) if food else shown
            item = item_of(local, ticked, dishes, us=us, is_met=shortfall.is_met)
            if food:
                may = may_stock(self.kitchen, food.key)
                item = replace(item, table_name=food.name, food_key=food.key if may else "")
            if self._is_staple(total):
                planned["pantry"].append(replace(item, cost=Cost()))
                continue
            if food and not total.line:
                item = from_stock(item, food, shortfall, days, today, us=us)
            if is_in_kitchen:
                held = as_held(item, food, us=us) if food else item
                planned["in_kitchen"].append(replace(held, cost=Cost()))
            elif food and not total.line:
                bought_on = max(tick.ticked_on for tick in ticks) if item.checked else None
                shopped_on = bought_on or max(today, self.span.first)
                planned["items"].append(as_bought(item, food, shortfall, self.shop, days, shopped_on))
            else:
                planned["items"].append(item)
        return planned

    def _dish(self, pot: Pot) -> str:
        """A housemate's own meals are not named: the recipe may be private, and the plan is theirs."""
        own = next((entry for entry in pot.entries if entry.user_id == self.user.pk), None)
        return own.title if own else f"{pot.first.user.username}’s plan"

    def _needs(self, pot: Pot, table: FoodTable) -> list[Need]:
        entry, method = pot.first, pot.method
        if entry.grams and (food := table.get(entry.food_key)):
            needs = needs_of_food(food, entry.grams * pot.cooked_servings, table)
            return [self._with_reminder(need, pot) for need in needs]
        if entry.food_key and not entry.grams:  # a label that gives no weight for its serving
            return [need_of_text(f"1 serving {entry.title}", pot.cooked_servings, table.get(entry.food_key))]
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
    return list_for(user, household_members(user.pk))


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
