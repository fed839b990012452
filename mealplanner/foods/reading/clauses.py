"""A line's words as clauses: the one that names the food, its head noun, and what the others are for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.food import Food
from mealplanner.foods.language.wordlists import grammar
from mealplanner.foods.language.words import BREAK, Words
from mealplanner.foods.reading.later_fields import LaterFields

if TYPE_CHECKING:
    from mealplanner.foods.reading.vocabulary import Vocabulary

_WORDS = grammar("clauses")
_CONNECTORS = _WORDS["connectors"] | {BREAK}
_KINDS = grammar("heads")["kinds"]
_CLAUSES_SHARING_A_NOUN = 3


class _Term(NamedTuple):
    food: Food | None
    allergens: frozenset[str] | None
    describes: bool = False


class Term(LaterFields, _Term):
    """What a phrase means. Dishes and brands have allergens but no food; vague words have neither."""

    findings: Findings = UNKNOWN


class Phrase(NamedTuple):
    start: int
    end: int
    term: Term


class Role(Enum):
    QUALIFIER = auto()  # "boneless," before the name
    NAME = auto()
    CHOICE = auto()  # "or margarine"
    ADDITION = auto()  # "with herbs"
    EXAMPLE = auto()  # "such as Cox"
    PURPOSE = auto()  # "for the sauce", "into strips"
    REMARK = auto()


@dataclass
class Clause:
    """A stretch of a line between punctuation or joining words, which are in `joined_by`."""

    joined_by: Words
    words: Words
    phrases: list[Phrase] = field(default_factory=list)
    role: Role = Role.REMARK
    # What the thing is. None where another noun follows the last food: an apple turnover is not an apple.
    head: Phrase | None = None
    # With the noun that it shares with a neighbour: "chicken stock", in "chicken or vegetable stock".
    completed: Clause | None = None
    foods: list[Phrase] = field(init=False)

    def __post_init__(self) -> None:
        self.foods = [phrase for phrase in self.phrases if phrase.term.food]
        covered = {index for start, end, _ in self.phrases for index in range(start, end)}
        self._loose = [index for index in range(len(self.words)) if index not in covered]

    @property
    def whole(self) -> Clause:
        return self.completed or self

    @property
    def is_sentence(self) -> bool:
        return not _WORDS["sentence"].isdisjoint(self.words)

    def loose(self) -> list[int]:
        """The positions of words that are in no phrase."""
        return self._loose


def clauses_of(vocabulary: Vocabulary, words: Words) -> list[Clause]:
    clauses = _split(words, vocabulary.phrases(words))
    position = next((i for i, clause in enumerate(clauses) if _names_something(vocabulary, clause)), None)
    if position is not None:
        _join_flavours(clauses, position)
    for index, clause in enumerate(clauses):
        clause.head = _head(vocabulary, clause)
        if position is not None and index <= position:
            clause.role = Role.NAME if index == position else Role.QUALIFIER
        else:
            clause.role = _role(clause, clauses[index - 1] if index else None)
    if position is not None and len(clauses) > position + 1:
        for index in range(position, len(clauses)):
            clauses[index].completed = _completed(vocabulary, clauses, index, clauses[position])
    return clauses


def name_position(clauses: list[Clause]) -> int | None:
    return next((index for index, clause in enumerate(clauses) if clause.role is Role.NAME), None)


def is_participle(word: str) -> bool:
    return len(word) > 5 and word.endswith(("ed", "ly")) and not word.endswith(("seed", "weed", "jelly"))


def _split(words: Words, phrases: list[Phrase]) -> list[Clause]:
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


def _is_a_noun(vocabulary: Vocabulary, word: str) -> bool:
    return not (word in vocabulary.plain or is_participle(word) or vocabulary.is_quality(word))


def _names_something(vocabulary: Vocabulary, clause: Clause) -> bool:
    if any(not phrase.term.describes for phrase in clause.phrases):
        return True
    return any(_is_a_noun(vocabulary, clause.words[index]) for index in clause.loose())


def _join_flavours(clauses: list[Clause], position: int) -> None:
    """“Spinach, basil and ricotta ravioli” is one name, but "salt and black pepper" is two."""
    for end in range(position + 1, min(position + 4, len(clauses))):
        last = clauses[end]
        if not (clauses[end - 1].foods and last.phrases) or last.joined_by not in ((BREAK,), ("and",)):
            return
        if last.joined_by == ("and",) and _is_a_flavoured_name(last):
            words, phrases = list[str](), list[Phrase]()
            for clause in clauses[position : end + 1]:
                phrases += [Phrase(s + len(words), e + len(words), term) for s, e, term in clause.phrases]
                words += clause.words
            clauses[position : end + 1] = [Clause(clauses[position].joined_by, tuple(words), phrases)]
            return


def _is_a_flavoured_name(clause: Clause) -> bool:
    start, end, _ = clause.phrases[-1]
    has_a_flavour = len(clause.phrases) > 1 and not clause.phrases[-2].term.describes
    return has_a_flavour or (end - start > 1 and clause.words[end - 1] in _WORDS["flavoured"])


def _head(vocabulary: Vocabulary, clause: Clause) -> Phrase | None:
    foods = clause.foods
    if not foods:
        return None
    head = foods[-1]
    if any(p.start >= head.start and p.end > head.end and not p.term.describes for p in clause.phrases):
        return None
    for word in (clause.words[index] for index in clause.loose() if index >= head.end):
        if vocabulary.begins_a_remark(word):
            break
        if _is_a_noun(vocabulary, word):
            return None
    if len(foods) > 1 and head.end - head.start == 1 and clause.words[head.start] in _KINDS:
        kind, specific = head.term.food, foods[-2].term.food
        assert kind
        assert specific
        if kind.aisle == specific.aisle and (kind.group == specific.group or kind.allergens is None):
            return foods[-2]
    return head


def _role(clause: Clause, previous: Clause | None) -> Role:
    joined = {word for word in clause.joined_by if word != BREAK}
    swaps = previous is not None and previous.words[-1] in _WORDS["swapping"]
    if swaps or not _WORDS["swapping"].isdisjoint(clause.words):
        return Role.CHOICE
    if joined & _WORDS["example"]:
        return Role.EXAMPLE
    if previous and previous.role is Role.EXAMPLE and joined <= {"or", "and"} and not clause.is_sentence:
        return Role.EXAMPLE
    if joined & _WORDS["choice"]:
        return Role.CHOICE
    if "i" in clause.words or clause.words[0].startswith("recommend") or clause.words[-1] == "brand":
        return Role.EXAMPLE if _WORDS["recommending"].intersection(clause.words) else Role.REMARK
    if clause.joined_by and clause.joined_by[-1] in _WORDS["purpose"]:
        return Role.PURPOSE
    return Role.ADDITION if joined & _WORDS["addition"] else Role.REMARK


def _completed(vocabulary: Vocabulary, clauses: list[Clause], index: int, name: Clause) -> Clause | None:
    clause, later = clauses[index], clauses[index + 1 : index + 1 + _CLAUSES_SHARING_A_NOUN]
    is_a_bare_choice = not clause.phrases and (clause.role is Role.CHOICE or "use" in clause.words)
    is_unclear = is_a_bare_choice or any(
        clause.words[loose] not in vocabulary.plain for loose in clause.loose()
    )
    if not (is_unclear or clause is name):
        return None
    nouns = list(_nouns_to_share(clause, later))
    if is_unclear:
        # "whipping (35%) cream", "oil, such as grapeseed", "pecan or hickory"
        earlier = [] if clause is name else [clauses[index - 1], name]
        nouns = [*_last_words(earlier), *nouns, *_last_words(later[:2])]
    for noun in nouns:
        words = clause.words + noun
        phrases = vocabulary.phrases(words)
        if phrases and phrases[-1].end == len(words) and phrases[-1].start < len(clause.words):
            completed = Clause(clause.joined_by, words, phrases, clause.role)
            completed.head = _head(vocabulary, completed)
            return completed
    return None


def _last_words(clauses: list[Clause]) -> list[Words]:
    return [clause.words[clause.head.end - 1 : clause.head.end] for clause in clauses if clause.head]


def _nouns_to_share(clause: Clause, later: list[Clause]) -> Iterator[Words]:
    if later and later[0].joined_by == (BREAK, "or") and clause.role is Role.NAME:
        # "chicken (or vegetable) stock" shares a noun, but "onion (or garlic powder)" does not.
        yield from (each.words for each in later[1:2] if each.joined_by == (BREAK,) and each.foods)
        return
    for each in later:
        if each.joined_by[-1:] in (("or",), ("and",)) and each.foods and clause.words[-1] not in each.words:
            start, end, _ = each.foods[-1]
            first = start if start and each.words[0] in ("regular", "plain") else start + 1
            yield from (each.words[shared:end] for shared in range(first, end))
        if each.joined_by != (BREAK,):
            return
