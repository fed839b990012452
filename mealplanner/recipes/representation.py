"""A recipe as the API shows it."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import ALLERGENS, MEASURES
from mealplanner.recipes.costing import CostDetailsSchema, cost_json
from mealplanner.recipes.courses import COURSES
from mealplanner.recipes.models import Recipe
from mealplanner.web.compiled import compiled

# All that a card or `recipe_json` reads; lists load no more than this.
SUMMARY_FIELDS = [
    "id",
    "title",
    "servings",
    "nutrition",
    "allergen_mask",
    "allergens_known",
    "contained_mask",
    "brand_allergens",
    "lines",
    "course",
    "cuisine",
    "minutes",
    "main_ingredient",
    "line_count",
    "step_count",
    "photo",
    "drawing",
    "is_private",
    "owner_id",
    "listed",
    "keeps_days",
    "freezes",
    "batch_servings",
    "groceries",
]


def summaries(ids: Collection[int]) -> dict[int, Recipe]:
    """These recipes with `SUMMARY_FIELDS` loaded, whoever owns them."""
    return {recipe.pk: recipe for recipe in _summaries(ids)} if ids else {}


@compiled
def _summaries(ids: Collection[int]) -> QuerySet[Recipe]:
    return Recipe.objects.filter(pk__in=ids).only(*SUMMARY_FIELDS)


def nutrition_json(stored: Mapping[str, float | None]) -> dict[str, Any]:
    """Figures stored before a measure existed lack it, and it is unknown."""
    figures = {measure: stored.get(measure) for measure in MEASURES}
    ranges = {} if stored.keys() <= figures.keys() else Nutrition.of(stored).ranges_as_dict(None)
    return {"nutrition": figures, "nutrition_ranges": ranges}


def recipe_json(recipe: Recipe) -> dict[str, Any]:
    """A plain function, because a serializer would take longer than ranking the whole catalogue."""
    return {
        "id": recipe.pk,
        "title": recipe.title,
        "servings": recipe.servings,
        **nutrition_json(recipe.nutrition),
        "allergens": recipe.allergens,
        "ingredients": recipe.lines,
        "course": recipe.course,
        "cuisine": recipe.cuisine,
        "minutes": recipe.minutes,
        "keeps_days": recipe.keeps_days,
        "freezes": recipe.freezes,
        "batch_servings": recipe.batch_servings,
        **cost_json(recipe),
    }


class NutritionField(serializers.DictField):
    child = serializers.FloatField(allow_null=True)


class NutritionRangeSchema(serializers.Serializer[Any]):
    at_least = serializers.FloatField()
    at_most = serializers.FloatField(allow_null=True)


class RangesField(serializers.DictField):
    child = NutritionRangeSchema()

    def __init__(self, **options: Any) -> None:
        about = "By measure, what is known of the amounts that are not exact. A figure is the low end."
        super().__init__(**{"help_text": about, **options})


class RecipeSchema(serializers.Serializer[Any]):
    """What `recipe_json` gives."""

    id = serializers.IntegerField(allow_null=True)
    title = serializers.CharField()
    servings = serializers.FloatField(allow_null=True)
    nutrition = NutritionField(help_text="Per serving; null where unknown.")
    nutrition_ranges = RangesField()
    allergens = serializers.ListField(
        child=serializers.ChoiceField(ALLERGENS), allow_null=True, help_text="Null where unknown."
    )
    ingredients = serializers.ListField(child=serializers.CharField())
    course = serializers.ChoiceField(COURSES)
    cuisine = serializers.CharField(allow_blank=True)
    minutes = serializers.IntegerField(allow_null=True)
    keeps_days = serializers.IntegerField(
        help_text="Days after the day of cooking; 0 is to be eaten at once."
    )
    freezes = serializers.BooleanField()
    batch_servings = serializers.FloatField(help_text="It is made in multiples of this; 0 for any amount.")
    cost = serializers.FloatField(allow_null=True, help_text="Of one serving, as far as it is known.")
    cost_details = CostDetailsSchema(allow_null=True)
