"""What a diet leaves of a data set's recipes, for the first meal of a day with nothing planned."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.errors import EvaluationError
from mealplanner.diets.compliance import rule_statuses
from mealplanner.diets.fitting import HELPFULNESS, Opening
from mealplanner.diets.rules import Diet
from mealplanner.measures import MEASURES, MICRONUTRIENTS
from recommender.algorithms.data import Floats, Indexes, Mask

DEFAULT_MEAL = "dinner"


class Menu:
    """Masks over the items, from the same `Opening` that the panel asks."""

    def __init__(self, data: Data, given: Mapping[str, Any], meal: str | None) -> None:
        diet = Diet.of(given.get("rules", ()), given.get("exclude", ()))
        named = {rule.meal for rule in diet.rules if rule.meal}
        self.meal = meal or (named.pop() if len(named) == 1 else DEFAULT_MEAL)
        self._opening = opening = Opening.of(self.meal, rule_statuses(diet, dt.date.min, []), (), {})
        unknown = np.full(len(data.items), np.nan)
        rows = (*MEASURES, *MICRONUTRIENTS)  # a data set has one figure for both ends of a range
        self._amounts = amounts = np.array([data.items.measures.get(key, unknown) for key in rows])
        lacking = {key for key, row in zip(rows, amounts, strict=True) if np.isnan(row).all()}
        for limit in opening.limits:
            if (rule := limit.status.rule).measure in lacking:
                raise EvaluationError(
                    f"{rule.label} has a maximum, and no recipe has a figure for {rule.measure}, so nothing "
                    "could fit. Add that column to the recipes file, or leave the rule out."
                )
        holds, unverified = _excluded(data, diet.exclude)
        self.fits = ~holds & ~unverified & opening.fits(amounts)
        self.fits_serving = self.fits & opening.fits(amounts, 1.0)
        self.unknown = ~self.fits & ~holds & opening.fits(np.nan_to_num(amounts))
        self.last = opening.crowds_out(amounts)

        unserved = [
            f"{rule.label} (another meal)" for rule in diet.rules if rule.meal not in (None, self.meal)
        ]
        unserved += [
            f"{status.rule.label} (no recipe has a figure for {status.rule.measure})"
            for status in opening.statuses
            if status.rule.measure in lacking
        ]
        for key, counts in _effort(data).items():
            if key in given and counts is None:
                unserved.append(f"{key} (the data does not have them)")
            elif key in given:
                self.last |= counts > given[key]
        unserved += [
            f"{key} (they need the site's foods)" for key in ("dislikes", "own_brands") if key in given
        ]
        self.notes = [
            f"The diet is for {self.meal} on a day with nothing planned. Of {len(data.items):,} recipes, "
            f"{self.fits.sum():,} fit at half a serving or more, as the panel requires, and "
            f"{self.fits_serving.sum():,} at a whole one."
        ]
        if self.unknown.any():
            self.notes.append(
                f"Recipes that do not fit only because a figure or their allergens are unknown: "
                f"{self.unknown.sum():,}."
            )
        if any(status.rule.min for status in opening.statuses):
            self.notes.append(
                "A minimum keeps no recipe out. As served, it lifts those that help to meet it."
            )
        if unserved:
            self.notes.append(f"These parts of the diet were not applied: {'; '.join(unserved)}.")

    def nudge(self, items: Indexes) -> Floats:
        return HELPFULNESS * self._opening.helpfulness(self._amounts[:, items])


def _excluded(data: Data, exclude: frozenset[str]) -> tuple[Mask, Mask]:
    """Which items are seen to hold something excluded, and which have allergens that are not known."""
    nothing = np.zeros(len(data.items), dtype=bool)
    if not exclude:
        return nothing, nothing
    found: Sequence[tuple[Collection[str], bool]]
    if data.allergens is not None:
        found = [(held or (), held is None) for held in data.allergens]
    elif data.lines is not None:
        from mealplanner.foods.whole_recipe.analysis import analyse  # slow to import, and seldom needed

        titles = data.items.titles or [""] * len(data.items)
        read = (analyse(lines, 1, title=title) for lines, title in zip(data.lines, titles, strict=True))
        found = [(analysis.known_allergens, analysis.allergens is None) for analysis in read]
    else:
        raise EvaluationError(
            f"The diet excludes {', '.join(sorted(exclude))}, and this data has no ingredient lines to find "
            "allergens in. Give a recipes file that lists them, or make a stored data set again."
        )
    return np.array([not exclude.isdisjoint(held) for held, _ in found]), np.array([gap for _, gap in found])


def _effort(data: Data) -> dict[str, Any]:
    """What each limit on cooking is held against, or None. What passes one goes last, as in the panel."""
    minutes = data.items.measures.get("minutes")
    return {
        "max_steps": None,
        "max_ingredients": data.lines and np.array([len(lines) for lines in data.lines]),
        "max_minutes": None if minutes is None or np.isnan(minutes).all() else minutes,
    }
