"""What a dish takes, as things that a shop sells. Plain Python."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import AISLES, Food
from mealplanner.foods.packaged.labels import LabelledFood
from mealplanner.foods.reading.lines import Correction, LineReading, read_line, split_line
from mealplanner.foods.reading.links import LINK, link_key, link_to, loose_links
from mealplanner.foods.reading.scaling import scale_line
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.foods.sources.ready import ingredients_of
from mealplanner.foods.table import FoodTable

OTHER_AISLE = AISLES[-1]
MOST_BATCHES = 10_000  # amounts multiply down a chain of links
_LONGEST_CHAIN = 4
# 240 g of drained beans is a whole can, a little smaller than the food table's. None of it is left over.
_SMALL_CAN, _MOST_SMALL_CANS = 0.87, 4
_SIZE = re.compile(r"\b(small|medium|large)\b", re.IGNORECASE)
_DRAINED = re.compile(r"(?<!un)(?<!not )drained", re.IGNORECASE)
# One lemon gives both its juice and its zest, and one egg its white and its yolk.
_PART = re.compile(r"-(?:juice|zest|white|yolk)$")


@dataclass(frozen=True)
class Need:
    """`amount` is in the food's own measure. With a `line`, it is how many times that line."""

    key: str
    amount: float
    food: Food | None = None
    grams: float = 0.0
    line: str = ""  # could not be weighed, and is shown as it was written
    note: str = ""
    optional: bool = False
    part: str = ""
    via: str = ""  # the title of the linked recipe that it is for
    by_brand: frozenset[tuple[str, str]] = frozenset()  # as in `Findings`
    reminder: str = ""  # what the brand must be free of

    @property
    def counted_grams(self) -> float:
        """As the list counts it: a large onion is one onion, and a small can one can."""
        return self.amount * measure_of(self.food).grams if self.food and not self.line else self.grams

    @property
    def is_bought(self) -> bool:
        """Water is not."""
        return self.food is None or self.food.sold_by != "nothing"


def needs_of_recipe(
    lines: Iterable[str],
    batches: float,
    table: FoodTable,
    corrections: Mapping[str, Correction] | None = None,
) -> list[Need]:
    readings = (read_line(line, table, (corrections or {}).get(line)) for line in lines)
    return needs_of_readings(readings, batches, table)


def needs_of_readings(readings: Iterable[LineReading], batches: float, table: FoodTable) -> list[Need]:
    items = (item for reading in readings for item in _items_on(reading, table))
    return _sharing_parts([need for item in items for need in _of_line(item, batches, table)])


def needs_of_batch(
    readings: Sequence[LineReading],
    steps: Iterable[str],
    batches: float,
    opened: Container[str],
    table: FoodTable,
    why_closed: Callable[[str], str] = lambda key: "",
) -> Iterator[Need]:
    """One recipe's own needs, without those of the recipes on its `opened` lines.

    Any other link stays on the list as a plain item, with the note that `why_closed` gives for its key.
    """
    yield from needs_of_readings(
        (line for line in readings if not line.links or line.ignored), batches, table
    )
    for line in readings:
        if not line.links or line.ignored:
            continue
        if line.text in opened:
            if read_line(LINK.sub(" , ", line.text), table).food:
                yield need_as_written(line.text, batches, "only its linked recipe’s ingredients are listed")
            others = (title for title in LINK.findall(line.text) if link_key(title) != line.links[0])
            texts = {link_key(title): link_to(title) for title in others}
        else:
            texts = {line.links[0]: line.text}
        for key, text in texts.items():
            yield replace(need_as_written(text, batches, why_closed(key)), optional=line.optional)
    for key, title in loose_links((line.text for line in readings), steps).items():
        yield need_as_written(link_to(title), 0, why_closed(key))


def need_as_written(line: str, batches: float, note: str = "") -> Need:
    """For this many batches, if the line has an amount."""
    return need_of_text(line, batches if scale_line(line, 2) != line else 0, note=note)


def need_of_food(food: Food, grams: float, table: FoodTable) -> Need:
    part = food.key if food.bought_as and _PART.search(food.key) else ""
    for _ in range(_LONGEST_CHAIN):
        key, share = food.bought_as or ("", 1.0)
        if not (key and (bought := table.get(key))):
            break
        food, grams = bought, grams * share
    return Need(food.key, grams / measure_of(food).grams, food, grams, part=part)


def needs_of_food(food: Food, grams: float, table: FoodTable) -> list[Need]:
    """For a food that is planned by itself. A ready dish that is made at home takes its ingredients."""
    parts = [(part, grams * share) for key, share in ingredients_of(food.key) if (part := table.get(key))]
    return [
        replace(need_of_food(part, weight, table), by_brand=part.findings.by_brand)
        for part, weight in parts or [(food, grams)]
    ]


def need_of_text(text: str, times: float = 0, food: Food | None = None, note: str = "") -> Need:
    line = " ".join(text.split())
    digest = hashlib.sha256(line.casefold().encode(errors="replace")).hexdigest()
    return Need(f"line:{digest[:16]}", times, food, line=line, note=note)


def _items_on(reading: LineReading, table: FoodTable) -> list[LineReading]:
    """Each food with an amount of its own, as if it had its own line."""
    if not reading.further:
        return [reading]
    alone = read_line(split_line(reading.text, table)[0], table)
    theirs = Findings.total(item.findings for item in reading.further).by_brand - alone.findings.by_brand
    findings = Findings(by_brand=reading.findings.by_brand - theirs)
    return [replace(reading, text=alone.text, doubt=alone.doubt, findings=findings), *reading.further]


def _of_line(reading: LineReading, batches: float, table: FoodTable) -> Iterator[Need]:
    need = _main_need(reading, batches, table)
    if need is None:
        return
    others = () if reading.ignored else reading.other_foods
    by_brand = reading.findings.by_brand
    for other in others:
        its_own = frozenset(pair for pair in by_brand if pair[0] == other.key)
        by_brand -= its_own
        yield replace(need_of_food(other, 0, table), by_brand=its_own)
    yield (
        replace(need, optional=reading.optional, by_brand=by_brand) if reading.optional or by_brand else need
    )


def _main_need(reading: LineReading, batches: float, table: FoodTable) -> Need | None:
    food = reading.food
    if reading.ignored:
        return need_as_written(reading.text, batches)
    if food is None:
        if not (reading.name or reading.matters or reading.text.lstrip()[:1].isdigit()):
            return None  # a heading
        return need_of_text(reading.text, batches if reading.quantified or not reading.name else 0)
    if reading.grams is None and reading.quantified and reading.matters:
        # The line's own words do not name a food that was chosen from a label.
        note = food.name if isinstance(food, LabelledFood) else ""
        return need_of_text(reading.text, batches, need_of_food(food, 0, table).food, note)
    return _weighed(reading, food, batches, table)


def _weighed(reading: LineReading, food: Food, batches: float, table: FoodTable) -> Need:
    grams = reading.grams or 0.0
    if food.liquid_is_food and _DRAINED.search(reading.text):
        grams /= food.drained_share
    need = need_of_food(food, grams * batches, table)
    # "2 large onions" are two onions, though they weigh as much as three.
    size = _SIZE.search(reading.text)
    sized = food.unit_grams.get(size[1].lower()) if size and need.food is food else None
    if sized and measure_of(food).grams == food.piece_grams and abs(grams / sized % 0.25) < 1e-6:
        need = replace(need, amount=grams / sized * batches)
    cans = need_of_food(food, grams, table).amount if measure_of(need.food or food).unit == "can" else 0
    if 0 < cans <= _MOST_SMALL_CANS and cans >= math.ceil(cans) * _SMALL_CAN:
        need = replace(need, amount=math.ceil(cans - 1e-6) * batches)
    if reading.doubt:
        return replace(need, note=f"check “{reading.text.strip()}”")
    return need


def _sharing_parts(needs: list[Need]) -> list[Need]:
    """Of the parts of one food, only the one that takes most of it is bought."""
    totals: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for need in needs:
        if need.part:
            totals[need.key][need.part] += need.amount
    largest = {key: max(parts, key=parts.__getitem__) for key, parts in totals.items()}
    return [need for need in needs if need.part in ("", largest.get(need.key))]
