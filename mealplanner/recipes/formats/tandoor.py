"""Tandoor's default export: a zip of zips, each with a recipe.json and an image."""

import re
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import keyed, objects, text
from mealplanner.recipes.formats.yields import set_yield

_PHOTOS = [f"image.{extension}" for extension in ("jpeg", "jpg", "png", "webp", "gif")]
_COURSE_KEYWORD = re.compile(r"course: *(.+)", re.IGNORECASE)


def wrote(fields: dict[str, Any]) -> bool:
    return "ingredients" not in fields and any("ingredients" in step for step in objects(fields.get("steps")))


def draft_from(node: dict[str, Any], file: RecipeFile) -> RecipeDraft:
    fields = keyed(node)
    steps = objects(fields.get("steps"))
    keywords = [keyword for item in values.as_list(fields.get("keywords")) if (keyword := text(item))]
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=[line for step in steps for item in objects(step.get("ingredients")) if (line := _line(item))],
        steps=[line.lstrip("# ") for step in steps for line in values.steps_in(step.get("instruction"))],
        description=values.prose(fields.get("description")),
        categories=[match[1] for keyword in keywords if (match := _COURSE_KEYWORD.match(keyword))],
        tags=keywords,
        minutes=values.total_minutes(None, (fields.get("workingtime"), fields.get("waitingtime"))),
        source_url=values.link(fields.get("sourceurl")),
        photo=file.photo(*_PHOTOS),
    )
    count, unit = text(fields.get("servings")), text(fields.get("servingstext"))
    set_yield(draft, [count, unit if re.search(r"\d", unit) else f"{count} {unit}"])
    if count == "1" and not unit:
        draft.review_notes.append("Tandoor writes 1 serving where none was entered; check the servings.")
    set_nutrition(draft, fields.get("nutrition"))
    return draft


def _line(item: dict[str, Any]) -> str:
    if item.get("isheader"):
        return "".join(values.heading(item.get("note") or item.get("food")))
    amount = None if item.get("noamount") else item.get("amount")
    return values.ingredient_line(amount, item.get("unit"), item.get("food"), item.get("note"))
