"""An ingredient that JSON gives in parts, such as schema.org's PropertyValue and HowToSupply, as a line."""

import re
from typing import Any

from mealplanner.recipes.formats.line_kinds import has_measure
from mealplanner.recipes.formats.values import first, keyed, text

# UN/CEFACT's common codes, which schema.org asks for.
_UNITS = {
    "MGM": "mg", "GRM": "g", "KGM": "kg", "ONZ": "oz", "LBR": "lb", "MLT": "ml", "CLT": "cl", "DLT": "dl",
    "LTR": "l", "G21": "cup", "G24": "tbsp", "G25": "tsp", "OZA": "fl oz", "OZI": "fl oz", "PT": "pint",
    "PTL": "pint", "PTI": "x 568 ml", "QT": "quart", "QTL": "quart", "GLL": "gallon", "DZN": "dozen",
    "C62": "", "H87": "", "EA": "", "NAR": "",
}  # fmt: skip
_AMOUNT_KEYS = ("requiredquantity", "value", "amount", "quantity", "qty", "amountofthisgood")
_UNIT_KEYS = ("unittext", "unit", "units", "measure")


def line_of(fields: dict[str, Any]) -> str:
    food = text(first(fields, "name", "food", "ingredient", "typeofgood"))
    if whole := text(fields.get("text")):
        return whole
    given = first(fields, *_AMOUNT_KEYS)
    quantity = fields | dict.fromkeys(_AMOUNT_KEYS) | keyed(given) if isinstance(given, dict) else fields
    amount = text(first(quantity, *_AMOUNT_KEYS)) or "-".join(
        filter(None, (text(quantity.get(end)) for end in ("minvalue", "maxvalue")))
    )
    unit = text(first(quantity, *_UNIT_KEYS)) or _unit(text(quantity.get("unitcode")))
    remark = text(first(fields, "note", "notes", "preparation", "comment"))
    line = " ".join(filter(None, (amount, unit, food)))
    return ", ".join(filter(None, (line, remark)))


def _unit(code: str) -> str:
    """Some sites write the unit itself. With a code that is not known, 90 g would pass for 90 pieces."""
    code = re.split("[/:#]", code)[-1]
    if code.upper() in _UNITS:
        return _UNITS[code.upper()]
    if re.fullmatch("[A-Z0-9]{2,3}", code) and not has_measure(f"1 {code}"):
        raise ValueError(f"an ingredient has the unit code {code}, which is not known; give it a unitText.")
    return code
