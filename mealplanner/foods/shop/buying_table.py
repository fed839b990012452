"""Reads the model-labelled packs, keeping times and prices in data/buying/.

    food keys | metric pack | US pack | days unopened/opened | price in pounds
    chickpeas kidney-beans | 400g can | 15oz can | -/3 F | 0.5

A pack is `250g block`, `6 box` for six pieces, `each`, `~450g head` where its weight varies, or `loose`. A
last `49%` is the share that the list counts, by default a can's or jar's drained share. Days are `7/3`, `7`
for both or `-` for months, with `F` if it freezes. The price is of the metric pack, or with `/kg` of a
kilogram as the list counts it.
"""

import re
from dataclasses import dataclass
from functools import cache

from mealplanner.foods.sources.everyday import variants
from mealplanner.foods.sources.usda import DATA
from mealplanner.foods.table import builtin_table

GRAMS_IN = {"g": 1.0, "kg": 1000.0, "oz": 28.3495, "lb": 453.592}
ML_IN = {"ml": 1.0, "l": 1000.0, "floz": 29.5735}
_UNIT_WORDS = {"l": "L", "floz": "fl oz"}
_PACK = re.compile(
    rf"(?P<about>~)?(?P<size>[\d.]+)(?P<unit>{'|'.join((*GRAMS_IN, *ML_IN))})? "
    r"(?P<container>[a-z]+)(?: (?P<share>\d+)%)?"
)
_TIMES = re.compile(r"(?P<closed>\d+|-)(?:/(?P<opened>\d+))?(?P<freezes> F)?")


@dataclass(frozen=True)
class PackSize:
    """With no `unit`, `size` counts pieces. With no `container` either, it is one piece, head or loaf."""

    size: float = 1
    unit: str = ""
    container: str = ""
    # How much of it the list counts: what is left without brine, rind or stalks.
    share: float | None = None
    # One melon or one head of celery, whose weight is only usual.
    is_natural: bool = False

    @property
    def label(self) -> str:
        if self.is_natural:
            return self.container
        if not self.unit:
            return f"{self.container} of {self.size:g}"
        return f"{self.size:g} {_UNIT_WORDS.get(self.unit, self.unit)} {self.container}"


@dataclass(frozen=True)
class Row:
    """A pack of None is sold loose, and a time of None is months or more."""

    metric: PackSize | None
    us: PackSize | None
    keeps_days: int | None
    opened_days: int | None
    freezes: bool
    price: float
    is_per_kg: bool  # else the price is of the metric pack


@cache
def stated_rows() -> dict[str, Row]:
    """By the key of each food that a row names."""
    rows: dict[str, Row] = {}
    for path in sorted(DATA.glob("buying/*.txt")):
        # An indented line carries on the one before it.
        for line in re.sub(r"\n +", " ", path.read_text("utf-8")).splitlines():
            if line and not line.startswith("#"):
                keys, row = read_row(line)
                if repeated := rows.keys() & keys:
                    raise ValueError(f"{path.name} repeats {', '.join(sorted(repeated))}")
                rows |= dict.fromkeys(keys, row)
    return rows


def row_for(key: str) -> Row | None:
    """A variant with no row of its own is bought as the food that it is a variant of."""
    rows, food = stated_rows(), builtin_table().foods.get(key)
    if food is None or food.bought_as:
        return None
    return rows.get(key) or rows.get(variants().get(key, ""))


def read_row(line: str) -> tuple[list[str], Row]:
    try:
        keys, metric, us, times, price = (cell.strip() for cell in line.split("|"))
        amount = price.removesuffix("/kg")
        return keys.split(), Row(_pack(metric), _pack(us), *_times(times), float(amount), amount != price)
    except ValueError as error:
        raise ValueError(f"Cannot read the buying row {line!r}: {error}") from error


def _pack(text: str) -> PackSize | None:
    if text == "loose":
        return None
    if text == "each":
        return PackSize(is_natural=True)
    if not (found := _PACK.fullmatch(text)) or found["container"] in GRAMS_IN | ML_IN:
        raise ValueError(f"{text!r} is no pack")
    share = int(found["share"]) / 100 if found["share"] else None
    return PackSize(
        float(found["size"]), found["unit"] or "", found["container"], share, bool(found["about"])
    )


def _times(text: str) -> tuple[int | None, int | None, bool]:
    if not (found := _TIMES.fullmatch(text)):
        raise ValueError(f"{text!r} is no keeping time")
    closed = None if found["closed"] == "-" else int(found["closed"])
    return closed, int(found["opened"]) if found["opened"] else closed, bool(found["freezes"])
