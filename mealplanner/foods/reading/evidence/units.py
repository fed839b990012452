"""Two scoops of vanilla are ice cream and a carton of chicken is stock, but a pint of water is water."""

import re
from collections.abc import Iterator

from mealplanner.foods.food import Food
from mealplanner.foods.language.units import CONTAINER_BY_SPELLING, GRAMS, INCHES, MILLILITRES
from mealplanner.foods.reading.clauses import Clause, Phrase, is_participle, name_position
from mealplanner.foods.reading.evidence.gaps import WORDS, Gap, comes_in, could_be_a_flavour, kind_in
from mealplanner.foods.reading.parsing import ParsedLine
from mealplanner.foods.reading.vocabulary import Vocabulary

_SPOONS = ("tsp", "tbsp", "dessertspoon")
_LARGE_VOLUMES = ("pint", "quart", "gallon")
_AMOUNTS = ("spoon", "little", "poured", "pint", "measure")


def unit_gaps(vocabulary: Vocabulary, line: ParsedLine, food: Food) -> Iterator[Gap]:
    name = line.name
    if name is None or name.head is None or name.head.term.food is None or line.quantity.main is None:
        return
    head, kind = name.head, kind_in(name)
    doubted = [
        unit
        for unit in _units(vocabulary, line, name, head)
        if not (comes_in(food, kind, unit) or unit in kind.as_unit)
    ]
    is_one_thing = bool(line.quantity.container) or (_measure(line) == "count" and kind.name == "cheese")
    if not (doubted or is_one_thing or len(name.foods) > 1):
        return
    is_said = _says_the_food_itself(line, name, head)
    itself = is_said or not could_be_a_flavour(name.head.term.food, name.words[head.end - 1], kind)

    for unit in doubted:
        if_itself = unit in kind.if_itself or (unit == "can" and food.sold_by == "cans")
        if not (itself and if_itself):
            how = (
                "counted" if unit == "count" else "measured so" if unit in _AMOUNTS else f"sold by the {unit}"
            )
            yield Gap(
                f"{food.name.capitalize()} is not {how}, so this may be a dish or product",
                misleads=True,
                too_much=unit in _AMOUNTS,
            )

    in_one_pack = is_one_thing and not is_said and (food.seasoning or not itself) and _has_a_second_food(line)
    in_one_cup = line.quantity.unit == "cup" and not itself and len(name.foods) > 1
    if in_one_pack or (in_one_cup and name.words[-1] in WORDS["flavours"]):
        yield Gap("These may be the flavours of a product that the line does not name", misleads=True)


def is_weighed(line: ParsedLine) -> bool:
    return _measure(line) in ("measure", "poured", "pint")


def _units(vocabulary: Vocabulary, line: ParsedLine, name: Clause, head: Phrase) -> list[str]:
    """In the terms of kinds.toml. A form after the name is checked with the name."""
    before = (name.words[index] for index in name.loose() if index < head.start)
    item = None if line.quantity.unit in INCHES else line.quantity.item
    units = [_measure(line), line.quantity.pack or item, *map(CONTAINER_BY_SPELLING.get, before)]
    has_a_form = not vocabulary.lists.shapes.isdisjoint(name.words[head.start + 1 :])
    has_a_size = any(amount.unit in GRAMS for amount in line.quantity.restated)
    return [
        unit for unit in dict.fromkeys(units) if unit and not (unit == "count" and (has_a_form or has_a_size))
    ]


def _measure(line: ParsedLine) -> str | None:
    main, unit = line.quantity.main, line.quantity.unit
    if main is None:
        return None
    if unit not in GRAMS and unit not in MILLILITRES:
        return line.quantity.pack or ("inch" if unit in INCHES else unit or "count")
    if unit in _SPOONS or unit in _LARGE_VOLUMES:
        return "spoon" if unit in _SPOONS else "pint"
    if line.quantity.scale == "little":
        return "little"
    return "measure" if unit in GRAMS or unit == "cup" else "poured"


def _says_the_food_itself(line: ParsedLine, name: Clause, head: Phrase) -> bool:
    """A plural, a state, a cut or a variety shows it: tubs of strawberries and of diced mango are fruit."""
    last, kind = name.words[head.end - 1], kind_in(name)
    in_front = [word for clause in line.clauses[: name_position(line.clauses)] for word in clause.words]
    return (
        any(word in WORDS["states"] or is_participle(word) for word in (*in_front, *name.words))
        or bool(
            re.search(
                rf"{last.rstrip('yi')}(?:l?ie?|e|y)?s\b|\bveg(?:gies)?\b", line.quantity.description.lower()
            )
        )
        or any("drained" in clause.words for clause in line.clauses)
        or not kind.comes_in.isdisjoint(name.words[head.end :])
        or (kind.name == "chili" and head.end - head.start > 1)
    )


def _has_a_second_food(line: ParsedLine) -> bool:
    """A jar of tomato and basil is sauce, but a can of tuna with oil is tuna."""
    position = name_position(line.clauses) or 0
    return any(
        clause.joined_by in (("and",), ("with",))
        and clause.foods
        and WORDS["packing"].isdisjoint(clause.words)
        for clause in line.clauses[position + 1 : position + 2]
    )
