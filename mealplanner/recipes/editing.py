"""Changes that a person makes to a recipe, by the editor or the API."""

from collections.abc import Mapping
from copy import copy as shallow_copy
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.foods.current import current_table
from mealplanner.foods.packaged.personal import may_use
from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.foods.reading.links import linked_keys
from mealplanner.recipes.binding import bind_typed
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.formats import limits
from mealplanner.recipes.keeping import Keeping
from mealplanner.recipes.linking import leading_to
from mealplanner.recipes.models import STATED_AS, Recipe, Removal
from mealplanner.recipes.published import published_for
from mealplanner.recipes.signals import recipe_arrived, recipe_restored
from mealplanner.recipes.store import apply_draft, draft_of, recompute, save_recipes, set_removal, writing

# Whatever an import accepts, the editor can save.
MAX_LINES, MAX_STEPS, MAX_TEXT_LENGTH = limits.MAX_LINES, limits.MAX_STEPS, limits.MAX_TEXT_CHARS
MIN_SERVINGS, MAX_SERVINGS = 0.25, 1000
MAX_MINUTES = 1_000_000
MAX_GRAMS = 100_000


def check_lines(lines: list[str]) -> None:
    if len(lines) > MAX_LINES:
        raise ValidationError(f"A recipe can have at most {MAX_LINES} ingredient lines.")
    if any(len(line) > MAX_LINE_LENGTH for line in lines):
        raise ValidationError(f"An ingredient line can have at most {MAX_LINE_LENGTH:,} characters.")


def check_steps(steps: list[str]) -> None:
    if len(steps) > MAX_STEPS:
        raise ValidationError(f"A recipe can have at most {MAX_STEPS} steps.")
    if any(len(step) > MAX_TEXT_LENGTH for step in steps):
        raise ValidationError(f"A step can have at most {MAX_TEXT_LENGTH:,} characters.")


def chosen_courses(recipe: Recipe) -> list[str]:
    """Those that were set outright, not inferred."""
    return [course for course in map(str.lower, recipe.categories) if course in COURSE_LABELS]


def checked_correction(line: str, fix: Mapping[str, Any], user_id: int) -> dict[str, Any]:
    """As it is stored. Another person's food is refused in the same words as one that does not exist."""
    food_key, grams, ignored = fix.get("food_key"), fix.get("grams"), fix.get("ignored", False)
    if food_key is not None and linked_keys([line]):
        raise ValidationError(f"“{line}” links to a recipe, so it cannot be a food as well.")
    if food_key is not None and not (
        isinstance(food_key, str) and may_use(user_id, food_key) and current_table().get(food_key)
    ):
        raise ValidationError(f"The food chosen for “{line}” is not in the food table. Choose another.")
    if grams is not None and (type(grams) not in (int, float) or not 0 <= grams <= MAX_GRAMS):
        raise ValidationError(f"The weight of “{line}” must be from 0 to {MAX_GRAMS:,} g.")
    if ignored is not False and (ignored is not True or (food_key, grams) != (None, None)):
        raise ValidationError(f"“{line}” can be ignored, or have a food and a weight, but not both.")
    return {"food_key": food_key, "grams": grams, **({"ignored": True} if ignored else {})}


def check_link(title: str, recipe_id: Any, user_id: int) -> None:
    """Another person's private recipe is refused in the same words as one that does not exist."""
    if type(recipe_id) is not int or not Recipe.objects.readable_by(user_id).filter(pk=recipe_id).exists():
        raise ValidationError(f"The recipe chosen for “{title}” was not found. Choose another.")


def edit_recipe(
    recipe: Recipe, *, courses: list[str] | None = None, typed_by: int | None = None, **changes: Any
) -> Recipe:
    """Change these fields, recompute and save. Without any `courses`, the course is inferred.

    Other fields keep what was saved since `recipe` was read. New links are looked up by their titles, among
    the recipes that the user `typed_by` can see: by default, the owner. `keeps_days` and `freezes` are what
    the person states, and None has them inferred.
    """
    with writing():
        catch_up(recipe)
        old_title = recipe.title if recipe.pk else None
        _follow_amounts(recipe, changes.get("lines", recipe.lines), changes.get("servings", recipe.servings))
        if courses is not None and set(courses) != set(chosen_courses(recipe)):
            others = [category for category in recipe.categories if category.lower() not in COURSE_LABELS]
            recipe.categories = [*dict.fromkeys(courses), *others]
        before = estimated_keeping(recipe) if recipe.model_labelled else None
        _apply(recipe, changes, typed_by or recipe.owner_id or 0)
        if before:
            _drop_outdated_labels(recipe, before)
        save_recipes([recompute(recipe)])
        if recipe.title != old_title:
            recipe_arrived.send(Recipe, recipe=recipe)
            catch_up(recipe)
    return recipe


def _follow_amounts(recipe: Recipe, lines: list[str], servings: float | None) -> None:
    """What the source published was for other amounts, unless only doubtful servings are being put right."""
    if (lines, servings) == (recipe.lines, recipe.servings):
        return
    if servings and lines == recipe.lines and (recipe.to_review or not recipe.servings):
        recipe.published_nutrition = published_for(recipe, servings)
    else:
        recipe.published_nutrition = {}
    if servings:
        recipe.review_notes, recipe.yield_text = [], ""


def estimated_keeping(recipe: Recipe) -> Keeping:
    """What would be inferred if nothing were stated."""
    unstated = shallow_copy(recipe)
    unstated.stated_keeps_days = unstated.stated_freezes = None
    recompute(unstated)
    return Keeping(unstated.keeps_days, unstated.freezes)


def _drop_outdated_labels(recipe: Recipe, before: Keeping) -> None:
    """A model's label was for the dish as it stood: it does not cover the prawns that have been added."""
    now, outdated = estimated_keeping(recipe), set()
    if now.days < min(before.days, recipe.stated_keeps_days or 0):
        outdated.add("keeps_days")
    if recipe.stated_freezes and not now.freezes and (before.freezes or outdated):
        outdated.add("freezes")
    for name in outdated.intersection(recipe.model_labelled):
        setattr(recipe, STATED_AS[name], None)
    recipe.model_labelled = [name for name in recipe.model_labelled if name not in outdated]


def previewed(recipe: Recipe, user_id: int, **changes: Any) -> Recipe:
    """The recipe as `edit_recipe` would read it. Nothing is stored."""
    _apply(recipe, changes, user_id)
    recipe.published_nutrition = {}
    return recompute(recipe, held_by=leading_to(recipe) if recipe.links else ())


def catch_up(recipe: Recipe) -> None:
    """Read it again if it has been written since. Inside `store.writing`, it then stays current."""
    if recipe.pk is not None and not Recipe.objects.filter(pk=recipe.pk, revision=recipe.revision).exists():
        recipe.refresh_from_db()


def _apply(recipe: Recipe, changes: Mapping[str, Any], user_id: int) -> None:
    # A link that came unbound with an import is not tied to a stranger's recipe by some later edit.
    written_before = set(recipe.link_keys)
    for name, value in changes.items():
        stored_as = STATED_AS.get(name, name)
        if name in recipe.model_labelled and value != getattr(recipe, stored_as):
            recipe.model_labelled = [other for other in recipe.model_labelled if other != name]
        setattr(recipe, stored_as, value)
    recipe.corrections = {line: fix for line, fix in recipe.corrections.items() if line in recipe.lines}
    bind_typed(recipe, [key for key in recipe.link_keys if key not in written_before], user_id)


def own_copy(recipe: Recipe, user_id: int) -> Recipe:
    """A private copy that this person can correct. The photo and other people's own foods stay behind."""
    copy = Recipe(owner_id=user_id, is_private=True, links=recipe.links, not_in_dish=recipe.not_in_dish)
    copy.confirmed_doubts = recipe.confirmed_doubts
    copy.corrections = {
        line: fix
        for line, fix in recipe.corrections.items()
        if not fix.get("food_key") or may_use(user_id, fix["food_key"])
    }
    save_recipes([apply_draft(copy, replace(draft_of(recipe), external_id=""))])
    return copy


def set_deleted(recipe: Recipe, deleted: bool) -> None:
    """The row stays, so that plans and ratings keep their recipe and the deletion can be undone."""
    with writing():
        set_removal(Recipe.objects.filter(pk=recipe.pk), Removal.DELETED if deleted else "")
        if not deleted:
            recipe_restored.send(Recipe, recipe=recipe)
            recipe_arrived.send(Recipe, recipe=recipe)
