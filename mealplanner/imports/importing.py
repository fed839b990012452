"""Storing what the readers found, a short batch at a time, and then binding the links among it."""

import gc
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import QuerySet

from mealplanner.foods.current import current_table
from mealplanner.foods.table import FoodTable
from mealplanner.imports import binding, merged
from mealplanner.imports.directory import Directory
from mealplanner.imports.matching import Incoming, Matcher, digest
from mealplanner.imports.models import Change, ImportRun, Origin
from mealplanner.imports.rehearsal import Copies, Unstored
from mealplanner.imports.report import Report
from mealplanner.imports.updating import ORIGIN_FIELDS, Update, state_of, stored_photo, update_for
from mealplanner.imports.versions import Version
from mealplanner.recipes.formats import Failure, Found, Result
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import save_recipes, writing
from mealplanner.tabular import printable

__all__ = [
    "Progress",
    "collection_name",
    "find_collection",
    "import_recipes",
    "scope_of",
    "state_of",
    "stored_photo",
]

Progress = Callable[[int], None]

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_BATCH_RECIPES = 200
_BATCH_PHOTO_BYTES = 32 * 1024 * 1024
_MAX_NAME_CHARS = 200
_MEALIE = "mealie:"


def collection_name(text: str) -> str:
    name = " ".join(printable(text).split())
    if not name or len(name) > _MAX_NAME_CHARS:
        raise ValidationError(f"A collection needs a name of 1 to {_MAX_NAME_CHARS} characters.")
    return name


def find_collection(name: str) -> Collection | None:
    """In any letter case. Where earlier imports made both, the one that is spelt so."""
    alike = [each for each in Collection.objects.order_by("pk") if _folded(each.name) == _folded(name)]
    return min(alike, key=lambda each: each.name != name, default=None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def scope_of(run: ImportRun) -> QuerySet[Recipe]:
    """The recipes that this import may update and link to."""
    if run.owner_id:
        return Recipe.objects.filter(owner_id=run.owner_id, collection=None)
    collection = find_collection(run.collection_name)
    return collection.recipes.all() if collection else Recipe.objects.none()


def import_recipes(
    run: ImportRun, results: Iterable[Result], report: Report, progress: Progress, *, dry_run: bool = False
) -> None:
    """Each batch is whole or absent, so an interrupted import can simply be run again."""
    copies = Copies()
    if collection := None if run.owner_id else find_collection(run.collection_name):
        _name_after(collection, run)
        if collection.hidden:
            report.hidden_collections.append(collection.name)
    with closing(Unstored()) as unstored, _collecting_seldom():
        importer = _Importer(run, report, unstored if dry_run else None)
        for number, result in enumerate(results, 1):
            if isinstance(result, Failure):
                report.fail(result)
            else:
                copies.note(result)
                importer.add(result)
            progress(number)
        importer.flush()
        importer.is_copying = True
        for copy in copies.needed():
            importer.add(copy)
        importer.flush()
        importer.bind()


def _name_after(collection: Collection, run: ImportRun) -> None:
    if run.collection_name != collection.name:
        run.collection_name = collection.name
        ImportRun.objects.filter(pk=run.pk).update(collection_name=collection.name)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Each full garbage collection walks the food table, which would take a tenth of an import's time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Importer:
    def __init__(self, run: ImportRun, report: Report, unstored: Unstored | None) -> None:
        self.run, self.report, self.unstored = run, report, unstored
        self.matcher = Matcher(scope_of(run), run.keeps_both, run.is_pasted)
        self.seen: dict[int, int] = {}  # identity -> fingerprint, within this run
        self.pks: dict[int, int] = {}  # by fingerprint
        self.repeats: list[tuple[int, Found]] = []  # links may know a recipe by the names of its repeats
        self.dishes: list[Update] = []  # those with links are reported once their parts are known
        self.slugs: dict[str, str] = {}  # Mealie's, with the address of the recipe that has each
        with_address = scope_of(run).filter(external_id__contains=f" {_MEALIE}")
        self.longer_ids = set(with_address.values_list("external_id", flat=True))
        self.stand_in_pks = count(-1, -1)
        self.batch: list[Incoming] = []
        self.photo_bytes = 0
        self.is_copying = False

    def add(self, found: Found) -> None:
        external_id = found.draft.external_id = self._external_id(found)
        item = Incoming.of(found)
        identity = digest(external_id) if external_id else item.fingerprint
        if identity not in self.seen:
            self.seen[identity] = item.fingerprint
            self.batch.append(item)
            self.photo_bytes += len(found.draft.photo or b"")
        elif self.seen[identity] == item.fingerprint:
            self.report.add("unchanged", found)
            if found.names:
                self.repeats.append((item.fingerprint, _without_photo(found)))
        else:
            reason = f"a different recipe earlier in this import has the same id, {external_id[:60]!r}."
            self.report.fail(Failure(found.file, found.position, reason))
        if len(self.batch) >= _BATCH_RECIPES or self.photo_bytes >= _BATCH_PHOTO_BYTES:
            self.flush()

    def _external_id(self, found: Found) -> str:
        given, address = found.draft.external_id, found.names.address
        if self.run.owner_id:  # a person's recipes come from many places, whose ids mean nothing together
            return ""
        if not (given and address.startswith(_MEALIE)):
            return given
        # Each of Mealie's groups has its own slugs.
        longer = f"{given[:400]} {address[:90]}"
        is_taken = longer in self.longer_ids or self.slugs.setdefault(given, address) != address
        return longer if is_taken else given

    def flush(self) -> None:
        batch, self.batch, self.photo_bytes = self.batch, [], 0
        if not batch:
            return
        self.matcher.match(batch)
        table = current_table()
        updates = [self._update(item, table) for item in batch]
        if self.unstored:
            self._rehearse(updates, self.unstored)
        elif any(update.source for update in updates):
            updates = self._store(updates, table)
        for update in updates:
            self.pks[update.item.fingerprint] = update.recipe.pk
            if update.recipe.link_keys:
                update.item.found = _without_photo(update.item.found)
                self.dishes.append(update)
            else:
                self._report(update)

    def _update(self, item: Incoming, table: FoodTable) -> Update:
        blank = Recipe(owner_id=self.run.owner_id, is_private=bool(self.run.owner_id))
        return update_for(item, blank, table, is_copy=self.is_copying, dry_run=bool(self.unstored))

    def _rehearse(self, updates: list[Update], unstored: Unstored) -> None:
        for update in updates:
            recipe = update.recipe
            recipe.pk = recipe.pk or next(self.stand_in_pks)
            if update.source:
                entry = binding.entry_of(update.item.found, recipe.pk)
                unstored.add(replace(entry, title=recipe.title), recipe)

    def _store(self, updates: list[Update], table: FoodTable) -> list[Update]:
        """The batch was computed without the lock, so whatever was edited meanwhile is worked out again."""
        try:
            with writing():
                matched = [update.recipe.pk for update in updates if update.item.stored]
                now = dict(Recipe.objects.filter(pk__in=matched).values_list("pk", "revision"))
                stale = [u for u in updates if u.item.stored and now.get(u.recipe.pk) != u.recipe.revision]
                self.matcher.load([update.item for update in stale])
                again = {id(update): self._update(update.item, table) for update in stale}
                updates = [again.get(id(update), update) for update in updates]
                self._write(updates)
        except IntegrityError:
            raise ValidationError(
                "Another import is adding the same recipes. Run this one again after it."
            ) from None
        return updates

    def _write(self, updates: list[Update]) -> None:
        if changed := [update for update in updates if update.outcome != "unchanged"]:
            if not self.run.owner_id:
                name = self.run.collection_name
                collection = find_collection(name) or Collection.objects.create(name=name)
                _name_after(collection, self.run)
                for update in changed:
                    update.recipe.collection = collection
            if self.run.pk is None:  # a command that changes nothing leaves no run behind
                self.run.save()
            save_recipes([update.recipe for update in changed])
            if stored := [update.recipe.pk for update in changed if update.item.stored]:
                merged.follow(Recipe.objects.filter(pk__in=stored))
        Origin.objects.bulk_create(
            [update.item.origin(update.recipe, update.source) for update in updates if update.source],
            update_conflicts=True,
            unique_fields=["recipe"],
            update_fields=list(ORIGIN_FIELDS),
        )
        Change.objects.bulk_create(
            Change(
                run_id=self.run.pk,
                recipe_id=update.recipe.pk,
                other_state=update.before,
                left=update.before and Version.of(update.recipe).as_json(),
            )
            for update in changed
        )

    def bind(self) -> None:
        """Once all is in, so that the order of the files does not matter. Earlier dishes are healed too."""
        scope, owner_id, unstored = scope_of(self.run), self.run.owner_id, self.unstored
        waiting = [] if unstored else binding.waiting_dishes(scope)
        if not (waiting or self.dishes):
            return
        entries = list(unstored.entries()) if unstored else []
        replaced = {entry.pk for entry in entries}
        entries += [entry for entry in binding.stored_entries(scope) if entry.pk not in replaced]
        entries += [binding.entry_of(found, self.pks[fingerprint]) for fingerprint, found in self.repeats]
        directory = binding.directory_of(entries, owner_id)
        dishes = {update.recipe.pk: update.recipe for update in self.dishes}
        if unstored:
            table = current_table()
            binding.rehearse(dishes, directory, lambda pks: unstored.load(pks, owner_id, table), table)
        else:
            binding.bind_stored(waiting, directory)
            dishes |= Recipe.objects.in_bulk(dishes)
        for update in self.dishes:
            update.recipe = dishes[update.recipe.pk]
            self._report(update, directory)

    def _report(self, update: Update, directory: Directory | None = None) -> None:
        recipe, warnings = update.recipe, update.all_warnings()
        problems = {
            key: "several"
            if problem == "missing" and len(directory.meant_by(recipe.pk, key)) > 1
            else problem
            for key, problem in recipe.link_problems.items()
            if directory
        }
        recipe_id = recipe.pk if recipe.pk > 0 else None
        self.report.add(update.outcome, update.item.found, recipe_id, recipe, warnings, problems)
        if update.item.is_guess and update.outcome == "updated":
            self.report.note_namesake(update.item.found, recipe)


def _without_photo(found: Found) -> Found:
    return replace(found, draft=replace(found.draft, photo=None), copies=())
