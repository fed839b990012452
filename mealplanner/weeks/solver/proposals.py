"""Promising steps, found by weighing all options at once. Roughly: `Draft` has the last word."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mealplanner.diets.fitting import Floats, Mask
from mealplanner.weeks.solver.basket import PACK_SLACK
from mealplanner.weeks.solver.draft import (
    DISHES_WITH_MEAT,
    FREEZER_HABIT_GAIN,
    MEAT_GAIN,
    MISMATCH_COST,
    SIDE_GAIN,
    Draft,
    Step,
)
from mealplanner.weeks.solver.ledger import FROZEN_COST, WASTED_COST, Ledger
from mealplanner.weeks.solver.menu import NOTHING
from mealplanner.weeks.solver.places import NEVER
from mealplanner.weeks.solver.problem import COOKED_MEALS, Indexes

_THINGS_WEIGHED = 12  # of each option


class _Pattern(NamedTuple):
    """What each option would come to in some places, whatever its portions."""

    cookings: Floats
    costs: Floats
    minutes: Floats
    by_day: list[tuple[int, Mask]]  # whether it is cooked that day


class Pool:
    """The options of places that can share a dish. Arrays have the options along their last axis."""

    def __init__(self, ledger: Ledger, places: Sequence[int]) -> None:
        menu, self.ledger = ledger.menu, ledger
        allowed = np.any([ledger.places[at].allowed for at in places], axis=0)
        allowed[NOTHING] = True
        self.options = own = np.flatnonzero(allowed)
        self.index = {option: index for index, option in enumerate(own.tolist())}
        self.worth = {
            at: [each[:, own].astype(np.float32) for each in ledger.places[at].worth] for at in places
        }
        # By meal and person: portions × lines × options
        self.loads = {
            meal: [
                (sizes[:, None, None] * ledger.loads[meal][lines][:, own]).astype(np.float32, order="C")
                for sizes, lines in zip(ledger.portion_arrays, ledger.lines_of, strict=True)
            ]
            for meal in {ledger.places[at].meal for at in places}
        }
        self.batch = np.maximum(menu.batch[own], 1e-3)
        self.spare_cost = np.where(menu.freezes[own], FROZEN_COST / 2, WASTED_COST * 0.8) * menu.is_new[own]
        self.is_recipe = menu.is_recipe[own] & (menu.times_before[own] == 0)
        self.is_bought = menu.is_new[own]

        self.things = np.argsort(-menu.grams[own], axis=1, kind="stable")[:, :_THINGS_WEIGHED]
        self.grams = np.take_along_axis(menu.grams[own], self.things, axis=1) * self.is_bought[:, None]
        basket = ledger.basket
        self.pack, self.waste_cost = basket.pack[self.things], basket.waste_cost[self.things]
        self.price = basket.price[self.things]
        ones = np.ones(len(menu))
        self.pairing = np.array([menu.pairing.get(option, ones) for option in own.tolist()])
        self.is_side = np.array([option in menu.pairing for option in own.tolist()])
        self.sameness = menu.sameness[:, own]
        self.has_meat = ~ledger.problem.dishes.is_meat_free[menu.dish[own]] & menu.is_recipe[own]
        self.fresh_until = np.array([ledger.put_by.get(option, math.inf) for option in own.tolist()])
        self._patterns: dict[tuple[int, ...], _Pattern] = {}

    def pattern(self, places: tuple[int, ...]) -> _Pattern:
        if places not in self._patterns:
            ledger, menu, own = self.ledger, self.ledger.menu, self.options
            lasts = np.where(menu.thaws[own], math.inf, menu.keeps[own])
            cooked_on, costs, by_day = np.full(len(own), -math.inf), np.zeros(len(own)), []
            for at in places:
                place = ledger.places[at]
                cooks = (place.date - cooked_on > lasts) | (at == places[0])
                cooked_on = np.where(cooks, place.date, cooked_on)
                costs += cooks * ledger.cooking_costs[at, own]
                if ledger.problem.days[place.day].wants_leftovers and place.meal == "dinner":
                    costs += cooks * self.is_bought
                by_day.append((place.day, cooks))
            cookings = np.sum([cooks for _, cooks in by_day], axis=0)
            first = ledger.places[places[0]]
            if not first.slot.tie:
                again = ledger.again_cost(len(places), first.is_main and first.meal in COOKED_MEALS)
                costs += again * menu.is_recipe[own]
            costs += ledger.style.recipe_cost * self.is_recipe - 0.6 * menu.is_standing[own]
            costs += menu.sameness_to_planned[own]
            self._patterns[places] = _Pattern(cookings, costs, cookings * menu.minutes[own], by_day)
        return self._patterns[places]


class Proposer:
    def __init__(self, ledger: Ledger, chance: np.random.Generator) -> None:
        self.ledger, self._chance = ledger, chance
        groups: dict[tuple[str, bool, bool], list[int]] = {}
        for at, place in enumerate(ledger.places):
            meal = "dinner" if place.meal in COOKED_MEALS else place.meal
            groups.setdefault((meal, place.is_main, place.slot.is_trial), []).append(at)
        self.pools = {
            at: pool for places in groups.values() for pool in [Pool(ledger, places)] for at in places
        }
        self.mates = {at: places for places in groups.values() for at in places}
        bounds = ledger.bounds
        self._shape = (bounds.pace + 1, len(bounds.lines))
        self._ends = np.stack([self._grid(bounds.low), self._grid(bounds.high)], axis=1)
        self.set_prices(np.zeros(bounds.size))

    def set_prices(self, prices: Floats) -> None:
        """Of missing each bound by its whole scale."""
        self._prices = prices / self.ledger.bounds.scale
        self._line_prices = self._grid(self._prices).astype(np.float32)

    def _grid(self, vector: Floats) -> Floats:
        return vector[: self.ledger.bounds.grid_size].reshape(self._shape)

    def _misfit(self, loads: Floats, sums: Floats, period: int, lines: slice) -> Floats:
        """The price of adding these loads, whose second axis from the end is the lines."""
        low, high = (self._ends[period, :, lines] - sums[period, lines]).astype(np.float32)[:, :, None]
        outside = np.maximum(low - loads, loads - high)
        return np.asarray(self._line_prices[period, lines] @ np.maximum(outside, 0, out=outside))

    def dish_for(
        self, rest: Draft, places: tuple[int, ...], heat: float, *, joining: bool
    ) -> list[Step] | None:
        """One option for these places, which `rest` has empty. With `joining`, one that it has elsewhere."""
        ledger, pool = self.ledger, self.pools[places[0]]
        sums, everyone = self._grid(rest.tally), np.arange(len(pool.options))
        # A tilt towards larger or smaller portions lets the pot's total vary.
        tilt = self._chance.normal(0, 0.12) if len(places) > 1 else 0.0
        worth, servings, chosen = np.zeros(len(everyone)), np.zeros(len(everyone)), []
        weekly = np.zeros((self._shape[1], len(everyone))) if ledger.bounds.has_weekly_lines else None
        for at in places:
            place, sizes = ledger.places[at], []
            for person, lines in enumerate(ledger.lines_of):
                loads, portions = pool.loads[place.meal][person], ledger.portion_arrays[person]
                own = pool.worth[at][person] - self._misfit(loads, sums, place.day, lines)
                best = (own + tilt * portions[:, None]).argmax(axis=0)
                worth += own[best, everyone]
                servings += portions[best]
                sizes.append(best)
                if weekly is not None:
                    weekly[lines] += loads[best, :, everyone].T
            servings += place.slot.others
            chosen.append(sizes)
            if not place.is_main and place.meal in COOKED_MEALS:
                main = rest.filling[place.main][0]
                fit = pool.pairing[:, main]
                worth += pool.is_side * (
                    SIDE_GAIN * ledger.menu.wants_side[main] * fit - MISMATCH_COST * (1 - fit)
                )
        if weekly is not None:
            worth -= self._misfit(weekly, sums, ledger.bounds.week, slice(None))

        in_use = [pool.index[option] for option in rest.helpings if option in pool.index]
        if joining:
            among = np.array(in_use, dtype=np.int64)
            worth, heat = worth[among], heat + 0.1
        else:
            among = everyone
            worth -= self._work(
                rest, pool, places, np.maximum(servings, ledger.places[places[0]].slot.at_least)
            )
            worth -= pool.sameness.take(list(rest.helpings), axis=0).sum(axis=0)
            if ledger.places[places[0]].meal in COOKED_MEALS:
                if ledger.put_by and not rest.eats_from_freezer:
                    worth += FREEZER_HABIT_GAIN * (pool.fresh_until < ledger.places[places[-1]].date)
                worth += MEAT_GAIN * pool.has_meat * (pool.has_meat[in_use].sum() < DISHES_WITH_MEAT)
            worth[[index for index in in_use if not ledger.menu.is_food[pool.options[index]]]] = NEVER
        if not len(among):
            return None
        pick = int((worth + self._chance.gumbel(0, heat, len(among))).argmax())
        if worth[pick] < NEVER / 2:
            return None
        index = among[pick]
        option = int(pool.options[index])
        return [
            (at, option, tuple(int(best[index]) for best in sizes))
            for at, sizes in zip(places, chosen, strict=True)
        ]

    def _work(self, rest: Draft, pool: Pool, places: tuple[int, ...], servings: Floats) -> Floats:
        """The cost of cooking each option afresh for these places, and of shopping for it."""
        ledger, bounds, pattern = self.ledger, self.ledger.bounds, pool.pattern(places)
        step = pool.batch * pattern.cookings
        made = np.ceil(servings / step - 1e-9) * step
        costs = pattern.costs + pool.spare_cost * (made - servings)

        shopping, basket = rest.shopping, ledger.basket
        taken = pool.grams * made[:, None]
        bought = np.ceil(np.maximum(taken * (1 - PACK_SLACK) - shopping.left[pool.things], 0) / pool.pack)
        bought *= pool.pack
        things = (np.sign(bought) > shopping.is_bought[pool.things]).sum(axis=1)
        costs += basket.thing_cost * things + np.einsum("ij,ij->i", pool.waste_cost, bought - taken)
        if basket.has_stock:
            waiting = (
                basket.stock_gain
                * basket.in_date(ledger.places[places[0]].date)
                * (shopping.left >= basket.stock)
            )
            costs -= 0.7 * np.einsum("ij,ij->i", waiting[pool.things], np.sign(taken))

        added: list[tuple[int, Floats | Mask]] = [(bounds.minutes, pattern.minutes), (bounds.things, things)]
        added.append((bounds.recipes, pool.is_recipe))
        if ledger.household.budget is not None:
            added.append((bounds.cost, np.einsum("ij,ij->i", pool.price, bought)))
        first = ledger.places[places[0]]
        if first.is_main and first.meal in COOKED_MEALS:
            added += zip(bounds.frequencies, ledger.kinds[:, pool.options] * len(places), strict=True)
        for day, cooks in pattern.by_day:
            if ledger.problem.days[day].dish_minutes is not None:
                added.append((bounds.too_slow[day], cooks & ledger.too_slow[day][pool.options]))
            if ledger.problem.days[day].day_minutes is not None:
                added.append((bounds.day_minutes[day], cooks * ledger.menu.minutes[pool.options]))
        sums = rest.sums
        for at, amounts in added:
            if bounds.high[at] < math.inf:
                costs += self._prices[at] * np.maximum(amounts + (sums[at] - bounds.high[at]), 0)
            if bounds.low[at] > sums[at]:
                costs += self._prices[at] * np.maximum(bounds.low[at] - sums[at] - amounts, 0)
        return np.asarray(costs)

    def portions_for(
        self, draft: Draft, places: Sequence[int], extra: int | None, person: int, heat: float
    ) -> list[Step]:
        """New portions for one person in some places of one day, together with any food for `extra`."""
        ledger, lines = self.ledger, self.ledger.lines_of[person]
        day = ledger.places[places[0]].day
        loads, worth = np.zeros((lines.stop - lines.start, 1)), np.zeros(1)
        parts = [self._resizing(draft, at, person) for at in places]
        foods: Indexes = np.empty(0, dtype=np.int64)
        if extra is not None:
            foods, *part = self._foods(draft, extra)
            parts.append((part[0], part[1]))
        for own_loads, own_worth in parts:
            loads = (loads[:, :, None] + own_loads[:, None, :]).reshape(
                len(loads), len(worth) * len(own_worth)
            )
            worth = (worth[:, None] + own_worth).ravel()
        worth -= self._misfit(loads, self._grid(draft.tally), day, lines)
        pick = (worth + self._chance.gumbel(0, heat, len(worth))).argmax()
        picks = [int(each) for each in np.unravel_index(pick, [len(part[1]) for part in parts])]
        steps = []
        for at, size in zip(places, picks, strict=False):
            option, portions = draft.filling[at]
            steps.append((at, option, (*portions[:person], size, *portions[person + 1 :])))
        if extra is not None:
            size, index = divmod(int(foods[picks[-1]]), len(self.pools[extra].options))
            steps.append((extra, int(self.pools[extra].options[index]), (size, *ledger.no_portions[1:])))
        return steps

    def _resizing(self, draft: Draft, at: int, person: int) -> tuple[Floats, Floats]:
        """For each portion: the change in the lines, and the worth."""
        ledger, pool, (option, portions) = self.ledger, self.pools[at], draft.filling[at]
        index, now = pool.index[option], portions[person]
        loads = pool.loads[ledger.places[at].meal][person][:, :, index]
        worth = pool.worth[at][person][:, index]
        if batch := ledger.menu.batch[option]:
            eaten = sum(
                ledger.share(own)[0] + ledger.places[where].slot.others
                for where, own in draft.helpings[option]
            )
            sizes = ledger.portion_arrays[person]
            worth = worth - pool.spare_cost[index] * ((sizes[now] - eaten - sizes) % batch)
        return (loads - loads[now]).T, np.asarray(worth, dtype=float)

    def _foods(self, draft: Draft, at: int) -> tuple[Indexes, Floats, Floats]:
        """The planner's portions of plain foods for a place, as flat indexes, with their loads and worth."""
        pool, (option, portions) = self.pools[at], draft.filling[at]
        loads, worth = pool.loads[self.ledger.places[at].meal][0], pool.worth[at][0]
        is_plain = self.ledger.menu.is_food[pool.options] & (worth > NEVER / 2)
        is_plain[0, NOTHING] = True
        sizes, indexes = np.nonzero(is_plain)
        is_new = [each not in draft.helpings and each != NOTHING for each in pool.options[indexes].tolist()]
        bounds = self.ledger.bounds
        at_limit = draft.sums[bounds.things] >= bounds.high[bounds.things]
        novelty = (0.1 + at_limit * self._prices[bounds.things]) * np.array(is_new)
        change = loads[sizes, :, indexes] - loads[portions[0], :, pool.index[option]]
        return sizes * len(pool.options) + indexes, change.T, worth[sizes, indexes] - novelty
