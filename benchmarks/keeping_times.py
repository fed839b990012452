"""Our model-labelled keeping times against the USDA's FoodKeeper.

python -m benchmarks.keeping_times [--all]

A row is matched to a food where its name, alone or with a word of its subtitle, is one of the food's names.
Ours is too long if it is over the longest that any matched row gives, in the pantry or the fridge.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.support import DATA
from mealplanner.foods.food import Food
from mealplanner.foods.shop.buying import buying_of
from mealplanner.foods.shop.buying_table import row_for
from mealplanner.foods.table import builtin_table, search_text

FOODKEEPER = "storage/foodkeeper.csv"
MONTHS = 60  # what "months or more" is held to
_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_UNOPENED = ("Pantry", "DOP_Pantry", "Refrigerate", "DOP_Refrigerate")
_OPENED = ("Pantry_After_Opening", "Refrigerate_After_Opening")
_FROZEN = ("Freeze", "DOP_Freeze")
_LIST = re.compile(r"[,;/()]|\b(?:or|and|such as|including|etc)\b")
_NOT_FROM_A_SHOP = re.compile(r"home ?made|squeezed|leftover|\bcut\b", re.IGNORECASE)
# Their subtitles list foods. Another row's may only describe it: pies, pecan.
_CLASSES = re.compile(
    r"cheese|berries|citrus|(?:lean|fatty) fish|variety|beans and|bagged|squash|lettuce", re.I
)
# The row is of the fresh food, where the same name in our table is the dried one.
_FRESH = {"currants": "blackcurrants"} | {herb: f"fresh-{herb}" for herb in ("oregano", "rosemary", "thyme")}
# The rows are of a fresh or cooked form, and ours are canned, dry or wrapped.
_ANOTHER_FORM = {"bagel", "bamboo-shoots", "butter-beans", "corned-beef", "polenta", "soybeans"}

Row = dict[str, str]


@dataclass(frozen=True)
class Comparison:
    key: str
    state: str
    ours: int
    longest: float

    @property
    def is_longer(self) -> bool:
        return self.ours > self.longest


def compare(path: Path) -> tuple[int, list[Comparison]]:
    """How many rows were matched, and each time that both sides state."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    table = builtin_table()
    sold = [food for food in table.foods.values() if row_for(food.key)]
    named = {search_text(name): food.key for food in sold for name in (*food.aliases, food.name)}
    matched: dict[str, list[Row]] = defaultdict(list)
    used = 0
    for row in rows:
        keys = _foods_of(row, named)
        used += bool(keys)
        for key in keys:
            matched[key].append(row)
    return used, [each for key in sorted(matched) for each in _comparisons(table.foods[key], matched[key])]


def _foods_of(row: Row, named: dict[str, str]) -> set[str]:
    if _NOT_FROM_A_SHOP.search(f"{row['Name']} {row['Name_subtitle']}"):
        return set()
    names, kinds = (
        [part for part in _LIST.split(row[cell]) if part.strip()] for cell in ("Name", "Name_subtitle")
    )

    def found(*phrases: str) -> set[str]:
        return {named[text] for text in map(search_text, phrases) if text in named}

    keys = found(*names)
    for kind in kinds:
        narrower = found(*(f"{kind} {name}" for name in names), *(f"{name} {kind}" for name in names))
        keys |= narrower or (found(kind) if _CLASSES.match(row["Name"]) else set())
    is_dried = "dried" in row["Name_subtitle"]
    return {key if is_dried else _FRESH.get(key, key) for key in keys} - _ANOTHER_FORM


def _comparisons(food: Food, rows: list[Row]) -> Iterator[Comparison]:
    buying = buying_of(food)
    is_fresh_aisle = food.aisle in ("Fruit and vegetables", "Meat and fish", "Chilled")
    is_frozen = buying.opened_days is None and (food.aisle == "Frozen" or (buying.freezes and is_fresh_aisle))
    times = {"unopened": (buying.keeps_days, _UNOPENED), "opened": (buying.opened_days, _OPENED)}
    for state, (ours, columns) in ({"frozen": (None, _FROZEN)} if is_frozen else times).items():
        if theirs := [days for row in rows for column in columns if (days := _days(row, column))]:
            yield Comparison(food.key, state, ours or MONTHS, max(theirs))


def _days(row: Row, column: str) -> float | None:
    most, unit = row[f"{column}_Max"], row[f"{column}_Metric"].lower().removesuffix("s")
    return float(most) * _DAYS_IN[unit] if most and unit in _DAYS_IN else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--all", action="store_true", help="list every comparison, not only the longer ones")
    options = parser.parse_args()
    rows, comparisons = compare(DATA / FOODKEEPER)
    for each in comparisons:
        if each.is_longer or options.all:
            print(f"{each.key}, {each.state}: ours {each.ours} days, longest {each.longest:g}")
    foods, longer = {each.key for each in comparisons}, sum(each.is_longer for each in comparisons)
    print(f"{rows} rows; {len(comparisons)} times of {len(foods)} foods compared; {longer} of ours longer")


if __name__ == "__main__":
    main()
