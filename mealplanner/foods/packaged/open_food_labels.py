"""Turns a product of Open Food Facts into a label. Volunteers type them in, so nothing is taken on trust."""

import math
from collections.abc import Mapping
from typing import Any

from mealplanner.foods.models import NAME_LENGTH
from mealplanner.foods.packaged.labels import FIGURES, MOST_GRAMS, Label, LabelError
from mealplanner.measures import MEASURE_BY_KEY

FIELDS = (
    *("code", "product_name", "product_name_en", "brands", "nutriments", "allergens_tags", "traces_tags"),
    *("serving_quantity", "serving_quantity_unit", "product_quantity_unit"),
)

# Its ids, where they are not a figure's own name with hyphens.
_IDS = {
    "energy_kcal": ("energy-kcal",),
    "energy_kj": ("energy-kj", "energy"),
    "protein_g": ("proteins",),
    "carbohydrate_g": ("carbohydrates-total", "carbohydrates"),
    "sugar_g": ("sugars",),
    "fibre_g": ("fiber",),
    "vitamin_k_ug": ("vitamin-k", "phylloquinone"),
    "folate_ug": ("folates", "vitamin-b9"),
}
_PER_GRAM = {"mg": 1e3, "µg": 1e6}  # it gives every weight in grams, whatever the label's unit
_ALLERGENS = {
    **{f"en:{name}": name for name in ("gluten", "milk", "fish", "celery", "mustard", "lupin", "pork")},
    **{f"en:{name}s": name for name in ("egg", "crustacean", "mollusc", "peanut")},
    "en:nuts": "tree_nut",
    "en:soybeans": "soy",
    "en:sesame-seeds": "sesame",
    "en:sulphur-dioxide-and-sulphites": "sulphite",
    "en:beef": "meat",
    "en:chicken": "meat",
}


def label_of(product: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a label's form, and as `left_out` the measures whose figures cannot be right.

    Its allergens are those that somebody noted, so they are never complete.
    """
    nutriments = given if isinstance(given := product.get("nutriments"), dict) else {}
    serving = _number(product.get("serving_quantity"))
    serving = serving if serving and 0.01 <= serving <= MOST_GRAMS else None
    per = "100g" if _figures(nutriments, "100g") else "serving"
    # Its plain "carbohydrates" is whatever the label printed, with or without fibre.
    includes_fibre = _number(nutriments.get(f"carbohydrates-total_{per}")) is not None
    printed = _figures(nutriments, per)
    figures = _believable(printed, per, serving)
    tags = [tag for key in ("allergens_tags", "traces_tags") for tag in _list(product.get(key))]
    return {
        **figures,
        "name": _name(product),
        "per": per,
        "serving_grams": serving,
        "carbohydrate_includes_fibre": includes_fibre
        and figures.get("fibre_g", math.inf) <= figures.get("carbohydrate_g", 0),
        "liquid": "ml" in (product.get("serving_quantity_unit"), product.get("product_quantity_unit")),
        "allergens": sorted({name for tag, name in _ALLERGENS.items() if tag in tags}),
        "left_out": sorted({FIGURES[key].measure for key in printed} - {FIGURES[k].measure for k in figures}),
    }


def _figures(nutriments: Mapping[str, Any], per: str) -> dict[str, float]:
    figures = {}
    for key, figure in FIGURES.items():
        ids = _IDS.get(key, (key.rpartition("_")[0].replace("_", "-"),))
        amounts = (amount for id in ids if (amount := _number(nutriments.get(f"{id}_{per}"))) is not None)
        if (amount := next(amounts, None)) is not None:
            figures[key] = round(amount * _PER_GRAM.get(figure.unit, 1), 4)
    return figures


def _believable(printed: Mapping[str, float], per: str, serving: float | None) -> dict[str, float]:
    figures = {key: amount for key, amount in printed.items() if 0 <= amount <= FIGURES[key].most}
    if per == "100g" and figures.get("energy_kcal", 0) > MEASURE_BY_KEY["energy_kcal"].most_per_100g:
        del figures["energy_kcal"]  # often the kJ again, which then stand alone
    while figures:
        try:
            Label.read(per, figures, serving)
        except LabelError as error:
            # Of two figures that contradict each other, either may be the wrong one.
            doubted = {FIGURES[key].measure for key in (error.field, *error.others)}
            figures = {key: amount for key, amount in figures.items() if FIGURES[key].measure not in doubted}
        else:
            break
    return figures


def _name(product: Mapping[str, Any]) -> str:
    name = _text(product.get("product_name_en")) or _text(product.get("product_name"))
    brand = _text(product.get("brands")).partition(",")[0].strip()
    return ", ".join(filter(None, (name, "" if brand.casefold() in name.casefold() else brand)))[:NAME_LENGTH]


def _text(value: Any) -> str:
    text = " ".join(value[:1000].split()) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, text))


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _number(value: Any) -> float | None:
    """Older products have their numbers as text."""
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None
