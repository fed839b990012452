"""An imported recipe stays for as long as some import that is not undone holds it."""

from collections.abc import Collection

from django.db.models import QuerySet

from mealplanner.imports import versions
from mealplanner.imports.models import Change, ImportRun
from mealplanner.imports.report import recipe_ids_in
from mealplanner.imports.versions import Version
from mealplanner.recipes.models import Recipe, Removal
from mealplanner.recipes.store import set_removal

# A course or a tag, which an admin gives to thousands at once, is no reason to keep a recipe listed.
_OWN_WORK = {"title", "ingredients", "steps", "description", "photo", "corrections"}


def held_by(runs: QuerySet[ImportRun]) -> set[int]:
    """What they stored, and what they found to be here already."""
    changed = Change.objects.filter(run__in=runs).values_list("recipe", flat=True)
    summaries = runs.values_list("summary", flat=True)
    return {*changed, *(pk for summary in summaries for pk in recipe_ids_in(summary))}


def held_beside(run: ImportRun) -> set[int]:
    beside = ImportRun.objects.filter(owner=run.owner_id, collection_name=run.collection_name)
    live = beside.filter(stage__in=[ImportRun.Stage.IMPORTING, ImportRun.Stage.IMPORTED])
    return held_by(live.exclude(pk=run.pk))


def let_go(run: ImportRun, recipes: QuerySet[Recipe], held: Collection[int]) -> None:
    """Removes those that came by an import, unless they are `held` by another or were edited since."""
    additions = Change.objects.filter(recipe__in=recipes, other_state__isnull=True)
    added = Recipe.objects.filter(pk__in=additions.values("recipe")).select_related("origin")
    added = added.exclude(pk__in=additions.filter(undone=False).values("recipe"))  # an undo left those alone
    reasons = {recipe.pk: _why_kept(recipe, held) for recipe in added}
    for reason in set(reasons.values()):
        pks = [pk for pk in reasons if reasons[pk] == reason]
        additions.filter(run=run, recipe__in=pks).update(kept=reason)
        if not reason:
            set_removal(Recipe.objects.filter(pk__in=pks), Removal.UNDONE)
            additions.filter(recipe__in=pks, kept=Change.Kept.HELD).update(kept="")


def hold_again(run: ImportRun, recipes: QuerySet[Recipe]) -> None:
    set_removal(recipes.filter(removal=Removal.UNDONE), "")
    additions = run.changes.filter(recipe__in=recipes, other_state__isnull=True)
    additions.update(kept="")
    deleted = [each.pk for each in recipes.only("archived", "removal", "replaced_by") if each.is_deleted]
    additions.filter(recipe__in=deleted).update(kept=Change.Kept.DELETED)


def _why_kept(recipe: Recipe, held: Collection[int]) -> str:
    if recipe.is_deleted:
        return Change.Kept.DELETED
    if recipe.removal:
        return ""
    if recipe.pk in held:
        return Change.Kept.HELD
    source = recipe.origin.source if hasattr(recipe, "origin") else None
    edited = versions.differences(Version.from_json(source), Version.of(recipe)) if source else []
    return Change.Kept.LISTED if _OWN_WORK.intersection(edited) else ""
