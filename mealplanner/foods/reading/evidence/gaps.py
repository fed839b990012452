"""What the parts of the trust rule share."""

from typing import NamedTuple

from mealplanner.foods.food import Food
from mealplanner.foods.language.units import CONTAINER_BY_SPELLING
from mealplanner.foods.language.wordlists import grammar
from mealplanner.foods.language.words import Words
from mealplanner.foods.reading.clauses import Clause, Role
from mealplanner.foods.reading.kinds import Kind, kind_named, kind_of

WORDS = grammar("evidence")
_HEAVIEST_PACKED_BY_THE_SEVERAL = 200


class Gap(NamedTuple):
    reason: str
    words: Words = ()
    role: Role = Role.NAME
    # The head is only the flavour of something else, so the weight of one of it says nothing.
    misleads: bool = False
    # Nobody uses so much of it: 350 g of curry is no curry powder.
    too_much: bool = False


def kind_in(clause: Clause) -> Kind:
    """Of what the clause names."""
    nouns = [phrase for phrase in clause.phrases if not phrase.term.describes]
    if not nouns:
        return kind_named("made")
    _, end, term = clause.head or nouns[-1]
    if term.food:
        return kind_of(term.food, clause.words[end - 1])
    return kind_named("made" if term.findings.by_brand or term.allergens is None else "rare")


def comes_in(food: Food | None, kind: Kind, unit: str) -> bool:
    is_its_own = food is not None and unit in food.unit_grams and unit not in CONTAINER_BY_SPELLING
    return unit in kind.comes_in or (is_its_own and not kind.ending)


def could_be_a_flavour(food: Food, last_word: str, kind: Kind) -> bool:
    """Whether its name in the singular may stand for a product: a carton of chicken, a box of lemon."""
    if food.base in WORDS["not_flavours"]:
        return False
    if last_word in WORDS["flavours"]:
        return True
    if last_word in kind.comes_in:
        return False
    # A pack would hold several of these, so the line would use the plural.
    counted = food.aisle == "Fruit and vegetables" and food.sold_by == "pieces"
    is_small = kind.name == "fruit" or (food.piece_grams or 0) <= _HEAVIEST_PACKED_BY_THE_SEVERAL
    return (counted and is_small) or (
        food.stable_name.endswith("s")
        and not last_word.endswith("s")
        and last_word[:4] in food.stable_name.split()[-1]
    )
