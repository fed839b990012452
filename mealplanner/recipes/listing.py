"""What recipes are grouped and ordered by, as arrays, and lists of them that load a page at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.derived import Derived, Rows
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import SUMMARY_FIELDS
from mealplanner.recipes.words import words_in
from recommender.algorithms.data import Indexes, Mask

_FACETS = ("main_ingredient", "cuisine", "collection_id", "owner_id")
_SORT_KEY = "S32"
_ROWS_AT_ONCE = 500


class RecipeList(Sequence[Recipe]):
    """A slice takes one query, so a Paginator can page it. Its recipes hold `SUMMARY_FIELDS`."""

    def __init__(self, user_id: int, ids: Indexes) -> None:
        self._user_id, self.ids = user_id, ids

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, index: int) -> Recipe: ...
    @overload
    def __getitem__(self, index: slice) -> list[Recipe]: ...
    def __getitem__(self, index: int | slice) -> Recipe | list[Recipe]:
        ids = np.atleast_1d(self.ids[index]).tolist()
        by_id = Recipe.objects.visible_to(self._user_id).only(*SUMMARY_FIELDS).in_bulk(ids)
        recipes = [by_id[pk] for pk in ids if pk in by_id]
        return recipes if isinstance(index, slice) else recipes[0]

    def __iter__(self) -> Iterator[Recipe]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            yield from self[start : start + _ROWS_AT_ONCE]


@dataclass(frozen=True)
class Facet:
    """One value for each recipe, as text; empty where it has none."""

    values: dict[str, int]
    codes: NDArray[np.int32]

    def having(self, value: str) -> Mask:
        return np.asarray(self.codes == self.values.get(value, -1))

    def counts(self, among: Mask) -> dict[str, int]:
        counts = np.bincount(self.codes[among], minlength=len(self.values)).tolist()
        return {value: count for value, count in zip(self.values, counts, strict=True) if count}


@dataclass(frozen=True)
class _Part:
    sort_keys: NDArray[np.bytes_]
    order: Indexes
    facets: dict[str, Facet]


def _facet_of(column: Sequence[Any]) -> Facet:
    values: dict[str, int] = {}
    code_of = {
        given: values.setdefault(str(given or "").strip().lower(), len(values)) for given in set(column)
    }
    return Facet(values, np.array([code_of[given] for given in column], dtype=np.int32))


def _part_of(rows: Rows) -> _Part:
    titles, *columns = zip(*rows, strict=True)
    keys = np.array([" ".join(words_in(title)).encode() for title in titles], dtype=_SORT_KEY)
    return _Part(keys, np.argsort(keys), dict(zip(_FACETS, map(_facet_of, columns), strict=True)))


_derived = Derived(("title", *_FACETS), _part_of)


def facet(catalogue: Catalogue, field: str) -> Facet:
    """`field` is main_ingredient, cuisine, collection_id or owner_id. Values are in lower case."""
    if ("facet", field) not in catalogue.cache:
        values, codes = {"": 0}, np.zeros(len(catalogue), dtype=np.int32)
        for positions, part in _derived.parts(catalogue):
            own = part.facets[field]
            shared = np.array([values.setdefault(value, len(values)) for value in own.values])
            codes[positions[positions >= 0]] = shared[own.codes[positions >= 0]]
        catalogue.cache["facet", field] = Facet(values, codes)
    found: Facet = catalogue.cache["facet", field]
    return found


def by_title(catalogue: Catalogue, among: Mask) -> Indexes:
    """The positions of these recipes, from A to Z."""
    if "by title" not in catalogue.cache:
        parts = _derived.parts(catalogue)
        places = np.concatenate([np.zeros(0, np.int64), *(where[part.order] for where, part in parts)])
        keys = np.concatenate([np.zeros(0, _SORT_KEY), *(part.sort_keys[part.order] for _, part in parts)])
        # The parts are sorted already, so a stable sort only has to merge them.
        merged = np.argsort(keys, kind="stable")
        merged = merged[places[merged] >= 0]
        places, keys = places[merged], keys[merged]
        # Equal titles go by id, so that every process pages through them alike.
        ranks = np.cumsum(keys != np.roll(keys, 1))
        catalogue.cache["by title"] = places[np.argsort(ranks * len(catalogue) + places, kind="stable")]
    order: Indexes = catalogue.cache["by title"]
    return order[among[order]]
