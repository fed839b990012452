"""What a person means by a dislike: a list, a group such as "meat", or a food with its near relatives.

The words are in data/dislikes.toml.
"""

import re
import threading
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mealplanner.foods.food import Food
from mealplanner.foods.language.words import BREAK, Words, words_of
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.table import builtin_table

_DATA = Path(__file__).parents[1] / "data" / "dislikes.toml"
_SEPARATORS = re.compile(r"[,;\n\r\t/•、，]|\.(?:\s|$)")
_CONJUNCTIONS = re.compile(r"\s+(?:and|or)\s+|[&+]", re.IGNORECASE)
_LONGEST_TEXT = 200


@dataclass(frozen=True)
class Dislike:
    text: str
    means: str = ""  # in words, where that is more than the text says
    names: frozenset[str] = frozenset()  # of features and varieties
    phrases: frozenset[Words] = frozenset()  # it also covers each name that holds one
    allergens: frozenset[str] = frozenset()  # and all that is sure to contain one
    is_group: bool = False

    def __or__(self, other: "Dislike") -> "Dislike":
        joined = (self.names | other.names, self.phrases | other.phrases, self.allergens | other.allergens)
        return Dislike(self.text, self.means, *joined, self.is_group or other.is_group)

    def covers(self, name: str) -> bool:
        """`name` is a feature or a variety, or the words of a line that was not recognised."""
        words = _words(name)
        return name in self.names or any(each[0] in words and _means(words, each) for each in self.phrases)

    def covers_food(self, food: Food) -> bool:
        named = self.covers(food.stable_name) or self.covers(food.base or food.name)
        return named or not self.allergens.isdisjoint(food.findings.contained)


class NameIndex:
    """Names by their words. A very large catalogue has many that were not recognised: each is read once."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._by_word: dict[str, list[str]] = {}
        self._adding = threading.Lock()

    def add(self, names: Set[str]) -> None:
        with self._adding:
            for name in names - self._names:
                for word in set(words_of(name)):
                    self._by_word.setdefault(word, []).append(name)
                self._names.add(name)

    def covered_by(self, dislike: Dislike) -> set[str]:
        rarest = (min((self._by_word.get(word, []) for word in each), key=len) for each in dislike.phrases)
        return set(filter(dislike.covers, set[str]().union(*rarest))) | (dislike.names & self._names)


def split_dislikes(texts: Iterable[str]) -> list[str]:
    """Each thing that is named, once. "Half and half" is one thing, "olives and capers" two."""
    found: dict[str, str] = {}
    for piece in (piece for text in texts for piece in _SEPARATORS.split(text)):
        for part in _parts(" ".join(piece.split())):
            part = re.sub(r"^(?:and|or) ", "", part.strip(" -*"), flags=re.IGNORECASE)
            if part:
                found.setdefault(part.casefold(), part)
    return list(found.values())


@lru_cache(maxsize=2000)
def understand(text: str) -> Dislike:
    """One of `split_dislikes`. What names no food still covers lines that hold its words."""
    typed = _words(text[:_LONGEST_TEXT])
    as_typed = Dislike(text, names=frozenset({text.lower()}))
    if _without_filler(typed) in _word_lists()["filler"]:
        return as_typed
    for words in dict.fromkeys((typed, _without_filler(typed))):
        if known := _known(words):
            return _retold(as_typed | known, known.means)
        if _is_in_a_name(words):
            return as_typed | _literal(words)
    # Misspelt, or with more words than a name has: "raw onions", "olives capers".
    words, food = _without_filler(typed), read_line(text[:_LONGEST_TEXT]).food
    named = [] if food is None else [_words(food.name)]
    said = {word for name in (food.name, *food.aliases) for word in _words(name)} if food else set()
    others = [(word,) for word in words if word not in said and (word,) not in _word_lists()["kinds"]]
    guesses = [known for name in (*named, *others) if (known := _known(name))] if food else []
    dislike = as_typed | _literal(words)
    for guess in guesses:
        dislike |= guess
    return _retold(dislike, "; ".join(dict.fromkeys(guess.means for guess in guesses)))


def _retold(dislike: Dislike, means: str) -> Dislike:
    news = "" if _words(means) == _words(dislike.text) else means
    return Dislike(dislike.text, news, dislike.names, dislike.phrases, dislike.allergens, dislike.is_group)


def _known(words: Words) -> Dislike | None:
    """A group, or a food by any of its names."""
    if words in _groups():
        return _groups()[words]
    food = _foods().get(words)
    if food is None:
        return None
    own = _words(food.name)
    if own != words and _means(own, words):  # a line's "wine" is white wine, but a dislike is of any
        return _literal(words)
    if own in _groups():
        return _groups()[own]
    return Dislike(food.name, food.name, frozenset({food.name}), frozenset({own, words}))


def _literal(words: Words) -> Dislike:
    return Dislike("", phrases=frozenset({words} if words else ()))


def _parts(piece: str) -> list[str]:
    parts = _CONJUNCTIONS.split(piece)
    if len(parts) == 1:
        return parts
    words = _words(piece[:_LONGEST_TEXT])
    if all(map(_words, parts)) and (_known(words) or _is_in_a_name(words)):
        return [piece]
    noun = parts[-1].strip().partition(" ")[2]
    return [f"{part.strip()} {noun}" if _words(part) in _word_lists()["kinds"] else part for part in parts]


def _without_filler(words: Words) -> Words:
    for filler in _word_lists()["filler"]:
        if len(words) > len(filler) and words[: len(filler)] == filler:
            return _without_filler(words[len(filler) :])
        if len(words) > len(filler) and words[-len(filler) :] == filler:
            return _without_filler(words[: -len(filler)])
    return words


def _places(words: Words, phrase: Words) -> Iterator[range]:
    starts = range(len(words) - len(phrase) + 1)
    return (range(at, at + len(phrase)) for at in starts if words[at : at + len(phrase)] == phrase)


def _means(words: Words, phrase: Words) -> bool:
    """Whether the name holds the phrase, other than as "olive oil" holds "olive"."""
    lists = _word_lists()
    for place in _places(words, phrase):
        others = (found for other in _false_friends().get(phrase, ()) for found in _places(words, other))
        if not (
            words[max(place.start - 1, 0) : place.start] in lists["not_after"]
            or words[place.stop : place.stop + 1] in lists["not_before"]
            or any(place.start in found for found in others)
        ):
            return True
    return False


def _is_in_a_name(words: Words) -> bool:
    return bool(words) and any(_means(name, words) for name in _own_names().get(words[0], ()))


@lru_cache(maxsize=10_000)
def _words(text: str) -> Words:
    return tuple(word for word in words_of(text) if word != BREAK)


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(_DATA.read_text(encoding="utf-8"))


@cache
def _word_lists() -> dict[str, list[Words]]:
    lists = {name: text for name, text in _data().items() if isinstance(text, str)}
    return {name: [_words(entry) for entry in _entries(text)] for name, text in lists.items()}


@cache
def _false_friends() -> dict[Words, list[Words]]:
    return {_words(word): [_words(name) for name in _entries(text)] for word, text in _data()["not"].items()}


@cache
def _foods() -> dict[Words, Food]:
    """By every name. A food's own name wins over another's alias."""
    foods = builtin_table().foods.values()
    aliases = {_words(alias): food for food in foods for alias in food.aliases}
    return aliases | {_words(food.name): food for food in foods}


@cache
def _own_names() -> dict[str, set[Words]]:
    """The names that features and varieties have, by each of their words."""
    by_word = defaultdict(set)
    for food in builtin_table().foods.values():
        for name in (_words(food.name), _words(food.base)):
            for word in name:
                by_word[word].add(name)
    return dict(by_word)


@cache
def _groups() -> dict[Words, Dislike]:
    groups: dict[Words, Dislike] = {}
    for given in _data()["groups"]:
        group = _group(given)
        for name in _entries(given.get("includes", "")):
            group |= groups[_words(name)]
        groups |= dict.fromkeys(map(_words, _entries(given["names"])), group)
    return groups


def _group(given: Mapping[str, str]) -> Dislike:
    families, only, foods, allergens = (
        frozenset(_entries(given.get(key, ""))) for key in ("families", "only", "foods", "allergens")
    )
    table = builtin_table().foods.values()
    members = {name for food in table if food.family in families for name in (food.name, food.base)}
    # "Sausage" is also the feature of a chicken sausage, so it does not show that there is pork.
    shared = {food.base for food in table if food.family and food.family not in families}
    names = (members - shared - {""}) | families | only
    return Dislike(
        given["names"], given["means"], frozenset(names), frozenset(map(_words, foods)), allergens, True
    )
