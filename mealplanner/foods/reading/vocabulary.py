"""Every word and phrase that the line reader knows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import Food
from mealplanner.foods.language.wordlists import (
    WORDS,
    by_spelling,
    grammar,
    name_set,
    ordinary_words,
    pattern,
    rules,
    sections,
)
from mealplanner.foods.language.words import BREAK, Words, words_of
from mealplanner.foods.reading.clauses import Clause, Phrase, Term, clauses_of, is_participle
from mealplanner.foods.reading.kinds import labels_of
from mealplanner.foods.reading.later_fields import LaterFields
from mealplanner.foods.sources.everyday import findings_of, key_for

__all__ = ["Clause", "Phrase", "Term", "Vocabulary", "WordLists", "word_lists"]

_ECHOES = {word: name_set(labels) for word, labels in rules("grammar")["echoes"].items()}
_SENTENCE = grammar("clauses")["sentence"]
_PASTA_FLOURS = grammar("heads")["pasta_flours"]
_PREFIXES = grammar("evidence")["prefixes"]
_ALLERGEN_STEMS = grammar("evidence")["allergen_stems"]
_MEANT_BY = by_spelling(rules("spellings")["misspellings"])
_BEFORE_A_MISSING_COMMA = pattern("before_a_missing_comma")
_CACHED_WORDINGS = 5000
_SHORTEST_PART_OF_A_WORD = 3
# Shorter words are too often one letter from another, and longer ones are not slips.
_SLIP_LENGTHS = range(6, 25)


class _WordLists(NamedTuple):
    plain: frozenset[str]  # every word that is known and names no food
    shapes: frozenset[str]
    cuts: frozenset[str]
    equipment: frozenset[str]
    incidental: frozenset[str]
    remarks: frozenset[str]
    terms: dict[Words, Term]
    brands: dict[str, frozenset[str]]  # the allergens of what each is known for
    shorthands: dict[str, frozenset[str]]  # and of what each means when no food follows it


class WordLists(LaterFields, _WordLists):
    preparations: frozenset[str] = frozenset()
    qualities: frozenset[str] = frozenset()
    styles: Mapping[str, str] = {}  # the name by which kinds.toml takes each


@cache
def word_lists() -> WordLists:
    """Reads data/words/*.txt. Each section's heading says what its entries mean."""
    lists: dict[str, set[str]] = defaultdict(set)
    terms: dict[Words, Term] = {}
    hints: dict[str, dict[str, frozenset[str]]] = {"brand": {}, "shorthand": {}}
    styles: dict[str, str] = {}
    for path in sorted(WORDS.glob("*.txt")):
        for (kind, *facts), line in sections(path.read_text("utf-8")):
            if kind in ("vague", "adds", "names"):
                terms |= {
                    words: _term(kind, name, facts) for name in name_set(line) if (words := words_of(name))
                }
                continue
            words = words_of(line.replace(",", " "))
            lists[kind].update(words)
            if kind in hints:
                hints[kind].update(dict.fromkeys(words, findings_of("", facts).seen))
            elif kind == "style":
                styles.update(dict.fromkeys(words, facts[0]))
    return WordLists(
        plain=frozenset[str]().union(*lists.values()),
        shapes=frozenset(lists["form"]),
        cuts=frozenset(lists["cut"]),
        equipment=frozenset(lists["equipment"]),
        incidental=frozenset(lists["incidental"]),
        remarks=frozenset(lists["remark"]),
        terms=terms,
        brands=hints["brand"],
        shorthands=hints["shorthand"],
    )._replace(
        preparations=frozenset(lists["preparation"]), qualities=frozenset(lists["quality"]), styles=styles
    )


def _term(kind: str, name: str, facts: list[str]) -> Term:
    if kind == "vague":
        return Term(None, None)
    findings = findings_of(key_for(name), facts)
    return Term(None, findings.seen, kind == "adds")._replace(findings=findings)


class Vocabulary:
    def __init__(self, foods: Iterable[Food], wins: Callable[[Food, str], bool] | None = None) -> None:
        """Where two foods share a name, the later one has it, unless `wins` says that the other does."""
        self.lists = word_lists()
        self.plain = self.lists.plain
        self.terms = dict(self.lists.terms)
        # The same names with their words in any order, for "milk, low-fat".
        self.unordered: dict[frozenset[str], tuple[Words, Food]] = {}
        self.partners: dict[str, set[str]] = defaultdict(set)
        self.name_words: dict[str, Words] = {}
        names = []
        for food in foods:
            self.name_words[food.key] = _name_words(food.stable_name)
            term = Term(food, food.allergens)._replace(findings=food.findings)
            names += [(name, food, term) for name in (food.name, *food.aliases)]
        if wins:
            names.sort(key=lambda each: wins(each[1], each[0]))
        for name, food, term in names:
            self._add(_name_words(name), food, term)
        for words in self.lists.terms:
            self._contain_what_is_named(words)
        self._cached_clauses = lru_cache(maxsize=_CACHED_WORDINGS)(self._clauses)
        self.known = self.plain.union(*self.terms)
        self._longest: dict[str, int] = {}
        self._run_together: dict[str, Words] = {}
        for words in self.terms:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
            for start in range(len(words) - 1):
                self._run_together["".join(words[start : start + 2])] = words[start : start + 2]

    def _add(self, words: Words, food: Food, term: Term) -> None:
        if not words:
            return
        self.terms[words] = term
        self.unordered[frozenset(words) - {"of"}] = (words, food)
        for word in words:
            self.partners[word].update(words)

    def _contain_what_is_named(self, words: Words) -> None:
        """No brand of egg salad is free of egg."""
        term = self.terms[words]
        if term.food is None and term.allergens and len(words) > 1:
            inner = (self.terms.get((word,)) for word in words)
            named = Findings.total(each.findings for each in inner if each).contained & term.allergens
            self.terms[words] = term._replace(findings=term.findings | Findings(named))

    def is_quality(self, word: str) -> bool:
        """An adjective or adverb that says nothing of what a food holds."""
        return word in self.lists.qualities or (
            word not in self.known and ordinary_words().get(word) == "quality"
        )

    def is_ordinary(self, word: str) -> bool:
        return word in self.plain or word in ordinary_words()

    def resembles_an_allergen(self, word: str) -> bool:
        """“Wallnut” is no name of a variety, and "teriyakied" no plain way to cut."""
        stems = (word[:-1], word[:-2], word[:-3]) if word.endswith("ed") else ()
        near = (self.terms.get((other,)) for other in (*self.words_near(word), *stems))
        holds_more = any(term and term.allergens != frozenset() for term in near)
        return holds_more or any(stem in word for stem in _ALLERGEN_STEMS)

    def begins_a_remark(self, word: str) -> bool:
        """After a food, this shows that its name is over: "onion finely chopped", "rice works too"."""
        if word in self.lists.shapes:
            return False
        return (
            word in self.lists.remarks
            or word in _SENTENCE
            or word in self.lists.preparations
            or is_participle(word)
        )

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
        if found and found[-1].end >= start and _only_echoes(words[found[-1].end : end], found[-1].term):
            if found[-1].end == start or phrase.term.allergens is None:
                found.append(found.pop()._replace(end=end))
                return
        elif found and found[-1].end == start and (made_of := self._pasta_made_of(words[start - 1], phrase)):
            phrase = Phrase(found.pop().start, end, made_of)
        elif found and found[-1].end > start and self.plain.issuperset(words[found[-1].start : start]):
            # "Unsweetened coconut milk" is not also unsweetened coconut.
            found.pop()
        found.append(phrase)

    def _pasta_made_of(self, word: str, shape: Phrase) -> Term | None:
        """Lentil fusilli is lentil pasta, whatever fusilli is usually made of."""
        food = shape.term.food
        is_a_shape = food is not None and food.base == "pasta" and shape.term.findings.contained == {"gluten"}
        return self.terms.get((word, "pasta")) if is_a_shape and word in _PASTA_FLOURS else None

    def clauses(self, words: Words) -> list[Clause]:
        """Not to be changed: lines that differ only in their amounts share them."""
        return self._cached_clauses(words)

    def _clauses(self, words: Words) -> list[Clause]:
        if not self.known.issuperset(words):
            words = tuple(part for word in words for part in self._apart(word))
        if name := _BEFORE_A_MISSING_COMMA.match(" ".join(words)):
            end = name[0].count(" ")
            words = (*words[:end], BREAK, *words[end:])
        return clauses_of(self, words)

    def _apart(self, word: str) -> Words:
        """Known words that are written as one: "butterbeans", "readymade", "unbruised"."""
        if word in self.known or word == BREAK:
            return (word,)
        if word in _MEANT_BY:
            return (_MEANT_BY[word],)
        if word in self._run_together:
            return self._run_together[word]
        for cut in range(2, len(word) - _SHORTEST_PART_OF_A_WORD):
            first, second = word[:cut], word[cut:]
            if first in _PREFIXES and second in self.lists.preparations:
                return ("prepared",)
            if first in self.lists.qualities and second in self.lists.qualities | self.lists.preparations:
                return first, second
        return (self._without_slip(word),)

    def _without_slip(self, word: str) -> str:
        """“Choped” is chopped. A slip that is near the name of a food too stays unknown."""
        near = [] if word in ordinary_words() else self.words_near(word)
        describes = all(each in self.lists.preparations or each in self.lists.qualities for each in near)
        return near[0] if near and describes else word

    def words_near(self, word: str) -> list[str]:
        """Known words that start alike and differ from it by one letter, or by two swapped."""
        if len(word) not in _SLIP_LENGTHS:
            return []
        near = {other for shorter in _shortenings(word) for other in self._by_shortening.get(shorter, ())}
        return sorted(other for other in near if other[:2] == word[:2])

    @cached_property
    def _by_shortening(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self.known:
            for shorter in _shortenings(word):
                words[shorter].append(word)
        return words


def _shortenings(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(len(word)))}


def _only_echoes(words: Words, previous: Term) -> bool:
    """Whether the words add nothing to the food before them: swordfish steak, lobster meat, za'atar mix."""
    if previous.food is None or previous.allergens is None or not all(word in _ECHOES for word in words):
        return False
    labels = previous.allergens.union(labels_of(previous.food))
    return all(not _ECHOES[word].isdisjoint(labels) for word in words)


@cache
def _name_words(name: str) -> Words:
    return tuple(word for word in words_of(name) if word != BREAK)
