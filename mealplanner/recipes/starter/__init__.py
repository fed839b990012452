"""The recipes that a new install starts with."""

import tomllib
from pathlib import Path

from mealplanner.foods.current import current_table
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.retraining import request_retrain
from mealplanner.recipes.store import apply_draft, save_recipes, writing

COLLECTION_NAME = "Starter recipes"
COLLECTION_NOTE = "Model-written and untested in a kitchen. Use your own judgement on cooking times."
_CREDIT = "Model-written and untested in a kitchen"


def starter_drafts() -> list[RecipeDraft]:
    files = sorted((Path(__file__).parent / "data").glob("*.toml"))
    return [
        RecipeDraft(
            external_id=written["id"],
            title=written["title"],
            description=written["description"],
            categories=[written["course"], *written.get("also", [])],
            cuisine=written["cuisine"],
            servings=float(written["servings"]),
            minutes=written["minutes"],
            lines=written["ingredients"],
            steps=written["steps"],
            credit=_CREDIT,
            keeps_days=written["keeps_days"],
            freezes=written["freezes"],
            model_labelled=["keeps_days", "freezes"],
        )
        for file in files
        for written in tomllib.loads(file.read_text(encoding="utf-8"))["recipe"]
    ]


def load_starter() -> int:
    """Add the starter recipes that are not there yet, and say how many those were."""
    drafts = starter_drafts()
    with writing():
        collection = _loaded_collection(drafts)
        if collection is None:
            collection, _ = Collection.objects.get_or_create(
                name=COLLECTION_NAME, defaults={"note": COLLECTION_NOTE}
            )
        return _complete(collection, drafts)


def load_starter_if_empty() -> int:
    return 0 if Recipe.objects.exists() else load_starter()


def update_starter() -> int:
    """Where the starter collection is in use, add what this release brings. Says how many recipes."""
    drafts = starter_drafts()
    with writing():
        collection = _loaded_collection(drafts)
        if collection is None or not collection.recipes.filter(archived=False).exists():
            return 0
        added = _complete(collection, drafts)
    if added:
        request_retrain(only_if_stale=True)
    return added


def _loaded_collection(drafts: list[RecipeDraft]) -> Collection | None:
    """Known by its recipes, since an admin can rename it. An imported copy of it has an origin."""
    ids = [draft.external_id for draft in drafts]
    loaded = Recipe.objects.filter(external_id__in=ids, credit=_CREDIT, origin=None)
    return Collection.objects.filter(pk__in=loaded.values("collection")).order_by("pk").first()


def _complete(collection: Collection, drafts: list[RecipeDraft]) -> int:
    """A deleted recipe keeps its row, and so is not added again."""
    present = set(collection.recipes.values_list("external_id", flat=True))
    missing = [draft for draft in drafts if draft.external_id not in present]
    if not missing:
        return 0
    # Only together with new recipes, so that a label which an admin clears afterwards stays cleared.
    _label(collection, {draft.external_id: draft for draft in drafts})
    table = current_table()
    save_recipes([apply_draft(Recipe(collection=collection), draft, table) for draft in missing])
    return len(missing)


def _label(collection: Collection, drafts: dict[str, RecipeDraft]) -> None:
    """Say how they keep, for recipes that were stored without it and are still made as they were written."""
    labelled = []
    for recipe in collection.recipes.filter(
        external_id__in=drafts, stated_keeps_days=None, stated_freezes=None
    ):
        draft = drafts[recipe.external_id]
        if (recipe.lines, recipe.steps) == (draft.lines, draft.steps):
            # Not recomputed: that would hide from the upgrade that an older release read its lines.
            recipe.stated_keeps_days = recipe.keeps_days = draft.keeps_days or 0
            recipe.stated_freezes = recipe.freezes = bool(draft.freezes)
            recipe.model_labelled = draft.model_labelled
            labelled.append(recipe)
    save_recipes(labelled)
