"""A step in pieces: plain words, timers, and amounts that follow the size of the cooking. Plain Python."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mealplanner.cookmode.timers import Timer, timers_in
from mealplanner.foods.language.units import is_exact
from mealplanner.foods.reading.amounts import read_quantity
from mealplanner.foods.reading.scaling import MAX_LINE_LENGTH, scale_line
from mealplanner.recipes.dishes import stem, stems
from mealplanner.recipes.words import words_in

_SENTENCE = re.compile(r"(?:[^.;!?]|\.(?=\d)|\.(?= [a-z]))+")
_FOR_EACH = re.compile(r"\b(?:each|per|every|apiece|at a time)\b", re.IGNORECASE)
_WHAT_OF = re.compile(r"(?: of)?(?: the)?((?: [^\W\d]+){1,3})")
_NO_FOOD = stems("and or of the a in into to for with on from at small medium large")
_VESSELS = stems("tin dish pan pot bowl jar mould mold can saucepan")


class Piece(NamedTuple):
    text: str
    timer: Timer | None = None
    written: str = ""  # the recipe's own amount, where `text` is a scaled one


def food_words(names: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word) for name in (*names, "water") for word in words_in(name)) - _NO_FOOD


def pieces_of_step(step: str, factor: float, foods: Collection[str]) -> list[Piece]:
    """`foods` are the `food_words` of the recipe's lines."""
    marked = [(each.start, each.end, Piece(step[each.start : each.end], each)) for each in timers_in(step)]
    for start, end in _amounts_of_foods(step, foods) if abs(factor - 1) > 0.005 else ():
        marked.append((start, end, Piece(scale_line(step[start:end], factor), written=step[start:end])))
    pieces, done = [], 0
    for start, end, piece in sorted(marked, key=lambda each: each[:2]):
        if start >= done:
            pieces += [Piece(step[done:start]), piece]
            done = end
    return [piece for piece in (*pieces, Piece(step[done:])) if piece.text]


def _amounts_of_foods(step: str, foods: Collection[str]) -> Iterator[tuple[int, int]]:
    """“2 tsp of the oil” grows with the dish. “2 tbsp of batter for each” and “a 2 litre dish” do not."""
    for sentence in _SENTENCE.finditer(step):
        if len(sentence[0]) > MAX_LINE_LENGTH or _FOR_EACH.search(sentence[0]):
            continue
        for amount in read_quantity(sentence[0]).amounts:
            following = _WHAT_OF.match(sentence[0], amount.match.end())
            if not (following and is_exact(amount.unit) and amount.match["low"]):
                continue
            words = [stem(word) for word in words_in(following[1])]
            name = words[: next((at for at, word in enumerate(words) if word in _NO_FOOD), None)]
            if _VESSELS.isdisjoint(name) and any(word in foods for word in name):
                yield sentence.start() + amount.match.start("low"), sentence.start() + amount.match.end()
