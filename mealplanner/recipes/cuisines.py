"""Cuisines, in regions whose dishes are served together."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from mealplanner.recipes.words import fold, words_in
from recommender.algorithms.data import Floats, Indexes


class Region(IntEnum):
    NONE = 0  # plain, or not known
    NORTHERN = 1
    MEDITERRANEAN = 2
    MIDDLE_EASTERN = 3
    AFRICAN = 4
    SOUTH_ASIAN = 5
    EAST_ASIAN = 6
    LATIN = 7


# The first that matches counts, so "North African" comes before "African" and "South American" before
# "American". A hyphen joins the words of a name.
_NAMES = {
    Region.MIDDLE_EASTERN: """
        middle-eastern north-african moroccan tunisian algerian egyptian lebanese syrian israeli palestinian
        turkish persian iranian iraqi afghan arab arabic levantine armenian tagine shawarma
    """,
    Region.SOUTH_ASIAN: """
        south-asian indian pakistani bangladeshi bengali punjabi goan sri-lankan nepalese nepali masala
        tikka tandoori korma biryani dal dhal
    """,
    Region.EAST_ASIAN: """
        asian chinese cantonese sichuan szechuan taiwanese japanese korean thai vietnamese indonesian
        malaysian singaporean filipino cambodian burmese teriyaki stir-fry
    """,
    Region.LATIN: """
        latin south-american central-american mexican tex-mex southwestern caribbean jamaican cuban
        puerto-rican brazilian peruvian argentinian argentine colombian chilean venezuelan
    """,
    Region.AFRICAN: "african ethiopian nigerian ghanaian kenyan senegalese",
    Region.MEDITERRANEAN: "mediterranean italian sicilian tuscan greek spanish portuguese provencal cypriot",
    Region.NORTHERN: """
        american british english scottish welsh irish australian new-zealand canadian french european german
        austrian swiss dutch belgian polish hungarian czech russian ukrainian nordic scandinavian swedish
        danish norwegian finnish southern cajun
    """,
}
_PHRASES = [(f" {name.replace('-', ' ')} ", region) for region in _NAMES for name in _NAMES[region].split()]
# Foods that give a dish away when nothing names its cuisine.
_TELLING_FOODS = {
    Region.EAST_ASIAN: {"sesame oil", "fish sauce", "oyster sauce", "hoisin sauce", "miso", "lemongrass"},
    Region.SOUTH_ASIAN: {"garam masala", "curry powder", "paneer", "ghee"},
    Region.MIDDLE_EASTERN: {"tahini", "sumac", "harissa", "ras el hanout", "za'atar"},
    Region.LATIN: {"salsa", "taco seasoning", "enchilada sauce", "refried beans", "tomatillo"},
    Region.MEDITERRANEAN: {"pesto", "feta", "mozzarella", "ricotta", "olives"},
}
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
    return next((region for region, foods in _TELLING_FOODS.items() if foods & features), Region.NONE)


def agreement(mains: Indexes, sides: Indexes) -> Floats:
    """Mains × sides, given as regions: 1 within a region, less between neighbours, and otherwise 0."""
    table = np.eye(len(Region))
    for (one, other), value in _NEIGHBOURS.items():
        table[one, other] = table[other, one] = value
    table[Region.NONE] = [_WITH_AN_UNKNOWN_MAIN.get(side, _OTHERWISE_WITH_AN_UNKNOWN_MAIN) for side in Region]
    table[:, Region.NONE] = 1
    return table[np.ix_(mains, sides)]
