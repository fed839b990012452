"""Finds the amounts in an ingredient line, and how they relate to each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from mealplanner.foods.language.units import (
    CONTAINER_BY_SPELLING,
    CONTAINERS,
    GRAMS,
    INFORMAL_MILLILITRES,
    MILLILITRES,
    PIECES,
    UNIT_BY_SPELLING,
    is_exact,
)
from mealplanner.foods.language.wordlists import rules
from mealplanner.foods.language.words import words_of
from mealplanner.tabular import numbers

_NUMBER_WORDS = {words: float(Fraction(number)) for words, number in rules("units")["numbers"].items()}
_SIGNS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_FRACTION = rf"(?:\d{{1,2}} ?[/⁄] ?\d{{1,2}}(?![\d.]|\s?(?:g|ml)\b)|[{_SIGNS}])"
_NUMBER = (
    rf"(?:\d{{1,3}}(?: (?:and |& )?|-)|\d{{1,3}}(?=[{_SIGNS}]))?{_FRACTION}"
    r"|\d{1,2} and a half|[1-9]\d{0,2}(?:,\d{3})+(?!\d)|[1-9] 000\b|\d+[.,]\d+|\d+|\.\d+"
)
_BEFORE_FRACTION = re.compile(r" and | & |-")
_LOST_SPACE = re.compile(r"([1-9])(\d) ?[/⁄] ?([1-8])")  # "11/2" is one and a half
_UNSTATED = "?"  # a unit that the caller does not know; None is a count
_SIZES = f"(?:{''.join(rules('units')['sizes'].splitlines())})"


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(re.escape(spelling) for spelling in sorted(spellings, key=len, reverse=True))


# In "rib eye" and "cube steak" the first word is part of the food.
_UNIT = (
    rf"(?P<size>(?:{_SIZES}(?:[ -]sized?)?\.? ){{0,2}})"
    rf"(?P<unit>{_any_of(UNIT_BY_SPELLING)}|(?<=[\d{_SIGNS}])in)(?:\(e?s\))?"
    r"(?![^\W\dx]|x[^\W\d]|-bone|(?<=rib)[ -](?:eye|roast|steak|chop)|(?<=cube) steak"
    r"|(?<=strip) (?:steak|loin)|(?<=pound) cake|(?<=bottle) gourd)\.?"
)
_AFTER_NUMBER = rf"(?:\+?(?: of)?(?: an?)?[ -]{{0,2}}{_UNIT})?"
_IN_FIGURES = re.compile(
    rf"(?=[\d.{_SIGNS}])(?<![\d.])(?P<low>{_NUMBER})"
    rf"(?:(?P<dash> ?[-–—~] ?| to |-to-| or )(?P<high>{_NUMBER}))?"
    rf"(?P<dozen> dozen)?{_AFTER_NUMBER}",
    re.IGNORECASE,
)
_IN_WORDS = re.compile(
    rf"(?:^\W*(?:about |around )?|(?=[of])(?:(?<=juice )|(?<=zest )|(?<=rind ))(?:of|from) )"
    rf"(?:(?P<low>{_any_of(_NUMBER_WORDS)})(?:(?P<dash> or | to )(?P<high>two|three|four|five|six))?"
    rf"\b(?![ -](?:and|&|n)[ -]half|[ -](?:spice|cheese|bean|grain\b)|\.| (?:little|bit|lot)\b)"
    r"(?P<dozen> dozen)?"
    rf"|(?=[a-z]{{3}})){_AFTER_NUMBER}",
    re.IGNORECASE,
)
_BARE_UNIT = re.compile(rf"[\s)\],.-]*(?:each\W+)?{_UNIT}", re.IGNORECASE)
_NOT_AN_AMOUNT_AFTER = re.compile(
    r"\s?(?:%|°|º|[fc]\b(?<!\sc)|x ?\d+ ?(?:-|\"|in|cm))|(?:st|nd|rd|th)\b"
    r"|[ -]?(?:percent|degree|min|minute|h|hour|hr|day|sec|second|week|month|year|calorie|kcal|proof|count|ct"
    r"|per|spice|grain(?!s)|up|layer)s?\b",
    re.IGNORECASE,
)
_NOT_AN_AMOUNT_BEFORE = re.compile(
    r"(?:\b(?:notes?|step|tips?|into|in|no\.|type|tipo|size|page|serves|makes|grade)\s*"
    r"|[$£€#]|[a-wyz])$",
    re.IGNORECASE,
)
_FILLER = re.compile(
    rf"(?:[\W_]|{_SIZES}|x|of|about|approx\w*|around|roughly|plus|and|minus|less|or|to|an?|each)*+"
)
# Units only in this case, or with no space after their number.
_SHORT_UNITS = {"T": "tbsp", "Ts": "tbsp", "in": "inch"}
_SMALL_MEASURES = {*MILLILITRES, *INFORMAL_MILLILITRES}
_TIMES = re.compile(r"\s\(?[x×] ?[1-9]\d?\)?$", re.IGNORECASE)
_PER_ITEM = re.compile(r"\W*(?:each|per|apiece|a piece|ea\b)", re.IGNORECASE)
_ADDS = re.compile(r"(?:plus|\+|\band|&)\s*(?:an? (?:extra|additional) |another |about )?$", re.IGNORECASE)
_SAME_FOOD = re.compile(r"\s*(?:$|[,)]|for\b|to\b|more|extra|divided)", re.IGNORECASE)
_OTHER_FOOD = re.compile(
    r"\b(?:or|plus|with|and|sub\w*|use|if|from|makes?|yields?|for|in)\b|\+", re.IGNORECASE
)


Scale = Literal["little", "some", "numerous", "heavy"]
_LITTLE_GRAMS = 60  # a few spoonfuls
_NUMEROUS = 5  # one ball of mozzarella is a large one, but a dozen are small
_HEAVY_GRAMS = 2200  # so much turkey is a whole bird


class Amount(NamedTuple):
    """A number or range with its unit, which is None for a count, and where it stands in the line."""

    low: float
    high: float
    unit: str | None
    size: str
    match: re.Match[str]

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2


@dataclass
class Quantity:
    """All that a line says about how much. In "2 (14 oz) cans", `main` is 2 cans and `restated` has 14 oz."""

    description: str
    main: Amount | None = None
    added: list[tuple[int, Amount]] = field(default_factory=list)
    restated: list[Amount] = field(default_factory=list)
    # Whether `restated` is for each item or for all of them; None where the line does not say.
    per_item: bool | None = None
    # A unit that stands apart from its number: the can in "2 (14 oz) cans" and in "400 g can".
    item: str | None = None
    item_span: tuple[int, int] | None = None
    # A count at the end of the line: "400 g can tomatoes x 2".
    times: Amount | None = None
    amounts: list[Amount] = field(default_factory=list)

    @property
    def unit(self) -> str | None:
        return self.main and (self.main.unit or self.item)

    @property
    def container(self) -> str | None:
        return next((unit for unit in (self.unit, self.item) if unit in CONTAINERS), None)

    @property
    def scale(self) -> Scale | None:
        """All that the size of the amount may say about which food is meant."""
        if self.main is None:
            return None
        unit, value = self.unit or "", self.main.value
        if not is_exact(unit):
            return "numerous" if value >= _NUMEROUS else "some"
        size = value * (GRAMS.get(unit) or MILLILITRES[unit])
        return (
            "little"
            if size <= _LITTLE_GRAMS
            else "heavy"
            if unit in GRAMS and size >= _HEAVY_GRAMS
            else "some"
        )

    @property
    def pack(self) -> str | None:
        """The container as it is written: a bottle is not a jar here, nor a sachet a box."""
        if self.main is None or self.container is None:
            return None
        match = self.main.match
        span = match.span("unit") if self.main.unit in CONTAINERS else self.item_span or (0, 0)
        written = words_of(match.string[slice(*span)])
        return CONTAINER_BY_SPELLING.get(written[0] if written else "", self.container)


def parse_number(text: str, unit: str | None = _UNSTATED) -> float:
    """A number as a line of a recipe writes it, before this unit. 0 where it makes no sense, as 1/0."""
    text = text.lower()
    if text in _NUMBER_WORDS:
        return _NUMBER_WORDS[text]
    if not text.isdecimal():
        text = _BEFORE_FRACTION.sub(" ", text.replace(" and a half", " 1/2"))
        if (run_on := _LOST_SPACE.fullmatch(text)) and run_on[2] < run_on[3]:
            text = run_on.expand(r"\1 \2/\3")
    try:
        return numbers.parse_number(text, thousands=is_in_thousands(text, unit), fractions=True)
    except ValueError:
        return 0.0


def is_in_thousands(figure: str, unit: str | None) -> bool:
    """Nobody weighs to the milligram or cooks by the tonne: "1.250 g" and "1,250 kg" are the same."""
    if figure[1:2] in (".", ",") and unit != _UNSTATED:
        return _unit(unit) in ("g", "ml")
    return "," in figure


def _unit(spelling: str | None) -> str | None:
    return _SHORT_UNITS.get(spelling or "") or UNIT_BY_SPELLING.get((spelling or "").lower())


def _amount(match: re.Match[str]) -> Amount:
    low = parse_number(match["low"], match["unit"]) if match["low"] else 1.0
    high = parse_number(match["high"], match["unit"]) if match["high"] else low
    times = 12 if match["dozen"] else 1
    return Amount(low * times, high * times, _unit(match["unit"]), (match["size"] or "").lower(), match)


def _matches(text: str) -> list[re.Match[str]]:
    """Matches that may be amounts, in order. Temperatures, percentages and note numbers are not."""
    figures: list[re.Match[str]] = []
    position = 0
    while match := _IN_FIGURES.search(text, position):
        # "1-14 oz can" is one can, not a range.
        if match["high"] and is_exact(_unit(match["unit"])) and _is_count_then_size(text, match):
            match = _IN_FIGURES.match(text, match.start(), match.end("low")) or match
        position = match.end()
        before = _NOT_AN_AMOUNT_BEFORE.search(text, max(0, match.start() - 8), match.start())
        after = not match["unit"] and _NOT_AN_AMOUNT_AFTER.match(text, position)
        if not after and match["low"] != "00" and not (before and not is_exact(_unit(match["unit"]))):
            figures.append(match)
    worded = next((match for match in _IN_WORDS.finditer(text) if match["low"] or match["unit"]), None)
    if worded and (not figures or worded.end() <= figures[0].start()):
        return [worded, *figures]
    return figures


def _is_count_then_size(text: str, match: re.Match[str]) -> bool:
    low, high = parse_number(match["low"]), parse_number(match["high"])
    item = _BARE_UNIT.match(text, match.end())
    return bool(item) and "-" in match["dash"] and low.is_integer() and high >= 2.5 * low


def read_quantity(text: str) -> Quantity:
    amounts = [_amount(match) for match in _matches(text)]
    if not amounts:
        return Quantity(text)
    lead = _leading(text, amounts)
    quantity = Quantity("", lead[0], amounts=amounts)
    spans = [amount.match.span() for amount in amounts]

    for previous, amount in pairwise(lead):
        between = text[previous.match.end() : amount.match.start()].lower()
        _relate(quantity, amount, between)
    item = _BARE_UNIT.match(text, lead[-1].match.end())
    unit = item and _unit(item["unit"])
    # After a volume, a word such as "cloves" is the food.
    if item and (unit in CONTAINERS or (unit in PIECES and lead[0].unit not in _SMALL_MEASURES)):
        quantity.item, quantity.item_span = unit, item.span("unit")
        spans.append(item.span("unit"))
    if quantity.restated and lead[0].unit is None and _PER_ITEM.match(text, lead[-1].match.end()):
        quantity.per_item = True

    for amount in amounts[amounts.index(lead[-1]) + 1 :]:
        before, end = text[lead[-1].match.end() : amount.match.start()], amount.match.end()
        if is_exact(amount.unit) and _ADDS.search(before) and _SAME_FOOD.match(text, end):
            quantity.added.append((1, amount))
        elif is_exact(amount.unit) and not _OTHER_FOOD.search(re.split(r"[,(;]", before)[-1]):
            if not quantity.restated and (_PER_ITEM.match(text, end) or before.rstrip().endswith("each")):
                quantity.per_item = True
            # "2 cups berries (two 6-oz boxes)" gives the size of a pack, not the amount again.
            a_pack = is_exact(lead[0].unit) and _BARE_UNIT.match(text, end)
            if not a_pack and not re.search(r"\(\s*or\b[^)]*$|, or\b", before):
                quantity.restated.append(amount)
    if (times := _TIMES.search(text)) and lead[0].unit and times.start() >= lead[0].match.end():
        quantity.times = amounts[-1]
    if re.search(r"\b(?:total|in all|altogether|combined weight)\b", text) and not quantity.per_item:
        quantity.per_item = False

    for start, end in sorted(spans, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    quantity.description = text
    return quantity


def _leading(text: str, amounts: list[Amount]) -> list[Amount]:
    """The first amount and those that follow it with no food in between."""
    lead = amounts[:1]
    for amount in amounts[1:]:
        between = text[lead[-1].match.end() : amount.match.start()].lower()
        if not _FILLER.fullmatch(between):
            break
        lead.append(amount)
    return lead


def _relate(quantity: Quantity, amount: Amount, between: str) -> None:
    main = quantity.main
    assert main
    pounds_and_ounces = (main.unit, amount.unit) == ("lb", "oz") and not between.strip()
    if re.search(r"plus|\+|and|&", between) or pounds_and_ounces:
        quantity.added.append((1, amount))
    elif re.search("minus|less", between):
        quantity.added.append((-1, amount))
    elif amount.unit == main.unit and between.strip() in ("-", "–", "to"):
        quantity.main = main._replace(high=amount.high)
    else:
        if not quantity.restated and main.unit is None and between.strip(" .") in ("x", "×", "X", "*", ""):
            quantity.per_item = True
        quantity.restated.append(amount)
