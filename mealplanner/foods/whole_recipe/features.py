"""The ingredient names that the recommender learns tastes from, and a recipe's main ingredient."""

from collections import defaultdict
from collections.abc import Iterable

from mealplanner.foods.food import ANIMAL_FAMILIES, FAMILIES, Food
from mealplanner.foods.language.words import words_of
from mealplanner.foods.reading.lines import LineReading, read_line
from mealplanner.foods.table import FoodTable, builtin_table

# How much a gram counts towards being the main ingredient, and the grams assumed where a line has no amount.
_PROMINENCE = {
    **dict.fromkeys((*ANIMAL_FAMILIES, "game"), (8.0, 450.0)),
    "tofu": (6.0, 400.0),
    "pulses": (3.0, 400.0),
    "pasta": (4.0, 350.0),
    "rice": (3.0, 300.0),
    "grains": (3.0, 200.0),
    "eggs": (2.5, 100.0),
    "cheese": (1.5, 100.0),
    "bread": (1.5, 200.0),
    "nuts": (1.5, 60.0),
    "fruit": (1.0, 250.0),
    "vegetables": (0.7, 250.0),
    "dairy": (0.5, 200.0),
}
# A taste for one of these carries over to the rest of its family.
_AS_FEATURES = (*ANIMAL_FAMILIES, "pulses")
_USED_SPARINGLY = frozenset(
    {"bacon", "ham", "pepperoni", "salami", "onion", "spring onion", "celery", "shallot"}
)
_SPARING_GRAMS = 70.0
_WIDER_WORDS = {
    "meat": ("beef", "pork", "lamb", "poultry", "game"),
    "red meat": ("beef", "pork", "lamb", "game"),
    "seafood": ("fish", "shellfish"),
    "legume": ("pulses",),
    "dairy": ("dairy", "cheese"),
    **{" ".join(words_of(family)): (family,) for family in FAMILIES if family != "dairy"},
}


def features_of(lines: Iterable[LineReading]) -> list[str]:
    names: list[str] = []
    for line in lines:
        if line.food is None and line.name:
            names.append(line.name)
        for food in (line.food, *line.other_foods) if line.food else ():
            if food.sold_by != "nothing":
                names += [food.base or food.name, *([food.family] if food.family in _AS_FEATURES else [])]
    return list(dict.fromkeys(names))


def varieties_of(lines: Iterable[LineReading]) -> list[str]:
    """The foods that the features leave out: "chicken liver" is only "chicken" there, and "olive hummus"
    has no olives. Tastes are not learned for these, but a person can dislike one."""
    names: list[str] = []
    for line in lines:
        foods = (line.food, *line.other_foods) if line.food else ()
        names += [food.stable_name for food in foods if food.base not in ("", food.stable_name)]
        names += [name for food in line.flavours for name in (food.stable_name, food.base) if name]
    return list(dict.fromkeys(names))


def main_ingredient_of(lines: Iterable[LineReading]) -> str:
    scores: dict[str, float] = defaultdict(float)
    for line in lines:
        food = line.food
        if food and food.family in _PROMINENCE and line.matters and not line.optional:
            weight, usual_grams = _PROMINENCE[food.family]
            if food.base in _USED_SPARINGLY:
                usual_grams = _SPARING_GRAMS
            scores[food.family] += weight * (usual_grams if line.grams is None else line.grams)
    return max(scores, key=scores.__getitem__, default="")


def features_for(text: str, table: FoodTable | None = None) -> list[str]:
    """The features that a typed food stands for: "Fish" is every fish, and "beans" every kind of bean."""
    table = table or builtin_table()
    words = words_of(text[:200])
    if families := _WIDER_WORDS.get(" ".join(words)):
        named = [family for family in families if family in ANIMAL_FAMILIES]
        return _bases(
            (food for food in table.foods.values() if food.family in set(families) - set(named)), named
        )
    line = read_line(text, table)
    if line.food is None:
        return [line.name] if line.name else []
    family, names = line.food.family, table.vocabulary.name_words
    kinds = [
        f
        for f in table.foods.values()
        if family and f.family == family and names[f.key][-len(words) :] == words
    ]
    # A sweet potato is not a kind of potato, nor a peanut of nut; beans and lentils do come in kinds.
    return _bases(
        [line.food, *line.other_foods, *(kinds if family == "pulses" or "onion" in words else ())], []
    )


def _bases(foods: Iterable[Food], first: list[str]) -> list[str]:
    return list(dict.fromkeys(first + [food.base or food.name for food in foods]))
