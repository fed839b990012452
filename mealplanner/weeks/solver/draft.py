"""One way of filling every place, and all that is good and bad about it."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from mealplanner.diets.compliance import TOLERANCE
from mealplanner.diets.fitting import Floats
from mealplanner.weeks.solver.basket import Shopping
from mealplanner.weeks.solver.choices import NEXT_NIGHT_COST
from mealplanner.weeks.solver.ledger import Helping, Ledger, Portions
from mealplanner.weeks.solver.menu import NOTHING
from mealplanner.weeks.solver.places import NEVER
from mealplanner.weeks.solver.problem import NO_FAMILY, Cooking, Serving

Step = tuple[int, int, Portions]  # a place, and what it gets

SIDE_GAIN = 0.8  # of just the right side beside a dish that is bare without one
MISMATCH_COST = 0.25
# Beans keep longer than meat or fish and leave less in the pack, so without this everyone would live on them.
MEAT_GAIN = 0.4
DISHES_WITH_MEAT = 3
FREEZER_HABIT_GAIN = 1.0  # of putting any meal by, and of eating any that was

_PUT_BY_GAIN = 0.25  # of a meal in the freezer, up to what the style wants
_CLASH_COST = 5.0  # of a side that never goes with its dish
_SAME_KIND_COST = 0.12  # of two dishes with one main ingredient on one day
_DISHES_OF_A_KIND = 2
_ANOTHER_OF_A_KIND_COST = 0.15


class Draft:
    """Never changed: `after` makes another."""

    def __init__(
        self,
        ledger: Ledger,
        filling: list[tuple[int, Portions]],
        helpings: dict[int, tuple[Helping, ...]],
        stocking_up: frozenset[int],
        tally: Floats,
    ) -> None:
        self.ledger = ledger
        self.filling = filling  # by place
        self.helpings = helpings  # by option
        self.stocking_up = stocking_up  # options of which a meal more is made
        self.tally = tally

    @classmethod
    def empty(cls, ledger: Ledger) -> "Draft":
        tally = ledger.opening_tally()
        tally[ledger.worth_at] = sum(ledger.empty_worth)
        return cls(ledger, [(NOTHING, ledger.no_portions)] * len(ledger.places), {}, frozenset(), tally)

    def after(self, steps: Iterable[Step], toggled: int | None = None) -> "Draft":
        """`toggled` starts or stops being stocked up on."""
        ledger, filling, tally = self.ledger, self.filling.copy(), self.tally.copy()
        touched: dict[int, dict[int, Portions]] = (
            {} if toggled is None else {toggled: dict(self.helpings[toggled])}
        )
        for at, option, portions in steps:
            old = filling[at][0]
            filling[at] = (option, portions) if option != NOTHING else (NOTHING, ledger.no_portions)
            for each in (old, option):
                if each != NOTHING and each not in touched:
                    touched[each] = dict(self.helpings.get(each, ()))
            if old != NOTHING:
                del touched[old][at]
            if option != NOTHING:
                touched[option][at] = portions
            if (old == NOTHING) != (option == NOTHING):
                tally[ledger.worth_at] += ledger.empty_worth[at] * (1 if option == NOTHING else -1)
        helpings = self.helpings.copy()
        stocking_up = self.stocking_up if toggled is None else self.stocking_up ^ {toggled}
        for option, own in touched.items():
            if option in helpings:
                tally -= ledger.tally(option, helpings.pop(option), option in self.stocking_up)
            if own:
                helpings[option] = tuple(sorted(own.items()))
                tally += ledger.tally(option, helpings[option], option in stocking_up)
            elif option in stocking_up:
                stocking_up -= {option}
        return Draft(ledger, filling, helpings, stocking_up, tally)

    @cached_property
    def shopping(self) -> Shopping:
        return self.ledger.basket.shop(self.tally[self.ledger.grams_at :])

    @cached_property
    def sums(self) -> Floats:
        bounds = self.ledger.bounds
        sums = self.tally[: bounds.size]
        sums[bounds.things], sums[bounds.cost] = self.shopping.things, self.shopping.cost
        return sums

    @cached_property
    def misses(self) -> Floats:
        """Of each bound, in parts of its scale."""
        bounds = self.ledger.bounds
        outside = np.maximum(bounds.low - self.sums, self.sums - bounds.high)
        return np.asarray(np.where(outside > TOLERANCE / 2, outside, 0) / bounds.scale)

    @cached_property
    def worth(self) -> float:
        ledger = self.ledger
        put_by = min(self.tally[ledger.frozen_at] / ledger.table_size, ledger.style.frozen_meals)
        together = self._worth_of_sides() + self._variety() + _PUT_BY_GAIN * put_by
        together += FREEZER_HABIT_GAIN * ((put_by > 0.99) + self.eats_from_freezer)
        return float(self.tally[ledger.worth_at] + self.shopping.worth + together)

    @property
    def eats_from_freezer(self) -> bool:
        """What was cooked before, and is past its time in the fridge."""
        places = self.ledger.places
        return any(
            places[self.helpings[option][-1][0]].date > fresh_until
            for option, fresh_until in self.ledger.put_by.items()
            if option in self.helpings
        )

    def _worth_of_sides(self) -> float:
        """Beside their main dishes."""
        ledger, menu, worth, sided = self.ledger, self.ledger.menu, 0.0, set()
        for option, helpings in self.helpings.items():
            if (pairing := menu.pairing.get(option)) is not None:
                for at, _ in helpings:
                    meal = ledger.places[at].main
                    main = self.filling[meal][0]
                    fit = pairing[main] / (2 if meal in sided else 1)
                    worth += SIDE_GAIN * fit * menu.wants_side[main] - MISMATCH_COST * (1 - fit)
                    worth -= _CLASH_COST * (not fit)
                    sided.add(meal)
        return worth

    def _variety(self) -> float:
        """Of titles and of main ingredients, across the week."""
        ledger, eaten, in_use = self.ledger, dict(self.ledger.planned_mains), list(self.helpings)
        worth = -float(ledger.menu.sameness.take(in_use, axis=0).take(in_use, axis=1).sum()) / 2
        for at, key in ledger.cooked_mains:
            option = self.filling[at][0]
            eaten[key] = (ledger.dishes[option], ledger.families[option])
        for (date, meal), (dish, family) in eaten.items():
            if meal == "dinner" and family != NO_FAMILY:
                for key, cost in (((date, "lunch"), _SAME_KIND_COST), ((date - 1, meal), NEXT_NIGHT_COST)):
                    other = eaten.get(key)
                    if other and other[1] == family and other[0] != dish:
                        worth -= cost
        mains = set(eaten.values())
        worth += MEAT_GAIN * min(sum(dish in ledger.with_meat for dish, _ in mains), DISHES_WITH_MEAT)
        kinds = Counter(family for _, family in mains if family != NO_FAMILY)
        return worth - _ANOTHER_OF_A_KIND_COST * sum(max(n - _DISHES_OF_A_KIND, 0) for n in kinds.values())

    @property
    def is_possible(self) -> bool:
        """Whatever bounds it misses, nothing is where it may not be."""
        return self.worth > NEVER / 2

    def servings(self) -> list[Serving]:
        found = (each for option in self.helpings for each in self._servings_of(option))
        return [serving for _, serving in sorted(found, key=lambda each: each[0])]

    def _servings_of(self, option: int) -> Iterator[tuple[int, Serving]]:
        ledger, helpings = self.ledger, self.helpings[option]
        dish, standing = ledger.dishes[option], ledger.menu.options[option].pot
        guests = [None, *(guest.id for guest in ledger.household.guests)]
        for pot in ledger.pots(option, helpings, option in self.stocking_up):
            cooking = Cooking(pot.servings, pot.servings - pot.eaten, standing.id if standing else None)
            for index in pot.sittings:
                at, portions = helpings[index]
                place = ledger.places[at]
                for guest, sizes, size in zip(guests, ledger.portions, portions, strict=True):
                    if portion := sizes[size]:
                        amounts = ledger.menu.amounts[:, option] * portion
                        date, is_leftover = dt.date.fromordinal(place.date), place.date > pot.date
                        yield (
                            at,
                            Serving(
                                date,
                                place.meal,
                                dish,
                                portion,
                                amounts,
                                place.is_main,
                                is_leftover,
                                guest,
                                cooking,
                            ),
                        )
