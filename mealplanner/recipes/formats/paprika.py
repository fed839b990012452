"""Paprika: a zip of gzipped JSON files, each with its photo inside."""

from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import set_nutrition
from mealplanner.recipes.formats.references import Links
from mealplanner.recipes.formats.results import RecipeFile, photo_from_base64
from mealplanner.recipes.formats.values import keyed, text
from mealplanner.recipes.formats.yields import set_yield


def wrote(fields: dict[str, Any]) -> bool:
    return "uid" in fields and isinstance(fields.get("ingredients"), str)


def draft_from(node: dict[str, Any], file: RecipeFile, links: Links | None = None) -> RecipeDraft:
    """Paprika writes a link as this project does, and names only the title."""
    fields = keyed(node)
    draft = RecipeDraft(
        title=text(fields.get("name")),
        lines=values.paragraphs(fields["ingredients"]),
        steps=values.steps_in(fields.get("directions")),
        description=values.prose(fields.get("description"), fields.get("notes")),
        categories=values.words(fields.get("categories")),
        minutes=values.total_minutes(
            fields.get("totaltime"), (fields.get("preptime"), fields.get("cooktime"))
        ),
        source_url=values.link(fields.get("sourceurl")),
        credit=text(fields.get("source")),
        external_id=text(fields.get("uid")),
        photo=photo_from_base64(fields.get("photodata")),
        photo_url=values.link(fields.get("imageurl")),
    )
    set_yield(draft, fields.get("servings"))
    set_nutrition(draft, fields.get("nutritionalinfo"))
    return draft
