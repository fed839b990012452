"""A recipe laid out for its pages."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from mealplanner.foods.lines import scale_line
from mealplanner.foods.measures import ALLERGEN_LABELS, MEASURES, NUTRIENTS
from mealplanner.recipes.models import Recipe


@dataclass(frozen=True)
class NutritionRow:
    measure: str
    used: float | None
    published: float | None
    computed: float | None
    at_least: float | None  # from the lines that were read, where some were not


def nutrition_rows(recipe: Recipe) -> list[NutritionRow]:
    """Every nutrient, and the food groups that the recipe has some of."""
    rows = []
    for measure in MEASURES:
        used, computed = recipe.nutrition.get(measure), recipe.computed_nutrition.get(measure)
        if measure in NUTRIENTS or (used or 0) >= 0.05:
            whole, part = (computed, None) if recipe.complete else (None, computed or None)
            rows.append(NutritionRow(measure, used, recipe.published_nutrition.get(measure), whole, part))
    return rows


def is_heading(line: str) -> bool:
    return line.rstrip().endswith(":")


def scaled_lines(recipe: Recipe, servings: float) -> list[dict[str, Any]]:
    factor = servings / recipe.serves
    return [
        {
            "text": line if factor == 1 or is_heading(line) else scale_line(line, factor),
            "heading": is_heading(line),
        }
        for line in recipe.lines
    ]


def reading_rows(recipe: Recipe) -> list[dict[str, Any]]:
    """How each line was read, with what is still open about it."""
    return [
        reading
        | {
            "text": line,
            "labels": [ALLERGEN_LABELS[name] for name in reading["allergens"] or ()],
            "problem": _problem(reading),
            "corrected": line in recipe.corrections,
        }
        for line, reading in zip(recipe.lines, recipe.readings, strict=False)
        if reading["matters"] or not is_heading(line)
    ]


def _problem(reading: dict[str, Any]) -> str:
    if reading["food"] is None and (reading["matters"] or reading["allergens"] is None):
        return "Food not recognised"
    if reading["matters"] and reading["grams"] is None:
        return "Weight unknown"
    return "Allergens unknown" if reading["allergens"] is None else reading["doubt"]


def source_host(recipe: Recipe) -> str:
    """Empty unless the source is a web address, which alone is safe to link to."""
    try:
        address = urlsplit(recipe.source_url)
    except ValueError:
        return ""
    return (address.hostname or "").removeprefix("www.") if address.scheme in ("http", "https") else ""
