"""Tandoor: the default export, a zip of zips each with a recipe.json and an image, or its API's JSON."""

import re
from typing import Any

from mealplanner.foods.reading.links import link_key
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.references import NOWHERE, Links, Names
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import keyed, objects, text
from mealplanner.recipes.formats.yields import set_yield

_PHOTOS = [f"image.{extension}" for extension in ("jpeg", "jpg", "png", "webp", "gif")]
_COURSE_KEYWORD = re.compile(r"course: *(.+)", re.IGNORECASE)
_TEMPLATE = re.compile(r"\{\{([^{}]{0,300})\}\}|\{#[^{}]{0,1000}#\}|\{%[^{}]{0,300}%\}")
_INGREDIENT = re.compile(r"ingredients\[(\d{1,4})\](?:\.(\w+))?")
_SCALED = re.compile(r"scale\( *([\d.]+) *\)")


def wrote(fields: dict[str, Any]) -> bool:
    return "ingredients" not in fields and any("ingredients" in step for step in objects(fields.get("steps")))


def draft_from(node: dict[str, Any], file: RecipeFile, links: Links | None = None) -> RecipeDraft:
    fields, links = keyed(node), links or Links()
    links.own = _names(fields)
    keywords = [keyword for item in values.as_list(fields.get("keywords")) if (keyword := text(item))]
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=[],
        description=values.prose(fields.get("description")),
        categories=[match[1] for keyword in keywords if (match := _COURSE_KEYWORD.match(keyword))],
        tags=keywords,
        minutes=values.total_minutes(None, (fields.get("workingtime"), fields.get("waitingtime"))),
        source_url=values.link(fields.get("sourceurl")),
        photo=file.photo(*_PHOTOS),
    )
    steps = objects(fields.get("steps"))
    for number, step in enumerate(steps, 1):
        items = objects(step.get("ingredients"))
        if link := _linked_recipe(step, links) or (len(steps) > 1 and _left_out_recipe(step, number, links)):
            draft.lines.append(link)
            draft.steps.append(f"Make {link}.")
        draft.lines += [line for item in items if (line := _line(item, links))]
        instruction = _filled_in(step.get("instruction"), items, links)
        method = [line.lstrip("# ") for line in values.steps_in(instruction)]
        if name := _name_of(step, link or ""):
            method[:1] = [f"{name}: {method[0]}" if method else name]
        draft.steps += method
    count, unit = text(fields.get("servings")), text(fields.get("servingstext"))
    set_yield(draft, [count, unit if re.search(r"\d", unit) else f"{count} {unit}"])
    if count == "1" and not unit:
        draft.review_notes.append("Tandoor writes 1 serving where none was entered; check the servings.")
    set_nutrition(draft, fields.get("nutrition"))
    return draft


def _name_of(step: dict[str, Any], link: str) -> str:
    """Nothing for one that only counts the steps, or that is the title of its link."""
    name = " ".join(values.steps_in(step.get("name"))).rstrip(": ")
    return "" if name.isdecimal() or name.casefold() in link.casefold() else name


def _names(recipe: dict[str, Any]) -> Names:
    """Every Tandoor counts its recipes from 1, so only with the title is a number an address."""
    number, title = text(recipe.get("id")), link_key(text(recipe.get("name")))
    return Names(f"tandoor:{number}:{title}" if number and title else "", number and f"tandoor {number}")


def _linked_recipe(step: dict[str, Any], links: Links) -> str:
    given = step.get("steprecipedata") or step.get("steprecipe")
    if not given:
        return ""
    inner = keyed(given) or {"id": given}
    if wrote(inner):
        links.written_out.append(given)
    return links.to(text(inner.get("name")) or text(step.get("name")), _names(inner))


def _left_out_recipe(step: dict[str, Any], number: int, links: Links) -> str:
    """The default export drops a step's link, and leaves a step with nothing in it."""
    kind = text(step.get("type"))
    is_empty = not (text(step.get("instruction")) or step.get("ingredients"))
    if "steprecipe" in step or not (kind == "RECIPE" if kind else is_empty):
        return ""
    name = text(step.get("name"))
    return links.to(name) if name else links.to(f"Recipe of step {number}", Names(NOWHERE))


def _line(item: dict[str, Any], links: Links) -> str:
    if item.get("isheader"):
        return "".join(values.heading(item.get("note") or item.get("food")))
    return values.ingredient_line(_amount(item), item.get("unit"), _food(item, links), item.get("note"))


def _amount(item: dict[str, Any]) -> Any:
    return None if item.get("noamount") else item.get("amount")


def _food(item: dict[str, Any], links: Links) -> str:
    name, recipe = text(item.get("food")), keyed(item.get("food")).get("recipe")
    if not recipe:
        return name
    inner = keyed(recipe) or {"id": recipe}
    return links.to(text(inner.get("name")) or name, _names(inner))


def _filled_in(instruction: Any, items: list[dict[str, Any]], links: Links) -> Any:
    """A step is a Jinja template over its own ingredients. It is never run."""

    def value(template: re.Match[str]) -> str:
        expression = (template[1] or "").strip()
        if scaled := _SCALED.fullmatch(expression):
            return scaled[1]
        found = _INGREDIENT.match(expression)
        if not found or int(found[1]) >= len(items):
            return expression
        item = items[int(found[1])]
        number = values.positive_number(_amount(item))
        amount = f"{round(number, 3):.10g}" if number else ""
        parts = {"amount": amount, "unit": text(item.get("unit")), "food": _food(item, links)}
        whole = " ".join(parts.values())
        return (parts | {"numeric_amount": amount, "note": text(item.get("note"))}).get(found[2], whole)

    return _TEMPLATE.sub(value, instruction) if isinstance(instruction, str) else instruction
