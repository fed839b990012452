"""A day and its panel, arranged for the planner's templates."""

import datetime as dt
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mealplanner.diets.compliance import RuleStatus, monday_of
from mealplanner.foods.nutrition import Nutrition
from mealplanner.panel.ruled_amounts import ruled_amounts
from mealplanner.panel.suggestions import USUAL_LENGTH, suggest
from mealplanner.panel.views.items import amount_of, for_preview, recipe_item
from mealplanner.plans.cooking import PotNote, pot_notes
from mealplanner.plans.days import Day
from mealplanner.plans.entries import MAX_SERVINGS
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import FIRST_DAY, LAST_DAY

_SMALLEST_STEP = 0.25
_NEARBY_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


@dataclass(frozen=True)
class _Row:
    entry: Entry
    amount: str
    kcal: float | None
    nutrition: dict[str, float | None]  # what it adds to the meters
    smaller: float | None
    larger: float | None
    warning: str
    cooking: str


@dataclass(frozen=True)
class _Meal:
    name: str
    rows: list[_Row]
    kcal: float | None
    statuses: list[RuleStatus]


@dataclass(frozen=True)
class Standing:
    words: str
    tone: str
    icon: str


def first_empty_meal(day: Day) -> str | None:
    return next((meal for meal in MEALS if not day.meals[meal]), None)


def day_context(day: Day, meal: str, k: int) -> dict[str, Any]:
    """For the parts that are drawn again after every change."""
    panel = suggest(day, meal, None if k == USUAL_LENGTH else k)
    cooking = pot_notes(day.user, day.entries)
    empty_meal = first_empty_meal(day)
    rules = [rule for rule in day.diet.rules if rule.meal in (None, meal)]
    offered = [
        (
            suggestion,
            recipe_item(
                suggestion.recipe, day.exclude, suggestion.servings, suggestion.token, day=day.date, meal=meal
            ),
            ruled_amounts(suggestion.recipe.per_serving * suggestion.servings, rules, day.user),
        )
        for suggestion in panel.items or panel.least_over
    ]
    return {
        "day": day,
        "chosen": meal,
        "meals": [_meal(day, name, cooking) for name in MEALS],
        "statuses": [status for status in day.statuses if status.rule.meal is None],
        "standing": standing_of(day, cooking.values()),
        "is_over": any(status.over for status in day.statuses),
        "has_empty_meal": empty_meal is not None,
        "next_meal": empty_meal if day.meals[meal] else None,
        "next_day": _shifted(day.date, 1),
        "panel": panel,
        "offered": offered,
        "may_have_more": len(panel.items) == k and not panel.has_fixed_length,
    }


def calendar_context(date: dt.date, today: dt.date) -> dict[str, Any]:
    return {
        "today": today,
        "day_name": _NEARBY_DAYS.get((date - today).days, f"{date:%A}"),
        "week": [day for offset in range(7) if (day := _shifted(monday_of(date), offset))],
        "previous_day": _shifted(date, -1),
        "first_day": FIRST_DAY,
        "last_day": LAST_DAY,
    }


def _shifted(date: dt.date, days: int) -> dt.date | None:
    shifted = date + dt.timedelta(days=days)
    return shifted if FIRST_DAY <= shifted <= LAST_DAY else None


def _meal(day: Day, name: str, cooking: dict[int, PotNote]) -> _Meal:
    entries = day.meals[name]
    total = Nutrition.total(entry.nutrition for entry in entries if entry.counts)
    statuses = [status for status in day.statuses if status.rule.meal == name]
    return _Meal(
        name,
        [_row(day, entry, cooking.get(entry.pk, PotNote())) for entry in entries],
        total["energy_kcal"],
        statuses,
    )


def _row(day: Day, entry: Entry, cooking: PotNote) -> _Row:
    nutrition = entry.nutrition
    smaller = max(math.ceil(entry.servings * 2 - 1) / 2, _SMALLEST_STEP)
    larger = math.floor(entry.servings * 2 + 1) / 2
    return _Row(
        entry,
        amount_of(entry.servings, entry.grams, day.user),
        nutrition["energy_kcal"],
        for_preview(nutrition if entry.counts else Nutrition.zero()),
        smaller if smaller < entry.servings else None,
        larger if larger <= MAX_SERVINGS else None,
        f"{day.allergen_warning(entry)} {cooking.warning}".strip(),
        cooking.label,
    )


def standing_of(day: Day, notes: Iterable[PotNote] = ()) -> Standing:
    """Allergens come first: a day with one must never look fine, whoever at the table excludes it."""
    is_unsafe = any(day.allergen_warning(entry) for entry in day.entries if entry.counts)
    if is_unsafe or any(note.objections for note in notes):
        return Standing("Check the allergens", "danger", "triangle-alert")
    states = [status.state for status in day.statuses if status.rule.per != "week"]
    if over := sum(status.state == "over" for status in day.statuses):
        return Standing(f"Over on {over} limit{'s' * (over > 1)}", "danger", "triangle-alert")
    if not day.entries:
        return Standing("Nothing planned yet", "", "circle-dashed")
    if under := states.count("under"):
        return Standing(f"{under} target{'s' * (under > 1)} to go", "info", "circle-dashed")
    if day.compliant is None:
        return Standing("Some totals are unknown", "warning", "info")
    return Standing("Within your diet", "good", "circle-check")
