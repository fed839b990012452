"""The food table of this installation: the built-in one, with what its admins have added."""

from functools import cache, lru_cache
from uuid import UUID

from mealplanner.foods.food import Food, Portion
from mealplanner.foods.models import (
    PERSONAL_PREFIX,
    LoadedFood,
    OwnFood,
    PackagedFood,
    RememberedName,
    TableRevision,
)
from mealplanner.foods.own import own_food
from mealplanner.foods.sources.usda import UsdaRow, usda_food
from mealplanner.foods.table import FoodTable, builtin_table, search_text

LOADED_PREFIX = "fdc-"
OWN_PREFIX = "own-"
_MOST_SEARCH_WORDS = 8


def current_table() -> FoodTable:
    """Costs one query while nothing has changed."""
    token = TableRevision.objects.values_list("token", flat=True).first()
    return _table_at(token) if token else _untouched_table()


@lru_cache(maxsize=1)
def _table_at(token: UUID) -> FoodTable:
    return _InstalledTable()


@cache
def _untouched_table() -> FoodTable:
    table = _WithPersonalFoods.__new__(_WithPersonalFoods)
    table.__dict__ = builtin_table().__dict__  # shared, so that no process builds the vocabulary twice
    return table


class _WithPersonalFoods(FoodTable):
    """They are fetched at each use, so a change to one needs no new table. See `personal.may_use`."""

    def get(self, key: str) -> Food | None:
        if not key.startswith(PERSONAL_PREFIX):
            return super().get(key)
        row = PackagedFood.objects.keyed(key).first()
        return row.food if row else None


class _InstalledTable(_WithPersonalFoods):
    def __init__(self) -> None:
        rows = list(OwnFood.objects.order_by("pk"))
        names = list(RememberedName.objects.all())
        super().__init__(
            [_own_food(row) for row in rows if not row.removed],
            {each.name: (each.food_key, each.piece_grams) for each in names},
            {each.name: each.weights for each in names},
        )
        self._removed = {row.key: _own_food(row) for row in rows if row.removed}
        self._has_loaded_foods = LoadedFood.objects.exists()

    def get(self, key: str) -> Food | None:
        return super().get(key) or _loaded_food(key) or self._removed.get(key)

    def loaded(self, text: str, limit: int) -> list[Food]:
        words = search_text(text).split()[:_MOST_SEARCH_WORDS]
        if not words or not self._has_loaded_foods:
            return []
        rows = LoadedFood.objects.filter(superseded=False).order_by("branded", "fdc_id")
        for word in words:
            rows = rows.filter(search_text__contains=f" {word}")
        return [_from_row(row) for row in rows[:limit]]


def original_food(key: str) -> Food | None:
    """The food as it is without any admin's correction."""
    return builtin_table().get(key) or _loaded_food(key)


def loaded_product(barcode: str) -> Food | None:
    """Its latest revision, with any admin's correction."""
    number = LoadedFood.objects.filter(barcode=barcode, superseded=False).values_list("pk", flat=True).first()
    return None if number is None else current_table().get(f"{LOADED_PREFIX}{number}")


def _loaded_food(key: str) -> Food | None:
    number = key.removeprefix(LOADED_PREFIX)
    if number == key or not (number.isascii() and number.isdigit() and len(number) < 18):
        return None
    row = LoadedFood.objects.filter(pk=int(number)).first()
    return _from_row(row) if row else None


def _from_row(row: LoadedFood) -> Food:
    portions = tuple(Portion(label, grams) for label, grams in row.portions)
    usda = UsdaRow(row.category, row.description, row.nutrients, portions)
    food = usda_food(f"{LOADED_PREFIX}{row.fdc_id}", usda, f"USDA FoodData Central {row.fdc_id}")
    return food if row.branded else builtin_table().with_allergens(food)


def _own_food(row: OwnFood) -> Food:
    return own_food(row, original_food(row.key))
