"""What a week's cookings make the household buy, in whole packs, and what is left of it to go off."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mealplanner.diets.fitting import Floats
from mealplanner.weeks.solver.household import Household, StandingPot
from mealplanner.weeks.solver.menu import Menu
from mealplanner.weeks.solver.problem import Problem

PACK_SLACK = 0.029  # just under what the list makes do without, rather than buy another pack

_SLIGHT = 1e-4  # grams; sums that have been added to and taken from are never quite nought
_LOOSE = 1e-3  # as a pack
_HANDFUL = 100.0  # grams
_IDLE_PACK_KILOS = 0.012  # of waste that are as bad as the price of a usual pack lying unused
_SECOND_SHOP_COST = 0.08  # of a cooking with something that does not keep from the week's first day
_STOCK_GAIN = 1.5  # for using a food that is near its date; half of it for using any of it at all
_NEAR_DAYS = 3  # after the week's end


class Shopping(NamedTuple):
    things: int
    cost: float
    worth: float
    is_bought: Floats  # 1 or 0
    left: Floats  # grams of what is bought or in stock


class Basket:
    """Works on a vector of grams: those needed of each thing, then those needed before its stock's date."""

    def __init__(self, problem: Problem, household: Household, menu: Menu) -> None:
        things, own, style = household.things, menu.things, household.style
        self._menu, self._groceries, self._count = menu, household.cookery.groceries, len(own)
        self._first = household.shop_day.toordinal()
        self.pack, self.stock = np.maximum(things.pack[own], _LOOSE), things.stock[own]
        self._use_by, self._keeps = things.use_by[own], things.keeps[own]
        self.thing_cost = style.thing_cost

        # An unknown price is never nought: it counts as a dear one.
        known = things.price[own][~np.isnan(things.price[own])]
        self.price = np.nan_to_num(things.price[own], nan=np.quantile(known, 0.75) if len(known) else 0)
        usual_pack = np.median(self.price * np.maximum(self.pack, _HANDFUL)) if len(own) else 0
        idle_money = _IDLE_PACK_KILOS * self.price / (usual_pack or 1)
        self.waste_cost = style.waste_cost * (things.spoils[own] / 1000 + idle_money)
        last = max(day.date for day in problem.days).toordinal()
        is_near = (self.stock > 0) & (self._use_by >= self._first) & (self._use_by <= last + _NEAR_DAYS)
        soonness = 1 + 1 / (2 + np.maximum(self._use_by - self._first, 0))
        self.stock_gain = np.where(is_near & (style.waste_cost > 0), _STOCK_GAIN * soonness, 0)
        self.has_stock = bool(self.stock.any())
        self.size = self._count * (1 + self.has_stock)
        self._gain_per_gram = self.stock_gain / 2 / np.maximum(self.stock, _LOOSE)

    def add(self, grams: Floats, option: int, servings: float, date: int) -> None:
        self._add(grams, self._menu.grams[option] * servings, date)

    def of_standing(self, pots: Iterable[StandingPot]) -> Floats:
        grams = np.zeros(self.size)
        for pot in (pot for pot in pots if not pot.is_cooked and pot.day.toordinal() >= self._first):
            taken = self._groceries[[pot.dish]][:, self._menu.things].toarray()[0]
            self._add(grams, taken * pot.servings, pot.day.toordinal())
        return grams

    def _add(self, grams: Floats, taken: Floats, date: int) -> None:
        grams[: self._count] += taken
        if self.has_stock:
            grams[self._count :] += taken * (date <= self._use_by)

    def lateness(self, date: int) -> Floats:
        """For each option, of cooking it on this day."""
        shortest = np.where(self._menu.grams > 0, self._keeps, math.inf).min(axis=1, initial=math.inf)
        return np.asarray(_SECOND_SHOP_COST * (shortest < date - self._first))

    def in_date(self, date: int) -> Floats:
        return np.asarray(date <= self._use_by, dtype=float)

    def shop(self, grams: Floats) -> Shopping:
        short, worth, unused = grams[: self._count], 0.0, None
        if self.has_stock:
            used = np.minimum(grams[self._count :], self.stock)
            short, unused = short - used, self.stock - used
            worth = float(self._gain_per_gram @ used + self.stock_gain @ (used > _SLIGHT) / 2)
        is_bought = (short > _SLIGHT).astype(float)
        bought = np.maximum(np.ceil(short / self.pack - PACK_SLACK), is_bought) * self.pack
        left = np.maximum(bought - short, 0)
        things = int(is_bought.sum())
        worth -= self.waste_cost @ left + self.thing_cost * things
        return Shopping(
            things, bought @ self.price, worth, is_bought, left if unused is None else left + unused
        )
