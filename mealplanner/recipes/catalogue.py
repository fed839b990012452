"""Every recipe as arrays, cached in each process and kept in step with the database."""

import sys
import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mealplanner.foods.nutrition import column_of
from mealplanner.measures import MEASURE_INDEX, MICRONUTRIENTS, ROW_COUNT, allergen_mask
from mealplanner.recipes.courses import COURSE_LABELS, meal_bit
from mealplanner.recipes.exclusions import Brand, Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.web.quick_select import quick_rows
from recommender.algorithms.data import Floats, Indexes, Items, Mask
from recommender.algorithms.memory import release_freed_memory
from recommender.source import ItemSource

_COURSE_CODES = {course: code for code, course in enumerate(COURSE_LABELS)}
_FIELDS = [
    "id",
    "owner_id",
    "is_private",
    "listed",
    "course",
    "meal_mask",
    "allergen_mask",
    "contained_mask",
    "brand_allergens",
    "allergens_known",
    "line_count",
    "step_count",
    "minutes",
    "title",
    "nutrition",
    "features",
    "varieties",
    "keeps_days",
    "freezes",
    "batch_servings",
    "groceries",
    "cuisine",
    "tags",
]
_ROWS_AT_ONCE = 5000
_ALL = slice(None)

Label = TypeVar("Label")


@dataclass(frozen=True, eq=False)
class Columns:
    """Each array has one place per recipe along its last axis."""

    ids: Indexes
    private_to: Indexes  # the owner of a private recipe, otherwise 0
    listed: Mask
    course: NDArray[np.int8]
    meal_mask: NDArray[np.int8]
    allergen_mask: NDArray[np.int32]
    allergens_known: Mask
    line_count: NDArray[np.int32]
    step_count: NDArray[np.int32]
    minutes: NDArray[np.int32]  # 0 where unknown
    titles: NDArray[np.object_]
    amounts: Floats  # `MEASURE_INDEX` and `MOST_INDEX` × recipes, per serving; NaN where unknown
    # The part of `allergen_mask` that no brand is free of; all of it unless given.
    contained_mask: NDArray[np.int32] = field(kw_only=True, default_factory=lambda: np.zeros(0, np.int32))
    # Unless given: eaten at once, and made in any amount.
    keeps_days: NDArray[np.int32] = field(kw_only=True, default_factory=lambda: np.zeros(0, np.int32))
    freezes: Mask = field(kw_only=True, default_factory=lambda: np.zeros(0, bool))
    batch_servings: Floats = field(kw_only=True, default_factory=lambda: np.zeros(0))
    # A tuple for each recipe, in lower case: its cuisine, then its tags. None of them unless given.
    tags: NDArray[np.object_] = field(kw_only=True, default_factory=lambda: np.zeros(0, object))

    def __post_init__(self) -> None:
        if len(self.contained_mask) != len(self.ids):
            object.__setattr__(self, "contained_mask", self.allergen_mask)
        for name in ("keeps_days", "freezes", "batch_servings"):
            if len(given := getattr(self, name)) != len(self.ids):
                object.__setattr__(self, name, np.zeros(len(self.ids), given.dtype))
        if len(self.tags) != len(self.ids):
            object.__setattr__(self, "tags", np.fromiter([()] * len(self.ids), object))


@dataclass(frozen=True, eq=False)
class Catalogue(Columns):
    """A snapshot, in order of id. A recipe's place in the arrays is its `position`."""

    features: sparse.csr_array  # in 32 bits, as the models want them, so that they need no copy
    feature_columns: dict[str, int]
    cache: dict[Any, Any] = field(default_factory=dict)  # for what others derive from this snapshot
    # Recipes × the foods that their features do not name
    varieties: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    variety_columns: dict[str, int] = field(default_factory=dict)
    # Recipes × what only some brands of a product hold
    brands: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    brand_columns: dict[Brand, int] = field(default_factory=dict)
    # Recipes × the shopping list's keys: grams to buy for one serving
    groceries: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    grocery_columns: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.groceries.shape[0] != len(self):
            object.__setattr__(self, "groceries", sparse.csr_array((len(self), len(self.grocery_columns))))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def items(self) -> Items:
        # No model reads the micronutrients, and each keeps a copy of what it is given.
        rows = zip(MEASURE_INDEX, self.amounts, strict=False)
        measures = {key: row for key, row in rows if key not in MICRONUTRIENTS}
        measures["minutes"] = np.where(self.minutes > 0, self.minutes, np.nan)
        names = list(self.feature_columns)
        return Items(self.ids, self.features, names, self.titles.tolist(), measures, self.tags.tolist())

    @cached_property
    def public(self) -> Mask:
        return np.asarray(self.private_to == 0)

    def readable_by(self, user_id: int) -> Mask:
        return np.asarray(self.public | (self.private_to == user_id))

    def visible_to(self, user_id: int) -> Mask:
        return self.listed & self.readable_by(user_id)

    def suits(self, meal: str) -> Mask:
        return np.asarray(self.meal_mask & meal_bit(meal) != 0)

    def of_course(self, course: str, positions: Indexes | slice = _ALL) -> Mask:
        return np.asarray(self.course[positions] == _COURSE_CODES[course])

    def holds_any(self, allergens: Iterable[str]) -> Mask:
        """Given `Exclusions`, not counting the products whose own brand is free of the allergen."""
        exclude = allergens if isinstance(allergens, Exclusions) else Exclusions(allergens)
        bits = allergen_mask(exclude)
        if not any(brand in self.brand_columns for brand in exclude.own_brands):
            return np.asarray(self.allergen_mask & bits != 0)
        return np.asarray((self.contained_mask & bits != 0) | (self.brands @ self.doubted_brands(exclude)))

    def doubted_brands(self, exclude: Exclusions) -> Mask:
        """The columns of `brands` that keep a recipe from this person."""
        doubted = (brand[1] in exclude and brand not in exclude.own_brands for brand in self.brand_columns)
        return np.fromiter(doubted, dtype=bool, count=len(self.brand_columns))

    def has_any_food(self, names: Collection[str]) -> Mask:
        """`names` are of features or varieties."""
        found = np.zeros(len(self), dtype=bool)
        for held, columns in ((self.features, self.feature_columns), (self.varieties, self.variety_columns)):
            if wanted := [columns[name] for name in names if name in columns]:
                chosen = np.zeros(len(columns), dtype=held.dtype)
                chosen[wanted] = 1
                found |= held @ chosen > 0
        return found

    def positions(self, recipe_ids: Iterable[int]) -> Indexes:
        """Of those that are in the catalogue, in the order given."""
        wanted = np.fromiter(recipe_ids, dtype=np.int64)
        found = np.searchsorted(self.ids, wanted)
        inside = found < len(self)
        return np.asarray(found[inside][self.ids[found[inside]] == wanted[inside]], dtype=np.int64)


@dataclass(frozen=True)
class _Loaded:
    revision: int
    epoch: object
    stamp: object
    catalogue: Catalogue


_loaded: _Loaded | None = None
_loading = threading.Lock()


def current_catalogue() -> Catalogue:
    """One small query when nothing has changed; otherwise only the changed recipes are read."""
    global _loaded
    seen = _loaded
    if seen is not None and seen.stamp == _state()[2]:
        return seen.catalogue
    with _loading:
        revision, epoch, stamp = _state()
        old = _loaded
        if old is None or old.stamp != stamp:
            if old is not None and old.epoch == epoch and old.revision < revision:
                catalogue = _merged(old.catalogue, since=old.revision)
            else:
                catalogue = _merged(None, since=-1)
            old = _loaded = _Loaded(revision, epoch, stamp, catalogue)
        return old.catalogue


def _state() -> tuple[int, object, object]:
    # Plain SQL: this runs on every request, and the ORM would take ten times as long.
    found = quick_rows("SELECT revision, epoch, stamp FROM recipes_cataloguestate")
    return found[0] if found else (0, None, None)


def _merged(old: Catalogue | None, since: int) -> Catalogue:
    release_freed_memory()
    feature_columns = dict(old.feature_columns) if old else {}
    variety_columns = dict(old.variety_columns) if old else {}
    brand_columns = dict(old.brand_columns) if old else {}
    grocery_columns = dict(old.grocery_columns) if old else {}
    parts: list[Columns] = [old] if old else [_columns([])]
    features = [old.features.copy() if old else _incidence([], feature_columns, np.float32)]
    varieties = [old.varieties.copy() if old else _incidence([], variety_columns, bool)]
    brands = [old.brands.copy() if old else _incidence([], brand_columns, bool)]
    groceries = [old.groceries.copy() if old else _weights([], grocery_columns)]
    changed: Any = Recipe.objects.filter(revision__gt=since).values_list(*_FIELDS, named=True)
    rows = changed.iterator(chunk_size=_ROWS_AT_ONCE)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        parts.append(_columns(batch))
        features.append(_incidence([row.features for row in batch], feature_columns, np.float32))
        varieties.append(_incidence([row.varieties for row in batch], variety_columns, bool))
        brands.append(_incidence([_brands_of(row) for row in batch], brand_columns, bool))
        groceries.append(_weights([row.groceries for row in batch], grocery_columns))

    ids = np.concatenate([part.ids for part in parts])
    _, from_the_end = np.unique(ids[::-1], return_index=True)
    newest = len(ids) - 1 - from_the_end
    columns: dict[str, Any] = {
        column.name: _joined([getattr(part, column.name) for part in parts], newest)
        for column in fields(Columns)
    }
    return Catalogue(
        **columns,
        features=_stacked(features, len(feature_columns))[newest],
        feature_columns=feature_columns,
        varieties=_stacked(varieties, len(variety_columns))[newest],
        variety_columns=variety_columns,
        brands=_stacked(brands, len(brand_columns))[newest],
        brand_columns=brand_columns,
        groceries=_stacked(groceries, len(grocery_columns))[newest],
        grocery_columns=grocery_columns,
    )


def _joined(parts: list[NDArray[Any]], kept: Indexes) -> NDArray[Any]:
    """Row by row, since a copy of all the amounts is a tenth of a large site's memory."""
    joined = np.empty((*parts[0].shape[:-1], len(kept)), parts[0].dtype)
    for row in np.ndindex(joined.shape[:-1]):
        joined[row] = np.concatenate([part[row] for part in parts])[kept]
    return joined


def _columns(rows: list[Any]) -> Columns:
    def column(name: str, dtype: type) -> NDArray[Any]:
        return np.array([getattr(row, name) or 0 for row in rows], dtype=dtype)

    amounts = [column_of(row.nutrition) for row in rows]
    return Columns(
        ids=column("id", np.int64),
        private_to=np.array([(row.owner_id or -1) if row.is_private else 0 for row in rows], dtype=np.int64),
        listed=column("listed", bool),
        course=np.array([_COURSE_CODES[row.course] for row in rows], dtype=np.int8),
        meal_mask=column("meal_mask", np.int8),
        allergen_mask=column("allergen_mask", np.int32),
        contained_mask=column("contained_mask", np.int32),
        allergens_known=column("allergens_known", bool),
        line_count=column("line_count", np.int32),
        step_count=column("step_count", np.int32),
        minutes=column("minutes", np.int32),
        keeps_days=column("keeps_days", np.int32),
        freezes=column("freezes", bool),
        batch_servings=column("batch_servings", np.float64),
        titles=np.array([row.title for row in rows], dtype=object),
        amounts=np.array(amounts, dtype=np.float64).reshape(len(rows), ROW_COUNT).T,
        tags=np.fromiter((_tags(row.cuisine, *row.tags) for row in rows), object),
    )


@lru_cache(maxsize=2**12)
def _tags(*given: str) -> tuple[str, ...]:
    """Recipes share their strings, and mostly their tuples: a large catalogue has millions of tags."""
    return tuple(dict.fromkeys(sys.intern(name) for tag in given if (name := tag.strip().lower())))


def _brands_of(row: Any) -> list[Brand]:
    return [(product, name) for product, allergens in row.brand_allergens.items() for name in allergens]


def _incidence(rows: list[Collection[Label]], columns: dict[Label, int], dtype: type) -> sparse.csr_array:
    """One where a row has a label. New labels are added to `columns`."""
    held = [sorted({columns.setdefault(label, len(columns)) for label in row}) for row in rows]
    indices = np.array([column for own in held for column in own], dtype=np.int32)
    indptr = np.cumsum([0, *map(len, held)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices), dtype), indices, indptr), shape=(len(rows), len(columns)))


def _weights(rows: list[dict[str, float]], columns: dict[str, int]) -> sparse.csr_array:
    """Each row's values, under their keys. New keys are added to `columns`."""
    indices = np.array([columns.setdefault(key, len(columns)) for row in rows for key in row], dtype=np.int32)
    values = np.array([value for row in rows for value in row.values()], dtype=np.float64)
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, indices, indptr), shape=(len(rows), len(columns))).sorted_indices()


def _stacked(blocks: list[sparse.csr_array], width: int) -> sparse.csr_array:
    for block in blocks:
        block.resize((block.shape[0], width))
    return sparse.vstack(blocks, format="csr")


def item_source() -> ItemSource:
    catalogue = current_catalogue()
    return ItemSource(catalogue.items, catalogue.public)
