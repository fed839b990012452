"""Undoing an import, and restoring it. Nothing is deleted, so plans and ratings keep their recipes."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from mealplanner.foods.current import current_table
from mealplanner.imports.importing import state_of
from mealplanner.imports.models import Change, ImportRun, Origin
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import apply_draft, save_recipes, update_recipes

_BATCH_CHANGES = 100


def set_undone(run: ImportRun, undone: bool, progress: Callable[[int, int], None]) -> None:
    """Recipes that a later import has changed stay as that one left them."""
    later = Change.objects.filter(recipe=OuterRef("recipe"), pk__gt=OuterRef("pk"), undone=False)
    pending = run.changes.filter(undone=not undone).exclude(Exists(later.exclude(run=run)))
    pks = list(pending.order_by("-pk" if undone else "pk").values_list("pk", flat=True))
    for start in range(0, len(pks), _BATCH_CHANGES):
        _flip(Change.objects.filter(pk__in=pks[start : start + _BATCH_CHANGES], undone=not undone), undone)
        progress(min(start + _BATCH_CHANGES, len(pks)), len(pks))


@transaction.atomic
def _flip(changes: QuerySet[Change], undone: bool) -> None:
    added = changes.filter(other_state__isnull=True).values("recipe")
    update_recipes(Recipe.objects.filter(pk__in=added, merged_into=None), archived=undone)
    table = current_table()
    for change in changes.filter(other_state__isnull=False).order_by("-pk" if undone else "pk"):
        recipe, state = change.recipe, change.other_state
        change.other_state = state_of(recipe)
        change.save(update_fields=["other_state"])
        recipe.photo, recipe.corrections = state["photo"], state["corrections"]
        save_recipes([apply_draft(recipe, RecipeDraft(**state["draft"]), table)])
        Origin.objects.filter(recipe=recipe).update(fingerprint=state["fingerprint"])
    changes.update(undone=undone)
