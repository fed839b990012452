"""Undoing an import, and restoring it. Nothing is deleted, and no later edit is taken back."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from mealplanner.foods.current import current_table
from mealplanner.foods.table import FoodTable
from mealplanner.imports import binding, holding, versions
from mealplanner.imports.importing import scope_of
from mealplanner.imports.models import Change, ImportRun, Origin
from mealplanner.imports.updating import last_given, state_of
from mealplanner.imports.versions import Version
from mealplanner.recipes.store import save_recipes, writing

_BATCH_CHANGES = 100


def set_undone(run: ImportRun, undone: bool, progress: Callable[[int, int], None]) -> None:
    """Recipes that a later import has changed stay as that one left them."""
    this = ImportRun.objects.filter(pk=run.pk)
    this.update(stage=ImportRun.Stage.UNDONE if undone else ImportRun.Stage.IMPORTED)
    later = Change.objects.filter(recipe=OuterRef("recipe"), pk__gt=OuterRef("pk"), undone=False)
    pending = run.changes.filter(undone=not undone).exclude(Exists(later.exclude(run=run)))
    pks = list(pending.order_by("-pk" if undone else "pk").values_list("pk", flat=True))
    recipes, held = sorted(holding.held_by(this)), holding.held_beside(run) if undone else set()
    for start in range(0, len(pks), _BATCH_CHANGES):
        with writing():
            changes = Change.objects.filter(pk__in=pks[start : start + _BATCH_CHANGES], undone=not undone)
            _flip(changes, undone)
        progress(len(recipes) * start // len(pks) // 2, len(recipes))
    for start in range(0, len(recipes), _BATCH_CHANGES):
        with writing():
            batch = scope_of(run).filter(pk__in=recipes[start : start + _BATCH_CHANGES])
            if undone:
                holding.let_go(run, batch, held)
            else:
                holding.hold_again(run, batch)
        progress((len(recipes) + min(start + _BATCH_CHANGES, len(recipes))) // 2, len(recipes))
    binding.bind_waiting(scope_of(run), run.owner_id)


def _flip(changes: QuerySet[Change], undone: bool) -> None:
    table = current_table()
    for change in changes.filter(other_state__isnull=False).order_by("-pk" if undone else "pk"):
        _swap_states(change, table)
    changes.update(undone=undone)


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
