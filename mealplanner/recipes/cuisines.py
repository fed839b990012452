"""Cuisines, in regions whose dishes are served together."""

from functools import lru_cache

import numpy as np

from mealplanner.recipes.words import fold, words_in
from recommender.algorithms.data import Floats, Indexes
from recommender.algorithms.styles import REGION_NAMES, TELLING_FOODS
from recommender.algorithms.styles import Region as Region

_PHRASES = [
    (f" {name.replace('-', ' ')} ", region)
    for region in REGION_NAMES
    for name in REGION_NAMES[region].split()
]
_NEIGHBOURS = {
    (Region.NORTHERN, Region.MEDITERRANEAN): 0.7,
    (Region.MEDITERRANEAN, Region.MIDDLE_EASTERN): 0.7,
    (Region.MIDDLE_EASTERN, Region.SOUTH_ASIAN): 0.5,
    (Region.MIDDLE_EASTERN, Region.AFRICAN): 0.6,
    (Region.AFRICAN, Region.SOUTH_ASIAN): 0.6,
    (Region.AFRICAN, Region.LATIN): 0.5,
    (Region.LATIN, Region.NORTHERN): 0.4,
    (Region.LATIN, Region.MEDITERRANEAN): 0.4,
    (Region.NORTHERN, Region.MIDDLE_EASTERN): 0.3,
}
# A main dish of no known cuisine is most often a Western one.
_WITH_AN_UNKNOWN_MAIN = {Region.NORTHERN: 0.8, Region.MEDITERRANEAN: 0.7}
_OTHERWISE_WITH_AN_UNKNOWN_MAIN = 0.3


@lru_cache(maxsize=5000)
def region_of(text: str, features: frozenset[str] = frozenset()) -> Region:
    """`text` is a cuisine as a source names it, or a title."""
    words = f" {' '.join(words_in(fold(text)))} " if text else ""
    if named := next((region for phrase, region in _PHRASES if phrase in words), None):
        return named
    if {"soy sauce", "ginger"} <= features:
        return Region.EAST_ASIAN
    return next((region for region, foods in TELLING_FOODS.items() if foods & features), Region.NONE)


def agreement(mains: Indexes, sides: Indexes) -> Floats:
    """Mains × sides, given as regions: 1 within a region, less between neighbours, and otherwise 0."""
    table = np.eye(len(Region))
    for (one, other), value in _NEIGHBOURS.items():
        table[one, other] = table[other, one] = value
    table[Region.NONE] = [_WITH_AN_UNKNOWN_MAIN.get(side, _OTHERWISE_WITH_AN_UNKNOWN_MAIN) for side in Region]
    table[:, Region.NONE] = 1
    return table[np.ix_(mains, sides)]
