"""Allergenic foods that a recipe's title or steps name, and that no line accounts for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.language.wordlists import grammar, pattern
from mealplanner.foods.language.words import BREAK, Words, single_words, words_of
from mealplanner.foods.reading.allergens import CLAIMS, under_claims
from mealplanner.foods.reading.clauses import Phrase
from mealplanner.foods.reading.kinds import kind_of
from mealplanner.foods.reading.lines import LineReading
from mealplanner.foods.reading.links import LINK
from mealplanner.foods.reading.vocabulary import Vocabulary
from mealplanner.foods.table import FoodTable
from mealplanner.measures import VEGETARIAN

_WORDS = grammar("mentions")
_SENTENCE_END = re.compile(r"[.!?;\n]+(?:\s|$)|\n")
_NOT_MEANT, _IDEA, _SERVING, _ADDING = map(pattern, ("not_meant", "idea", "serving", "adding"))
_WORDS_AFTER_THE = 3


class Mention(NamedTuple):
    name: str
    step: int  # counted from 1; 0 is the title
    allergens: frozenset[str]
    # What some brands of a step's food hold, as it would count in a line.
    by_brand: frozenset[tuple[str, str]] = frozenset()
    is_made_of_flour: bool = False
    food: Food | None = None


def unlisted_foods(
    title: str, steps: Sequence[str], lines: Sequence[LineReading], table: FoodTable, listed: frozenset[str]
) -> list[Mention]:
    """`listed` is what the lines and the linked recipes are sure to contain."""
    vocabulary = table.vocabulary
    telling, in_title = _telling_words(vocabulary, listed), words_of(title)

    @cache
    def line_words() -> list[set[str]]:
        return [_accounts_for(vocabulary, line) for line in lines]

    bases = {line.food.base for line in lines if line.food}
    found: dict[str, Mention] = {}
    for step, text in enumerate((title, *steps)):
        for words, phrase in _named(vocabulary, text, telling):
            name, food = words[phrase.start : phrase.end], phrase.term.food
            allergens = _unlisted(words, phrase, in_title, listed)
            inside = _foods_inside(vocabulary, name)
            if _is_a_dish(words, phrase) or (step == 0 and food and _is_compound(food)):
                allergens &= _told_by_its_name(phrase, inside)
                name = tuple(inside) or name
            by_brand = _as_claimed(words, phrase, in_title).by_brand if food and step else frozenset()
            brands_add = not listed.issuperset(allergen for _, allergen in by_brand)
            is_telling = allergens or (brands_add and _is_bought(words, phrase, in_title))
            if not is_telling or _is_made_here(words, phrase, in_title, is_title=step == 0):
                continue
            if food and food.base in bases and allergens.isdisjoint(food.findings.contained):
                continue  # "the bouillon cube" is the line's stock cube
            short = name if allergens else name[-1:]  # "salad dressing" is the line's Italian dressing
            is_made_of_flour = name[-1] in _WORDS["from_flour"]
            stands_for = ("flour",) if is_made_of_flour else short
            if not any(each.issuperset(name) or each.issuperset(stands_for) for each in line_words()):
                label = food.stable_name if food else " ".join(words[phrase.start : phrase.end])
                found.setdefault(label, Mention(label, step, allergens, by_brand, is_made_of_flour, food))
    return list(found.values())


def _unlisted(words: Words, phrase: Phrase, in_title: Words, listed: frozenset[str]) -> frozenset[str]:
    start, end, term = phrase
    if end - start == 1 and words[start] in _WORDS["general"] and not listed.isdisjoint(term.findings.seen):
        return frozenset()
    return _telling_allergens(_as_claimed(words, phrase, in_title), words[start:end]) - listed


def _is_bought(words: Words, phrase: Phrase, in_title: Words) -> bool:
    """For a food that is sure to contain nothing. "The sauce" was made by earlier steps, and has no brand."""
    start, end, term = phrase
    last = words[end - 1]
    if term.findings.contained or last in in_title:
        return False
    if last in _WORDS["cooking_liquids"]:
        return not _WORDS["pouring"].isdisjoint(words[max(start - _WORDS_AFTER_THE, 0) : start])
    return last not in _WORDS["mixed_here"] or (end - start > 1 and words[start - 1 : start] != ("the",))


def _as_claimed(words: Words, phrase: Phrase, in_title: Words) -> Findings:
    """A claim in the title covers what the title names: the cheese of "Vegan cheese sauce"."""
    start, end, term = phrase
    describing = {*words[max(start - 2, 0) : start], *(in_title if words[end - 1] in in_title else ())}
    return under_claims(term.findings, CLAIMS.keys() & describing, term.food.key if term.food else "")


def _is_compound(food: Food) -> bool:
    return kind_of(food).name in ("made", "bread", "cured_meat") or len(food.brand_allergens) > 1


def _foods_inside(vocabulary: Vocabulary, name: Words) -> dict[str, frozenset[str]]:
    """What each allergenic word of a longer name contains: the egg of "egg fried rice"."""
    terms = {word: vocabulary.terms.get((word,)) for word in name[:-1] if word not in _WORDS["never"]}
    return {word: term.findings.contained for word, term in terms.items() if term and term.findings.contained}


def _told_by_its_name(phrase: Phrase, inside: dict[str, frozenset[str]]) -> frozenset[str]:
    """The lines make their own slaw or fishcakes, with or without the egg or crumbs of bought ones."""
    food = phrase.term.food
    is_flesh = food is not None and food.family in ANIMAL_FAMILIES and food.base != "ready meal"
    signature = _WORDS["signature_of_a_sauce"] if food else _WORDS["signature"]
    return signature.union(*inside.values(), VEGETARIAN | {"pork"} if is_flesh else ())


def _telling_allergens(findings: Findings, name: Words) -> frozenset[str]:
    """What a food contains. A stock cube is sure to contain nothing, yet no brand is free of everything."""
    is_a_mixture = name[-1] in _WORDS["never_plain"] and len(name) > 1 and len(findings.by_brand) > 2
    return findings.seen if is_a_mixture else findings.contained


def _is_a_dish(words: Words, phrase: Phrase) -> bool:
    """A dish's name says what is made, but a rare fish is an ingredient."""
    findings = phrase.term.findings
    is_a_species = not findings.by_brand and findings.seen <= _WORDS["species"]
    return not (phrase.term.food or is_a_species or words[phrase.end - 1] in _WORDS["applied"])


@lru_cache(maxsize=512)
def _telling_words(vocabulary: Vocabulary, listed: frozenset[str]) -> frozenset[str]:
    """Text with none of these words names no allergen beyond the listed ones, and need not be parsed."""
    return frozenset[str]().union(
        *(words for held, words in _rarest_words(vocabulary).items() if not held <= listed)
    )


@lru_cache(maxsize=2)
def _rarest_words(vocabulary: Vocabulary) -> dict[frozenset[str], set[str]]:
    """The rarest word of each name, by what the food contains."""
    rarest: dict[frozenset[str], set[str]] = {}
    for words, term in vocabulary.terms.items():
        if held := _telling_allergens(term.findings, words) or term.findings.seen:
            candidates = [word for word in words if word not in vocabulary.plain] or words
            word = min(candidates, key=lambda each: len(vocabulary.partners.get(each, ())))
            rarest.setdefault(held, set()).add(word)
    return rarest


def _named(vocabulary: Vocabulary, text: str, telling: frozenset[str]) -> Iterator[tuple[Words, Phrase]]:
    """Foods that the text puts in the dish, each with the words around it."""
    if telling.isdisjoint(single_words(text)):
        return
    for sentence in _SENTENCE_END.split(LINK.sub(",", text)):
        if telling.isdisjoint(single_words(sentence)):
            continue
        for part, is_served in _parts(_NOT_MEANT.sub(" , ", _IDEA.split(sentence)[0])):
            words = words_of(part)
            for phrase in vocabulary.phrases(words):
                if _is_a_food(vocabulary, words, phrase) and (not is_served or _is_at_hand(words, phrase)):
                    yield words, phrase


def _parts(sentence: str) -> Iterator[tuple[str, bool]]:
    """What follows "serve" is a suggestion, until something is added: "serve topped with peanuts"."""
    before, *served = _SERVING.split(sentence)
    yield before, False
    for part in served:
        suggested, *added = _ADDING.split(part, maxsplit=1)
        yield suggested, True
        yield from ((each, False) for each in added)


def _is_at_hand(words: Words, phrase: Phrase) -> bool:
    """“Serve with the chopped peanuts” takes them for an ingredient."""
    before = words[max(phrase.start - _WORDS_AFTER_THE, 0) : phrase.start]
    since = before[before.index("the") + 1 :] if "the" in before else (BREAK,)
    return _WORDS["between_names"].isdisjoint(since) and BREAK not in since


def _is_a_food(vocabulary: Vocabulary, words: Words, phrase: Phrase) -> bool:
    start, end, term = phrase
    last, following = words[end - 1], words[end] if end < len(words) else ""
    if following in _WORDS["denying_after"] or following in vocabulary.lists.equipment:
        return False
    if last in _WORDS["never"]:
        return _is_put_to_use(words, start) if end - start == 1 else last in _WORDS["never_alone"]
    takes_an_object = following in _WORDS["after_a_verb"] or (start == 0 and (following,) in vocabulary.terms)
    if end - start == 1 and last in _WORDS["verbs"] and takes_an_object:
        return False
    return not term.describes or last in _WORDS["applied"]


def _is_put_to_use(words: Words, at: int) -> bool:
    """“Shape into rolls” makes them, but "pile into the rolls" takes them."""
    first, second = ("", "", *words[:at])[-2:]
    is_taken = first in _WORDS["putting_the"] if second == "the" else second in _WORDS["putting"]
    is_a_holder = not _WORDS["holders"].isdisjoint(words[at + 1 : at + 2])
    return is_taken and words[at] in _WORDS["if_put_to_use"] and not is_a_holder


def _is_made_here(words: Words, phrase: Phrase, in_title: Words, is_title: bool) -> bool:
    """Almond-flour pancakes are no wheat pancakes and a rub for pork holds none, but pesto rice has pesto."""
    last, food = words[phrase.end - 1], phrase.term.food
    if not is_title:
        return last in _WORDS["made"] and last in in_title
    ends_the_name = phrase.end == len(words) or words[phrase.end] in (BREAK, "with", "for", "recipe")
    is_what_it_is_for = words[-1] in _WORDS["made_for"] and (
        last in _WORDS["made"] or (food is not None and food.family in ANIMAL_FAMILIES)
    )
    return (
        (last in _WORDS["made"] and ends_the_name and "with" not in words[: phrase.start])
        or is_what_it_is_for
        or "for" in words[: phrase.start]
    )


def _accounts_for(vocabulary: Vocabulary, line: LineReading) -> set[str]:
    """What a step may call the food: coconut cream is "the cream", but butter beans are not "the butter"."""
    foods = [item.food for item in (line, *line.further) if item.food]
    names = [line.text, *(name for food in foods for name in (food.stable_name, food.base))]
    words = words_of(" , ".join(names))
    misleading = {
        word
        for start, end, term in vocabulary.phrases(words)
        if words[end - 1] not in _WORDS["standing_in"] and CLAIMS.keys().isdisjoint(words[start:end])
        for word in words[start : end - 1]
        if (inner := vocabulary.terms.get((word,)))
        and inner.findings.contained.isdisjoint(term.findings.seen)
    }
    return set(words) - misleading
