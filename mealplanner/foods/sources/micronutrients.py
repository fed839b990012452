"""The vitamins and minerals of an everyday food, where its USDA row lacks them or would mislead."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from mealplanner.foods.findings import Findings
from mealplanner.foods.nutrition import Nutrition, Range
from mealplanner.foods.sources.usda import DATA, UsdaRow, usda_row, with_ceilings
from mealplanner.measures import MICRONUTRIENTS, VEGAN

_SHORT = {key.removeprefix("vitamin_").rpartition("_")[0]: key for key in MICRONUTRIENTS}
_ADDED = tuple(_SHORT[name] for name in ("calcium", "iron", "zinc", "a", "c", "d", "b12", "folate"))
_OF_ANIMALS = ("cholesterol_mg", "vitamin_b12_ug")
_ANIMAL_PRODUCTS = VEGAN - {"honey"}
# A stand-in is too unlike its row when its protein or its energy differs by this factor, and by this much.
_UNLIKE_FACTOR = 2
_UNLIKE_AMOUNT = {"protein_g": 5, "energy_kcal": 100}

Amounts = dict[str, Range | None]


@dataclass(frozen=True)
class Basis:
    """An everyday food, as far as it decides its micronutrients."""

    names: tuple[str, ...]  # its own, then that of the food which it stands under
    number: str
    is_stand_in: bool
    stated: Mapping[str, float]  # the figures that replace the row's
    findings: Findings


def micronutrients_of(food: Basis, row: UsdaRow) -> Nutrition:
    own = next((remarks()[name] for name in food.names if name in remarks()), {})
    amounts = _of_row(own.get("like", food.number), own.get("gaps"))
    is_plant = food.findings.known and food.findings.seen.isdisjoint(_ANIMAL_PRODUCTS)
    is_animal = not food.findings.contained.isdisjoint(_ANIMAL_PRODUCTS)
    if "?" in own or (food.is_stand_in and "like" not in own and _is_unlike(food, row)):
        amounts = dict.fromkeys(amounts)
    if is_plant:
        amounts |= {key: Range(0, 0) for key in _OF_ANIMALS if amounts[key] is None or food.is_stand_in}
        if amounts["vitamin_d_ug"] is None and "?" not in own and "mushroom" not in row.description.lower():
            amounts["vitamin_d_ug"] = Range(0, 0)
    elif is_animal and food.is_stand_in and amounts["cholesterol_mg"] == Range(0, 0):
        amounts |= dict.fromkeys(_OF_ANIMALS)  # the row may be of a plant, which this food is not
    if "plain" in own:
        plain = _of_row(own["plain"])
        amounts |= {key: _spanning(amounts[key], plain[key]) for key in _ADDED}
    amounts |= _given(own)
    known = {key: each for key, each in amounts.items() if each}
    nutrition = Nutrition(
        Nutrition.of({key: each.least for key, each in known.items()}).amounts,
        {key: each for key, each in known.items() if each.most > each.least},
    )
    return nutrition if "?" in own else with_ceilings(nutrition, row.category)


@cache
def remarks() -> dict[str, dict[str, str]]:
    """By a food's name or a USDA number. A later line adds to an earlier one."""
    found: dict[str, dict[str, str]] = {}
    for line in (DATA / "micronutrients.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            names, _, facts = line.partition("|")
            for name in names.split(";"):
                found.setdefault(name.strip(), {}).update(fact.partition("=")[::2] for fact in facts.split())
    return found


def _of_row(number: str, gaps: str | None = None) -> Amounts:
    return dict(_filled_row(number, gaps))


@cache
def _filled_row(number: str, gaps: str | None) -> Amounts:
    about = remarks().get(number, {})
    amounts, spare = _figures(number), _figures(other) if (other := gaps or about.get("gaps")) else {}
    return {key: each or _given(about).get(key) or spare.get(key) for key, each in amounts.items()}


def _figures(number: str) -> Amounts:
    if (row := usda_row(number)) is None:
        raise ValueError(f"micronutrients.txt names {number}, which is no USDA number")
    return {
        key: None if (each := row.nutrients[key]) is None else Range(each, each) for key in MICRONUTRIENTS
    }


def _given(facts: Mapping[str, str]) -> Amounts:
    ends = {_SHORT[name]: text.split("..") for name, text in facts.items() if name in _SHORT}
    return {key: Range(float(both[0]), float(both[-1])) for key, both in ends.items()}


def _is_unlike(food: Basis, row: UsdaRow) -> bool:
    for key, amount in _UNLIKE_AMOUNT.items():
        theirs = row.nutrients[key] or 0.0
        low, high = sorted((theirs, food.stated.get(key, theirs)))
        if high > low * _UNLIKE_FACTOR and high - low > amount:
            return True
    return False


def _spanning(one: Range | None, other: Range | None) -> Range | None:
    return one and other and Range(min(one.least, other.least), max(one.most, other.most))
