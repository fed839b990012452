"""Undoing an import, and restoring it. Nothing is deleted, and no later edit is taken back."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from mealplanner.foods.current import current_table
from mealplanner.foods.table import FoodTable
from mealplanner.imports import binding, versions
from mealplanner.imports.importing import scope_of
from mealplanner.imports.models import Change, ImportRun, Origin
from mealplanner.imports.updating import last_given, state_of
from mealplanner.imports.versions import Version
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import save_recipes, update_recipes, writing

_BATCH_CHANGES = 100
# A course or a tag, which an admin gives to thousands at once, is no reason to keep a recipe listed.
_OWN_WORK = {"title", "ingredients", "steps", "description", "photo", "corrections"}


def set_undone(run: ImportRun, undone: bool, progress: Callable[[int, int], None]) -> None:
    """Recipes that a later import has changed stay as that one left them."""
    later = Change.objects.filter(recipe=OuterRef("recipe"), pk__gt=OuterRef("pk"), undone=False)
    pending = run.changes.filter(undone=not undone).exclude(Exists(later.exclude(run=run)))
    pks = list(pending.order_by("-pk" if undone else "pk").values_list("pk", flat=True))
    for start in range(0, len(pks), _BATCH_CHANGES):
        with writing():
            changes = Change.objects.filter(pk__in=pks[start : start + _BATCH_CHANGES], undone=not undone)
            _flip(changes, undone)
        progress(min(start + _BATCH_CHANGES, len(pks)), len(pks))
    binding.bind_waiting(scope_of(run), run.owner_id)


def _flip(changes: QuerySet[Change], undone: bool) -> None:
    table = current_table()
    for change in changes.filter(other_state__isnull=False).order_by("-pk" if undone else "pk"):
        _swap_states(change, table)
    added = changes.filter(other_state__isnull=True, recipe__merged_into=None)
    if undone:
        reasons = {change.pk: _why_kept(change.recipe) for change in added.select_related("recipe__origin")}
        for reason in set(reasons.values()):
            added.filter(pk__in=[pk for pk in reasons if reasons[pk] == reason]).update(kept=reason)
    update_recipes(Recipe.objects.filter(pk__in=added.filter(kept="").values("recipe")), archived=undone)
    if not undone:
        added.filter(kept=Change.Kept.LISTED).update(kept="")
    changes.update(undone=undone)


def _why_kept(recipe: Recipe) -> str:
    if recipe.archived:
        return Change.Kept.DELETED
    source = recipe.origin.source if hasattr(recipe, "origin") else None
    edited = versions.differences(Version.from_json(source), Version.of(recipe)) if source else []
    return Change.Kept.LISTED if _OWN_WORK.intersection(edited) else ""


def _swap_states(change: Change, table: FoodTable) -> None:
    recipe, state = change.recipe, change.other_state
    ours, wanted = Version.of(recipe), Version.from_json(state)
    if base := Version.from_json(change.left) if change.left else last_given(recipe):
        result = versions.joined(base, ours, wanted)
    else:
        result = versions.joined_without_base(ours, wanted)
    is_kept = versions.differences(wanted, result) or (base and versions.differences(base, ours))
    change.kept = (Change.Kept.EDITED if base else Change.Kept.UNSURE) if is_kept else ""
    change.other_state, change.left = state_of(recipe), result.as_json()
    change.save(update_fields=["other_state", "left", "kept"])
    origin = state.get("origin", {"source": None, "references": {}})
    recipe.links = _links_after(change.other_state, state.get("links", {}), origin["references"])
    save_recipes([result.fill(recipe, table)])
    Origin.objects.filter(recipe=recipe).update(fingerprint=state["fingerprint"], **origin)


def _links_after(now: dict[str, Any], links: dict[str, int], references: dict[str, Any]) -> dict[str, int]:
    """A link stays where it leads, unless it was the import that pointed it there."""
    given = now["origin"]["references"]
    return links | {
        key: pk for key, pk in now["links"].items() if references.get(key, given.get(key)) == given.get(key)
    }
