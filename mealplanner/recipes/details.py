"""What the API's own recipe routes add to `representation.recipe_json`."""

import hashlib
import json
from typing import Any

from rest_framework import serializers

from mealplanner.foods.packaged.personal import may_use
from mealplanner.measures import ALLERGENS, allergens_in
from mealplanner.recipes.exclusions import product_name
from mealplanner.recipes.forms import editable_state
from mealplanner.recipes.link_display import AMBIGUOUS, shown_links
from mealplanner.recipes.models import LinkProblem, Recipe
from mealplanner.recipes.representation import RecipeSchema, recipe_json


def listed_json(recipe: Recipe) -> dict[str, Any]:
    return recipe_json(recipe) | {
        "contains": allergens_in(recipe.contained_mask),
        "some_brands_contain": [
            {"product": product, "name": product_name(product), "allergens": allergens}
            for product, allergens in recipe.findings.products.items()
        ],
    }


def detail_json(recipe: Recipe, user_id: int) -> dict[str, Any]:
    return listed_json(recipe) | {
        "description": recipe.description,
        "steps": recipe.steps,
        "meals": recipe.meals,
        "review": recipe.to_review,
        "private": recipe.is_private,
        "source_url": recipe.source_url,
        "credit": recipe.credit,
        "keeping_sources": recipe.keeping_sources,
        "version": version_of(recipe),
        "readings": [
            _reading_json(line, reading, recipe.corrections.get(line), user_id)
            for line, reading in zip(recipe.lines, recipe.readings, strict=False)
        ],
        "parts": [
            {"title": link.written, "recipe": link.part and link.part.pk, "problem": link.problem or None}
            for link in shown_links(recipe, user_id).values()
        ],
        "mentions": [
            {"brand_allergens": [], **each, "not_in_dish": each["name"] in recipe.not_in_dish}
            for each in recipe.mentions
        ],
    }


def version_of(recipe: Recipe) -> str:
    """Changes when a person changes the recipe, but not when it is only read again."""
    return hashlib.sha256(json.dumps(editable_state(recipe), sort_keys=True).encode()).hexdigest()[:16]


def _reading_json(
    line: str, reading: dict[str, Any], fix: dict[str, Any] | None, user_id: int
) -> dict[str, Any]:
    key = (fix or {}).get("food_key")
    return {
        "text": line,
        **{name: reading[name] for name in ("food", "grams", "allergens", "doubt")},
        "further": [{"food": item["food"], "grams": item["grams"]} for item in reading.get("further", ())],
        "correction": fix
        and {
            "food": key if key and may_use(user_id, key) else None,
            "grams": fix.get("grams"),
            "ignored": fix.get("ignored", False),
        },
    }


def _allergens(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField(ALLERGENS), **options)


class BrandSchema(serializers.Serializer[Any]):
    product = serializers.CharField()
    name = serializers.CharField()
    allergens = _allergens()


class ListedRecipeSchema(RecipeSchema):
    contains = _allergens(
        help_text="Those that no brand is free of. With null `allergens` there may be more."
    )
    some_brands_contain = BrandSchema(many=True)


class ReadingSchema(serializers.Serializer[Any]):
    text = serializers.CharField()
    food = serializers.CharField(allow_null=True)
    grams = serializers.FloatField(allow_null=True)
    allergens = _allergens(allow_null=True)
    doubt = serializers.CharField(allow_blank=True)
    further = serializers.ListField(
        child=serializers.DictField(), help_text="The `food` and `grams` of each other item on the line."
    )
    correction = serializers.DictField(allow_null=True, help_text="`food`, `grams` and `ignored`.")


class PartSchema(serializers.Serializer[Any]):
    title = serializers.CharField(help_text="As the link writes it.")
    recipe = serializers.IntegerField(allow_null=True, help_text="Null unless you can read it.")
    problem = serializers.ChoiceField([*LinkProblem.values, AMBIGUOUS], allow_null=True)


class MentionSchema(serializers.Serializer[Any]):
    name = serializers.CharField()
    step = serializers.IntegerField(
        allow_null=True, help_text="From 1; 0 is the title, null the description."
    )
    allergens = _allergens()
    brand_allergens = _allergens(help_text="What only some brands of it hold.")
    not_in_dish = serializers.BooleanField()


class RecipeDetailSchema(ListedRecipeSchema):
    description = serializers.CharField(allow_blank=True)
    steps = serializers.ListField(child=serializers.CharField())
    meals = serializers.ListField(child=serializers.CharField(), help_text="Those it is suggested for.")
    review = serializers.ListField(child=serializers.CharField(), help_text="What is in doubt about it.")
    private = serializers.BooleanField()
    source_url = serializers.CharField(allow_blank=True)
    credit = serializers.CharField(allow_blank=True)
    keeping_sources = serializers.DictField(
        child=serializers.ChoiceField(["estimate", "model", "owner"]),
        help_text="Who says so, for `keeps_days` and `freezes`.",
    )
    version = serializers.CharField(help_text="To send as `if_version`.")
    readings = ReadingSchema(many=True)
    parts = PartSchema(many=True)
    mentions = MentionSchema(many=True, help_text="Foods that its other text names, and no line lists.")
