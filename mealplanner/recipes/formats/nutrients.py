"""Nutrition as sources publish it: "1,250 kcal", "1500 kJ", the number 350, "0.4 g" of sodium."""

import re
from collections.abc import Mapping
from typing import Any

from mealplanner.foods.measures import KJ_PER_KCAL, MEASURE_BY_KEY
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.values import first, keyed, paragraphs, plain_digits, text
from mealplanner.tabular import parse_number
from mealplanner.tabular.numbers import MISSING

# Without case or punctuation; schema.org's own name comes first.
NUTRIENT_NAMES = {
    "energy_kcal": ("calories", "energykcal", "kcal", "calorie", "energy", "energykj", "kj", "kalorien"),
    "protein_g": ("proteincontent", "proteing", "protein", "proteins"),
    "fat_g": ("fatcontent", "fatg", "fat", "fats", "totalfat"),
    "saturated_fat_g": ("saturatedfatcontent", "saturatedfatg", "saturatedfat", "satfat", "saturates"),
    "carbohydrate_g": (
        "carbohydratecontent", "carbohydrateg", "carbohydrate", "carbohydrates", "carbs", "carbsg",
        "totalcarbohydrate",
    ),
    "sugar_g": ("sugarcontent", "sugarg", "sugar", "sugars", "totalsugars"),
    "fibre_g": ("fibercontent", "fibreg", "fiberg", "fibre", "fiber", "fibrecontent", "dietaryfiber"),
    "sodium_mg": ("sodiumcontent", "sodiummg", "sodium", "sodiumg"),
}  # fmt: skip

_QUANTITY = re.compile(
    r"(?<![\d.,])(-?(?:\d+ \d/\d|\d/\d|[.,]?\d(?:[\d.,']|\s(?=\d{3}\b))*(?:e[+-]?\d+)?)) ?([a-zμ%]*)"
)
_GRAMS_IN = {"g": 1.0, "gr": 1.0, "mg": 1e-3, "mil": 1e-3, "μg": 1e-6, "mcg": 1e-6, "mic": 1e-6, "gra": 1.0}
_CEILING = {"kcal": 1e6, "g": 1e5, "mg": 1e6}
_MAX_SODIUM_GRAMS = 50  # more is milligrams with the wrong unit


def nutrient_amount(measure: str, value: Any, default_unit: str = "") -> float | None:
    """In the measure's own unit. None where nothing is given; ValueError where it makes no sense."""
    own_unit = MEASURE_BY_KEY[measure].unit
    if isinstance(value, dict):
        fields = keyed(value)
        value, default_unit = fields.get("value"), text(first(fields, "unittext", "unit")).lower()
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e12:
        amount, unit = float(value), default_unit
    else:
        content = plain_digits(text(value))
        quantities = [] if content.startswith("#") else _QUANTITY.findall(content)  # #DIV/0! is no 0
        if not quantities:
            if content in MISSING or re.fullmatch(r"k?cal\w*|kj|m?g|grams?", content):
                return None
            raise ValueError(content)
        # "1500 kJ / 359 kcal" gives both, and the calories are exact.
        digits, unit = next((q for q in quantities if q[1].startswith(("kcal", "cal"))), quantities[0])
        unit = unit or default_unit
        amount = _number(digits.rstrip(".,"), large=own_unit == "kcal" or (unit or own_unit).startswith("m"))
    if unit == "%" or (own_unit == "mg" and unit.startswith("g") and amount > _MAX_SODIUM_GRAMS):
        raise ValueError(unit)
    if own_unit == "kcal":
        amount = round(amount / KJ_PER_KCAL) if unit.startswith(("kj", "kiloj")) else amount
    elif unit[:3] in _GRAMS_IN:
        amount = round(amount * _GRAMS_IN[unit[:3]] / _GRAMS_IN[own_unit], 6)
    if not 0 <= amount <= _CEILING[own_unit]:
        raise ValueError(amount)
    return float(amount)


def _number(digits: str, large: bool) -> float:
    """1,250 and 1.250 are thousands of kcal, kJ or mg, but decimals of grams."""
    is_likely = "," in digits or digits[1:2] == "."  # 12.500 kcal is no serving
    return parse_number(digits, thousands=large and is_likely, fractions=True)


def set_nutrition(draft: RecipeDraft, published: Any, units: Mapping[str, str] | None = None) -> None:
    """From an object or from "Calories: 350" lines. What cannot be read stays unknown, and is noted."""
    if isinstance(published, list):
        published = published[0] if published else None
    fields = keyed(_labelled(published) if isinstance(published, str) else published)
    amounts = {}
    for measure, names in NUTRIENT_NAMES.items():
        name = next((name for name in names if fields.get(name) not in (None, "")), None)
        if name is None:
            continue
        unit = "kj" if name.endswith("kj") else "g" if name == "sodiumg" else (units or {}).get(measure, "")
        try:
            amount = nutrient_amount(measure, fields[name], unit)
        except ValueError:
            label = MEASURE_BY_KEY[measure].label.lower()
            draft.review_notes.append(f"The published {label} “{text(fields[name])[:40]}” was left out.")
        else:
            if amount is not None:
                amounts[measure] = amount
    if not any(amounts.values()):  # a form that nobody filled in
        amounts = {}
    elif amounts.get("energy_kcal") == 0 and any(
        amounts.get(m) for m in ("protein_g", "fat_g", "carbohydrate_g")
    ):
        del amounts["energy_kcal"]
    if amounts and re.fullmatch(r"(?:per )?100 ?(?:g|grams?|ml)", text(fields.get("servingsize")).lower()):
        draft.review_notes.append("The published nutrition may be per 100 g, not per serving.")
    draft.published_nutrition = amounts


def _labelled(content: str) -> dict[str, str]:
    fields = {}
    for part in re.split(r"[\n;|]|, ", "\n".join(paragraphs(content[:5000]))):
        if match := re.fullmatch(r"\W*([^\d:]{1,40}):? ?(\d.*)", part):
            fields[match[1]] = match[2]
        elif match := re.fullmatch(r"\W*(\d[\d.,]* ?(?:m?g\b)?) ?(\D+)", part):
            fields[match[2]] = match[1]
    return fields
