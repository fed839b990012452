"""Picks the food that a line is about: the variant of its head noun that the other words ask for."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, zip_longest
from typing import NamedTuple

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import ANIMAL_FAMILIES, Food
from mealplanner.foods.language.units import GRAMS, MILLILITRES, PIECES
from mealplanner.foods.language.wordlists import grammar, rules
from mealplanner.foods.language.words import BREAK, Words, words_of
from mealplanner.foods.reading.allergens import leading_claims, under_claims
from mealplanner.foods.reading.amounts import Quantity
from mealplanner.foods.reading.clauses import Clause, Phrase, Role, name_position
from mealplanner.foods.reading.later_fields import LaterFields
from mealplanner.foods.reading.vocabulary import Vocabulary
from mealplanner.foods.reading.weights import PRODUCE_CUTS

_WORDS = grammar("variants")
_PARTS: list[str] = rules("grammar")["variants"]["parts"].split()
_NEAREST: dict[str, list[str]] = {word: near.split() for word, near in rules("grammar")["nearest"].items()}
_IN_STOCK_CUBES = frozenset({"gluten", "soy"})
# In a note, these say how to cut the food and not what is counted: "1 onion, thin slices".
_WAYS_TO_CUT = frozenset({*PIECES, *PRODUCE_CUTS, "half"})
_HOW = (("in",), ("on",), ("with",))
# Only the first mention counts: "chili with hot chiles" is still the stew.
_CHILLI_PEPPERS = re.compile(r"(?:(?!chil).)*chil+(?:i?e?s\b|\w* pepper)", re.IGNORECASE)
_MOST_MODIFIERS = 7
_MOST_REMARKS = 8


class _Match(NamedTuple):
    name: str
    # The best reading first, then plainer ones in case its amount cannot be weighed.
    foods: tuple[Food, ...] = ()
    words: Words = ()
    others: tuple[Food, ...] = ()
    doubt: str = ""
    # Whether the line names something, such as a dish, even if the table has no food for it.
    recognised: bool = False
    # Allergens that the words only imply: the egg in "pasta, fresh", the soy in "fish or hoisin sauce".
    implied_allergens: frozenset[str] = frozenset()


class Match(LaterFields, _Match):
    implied: Findings = Findings()


class _Variants(NamedTuple):
    foods: tuple[Food, ...]
    used: list[str]  # the modifiers that led to them
    implied: list[str]
    written: list[str]  # the words before the head, and those of the notes


def match_food(vocabulary: Vocabulary, clauses: list[Clause], quantity: Quantity) -> Match:
    position = name_position(clauses)
    if position is None:
        return Match(" ".join(clauses[0].words) if clauses else "")
    clause = clauses[position].whole
    head = clause.head
    if head is None:
        return _from_a_note(vocabulary, clauses, position, quantity)

    foods, used, unit_words, written = _variants(vocabulary, clauses, position, head, quantity)
    # Each shorter reading of the line counts too, so that no remark can take an allergen away.
    shorter = range(position + 1, min(len(clauses), position + _MOST_REMARKS))
    meant = [
        foods[0],
        *(_variants(vocabulary, clauses[:end], position, head, quantity).foods[0] for end in shorter),
    ]
    implied = Findings.total(_held_by_variants(head, meant, leading_claims(clauses, position, head.start)))
    implied |= Findings.total(_held_by_other_forms(vocabulary, clauses, position, head, quantity))
    if clauses[position].completed and clauses[position].head:
        # "Cranberries or white beans" may mean cranberry beans, and may not.
        alone = replace(clauses[position], completed=None)
        implied |= match_food(
            vocabulary, [*clauses[:position], alone, *clauses[position + 1 :]], quantity
        ).implied
    if stand_in := _stand_in(vocabulary, foods[0], set(written)):
        foods = (stand_in, *foods)

    shown = [word for word in used if word not in unit_words and word not in clause.words]
    others = [
        each.head.term.food for each in clauses[position + 1 :] if each.head and _is_second_food(each, foods)
    ]
    return Match(
        name=" ".join(shown + _telling_words(vocabulary, clause, used)),
        foods=foods,
        words=(*clause.words, *(word for word in written if word not in _WAYS_TO_CUT)),
        others=tuple(food for food in others if food),
        implied_allergens=implied.seen,
    )._replace(implied=implied)


def _variants(
    vocabulary: Vocabulary, clauses: list[Clause], position: int, head: Phrase, quantity: Quantity
) -> _Variants:
    assert head.term.food
    clause = clauses[position].whole
    head_words = clause.words[head.start : head.end]
    before = [
        *(word for earlier in clauses[:position] for word in earlier.words),
        *clause.words[: head.start],
    ]
    notes = list(_notes(clauses[position + 1 :]))
    remarks = [clause.words[head.end :], *notes]
    after = list(_describing(remarks, clauses))
    passed_over = {"dried", "ground"}.difference(after, before, head_words)
    line_words = {word for each in clauses for word in each.words + each.joined_by} - passed_over
    # Cups are filled after cooking, and a cooked rasher has left its fat in the pan.
    is_measured_cooked = quantity.unit in MILLILITRES or (
        head.term.food.base == "bacon" and quantity.unit not in GRAMS
    )
    if not is_measured_cooked or line_words & _WORDS["still_raw"]:
        after = [word for word in after if word not in _WORDS["processes"]]
    if "boneless" in line_words:
        after = [word for word in after if word not in ("skinon", "bonein")]
    implied = _implied(quantity, head.term.food, head_words, line_words)
    foods, used = _refine(vocabulary, head.term.food, head_words, before, after + implied)
    return _Variants(foods, used, implied, [*before, *(word for note in notes for word in note)])


def _describing(remarks: list[Words], clauses: list[Clause]) -> Iterator[str]:
    """The words that say which food is meant, without those that tell what to do with it."""
    said = {word for clause in clauses for word in clause.words}
    keeps_every_part = "separated" in said or said >= {"white", "yolk"}
    waste = _WORDS["waste"] | (_WORDS["trimmings"] if said & _WORDS["handling"] else set())
    washed = False
    for words in remarks:
        picks_a_part = not keeps_every_part and _WORDS["picking"].union(_PARTS).issuperset(words)
        washed = washed or not _WORDS["washing"].isdisjoint(words)
        for word in words:
            if word in waste and "only" not in words:
                continue
            if picks_a_part if word in _PARTS else not (washed and word == "dried"):
                yield word


def _held_by_variants(head: Phrase, variants: Iterable[Food], claims: set[str]) -> Iterator[Findings]:
    """What they hold beyond the head's own words: the egg in "pasta, fresh"."""
    plain = head.term.findings
    for food in {food.key: food for food in variants if food is not head.term.food}.values():
        own = food.findings
        by_brand = frozenset(pair for pair in own.by_brand if pair[1] not in plain.seen)
        yield under_claims(Findings(own.contained - plain.contained, by_brand), claims, food.key)


def _held_by_other_forms(
    vocabulary: Vocabulary, clauses: list[Clause], position: int, head: Phrase, quantity: Quantity
) -> Iterator[Findings]:
    """Diced apricots may be dried ones, and stock from a cube has what binds the cube."""
    name = clauses[position].whole
    last, in_name = (
        name.words[head.end - 1],
        {word for each in clauses[: position + 1] for word in each.words},
    )
    if (
        not _WORDS["often_dried"].isdisjoint((last, " ".join(name.words[head.start : head.end])))
        and quantity.container not in ("can", "jar")
        and not in_name & _WORDS["fresh"]
    ):
        dried = vocabulary.terms.get(("dried", last), head.term).food
        if dried and dried.allergens:
            yield Findings.of((), {dried.key: dried.allergens}, known=True)
    said = {word for each in clauses for word in each.words} | {amount.unit for amount in quantity.amounts}
    stock = head.term.food
    if stock and stock.base == "stock" and not said.isdisjoint(_WORDS["made_up_from"]):
        binders = Findings.of((), {stock.key: _IN_STOCK_CUBES}, known=True)
        yield under_claims(binders, leading_claims(clauses, position, head.end), stock.key)


def _stand_in(vocabulary: Vocabulary, food: Food, modifiers: set[str]) -> Food | None:
    """Vegan chicken is not chicken."""
    name = None
    if food.family in ANIMAL_FAMILIES and modifiers & {"vegan", "vegetarian"}:
        name = ("vegetarian", "sausage" if food.base == "sausage" else "mince")
    elif "milk" in (food.allergens or ()) and modifiers & {"vegan", "dairyfree"}:
        name = ("vegan", "cheese" if food.family == "cheese" else food.base.split()[-1])
    term = vocabulary.terms.get(name) if name else None
    return term.food if term else None


def _telling_words(vocabulary: Vocabulary, clause: Clause, used: list[str]) -> list[str]:
    loose = set(clause.loose())
    kept = (w for i, w in enumerate(clause.words) if i not in loose or w not in vocabulary.plain or w in used)
    return list(kept)


def _from_a_note(vocabulary: Vocabulary, clauses: list[Clause], position: int, quantity: Quantity) -> Match:
    """An unknown food may be explained, or given a stand-in: "rau ram (or mint)"."""
    name = " ".join(_telling_words(vocabulary, clauses[position], []))
    rest = clauses[position + 1 :]
    if rest and rest[0].foods and set(rest[0].joined_by) <= {BREAK, "or", "like", "such", "as", "eg"}:
        words = tuple(word for each in rest for word in (*each.joined_by, *each.words))
        match = match_food(vocabulary, vocabulary.clauses(words), quantity)
        if match.foods:
            return match._replace(
                name=name, doubt=f"“{name}” is not known, so it is read as {match.foods[0].name}"
            )
    return Match(name, words=clauses[position].words, recognised=True)


def _notes(clauses: list[Clause]) -> Iterator[Words]:
    """The words of short remarks such as ", low-fat" and "(canned)", up to any other choice of food."""
    for clause, following in zip_longest(clauses, clauses[1:]):
        if "or" in clause.joined_by and BREAK in clause.joined_by:
            return
        is_a_remark = set(clause.joined_by) <= {BREAK, "about"} or (
            clause.joined_by == ("and",) and not clause.foods
        )
        # "Dried on paper" and "ground in a mortar" are steps.
        is_a_step = (
            following is not None and following.joined_by in _HOW and clause.words[-1] in ("dried", "ground")
        )
        if (
            is_a_remark
            and not is_a_step
            and len(clause.words) <= 4
            and _WORDS["aside"].isdisjoint(clause.words)
        ):
            yield clause.words


def _is_second_food(clause: Clause, first: tuple[Food, ...]) -> bool:
    """As in "peas and ham" or "eggs, flour"; but not "cheese, cheddar" or "nuts (pecans)"."""
    food = clause.head and clause.head.term.food
    if clause.joined_by[-1:] == ("and",):
        return clause.role is not Role.EXAMPLE
    is_bare = clause.role is Role.REMARK and clause.joined_by == (BREAK,) and not clause.loose()
    return (
        is_bare
        and bool(food and food.group)
        and all(food and food.group != each.group and each.group for each in first)
    )


def _implied(quantity: Quantity, food: Food, head: Words, line_words: set[str]) -> list[str]:
    """What the unit says of the food: a teaspoon of ginger is ground, and a sprig of thyme is fresh."""
    unit, cut_fresh = quantity.unit, bool(line_words & _WORDS["cut_fresh"])
    implied = ["canned"] if quantity.container in ("can", "jar") else []
    # A can of chilli is a stew, and a can of chillies is not.
    if (
        "chili" in head
        and "canned" in {*implied, *line_words}
        and _CHILLI_PEPPERS.match(quantity.description)
    ):
        implied.append("green")
    if unit in PIECES and unit != "piece":
        implied.append(unit)
    if unit in ("tsp", "tbsp"):
        implied.append("spooned")
    plural = head == ("pepper",) and (unit == "cup" or "peppers" in quantity.description.lower())
    is_a_bird = food.family == "poultry" and quantity.scale == "heavy" and "boneless" not in line_words
    if plural or is_a_bird or (quantity.main and unit is None):
        implied.append("counted")
    if quantity.scale == "numerous" and (unit is None or unit in PIECES):
        implied.append("numerous")
    if unit in ("tsp", "pinch", "dash") and not cut_fresh and head[-1] in _WORDS["dried_by_the_teaspoon"]:
        implied += ["ground", "dried"]
    leafy = cut_fresh or unit in _WORDS["leafy_units"]
    if food.aisle == "Herbs and spices" and leafy and not line_words & {"dried", "ground"}:
        implied.append("fresh")
    by_the_pound = unit in ("lb", "kg") and not line_words & _WORDS["not_dry_by_the_pound"]
    if food.family == "pulses" and (by_the_pound or "soaked" in line_words):
        implied.append("dried")
    if "readytoeat" in line_words and (food.family == "pulses" or food.group == "bread"):
        implied.append("cooked")
    return implied


def _refine(
    vocabulary: Vocabulary, food: Food, head: Words, before: list[str], after: list[str]
) -> tuple[tuple[Food, ...], list[str]]:
    """The variants of the food that the modifiers lead to, the last found first, and the modifiers used."""
    if not (before or after):
        return (food,), []
    given = sorted(before + after, key=lambda word: _PARTS.index(word) if word in _PARTS else len(_PARTS))
    modifiers = list(dict.fromkeys(given + [near for word in given for near in _NEAREST.get(word, ())]))
    only_before = set(before) - set(after) - (set(_PARTS) - {"white"})
    foods, used = [food], list[str]()
    for _ in range(2):
        for stem, allowed in _stems(vocabulary, foods[0], head, modifiers):
            if found := _variant(vocabulary, stem, allowed, only_before):
                head, variant, added = found
                foods.insert(0, variant)
                used += added
                modifiers = [word for word in modifiers if word not in added]
                break
        else:
            break
    return tuple(foods), used


def _stems(
    vocabulary: Vocabulary, food: Food, head: Words, modifiers: list[str]
) -> Iterator[tuple[Words, list[str]]]:
    yield head, modifiers
    if (name := vocabulary.name_words[food.key]) != head:
        yield name, [word for word in modifiers if word not in head]
    # Linguine has no cooked form of its own, but pasta has.
    if food.family == "pulses":
        forms: Collection[str] = ("dried",) if food.drained_share < 1 else ("cooked", "canned")
    else:
        forms = (
            _WORDS["grain_forms"]
            if food.group == "bread"
            else ("lowfat", "nonfat")
            if food.base == "cheese"
            else ()
        )
    if wanted := [word for word in modifiers if word in forms and word not in name + head]:
        yield words_of(food.base), wanted


def _variant(
    vocabulary: Vocabulary, stem: Words, modifiers: list[str], only_before: set[str]
) -> tuple[Words, Food, Words] | None:
    partners = vocabulary.partners.get(stem[-1], ())
    useful = [word for word in modifiers if word in partners and word not in stem and word != "of"][
        :_MOST_MODIFIERS
    ]
    for size in range(min(len(useful), 3), 0, -1):
        for added in combinations(useful, size):
            found = vocabulary.unordered.get(frozenset(stem + added) - {"of"})
            # White eggs are not egg whites.
            if found and not (found[0][-1] in added and found[0][-1] in only_before):
                return *found, added
    return None
