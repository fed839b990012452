"""What a person types of what they have: “half a cabbage, 6 eggs, spinach by Thursday”. Plain Python.

Foods and amounts are the line reader's. This finds where each thing ends, and its date.
"""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from mealplanner.foods.buying import Buying
from mealplanner.foods.food import Food
from mealplanner.foods.lines import Correction, LineReading, read_line
from mealplanner.foods.needs import need_of_food, needs_of_readings
from mealplanner.foods.parsing import parse_line
from mealplanner.foods.shop_measures import measure_of
from mealplanner.foods.table import FoodTable
from mealplanner.foods.units import CONTAINERS
from mealplanner.shopping.naming import named_food
from mealplanner.shopping.packing import pack_of
from mealplanner.shopping.use_by_text import without_date

_BETWEEN = re.compile(r"[;•]|(?<!\d),|,(?!\d)|(?<=[a-z]{4})\.\s")
_AND = re.compile(r"\s(?:and|&|\+)\s(?!a half|½)", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:(?:and|also|(?:i|we)(?: have|['’]ve)(?: got)?|there(?: is| are|['’]s))\s+)+", re.I
)
_PLACE = re.compile(
    r"^\W*(?:in (?:the )?)?(fridge|freezer|cupboards?|pantry|larder)\s*(?::|$)", re.IGNORECASE
)
_FROZEN = re.compile(r"\b(?:frozen|(?:in|from) the freezer)\b", re.IGNORECASE)
_NONE = re.compile(r"^\W*(?:no(?: more)?|(?:ran |run )?out of)\s+(?!added|salt\s+\w|fat\s)", re.IGNORECASE)
_MORE = re.compile(r"\b(?:more|another)\s+", re.IGNORECASE)
_COOKED = re.compile(r"\b(?:cooked|left-?overs?|boiled|roast(?:ed)?|mashed)\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[\d.,/ ¼½¾]+|(?:a )?(?:half|quarter)", re.IGNORECASE)


@dataclass(frozen=True)
class Said:
    """One thing. Without a `food`, `text` was not understood."""

    text: str = ""
    food: Food | None = None  # as it is bought
    grams: float | None = None  # None: some
    use_by: dt.date | None = None
    is_frozen: bool = False
    is_more: bool = False  # beside what there is
    doubt: str = ""


@dataclass(frozen=True)
class StockReader:
    table: FoodTable
    buying: Callable[[Food], Buying]
    today: dt.date
    us: bool = False
    own_food: Callable[[str], Food | None] = lambda name: None  # a person's own, by its name

    def read(self, text: str) -> Iterator[Said]:
        in_freezer = False
        for line in text.splitlines():
            if place := _PLACE.match(line):
                in_freezer, line = place[1].lower() == "freezer", line[place.end() :]
            for thing in self._things(" ".join(line.split())):
                said = self._read(thing)
                yield replace(said, is_frozen=True) if in_freezer else said

    def grams_of(self, amount: str, food: Food) -> float | None:
        """“200 g”, “half” or “2 cans” of a known food. A bare number is in the list's own measure."""
        if amount.startswith(("-", "−")):
            return None
        measure = measure_of(food)
        if _BARE_NUMBER.fullmatch(amount):
            if measure.is_counted or amount[-1].isalpha():
                counted = parse_line(f"{amount} eggs", self.table.vocabulary).quantity.main
                each = measure.grams * (1 if measure.is_counted else pack_of(food, self.buying(food)))
                return counted.low * each if counted and each else None
            if self.us:
                return None
            amount += f" {measure.unit}"
        reading = read_line(f"{amount} {food.name}", self.table, Correction(food.key))
        return self._weigh(reading, food) if reading.quantified else None

    def _things(self, line: str) -> list[str]:
        things: list[str] = []
        for part in filter(None, (_OPENING.sub("", part.strip(" .")) for part in _BETWEEN.split(line))):
            reading = read_line(_FROZEN.sub("", without_date(part, self.today, self.us).rest), self.table)
            if things and self._is_only_a_detail(part):
                things[-1] += f", {part}"  # "milk, 1 litre, by Friday"
            elif "and" in reading.name.split() and reading.allergens is not None:
                things.append(part)  # "mac and cheese"
            else:
                things += _AND.split(part)
        return [thing for thing in things if thing.strip("-–—*_=#:+& \ufeff")]

    def _is_only_a_detail(self, part: str) -> bool:
        rest = _FROZEN.sub("", without_date(part, self.today, self.us).rest).strip(" ()")
        quantity = parse_line(rest, self.table.vocabulary).quantity
        return not rest or bool(quantity.main and not quantity.description.strip())

    def _read(self, text: str) -> Said:
        dated = without_date(text, self.today, self.us)
        is_frozen = bool(_FROZEN.search(dated.rest))
        rest, is_none = _NONE.subn("", re.sub(r"(?i)\b(?:in|from) the (?:freezer|fridge)\b", "", dated.rest))
        rest, is_more = _MORE.subn("", rest.strip(" ,"))
        reading = read_line(rest, self.table)
        food = self.own_food(rest) or named_food(reading, self.table)
        if food is None or reading.other_foods or reading.further or food.sold_by == "nothing":
            return Said(text, doubt="it names no one food that is known")
        bought = need_of_food(food, 0, self.table).food or food
        if bought is not food and _COOKED.search(rest):
            return Said(text, doubt="it is cooked, and recipes start from the raw food")
        grams = 0 if is_none else self._weigh(reading, bought) if food is reading.food else None
        doubts = [f"the date in “{text}” was not understood"] if dated.is_unread else []
        if grams is None and reading.quantified:
            doubts.append(f"the amount in “{text}” was not understood")
        return Said(text, bought, grams, dated.day, is_frozen, bool(is_more), "; ".join(doubts))

    def _weigh(self, reading: LineReading, bought: Food) -> float | None:
        """On the list's footing, so that “2 small onions” are two, and “a bag” is this kitchen's bag."""
        measure, buying = measure_of(bought), self.buying(bought)
        quantity = parse_line(reading.text, self.table.vocabulary).quantity
        is_can = buying.pack_label.endswith("can")
        is_its_pack = buying.pack_grams and not buying.by_piece and (quantity.unit == "can") == is_can
        if is_its_pack and quantity.main and quantity.unit in CONTAINERS and len(quantity.amounts) == 1:
            return quantity.main.low * pack_of(bought, buying) * measure.grams
        if reading.grams is None or not reading.quantified:
            return None
        return needs_of_readings([reading], 1, self.table)[-1].amount * measure.grams
