"""Tells when a line gives only the flavour of a product, and its unit stands for the product itself."""

import re

from mealplanner.foods.amounts import Quantity
from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.vocabulary import Vocabulary
from mealplanner.foods.words import word_set, words_of

_TUB_SIZES = word_set("pint quart gallon")
_LIQUID_AISLES = ("Drinks", "Oils and sauces")
_TUB = re.compile(r"\b(?:tub|carton|pot|container|box|scoop)(?:e?s)?\b", re.IGNORECASE)
_FLAVOURING_FAMILIES = ("fruit", "nuts")
# Beside fruit and nuts, what ice creams, yogurts, cake mixes, stocks and spreads are known by.
_FLAVOURS = word_set(
    "vanilla chocolate chip coffee mint caramel toffee butterscotch fudge coconut maple cinnamon ginger "
    "chicken beef vegetable veggie garlic herb chive onion"
)
# A plural or a state: a carton of strawberries is fruit, and so is a tub of fresh or diced mango.
_THE_FOOD_ITSELF = re.compile(r"\w+(?:s|ed|ing)|fresh|frozen|raw|ripe|dry|cut|ground|whole|baby")
# In the singular, these are soups when they come in a can, and sauces in a jar.
_SOUPS_AND_SAUCES = {
    "can": word_set("mushroom onion celery potato tomato broccoli pea lentil"),
    "jar": word_set("mushroom tomato bean"),
}
_NO_SOUP = ("chickpea", "sweet potato")
_BOTTLE = re.compile(r"\bbottles?\b", re.IGNORECASE)
# The unit table reads a bottle as a jar, so only the line tells them apart.
_JAR = re.compile(r"^[^,;]*\bjars?\b", re.IGNORECASE)
_PACKED_IN = re.compile(r"\b(?:in|or)\b|\b(?:and|with)\b.*\b(?:juice|syrup|liquid|water|brine|oil)\b")
_HEAVIEST_PACKED_BY_THE_SEVERAL = 200


def is_only_a_flavour(vocabulary: Vocabulary, food: Food, quantity: Quantity, line: str) -> bool:
    """Two scoops of vanilla are ice cream and a carton of chicken is stock, but a pint of water is water."""
    if _unit_names_a_product(food, quantity) or _is_a_sauce_named_for_a_drink(food, quantity, line):
        return True
    written = re.findall(r"[^\W\d_]+", re.split(r"[,;]", quantity.description.lower())[0])
    if any(_THE_FOOD_ITSELF.fullmatch(word) for word in written):
        return False
    if quantity.container and _names_a_variety(vocabulary, food, quantity.container, written):
        return True
    if food.family == "cheese" and (quantity.container == "can" or _BOTTLE.search(line)):
        return True
    named = [word for word in written if word not in vocabulary.plain and word not in ("and", "of")]
    if not named or named[-1] != written[-1]:
        return False
    if quantity.container == "package" and len(named) == 1 and _is_packed_by_the_several(food):
        return True
    blended = quantity.unit == "cup" and len(named) == len(written) > 1 and named[-1] in _FLAVOURS
    if not (blended or quantity.unit in _TUB_SIZES or _TUB.search(line)):
        return False
    return _is_a_flavour(vocabulary, " ".join(named)) or all(_is_a_flavour(vocabulary, w) for w in named)


def _unit_names_a_product(food: Food, quantity: Quantity) -> bool:
    unit = quantity.unit
    if unit in _TUB_SIZES:
        return food.seasoning and food.aisle not in _LIQUID_AISLES and not food.name.endswith("juice")
    if unit == "cup":
        return food.seasoning and food.name.startswith("vanilla")
    if quantity.container in ("can", "package"):
        return food.name == "vanilla extract"
    if unit == "loaf":
        return food.seasoning or food.family in (*_FLAVOURING_FAMILIES, "vegetables", "pulses")
    return unit == "scoop" and (food.seasoning or food.family == "fruit")


def _is_a_sauce_named_for_a_drink(food: Food, quantity: Quantity, line: str) -> bool:
    """Vodka and wine come in bottles, so a jar of either is a cooking sauce."""
    is_alcoholic = food.aisle == "Drinks" and "alcohol" in (food.allergens or ())
    return is_alcoholic and quantity.container == "jar" and bool(_JAR.search(line))


def _names_a_variety(vocabulary: Vocabulary, food: Food, container: str, written: list[str]) -> bool:
    """A can of mushroom or of beef barley is soup, and a packet of sage and onion is stuffing."""
    words = words_of(_PACKED_IN.split(" ".join(written))[0])
    if not words or food.name.endswith(("soup", "stock")):
        return False
    if words[-1] in _SOUPS_AND_SAUCES.get(container, ()):
        return not any(name in food.name for name in _NO_SOUP)
    foods = [phrase for phrase in vocabulary.phrases(words) if phrase.term.food]
    if len(foods) < 2 or foods[-1].end < len(words):
        return False
    joined = not {"and", "with"}.isdisjoint(words[foods[0].end : foods[-1].start])
    kinds = {phrase.term.food.family for phrase in foods if phrase.term.food}
    return joined or (container == "can" and len(kinds) > 1 and not kinds.isdisjoint(ANIMAL_FAMILIES))


def _is_packed_by_the_several(food: Food) -> bool:
    """A packet would hold onions, so a packet of onion is soup or gravy."""
    is_small = 0 < (food.piece_grams or 0) <= _HEAVIEST_PACKED_BY_THE_SEVERAL
    return food.aisle == "Fruit and vegetables" and food.sold_by == "pieces" and is_small


def _is_a_flavour(vocabulary: Vocabulary, name: str) -> bool:
    term = vocabulary.terms.get(words_of(name))
    if name in _FLAVOURS or not (term and term.food):
        return name in _FLAVOURS
    # Only what can be counted has a plural to tell it by: a tub of applesauce is applesauce.
    food = term.food
    countable = bool(food.piece_grams) or food.name.endswith("s")
    return countable and (food.family in _FLAVOURING_FAMILIES or (food.seasoning and food.name == food.base))
