"""An ingredient line, read as a food, its weight and its allergens."""

import html
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mealplanner.foods.allergens import Stated, stated_allergens
from mealplanner.foods.amounts import Quantity, read_quantity
from mealplanner.foods.everyday import UNDRAINED
from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.flavours import is_only_a_flavour
from mealplanner.foods.links import LINK, Part, batches_of, linked_keys
from mealplanner.foods.matching import Match, match_food
from mealplanner.foods.scaling import MAX_LINE_LENGTH, scale_line
from mealplanner.foods.table import Food, FoodTable, builtin_table
from mealplanner.foods.units import GRAMS
from mealplanner.foods.vocabulary import Clause
from mealplanner.foods.weights import weigh
from mealplanner.foods.words import words_of

__all__ = ["MAX_GRAMS", "MAX_LINE_LENGTH", "Correction", "LineReading", "read_line", "scale_line"]

MAX_GRAMS = 100_000
_DOUBTFUL_GRAMS = 8000
_DOUBTFUL_SEASONING_GRAMS = 250
_CACHED_LINES = 20_000

_MARKUP = re.compile(r"</?[a-z][^<>]{0,200}>|\]\([^()\s]*\)|https?://\S+|\(\$[\d.]+\**\)|[*_\x00-\x1f\x7f]")
_BULLET = re.compile(r"^(?:[-•·▢□☐◦‣–]+ ?|\[ ?\] |\d{1,2}[.)] (?=\d))")
_HEADING = re.compile(
    r"[^\d:]*:|#+ \D*|for the [^\d,:]{1,30}|[-=]{2}\D*[-=]{2}|[\s\x21-\x2f\x3a-\x40–—•]*"
    r"|(?:(?:dry|wet|main|other) )?ingredients|assembly|equipment"
    r"|(?:to|for) (?:serve|serving|garnish|assemble)"
    r"|(?-i:(?:TOPPING|FILLING|SAUCE|DRESSING|MARINADE|GLAZE|GARNISH|BASE|BATTER)S?)",
    re.IGNORECASE,
)
_ON_THE_SIDE = re.compile(
    r"\b(?:to taste|garnish\w*|to (?:serve|decorate|finish|top|dust|grease|sprinkle|drizzle|brush)|optional"
    r"|for (?:the )?(?:serving|dusting|greasing|topping|sprinkling|decorat\w+|drizzling|brushing|rolling"
    r"|dipping|pan|tin|top|work surface|coating the)"
    r"|(?:as|if) (?:needed|desired|required|liked)|a (?:little|bit))\b",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    r"(?:^|[,(;-]\s*)(?:optional|if (?:desired|liked|using))\s*(?:$|[,):;-])|\boptional\W*$", re.IGNORECASE
)
# A weight this close to that of a usual can is taken to be one, liquid and all.
_USUAL_CAN_GRAMS = ((395, 445), (530, 570), (790, 825))


@dataclass(frozen=True, slots=True)
class Correction:
    """A person's fix of one line. It never removes an allergen that the line's own words state."""

    food_key: str | None = None
    grams: float | None = None
    # The line adds nothing to nutrition or shopping, and its unknown words are vouched for.
    ignored: bool = False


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
    # Further foods on the line, as in "salt and pepper".
    other_foods: tuple[Food, ...] = ()
    findings: Findings = UNKNOWN
    ignored: bool = False
    # The recipes that the line links to, by `links.link_key`, and how many batches of the first it takes.
    links: tuple[str, ...] = ()
    batches: float | None = None

    @property
    def is_resolved(self) -> bool:
        return self.batches is not None or (self.food is not None and self.grams is not None)


def read_line(
    text: str,
    table: FoodTable | None = None,
    correction: Correction | None = None,
    parts: Mapping[str, Part] | None = None,
) -> LineReading:
    table = table or builtin_table()
    if len(text) > MAX_LINE_LENGTH:
        doubt = f"The line is longer than {MAX_LINE_LENGTH:,} characters"
        return LineReading(text, "", None, None, None, quantified=False, matters=True, doubt=doubt)
    if links := tuple(linked_keys([text])):
        part, quantity = (parts or {}).get(links[0]), read_quantity(LINK.sub(" ", text))
        found = part.findings if part else UNKNOWN
        batches = batches_of(part, quantity) if part else None
        reading = LineReading(text, links[0], None, None, found.allergens, True, True, "", found.seen)
        return replace(reading, findings=found, links=links, batches=batches)
    if correction and correction.ignored:
        found = replace(_read(text, table, Correction()).findings, known=True)
        reading = LineReading(text, "", None, None, found.seen, False, False, "", found.seen)
        return replace(reading, findings=found, ignored=True)
    if correction:
        return _read(text, table, correction)
    cached = table.readings.get(text)
    if not isinstance(cached, LineReading):
        if len(table.readings) >= _CACHED_LINES:
            table.readings.clear()
        cached = table.readings[text] = _read(text, table, Correction())
    return cached


def _read(text: str, table: FoodTable, correction: Correction) -> LineReading:
    clean = " ".join(_MARKUP.sub(" ", html.unescape(text) if "&" in text else text).split())
    heading = bool(_HEADING.fullmatch(clean)) and correction == Correction()
    clean = _BULLET.sub("", clean)
    quantity = read_quantity(clean)
    clauses = _clauses(table, quantity)
    stated = stated_allergens(table.vocabulary, clauses)
    if heading or _is_equipment(table, clauses, stated):
        names_a_part = clean.lower().startswith("for ") and clean.endswith(":")
        seen = frozenset[str]() if names_a_part else stated.allergens
        return LineReading(text, "", None, None, seen, False, False, "", seen, findings=Findings(seen))

    match = match_food(table.vocabulary, clauses, quantity)
    if not match.foods and stated.unknown_words:
        match = _respelled(table, quantity, match)
    chosen = table.get(correction.food_key or "") or table.remembered(match.name)
    if chosen:
        match = match._replace(foods=(chosen,), doubt="")
    food, grams = _weighed(table, match, quantity, clean)
    doubt = match.doubt or _doubt(match, food, grams)
    if grams is not None and not 0 <= grams <= MAX_GRAMS:
        grams, doubt = None, "The amount is not believable"
    if (
        correction.grams is not None
        and math.isfinite(correction.grams)
        and 0 <= correction.grams <= MAX_GRAMS
    ):
        grams, doubt = correction.grams, match.doubt

    understood = not is_only_a_flavour(table.vocabulary, food, quantity, clean) if food else match.recognised
    seen, known = _allergens(stated, match, chosen, understood)
    by_brand = food.findings.by_brand if food else frozenset()
    by_brand = frozenset(pair for pair in by_brand if pair[1] in seen)
    quantified = quantity.main is not None
    negligible = bool(_ON_THE_SIDE.search(clean)) or bool(
        food and all(f.seasoning for f in (food, *match.others))
    )
    return LineReading(
        text=text,
        name=match.name,
        food=food,
        grams=None if grams is None else round(grams, 2),
        allergens=seen if known else None,
        quantified=quantified,
        matters=grams is not None or not negligible or (quantified and not (food and food.seasoning)),
        doubt=doubt,
        known_allergens=seen,
        optional=bool(_OPTIONAL.search(clean)) and correction.grams is None,
        other_foods=match.others,
        findings=Findings(seen - {a for _, a in by_brand}, by_brand, known),
    )


def _clauses(table: FoodTable, quantity: Quantity) -> list[Clause]:
    words = words_of(quantity.description)
    clauses = table.vocabulary.clauses(words)
    # In "4 cloves", "2 lb ribs" and "500 g rack of lamb" the unit is part of the food.
    unit = quantity.item or quantity.unit
    if unit in ("clove", "rib", "loaf", "rack", "spray", "ear"):
        with_unit = table.vocabulary.clauses((unit, *words))
        first = next(iter(with_unit[0].foods), None)
        if first and first.start == 0 and (first.end > 1 or not any(clause.phrases for clause in clauses)):
            return with_unit
    return clauses


def _respelled(table: FoodTable, quantity: Quantity, match: Match) -> Match:
    """A guess at a misspelt food gives nutrition, with a doubt. The allergens stay unknown."""
    words = tuple(part for word in words_of(quantity.description) for part in table.speller.mend(word))
    guess = match_food(table.vocabulary, table.vocabulary.clauses(words), quantity)
    if not guess.foods:
        return match
    return guess._replace(name=match.name, doubt=f"“{match.name}” is read as a misspelling of {guess.name}")


def _is_equipment(table: FoodTable, clauses: list[Clause], stated: Stated) -> bool:
    if not clauses or stated.unknown_words or clauses[0].foods:
        return False
    return not table.vocabulary.lists.equipment.isdisjoint(clauses[0].words) and not stated.allergens


def _allergens(
    stated: Stated, match: Match, chosen: Food | None, understood: bool
) -> tuple[frozenset[str], bool]:
    """The allergens seen, and whether they are all that there are."""
    if chosen:
        explained = stated.unknown_words <= {*match.name.split(), *match.words}
        return stated.allergens | (chosen.allergens or set()), explained and chosen.allergens is not None
    return stated.allergens | match.implied_allergens, understood and not stated.unknown_words


def _weighed(
    table: FoodTable, match: Match, quantity: Quantity, text: str
) -> tuple[Food | None, float | None]:
    for food in match.foods:
        grams = weigh(quantity, food, match.words)
        if grams is not None:
            # "1 tsp each cumin and coriander"
            if match.others and re.match(r"\W*each\b", quantity.description, re.IGNORECASE):
                grams *= 1 + len(match.others)
            food, grams = _drained(table, food, grams, quantity, text.lower())
            return food, grams * (quantity.times.value if quantity.times else 1)
    return (match.foods[0] if match.foods else None), None


def _drained(table: FoodTable, food: Food, grams: float, quantity: Quantity, text: str) -> tuple[Food, float]:
    """A can's stated weight includes its liquid."""
    if food.drained_share == 1 or quantity.main is None:
        return food, grams
    says_canned = quantity.unit == "oz" or re.search(r"\b(?:cans?|tins?|canned|tinned)\b|, drained", text)
    can_sized = grams == food.can_grams or any(low <= grams <= high for low, high in _USUAL_CAN_GRAMS)
    by_weight = quantity.unit in GRAMS and says_canned and can_sized and "cooked" not in text
    if not (quantity.container in ("can", "jar") or by_weight):
        return food, grams
    stated = re.search(r"(\d+) ?g(?:rams)? (?:when |once )?drained|drained weight:? (\d+) ?g", text)
    if stated:
        return food, int(stated[1] or stated[2]) * (1 if quantity.unit in GRAMS else quantity.main.value)
    if "drained weight" in text:
        return food, grams
    if re.search(r"(?<!un)(?<!not )(?<!n't )drain|rinse", text):
        return food, grams * food.drained_share
    return table.get(food.key + UNDRAINED) or food, grams


def _doubt(match: Match, food: Food | None, grams: float | None) -> str:
    if food and grams and food.sold_by != "nothing":
        spice = food.aisle == "Herbs and spices"
        if grams > (_DOUBTFUL_SEASONING_GRAMS if spice else _DOUBTFUL_GRAMS):
            return f"{grams:,.0f} g of {food.name} is an unusual amount"
    if food and grams and any(not other.seasoning for other in match.others):
        return f"The line names several foods, and all of it is counted as {food.name}"
    return ""
