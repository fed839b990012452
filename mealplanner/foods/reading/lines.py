"""An ingredient line, read as a food, its weight and its allergens."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.language.wordlists import grammar, pattern
from mealplanner.foods.reading.allergens import stated_findings
from mealplanner.foods.reading.evidence import word_gaps
from mealplanner.foods.reading.identifying import identify
from mealplanner.foods.reading.links import LINK, Part, batches_of, linked_keys
from mealplanner.foods.reading.matching import Match
from mealplanner.foods.reading.parsing import ParsedLine, parse_line
from mealplanner.foods.reading.scaling import MAX_LINE_LENGTH, scale_line
from mealplanner.foods.reading.splitting import items_of
from mealplanner.foods.reading.weighing import weighed
from mealplanner.foods.table import Food, FoodTable, builtin_table

__all__ = [
    "MAX_GRAMS",
    "MAX_LINE_LENGTH",
    "Correction",
    "LineReading",
    "read_line",
    "scale_line",
    "split_line",
]

MAX_GRAMS = 100_000
UNBELIEVABLE = "The amount is not believable"
_DOUBTFUL_GRAMS = 8000
_DOUBTFUL_SEASONING_GRAMS = 250
_ON_THE_SIDE, _OPTIONAL = pattern("on_the_side"), pattern("optional")
_MADE_HERE = grammar("allergens")["purposes"] - grammar("allergens")["bought_too"]
_OPEN_ENDED = grammar("evidence")["open_ended"]


@dataclass(frozen=True, slots=True)
class Correction:
    """A person's fix of one line. It never removes an allergen that the line's own words state."""

    food_key: str | None = None
    grams: float | None = None
    # The line adds nothing to nutrition, and its unknown words are vouched for.
    ignored: bool = False

    @property
    def weight(self) -> float | None:
        grams = self.grams
        return grams if grams is not None and math.isfinite(grams) and 0 <= grams <= MAX_GRAMS else None


_NO_CORRECTION = Correction()


@dataclass(frozen=True, slots=True)
class LineReading:
    text: str
    # The normalised words of the food: the key of the review queue and of remembered corrections.
    name: str
    food: Food | None
    grams: float | None
    allergens: frozenset[str] | None
    quantified: bool
    # False for headings, and for seasonings and garnishes without an amount.
    matters: bool
    doubt: str = ""
    # The allergens that were seen, even where `allergens` is unknown.
    known_allergens: frozenset[str] = frozenset()
    optional: bool = False
    # Further foods that share the line's amount, as in "salt and pepper".
    other_foods: tuple[Food, ...] = ()
    findings: Findings = UNKNOWN
    ignored: bool = False
    # The recipes that the line links to, by `links.link_key`, and how many batches of the first it takes.
    links: tuple[str, ...] = ()
    batches: float | None = None
    # Foods with amounts of their own: the flour in "2 eggs, 100 g flour". `findings` covers them too.
    further: tuple["LineReading", ...] = ()
    # Foods that only describe this one, and are not bought: the garlic of a garlic naan.
    flavours: tuple[Food, ...] = ()

    @property
    def is_resolved(self) -> bool:
        own = self.batches is not None or (self.food is not None and self.grams is not None)
        return own and all(item.is_resolved or not item.matters for item in self.further)

    def with_findings(self, findings: Findings) -> "LineReading":
        return replace(self, findings=findings, allergens=findings.allergens, known_allergens=findings.seen)


def read_line(
    text: str,
    table: FoodTable | None = None,
    correction: Correction | None = None,
    parts: Mapping[str, Part] | None = None,
) -> LineReading:
    """`parts` are the recipes that it may link to, by `links.link_key`."""
    table = table or builtin_table()
    if len(text) > MAX_LINE_LENGTH:
        doubt = f"The line is longer than {MAX_LINE_LENGTH:,} characters"
        return LineReading(text, "", None, None, None, quantified=False, matters=True, doubt=doubt)
    if "[" in text and LINK.search(text):
        return _read_link(text, table, correction or _NO_CORRECTION, parts or {})
    if correction:
        return _read(text, table, correction)
    return table.cached(text, lambda: _read(text, table, _NO_CORRECTION))


def split_line(text: str, table: FoodTable | None = None) -> list[str]:
    """A line for each food that has its own amount, or the line as it is."""
    vocabulary = (table or builtin_table()).vocabulary
    if len(text) > MAX_LINE_LENGTH or LINK.search(text):
        return [text]
    items = items_of(parse_line(text, vocabulary), vocabulary)
    return items if len(items) > 1 else [text]


def _read(text: str, table: FoodTable, correction: Correction) -> LineReading:
    line = parse_line(text, table.vocabulary)
    reading = _read_item(text, line, table, correction)
    if correction.ignored:
        return _without_food(text, replace(reading.findings, known=True), ignored=True)
    items = items_of(line, table.vocabulary) if len(line.quantity.amounts) > 1 else []
    if len(items) < 2:
        return reading
    first, *further = (
        _read_item(item, parse_line(item, table.vocabulary), table, _NO_CORRECTION if index else correction)
        for index, item in enumerate(items)
    )
    findings = Findings.total(
        [replace(reading.findings, known=True), *(each.findings for each in (first, *further))]
    )
    counted = [each.food.name for each in (first, *further) if each.food and not each.food.seasoning]
    several = (
        f"The line holds several foods, and each is counted: {', '.join(counted)}" if len(counted) > 1 else ""
    )
    doubt = next((each.doubt for each in (first, *further) if each.doubt), several)
    return replace(first, text=text, doubt=doubt, further=tuple(further)).with_findings(findings)


def _read_item(text: str, line: ParsedLine, table: FoodTable, correction: Correction) -> LineReading:
    is_uncorrected = correction.food_key is None and correction.grams is None
    if is_uncorrected and (reading := _read_no_food(text, line, table)):
        return reading

    match, findings, gaps = identify(line, table, correction.food_key)
    food, grams = weighed(table, match, line.quantity, line.text)
    doubt = match.doubt or (gaps[0].reason if gaps else "")
    if correction.weight is not None:
        grams = correction.weight
    elif grams is not None and not 0 <= grams <= MAX_GRAMS:
        grams, doubt = None, UNBELIEVABLE
    else:
        doubt = doubt or _doubt(match, food, grams)

    quantified = line.quantity.main is not None
    is_seasoning = bool(food) and all(each.seasoning for each in (*match.foods[:1], *match.others))
    negligible = is_seasoning or bool(_ON_THE_SIDE.search(line.text))
    return LineReading(
        text=text,
        name=match.name,
        food=food,
        grams=None if grams is None else round(grams, 2),
        allergens=findings.allergens,
        quantified=quantified,
        matters=grams is not None or not negligible or (quantified and not (food and food.seasoning)),
        doubt=doubt,
        known_allergens=findings.seen,
        optional=bool(_OPTIONAL.search(line.text)) and correction.grams is None,
        other_foods=match.others,
        findings=findings,
        flavours=line.flavours,
    )


def _read_no_food(text: str, line: ParsedLine, table: FoodTable) -> LineReading | None:
    """A heading, a piece of equipment, or a note to the cook."""
    vocabulary, clauses = table.vocabulary, line.clauses
    if line.is_heading:
        is_made_here = len(clauses) == 1 and _MADE_HERE.issuperset(clauses[0].words)  # "Cake:"
        names_a_part = is_made_here or (line.text.lower().startswith("for ") and line.text.endswith(":"))
        return _without_food(text, Findings() if names_a_part else stated_findings(vocabulary, clauses))
    if not clauses or clauses[0].foods:
        return None
    is_equipment = not vocabulary.lists.equipment.isdisjoint(clauses[0].words)
    is_note = (
        line.quantity.main is None
        and not any(clause.phrases for clause in clauses)
        and clauses[0].is_sentence
    )
    is_note = is_note and all(_OPEN_ENDED.isdisjoint(clause.words) for clause in clauses)
    if not (is_equipment or is_note) or word_gaps(vocabulary, clauses, line.proper_names):
        return None
    return None if stated_findings(vocabulary, clauses).seen else _without_food(text, Findings())


def _without_food(text: str, findings: Findings, ignored: bool = False) -> LineReading:
    reading = LineReading(text, "", None, None, None, quantified=False, matters=False, ignored=ignored)
    return reading.with_findings(findings)


def _read_link(text: str, table: FoodTable, correction: Correction, parts: Mapping[str, Part]) -> LineReading:
    links, line = tuple(linked_keys([text])), parse_line(LINK.sub(" , ", text), table.vocabulary)
    gaps = [] if correction.ignored else word_gaps(table.vocabulary, line.clauses, line.proper_names)
    findings = Findings.total(parts[key].findings if key in parts else UNKNOWN for key in links)
    findings |= replace(stated_findings(table.vocabulary, line.clauses), known=not gaps)

    part, weight, quantified = parts.get(links[0]), correction.weight, line.quantity.main is not None
    batches, doubt = None, gaps[0].reason if gaps else ""
    if part is None:
        doubt = "The linked recipe cannot be used"
    elif not correction.ignored:
        batches = (
            weight / part.grams if weight is not None and part.grams else batches_of(part, line.quantity)
        )
        if batches is None:
            doubt = doubt or "The share of the linked recipe is not clear: give it in servings or batches"
    reading = LineReading(
        text=text,
        name=links[0],
        food=None,
        grams=None
        if part is None or part.grams is None or batches is None
        else round(part.grams * batches, 2),
        allergens=None,
        quantified=quantified,
        matters=not correction.ignored and (quantified or not _ON_THE_SIDE.search(line.text)),
        doubt=doubt,
        optional=bool(_OPTIONAL.search(line.text)),
        ignored=correction.ignored,
        links=links,
        batches=batches,
    )
    return reading.with_findings(findings)


def _doubt(match: Match, food: Food | None, grams: float | None) -> str:
    if not (food and grams):
        return ""
    spice = food.aisle == "Herbs and spices"
    if food.sold_by != "nothing" and grams > (_DOUBTFUL_SEASONING_GRAMS if spice else _DOUBTFUL_GRAMS):
        return f"{grams:,.0f} g of {food.name} is an unusual amount"
    if any(not other.seasoning for other in match.others):
        return f"The line names several foods, and all of it is counted as {food.name}"
    return ""
