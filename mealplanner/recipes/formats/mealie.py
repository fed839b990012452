"""Mealie: a JSON file per recipe, old or current, or the tables of a backup's database.json."""

import re
import uuid
from collections import defaultdict
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.left_out import SECTION_NAMES
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.references import Links, Names
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import as_list, first, keyed, objects, positive_number, text
from mealplanner.recipes.formats.yields import set_yield

# Before Mealie could refer to a recipe, people put a Markdown link to its page in the line.
_PAGE_LINK = re.compile(
    r"\[([^\[\]]{1,300})\]\((?:(?:https?://[^\s()/]{1,200})?/g/[\w-]+/r|/recipe)/([\w-]{1,300})/?\)"
)


def wrote(fields: dict[str, Any]) -> bool:
    return "slug" in fields and "recipeingredient" in fields


def draft_from(node: dict[str, Any], file: RecipeFile, links: Links | None = None) -> RecipeDraft:
    fields, links = keyed(node), links or Links()
    links.own = _names(fields)
    free_text = bool(keyed(fields.get("settings")).get("disableamount"))
    notes = [
        f"{text(note.get('title'))}: {text(note.get('text'))}".strip(": ")
        for note in objects(fields.get("notes"))
    ]
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=[
            line
            for item in as_list(fields["recipeingredient"])
            for line in _lines(item, free_text, links)
            if line
        ],
        steps=[
            step
            for item in as_list(fields.get("recipeinstructions"))
            for step in values.steps_in(keyed(item).get("text", item))
        ],
        description=values.prose(fields.get("description"), notes),
        categories=values.words(first(fields, "recipecategory", "categories")),
        cuisine=text(fields.get("recipecuisine")),
        tags=values.words(fields.get("tags")),
        minutes=values.total_minutes(
            fields.get("totaltime"), (fields.get("preptime"), first(fields, "performtime", "cooktime"))
        ),
        source_url=values.link(fields.get("orgurl")),
        external_id=text(fields.get("slug")),
        photo=file.photo("images/original.webp", "original.webp", _backup_photo(text(fields.get("id")))),
    )
    if any(first(step, "title", "summary") for step in objects(fields.get("recipeinstructions"))):
        file.leave_out(SECTION_NAMES)
    servings, quantity = (
        positive_number(fields.get(key)) for key in ("recipeservings", "recipeyieldquantity")
    )
    made = f"{text(quantity)} {text(fields.get('recipeyield'))}".strip()
    set_yield(draft, f"{servings:g} servings" if servings else made)
    set_nutrition(draft, fields.get("nutrition"))
    return draft


def _names(recipe: dict[str, Any]) -> Names:
    """A slug holds only within a group. Early releases have numbers for ids, and backups drop the hyphens."""
    key = text(recipe.get("id")).replace("-", "").lower()
    return Names(
        f"mealie:{key}" if key and not (key.isdecimal() and len(key) < 32) else "", text(recipe.get("slug"))
    )


def _link(fields: dict[str, Any], links: Links) -> str:
    given = first(fields, "referencedrecipe", "referencedrecipeid")
    if not given:
        return ""
    inner = keyed(given) or {"id": given}
    if inner.get("recipeingredient"):
        links.written_out.append(given)
    return links.to(text(first(inner, "name", "slug")), _names(inner))


def _with_page_links(line: str, links: Links) -> str:
    return _PAGE_LINK.sub(lambda found: links.to(found[1], Names(local_id=found[2])), line)


def _lines(item: Any, free_text: bool, links: Links) -> list[str]:
    if not isinstance(item, dict):
        return [_with_page_links(text(item), links)]
    fields = keyed(item)
    food = _link(fields, links) or fields.get("food")
    amount = fields.get("quantity")
    # Unparsed lines keep their whole text in the note, beside a meaningless quantity of 1.
    if not (food or fields.get("unit")) and (
        free_text or fields.get("disableamount") or positive_number(amount) == 1
    ):
        amount = None
    line = values.ingredient_line(amount, fields.get("unit"), food, fields.get("note"))
    line = line or text(first(fields, "originaltext", "display"))
    return [*values.heading(fields.get("title")), _with_page_links(line, links)]


def _backup_photo(recipe_id: str) -> str:
    try:
        return f"data/recipes/{uuid.UUID(recipe_id)}/images/original.webp"
    except ValueError:
        return ""


def is_backup(value: Any) -> bool:
    return isinstance(value, dict) and "recipes" in value and "recipes_ingredients" in value


def recipes_in_backup(tables: dict[str, Any]) -> list[dict[str, Any]]:
    """The tables joined into the layout of a single recipe's file."""

    def names(table: str) -> dict[str, Any]:
        return {text(row.get("id")): row.get("name") for row in objects(tables.get(table))}

    def by_recipe(table: str) -> dict[str, list[dict[str, Any]]]:
        grouped = defaultdict(list)
        for row in sorted(
            objects(tables.get(table)), key=lambda row: positive_number(row.get("position")) or 0
        ):
            grouped[text(row.get("recipeid"))].append(row)
        return grouped

    foods, units = names("ingredient_foods"), names("ingredient_units")
    rows = objects(tables["recipes"])
    heads = {_names(row).address: {key: row.get(key) for key in ("id", "slug", "name")} for row in rows}
    categories, tags = names("categories"), names("tags")
    lines, steps, notes = (
        by_recipe("recipes_ingredients"),
        by_recipe("recipe_instructions"),
        by_recipe("notes"),
    )
    nutrition, comments = by_recipe("recipe_nutrition"), by_recipe("recipe_comments")
    in_category, tagged = by_recipe("recipes_to_categories"), by_recipe("recipes_to_tags")
    recipes = []
    for recipe in rows:
        key = text(recipe.get("id"))
        for line in lines[key]:
            line["food"] = foods.get(text(line.get("foodid")))
            if address := _names({"id": line.get("referencedrecipeid")}).address:
                line["referencedrecipe"] = heads.get(address)
            line["unit"] = units.get(text(line.get("unitid")))
        joined = {
            "slug": recipe.get("slug"),
            "recipeingredient": lines[key],
            "recipeinstructions": steps[key],
            "notes": notes[key],
            "comments": comments[key],
            "nutrition": nutrition[key],
            "categories": [categories.get(text(row.get("categoryid"))) for row in in_category[key]],
            "tags": [tags.get(text(row.get("tagid"))) for row in tagged[key]],
        }
        recipes.append(recipe | joined)
    return recipes
