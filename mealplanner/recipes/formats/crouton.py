"""Crouton: a .crumb file of JSON for each recipe, with its photos inside."""

import re
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.references import Links, Names
from mealplanner.recipes.formats.results import RecipeFile, photo_from_base64
from mealplanner.recipes.formats.values import first, keyed, objects, positive_number, text
from mealplanner.recipes.formats.yields import set_yield

# The others, such as CUP and PINCH, are words already.
_UNITS = {
    "item": "", "recipe": "", "teaspoon": "tsp", "tablespoon": "tbsp", "mills": "ml", "centiliter": "cl",
    "deciliter": "dl", "litres": "l", "grams": "g", "kgs": "kg", "pound": "lb", "ounce": "oz",
}  # fmt: skip


def wrote(fields: dict[str, Any]) -> bool:
    return ("uuid" in fields and not fields.keys().isdisjoint(("defaultscale", "cookingduration"))) or any(
        isinstance(item.get("ingredient"), dict)
        and ("quantitytype" in keyed(item.get("quantity")) or item.keys() <= {"ingredient", "order", "uuid"})
        for item in objects(fields.get("ingredients"))
    )


def draft_from(node: dict[str, Any], file: RecipeFile, links: Links | None = None) -> RecipeDraft:
    fields, links = keyed(node), links or Links()
    if key := text(fields.get("uuid")):
        links.own = Names(f"crouton:{key.lower()}")
    source = text(fields.get("weblink"))
    address = values.link(re.findall(r"(?:https?://|www\.)\S+", source))
    photos = values.as_list(fields.get("images"))
    if len(photos) > 1:
        file.leave_out("further photos")
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=[line for item in _in_order(fields.get("ingredients")) for line in _lines(item, links)],
        steps=values.sectioned_steps(
            (step.get("step"), bool(step.get("issection"))) for step in _in_order(fields.get("steps"))
        ),
        description=values.prose(fields.get("notes")),
        tags=values.words(fields.get("tags")),
        minutes=values.total_minutes(None, (fields.get("duration"), fields.get("cookingduration"))),
        source_url=address,
        credit=text(fields.get("sourcename")) or ("" if address else source),
        photo=next(filter(None, map(photo_from_base64, photos)), None),
    )
    set_yield(draft, fields.get("serves") or None)
    set_nutrition(draft, first(fields, "neutritionalinfo", "nutritionalinfo"))  # the first is Crouton's own
    return draft


def _in_order(items: Any) -> list[dict[str, Any]]:
    return sorted(objects(items), key=lambda item: positive_number(item.get("order")) or 0)


def _lines(item: dict[str, Any], links: Links) -> list[str]:
    name, quantity = text(item.get("ingredient")), keyed(item.get("quantity"))
    kind = text(quantity.get("quantitytype")).lower()
    if not name:
        return []
    if kind == "section":
        return values.part_heading(name)
    amount = quantity.get("amount")
    low, high = positive_number(amount), positive_number(quantity.get("secondaryamount"))
    if low and high and high > low:
        amount = f"{round(low, 2):g}-{round(high, 2):g}"
    food = links.to(name) if kind == "recipe" else name
    return [values.ingredient_line(amount, _UNITS.get(kind, kind.replace("_", " ")), food, None)]
