"""The allergens that a line's own words state. One word that is not understood makes them unknown."""

from collections.abc import Iterator
from typing import NamedTuple

from mealplanner.foods.dishes import is_a_shaped_product, names_a_dish
from mealplanner.foods.measures import VEGAN, VEGETARIAN
from mealplanner.foods.vocabulary import Clause, Phrase, Vocabulary
from mealplanner.foods.words import BREAK, word_set

# What each claim rules out, and what is commonly used in its place.
_CLAIMS: dict[str, tuple[frozenset[str], frozenset[str]]] = {
    "glutenfree": (frozenset({"gluten"}), frozenset()),
    "dairyfree": (frozenset({"milk"}), frozenset({"soy", "tree_nut", "gluten"})),
    "eggfree": (frozenset({"egg"}), frozenset({"soy"})),
    "nutfree": (frozenset({"tree_nut", "peanut"}), frozenset({"sesame", "soy"})),
    "soyfree": (frozenset({"soy"}), frozenset()),
    "vegetarian": (VEGETARIAN | {"pork"}, frozenset({"soy", "gluten", "egg", "milk"})),
    "vegan": (VEGAN | {"pork"}, frozenset({"soy", "tree_nut", "gluten"})),
}
# As a choice of their own, these mean the ordinary kind: "almond or regular milk", "rice flour (or plain)".
_ORDINARY = word_set(
    "regular normal ordinary plain standard whole white any other nonfat lowfat reducedfat fullfat "
    "wholewheat purpose salted unsalted heavy real traditional not whatever"
)
_PURPOSES = word_set(
    "topping filling sauce marinade glaze dressing mixture batter coating crust frosting icing dough "
    "seasoning paste soup salad base dip gravy streusel chip fries steak noodle patty toast"
)
_PARTS = word_set("seed rib shell meat")
_DISCARDED = word_set("removed remove discarded discard scooped scraped intact left")


class Stated(NamedTuple):
    allergens: frozenset[str]
    unknown_words: frozenset[str]


def stated_allergens(vocabulary: Vocabulary, clauses: list[Clause]) -> Stated:
    found: set[str] = set()
    unknown: set[str] = set()
    open_choice = _offers_the_ordinary_kind(clauses)
    for position, clause in enumerate(clauses):
        for phrase in clause.phrases:
            words = clause.words[phrase.start : phrase.end]
            if _is_not_an_ingredient(clauses, position, phrase):
                continue
            if phrase.term.allergens is None:
                unknown.update(words)
            elif open_choice:
                found |= phrase.term.allergens
                for tail in range(1, len(words)):
                    ordinary = vocabulary.terms.get(words[tail:])
                    found |= (ordinary and ordinary.allergens) or set()
            else:
                found |= _under_claims(phrase.term.allergens, _claims(clauses, position, phrase) - set(words))
        for index in clause.loose():
            word = clause.words[index]
            if word not in vocabulary.plain or (
                word in vocabulary.lists.shapes and is_a_shaped_product(clause, index)
            ):
                unknown.add(word)
        if names_a_dish(vocabulary, clause):
            unknown.update(clause.words)
    # With no animal named, "4 chops" could be of any.
    cuts = vocabulary.lists.cuts & {clause.words[-1] for clause in clauses if not clause.foods}
    of_beans = cuts == {"kidney"} and any("bean" in clause.words for clause in clauses)
    if cuts and not of_beans and not found & VEGETARIAN:
        found |= {"meat", "pork"}
    if _offers_any_grain(clauses):
        found.add("gluten")
    unexplained = [hinted for hinted in _hinted(vocabulary, clauses) if hinted.isdisjoint(found)]
    return Stated(frozenset(found).union(*unexplained), frozenset(unknown))


def _hinted(vocabulary: Vocabulary, clauses: list[Clause]) -> Iterator[frozenset[str]]:
    """A word can stand for a product that the line does not name: "oil or Lurpak", "ham and Swiss"."""
    for clause in clauses:
        for index in clause.loose():
            word = clause.words[index]
            if word in vocabulary.lists.brands:
                yield vocabulary.lists.brands[word]
            elif word in vocabulary.lists.shorthands and all(food.start < index for food in clause.foods):
                yield vocabulary.lists.shorthands[word]


def _is_not_an_ingredient(clauses: list[Clause], position: int, phrase: Phrase) -> bool:
    """Notes name what a food is for ("for the sauce") and its parts ("seeds and ribs removed")."""
    clause = clauses[position]
    first = next((each.term.food for earlier in clauses[:position] for each in earlier.foods), None)
    if first is None or phrase.end - phrase.start > 1 or "or" in clause.joined_by:
        return False
    word = clause.words[phrase.start]
    if clause.joined_by[-1:] in (("for",), ("as",), ("to",), ("into",)) and word in _PURPOSES:
        return True
    if word == "creamy" and first.family == "nuts":
        return True
    has_parts = first.family in ("vegetables", "fruit", "shellfish") or first.seasoning
    discarded = any(_DISCARDED.intersection(each.words) for each in clauses[1:])
    return word in _PARTS and has_parts and discarded and phrase.start < 3


def _offers_the_ordinary_kind(clauses: list[Clause]) -> bool:
    for position, clause in enumerate(clauses):
        following = clauses[position + 1].joined_by if position + 1 < len(clauses) else ()
        is_choice = {"or", "if"} & {*clause.joined_by, *following} and not clause.foods
        if is_choice and (_ORDINARY | _CLAIMS.keys()).intersection(clause.words):
            return True
    return False


def _offers_any_grain(clauses: list[Clause]) -> bool:
    """As in "quinoa or another grain", but not "long or short grain"."""
    return any(
        clause.joined_by[-1:] in (("or",), ("and",))
        and clause.words[-1] in ("grain", "wholegrain")
        and not {"long", "medium", "short", "glutenfree"}.intersection(clause.words)
        and not clause.phrases
        for clause in clauses
    )


def _claims(clauses: list[Clause], position: int, phrase: Phrase) -> set[str]:
    """Claims that plainly govern the phrase: "gluten-free penne", or "penne (gluten-free)"."""
    clause = clauses[position]
    claims = _CLAIMS.keys() & set(clause.words[: phrase.start])
    if "not" in clause.joined_by:
        return set()
    remark = clauses[-1]
    if (
        position == len(clauses) - 2
        and set(remark.joined_by) == {BREAK}
        and _CLAIMS.keys() >= set(remark.words)
    ):
        claims.update(remark.words)
    return claims


def _under_claims(allergens: frozenset[str], claims: set[str]) -> frozenset[str]:
    ruled_out = frozenset[str]().union(*(_CLAIMS[claim][0] for claim in claims))
    stand_ins = (_CLAIMS[claim][1] for claim in claims if _CLAIMS[claim][0] & allergens)
    return allergens.union(*stand_ins) - ruled_out
