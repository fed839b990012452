"""Changes that a person makes to a recipe, by the editor or the API."""

from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.foods.lines import MAX_LINE_LENGTH
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute, save_recipes, update_recipes

MAX_LINES = 200
MAX_TEXT_LENGTH = 10_000
MIN_SERVINGS, MAX_SERVINGS = 0.25, 1000
MAX_MINUTES = 100_000
MAX_GRAMS = 100_000


def check_lines(lines: list[str]) -> None:
    if len(lines) > MAX_LINES:
        raise ValidationError(f"A recipe can have at most {MAX_LINES} ingredient lines.")
    if any(len(line) > MAX_LINE_LENGTH for line in lines):
        raise ValidationError(f"An ingredient line can have at most {MAX_LINE_LENGTH:,} characters.")


def check_steps(steps: list[str]) -> None:
    if len(steps) > MAX_LINES:
        raise ValidationError(f"A recipe can have at most {MAX_LINES} steps.")
    if any(len(step) > MAX_TEXT_LENGTH for step in steps):
        raise ValidationError(f"A step can have at most {MAX_TEXT_LENGTH:,} characters.")


def chosen_courses(recipe: Recipe) -> list[str]:
    """Those that were set outright, not inferred."""
    return [course for course in map(str.lower, recipe.categories) if course in COURSE_LABELS]


def edit_recipe(recipe: Recipe, *, courses: list[str] | None = None, **changes: Any) -> Recipe:
    """Change these fields, recompute and save. Without any `courses`, the course is inferred."""
    if any(
        changes.get(name, getattr(recipe, name)) != getattr(recipe, name) for name in ("lines", "servings")
    ):
        # What the source published was for other amounts.
        recipe.published_nutrition, recipe.review_notes, recipe.yield_text = {}, [], ""
    if courses is not None and set(courses) != set(chosen_courses(recipe)):
        others = [category for category in recipe.categories if category.lower() not in COURSE_LABELS]
        recipe.categories = [*dict.fromkeys(courses), *others]
    for name, value in changes.items():
        setattr(recipe, name, value)
    recipe.corrections = {line: fix for line, fix in recipe.corrections.items() if line in recipe.lines}
    save_recipes([recompute(recipe)])
    return recipe


def set_deleted(recipe: Recipe, deleted: bool) -> None:
    """The row stays, so that plans and ratings keep their recipe and the deletion can be undone."""
    update_recipes(Recipe.objects.filter(pk=recipe.pk), archived=deleted)
