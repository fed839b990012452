"""What some days' cookings use up of the stock that is soon due."""

import datetime as dt

from mealplanner.diets.wording import listed
from mealplanner.shopping.holdings import name_of
from mealplanner.shopping.reading import Shopping
from mealplanner.shopping.words import by_when

_SOON_AFTER = dt.timedelta(days=7)
_NAMED = 4


def uses_up(shopping: Shopping) -> str:
    """“Uses up your salmon (by Tuesday) and leeks”, or nothing. Not what was bought for these days."""
    stock, due = shopping.stock, []
    for key, shortfall in shopping.shortfalls.items():
        takings = [taking for taken in shortfall.from_stock.values() for taking in taken]
        dates = [day for taking in takings if (day := taking.label.use_by) and day >= stock.today]
        if dates and min(dates) <= shopping.span.last + _SOON_AFTER:
            due.append((min(dates), name_of(stock.foods[key], stock.user, sum(t.amount for t in takings))))
    if not due:
        return ""
    (day, first), *others = sorted(due)
    names = [f"{first} ({by_when(day, stock.today)})", *(name for _, name in others)]
    if len(names) > _NAMED + 1:
        names[_NAMED:] = [f"{len(names) - _NAMED} more things"]
    return f"Uses up your {listed(names)}"
