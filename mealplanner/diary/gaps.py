"""The recipes that give most of a measure, out of those that a person may eat at a meal."""

from dataclasses import dataclass, field

import numpy as np

from mealplanner.diets.eligibility import too_demanding
from mealplanner.diets.reference_intakes import ReferenceIntakes
from mealplanner.diets.rules import Rule
from mealplanner.measures import MEASURE_INDEX
from mealplanner.panel.candidates import Candidates
from mealplanner.panel.ruled_amounts import amount_with_doubt
from mealplanner.plans.days import Day
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import summaries


@dataclass(frozen=True)
class Source:
    recipe: Recipe  # with `SUMMARY_FIELDS` loaded
    servings: float
    amount: str
    kcal: float | None
    share: float | None  # of the minimum
    caution: str


@dataclass(frozen=True)
class Sources:
    items: list[Source] = field(default_factory=list)
    minimum: Rule | None = None
    hidden_for_allergens: int = 0
    warning: str = ""
    is_limited: bool = False  # the person has only a maximum on the measure, and is led to no more of it


def recipes_for_gap(day: Day, meal: str, measure: str, reference: ReferenceIntakes | None, k: int) -> Sources:
    """Each at the portion that the panel would offer. What needs a caution comes last."""
    rules = (*day.diet.rules, *(reference.rules if reference else ()))
    minimums = [rule for rule in rules if rule.measure == measure and rule.min]
    if not minimums and any(rule.measure == measure and rule.max is not None for rule in rules):
        return Sources(is_limited=True)
    minimum = next((rule for rule in minimums if rule.meal in (None, meal)), None)
    candidates, opening = Candidates.at_table(day, meal), day.opening(meal)
    catalogue, row = candidates.catalogue, MEASURE_INDEX[measure]
    gives_some = catalogue.amounts[row] > 0
    fitting = np.flatnonzero(candidates.for_meal(meal) & opening.fits(catalogue.amounts) & gives_some)
    amounts = catalogue.amounts[:, fitting]
    portions = opening.best_portions(amounts)
    crowding = opening.crowds_out(amounts)
    demanding = too_demanding(catalogue, day.preferences)[fitting]
    best = np.lexsort([-amounts[row] * portions, demanding, crowding])[:k]
    recipes = summaries(catalogue.ids[fitting[best]].tolist())

    def source(place: int, recipe: Recipe) -> Source:
        nutrition = recipe.per_serving * float(portions[place])
        cautions = {
            "Leaves little room for your other meals": crowding[place],
            "More cooking than your limits": demanding[place],
        }
        return Source(
            recipe,
            float(portions[place]),
            amount_with_doubt(nutrition, measure, day.user),
            nutrition["energy_kcal"],
            nutrition.at_least(measure) / minimum.min if minimum and minimum.min else None,
            next((words for words, holds in cautions.items() if holds), ""),
        )

    items = [
        source(place, recipe)
        for place in best
        if (recipe := recipes.get(int(catalogue.ids[fitting[place]]))) and recipe.is_readable_by(day.user.pk)
    ]
    hidden = int(np.count_nonzero(candidates.unverifiable_for(meal)))
    return Sources(items, minimum, hidden, day.unknown_warning)
