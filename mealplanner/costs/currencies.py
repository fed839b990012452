"""The currencies that a kitchen can count in. Plain Python."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mealplanner.foods.shop.buying import ESTIMATES_CURRENCY

NO_CURRENCY = "XXX"  # ISO 4217 has this code for it


@dataclass(frozen=True)
class Currency:
    code: str
    name: str
    symbol: str
    # What groceries cost where it is used, for each pound that they cost in Britain. It is no exchange rate.
    per_pound: float
    decimals: int = 2
    zones: str = ""  # time zones, or their beginnings, with spaces between

    def format(self, amount: float) -> str:
        least = 10.0**-self.decimals
        if 0 < amount < least / 2:
            return f"under {self.format(least)}"
        space = "\N{NO-BREAK SPACE}" if self.symbol[-1].isalpha() else ""
        return f"{self.symbol}{space}{amount:,.{self.decimals}f}"


@cache
def currencies() -> dict[str, Currency]:
    stated = tomllib.loads(Path(__file__).with_name("currencies.toml").read_text("utf-8"))
    return {code: Currency(code, **facts) for code, facts in stated.items()}


@cache
def usual_currency(time_zone: str, us: bool) -> Currency:
    """That of the time zone, by the longest name that fits. Where it says nothing, the units decide."""
    fitting = {
        zone: currency
        for currency in currencies().values()
        for zone in currency.zones.split()
        if time_zone.startswith(zone)
    }
    return fitting[max(fitting, key=len)] if fitting else currencies()["USD" if us else ESTIMATES_CURRENCY]
