"""What a person types of what they have: “half a cabbage, 6 eggs, spinach by Thursday”. Plain Python.

Foods and amounts are the line reader's. This finds where each thing ends, its date and its state.
"""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from mealplanner.foods.food import Food
from mealplanner.foods.language.local_names import local_name
from mealplanner.foods.language.units import CONTAINERS
from mealplanner.foods.reading.amounts import Quantity
from mealplanner.foods.reading.lines import MAX_GRAMS, Correction, LineReading, read_line
from mealplanner.foods.reading.parsing import parse_line
from mealplanner.foods.shop.buying import Buying
from mealplanner.foods.shop.needs import need_of_food, needs_of_readings
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.foods.table import FoodTable
from mealplanner.shopping.naming import named_food
from mealplanner.shopping.packing import pack_of
from mealplanner.shopping.stock_layout import rows_of
from mealplanner.shopping.use_by_text import without_date

_AND = re.compile(r"\s(?:and|&|\+)\s(?!a half|½)", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:(?:oh|and|also|plus|(?:i|we)(?: have|['’]ve)(?: got)?|there(?: is| are|['’]s)"
    r"|(?:loads|heaps) of|use up)\s)+",
    re.IGNORECASE,
)
_FROZEN = re.compile(r"\b(?:frozen|(?:in|from) (?:the )?freezer)\b", re.IGNORECASE)
_WHERE = re.compile(r"\b(?:in|from) (?:the )?(?:freezer|fridge|cupboard|pantry)\b", re.IGNORECASE)
_OPEN = re.compile(r"\bopen(?:ed)?\b", re.IGNORECASE)
_NONE = re.compile(
    r"^\W{0,9}(?:no(?: more)?|(?:ran |run )?out of)\s(?!added|salt\s\w|fat\s)"
    r"|\b(?:(?:is|are|has|have) )?(?:all )?(?:none(?: left)?|gone|finished|used up|r[au]n out)\)?$",
    re.IGNORECASE,
)
_MORE = re.compile(r"\b(?:more|another)\s|^\+(?=\d)", re.IGNORECASE)
_COOKED = re.compile(r"\b(?:cooked|left-?overs?|boiled|roast(?:ed)?|mashed)\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[\d.,/ ¼½¾]+|(?:a )?(?:half|quarter)", re.IGNORECASE)
_BEFORE_NUMBER = re.compile(r"(?<=[a-z]{3}) (?=\d)", re.IGNORECASE)
_MOST_PACKS = 20  # “2 milk” is two bottles, and “500 rice” is grams
_IMPERIAL = dict.fromkeys(("pint", "quart", "gallon"), 1.201)  # of the US measures that recipes are read in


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
    is_open: bool = False
    since: dt.date | None = None  # when it was bought or opened


@dataclass(frozen=True)
class StockReader:
    table: FoodTable
    buying: Callable[[Food], Buying]
    today: dt.date
    us: bool = False
    own_food: Callable[[str], Food | None] = lambda name: None  # a person's own, by its name

    def read(self, text: str) -> Iterator[Said]:
        for parts, in_freezer in rows_of(text):
            for thing in self._things(parts):
                for said in self._apart(thing) or [self._read(thing)]:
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

    def _things(self, parts: list[str]) -> list[str]:
        """A part that is only an amount or a date belongs to its neighbour: “milk, 1 litre, by Friday”."""
        things: list[str] = []
        dates: dict[int, list[str]] = defaultdict(list)  # and states, which go last, by thing
        for part in filter(None, (_OPENING.sub("", part) for part in parts)):
            bare, before = self._bare(part), self._bare(things[-1]) if things else ""
            if not bare:
                dates[max(len(things) - 1, 0)].append(part)
            elif before[-1:].isdigit() and bare.isalpha() and self._is_amount(f"1 {bare}"):
                things[-1] += f" {part}"  # a column of units
            elif before and self._is_amount(bare) and not self._quantity(before).main:
                things[-1] = f"{part} {things[-1]}" if before != things[-1] else f"{before}, {part}"
            elif self._is_amount(before) and not self._quantity(bare).main:
                things[-1] += f" {part}"
            elif "and" in (whole := read_line(bare, self.table)).name.split() and whole.allergens is not None:
                things.append(part)  # "mac and cheese"
            else:
                things += filter(None, (_OPENING.sub("", each.strip()) for each in _AND.split(part)))
        return [", ".join([thing, *dates[n]]) for n, thing in enumerate(things)] or dates[0]

    def _bare(self, part: str) -> str:
        """Without its date and its state."""
        rest = without_date(part, self.today, self.us).rest
        for words in (_FROZEN, _WHERE, _OPEN):
            rest = words.sub("", rest)
        return rest.strip(" ,()")

    def _quantity(self, text: str) -> Quantity:
        return parse_line(text, self.table.vocabulary).quantity

    def _is_amount(self, text: str) -> bool:
        quantity = self._quantity(text)
        return bool(quantity.main and not quantity.description.strip())

    def _apart(self, text: str) -> list[Said]:
        """Things with only spaces between them: “6 eggs 2 onions”, “eggs milk bread”."""
        words = text.split()
        if text[0].isdigit():
            pieces = _BEFORE_NUMBER.split(text)
        else:  # "garlic naan" is one thing
            clauses = parse_line(text, self.table.vocabulary).clauses
            foods = sum(bool(phrase.term.food) for clause in clauses for phrase in clause.phrases)
            pieces = words if foods > 1 and (len(words) > 2 or words[0].endswith("s")) else []
        things = [self._read(piece) for piece in pieces] if len(pieces) > 1 else []
        return things if all(said.food and not said.doubt for said in things) else []

    def _read(self, text: str) -> Said:
        dated = without_date(text, self.today, self.us)
        is_frozen = bool(_FROZEN.search(dated.rest))
        rest, is_open = _OPEN.subn("", _WHERE.sub("", dated.rest))
        rest, is_none = _NONE.subn("", rest.strip(" ,"))
        rest, is_more = _MORE.subn("", rest.replace("()", "").strip(" ,:(-"))
        reading = read_line(rest, self.table)
        food = self.own_food(rest) or named_food(reading, self.table)
        if food is None or reading.other_foods or reading.further:
            return Said(text, doubt=f"it names no one food that is known{self._guess(reading)}")
        if food.sold_by == "nothing":
            return Said(text, doubt="it is never on the list")
        bought = need_of_food(food, 0, self.table).food or food
        if bought is not food and _COOKED.search(rest):
            return Said(text, doubt="it is cooked, and recipes start from the raw food")
        grams = 0 if is_none else self._weigh(reading, bought) if food is reading.food else None
        doubts = [f"the date in “{text}” was not understood"] if dated.is_unread else []
        if grams is None and reading.quantified:
            doubts.append(f"the amount in “{text}” was not understood")
        if reading.flavours and food is reading.food:
            doubts.append(f"“{text}” was read as one thing")
        doubt = "; ".join(doubts)
        return Said(
            text, bought, grams, dated.day, is_frozen, bool(is_more), doubt, bool(is_open), dated.since
        )

    def _guess(self, reading: LineReading) -> str:
        """A slip of one letter is pointed out, and never acted on."""
        vocabulary, words = self.table.vocabulary, reading.name.split()
        mended = [w if w in vocabulary.known else next(iter(vocabulary.words_near(w)), w) for w in words]
        food = mended != words and named_food(read_line(" ".join(mended), self.table), self.table)
        return f" (did you mean {local_name(food.name, us=self.us)}?)" if food else ""

    def _weigh(self, reading: LineReading, bought: Food) -> float | None:
        """On the list's footing, so that “2 small onions” are two, and “a bag” is this kitchen's bag."""
        measure, buying = measure_of(bought), self.buying(bought)
        quantity, pack = self._quantity(reading.text), pack_of(bought, buying) * measure.grams
        count = quantity.main.low if quantity.main and len(quantity.amounts) == 1 else None
        is_can = buying.pack_label.endswith("can")
        is_its_pack = buying.pack_grams and not buying.by_piece and (quantity.unit == "can") == is_can
        if count is not None and is_its_pack and quantity.unit in CONTAINERS:
            return count * pack
        if count is not None and quantity.unit is None and reading.grams is None and not measure.is_counted:
            if count <= _MOST_PACKS:
                return count * pack or None
            if not self.us and count * measure.grams <= MAX_GRAMS:
                return count * measure.grams
        if reading.grams is None or not reading.quantified:
            return None
        size = _IMPERIAL.get(quantity.unit or "", 1) if measure.unit == "ml" and not self.us else 1
        return needs_of_readings([reading], size, self.table)[-1].amount * measure.grams
