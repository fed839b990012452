"""Tells when familiar words name a dish or a product, which holds more than those words say."""

from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.vocabulary import Clause, Vocabulary
from mealplanner.foods.words import word_set

_CUT_VEGETABLES = word_set("stick strip ring")
_GROWN = word_set("vegetables fruit pulses")
# After another food these name a dish or a sweet: chicken parmesan, lemon creams.
_DISH_NOUNS = word_set("parmesan cream ice")


def names_a_dish(vocabulary: Vocabulary, clause: Clause) -> bool:
    if not clause.foods:
        return False
    return _has_a_flavour(clause) or _is_an_unnamed_soup(clause) or _ends_in_another_noun(vocabulary, clause)


def is_a_shaped_product(clause: Clause, index: int) -> bool:
    """Carrot sticks are carrots, but mozzarella sticks are a product with other things in it."""
    food = _food_before(clause, index)
    word = clause.words[index]
    if food is None or word in food.unit_grams or (word == "crumble" and food.family in ("cheese", "pork")):
        return False
    if word in ("link", "log") and food.family in (*ANIMAL_FAMILIES, "cheese"):
        return False
    return not (food.aisle == "Fruit and vegetables" and word in _CUT_VEGETABLES)


def _food_before(clause: Clause, index: int) -> Food | None:
    return next((phrase.term.food for phrase in clause.foods if phrase.end == index), None)


def _has_a_flavour(clause: Clause) -> bool:
    """Coconut shrimp, fried fish, wasabi peas and bean curry."""
    start, _, (food, *_) = clause.foods[-1]
    assert food
    before = _food_before(clause, start)
    if clause.words[start:] in (("curry",), ("chili",), ("wrap",)):
        return before is not None and (before.group == "protein" or clause.words[start] == "curry")
    if food.family in ("poultry", "beef", "fish", "shellfish"):
        flavoured = before is not None and before.family not in ANIMAL_FAMILIES
        return flavoured or not {"fried", "crispy"}.isdisjoint(clause.words[:start])
    if before is None or (food.family and before.family == food.family):
        return False
    if food.family in _GROWN:
        return before.family not in _GROWN
    return " ".join(clause.words[start:]) in _DISH_NOUNS


def _is_an_unnamed_soup(clause: Clause) -> bool:
    """Cream of tomato and condensed cheddar are soups, thickened with whatever the maker chose."""
    start, _, (food, *_) = clause.foods[-1]
    assert food
    if "condensed" in clause.words[:start] and food.family in (*_GROWN, *ANIMAL_FAMILIES, "cheese"):
        return True
    loose = clause.loose()
    follows_cream = any(clause.words[index - 1 : index + 1] == ("cream", "of") for index in loose)
    return follows_cream and {"soup", "choice"}.isdisjoint(clause.words)


def _ends_in_another_noun(vocabulary: Vocabulary, clause: Clause) -> bool:
    """A name ends in what the thing is, so brandy snaps are not brandy, nor a nut roast nuts."""
    _, end, (food, *_) = clause.phrases[-1]
    trailing = clause.words[end:]
    if food is None or not trailing or not vocabulary.lists.remarks.isdisjoint(trailing):
        return False
    last = trailing[-1]
    if last.startswith("flavo") and food.family in (*ANIMAL_FAMILIES, "cheese", "vegetables"):
        return True
    if last in vocabulary.lists.cuts:
        return food.family in (*_GROWN, "nuts")
    return last in vocabulary.lists.incidental and not last.endswith(("ed", "ing", "ly"))
