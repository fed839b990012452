"""Which recipe a source's link means. Where several could be meant, none is chosen."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from mealplanner.foods.reading.links import link_key
from mealplanner.recipes.formats.references import STORED, Names


@dataclass(frozen=True, slots=True)
class Entry:
    pk: int  # negative for a recipe that is not stored
    title: str
    external_id: str = ""
    names: Names = field(default_factory=Names)
    bundle: int = 0
    references: Mapping[str, Names] = field(default_factory=dict)


def _is_other(entry: Entry, target: Names) -> bool:
    """One with another address in its app is another recipe, whatever its slug or number."""
    return bool(target.address and entry.names.address) and not entry.names.address.startswith(STORED)


class Directory:
    """The recipes of one collection, or one person's own. A recipe may have several entries."""

    def __init__(self, entries: Iterable[Entry], elsewhere: Mapping[str, int] | None = None) -> None:
        """`elsewhere` has, by address, the recipes that an export links to and does not hold."""
        self.elsewhere = elsewhere or {}
        self._entries: dict[int, Entry] = {}
        self._index: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries.setdefault(entry.pk, entry)
            names, stem = entry.names, posixpath.basename(entry.names.path)
            keys = {("address", names.address), ("id", names.local_id), ("id", entry.external_id)}
            for key in keys | {("title", link_key(entry.title)), ("title", stem), ("stem", stem)}:
                if key[1]:
                    self._index[key].append(entry)

    def has_reference(self, dish: int, key: str) -> bool:
        """Whether the source gave this link, rather than a person."""
        return dish in self._entries and key in self._entries[dish].references

    def meant_by(self, dish: int, key: str) -> set[int]:
        """The recipes that this link could mean. A link with an id or a path never goes by its title."""
        if dish not in self._entries:
            return set()
        asking = self._entries[dish]
        target = asking.references.get(key, Names())
        if target.path:
            return {entry.pk for entry in self._by_path(asking, target.path)}
        if not target:
            found = [entry for entry in self._under("title", key) if entry.pk != dish]
        elif not (found := self._under("address", target.address)):
            if target.address in self.elsewhere:
                return {self.elsewhere[target.address]}
            found = [entry for entry in self._under("id", target.local_id) if not _is_other(entry, target)]
        return {entry.pk for entry in [e for e in found if e.bundle == asking.bundle] or found}

    def _under(self, kind: str, name: str) -> list[Entry]:
        return self._index.get((kind, name), [])

    def _by_path(self, asking: Entry, path: str) -> list[Entry]:
        """Cooklang counts from the top of the cookbook, wherever that is, and some apps from the file."""
        namesakes = self._under("stem", posixpath.basename(path))
        folders = PurePosixPath(asking.names.path).parents
        places = {posixpath.normpath(folder / path) for folder in folders[: 1 if path[:3] == "../" else None]}
        if exact := [entry for entry in namesakes if entry.names.path in places]:
            return exact
        # One that came separately was somewhere else, or came without its folders.
        ending = "/" + path.replace("../", "")
        return [
            entry
            for entry in namesakes
            if entry.bundle != asking.bundle
            and (entry.names.path.endswith(ending) or "/" not in entry.names.path)
        ]
