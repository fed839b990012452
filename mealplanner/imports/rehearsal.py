"""Recipes that are computed and not stored: those of a preview, and those that `analyse` reads."""

import json
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, replace

from mealplanner.foods.table import FoodTable
from mealplanner.imports import binding
from mealplanner.imports.directory import Directory, Entry
from mealplanner.imports.matching import Incoming
from mealplanner.imports.updating import given_version
from mealplanner.imports.versions import Version
from mealplanner.recipes.formats import Found
from mealplanner.recipes.formats.references import Names
from mealplanner.recipes.models import Recipe


class Copies:
    """Linked recipes that were written out inside their dishes, and that came in no other way."""

    def __init__(self) -> None:
        self._seen: set[Names] = set()
        self._waiting: dict[Names, Found] = {}

    def note(self, found: Found) -> None:
        if found.names.address:
            self._seen.add(Names(found.names.address))
        elif found.names.local_id and found.names.local_id == found.draft.external_id:
            self._seen.add(found.names)
        self._hold(found)

    def _hold(self, found: Found) -> None:
        for copy in found.copies:
            key = Names(copy.names.address) if copy.names.address else copy.names
            self._waiting.setdefault(
                key or Names(local_id=copy.draft.title), replace(copy, bundle=found.bundle)
            )
            self._hold(replace(copy, bundle=found.bundle))

    def needed(self) -> list[Found]:
        return [copy for key, copy in self._waiting.items() if key not in self._seen]


class Unstored:
    """What a preview would have written. It waits on disk, since any of it may turn out to be a part."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 - see `close`

    def close(self) -> None:
        self._file.close()

    def add(self, entry: Entry, recipe: Recipe) -> None:
        self._file.write(json.dumps([asdict(entry), Version.of(recipe).as_json()]) + "\n")

    def entries(self) -> Iterator[Entry]:
        self._file.seek(0)
        for entry, _ in map(json.loads, self._file):
            references = {key: Names(**target) for key, target in entry["references"].items()}
            yield Entry(**entry | {"names": Names(**entry["names"]), "references": references})

    def load(self, pks: Collection[int], owner_id: int | None, table: FoodTable) -> dict[int, Recipe]:
        """These recipes as the import would leave them, whether it writes them or not."""
        recipes = Recipe.objects.in_bulk([pk for pk in pks if pk > 0])
        self._file.seek(0)
        for entry, state in map(json.loads, self._file):
            if (pk := entry["pk"]) in pks:
                recipe = recipes.setdefault(pk, Recipe(pk=pk, owner_id=owner_id, is_private=bool(owner_id)))
                recipe.archived = False
                Version.from_json(state).fill(recipe, table)
        return recipes


def computed(results: Iterable[Found], table: FoodTable) -> list[Recipe]:
    """Each recipe from its lines alone, with the recipes among these that it links to."""
    given, copies = list(results), Copies()
    for found in given:
        copies.note(found)
    recipes: dict[int, Recipe] = {}
    entries, pks = [], []
    for found in (*given, *copies.needed()):
        # The same recipe twice is one recipe to a link, as it is once imported.
        pks.append(pk := -abs(Incoming.of(found).fingerprint))
        version = given_version(found)
        version.draft.published_nutrition = {}
        recipes[pk] = version.fill(Recipe(pk=pk), table)
        entries.append(binding.entry_of(found, pk))
    if any(entry.references for entry in entries):
        binding.rehearse(recipes, Directory(entries), lambda pks: {}, table)
    return [recipes[pk] for pk in pks[: len(given)]]
