"""Reads the ready foods, drinks and restaurant dishes in data/ready/.

People choose these. No ingredient line is read as one, so they are in no vocabulary.

    [Other] home
    beans on toast; baked beans on toast | plate | 16006 200, 18070 54, butter 7 | +gluten

A heading gives an aisle and shared facts, which `-fact` takes back. A line has names, portions, parts and
facts. The usual portion comes first: `slice=107` in grams, or with no weight all the parts. A part is grams
of a USDA row or of an everyday food.

    +gluten          sure to hold it, beside what its everyday parts hold
    plain            those are all of its allergens
    home out         bought as its parts, by cooked_parts.txt; not bought
    drink            a gram is a millilitre
    cup= weighs=     a cup's weight; the parts' weight once cooked
    group=           its food group
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import ML_PER_CUP, Food, Portion, SoldBy
from mealplanner.foods.groups import with_group_units
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.packaged.labels import LabelledFood
from mealplanner.foods.sources.everyday import everyday_foods, findings_of, key_for
from mealplanner.foods.sources.usda import DATA, cup_grams, usda_food, usda_row
from mealplanner.measures import FOOD_GROUPS, MICRONUTRIENTS

READY_PREFIX = "ready-"
# As in a recipe, so little of a dish may lack a figure that what it could add is bounded instead.
_MINOR_SHARE = 0.05
COUNTED = ("whole", "piece", "bar")  # the portions that "2" of a food may mean


@dataclass(frozen=True, slots=True)
class ReadyRow:
    """A line of the table, with its section's aisle and facts."""

    names: tuple[str, ...]
    portions: str
    parts: str
    facts: tuple[str, ...]
    aisle: str


@cache
def ready_rows() -> dict[str, ReadyRow]:
    rows = (row for path in sorted(DATA.glob("ready/*.txt")) for row in _read(path.read_text("utf-8")))
    return {READY_PREFIX + key_for(row.names[0]): row for row in rows}


def ready_food(key: str) -> Food | None:
    return _food(key) if key in ready_rows() else None


def is_eaten_out(key: str) -> bool:
    return key in ready_rows() and "out" in _facts(ready_rows()[key])[0]


def ingredients_of(key: str) -> list[tuple[str, float]]:
    """Of a dish that is made at home: the keys of everyday foods, and grams of each for one gram of it."""
    row = ready_rows().get(key)
    if row is None or "home" not in _facts(row)[0]:
        return []
    parts = parts_of(row)
    weight = _weight(row, parts)
    bought = ((*_cooked_parts().get(food.key, (food.key, 1.0)), grams) for food, grams in parts)
    return [(name, factor * grams / weight) for name, factor, grams in bought]


def parts_of(row: ReadyRow) -> list[tuple[Food, float]]:
    pairs = (part.split() for part in row.parts.split(","))
    return [(_part(name), float(grams)) for name, grams in pairs]


def _read(text: str) -> Iterator[ReadyRow]:
    aisle = shared = ""
    for line in text.splitlines():
        if line.startswith("["):
            aisle, _, shared = line[1:].partition("]")
        elif line and not line.startswith("#"):
            names, portions, parts, own = (*line.split("|"), "")[:4]
            facts = tuple(f"{shared} {own}".split())
            yield ReadyRow(tuple(name.strip() for name in names.split(";")), portions, parts, facts, aisle)


def _facts(row: ReadyRow) -> tuple[dict[str, str], set[str]]:
    """The settings, and the allergens that it is sure to hold."""
    settings: dict[str, str] = {}
    for fact in row.facts:
        name, _, value = fact.lstrip("-").partition("=")
        if fact.startswith("-"):
            settings.pop(name if name in settings else f"+{name}")
        else:
            settings[name] = value.replace("_", " ")
    return settings, {name for name in settings if name.startswith("+")}


@cache
def _food(key: str) -> Food:
    row = ready_rows()[key]
    (settings, signs), parts = _facts(row), parts_of(row)
    weight = _weight(row, parts)
    measures = (portion.partition("=") for portion in row.portions.split())
    units = {label.replace("_", " "): float(grams or weight) for label, _, grams in measures}
    piece = next((units[label] for label in COUNTED if label in units), None)
    cup = ML_PER_CUP if "drink" in settings else float(settings.get("cup", 0)) or _cup_of(parts)
    findings = Findings.total([findings_of(key, signs), *(food.findings for food, _ in parts)])
    sold_by: SoldBy = "ml" if "drink" in settings else "pieces" if piece else "grams"
    food = Food(
        key=key,
        name=row.names[0],
        per_100g=_per_100g(parts, weight, settings.get("group")),
        group=settings.get("group"),
        allergens=findings.seen,
        brand_allergens=findings.seen - findings.contained,
        aisle=row.aisle,
        piece_grams=piece,
        portions=tuple(Portion(label, grams) for label, grams in units.items()),
        base=row.names[0],
        aliases=row.names[1:],
        grams_per_ml=cup and cup / ML_PER_CUP,
        sold_by="nothing" if "out" in settings else sold_by,
        unit_grams=units,
        source=_source(parts),
    )
    if "plain" in settings:
        return food
    # Every kitchen makes it differently, so what it holds is never the whole list.
    fields: dict[str, Any] = {name: getattr(food, name) for name in food.__dataclass_fields__}
    fields |= {"allergens": None, "brand_allergens": frozenset(), "declared": findings.contained}
    return LabelledFood(**fields)


def _weight(row: ReadyRow, parts: list[tuple[Food, float]]) -> float:
    """What the parts come to, once they are cooked."""
    return float(_facts(row)[0].get("weighs") or sum(grams for _, grams in parts))


@cache
def _cooked_parts() -> dict[str, tuple[str, float]]:
    lines = (DATA / "cooked_parts.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {number: (key, float(factor)) for number, key, factor in rows}


@cache
def _everyday() -> dict[str, Food]:
    return {food.key: food for food in everyday_foods()}


def _part(name: str) -> Food:
    if row := usda_row(name):
        return usda_food(name, row, f"USDA SR28 {name}: {row.description}")
    return _everyday()[name]


def _cup_of(parts: list[tuple[Food, float]]) -> float | None:
    return cup_grams(parts[0][0].portions) if len(parts) == 1 else None


def _per_100g(parts: list[tuple[Food, float]], weight: float, group: str | None) -> Nutrition:
    total = Nutrition.total(food.nutrition(grams * 100 / weight) for food, grams in parts)
    lacking = {
        key: sum(grams for food, grams in parts if food.per_100g[key] is None) for key in MICRONUTRIENTS
    }
    total = total.with_figures_for(key for key, grams in lacking.items() if grams <= weight * _MINOR_SHARE)
    if not group:
        return total
    stored, grouped = total.as_stored(None), with_group_units(total.as_dict(None), group)
    units = [f"{each}_units" for each in FOOD_GROUPS]
    others = {key: amount for key, amount in stored.items() if not key.startswith(tuple(units))}
    return Nutrition.of(others | {key: grouped[key] for key in units})


def _source(parts: list[tuple[Food, float]]) -> str:
    if len(parts) == 1:
        return parts[0][0].source
    whole = sum(grams for _, grams in parts)
    shares = (f"{100 * grams / whole:.2g}% {food.name}" for food, grams in parts)
    return f"Estimated from USDA SR28 as a mix: {'; '.join(shares)}"
