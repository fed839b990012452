"""Days and amounts of stock, in words. Plain Python."""

import datetime as dt

from mealplanner.foods.language.plurals import plural
from mealplanner.foods.shop.shop_measures import Measure, quantity

_QUARTERS = ("", "¼", "½", "¾")


def day_name(day: dt.date, seen_from: dt.date) -> str:
    """“Friday” within a week, and “Friday 8 Jan” otherwise."""
    apart = abs((day - seen_from).days)
    if apart < 7:
        return f"{day:%A}"
    return f"{day:%A} {day.day} {day:%b}" if apart < 180 else f"{day.day} {day:%b} {day.year}"


def by_when(day: dt.date, today: dt.date) -> str:
    """“today”, “by tomorrow”, “by Friday”."""
    return {0: "today", 1: "by tomorrow"}.get((day - today).days) or f"by {day_name(day, today)}"


def amount_held(amount: float, measure: Measure, *, us: bool = False) -> str:
    """“6”, “1½ cans”, “250 g”. What is counted is given to the nearest quarter, and not rounded up."""
    if not measure.is_counted:
        return quantity(amount, measure, us=us)
    whole, quarters = divmod(round(amount * 4), 4)
    if not whole and not quarters:
        return quantity(amount * measure.grams, Measure("g", 1), us=us)
    unit = plural(measure.unit) if measure.unit and (whole, quarters) > (1, 0) else measure.unit
    return f"{whole or ''}{_QUARTERS[quarters]} {unit}".rstrip()
