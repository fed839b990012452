"""Recipes and diets for tests."""

from mealplanner.diets.store import change_diet
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import apply_draft, save_recipes


def make_recipe(
    title="Plain rice", lines=("100 g rice",), *, course="dinner", nutrition=None, owner=None, **draft
):
    """`nutrition` is published per serving, and overrides the lines. An owner makes it private."""
    draft = {"servings": 1, "categories": [course], "published_nutrition": nutrition or {}} | draft
    recipe = apply_draft(
        Recipe(owner=owner, is_private=owner is not None), RecipeDraft(title, list(lines), **draft)
    )
    save_recipes([recipe])
    return recipe


def set_diet(user, *rules, exclude=(), **preferences):
    return change_diet(user, rules=list(rules), exclude=list(exclude), **preferences)


def energy(min=None, max=None, per="day", meal=None):
    return {"measure": "energy_kcal", "per": per, "min": min, "max": max, "meal": meal}


def rule(measure, min=None, max=None, meal=None):
    return {"measure": measure, "per": "meal" if meal else "day", "min": min, "max": max, "meal": meal}
