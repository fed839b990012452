"""Every change to a shopping list. Each gives absolute values, so one that arrives twice counts once."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.packaged.personal import is_personal, personal_foods
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.shop.buying import aisle_of
from mealplanner.foods.shop.needs import OTHER_AISLE, need_of_food
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.households.sharing import kitchen_of
from mealplanner.shopping import stocktaking
from mealplanner.shopping.carrying_forward import carry_forward_if_due
from mealplanner.shopping.dates import Span
from mealplanner.shopping.locking import lock
from mealplanner.shopping.models import MAX_TEXT_LENGTH, OwnItem, ShoppingList, StockNote
from mealplanner.shopping.moving import carry_in as carry_in
from mealplanner.shopping.moving import carry_out as carry_out
from mealplanner.shopping.naming import named_food
from mealplanner.shopping.reading import Shopping, may_stock, standing_own_items
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.stock_text import Said
from mealplanner.shopping.ticking import own_items
from mealplanner.shopping.ticking import set_ticked as set_ticked

MAX_OWN_ITEMS = 300
GONE = "That is no longer on the list."


@transaction.atomic
def have_already(user: User, span: Span, key: str) -> tuple[Food, list[StockNote]]:
    """The kitchen has what the list still wants of this food, so no pack is bought."""
    shopping = Shopping.load(user, span)
    lock(shopping.stored)
    carry_forward_if_due(Stock.ahead(user, shopping.stored, shopping.kitchen))
    total, shortfall = shopping.totals.get(key), shopping.shortfalls.get(key)
    if total is None or shortfall is None or total.food is None or total.line:
        raise Http404(GONE)
    if shortfall.is_met:
        return total.food, []
    grams = sum(shortfall.missing.values()) * measure_of(total.food).grams
    note = stocktaking.note_of(shopping.stock, Said(food=total.food, grams=grams or None, is_more=True))
    # They have seen it, and know which days it is for.
    last = max(shopping.pots[pot].first.day for pot in shortfall.missing)
    note.use_by = note.use_by and max(note.use_by, last)
    return total.food, stocktaking.store(shopping.stock, [note])


@transaction.atomic
def add_own_item(stored: ShoppingList, text: str) -> OwnItem:
    """What is already waiting on the list in the same words is not added again."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        raise ValidationError({"text": f"Say what to buy, in at most {MAX_TEXT_LENGTH} characters."})
    lock(stored)
    waiting = list(standing_own_items(stored).filter(ticked_at=None))
    if same := [item for item in waiting if item.text.casefold() == text.casefold()]:
        return same[0]
    if len(waiting) >= MAX_OWN_ITEMS:
        raise ValidationError(f"A list holds at most {MAX_OWN_ITEMS} items of your own. Tick some off first.")
    food = _named_food(text)
    return stored.own_items.create(text=text, aisle=aisle_of(food) if food else OTHER_AISLE)


def set_removed(stored: ShoppingList, key: str, removed: bool) -> OwnItem:
    item = own_items(stored, [key]).first()
    if item is None:
        raise Http404(GONE)
    item.removed_at = timezone.now() if removed else None
    item.save(update_fields=["removed_at"])
    return item


def food_to_stock(text: str, user: User | None = None) -> Food:
    """By key or name, and as it is bought: whoever keeps cooked rice in stock keeps rice."""
    return as_stocked(text, user)[0]


def as_stocked(text: str, user: User | None) -> tuple[Food, float]:
    """With the grams of it that are bought for one gram of what was named."""
    table = current_table()
    own = (
        [food for food in personal_foods(user.pk, text) if food.name.casefold() == text.casefold()]
        if user
        else []
    )
    if is_personal(text):
        food = table.get(text) if user and may_stock(kitchen_of(user.pk), text) else None
    else:
        food = next(iter(own), None) or table.get(text) or _named_food(text)
    if food is None:
        raise ValidationError(f"No food is called “{text}”. Try a plainer name, such as “rice”.")
    need = need_of_food(food, 1, table)
    return need.food or food, need.grams


@transaction.atomic
def set_staples(stored: ShoppingList, foods: Mapping[str, bool]) -> None:
    """By food key."""
    lock(stored)
    stored.pantry |= foods
    stored.save(update_fields=["pantry"])


def _named_food(text: str) -> Food | None:
    table = current_table()
    return named_food(read_line(text, table), table)
