"""What is in the kitchen, food by food, for pages and the API."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field

from mealplanner.accounts.models import User
from mealplanner.foods.food import Food
from mealplanner.foods.language.local_names import local_food
from mealplanner.foods.shop.buying import aisle_of
from mealplanner.foods.shop.needs import OTHER_AISLE
from mealplanner.foods.shop.shop_measures import as_several, measure_of
from mealplanner.shopping.ledger import NOISE, Label, Ledger, Lot
from mealplanner.shopping.models import LINE_PREFIX
from mealplanner.shopping.packing import usual_amount
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.words import amount_held, by_when

ASKED_ABOUT_FOR = dt.timedelta(days=10)  # past its time, so that someone who shops weekly sees the question
SOON = dt.timedelta(days=3)
_SCRAP_SHARE, _SCRAP_GRAMS = 0.15, 50  # of a pack, and in all
_ABOUT_ONE = 1.125
LEFT_BEHIND = "Bought for the meals of someone who has left"
WAITING = "Bought for a meal still to come: unless you froze it, check it"


@dataclass(frozen=True)
class Holding:
    key: str
    name: str
    today: dt.date
    food: Food | None = None  # None: words that were not understood
    grams: float | None = None  # None: nobody said how much
    amount: str = ""
    label: Label = field(default_factory=Label)  # of what is to be used first
    spare: str = ""  # what the plan will leave of it, in words
    freezes: bool = False

    @property
    def aisle(self) -> str:
        return aisle_of(self.food) if self.food else OTHER_AISLE

    @property
    def is_due(self) -> bool:
        return self.label.is_past(self.today + SOON + dt.timedelta(days=1))

    @property
    def caution(self) -> str:
        """Look and smell do not tell whether these are safe."""
        is_risky = self.food and self.food.aisle == "Meat and fish" and not self.label.is_frozen
        return (
            "Do not use it past the date on its pack" if is_risky and self.label.is_past(self.today) else ""
        )

    @property
    def when(self) -> str:
        day, about = self.label.use_by, self.label.is_estimate
        if day is None or self.label.remark in (LEFT_BEHIND, WAITING):
            return ""
        if day < self.today:
            days = (self.today - day).days
            span = f"{days} day{'s' * (days > 1)}"
            return f"About {span} past its time" if about else f"{span} past its date"
        return f"{'Best used' if about else 'Use'} {by_when(day, self.today)}"


def holdings(stock: Stock) -> list[Holding]:
    """What is to be used first comes first."""
    found = [holding for key in stock.foods if (holding := holding_of(stock, key))]
    found += (
        Holding(key, notes[-1].text, stock.today)
        for key, notes in stock.notes.items()
        if key.startswith(LINE_PREFIX) and notes[-1].is_vague
    )
    return _in_order(found)


def holding_of(stock: Stock, key: str) -> Holding | None:
    ledger = stock.ledger(key)
    if ledger is None:
        return None
    parts = [
        (good, _label_now(lot, ledger)) for lot in ledger.now if (good := lot.good_on(stock.today)) > NOISE
    ]
    if not parts:
        return None
    held, left = sum(amount for amount, _ in parts), sum(lot.good_on(stock.today) for lot in ledger.lots)
    spare = "all of it is planned" if left <= NOISE else ""
    if NOISE < left < held - NOISE:
        is_vague = any(label.is_vague for _, label in parts)
        spare = "some is planned" if is_vague else f"{words_for(stock, key, left)} left after the plan"
    return _holding(stock, key, parts, spare)


def past_their_time(stock: Stock) -> list[Holding]:
    """No longer counted, and asked about for a while."""
    found = []
    for key in stock.foods:
        ledger = stock.ledger(key)
        lots = (lot for lot in ledger.now if is_asked_about(lot, stock.today)) if ledger else ()
        parts = [(lot.free, lot.label) for lot in lots]
        if parts and not _is_a_scrap(stock, stock.foods[key], parts):
            found.append(_holding(stock, key, parts))
    return _in_order(found)


def _is_a_scrap(stock: Stock, food: Food, parts: list[tuple[float, Label]]) -> bool:
    """The last spoonful by the recipes' sums, which no real kitchen still has."""
    amount = sum(amount for amount, _ in parts)
    is_little = amount * measure_of(food).grams < _SCRAP_GRAMS
    is_rest = amount < _SCRAP_SHARE * usual_amount(food, stock.shop.buying(food))
    return is_little and is_rest and all(label.is_estimate and not label.remark for _, label in parts)


def is_asked_about(lot: Lot, today: dt.date) -> bool:
    return lot.free > NOISE and lot.label.is_past(today) and not lot.label.is_past(today - ASKED_ABOUT_FOR)


def words_for(stock: Stock, key: str, amount: float) -> str:
    return amount_held(amount, measure_of(stock.foods[key]), us=stock.user.units == User.Units.US)


def name_of(food: Food, user: User, amount: float | None = 1) -> str:
    """For this many, if it is counted. None is "some"."""
    local = local_food(food, us=user.units == User.Units.US)
    return as_several(local) if amount is None or amount > _ABOUT_ONE else local.name


def _label_now(lot: Lot, ledger: Ledger) -> Label:
    """What waits past its date for a cooking was to be frozen, or checked, and is for that day."""
    if not lot.label.is_past(ledger.today):
        return lot.label
    day = min(ledger.uses[pot].day for pot in lot.reserved)
    return Label(day, remark=WAITING)


def _holding(stock: Stock, key: str, parts: list[tuple[float, Label]], spare: str = "") -> Holding:
    food, amount = stock.foods[key], sum(amount for amount, _ in parts)
    measure, is_vague = measure_of(food), all(label.is_vague for _, label in parts)
    return Holding(
        key,
        name_of(food, stock.user, None if is_vague else amount),
        stock.today,
        food,
        None if is_vague else round(amount * measure.grams, 2),
        "some" if is_vague else words_for(stock, key, amount),
        min((label for _, label in parts), key=lambda label: label.use_by or dt.date.max),
        spare,
        stock.shop.buying(food).freezes,
    )


def _in_order(found: Iterable[Holding]) -> list[Holding]:
    return sorted(found, key=lambda holding: (holding.label.use_by or dt.date.max, holding.name.casefold()))
