"""What to do about a food that will not keep until it is cooked. Plain Python."""

import datetime as dt
from collections.abc import Collection

from mealplanner.foods.shop.buying import Buying
from mealplanner.shopping.words import day_name


def advice_on_buying(
    buying: Buying, shopped_on: dt.date, cooked_on: Collection[dt.date], *, is_bought: bool, packs: int
) -> str:
    days, keeps = sorted(cooked_on), buying.keeps_days
    late = [day for day in days if keeps is not None and (day - shopped_on).days > keeps]
    if late:
        when, eve = (
            day_name(late[0], shopped_on),
            day_name(late[0] - dt.timedelta(days=min(keeps or 0, 1)), shopped_on),
        )
        start = f"Will not keep until {when}" if late[0] == days[0] else f"What {when} needs will not keep"
        if is_bought:
            return f"{start}: freeze it" if buying.freezes else f"{start}: check it, or buy more on {eve}"
        return f"{start}: {'freeze it, or ' * buying.freezes}buy it on {eve}"
    opened = buying.opened_days
    late = [day for day in days if opened is not None and (day - days[0]).days > opened]
    if late and packs == 1:
        remedy = "freeze it" if buying.freezes else "buy a second"
        return f"Once opened, the rest will not keep until {day_name(late[0], shopped_on)}: {remedy}"
    return ""


def advice_on_stock(late: Collection[dt.date], today: dt.date) -> str:
    """`late` are the days of the cookings that count on stock which will be past its time by then."""
    return f"What you have will not keep until {day_name(min(late), today)}: freeze it" if late else ""
