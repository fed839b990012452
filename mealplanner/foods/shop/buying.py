"""How a food is sold, how long it keeps and what it costs, as a model estimates them. Plain Python."""

from dataclasses import dataclass
from functools import lru_cache

from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.shop.buying_table import GRAMS_IN, ML_IN, PackSize, row_for
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.foods.table import builtin_table

ESTIMATES_CURRENCY = "GBP"
_FRESH_AISLES = ("Fruit and vegetables", "Meat and fish", "Dairy and eggs", "Chilled")
# Of a food with no row only the aisle is known, so these are those of its shortest-lived usual food.
_CAUTIOUS_DAYS: dict[str, tuple[int | None, int | None]] = {
    "Fruit and vegetables": (3, 2),
    "Meat and fish": (2, 2),
    "Dairy and eggs": (5, 3),
    "Chilled": (3, 2),
    "Bakery": (3, 3),
    "Cans and jars": (None, 3),
    "Oils and sauces": (None, 7),
    "Drinks": (None, 3),
    "Other": (3, 3),
}


@dataclass(frozen=True, slots=True)
class Buying:
    """Grams are the shopping list's: drained, and without peel or stone. An unknown price is None."""

    pack_grams: float | None = None  # None: sold loose, by weight
    pack_label: str = ""
    keeps_days: int | None = None  # from the shop; None: months or more
    opened_days: int | None = None  # once opened or cut, and never past `keeps_days`
    freezes: bool = False
    price_per_kg: float | None = None
    by_piece: bool = False  # the pack is one onion, head, loaf or bunch
    label_share: float = 1.0  # how much of the weight on a label the list counts
    own: frozenset[str] = frozenset()  # which of "pack", "keeps" and "price" are a household's word


def buying_of(food: Food, us: bool = False) -> Buying:
    """For a food as it is bought, after `bought_as`. The price is in `ESTIMATES_CURRENCY`."""
    row = row_for(food.key)
    if row is None:
        keeps_days, opened_days = _CAUTIOUS_DAYS.get(food.aisle, (None, None))
        return Buying(None, "", keeps_days, opened_days, freezes=food.aisle in ("Frozen", "Meat and fish"))
    size = row.us if us else row.metric
    grams = _grams(size, food) if size else None
    return Buying(
        pack_grams=grams,
        pack_label=(size.label or _piece_name(food)) if size and grams else "",
        keeps_days=row.keeps_days,
        opened_days=row.opened_days,
        freezes=row.freezes,
        price_per_kg=estimated_price(food.key),
        by_piece=bool(size and grams and size.is_natural),
        label_share=_share(size, food),
    )


def aisle_of(food: Food) -> str:
    """Fresh food that keeps for months, by its row, is the frozen kind: so are its pack and its price."""
    row = row_for(food.key) if food.aisle in _FRESH_AISLES else None
    if row and row.freezes and row.keeps_days is None and row.opened_days is None:
        return "Frozen"
    return food.aisle if food.aisle in AISLES else AISLES[-1]


@lru_cache(maxsize=8192)
def estimated_price(key: str) -> float | None:
    """Of a kilogram, in `ESTIMATES_CURRENCY`."""
    row = row_for(key)
    if row is None or row.is_per_kg:
        return row.price if row else None
    # The built-in food: an admin's correction of its weights does not change what a kilogram costs.
    grams = _grams(row.metric, builtin_table().foods[key]) if row.metric else None
    return row.price / grams * 1000 if grams else None


def _piece_name(food: Food) -> str:
    measure = measure_of(food)
    return measure.unit if measure.is_counted and measure.unit else "piece"


def _grams(size: PackSize, food: Food) -> float | None:
    if size.unit in GRAMS_IN:
        grams = size.size * GRAMS_IN[size.unit]
    elif size.unit in ML_IN:
        grams = size.size * ML_IN[size.unit] * (food.grams_per_ml or 1.0)
    elif size.container:
        grams = size.size * (food.piece_grams or 0)
    else:
        measure = measure_of(food)
        grams = measure.grams if measure.is_counted else food.piece_grams or 0
    return round(grams * _share(size, food), 1) or None


def _share(size: PackSize | None, food: Food) -> float:
    is_canned = size.container in ("can", "jar") if size else food.sold_by == "cans"
    return (size and size.share) or (food.drained_share if is_canned and not food.liquid_is_food else 1.0)
