"""Finds where one line lists several foods, each with its own amount."""

from typing import NamedTuple

from mealplanner.foods.language.units import INCHES, is_exact
from mealplanner.foods.language.wordlists import pattern
from mealplanner.foods.reading.parsing import ParsedLine, parse_line
from mealplanner.foods.reading.vocabulary import Vocabulary

_NEXT_ITEM, _NOT_ANOTHER_ITEM = pattern("next_item"), pattern("not_another_item")
_MOST_ITEMS = 30


class _Named(NamedTuple):
    key: str
    base: str  # empty where the table has no food for it


def items_of(line: ParsedLine, vocabulary: Vocabulary) -> list[str]:
    """“2 eggs, 100 g flour” is two items. "2 lemons, 1 juiced" and "1 egg or 60 g tofu" are one."""
    text, items, start = line.text, list[str](), 0
    label = len(text) - len(line.quantity.amounts[0].match.string) if line.quantity.amounts else 0
    for amount in line.quantity.amounts[1:_MOST_ITEMS]:
        at = label + amount.match.start()
        before, after = text[start:at], text[at:]
        joint = _NEXT_ITEM.search(before)
        follows_a_word = is_exact(amount.unit) and before[-2:-1].isalpha()
        if amount.unit in INCHES or before.count("(") > before.count(")") or not (joint or follows_a_word):
            continue
        item = before[: joint.start()] if joint else before
        if _NOT_ANOTHER_ITEM.search(f"{item} → {after.partition(',')[0]}"):
            continue
        first, second = _named(item, vocabulary), _named(after, vocabulary)
        if first is None or second is None or first == second or not (joint or (first.base and second.base)):
            continue
        is_added = joint is not None and ("+" in joint[0] or "plus" in joint[0].lower())
        if is_added or first.base != second.base:
            items.append(item.strip())
            start = at
    return [*items, text[start:]]


def _named(text: str, vocabulary: Vocabulary) -> _Named | None:
    name = parse_line(text, vocabulary).name
    if name is None:
        return None
    food = next((phrase.term.food for phrase in (name.head, *name.foods) if phrase), None)
    if food:
        return _Named(food.key, food.base)
    # "3 leeks, 2 zorblaxes" has a second item, but "3 leeks, 2 halves discarded" has none.
    return None if all(map(vocabulary.is_ordinary, name.words)) else _Named(" ".join(name.words), "")
