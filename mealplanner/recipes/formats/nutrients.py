"""Nutrition as sources publish it: "1,250 kcal", "1500 kJ", the number 350, "0.4 g" of sodium."""

import re
from collections.abc import Mapping
from typing import Any

from mealplanner.measures import KJ_PER_KCAL, MEASURE_BY_KEY, STATED_NUTRIENTS, VITAMIN_D_IU_PER_UG
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.values import first, keyed, paragraphs, plain_digits, text
from mealplanner.tabular import parse_number
from mealplanner.tabular.header import header_key
from mealplanner.tabular.numbers import MISSING

SALT = "salt"  # European labels give it in place of sodium
_SODIUM_MG_IN_A_GRAM_OF_SALT = 400

# Beside each measure's label and `names`, without case or punctuation. Of several, the earlier counts.
_OTHER_NAMES = {
    "energy_kcal": ("calories", "energykcal", "kcal", "calorie", "energy", "energykj", "kj", "kalorien",
                    "kilojoules", "totalcalories", "cals"),
    "protein_g": ("protein", "proteins"),
    "fat_g": ("fat", "fats", "totalfat", "fattotal"),
    "saturated_fat_g": ("saturatedfat", "satfat", "saturates", "saturatedfats", "saturated", "fatsaturated"),
    "carbohydrate_g": ("carbohydrate", "carbohydrates", "carbs", "totalcarbohydrate", "totalcarbohydrates",
                       "totalcarbs", "totalcarb", "carb"),
    "sugar_g": ("sugar", "sugars", "totalsugars", "totalsugar"),
    "fibre_g": ("fiber", "fibre", "dietaryfiber", "dietaryfibre", "totalfiber", "totalfibre"),
    "folate_ug": ("folicacid",),
}  # fmt: skip
_UNITS_IN_NAMES = {
    "kcal": ("kcal", "kj"),
    "g": ("g",),
    "mg": ("mg", "g"),
    "µg": ("ug", "mcg", "μg", "mg", "iu"),
}
_ALSO_IN_IU = ("vitamin_a_ug", "vitamin_d_ug")  # so a bare number could be either


def _spellings(measure: str) -> dict[str, str]:
    """Each name of a measure, schema.org's first, with the unit that the name states."""
    about = MEASURE_BY_KEY[measure]
    names = [*_OTHER_NAMES.get(measure, ()), *map(header_key, (about.label, *about.names))]
    names += [name.replace("vitamin", "vit") for name in names]
    units = _UNITS_IN_NAMES[about.unit]
    plain = {name: "kj" if name.endswith(("kj", "kilojoules")) else "" for name in names}
    return (
        {name + "content": unit for name, unit in plain.items()}
        | ({} if about.unit == "kcal" else {header_key(measure): units[0]})
        | plain
        | {name + unit: unit for name in names for unit in units}
        | {name + "perserving": unit for name, unit in plain.items()}
    )


UNIT_BY_NAME = {measure: _spellings(measure) for measure in STATED_NUTRIENTS}
NUTRIENT_NAMES = {measure: tuple(names) for measure, names in UNIT_BY_NAME.items()}
SALT_NAMES = (SALT, "saltg", "saltcontent")
_MEASURE_BY_NAME = {name: measure for measure, names in NUTRIENT_NAMES.items() for name in names}

_QUANTITY = re.compile(
    r"(?<![\d.,])(-?(?:\d+ \d/\d|\d/\d|[.,]?\d(?:[\d.,']|\s(?=\d{3}\b))*(?:e[+-]?\d+)?)) ?([a-zμ%]*)"
)
_GRAMS_IN = {
    **dict.fromkeys(("g", "gr", "gra"), 1.0),
    **dict.fromkeys(("mg", "mil"), 1e-3),
    **dict.fromkeys(("µg", "μg", "ug", "mcg", "mic"), 1e-6),
}
_CEILING = {"kcal": 1e6, "g": 1e5, "mg": 1e6, "µg": 1e6}
_MOST_GRAMS_OF_A_MINERAL = 50  # more is milligrams with the wrong unit


def nutrient_amount(measure: str, value: Any, default_unit: str = "") -> float | None:
    """In the measure's own unit. None where nothing is given; ValueError where it makes no sense."""
    own_unit = MEASURE_BY_KEY[measure].unit
    if isinstance(value, dict):
        fields = keyed(value)
        value, default_unit = fields.get("value"), text(first(fields, "unittext", "unit")).lower()
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e12:
        amount, unit = float(value), default_unit
    else:
        content = plain_digits(text(value)).replace("i.u", "iu")
        quantities = [] if content.startswith("#") else _QUANTITY.findall(content)  # #DIV/0! is no 0
        if not quantities:
            if content in MISSING or re.fullmatch(r"k?cal\w*|kj|(?:m|mc|μ)?g|grams?|iu", content):
                return None
            raise ValueError(content)
        # "1500 kJ / 359 kcal" and "500 IU (150 µg)" give both, and the second is exact.
        exact = [q for q in quantities if q[1].startswith(("kcal", "cal"))]
        exact += [q for q in quantities if q[1][:3] in _GRAMS_IN and quantities[0][1] in ("iu", "%")]
        digits, unit = (exact or quantities)[0]
        unit = unit or default_unit
        amount = _number(digits.rstrip(".,"), _is_often_in_thousands(measure, digits, unit or own_unit))
    amount = _in_own_unit(measure, amount, unit)
    if not 0 <= amount <= _CEILING[own_unit]:
        raise ValueError(amount)
    return float(amount)


def _in_own_unit(measure: str, amount: float, unit: str) -> float:
    """A percentage is of a daily value that has changed over the years, and vitamin A's IU have no factor."""
    own_unit = MEASURE_BY_KEY[measure].unit
    if (measure, unit) == ("vitamin_d_ug", "iu"):
        return round(amount / VITAMIN_D_IU_PER_UG, 6)
    is_too_much = own_unit in ("mg", "µg") and unit.startswith("g") and amount > _MOST_GRAMS_OF_A_MINERAL
    if (
        is_too_much
        or unit in ("%", "iu")
        or (amount and measure in _ALSO_IN_IU and unit[:3] not in _GRAMS_IN)
    ):
        raise ValueError(unit)
    if own_unit == "kcal":
        return round(amount / KJ_PER_KCAL) if unit.startswith(("kj", "kiloj")) else amount
    if unit[:3] in _GRAMS_IN:
        return round(amount * _GRAMS_IN[unit[:3]] / _GRAMS_IN[own_unit], 6)
    return amount


def _is_often_in_thousands(measure: str, digits: str, unit: str) -> bool:
    """1,250 and 1.250 are thousands of kcal or of mg of sodium, but decimals of grams or of mg of iron."""
    about = MEASURE_BY_KEY[measure]
    if about.unit == "kcal" or unit == "iu":
        return True
    grams_in_unit = _GRAMS_IN.get(unit[:3], _GRAMS_IN[about.unit])
    a_day = (about.daily_value or 50) * _GRAMS_IN[about.unit] / grams_in_unit
    return a_day >= (100 if "," in digits else 1000)


def _number(digits: str, large: bool) -> float:
    is_likely = "," in digits or digits[1:2] == "."  # 12.500 kcal is no serving
    return parse_number(digits, thousands=large and is_likely, fractions=True)


def set_nutrition(draft: RecipeDraft, published: Any, units: Mapping[str, str] | None = None) -> None:
    """From an object or from "Calories: 350" lines. What cannot be read stays unknown, and is noted.

    `units` has, by measure, the unit of a bare number where the source states it elsewhere.
    """
    if isinstance(published, list):
        published = published[0] if published else None
    fields = keyed(labelled_figures(published) if isinstance(published, str) else published)
    fields = {name: value for name, value in fields.items() if value not in (None, "")}
    given = {_MEASURE_BY_NAME.get(name) for name in fields}
    amounts = {}
    for measure in filter(given.__contains__, STATED_NUTRIENTS):
        name = next(filter(fields.__contains__, NUTRIENT_NAMES[measure]))
        unit = (units or {}).get(measure, UNIT_BY_NAME[measure][name])
        amounts[measure] = _amount_or_note(draft, measure, fields[name], unit)
    if amounts and "sodium_mg" not in amounts and (salt := first(fields, *SALT_NAMES)) is not None:
        grams = _amount_or_note(
            draft, "protein_g", salt, (units or {}).get(SALT, ""), SALT
        )  # as any in grams
        amounts["sodium_mg"] = grams and round(grams * _SODIUM_MG_IN_A_GRAM_OF_SALT, 6)
    known = {measure: amount for measure, amount in amounts.items() if amount is not None}
    if not any(known.values()):  # a form that nobody filled in
        known = {}
    elif known.get("energy_kcal") == 0 and any(map(known.get, ("protein_g", "fat_g", "carbohydrate_g"))):
        del known["energy_kcal"]
    if known and re.fullmatch(r"(?:per )?100 ?(?:g|grams?|ml)", text(fields.get("servingsize")).lower()):
        draft.review_notes.append("The published nutrition may be per 100 g, not per serving.")
    draft.published_nutrition = known


def _amount_or_note(draft: RecipeDraft, measure: str, value: Any, unit: str, noun: str = "") -> float | None:
    try:
        return nutrient_amount(measure, value, unit)
    except ValueError:
        noun = noun or MEASURE_BY_KEY[measure].noun
        draft.review_notes.append(f"The published {noun} “{text(value)[:40]}” was left out.")
        return None


_UNIT = r"(?:k?cal(?:orie)?s?|kj|kilojoules?|(?:m|mc|[µμu])?g|(?:milli|micro)?grams?|iu)\b|%"
_FIGURE = r"(?:\d+ \d/\d|\d/\d|\.?\d(?:[.,]?\d| (?=\d{3}\b))*+) ?[¼-¾]?"
_LABEL = r"[^\W\d](?:(?<=\b[bdk])-?\d{1,2}\b|[^\d:]){0,40}?"
_LABEL_FIRST = re.compile(
    rf"({_LABEL}):? ?(?:[<~≈] ?)?(?<!\b[bdk])(?<!\bb-)(?<!\d)((?:{_FIGURE}(?:{_UNIT})?[ /()]*)+)",
    re.IGNORECASE,
)
_FIGURE_FIRST = re.compile(
    rf"({_FIGURE}(?:(?:{_UNIT})(?= ?[a-z]))?) ?(?:of )?({_LABEL})(?= ?(?:[(),.]|(?<![bdk\d-])\d|$))",
    re.IGNORECASE,
)
_BASIS = re.compile(r"(?i)^\W*(?:(?:nutrition|amount|per|each|one|1) [^:]{0,40}|nutrition):|\bof which\b")


def labelled_figures(content: str) -> dict[str, str]:
    """As on a label ("Total Fat 12g 15%") or in a newspaper ("12 g fat (3 g saturated fat)")."""
    fields = {}
    if re.search(r"(?im)^[^\d\n]*\bper 100 ?(?:g|ml)", content[:200]):
        fields["servingsize"] = "100 g"
    lines = re.sub(
        r":\n(?=\d[^ \n]* ?\w{0,4}$)", ": ", "\n".join(paragraphs(content[:5000])), flags=re.MULTILINE
    )
    for part in re.split(r"[\n;|•·]|, ", lines):
        part = _BASIS.sub("", part)
        if re.match(r"\W*\d", part):
            pairs = [(label, figure) for figure, label in _FIGURE_FIRST.findall(part)]
        else:
            pairs = _LABEL_FIRST.findall(part)
        for label, figure in pairs:
            fields.setdefault(label.strip(), figure.strip(" /("))
    return fields
