"""How well names answer a search: in any order, half typed, in the plural or with a slip. Plain Python."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from sys import intern
from typing import NamedTuple

from mealplanner.foods.language.local_names import local_name, name_pairs
from mealplanner.foods.language.wordlists import by_spelling, rules
from mealplanner.foods.language.words import Words, spelt_words

LONGEST_QUERY = 200

_JOINING, _GARNISH, _INCIDENTAL = (
    frozenset(word for _, word in spelt_words(rules("search")[name]))
    for name in ("joining", "garnish", "incidental")
)
_SPELLINGS = by_spelling(rules("search")["spellings"])
_LEFT_OUT = re.compile(r"\s(?:no|without)\s.*", re.IGNORECASE | re.DOTALL)
_MOST_WORDS = 12
_SHORTEST_SLIP, _SHORTEST_TWO_SLIPS = 4, 8

# A name scores by how it stands to the query...
SAME, _HOLDS_QUERY, _ACROSS_NAMES, _WITHIN_QUERY = 100.0, 58.0, 60.0, 12.0
_IN_ORDER, _COVERED, _SAME_HEAD = 3.0, 20.0, 8.0
# ...less these, for each word that is not quite the one typed. "Egg" is a word, so it hardly means eggplant.
_HALF_TYPED, _SLIPPED, _STARTS_ANOTHER, _OTHER_COUNTRY, _INCIDENTAL_LEFT_OUT = 8.0, 11.0, 38.0, 3.0, 9.0


class Name(NamedTuple):
    key: str
    words: Words
    head: str  # what it is: the soup of "tomato soup", and the beans of "beans on toast"
    tag: str  # the caller's own
    text: str


class Match(NamedTuple):
    key: str
    score: float
    is_whole: bool = True  # every word that was typed is accounted for
    tag: str = ""
    names_it: bool = False  # the query says what it is, not just what is in it
    name: str = ""


@dataclass(frozen=True)
class Wording:
    """One way to read a query. Each word is as it was spelt, and as it is compared."""

    words: tuple[tuple[str, str], ...]
    head: str
    cost: float


@dataclass(frozen=True)
class Query:
    text: str
    wordings: tuple[Wording, ...]
    unknown: frozenset[str]  # the words that no food has, which may be half typed or misspelt
    whole_only: bool = False

    @classmethod
    def of(cls, text: str, foods: "NameIndex") -> "Query":
        text = text[:LONGEST_QUERY]
        texts = {text: 0.0} | dict.fromkeys(other_names(text), _OTHER_COUNTRY)
        wordings = [each for said, cost in texts.items() for each in _wordings(said, cost, foods)]
        unknown = {word for wording in wordings for _, word in wording.words if word not in foods}
        return cls(text, tuple(wordings), frozenset(unknown))


class NameIndex:
    def __init__(self, names: Iterable[tuple[str, str, str]]) -> None:
        """Each is a key, one of its names, and a tag."""
        self._names: list[Name] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        self._word_of: dict[str, str] = {}
        for key, text, tag in names:
            pairs, head = _read(text)
            words = tuple(dict.fromkeys(word for _, word in pairs))
            self._word_of.update(pairs)
            place = len(self._names)
            for word in words:
                self._word_of[word] = word
                self._places[word].append(place)
            self._names.append(Name(key, words, head, tag, text))
        self._spellings = sorted(self._word_of)

    def __contains__(self, word: str) -> bool:
        return word in self._places

    def has_name(self, text: str) -> bool:
        words = tuple(dict.fromkeys(word for _, word in _read(text)[0]))
        places = self._places.get(words[0], ()) if words else ()
        return any(self._names[place].words == words for place in places)

    def matches(self, query: Query, bonuses: Mapping[str, float] | None = None) -> list[Match]:
        """Each key's best, in no order. `bonuses` are by tag."""
        best: dict[str, Match] = {}
        for wording in query.wordings:
            for name, score, is_whole, names_it in self._scored(wording, query.unknown):
                score += (bonuses or {}).get(name.tag, 0) - wording.cost
                match = Match(name.key, score, is_whole, name.tag, names_it, name.text)
                is_best = name.key not in best or score > best[name.key].score
                if is_best and (is_whole or not query.whole_only):
                    best[name.key] = match
        return list(best.values())

    def mended(self, query: Query) -> str:
        """The text with each word that is a slip put right."""

        def mend(spelt: str, word: str) -> str:
            is_slip = word in query.unknown and not any(self._starting(spelt))
            near = [self._word_of[each] for each in words_near(spelt, self._spellings)] if is_slip else []
            return max(near, key=lambda each: len(self._places[each]), default=_SPELLINGS.get(spelt, spelt))

        return " ".join(mend(*pair) for pair in _read(query.text)[0])

    def _scored(self, wording: Wording, unknown: frozenset[str]) -> Iterator[tuple[Name, float, bool, bool]]:
        typed = [word for _, word in wording.words]
        # For each name, the places in the query that it answers: with which word, and at what cost.
        answers: dict[int, dict[int, tuple[str, float]]] = defaultdict(dict)
        for index, (spelt, word) in enumerate(wording.words):
            for other, cost in self._readings(spelt, word, word in unknown):
                for place in self._places.get(other, ()):
                    answers[place][index] = other, cost
        by_key: dict[str, set[int]] = defaultdict(set)
        for place, answered in answers.items():
            by_key[self._names[place].key].update(i for i, (_, c) in answered.items() if c < _STARTS_ANOTHER)
        for place, answered in answers.items():
            name = self._names[place]
            used = [word for word, _ in answered.values()]
            cost, covered = sum(cost for _, cost in answered.values()), len(set(used)) / len(name.words)
            if len(answered) == len(typed):
                has_head = covered == 1 or name.head in used
                score = _HOLDS_QUERY + _COVERED * covered + _SAME_HEAD * has_head
                score = SAME + _IN_ORDER * (tuple(used) == name.words) if covered == 1 else score
                yield name, score - cost, True, has_head and cost < _STARTS_ANOTHER
            elif covered == 1 and cost < _STARTS_ANOTHER:
                has_head = any(typed[index] == wording.head for index in answered)
                share = _COVERED * len(answered) / len(typed) + _SAME_HEAD * has_head - cost
                is_whole = len(by_key[name.key]) == len(typed)
                yield name, (_ACROSS_NAMES if is_whole else _WITHIN_QUERY) + share, is_whole, False

    def _readings(self, spelt: str, word: str, is_unknown: bool) -> list[tuple[str, float]]:
        """The words that a typed one may stand for, the dearest first."""
        costs = {}
        if not word.isdecimal():
            near = words_near(spelt, self._spellings) if is_unknown else []
            costs = {self._word_of[each]: _SLIPPED for each in near}
            started = (self._word_of[each] for each in self._starting(spelt))
            costs |= dict.fromkeys(started, _HALF_TYPED if is_unknown else _STARTS_ANOTHER)
            if not spelt.isascii():  # scripts such as Chinese put no spaces between words
                costs |= {self._word_of[each]: _HALF_TYPED for each in self._spellings if spelt in each}
        return sorted((costs | {word: 0.0}).items(), key=lambda pair: -pair[1])

    def _starting(self, text: str) -> Sequence[str]:
        return _starting(text, self._spellings)


def other_names(text: str) -> list[str]:
    """The text in British and in American words, where they differ from it."""
    return [other for us in (False, True) if (other := local_name(text, us=us)) != text]


def names_like(words: Sequence[str]) -> list[Words]:
    """Every other name and spelling of just these words, in either country. Often there is none."""
    alike = _names_alike()
    nearest = alike.get(_stem(words), set())
    further = (other for name in nearest for other in alike[_stem(name)])
    return sorted({*nearest, *further} - {tuple(words)})


def is_joining(word: str) -> bool:
    return word in _JOINING


@cache
def _names_alike() -> dict[str, set[Words]]:
    alike: dict[str, set[Words]] = {}
    for pair in (*name_pairs(), *_SPELLINGS.items()):
        one, other = (tuple(spelt for spelt, _ in spelt_words(name)) for name in pair)
        alike.setdefault(_stem(one), set()).add(other)
        alike.setdefault(_stem(other), set()).add(one)
    return alike


def _stem(words: Sequence[str]) -> str:
    return " ".join(words).removesuffix("s")


def words_near(word: str, words: Sequence[str]) -> list[str]:
    """Of these sorted words, those that start alike and are one slip away, or else two in a long word."""
    if len(word) < _SHORTEST_SLIP:
        return []
    most = 1 if len(word) < _SHORTEST_TWO_SLIPS else 2
    letters = set(word)
    likely = [
        other
        for other in _starting(word[0], words)
        if abs(len(other) - len(word)) <= most and len(letters.symmetric_difference(other)) <= 2 * most
    ]
    for slips in range(1, most + 1):
        if near := [other for other in likely if _is_within(word, other, slips)]:
            return near
    return []


def _starting(text: str, words: Sequence[str]) -> Sequence[str]:
    return words[bisect_left(words, text) : bisect_left(words, text + "\U0010ffff")]


def _is_within(one: str, other: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not (one and other and slips):
        return max(len(one), len(other)) <= slips
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_is_within(*pair, slips - 1) for pair in rests)


def _read(text: str) -> tuple[list[tuple[str, str]], str]:
    """The words that count, and the head."""
    pairs = [(intern(spelt), intern(_SPELLINGS.get(word, word))) for spelt, word in spelt_words(text)]
    kept = [pair for pair in pairs if pair[1] not in _JOINING] or pairs
    garnish = next((index for index, (_, word) in enumerate(pairs) if index and word in _GARNISH), 0)
    return kept, pairs[garnish - 1][1] if pairs else ""


def _wordings(text: str, cost: float, foods: NameIndex) -> Iterator[Wording]:
    pairs, head = _read(text)
    words = tuple({word: (spelt, word) for spelt, word in pairs}.values())[:_MOST_WORDS]
    if not words:
        return
    yield Wording(words, head, cost)
    essential = tuple(pair for pair in words if pair[1] not in _INCIDENTAL)
    if essential and essential != words:
        yield Wording(essential, head, cost + _INCIDENTAL_LEFT_OUT)
    if (without := _LEFT_OUT.sub("", text)) != text:  # "tea, no sugar" is not tea with sugar
        yield from _wordings(without, cost + _INCIDENTAL_LEFT_OUT, foods)
    for index, (spelt, word) in enumerate(words):
        # "Cheese burger" is a cheeseburger, and "icecream" is ice cream.
        if index and (joined := words[index - 1][0] + word) in foods:
            yield Wording((*words[: index - 1], (joined, joined), *words[index + 1 :]), joined, cost + 1)
        if word not in foods and len(spelt) < 30:
            cuts = (_read(f"{spelt[:cut]} {spelt[cut:]}")[0] for cut in range(3, len(spelt) - 2))
            if halves := next((each for each in cuts if all(half in foods for _, half in each)), None):
                yield Wording((*words[:index], *halves, *words[index + 1 :]), head, cost + _HALF_TYPED)
