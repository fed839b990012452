"""The facts at the top of a Markdown, Cooklang or text recipe."""

import re
from typing import Any

import yaml

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.left_out import name_extras
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import first, keyed, text
from mealplanner.recipes.formats.yields import set_yield

_BLOCK = re.compile(r"\s*+---+[ \t]*\n(.{0,20000}?)^---+[ \t]*$", re.DOTALL | re.MULTILINE)
_PHOTO_TYPES = ("jpg", "jpeg", "png", "webp")


def split_front_matter(content: str) -> tuple[dict[str, Any], str]:
    block = _BLOCK.match(content)
    if not block:
        return {}, content
    try:
        facts = yaml.load(block[1], yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        facts = None
    if not isinstance(facts, dict):  # such as a title with a bare colon
        pairs = (line.partition(":") for line in block[1].splitlines())
        facts = {key: re.sub(r"""^["']|["']$|[\[\]]""", "", value.strip()) for key, _, value in pairs}
    return keyed(facts), content[block.end() :]


def draft_with_facts(
    facts: dict[str, Any], lines: list[str], steps: list[str], file: RecipeFile
) -> RecipeDraft:
    source, time = facts.get("source"), keyed(facts.get("time"))
    image = first(facts, "image", "images", "picture", "photo")
    draft = RecipeDraft(
        title=text(first(facts, "title", "name")) or text(file.stem.replace("_", " ")),
        lines=lines,
        steps=steps,
        description=values.prose(first(facts, "description", "introduction"), facts.get("notes")),
        categories=values.words(first(facts, "course", "category", "categories")),
        cuisine=text(facts.get("cuisine")),
        tags=values.words(first(facts, "tags", "keywords")),
        minutes=values.total_minutes(
            first(facts, "totaltime", "time", "timerequired", "duration", "readyin"),
            (
                first(facts, "preptime", "preparationtime", "timeprep", "prep") or time.get("prep"),
                first(facts, "cooktime", "cookingtime", "baketime", "timecook", "cook") or time.get("cook"),
            ),
        ),
        source_url=values.link([source, facts.get("sourceurl"), facts.get("url")]),
        credit=text(first(facts, "author", "sourceauthor", "sourcename"))
        or ("" if values.link(text(source)) else text(source)),
        photo=file.photo(text(image), *(f"{file.stem}.{kind}" for kind in _PHOTO_TYPES)),
        photo_url=values.link(image),
    )
    if text(image) and not (draft.photo or draft.photo_url):
        file.name_missing_photo()
    set_yield(draft, first(facts, "servings", "serves", "serving", "portions", "yield", "yields", "makes"))
    set_nutrition(draft, facts.get("nutrition") or facts)
    name_extras(file, facts)
    return draft
