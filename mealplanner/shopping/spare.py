"""The stock that no planned meal will take: what suggestions can use up."""

import datetime as dt
import hashlib
from dataclasses import dataclass

from django.core.cache import cache

from mealplanner.accounts.models import User
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.shopping.holdings import name_of
from mealplanner.shopping.ledger import NOISE
from mealplanner.shopping.stock import PLANNED_AHEAD, Stock
from mealplanner.web.quick_select import quick_rows

# The key changes with the stock and the plans. This is how long any other change takes to show.
_CACHED_SECONDS = 120

# Every request for suggestions runs this. It has no row for an empty kitchen.
_STATE = """
    SELECT list.id, list.changed_at, COUNT(entry.id), SUM(entry.edits), MAX(entry.changed_at)
    FROM shopping_shoppinglist list
    LEFT JOIN households_member member ON member.household_id = list.household_id AND member.left_at IS NULL
    LEFT JOIN plans_entry entry
        ON entry.user_id = COALESCE(member.user_id, list.user_id) AND entry.day >= list.settled_on
    WHERE list.id = COALESCE(
        (SELECT shared.id FROM households_member mine
            JOIN shopping_shoppinglist shared ON shared.household_id = mine.household_id
            WHERE mine.user_id = %s AND mine.left_at IS NULL),
        (SELECT id FROM shopping_shoppinglist WHERE user_id = %s)
    ) AND (
        EXISTS (SELECT 1 FROM shopping_stocknote WHERE shopping_list_id = list.id)
        OR EXISTS (SELECT 1 FROM shopping_tick WHERE shopping_list_id = list.id AND is_settled = %s)
    )
    GROUP BY list.id, list.changed_at
"""


@dataclass(frozen=True, slots=True)
class Spare:
    key: str
    name: str
    grams: float
    use_by: dt.date | None
    is_vague: bool


def spare_stock(user: User, day: dt.date) -> list[Spare]:
    """What is still good on that day, earliest date first. A food with several dates is there for each."""
    state = quick_rows(_STATE, user.pk, user.pk, False)
    if not state:
        return []
    today = user.today()
    last = max(today + PLANNED_AHEAD, day)
    key = "spare:" + hashlib.sha256(repr((state, today, last, user.units)).encode()).hexdigest()
    found: list[Spare] | None = cache.get(key)
    if found is None:
        cache.set(key, found := _spare(Stock.load(user, last)), _CACHED_SECONDS)
    return [spare for spare in found if spare.use_by is None or spare.use_by >= max(day, today)]


def _spare(stock: Stock) -> list[Spare]:
    found = []
    for key, food in stock.foods.items():
        ledger, measure = stock.ledger(key), measure_of(food)
        for lot in ledger.lots if ledger else ():
            if lot.free > NOISE:
                shown = name_of(food, stock.user, None if lot.label.is_vague else lot.free)
                found.append(
                    Spare(key, shown, lot.free * measure.grams, lot.label.use_by, lot.label.is_vague)
                )
    return sorted(found, key=lambda spare: (spare.use_by or dt.date.max, -spare.grams))
