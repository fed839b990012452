"""Reads the table of everyday foods in data/everyday/.

    [Dairy and eggs] group=dairy family=cheese +milk perishable unit=40
    gouda; gouda cheese | 01022 | slice=28
      edam
    halloumi; haloumi | ~01229 | package=225 kcal=320

A heading gives an aisle, and facts for its rows. A row has names, a USDA number (`~` for a stand-in) and
facts. An indented line is another thing to buy, with the facts above and its own after a `|`. The first name
makes the key that plans store, so never change it. Plurals need no name. A name that starts with "counted",
"numerous" or "spooned" applies to a line with no unit, five pieces or more, or a spoon.

    +milk ~milk +?     contains it; some brands do (never for what the name states); unknown allergens
    -milk              drops a fact of the heading
    group= unit=       the food group, and grams in a unit where that is not the usual
    family= base=      the main-ingredient family; the name that variants share as a feature
    piece= cup= can=   grams in one, and so for any other unit. A cup defaults to USDA's
    drained= juice     the share of a can that is left; its liquid is much like the food
    edible=            the share without bones or shells
    kcal= fat= ...     replaces USDA's figure for 100 g
    sold=              by grams, ml, pieces or cans, or nothing
    buy=rice*0.36      what to buy for one gram of it
    staple perishable  for shopping lists
    seasoning blend    needs no amount; "mix" after its name adds nothing
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import cast, get_args

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import AISLES, FAMILIES, ML_PER_CUP, Food, Portion, SoldBy
from mealplanner.foods.groups import with_group_units
from mealplanner.foods.sources.micronutrients import Basis, micronutrients_of
from mealplanner.foods.sources.usda import DATA, cup_grams, usda_row
from mealplanner.measures import ALLERGENS, MAIN_NUTRIENTS

_SHORT_NUTRIENTS = dict(
    zip(
        ("kcal", "protein", "fat", "saturated", "carbs", "sugar", "fibre", "sodium"),
        MAIN_NUTRIENTS,
        strict=True,
    )
)
_SETTINGS = {"group", "family", "base", "unit", "sold", "buy", "drained", "edible", "piece", "cup"}
_FLAGS = {"staple", "perishable", "seasoning", "juice", "blend"}
UNDRAINED = "-undrained"
# Raw leaves are mostly air, so more than a cup of them makes a unit.
_LEAST_VEGETABLE_UNIT_GRAMS = 60


def key_for(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name.lower().replace("'", "")).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "-", plain).strip("-")


def implied(allergens: set[str]) -> frozenset[str]:
    return frozenset(allergens | {"meat"} if "pork" in allergens else allergens)


def findings_of(product: str, allergens: Iterable[str]) -> Findings:
    """An allergen after a "~" is one that only some brands of the product hold."""
    signed = set(allergens)
    contained = implied({each.lstrip("+") for each in signed if not each.startswith("~")})
    by_brand = implied({each[1:] for each in signed if each.startswith("~")}) - contained
    return Findings.of(contained, {product: by_brand}, known=True)


@cache
def everyday_foods() -> tuple[Food, ...]:
    return tuple(food for food, _ in _foods_and_indents())


@cache
def variants() -> dict[str, str]:
    """The key of each indented food, and that of the food which it stands under."""
    under, above = {}, ""
    for food, is_indented in _foods_and_indents():
        if is_indented:
            under[food.key] = above
        else:
            above = food.key
    return under


def undrained(food: Food) -> Food:
    """A canned food together with its liquid, which adds weight and little else."""
    if food.liquid_is_food:
        return food
    return replace(
        food,
        key=food.key + UNDRAINED,
        name=f"{food.name}, with the liquid",
        original_name=food.original_name and f"{food.original_name}, with the liquid",
        per_100g=food.per_100g * food.drained_share,
        bought_as=(food.key, food.drained_share),
        drained_share=1.0,
    )


@cache
def _foods_and_indents() -> tuple[tuple[Food, bool], ...]:
    paths = sorted(DATA.glob("everyday/*.txt"))
    return tuple(pair for path in paths for pair in _read(path.read_text("utf-8")))


def _read(text: str) -> Iterator[tuple[Food, bool]]:
    aisle = shared = number = own = above = ""
    for line in text.splitlines():
        if line.startswith("["):
            aisle, _, shared = line[1:].partition("]")
        elif line and not line.startswith("#"):
            # An indented line is another thing to buy, with the facts of the food above it.
            if line.startswith(" "):
                names, _, differences = line.partition("|")
                number = "~" + number.lstrip("~")
            else:
                names, number, own = (cell.strip() for cell in line.split("|"))
                differences, above = "", names.partition(";")[0].strip()
            food = _food(
                [name.strip() for name in names.split(";")],
                number,
                aisle,
                f"{shared} {own} {differences}".split(),
                above,
            )
            yield food, line.startswith(" ")


def _food(names: list[str], number: str, aisle: str, facts: list[str], above: str) -> Food:
    signs: dict[str, str] = {}
    values: dict[str, str] = {}
    for fact in facts:
        if fact.startswith(("+", "~")):
            signs[fact[1:]] = fact
        elif fact.startswith("-"):
            signs.pop(fact[1:], None)
            values.pop(fact[1:], None)
        else:
            name, _, value = fact.partition("=")
            values[name] = value.replace("_", " ")

    findings = findings_of(names[0], signs.values())
    allergens = findings.seen
    row = usda_row(number.lstrip("~"))
    family, sold_by = values.get("family", ""), values.get("sold", "grams")
    labelled = aisle in AISLES and family in ("", *FAMILIES) and sold_by in get_args(SoldBy)
    if row is None or not labelled or not allergens <= {*ALLERGENS, "?"}:
        raise ValueError(f"The everyday food {names[0]!r} has an unknown USDA number, aisle or label")

    stated = {key: float(values[short]) for short, key in _SHORT_NUTRIENTS.items() if short in values}
    units = {k: float(v) for k, v in values.items() if k not in {*_SETTINGS, *_FLAGS, *_SHORT_NUTRIENTS}}
    cup = float(values["cup"]) if "cup" in values else cup_grams(row.portions)
    piece = float(values["piece"]) if "piece" in values else None
    group = values.get("group")
    unit = float(values["unit"]) if "unit" in values else None
    if group == "vegetable" and cup and not unit:
        unit = max(cup, _LEAST_VEGETABLE_UNIT_GRAMS)
    bought, _, share = values.get("buy", "").partition("*")
    measures = {"piece": piece, **units, "cup": cup, "tablespoon": cup and cup / 16}
    edible = float(values.get("edible", 1))
    sure = replace(findings, known="?" not in allergens)
    basis = Basis((names[0], above), number.lstrip("~"), number.startswith("~"), stated, sure)
    main = _without_gaps({**{key: row.nutrients[key] for key in MAIN_NUTRIENTS}, **stated})
    per_100g = with_group_units(main, group, unit).filled_from(micronutrients_of(basis, row))
    kind = "estimated from" if basis.is_stand_in else "from"
    return Food(
        key=key_for(names[0]),
        name=names[0],
        per_100g=per_100g * edible,
        group=group,
        allergens=None if "?" in allergens else allergens,
        aisle=aisle,
        family=family,
        piece_grams=piece,
        portions=tuple(Portion(label, round(grams, 1)) for label, grams in measures.items() if grams),
        staple="staple" in values,
        perishable="perishable" in values,
        base=values.get("base", names[0]),
        aliases=tuple(names[1:]),
        grams_per_ml=cup and cup / ML_PER_CUP,
        sold_by=cast(SoldBy, "grams" if sold_by == "pieces" and not piece else sold_by),
        bought_as=(key_for(bought), float(share or 1)) if bought else None,
        can_grams=units.get("can"),
        drained_share=float(values.get("drained", 1)),
        liquid_is_food="juice" in values,
        seasoning="seasoning" in values,
        blend="blend" in values,
        unit_grams=units,
        source=f"Nutrients {kind} USDA SR28 {number.lstrip('~')}: {row.description}",
        brand_allergens=allergens - findings.contained,
    )


def _without_gaps(nutrients: dict[str, float | None]) -> dict[str, float | None]:
    """A part that USDA did not measure is bounded by its whole: no carbohydrate, so no sugar."""
    for part, whole in (
        ("sugar_g", "carbohydrate_g"),
        ("fibre_g", "carbohydrate_g"),
        ("saturated_fat_g", "fat_g"),
    ):
        amount = nutrients[whole]
        if nutrients[part] is None and amount is not None and amount < 1:
            nutrients[part] = 0.0
    return nutrients
