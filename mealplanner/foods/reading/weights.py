"""Turns a line's amounts into grams of a particular food."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mealplanner.foods.food import ML_PER_CUP, Food
from mealplanner.foods.language.units import (
    CONTAINERS,
    GRAMS,
    INCHES,
    INFORMAL_MILLILITRES,
    MILLILITRES,
    is_exact,
)
from mealplanner.foods.language.wordlists import by_spelling, rules
from mealplanner.foods.language.words import words_of
from mealplanner.foods.reading.amounts import Amount, Quantity

_SIZE_FACTORS = {"huge": 1.6, "large": 1.35, "medium": 1.0, "small": 0.7, "mini": 0.35}
_SIZE_WORDS = by_spelling(rules("units")["size_words"])
_SPOON_FACTORS = {"heap": 1.4, "rounded": 1.2, "generous": 1.15, "scant": 0.9}
# Where a food has no weight of its own for the unit.
_USUAL_GRAMS = {
    "can": 400.0,
    "sprig": 1.0,
    "knob": 15.0,
    "spray": 0.3,
    "scoop": 30.0,
    "leaf": 1.0,
    "cube": 10.0,
}
_SHARES_OF_A_PIECE = {"half": 0.5, "quarter": 0.25, "wedge": 0.125, "slice": 0.1, "strip": 0.1}
# Cuts of a fruit or vegetable: the share of the whole, and the most that one weighs.
PRODUCE_CUTS = {
    **dict.fromkeys(("segment", "section"), (0.1, 25.0)),
    **dict.fromkeys(("chunk", "cube"), (0.12, 20.0)),
    **dict.fromkeys(("ring", "round", "disc", "coin"), (0.08, 60.0)),
    **dict.fromkeys(("ribbon", "shaving", "sliver", "baton"), (0.04, 10.0)),
    "ball": (0.02, 15.0),
    "spear": (0.15, 60.0),
    "steak": (0.3, 200.0),
}
_WHOLE_PIECES = frozenset(
    {"piece", "head", "link", "stalk", "stick", "ear", "loaf", "ball", "bar", "sheet", "rack"}
)
_WHOLE_PIECES |= {"serving", "square", "spear", "clove", "rib"}
_TORTILLA_GRAMS_BY_WIDTH_SQUARED = 0.72
_LARGEST_CUT_PIECE_GRAMS = 300
_SMALLEST_CUT_UP_GRAMS = 50
# A pint of these is a basket, not a measure of liquid.
_BASKET_GRAMS_PER_PINT = {"strawberries": 340.0, "blueberries": 320.0}


class Counted(NamedTuple):
    """What a line gives a number of: a package, a large bunch, a cup."""

    unit: str
    size: str = ""

    @property
    def label(self) -> str:
        return f"{self.size} {self.unit}".strip()


def counted_in(quantity: Quantity, food: Food, words: Sequence[str]) -> Counted | None:
    """None where the line has no amount, or states its own weight."""
    main = quantity.main
    if main is None or any(each.unit in GRAMS for each in (main, *quantity.restated)):
        return None
    if main.unit in MILLILITRES or main.unit in INCHES:
        return Counted(main.unit or "")
    unit, size = _unit_and_size(main, quantity.unit, food, words)
    cut = next((word for word in words if word in PRODUCE_CUTS), None)
    return Counted(quantity.pack or unit or cut or "piece", "" if size == "medium" else size)


def _remembered(counted: Counted, weights: Mapping[str, float]) -> float | None:
    """The grams of one. A cup settles a spoon too, and a bunch a large bunch."""
    if counted.label in weights:
        return weights[counted.label]
    if counted.unit in weights:
        return weights[counted.unit] * _SIZE_FACTORS[counted.size]
    for sizes in (MILLILITRES, INCHES):
        if counted.unit in sizes and (other := min(weights.keys() & sizes.keys(), default=None)):
            return weights[other] * sizes[counted.unit] / sizes[other]
    return None


def weigh(
    quantity: Quantity, food: Food, words: Sequence[str], remembered: Mapping[str, float] | None = None
) -> float | None:
    """`words` are those around the food, which may hold a size or a unit: "2 large garlic cloves".

    `remembered` has the grams of one, by `Counted.label`. It goes before the food's own weights.
    """
    main = quantity.main
    if main is None:
        return None
    if main.unit in GRAMS:
        grams: float | None = main.value * GRAMS[main.unit]
    elif (
        remembered
        and (counted := counted_in(quantity, food, words))
        and (one := _remembered(counted, remembered))
    ):
        grams = main.value * one
    elif main.unit in MILLILITRES:
        grams = _exact(main, food)
        stated = next((_exact(each, food) for each in quantity.restated if each.unit in GRAMS), None)
        if stated and (not grams or 0.5 < stated / grams < 2):
            # The author's own weight, which covers any spoonful that was added before it.
            return stated
    else:
        grams = _counted(quantity, main, food, words)
    if grams is None:
        return None
    for sign, amount in quantity.added:
        each = _exact(amount, food) if is_exact(amount.unit) else _by_unit(amount, amount.unit, food, words)
        grams += sign * (each or 0)
    return grams


def _exact(amount: Amount, food: Food) -> float | None:
    if amount.unit in GRAMS:
        return amount.value * GRAMS[amount.unit]
    if amount.unit == "pint" and food.key in _BASKET_GRAMS_PER_PINT:
        return amount.value * _BASKET_GRAMS_PER_PINT[food.key]
    factor = next((factor for word, factor in _SPOON_FACTORS.items() if word in amount.size), 1.0)
    if amount.unit == "cup":
        factor = min(factor, 1.1)
    return _poured(amount.value * MILLILITRES[amount.unit or ""] * factor, food)


def _poured(millilitres: float, food: Food) -> float | None:
    return millilitres * food.grams_per_ml if food.grams_per_ml else None


def _counted(quantity: Quantity, main: Amount, food: Food, words: Sequence[str]) -> float | None:
    unit = "sachet" if quantity.pack == "sachet" and "sachet" in food.unit_grams else quantity.unit
    # A later length is how to cut the food, except that a tortilla is known by its width.
    lengths = quantity.amounts if food.base == "tortilla" else (main, *quantity.restated)
    length = next((each for each in lengths if each.unit in INCHES), None)
    if length and (by_length := _by_length(length, food)):
        return by_length * (1 if length is main else main.value)
    if main.unit in INCHES:
        main, unit = main._replace(low=1, high=1), None

    # A fraction is of the whole food, and so is the count in "2 potatoes 1-inch cubes".
    if main.value < 1 or any(each.unit in INCHES for each in quantity.amounts):
        words = [word for word in words if word not in PRODUCE_CUTS or word in food.unit_grams]
    usual = _by_unit(main, unit, food, words)
    exact = sorted(
        (each for each in quantity.restated if is_exact(each.unit)), key=lambda a: a.unit not in GRAMS
    )
    stated = _exact(exact[0], food) if exact else None
    if not stated or not main.value or (usual and food.family == "bread" and exact[0].unit not in GRAMS):
        return usual
    per_item = quantity.per_item
    if per_item is None and exact[0].unit == "cup" and not quantity.container:
        per_item = False  # Nobody measures each potato.
    elif per_item is None and usual:
        # Take the reading that is nearer the usual weight. A container's size is mostly that of each.
        lean = math.log(1.5 if _is_about(exact[0]) else 2.5) if quantity.container and main.value > 1 else 0.0
        per_item = abs(math.log(stated * main.value / usual)) - lean < abs(math.log(stated / usual))
    elif per_item is None:
        per_item = bool(quantity.container)
    return stated * main.value if per_item else stated


def _is_about(amount: Amount) -> bool:
    """A label is exact, so an estimate is more often of the total."""
    return (
        amount.match.string[: amount.match.start()]
        .rstrip(" .")
        .lower()
        .endswith(("about", "approx", "approximately"))
    )


def _by_length(length: Amount, food: Food) -> float | None:
    inches = length.value * INCHES[length.unit or ""]
    if food.base == "tortilla" and food.key.endswith("tortilla"):
        return _TORTILLA_GRAMS_BY_WIDTH_SQUARED * inches**2 if 4 <= inches <= 14 else None
    return inches * food.unit_grams["inch"] if "inch" in food.unit_grams else None


def _unit_and_size(
    amount: Amount, unit: str | None, food: Food, words: Sequence[str]
) -> tuple[str | None, str]:
    sizes = (*amount.size.replace(".", "").split(), *words)
    size = next((_SIZE_WORDS[word] for word in sizes if word in _SIZE_WORDS), "")
    if unit is None:
        own = food.stable_name.split()
        named = (word for word in words if word in food.unit_grams or word in _SHARES_OF_A_PIECE)
        unit = next((word for word in named if word not in _SIZE_WORDS and word not in own), None)
        unit = "head" if "bulb" in words and "head" in food.unit_grams else unit
        if unit in ("half", "quarter") and food.family == "poultry":
            unit = None  # a breast half is what is sold as one breast
    return unit, size


def _by_unit(amount: Amount, unit: str | None, food: Food, words: Sequence[str]) -> float | None:
    unit, size = _unit_and_size(amount, unit, food, words)
    each = _one_cut(unit, food, words) or _one(unit, food)
    if each is None:
        return None
    if unit == "can":
        each = (
            food.unit_grams.get("large", each) if size == "large" else each * (0.55 if size == "small" else 1)
        )
    elif size in food.unit_grams and each == food.piece_grams:
        each = food.unit_grams[size]
    elif size and not _is_in_its_name(size, food, words):
        each *= _SIZE_FACTORS[size]
    return amount.value * each


def _is_in_its_name(size: str, food: Food, words: Sequence[str]) -> bool:
    """A mini baguette is a food of its own, and no smaller for the word."""
    return size in food.stable_name or any(size in name and name in " ".join(words) for name in food.aliases)


def _one_cut(unit: str | None, food: Food, words: Sequence[str]) -> float | None:
    """Six orange segments are not six oranges."""
    piece = food.piece_grams or 0
    if food.group not in ("fruit", "vegetable") or piece < _SMALLEST_CUT_UP_GRAMS:
        return None
    if PRODUCE_CUTS.keys().isdisjoint((unit, *words)):
        return None
    named = {word for name in (food.name, *food.aliases) for word in words_of(name)}
    # Before the food, "round" and "steak" describe it.
    beside = (
        after if before in named else before
        for before, after in pairwise(words)
        if before in named or (after in named and before not in ("round", "steak"))
    )
    cut = unit or next((word for word in beside if word in PRODUCE_CUTS), None)
    if cut not in PRODUCE_CUTS or cut in food.unit_grams or cut in named:
        return None
    share, most = PRODUCE_CUTS[cut]
    return min(piece * share, most)


def _one(unit: str | None, food: Food) -> float | None:
    own, piece = food.unit_grams, food.piece_grams
    if unit is None:
        return piece or own.get("slice") or own.get("head") or food.can_grams
    if unit in own:
        return own[unit]
    if unit in CONTAINERS:
        return next((own[other] for other in CONTAINERS if other in own), None) or _usual_container(
            unit, food
        )
    if unit in INFORMAL_MILLILITRES:
        return INFORMAL_MILLILITRES[unit] * (food.grams_per_ml or 1)
    if unit == "handful":
        return min(max((food.grams_per_ml or 0.5) * ML_PER_CUP / 2, 25), 30 if food.group == "fat" else 60)
    if unit == "bunch":
        return 40.0 if food.seasoning else 300.0
    if unit == "piece" and piece and piece > _LARGEST_CUT_PIECE_GRAMS:
        return own.get("slice", 100.0)
    if unit in _SHARES_OF_A_PIECE and piece:
        whole_slice = unit in ("slice", "strip") and food.group == "protein"
        return min(piece, 60) if whole_slice else piece * _SHARES_OF_A_PIECE[unit]
    if unit in _WHOLE_PIECES and piece:
        return piece
    if unit == "serving" and food.group and (units := food.per_100g[f"{food.group}_units"]):
        return 100 / units * (3 if food.group == "bread" else 1)
    return _USUAL_GRAMS.get(unit)


def _usual_container(unit: str, food: Food) -> float | None:
    if unit == "can":
        return _USUAL_GRAMS["can"]
    return 350.0 if unit == "jar" and not food.seasoning else 250.0 if food.group == "vegetable" else None
