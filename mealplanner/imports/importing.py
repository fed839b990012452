"""Storing what the readers found, a short batch at a time."""

import io
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from PIL import Image

from mealplanner.foods.current import current_table
from mealplanner.imports.matching import Incoming, Matcher, digest
from mealplanner.imports.models import Change, ImportRun, Origin
from mealplanner.imports.report import Report
from mealplanner.recipes.formats import Failure, Found, Result
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.photos import PhotoError, prepare_photo, store_photo
from mealplanner.recipes.store import apply_draft, draft_of, save_recipes

Progress = Callable[[int], None]

_BATCH_RECIPES = 200
_BATCH_PHOTO_BYTES = 32 * 1024 * 1024
_MAX_NAME_CHARS = 200


def collection_name(text: str) -> str:
    name = " ".join(text.encode(errors="replace").decode().split())
    if not name or len(name) > _MAX_NAME_CHARS:
        raise ValidationError(f"A collection needs a name of 1 to {_MAX_NAME_CHARS} characters.")
    return name


def import_recipes(
    run: ImportRun, results: Iterable[Result], report: Report, progress: Progress, *, dry_run: bool = False
) -> None:
    """Each batch is whole or absent, so an interrupted import can simply be run again."""
    importer = _Importer(run, report, dry_run)
    for count, result in enumerate(results, 1):
        if isinstance(result, Failure):
            report.fail(result)
        else:
            importer.add(result)
        progress(count)
    importer.flush()


def state_of(recipe: Recipe) -> dict[str, Any]:
    """All that an import may change."""
    origin = getattr(recipe, "origin", None)
    return {
        "draft": vars(draft_of(recipe)),
        "photo": recipe.photo.name or "",
        "corrections": recipe.corrections,
        "fingerprint": origin.fingerprint if origin else 0,
    }


def stored_photo(recipe: Recipe) -> bytes | None:
    try:
        with recipe.photo.open("rb") as photo:
            return bytes(photo.read())
    except (OSError, ValueError):
        return None


class _Importer:
    def __init__(self, run: ImportRun, report: Report, dry_run: bool) -> None:
        self.run, self.report, self.dry_run = run, report, dry_run
        if run.owner_id:
            self.matcher = Matcher(Recipe.objects.filter(owner_id=run.owner_id, collection=None))
        else:
            collection = Collection.objects.filter(name=run.collection_name).first()
            self.matcher = Matcher(collection.recipes.all() if collection else Recipe.objects.none())
        self.seen: dict[int, int] = {}  # identity -> fingerprint, within this run
        self.batch: list[Incoming] = []
        self.photo_bytes = 0

    def add(self, found: Found) -> None:
        if self.run.owner_id:  # a person's recipes come from many places, whose ids mean nothing together
            found.draft.external_id = ""
        item, external_id = Incoming.of(found), found.draft.external_id
        identity = digest(external_id) if external_id else item.fingerprint
        if identity not in self.seen:
            self.seen[identity] = item.fingerprint
            self.batch.append(item)
            self.photo_bytes += len(found.draft.photo or b"")
        elif self.seen[identity] == item.fingerprint:
            self.report.add("unchanged", found)
        else:
            reason = f"a different recipe earlier in this import has the same id, {external_id[:60]!r}."
            self.report.fail(Failure(found.file, found.position, reason))
        if len(self.batch) >= _BATCH_RECIPES or self.photo_bytes >= _BATCH_PHOTO_BYTES:
            self.flush()

    def flush(self) -> None:
        batch, self.batch, self.photo_bytes = self.batch, [], 0
        self.matcher.match(batch)
        outcomes = [_outcome(item) for item in batch]
        changed = [pair for pair in zip(batch, outcomes, strict=True) if pair[1] != "unchanged"]
        if changed and not self.dry_run:
            self._store(changed)
        for item, outcome in zip(batch, outcomes, strict=True):
            self.report.add(outcome, item.found, item.stored.pk if item.stored else None)

    def _store(self, changed: list[tuple[Incoming, str]]) -> None:
        table = current_table()
        recipes, states = [], []
        for item, outcome in changed:
            found = item.found
            recipe = item.stored = item.stored or Recipe(
                owner_id=self.run.owner_id, is_private=bool(self.run.owner_id)
            )
            states.append(state_of(recipe) if outcome == "updated" else None)
            kept = {line: fix for line, fix in recipe.corrections.items() if line in found.draft.lines}
            recipe.corrections, recipe.archived = kept | found.corrections, False
            _attach_photo(recipe, found)
            recipes.append(apply_draft(recipe, found.draft, table))
        try:
            with transaction.atomic():
                self._write(recipes, [item for item, _ in changed], states)
        except IntegrityError:
            raise ValidationError(
                "Another import is adding the same recipes. Run this one again after it."
            ) from None

    def _write(
        self, recipes: list[Recipe], items: list[Incoming], states: list[dict[str, Any] | None]
    ) -> None:
        if not self.run.owner_id:
            collection, _ = Collection.objects.get_or_create(name=self.run.collection_name)
            for recipe in recipes:
                recipe.collection = collection
        if self.run.pk is None:  # a command that changes nothing leaves no run behind
            self.run.save()
        save_recipes(recipes)
        Origin.objects.bulk_create(
            [item.origin(recipe) for item, recipe in zip(items, recipes, strict=True)],
            update_conflicts=True,
            unique_fields=["recipe"],
            update_fields=["key", "fingerprint", "file"],
        )
        Change.objects.bulk_create(
            Change(run_id=self.run.pk, recipe_id=recipe.pk, other_state=state)
            for recipe, state in zip(recipes, states, strict=True)
        )


def _outcome(item: Incoming) -> str:
    recipe, draft = item.stored, item.found.draft
    if recipe is None:
        return "created"
    if recipe.archived:
        return "unchanged" if hasattr(recipe, "merged_into") else "created"
    if hasattr(recipe, "origin") and recipe.origin.fingerprint == item.fingerprint:
        return "unchanged"
    same = replace(draft, photo=None) == draft_of(recipe) and draft.photo in (None, stored_photo(recipe))
    return "unchanged" if same and item.found.corrections.items() <= recipe.corrections.items() else "updated"


def _attach_photo(recipe: Recipe, found: Found) -> None:
    if not (content := found.draft.photo):
        return
    try:
        prepared = prepare_photo(content)
    except PhotoError as error:
        found.draft.review_notes.append(f"The photo was left out. {error}")
        return
    # An exported photo is kept to the byte: encoding it again would lose a little each time.
    with Image.open(io.BytesIO(content)) as given, Image.open(io.BytesIO(prepared)) as drawn:
        is_ready = given.format == "JPEG" and given.size == drawn.size and given.info == drawn.info
    recipe.photo = store_photo(content if is_ready else prepared)
