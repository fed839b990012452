"""A dish's cuisine and cooking method, from its tags, else its title, else its ingredients."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.data import Items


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
REGION_NAMES = {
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
# Foods that give a dish away when nothing names its cuisine.
TELLING_FOODS = {
    Region.EAST_ASIAN: {"sesame oil", "fish sauce", "oyster sauce", "hoisin sauce", "miso", "lemongrass"},
    Region.SOUTH_ASIAN: {"garam masala", "curry powder", "paneer", "ghee"},
    Region.MIDDLE_EASTERN: {"tahini", "sumac", "harissa", "ras el hanout", "za'atar"},
    Region.LATIN: {"salsa", "taco seasoning", "enchilada sauce", "refried beans", "tomatillo"},
    Region.MEDITERRANEAN: {"pesto", "feta", "mozzarella", "ricotta", "olives"},
}


class Method(IntEnum):
    NONE = 0
    SLOW_COOKED = 1
    STIR_FRIED = 2
    GRILLED = 3
    OVEN_COOKED = 4
    SIMMERED = 5
    FRIED = 6
    STEAMED = 7
    COLD = 8


# Here too the first that matches counts: a slow-cooker roast is not cooked in the oven.
_METHOD_NAMES = {
    Method.SLOW_COOKED: "slow-cooker slow-cooked crock crockpot",
    Method.STIR_FRIED: "stir-fry stir-fried stirfry wok",
    Method.COLD: "no-cook no-bake salad salads slaw coleslaw smoothie gazpacho",
    Method.GRILLED: "grill grilled grilling barbecued broil broiled kebab kebabs kabobs skewers",
    Method.SIMMERED: "soup soups stew stews stewed chowder braised poached curry pot-roast risotto",
    Method.OVEN_COOKED: "oven bake baked baking roast roasted traybake casserole gratin lasagna lasagne",
    Method.FRIED: "fried fry fritters skillet sauteed sautéed saute seared",
    Method.STEAMED: "steam steamed",
}
_WORD = re.compile(r"[^\W\d_]+")
_UNNAMED = 99


class _Vocabulary:
    """Finds which of a table's kinds a text names, as its place in the table."""

    def __init__(self, names: Mapping[Region, str] | Mapping[Method, str]) -> None:
        self._places = {name: place for place, text in enumerate(names.values()) for name in text.split()}
        self._openers = {name.partition("-")[0] for name in self._places}
        self.kinds = np.zeros(_UNNAMED + 1, np.uint8)
        self.kinds[: len(names)] = list(names)

    def place(self, words: list[str]) -> int:
        if self._openers.isdisjoint(words):
            return _UNNAMED
        phrases = (*words, *map("-".join, pairwise(words)))
        return min(self._places.get(phrase, _UNNAMED) for phrase in phrases)


_REGIONS, _METHODS = _Vocabulary(REGION_NAMES), _Vocabulary(_METHOD_NAMES)


def styles_of(items: Items) -> NDArray[np.uint8]:
    """Two rows: each item's `Region` and `Method`."""
    places = np.full((len(items), 2), _UNNAMED)
    if items.titles is not None and len(items):
        places[:] = [_places(title) for title in items.titles]
    for row, tags in enumerate(() if items.tags is None else items.tags):
        for column, place in enumerate(map(min, zip(*map(_tag_places, tags), strict=True))):
            if place != _UNNAMED:
                places[row, column] = place
    regions, methods = _REGIONS.kinds[places[:, 0]], _METHODS.kinds[places[:, 1]]
    for region, foods in TELLING_FOODS.items():
        regions[(regions == Region.NONE) & (items.features @ _naming(items.feature_names, foods) > 0)] = (
            region
        )
    return np.array([regions, methods])


def in_words(style: Region | Method) -> str:
    """As it stands before "dishes"."""
    if isinstance(style, Method):
        return style.name.lower().replace("_", "-")
    names = {Region.NORTHERN: "European and American", Region.LATIN: "Latin American"}
    return names.get(style, style.name.replace("_", " ").title())


def _places(text: str) -> tuple[int, int]:
    words = _WORD.findall(text.lower())
    return _REGIONS.place(words), _METHODS.place(words)


_tag_places = lru_cache(maxsize=2**14)(_places)


def _naming(names: Iterable[str], foods: set[str]) -> NDArray[np.float32]:
    pattern = re.compile(rf"\b(?:{'|'.join(foods)})\b")
    return np.array([bool(pattern.search(name)) for name in names], np.float32)
