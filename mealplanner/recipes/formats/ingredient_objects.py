"""An ingredient that JSON gives in parts, such as schema.org's PropertyValue and HowToSupply, as a line."""

from typing import Any

from mealplanner.recipes.formats.values import first, keyed, text

# UN/CEFACT's common codes, which schema.org asks for.
_UNITS = {
    "MGM": "mg", "GRM": "g", "KGM": "kg", "ONZ": "oz", "LBR": "lb", "MLT": "ml", "CLT": "cl", "DLT": "dl",
    "LTR": "l", "G21": "cup", "G24": "tbsp", "G25": "tsp", "OZA": "fl oz", "OZI": "fl oz", "PT": "pint",
    "PTL": "pint", "PTI": "imperial pint", "QT": "quart", "QTL": "quart", "GLL": "gallon", "DZN": "dozen",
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
    code = text(quantity.get("unitcode"))
    unit = text(first(quantity, *_UNIT_KEYS)) or _UNITS.get(code.upper(), code)
    remark = text(first(fields, "note", "notes", "preparation", "comment"))
    if food and unit and unit == code and not code.islower():  # its number must not pass for a count
        return ", ".join(filter(None, (food, remark, f"amount {amount} in the unknown unit {code}")))
    line = " ".join(filter(None, (amount, unit, food)))
    return ", ".join(filter(None, (line, remark)))
