"""The trust rule. A line's allergens are known only when every part of it is plausible for its food.

That needs a head noun that is a food, a unit and a form that this food comes in, qualifiers that it takes,
and remarks in words that name no other food. Whatever lacks such evidence is a gap.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mealplanner.foods.clauses import Clause, Phrase, Role, is_participle, name_position
from mealplanner.foods.food import Food
from mealplanner.foods.kinds import Kind, kind_of
from mealplanner.foods.parsing import ParsedLine
from mealplanner.foods.units import CONTAINER_BY_SPELLING, GRAMS, INCHES, MILLILITRES
from mealplanner.foods.vocabulary import Vocabulary, word_lists
from mealplanner.foods.wordlists import grammar, pattern
from mealplanner.foods.words import BREAK, Words

_WORDS = grammar("evidence")
_ANOTHER_RECIPE, _FOREIGN_LINK = pattern("another_recipe"), pattern("foreign_link")
_LITTLE_GRAMS = 60
_LARGE_VOLUMES = ("pint", "quart", "gallon")
_HEAVIEST_PACKED_BY_THE_SEVERAL = 200
_OFFERING = (Role.CHOICE, Role.EXAMPLE, Role.ADDITION)


class Gap(NamedTuple):
    reason: str
    words: Words = ()
    role: Role = Role.NAME
    # The head is only the flavour of something else, so the weight of one of it says nothing.
    misleads: bool = False


def line_gaps(vocabulary: Vocabulary, line: ParsedLine, food: Food | None) -> list[Gap]:
    """`food` is what the line is read as, which may be a variant of its head: "dressing, ranch"."""
    name, main = line.name, line.quantity.main
    weighed = main is not None and _measure(line) in ("measure", "pint")
    explained = name.head if name and food and food.allergens is not None else None
    gaps = word_gaps(vocabulary, line.clauses, line.proper_names, weighed, explained)
    if _FOREIGN_LINK.search(line.text):
        gaps.append(Gap("The line refers to another recipe, which is not linked", role=Role.CHOICE))
    if name is None or _is_left_unnamed(vocabulary, line.clauses):
        return [*gaps, Gap("The line names no food")]
    if name.head and food:
        gaps += unit_gaps(vocabulary, line, food)
    elif not gaps and not any(not phrase.term.describes for phrase in name.phrases):
        gaps.append(Gap("The line names no food", name.words))
    if "any" in _kind_named(name).takes and _ANOTHER_RECIPE.search(line.text):
        gaps.append(Gap("The line refers to another recipe, which is not linked"))
    return gaps


def word_gaps(
    vocabulary: Vocabulary,
    clauses: list[Clause],
    proper_names: frozenset[str] = frozenset(),
    weighed: bool = True,
    explained: Phrase | None = None,
) -> list[Gap]:
    position = name_position(clauses)
    kind = kind_of(None) if position is None else _kind_named(clauses[position].whole)
    gaps = []
    for index, clause in enumerate(each.whole for each in clauses):
        for phrase in clause.phrases:
            if (
                phrase.term.allergens is None
                and phrase is not explained
                and not _is_explained(clauses, index, phrase)
            ):
                words = clause.words[phrase.start : phrase.end]
                gaps.append(Gap(f"“{' '.join(words)}” could hold anything", words, clause.role))
        for loose in clause.loose():
            word = clause.words[loose]
            if word not in vocabulary.plain and not _is_harmless(
                vocabulary, clause, loose, kind, proper_names
            ):
                gaps.append(Gap(f"“{word}” is not a known word", (word,), clause.role))
        speaks_of_a_part = bool(clause.foods) and clause.words[clause.foods[-1].start] in kind.comes_in
        if clause.role is Role.NAME or not (
            clause.role is Role.PURPOSE or clause.is_sentence or speaks_of_a_part
        ):
            in_front = [word for each in clauses[:index] for word in each.words] if index == position else []
            gaps += name_gaps(vocabulary, clause, weighed or index != position, in_front)
    return gaps


def name_gaps(vocabulary: Vocabulary, clause: Clause, weighed: bool, in_front: list[str]) -> Iterator[Gap]:
    """A name is what its last noun says: brandy snaps are not brandy, nor is coconut shrimp just shrimp."""
    if not clause.foods:
        return
    head, kind = clause.head or clause.foods[-1], _kind_named(clause)
    food = head.term.food
    assert food
    if any(phrase.end > clause.foods[-1].end and not phrase.term.describes for phrase in clause.phrases):
        return  # A dish's own name ends it, and brings its allergens.
    loose = clause.loose()
    reason = f"“{' '.join(clause.words)}” may be a dish or product that holds more than {food.name}"

    for word in (clause.words[index] for index in loose if index >= head.end):
        if word in vocabulary.lists.equipment and clause.role is not Role.NAME:
            return
        if vocabulary.begins_a_remark(word):
            break
        form = CONTAINER_BY_SPELLING.get(word, word)
        itself = form in kind.if_itself and not _could_be_a_flavour(food, clause.words[head.end - 1], kind)
        plausible = itself or _comes_in(food, kind, form) or (weighed and form in kind.if_weighed)
        if not (plausible or word == "of" or _describes(vocabulary, word)):
            yield Gap(reason, clause.words[head.start :], clause.role, misleads=True)
            return

    styles = vocabulary.lists.styles
    for word in (*in_front, *(clause.words[index] for index in loose if index < head.start)):
        if word in styles and styles[word] not in kind.takes:
            yield Gap(reason, (word,), clause.role)
    # In "almond-crusted tofu" the description says what the almonds are.
    described = {phrase.start for phrase in clause.phrases if phrase.term.describes}
    described.update(index for index in loose if clause.words[index] in _WORDS["treated"])
    for start, end, term in clause.foods:
        if start < head.start and end not in described and term.food and "any" not in kind.takes:
            same = term.food.base == food.base or term.food.sold_by == "nothing"
            if not same and kind.takes.isdisjoint(
                (kind_of(term.food, clause.words[end - 1]).name, term.food.base)
            ):
                yield Gap(reason, clause.words[start:end], clause.role)


def unit_gaps(vocabulary: Vocabulary, line: ParsedLine, food: Food) -> Iterator[Gap]:
    """Two scoops of vanilla are ice cream and a carton of chicken is stock, but a pint of water is water."""
    name, quantity = line.name, line.quantity
    if name is None or name.head is None or quantity.main is None:
        return
    kind, said = _kind_named(name), _says_the_food_itself(line, name, name.head)
    assert name.head.term.food
    itself = said or not _could_be_a_flavour(name.head.term.food, name.words[name.head.end - 1], kind)
    units = {_measure(line), line.container or quantity.item}
    if quantity.unit is None and not vocabulary.lists.shapes.isdisjoint(name.words[name.head.end :]):
        units.discard("count")
    if quantity.unit == "cup" and not itself and len(name.foods) > 1 and name.words[-1] in _WORDS["flavours"]:
        yield Gap(f"“{' '.join(name.words)}” may be the flavour of something else", misleads=True)
    for unit in sorted(filter(None, units)):
        is_canned = unit == "can" and itself and food.sold_by == "cans"
        if not (is_canned or _comes_in(food, kind, unit) or (itself and unit in kind.if_itself)):
            how = {"count": "counted", "measure": "used in such an amount"}.get(unit, f"sold by the {unit}")
            yield Gap(
                f"{food.name.capitalize()} is not {how}, so this may be a dish or product", misleads=True
            )
    if line.container and not said and (food.seasoning or not itself) and _is_a_pair_of_flavours(line):
        yield Gap(
            "Two flavours in one pack may stand for a product that the line does not name", misleads=True
        )


def _describes(vocabulary: Vocabulary, word: str) -> bool:
    """After a food: "eggs large" and "butter Lurpak", but not "lemon thins"."""
    lists = vocabulary.lists
    return word not in lists.shapes and (
        vocabulary.is_quality(word) or word in lists.brands or word in lists.shorthands
    )


def _is_left_unnamed(vocabulary: Vocabulary, clauses: list[Clause]) -> bool:
    """In "4 triangles with spinach" the food is not what is counted."""
    position = name_position(clauses)
    if not position or clauses[position].joined_by[-1] not in ("with", "in", "on", "for", "plus"):
        return False
    last, lists = clauses[position - 1].words[-1], vocabulary.lists
    return not (last in lists.cuts or lists.brands.get(last) or last in _WORDS["serving"])


def _kind_named(clause: Clause) -> Kind:
    head = clause.head or next(reversed(clause.foods), None)
    return kind_of(head.term.food, clause.words[head.end - 1]) if head else kind_of(None)


def _comes_in(food: Food, kind: Kind, unit: str) -> bool:
    if unit in kind.comes_in:
        return True
    if kind.ending:
        return False
    return (
        bool(food.piece_grams)
        if unit == "count"
        else unit in food.unit_grams and unit not in CONTAINER_BY_SPELLING
    )


def _measure(line: ParsedLine) -> str | None:
    """The line's own unit, in the terms of kinds.toml."""
    quantity = line.quantity
    assert quantity.main
    unit = quantity.unit
    if unit in GRAMS or unit in MILLILITRES:
        size = quantity.main.value * (GRAMS.get(unit) or MILLILITRES[unit])
        little = unit in ("tsp", "tbsp", "dessertspoon") or size <= _LITTLE_GRAMS
        return "pint" if unit in _LARGE_VOLUMES else "little" if little else "measure"
    return line.container or ("inch" if unit in INCHES else unit or "count")


def _could_be_a_flavour(food: Food, last_word: str, kind: Kind) -> bool:
    if food.base in _WORDS["not_flavours"]:
        return False
    if last_word in _WORDS["flavours"]:
        return True
    if last_word in kind.comes_in:
        return False
    # A pack would hold several of these, so the line would use the plural.
    counted = food.aisle == "Fruit and vegetables" and food.sold_by == "pieces"
    is_small = kind.name == "fruit" or (food.piece_grams or 0) <= _HEAVIEST_PACKED_BY_THE_SEVERAL
    return (counted and is_small) or food.name.endswith("s")


def _says_the_food_itself(line: ParsedLine, name: Clause, head: Phrase) -> bool:
    """A plural, a cut or a state shows it: a carton of strawberries is fruit, as is a tub of diced mango."""
    last, kind = name.words[head.end - 1], _kind_named(name)
    stated = [word for clause in line.clauses[: name_position(line.clauses)] for word in clause.words]
    if any(
        word in _WORDS["states"] or is_participle(word) or word.endswith("iced")
        for word in (*stated, *name.words)
    ):
        return True
    is_plural = re.search(rf"{last.rstrip('yi')}(?:l?ie?|e|y)?s\b", line.quantity.description.lower())
    if kind.name == "chili" and head.end - head.start > 1:
        return True
    has_a_form = not kind.comes_in.isdisjoint(name.words[head.end :])
    return bool(is_plural) or has_a_form


def _is_a_pair_of_flavours(line: ParsedLine) -> bool:
    """A jar of tomato and basil is sauce, and a packet of sage and onion is stuffing."""
    position = name_position(line.clauses) or 0
    return any(
        clause.joined_by in (("and",), ("with",))
        and clause.foods
        and _WORDS["packing"].isdisjoint(clause.words)
        for clause in line.clauses[position + 1 : position + 2]
    )


def _is_explained(clauses: list[Clause], index: int, phrase: Phrase) -> bool:
    """Whether the line says what a vague word stands for, or uses it for something that is no ingredient."""
    clause, later = clauses[index].whole, clauses[index + 1 :]
    word = clause.words[phrase.end - 1]
    if word in _WORDS["applied"]:
        return bool(later) and later[0].joined_by[-1] in ("in", "with", "on", "to")
    if clause.role is Role.NAME:
        listed = sum(bool(each.phrases) for each in later) >= 2 and later[0].joined_by[-1] not in (
            "or",
            "and",
        )
        is_closed = all(_WORDS["open_ended"].isdisjoint(each.words) for each in clauses)
        return word in _WORDS["lists"] and len(clause.phrases) == 1 and listed and is_closed
    after = clause.words[phrase.end :]
    if (
        clause.role is Role.PURPOSE
        or _WORDS["leaving_out"].intersection(after)
        or word_lists().equipment.intersection(after)
    ):
        return True
    before = clause.words[: phrase.start]
    refers_back = clause.role is Role.REMARK or before[-2:] == ("of", "the")
    return refers_back and bool(before) and before[-1] in _WORDS["referring_back"]


def _is_harmless(
    vocabulary: Vocabulary, clause: Clause, index: int, kind: Kind, proper_names: frozenset[str]
) -> bool:
    """For a word in none of the curated lists."""
    word = clause.words[index]
    is_name = word in proper_names
    if clause.role in (Role.NAME, Role.QUALIFIER) and (clause.head is None or index < clause.head.end):
        if clause.head is None and clause.role is Role.NAME:
            return vocabulary.is_quality(word)
        if vocabulary.is_quality(word):
            return word.endswith("ly") or "quality" in kind.takes
        is_a_variety = is_name or (vocabulary.is_ordinary(word) and not is_participle(word))
        return is_a_variety and "name" in kind.takes and not vocabulary.resembles_an_allergen(word)
    if clause.role is Role.EXAMPLE and ("name" in kind.takes or (is_name and "example" in kind.takes)):
        return not vocabulary.resembles_an_allergen(word)
    if clause.role is Role.REMARK and is_name and "name" in kind.takes and clause.joined_by[-1:] == (BREAK,):
        return not vocabulary.resembles_an_allergen(word)
    if vocabulary.is_quality(word):
        return True
    if not vocabulary.is_ordinary(word):
        return False
    if is_participle(word) or word.endswith("ing"):
        return True
    # "Or a Bounty": a plain noun that is offered may be a food under another name.
    if is_name and not (index == 0 and clause.is_sentence):
        return False
    offered = clause.role in _OFFERING and not {"in", "on"}.intersection(clause.joined_by)
    return not offered or clause.is_sentence or index < len(clause.words) - 1
