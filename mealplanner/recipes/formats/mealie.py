"""Mealie: a JSON file per recipe, old or current, or the tables of a backup's database.json."""

import uuid
from collections import defaultdict
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import as_list, first, keyed, objects, positive_number, text
from mealplanner.recipes.formats.yields import set_yield


def wrote(fields: dict[str, Any]) -> bool:
    return "slug" in fields and "recipeingredient" in fields


def draft_from(node: dict[str, Any], file: RecipeFile) -> RecipeDraft:
    fields = keyed(node)
    free_text = bool(keyed(fields.get("settings")).get("disableamount"))
    notes = [
        f"{text(note.get('title'))}: {text(note.get('text'))}".strip(": ")
        for note in objects(fields.get("notes"))
    ]
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=[
            line for item in as_list(fields["recipeingredient"]) for line in _lines(item, free_text) if line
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
    servings, quantity = (
        positive_number(fields.get(key)) for key in ("recipeservings", "recipeyieldquantity")
    )
    made = f"{text(quantity)} {text(fields.get('recipeyield'))}".strip()
    set_yield(draft, f"{servings:g} servings" if servings else made)
    set_nutrition(draft, fields.get("nutrition"))
    return draft


def _lines(item: Any, free_text: bool) -> list[str]:
    if not isinstance(item, dict):
        return [text(item)]
    fields = keyed(item)
    food = first(fields, "food", "referencedrecipe")
    amount = fields.get("quantity")
    # Unparsed lines keep their whole text in the note, beside a meaningless quantity of 1.
    if not (food or fields.get("unit")) and (
        free_text or fields.get("disableamount") or positive_number(amount) == 1
    ):
        amount = None
    line = values.ingredient_line(amount, fields.get("unit"), food, fields.get("note"))
    return [*values.heading(fields.get("title")), line or text(first(fields, "originaltext", "display"))]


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

    foods, units, titles = names("ingredient_foods"), names("ingredient_units"), names("recipes")
    categories, tags = names("categories"), names("tags")
    lines, steps, notes = (
        by_recipe("recipes_ingredients"),
        by_recipe("recipe_instructions"),
        by_recipe("notes"),
    )
    nutrition = by_recipe("recipe_nutrition")
    in_category, tagged = by_recipe("recipes_to_categories"), by_recipe("recipes_to_tags")
    recipes = []
    for recipe in objects(tables["recipes"]):
        key = text(recipe.get("id"))
        for line in lines[key]:
            line["food"] = foods.get(text(line.get("foodid"))) or titles.get(
                text(line.get("referencedrecipeid"))
            )
            line["unit"] = units.get(text(line.get("unitid")))
        joined = {
            "slug": recipe.get("slug"),
            "recipeingredient": lines[key],
            "recipeinstructions": steps[key],
            "notes": notes[key],
            "nutrition": nutrition[key],
            "categories": [categories.get(text(row.get("categoryid"))) for row in in_category[key]],
            "tags": [tags.get(text(row.get("tagid"))) for row in tagged[key]],
        }
        recipes.append(recipe | joined)
    return recipes
