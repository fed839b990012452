"""Every word and phrase that the line reader knows, and the clauses that they make in a line."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from mealplanner.foods.everyday import implied
from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.usda import DATA
from mealplanner.foods.words import BREAK, Words, words_of

_CONNECTORS = frozenset(
    {
        BREAK,
        "or",
        "and",
        "with",
        "without",
        "in",
        "into",
        "for",
        "to",
        "plus",
        "from",
        "like",
        "such",
        "if",
        "as",
    }
    | {"on", "at", "but", "then", "per", "according", "not", "instead", "preferably", "eg", "about"}
)

_ECHOES = {
    "steak": (*ANIMAL_FAMILIES, "game", "tofu", "vegetables"),
    "meat": (*ANIMAL_FAMILIES, "game", "nuts"),
    "rib": (*ANIMAL_FAMILIES, "vegetables"),
    "shell": ("shellfish", "pasta", "eggs"),
    "noodle": ("pasta",),
    "pasta": ("pasta",),
    "bread": ("bread",),
}


class Term(NamedTuple):
    """What a phrase means. Dishes and brands have allergens but no food; vague words have neither."""

    food: Food | None
    allergens: frozenset[str] | None
    describes: bool = False


class Phrase(NamedTuple):
    start: int
    end: int
    term: Term


@dataclass
class Clause:
    """A stretch of a line between punctuation or joining words, which are in `joined_by`."""

    joined_by: Words
    words: Words
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def foods(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.term.food]

    def loose(self) -> list[int]:
        """The positions of words that are in no phrase."""
        covered = {index for start, end, _ in self.phrases for index in range(start, end)}
        return [index for index in range(len(self.words)) if index not in covered]


class WordLists(NamedTuple):
    plain: frozenset[str]
    shapes: frozenset[str]
    cuts: frozenset[str]
    equipment: frozenset[str]
    incidental: frozenset[str]
    remarks: frozenset[str]
    terms: dict[Words, Term]
    brands: dict[str, frozenset[str]]  # the allergens of what each is known for
    shorthands: dict[str, frozenset[str]]  # and of what each means when no food follows it


@cache
def word_lists() -> WordLists:
    """Reads data/words/. Each section's heading says what its comma-separated entries mean."""
    lists: dict[str, set[str]] = defaultdict(set)
    terms: dict[Words, Term] = {}
    hints: dict[str, dict[str, frozenset[str]]] = {"brand": {}, "shorthand": {}}
    for path in sorted(DATA.glob("words/*.txt")):
        kind, allergens = "", frozenset[str]()
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("["):
                kind, *listed = line.replace("[", "").replace("]", "").split()
                allergens = implied(set(listed))
            elif line.startswith("#"):
                continue
            elif kind in ("plain", "shape", "cut", "equipment", "incidental", "remark"):
                lists[kind].update(words_of(line.replace(",", " ")))
            elif kind in hints:
                lists["plain"].update(words_of(line))
                hints[kind].update(dict.fromkeys(words_of(line), allergens))
            else:
                term = Term(None, None if kind == "vague" else allergens, describes=kind == "adds")
                terms.update({words: term for entry in line.split(",") if (words := words_of(entry))})
    return WordLists(
        plain=frozenset[str]().union(*lists.values()),
        shapes=frozenset(lists["shape"]),
        cuts=frozenset(lists["cut"]),
        equipment=frozenset(lists["equipment"]),
        incidental=frozenset(lists["incidental"] - lists["plain"]),
        remarks=frozenset(lists["remark"]),
        terms=terms,
        brands=hints["brand"],
        shorthands=hints["shorthand"],
    )


class Vocabulary:
    def __init__(self, foods: Iterable[Food]) -> None:
        self.lists = word_lists()
        self.plain = self.lists.plain
        self.terms = dict(self.lists.terms)
        # The same names with their words in any order, for "milk, low-fat".
        self.unordered: dict[frozenset[str], tuple[Words, Food]] = {}
        self.partners: dict[str, set[str]] = defaultdict(set)
        self.name_words: dict[str, Words] = {}
        for food in foods:
            self.name_words[food.key] = _name_words(food.name)
            for name in (food.name, *food.aliases):
                self._add(_name_words(name), food)
        self._longest: dict[str, int] = {}
        for words in self.terms:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def _add(self, words: Words, food: Food) -> None:
        if not words:
            return
        self.terms[words] = Term(food, food.allergens)
        self.unordered[frozenset(words) - {"of"}] = (words, food)
        for word in words:
            self.partners[word].update(words)

    def phrases(self, words: Words) -> list[Phrase]:
        """Known phrases that lie inside no longer one. They may overlap: almond milk, milk chocolate."""
        found: list[Phrase] = []
        reached = 0
        for start, word in enumerate(words):
            last = min(start + self._longest.get(word, 0), len(words))
            for end in range(last, max(start, reached), -1):
                if term := self.terms.get(words[start:end]):
                    self._append(found, Phrase(start, end, term), words)
                    reached = end
                    break
        return found

    def _append(self, found: list[Phrase], phrase: Phrase, words: Words) -> None:
        start, end, _ = phrase
        if found and end - start == 1 and _only_echoes(words[start], found[-1], start):
            phrase = found.pop()._replace(end=end)
        elif found and found[-1].end > start and self.plain.issuperset(words[found[-1].start : start]):
            # "Unsweetened coconut milk" is not also unsweetened coconut.
            found.pop()
        found.append(phrase)

    def clauses(self, words: Words) -> list[Clause]:
        phrases = self.phrases(words)
        inside = {index for start, end, _ in phrases for index in range(start, end)}
        clauses: list[Clause] = []
        first = joined_from = 0
        for index, word in enumerate((*words, BREAK)):
            if word in _CONNECTORS and index not in inside:
                if index > first:
                    own = [Phrase(s - first, e - first, term) for s, e, term in phrases if first <= s < index]
                    clauses.append(Clause(words[joined_from:first], words[first:index], own))
                    joined_from = index
                first = index + 1
        return clauses


def _only_echoes(word: str, previous: Phrase, position: int) -> bool:
    """Whether the word adds nothing to the food before it: swordfish steak, lobster meat, za'atar mix."""
    food = previous.term.food
    if food is None or previous.end != position or previous.term.allergens is None:
        return False
    if word in _ECHOES:
        return food.family in _ECHOES[word]
    if word == "nut":
        return not {"tree_nut", "peanut"}.isdisjoint(previous.term.allergens)
    if word == "seed":
        return food.group in ("fat", "fruit") or food.aisle == "Herbs and spices"
    if word in ("mix", "blend", "seasoning", "spice"):
        return food.blend or (word == "blend" and food.family in ("cheese", "vegetables", "fruit", "rice"))
    return False


@cache
def _name_words(name: str) -> Words:
    return tuple(word for word in words_of(name) if word != BREAK)
