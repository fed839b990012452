"""Which side dish goes with which main one, from what any recipe has: title, foods, nutrition and cuisine."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from mealplanner.foods.food import ANIMAL_FAMILIES
from mealplanner.foods.table import builtin_table
from mealplanner.measures import MEASURES
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.cuisines import Region, agreement, region_of
from mealplanner.recipes.derived import Derived
from mealplanner.recipes.dishes import KIND_OF, stem, stems
from mealplanner.recipes.words import fold, words_in
from recommender.algorithms.data import Floats, Indexes, Mask


class _Main(IntEnum):
    BARE = 0  # with no starch of its own
    STARCHY = 1
    IN_BREAD = 2
    SOUP = 3
    STARCHY_SOUP = 4
    SALAD = 5
    STARCHY_SALAD = 6
    SAUCY = 7  # a curry or a stew with no starch of its own


class _Side(IntEnum):
    VEGETABLE = 0
    SALAD = 1
    RICE = 2
    GRAIN = 3  # or pasta
    POTATO = 4
    BREAD = 5


# Columns: the kinds of `_Side`, in order.
_BY_KIND = np.array(
    [
        (1.0, 0.9, 1.0, 1.0, 1.0, 0.8),  # bare
        (0.9, 1.0, 0.0, 0.0, 0.0, 0.0),  # starchy
        (0.3, 1.0, 0.0, 0.0, 0.4, 0.0),  # in bread
        (0.0, 0.6, 0.0, 0.0, 0.0, 1.0),  # soup
        (0.0, 0.6, 0.0, 0.0, 0.0, 0.7),  # starchy soup
        (0.0, 0.0, 0.3, 0.5, 0.6, 1.0),  # salad
        (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),  # starchy salad
        (0.7, 0.6, 1.0, 1.0, 0.9, 0.9),  # saucy
    ]
)
# What a main dish's region makes of a side that belongs to no region: no boiled potatoes with a stir-fry.
_PLAIN_SIDES = np.array(
    [
        {
            Region.NONE: (0.9, 0.9, 0.8, 0.8, 0.8, 0.8),
            Region.NORTHERN: (1.0, 1.0, 0.5, 0.6, 1.0, 1.0),
            Region.MEDITERRANEAN: (0.9, 1.0, 0.5, 0.8, 0.9, 1.0),
            Region.MIDDLE_EASTERN: (0.7, 0.9, 0.9, 1.0, 0.4, 0.8),
            Region.AFRICAN: (0.8, 0.7, 1.0, 0.8, 0.4, 0.6),
            Region.SOUTH_ASIAN: (0.7, 0.5, 1.0, 0.6, 0.2, 0.4),
            Region.EAST_ASIAN: (0.8, 0.3, 1.0, 0.4, 0.0, 0.0),
            Region.LATIN: (0.7, 0.9, 1.0, 0.7, 0.6, 0.5),
        }[region]
        for region in Region
    ]
)
_WANTS_SIDE = np.array([1.0, 0.1, 0.2, 0.8, 0.5, 0.5, 0.0, 0.9])  # by `_Main`
_SHARED_VEGETABLE = 0.6  # the main dish has the side's vegetable, though it is not named for it
_SHARED_PULSES = 0.3
_SIDE_WITH_MEAT = 0.5

_LEAST_STARCH_UNITS = 0.7  # less is a thickening or a crumb
_LEAST_STARCH_GRAMS = 15  # of carbohydrate
_FULL_VEGETABLE_UNITS = 1.5
_FILLING_GRAMS = 45  # of carbohydrate, as in a bowl of beans
_LONGEST_TITLE = 300

_ROOTS = frozenset({"potato", "sweet potato", "cassava", "plantain", "taro", "purple yam"})
_AROMATICS = frozenset({"onion", "spring onion", "shallot", "chilli", "tomato paste", "horseradish"})
_IN_BREAD = stems(
    "sandwich burger hamburger cheeseburger wrap taco burrito quesadilla fajita enchilada pizza calzone "
    "panini toastie toast sub hoagie gyro pitta pita"
)
_BREADS = stems(
    "bread loaf roll bun biscuit scone muffin toast cornbread focaccia naan roti chapati flatbread baguette "
    "ciabatta breadstick pitta pita tortilla"
)
_SALADS = stems("slaw coleslaw raita kachumber salsa")
_SOUPS = stems("broth caldo harira avgolemono ramen potage")
_SAUCY = stems("curry dal dhal masala korma saag keema chilli chili stew casserole goulash tagine ragu")
_AFTER_THE_DISH = re.compile(r"\b(?:with|on|over)\b")


class _Dish(NamedTuple):
    as_main: _Main
    as_side: _Side
    region: Region
    vegetables: frozenset[str]
    named_vegetables: frozenset[str]  # those in its title
    has_bread: bool
    has_pulses: bool
    has_meat: bool


_CUISINES = Derived(("cuisine",), lambda rows: np.array([region_of(row[0]) for row in rows], dtype=np.int8))


def goes_with(catalogue: Catalogue, mains: Indexes, sides: Indexes) -> Floats:
    """Mains × sides, from 0 (never) to 1 (just right). Both are positions in the catalogue."""
    mains, sides = np.asarray(mains, dtype=np.int64), np.asarray(sides, dtype=np.int64)
    if not len(mains) or not len(sides):
        return np.zeros((len(mains), len(sides)))
    dishes, beside = _dishes(catalogue, mains), _dishes(catalogue, sides)
    kinds, regions = np.array([(dish.as_main, dish.region) for dish in dishes]).T
    side_kinds, side_regions = np.array([(side.as_side, side.region) for side in beside]).T

    fit = _BY_KIND[np.ix_(kinds, side_kinds)]
    is_plain = side_regions == Region.NONE
    fit *= np.where(is_plain, _PLAIN_SIDES[np.ix_(regions, side_kinds)], agreement(regions, side_regions))
    leading = [side.named_vegetables or side.vegetables for side in beside]
    fit[_overlap([dish.vegetables for dish in dishes], leading)] *= _SHARED_VEGETABLE
    fit[_overlap([dish.named_vegetables for dish in dishes], leading)] = 0
    both_pulses = np.outer([dish.has_pulses for dish in dishes], [side.has_pulses for side in beside])
    fit[both_pulses] *= _SHARED_PULSES
    fit[np.outer([dish.has_bread for dish in dishes], side_kinds == _Side.BREAD)] = 0
    fit[:, [side.has_meat for side in beside]] *= _SIDE_WITH_MEAT
    fit[~_is_main(catalogue, mains)[:, None] | (mains[:, None] == sides)] = 0
    return np.asarray(fit)


def wants_side(catalogue: Catalogue, mains: Indexes) -> Floats:
    """From 0 (a whole meal) to 1 (bare without a side), for positions in the catalogue."""
    mains = np.asarray(mains, dtype=np.int64)
    kinds = np.array([dish.as_main for dish in _dishes(catalogue, mains)], dtype=np.int64)

    def share(measure: str, full: float) -> Floats:
        amounts = np.nan_to_num(catalogue.amounts[MEASURES.index(measure), mains] / full, nan=0.5)
        return np.asarray(np.clip(amounts, 0, 1))

    vegetables = share("vegetable_units", _FULL_VEGETABLE_UNITS)
    filling = share("carbohydrate_g", _FILLING_GRAMS)
    wanted = _WANTS_SIDE[kinds]
    wanted = np.where(kinds == _Main.BARE, wanted - 0.45 * vegetables - 0.35 * filling, wanted)
    wanted = np.where(kinds == _Main.SAUCY, wanted - 0.3 * filling, wanted)
    wanted = np.where(kinds == _Main.STARCHY, 0.5 * (1 - vegetables) ** 2, wanted)
    return np.asarray(wanted * _is_main(catalogue, mains))


def _is_main(catalogue: Catalogue, positions: Indexes) -> Mask:
    is_meal = (catalogue.suits("lunch") | catalogue.suits("dinner"))[positions]
    return np.asarray(is_meal & ~catalogue.of_course("side", positions))


def _overlap(rows: list[frozenset[str]], columns: list[frozenset[str]]) -> Mask:
    return np.array([[not row.isdisjoint(column) for column in columns] for row in rows])


def _dishes(catalogue: Catalogue, positions: Indexes) -> list[_Dish]:
    known: dict[int, _Dish] = catalogue.cache.setdefault(_Dish, {})
    if missing := set(positions.tolist()) - known.keys():
        regions = np.zeros(len(catalogue), dtype=np.int8)
        for placed, part in _CUISINES.parts(catalogue):
            regions[placed[placed >= 0]] = part[placed >= 0]
        names, features = list(catalogue.feature_columns), catalogue.features
        amounts = catalogue.amounts[[MEASURES.index("bread_units"), MEASURES.index("carbohydrate_g")]]
        for position in missing:
            columns = features.indices[features.indptr[position] : features.indptr[position + 1]]
            foods = frozenset(names[column] for column in columns)
            title = catalogue.titles[position]
            known[position] = _read(title, foods, Region(regions[position]), *amounts[:, position])
    return [known[position] for position in positions.tolist()]


def _read(
    title: str, foods: frozenset[str], region: Region, bread_units: float, carbohydrate: float
) -> _Dish:
    """The two amounts are for a serving, and NaN where unknown."""
    text = fold(title[:_LONGEST_TITLE])
    words = frozenset(map(stem, words_in(text)))
    name = frozenset(map(stem, words_in(_AFTER_THE_DISH.split(text)[0])))
    kinds = {KIND_OF.get((word,)) for word in name}
    families = {_families().get(food) for food in foods}
    is_salad = "salad" in kinds or bool(name & _SALADS)

    starch = None
    if not carbohydrate < _LEAST_STARCH_GRAMS:
        starch = _starch(foods, families, name, bread_units)
    has_bread = starch is not None and "bread" in families
    # Lettuce wraps have no bread, but a pizza or a burger of unknown nutrition is taken at its word.
    is_in_bread = bool(words & _IN_BREAD) and (
        starch is _Side.BREAD or (starch is None and np.isnan(bread_units))
    )
    if is_in_bread:
        as_main = _Main.IN_BREAD
    elif "soup" in kinds or name & _SOUPS:
        as_main = _Main.SOUP if starch is None else _Main.STARCHY_SOUP
    elif is_salad:
        as_main = _Main.SALAD if starch is None else _Main.STARCHY_SALAD
    elif starch is not None:
        as_main = _Main.IN_BREAD if has_bread and starch is _Side.BREAD else _Main.STARCHY
    else:
        as_main = _Main.SAUCY if name & _SAUCY else _Main.BARE

    vegetables = frozenset(food for food in foods - _AROMATICS if _families().get(food) == "vegetables")
    return _Dish(
        as_main=as_main,
        as_side=starch if starch is not None else _Side.SALAD if is_salad else _Side.VEGETABLE,
        region=region or region_of(text, foods),
        vegetables=vegetables,
        named_vegetables=frozenset(food for food in vegetables if _is_named(food, words)),
        has_bread=has_bread,
        has_pulses="pulses" in foods,
        has_meat=not foods.isdisjoint(ANIMAL_FAMILIES),
    )


def _starch(
    foods: frozenset[str], families: set[str | None], name: frozenset[str], bread_units: float
) -> _Side | None:
    if "rice" in families:
        return _Side.RICE
    if name & _BREADS and "flour" in foods:
        return _Side.BREAD
    if foods & _ROOTS:
        return _Side.POTATO
    if "pasta" in families or ("grains" in families and not bread_units < _LEAST_STARCH_UNITS):
        return _Side.GRAIN
    if bread_units >= _LEAST_STARCH_UNITS or ("bread" in families and np.isnan(bread_units)):
        return _Side.BREAD  # or pastry, batter or dumplings
    return None


@cache
def _families() -> dict[str, str]:
    """By feature."""
    return {food.base or food.name: food.family for food in builtin_table().foods.values() if food.family}


@lru_cache(maxsize=1000)
def _names_of(feature: str) -> frozenset[frozenset[str]]:
    foods = (food for food in builtin_table().foods.values() if (food.base or food.name) == feature)
    names = {feature, *(name for food in foods for name in (food.name, *food.aliases))}
    if feature == "bell pepper":
        names.add("pepper")
    return frozenset(frozenset(map(stem, words_in(fold(name)))) for name in names)


def _is_named(feature: str, words: frozenset[str]) -> bool:
    return any(name <= words for name in _names_of(feature))
