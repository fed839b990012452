"""What all the meals of one option add to a week: to its bounded sums, its worth and its shopping."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from mealplanner.diets.fitting import Floats
from mealplanner.weeks.solver.basket import Basket
from mealplanner.weeks.solver.bounds import Bounds
from mealplanner.weeks.solver.household import Household, StandingPot
from mealplanner.weeks.solver.menu import NOTHING, Menu
from mealplanner.weeks.solver.places import NEVER, lay_places, portions_of
from mealplanner.weeks.solver.potting import Pot, Sitting, pots_of, whole
from mealplanner.weeks.solver.problem import COOKED_MEALS, NO_DISH, Indexes, Problem
from mealplanner.weeks.solver.sides import ROW_INDEX

Portions = tuple[int, ...]  # for each person, a place in their `portions_of`
Helping = tuple[int, Portions]  # at a place

WASTED_COST = 0.7  # of a cooked serving that nobody will eat
CARRIED_COST = 0.06  # of one that keeps into next week
FROZEN_COST = 0.06  # of one that goes into the freezer

_THAWED_COST = 0.05
_THAW_GAIN = 0.65  # of a serving from the freezer, which outweighs having had the dish last week
_RESCUE_GAIN = 0.8  # of one that would go off
_LEFTOVER_NIGHT_GAIN = 2.0

_NEXT_LUNCH_GAIN = 0.08
_TWO_NIGHTS_COST = 0.1
_THIRD_DAY_COST = 0.12  # in a row
_REST_DAY_GAIN = 0.35  # of a meal that waits in the fridge for next week's days with no cooking
_COOKED_AGAIN_COST = 0.15  # of a lunch or dinner that the week has cooked before
_DINNER_AT_LUNCH_COST = 0.12  # of cooking it then, not of eating its leftovers
_OFF_HOURS_COST = 0.015  # of each minute on a day with no cooking, or past what a weekday's meal can spare
_SPARE_MINUTES = {"breakfast": 10, "lunch": 15, "dinner": 40, "snack": 15}


class Ledger:
    """A tally is a vector: the bounded sums, then worth, servings frozen, and the basket's grams."""

    def __init__(self, problem: Problem, household: Household, listed: Indexes) -> None:
        self.problem, self.household, self.style = problem, household, household.style
        self.menu = menu = Menu(problem, household, listed)
        self.bounds = bounds = Bounds(problem, household, menu)
        self.places = lay_places(problem, household, menu, bounds)
        self.portions = portions_of(household)
        self.basket = Basket(problem, household, menu)
        self.worth_at, self.frozen_at, self.grams_at = bounds.size, bounds.size + 1, bounds.size + 2
        self.sunday = problem.days[0].date.toordinal() + 6 - problem.days[0].date.weekday()

        lines = bounds.lines
        amounts = np.nan_to_num(menu.amounts[[ROW_INDEX[line.measure] for line in lines]])
        # By meal: lines × options, for one serving
        self.loads = {
            meal: amounts * np.array([line.meal in (None, meal) for line in lines])[:, None]
            for meal in {place.meal for place in self.places}
        }
        self.owners = np.array([line.person for line in lines], dtype=np.int64)
        starts = np.searchsorted(self.owners, range(len(self.portions) + 1)).tolist()
        self.lines_of = [slice(*ends) for ends in itertools.pairwise(starts)]  # by person
        self.portion_arrays = [np.array(sizes) for sizes in self.portions]
        self.no_portions = (0,) * len(self.portions)
        self.empty_worth = [float(place.worth[0][0, NOTHING]) for place in self.places]
        self.dishes, self.families = menu.dish.tolist(), menu.family.tolist()
        self.cooked_mains = [
            (at, (place.date, place.meal))
            for at, place in enumerate(self.places)
            if place.is_main and place.meal in COOKED_MEALS
        ]
        self.planned_mains = {
            (each.day.toordinal(), each.meal): (each.dish, int(problem.dishes.family[each.dish]))
            for each in problem.planned
            if each.is_main and each.meal in COOKED_MEALS and each.dish != NO_DISH
        }
        known = [*self.dishes, *(dish for dish, _ in self.planned_mains.values())]
        self.with_meat = {dish for dish in known if not problem.dishes.is_meat_free[dish]}
        self.put_by = {  # dinners with something to spare, and until when they keep unfrozen
            at: pot.fresh_until.toordinal()
            for at, option in enumerate(menu.options)
            if (pot := option.pot) and pot.spare >= 0.5 and problem.dishes.is_dinner[pot.dish]
        }
        self.table_size = (
            1 + max((place.slot.others for place in self.places), default=0) + len(household.guests)
        )
        self.kinds = np.array(
            [problem.dishes.of_kind(each.kind)[menu.dish] & menu.is_recipe for each in problem.frequencies]
        ).reshape(-1, len(menu))
        self.cooking_costs = np.array([self._cooking_costs(at) for at in range(len(self.places))])
        self.too_slow = [
            np.zeros(len(menu), bool)
            if day.dish_minutes is None
            else ~(menu.stated_minutes <= day.dish_minutes)
            for day in problem.days
        ]
        self._facts = list(
            zip(*(each.tolist() for each in (menu.keeps, menu.thaws, menu.batch, menu.minutes)), strict=True)
        )
        self._tallies: dict[tuple[int, tuple[Helping, ...], bool], Floats] = {}
        self._shares: dict[Portions, tuple[float, Floats]] = {}

    def opening_tally(self) -> Floats:
        """Of what is planned already."""
        tally, week, bounds = self._blank(), self.problem.in_week, self.bounds
        dishes = self.problem.dishes
        cooked = [pot for pot in self.household.pots if self.sunday - 6 <= pot.day.toordinal() <= self.sunday]
        cooked = [pot for pot in cooked if pot.dish != NO_DISH]
        recipes = [each for each in week if each.dish != NO_DISH and not dishes.is_food[each.dish]]
        tally[bounds.recipes] = len({each.dish for each in recipes})
        tally[bounds.dinners] = len({each.dish for each in recipes if each.meal == "dinner" and each.is_main})
        tally[bounds.minutes] = np.nansum(
            [dishes.minutes[pot.dish] for pot in cooked if not pot.is_housemates]
        )
        tally[self.frozen_at] = sum(pot.spare for pot in cooked if pot.usable_until > pot.fresh_until)
        tally[self.grams_at :] = self.basket.of_standing(cooked)
        return tally

    def tally(self, option: int, helpings: tuple[Helping, ...], stocks_up: bool) -> Floats:
        key = (option, helpings, stocks_up)
        if (known := self._tallies.get(key)) is None:
            known = self._tallies[key] = self._tally(option, helpings, stocks_up)
        return known

    def pots(self, option: int, helpings: Sequence[Helping], stocks_up: bool) -> list[Pot]:
        """With `stocks_up`, the last is made larger by a meal for another week."""
        places = [self.places[at] for at, _ in helpings]
        sittings = [
            Sitting(
                place.date, self.share(portions)[0] + place.slot.others, place.slot.at_least * place.is_main
            )
            for place, (_, portions) in zip(places, helpings, strict=True)
        ]
        keeps, thaws, batch, _ = self._facts[option]
        if standing := self.menu.options[option].pot:
            eaten = standing.servings - standing.spare + sum(each.servings for each in sittings)
            servings = standing.servings if eaten <= standing.servings + 1e-9 else whole(eaten, batch)
            return [Pot(standing.day.toordinal(), list(range(len(sittings))), eaten, servings)]
        pots = pots_of(sittings, keeps or -1, thaws, batch)
        if stocks_up and keeps and not any(each.at_least for each in sittings):
            pots[-1].servings = whole(pots[-1].eaten + sittings[-1].servings * (1 if batch else 2), batch)
        return pots

    def share(self, portions: Portions) -> tuple[float, Floats]:
        """The servings in all, and those that count towards each line."""
        if portions not in self._shares:
            sizes = np.array([own[index] for own, index in zip(self.portions, portions, strict=True)])
            self._shares[portions] = (float(sizes.sum()), sizes[self.owners])
        return self._shares[portions]

    def again_cost(self, times: int, is_meal: bool) -> float:
        """Of eating a recipe this many times in the week. `is_meal`: as a lunch or a dinner."""
        costs = self.style.again_costs if is_meal else self.style.small_again_costs
        return sum(costs[min(again, len(costs) - 1)] for again in range(times - 1))

    def _blank(self) -> Floats:
        return np.zeros(self.grams_at + self.basket.size)

    def _cooking_costs(self, at: int) -> Floats:
        place, minutes = self.places[at], self.menu.minutes
        weekday = self.problem.days[place.day].date.weekday()
        if rest_days := self.household.rest_days:
            off_hours = _OFF_HOURS_COST * minutes * (weekday in rest_days)
        else:
            off_hours = _OFF_HOURS_COST * np.maximum(minutes - _SPARE_MINUTES[place.meal], 0) * (weekday < 5)
        too_grand = (
            _DINNER_AT_LUNCH_COST * self.problem.dishes.is_dinner[self.menu.dish] * (place.meal == "lunch")
        )
        return np.asarray(
            self.style.minute_cost * minutes + off_hours + too_grand + self.basket.lateness(place.date)
        )

    def _tally(self, option: int, helpings: tuple[Helping, ...], stocks_up: bool) -> Floats:
        tally, bounds, menu = self._blank(), self.bounds, self.menu
        width, worth = len(bounds.lines), 0.0
        grid = tally[: bounds.grid_size].reshape(bounds.pace + 1, width)
        for at, portions in helpings:
            place = self.places[at]
            for own, index in zip(place.worth, portions, strict=True):
                worth += own[index, option]
            load = self.loads[place.meal][:, option] * self.share(portions)[1]
            grid[place.day] += load
            if place.in_week and bounds.has_weekly_lines:
                grid[bounds.week :] += load
        if menu.is_recipe[option]:
            worth += self._as_recipe(tally, option, helpings, stocks_up)
        elif not menu.is_trial[option]:
            worth += self._as_food(tally, option, helpings)
        tally[self.worth_at] = worth
        return tally

    def _as_food(self, tally: Floats, option: int, helpings: tuple[Helping, ...]) -> float:
        for at, portions in helpings:
            place = self.places[at]
            servings = self.share(portions)[0] + place.slot.others
            self.basket.add(tally[self.grams_at :], option, servings, place.date)
        twice_a_day = len(helpings) - len({self.places[at].day for at, _ in helpings})
        twice_a_meal = len(helpings) - len({self.places[at].main for at, _ in helpings})
        return NEVER * twice_a_meal - 0.15 * twice_a_day - 0.004 * len(helpings) ** 2

    def _as_recipe(self, tally: Floats, option: int, helpings: tuple[Helping, ...], stocks_up: bool) -> float:
        bounds, menu, days = self.bounds, self.menu, self.problem.days
        places = [self.places[at] for at, _ in helpings]
        if len({place.day for place in places}) < len(places):
            return NEVER
        pots, standing = self.pots(option, helpings, stocks_up), menu.options[option].pot
        is_meal = places[0].is_main and places[0].meal in COOKED_MEALS
        if standing:
            worth, cooked_at = self._from_standing(tally, option, standing, pots[0]), []
        else:
            cooked_at = [pot.sittings[0] for pot in pots]
            worth = sum(
                self._cooked(tally, option, helpings[pot.sittings[0]][0], pot, is_meal) for pot in pots
            )

        before, times = int(menu.times_before[option]), len(places)
        if not before:
            tally[bounds.recipes] = 1
            worth -= self.style.recipe_cost + menu.sameness_to_planned[option]
        if is_meal:
            worth -= _COOKED_AGAIN_COST * (len(pots) - 1)
            was_dinner, last = bool(menu.was_dinner[option]), None
            for index, place in enumerate(places):
                is_leftover, follows = (
                    index not in cooked_at,
                    last is not None and last.date == place.date - 1,
                )
                follows_dinner = follows and last is not None and last.meal == "dinner"
                if place.meal == "lunch":
                    worth += _NEXT_LUNCH_GAIN * (follows_dinner and is_leftover)
                elif is_leftover and days[place.day].wants_leftovers:
                    follows_dinner |= standing is not None and standing.day.toordinal() == place.date - 1
                    worth += _LEFTOVER_NIGHT_GAIN * (1 if follows_dinner else 0.7)
                    times = len(places) - 1  # only one such night is not held against the dish
                elif place.in_week:
                    tally[bounds.dinners_again] += was_dinner and not place.slot.tie
                    worth -= _TWO_NIGHTS_COST * follows_dinner
                was_dinner |= place.meal == "dinner"
                last = place
            worth -= _THIRD_DAY_COST * sum(
                b.date - a.date == 2 for a, b in zip(places, places[2:], strict=False)
            )
            tally[bounds.dinners] = was_dinner and not menu.was_dinner[option]
            if bounds.frequencies:
                tally[bounds.frequencies] = self.kinds[:, option] * sum(place.in_week for place in places)
        if not places[0].slot.tie:
            worth -= self.again_cost(before + times, is_meal) - self.again_cost(before, is_meal)
        return worth

    def _cooked(self, tally: Floats, option: int, at: int, pot: Pot, is_meal: bool) -> float:
        place, bounds = self.places[at], self.bounds
        keeps, _, _, minutes = self._facts[option]
        tally[bounds.minutes] += minutes
        tally[bounds.day_minutes[place.day]] += minutes
        tally[bounds.too_slow[place.day]] += self.too_slow[place.day][option]
        self.basket.add(tally[self.grams_at :], option, pot.servings, pot.date)
        worth = -self.cooking_costs[at, option] - _THAWED_COST * pot.thawed
        if (spare := pot.servings - pot.eaten) > 1e-9:
            days_left = pot.date + keeps - self.sunday
            if is_meal and days_left > 0:
                waiting = sum(weekday in self.household.rest_days for weekday in range(min(days_left, 2)))
                worth += _REST_DAY_GAIN * min(spare / (1 + place.slot.others), waiting)
            if self.menu.freezes[option] and spare >= 0.5:
                tally[self.frozen_at] += spare * (
                    is_meal and spare >= 1 and self.problem.dishes.is_dinner[self.dishes[option]]
                )
                worth -= FROZEN_COST * spare
            else:
                carried = min(spare, max(days_left, 0) * (1 + place.slot.others)) if spare >= 0.5 else 0
                worth -= CARRIED_COST * carried + WASTED_COST * (spare - carried) / (
                    1 + place.slot.others / 2
                )
        return float(worth)

    def _from_standing(self, tally: Floats, option: int, standing: StandingPot, pot: Pot) -> float:
        grown = pot.servings - standing.servings
        if grown > 0:
            if not standing.may_grow:
                return NEVER
            self.basket.add(tally[self.grams_at :], option, grown, pot.date)
        is_frozen = standing.usable_until > standing.fresh_until
        used = standing.spare - (pot.servings - pot.eaten)
        if used > 0:
            return (_THAW_GAIN if is_frozen else _RESCUE_GAIN) * math.sqrt(used / self.table_size)
        return (FROZEN_COST if self.menu.freezes[option] else WASTED_COST) * used
