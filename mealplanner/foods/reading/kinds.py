"""What is plausible for each kind of food, from data/words/kinds.toml."""

from functools import cache, lru_cache
from typing import NamedTuple

from mealplanner.foods.food import Food
from mealplanner.foods.language.wordlists import name_set, rules, word_set


class Kind(NamedTuple):
    name: str
    of: frozenset[str]
    ending: frozenset[str]
    seasoning: bool
    comes_in: frozenset[str]
    if_itself: frozenset[str]
    if_weighed: frozenset[str]
    as_unit: frozenset[str]
    takes: frozenset[str]


def labels_of(food: Food) -> tuple[str, ...]:
    """All that the word lists can call a food by."""
    return food.stable_name, food.base, food.family, food.aisle, "blend" if food.blend else ""


def kind_of(food: Food, last_word: str = "") -> Kind:
    """`last_word` ends the food's name as a line writes it."""
    return _kind(labels_of(food), food.seasoning, last_word)


def kind_named(name: str) -> Kind:
    return _kinds()[name]


@lru_cache(maxsize=10_000)
def _kind(labels: tuple[str, ...], seasoning: bool, last_word: str) -> Kind:
    for kind in _kinds().values():
        if last_word in kind.ending or (kind.of.intersection(labels) and (seasoning or not kind.seasoning)):
            return kind
    return kind_named("made")


@cache
def _kinds() -> dict[str, Kind]:
    tables = dict(rules("kinds"))
    every = {key: word_set(words) for key, words in tables.pop("every").items()}
    kinds = {}
    for name, own in tables.items():
        table = tables.get(own.get("like"), {}) | own
        if_itself = word_set(table.get("if_itself", ""))
        kinds[name] = Kind(
            name=own.get("like", name),
            of=name_set(own.get("of", "")),
            ending=word_set(own.get("ending", "")),
            seasoning=own.get("seasoning", False),
            comes_in=(every["comes_in"] - if_itself) | word_set(table.get("comes_in", "")),
            if_itself=every["if_itself"] | if_itself,
            if_weighed=word_set(table.get("if_weighed", "")),
            as_unit=word_set(table.get("as_unit", "")),
            takes=word_set(table["takes"]),
        )
    return kinds
