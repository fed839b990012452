"""What the search can put into a meal: a dish to cook, a pot that is there already, or a dish on trial."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mealplanner.diets.fitting import Floats
from mealplanner.recipes.dishes import KIND_OF, stem
from mealplanner.recipes.words import fold, words_in
from mealplanner.weeks.solver.household import Household, StandingPot
from mealplanner.weeks.solver.problem import NO_DISH, NO_FAMILY, Indexes, Problem
from mealplanner.weeks.solver.shortlist import likely_minutes

NOTHING = 0  # the first option, for a place that stays empty
QUICK_MINUTES = 15  # up to this, making it again is less bother than freezing it

_LEAST_GRAMS = 0.01  # of a thing with no weight, so that it is still bought
_SHARED_WORD_COST = 0.13
_NEAR_TWINS_COST = 0.3
_EVERYWHERE = 0.2  # a word in more of the titles than this tells no dishes apart


@dataclass(frozen=True)
class Option:
    dish: int
    pot: StandingPot | None = None
    is_trial: bool = False


class Menu:
    """Each array has one place per option along its last axis."""

    def __init__(self, problem: Problem, household: Household, listed: Indexes) -> None:
        dishes, cookery = problem.dishes, household.cookery
        self.options = _options(problem, household, listed)
        self.dish = at = np.array([max(option.dish, 0) for option in self.options])
        self.is_standing = np.array([option.pot is not None for option in self.options])
        self.is_trial = np.array([option.is_trial for option in self.options])
        self.is_something = np.arange(len(at)) != NOTHING
        self.is_new = self.is_something & ~self.is_standing & ~self.is_trial
        self.is_food = dishes.is_food[at] & self.is_something
        self.is_recipe = self.is_something & ~self.is_food & ~self.is_trial

        self.amounts = np.where(self.is_something, dishes.amounts[:, at], 0)
        self.stated_minutes = np.where(self.is_new, dishes.minutes[at], 0)
        self.minutes = np.where(self.is_new, likely_minutes(dishes)[at], 0)
        self.keeps = np.where(self.is_recipe, cookery.keeps[at], 0)
        self.freezes = cookery.freezes[at] & (self.keeps > 0)
        self.thaws = self.freezes & ~(self.stated_minutes <= QUICK_MINUTES)
        self.batch = np.where(self.is_recipe, cookery.batch[at], 0)
        self.family = np.where(self.is_recipe, dishes.family[at], NO_FAMILY)
        self.wants_side = np.where(self.is_recipe, cookery.wants_side[at], 0)

        week = problem.in_week
        times = Counter(serving.dish for serving in week)
        self.times_before = np.array([times[dish] for dish in at.tolist()]) * self.is_recipe
        dinners = [serving.dish for serving in week if serving.meal == "dinner" and serving.is_main]
        self.was_dinner = np.isin(at, dinners) & self.is_recipe

        cooked = [pot.dish for pot in household.pots if pot.dish != NO_DISH]
        self.things = np.unique(cookery.groceries[np.append(at, cooked).astype(int)].indices)
        grams = cookery.groceries[at][:, self.things].toarray()
        self.grams = np.where(grams > 0, np.maximum(grams, _LEAST_GRAMS), 0)  # options × things
        self.grams[~self.is_something | self.is_trial] = 0

        planned = [dish for dish in times if dish != NO_DISH and not dishes.is_food[dish]]
        among = np.append(at, planned).astype(np.int64)
        sameness = _sameness(cookery.titles[among].tolist(), among)[: len(at)] * self.is_recipe[:, None]
        self.sameness = sameness[:, : len(at)] * self.is_recipe  # options × options
        self.sameness_to_planned = sameness[:, len(at) :].sum(axis=1) * (self.times_before == 0)
        columns = {side: column for column, side in enumerate(cookery.sides.tolist())}
        self.pairing = {
            option: np.where(self.is_recipe, cookery.pairing[at, columns[dish]], 1)
            for option, dish in enumerate(at.tolist())
            if dish in columns and self.is_something[option] and not self.is_trial[option]
        }

    def __len__(self) -> int:
        return len(self.options)


def _sameness(titles: Sequence[str], dishes: Indexes) -> Floats:
    """The cost of having each two dishes in one week, by the words that their titles share."""
    words = [{stem(word) for word in words_in(fold(title)) if len(word) > 3} - {"with"} for title in titles]
    columns = {word: column for column, word in enumerate(set().union(*words))}
    has = np.zeros((len(words), len(columns)), dtype=np.float32)
    for row, own in zip(has, words, strict=True):
        row[[columns[word] for word in own]] = 1
    has *= has.mean(axis=0) <= _EVERYWHERE
    shared, counts = has @ has.T, has.sum(axis=1)
    are_twins = (shared >= 2) & (2 * shared > np.minimum.outer(counts, counts))
    names = has[:, [KIND_OF.get((word,)) == "dinner" for word in columns]]  # such as curry or lasagne
    costs = _SHARED_WORD_COST * np.minimum(shared, 3) + _NEAR_TWINS_COST * (are_twins | (names @ names.T > 0))
    return np.asarray(costs * (dishes[:, None] != dishes), dtype=float)


def _options(problem: Problem, household: Household, listed: Indexes) -> list[Option]:
    slots = [slot for day in problem.days for slot in day.slots]
    first = min(day.date for day in problem.days)
    pots: dict[int, StandingPot] = {}
    for pot in sorted(household.pots, key=lambda pot: pot.day):
        is_in_date = pot.usable_until >= first and pot.usable_until > pot.day
        if pot.dish != NO_DISH and is_in_date and (pot.spare >= 0.5 or pot.may_grow):
            pots.setdefault(pot.dish, pot)

    def allowed(on_trial: bool) -> list[int]:
        masks = [(slot.mains | slot.extras)[listed] for slot in slots if slot.is_trial == on_trial]
        return listed[np.any(masks, axis=0)].tolist() if masks else []

    # What is in the freezer is not cooked again beside it.
    spare = {dish for dish, pot in pots.items() if problem.dishes.is_dinner[dish] and pot.spare >= 0.5}
    return [
        Option(NO_DISH),
        *(Option(dish) for dish in allowed(False) if dish not in spare),
        *(Option(dish, pot) for dish, pot in pots.items()),
        *(Option(dish, is_trial=True) for dish in allowed(True)),
    ]
