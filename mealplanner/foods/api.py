from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from mealplanner.accounts.requests import user_of
from mealplanner.foods.current import current_table
from mealplanner.foods.measures import allergen_mask, allergens_in
from mealplanner.foods.personal import is_personal, personal_foods
from mealplanner.foods.table import Food


class FoodSearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(
        max_length=200, help_text="Each word must start a word of the food's name."
    )
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)


class FoodPortionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="label")
    grams = serializers.FloatField()


class FoodSerializer(serializers.Serializer[Food]):
    key = serializers.CharField(help_text="What to send as `food` when planning a single food.")
    name = serializers.CharField()
    per_100g = serializers.SerializerMethodField()
    allergens = serializers.SerializerMethodField(help_text="null where unknown")
    brand_allergens = serializers.SerializerMethodField(
        help_text="Those of `allergens` that only some brands hold."
    )
    personal = serializers.SerializerMethodField(help_text="One of your own, from `packaged-foods/`.")
    group = serializers.CharField(allow_null=True)
    aisle = serializers.CharField()
    portions = FoodPortionSerializer(many=True)

    def get_per_100g(self, food: Food) -> dict[str, float | None]:
        return food.per_100g.as_dict()

    def get_allergens(self, food: Food) -> list[str] | None:
        return None if food.allergens is None else allergens_in(allergen_mask(food.allergens))

    def get_brand_allergens(self, food: Food) -> list[str]:
        return allergens_in(allergen_mask(food.findings.seen - food.findings.contained))

    def get_personal(self, food: Food) -> bool:
        return is_personal(food.key)


class FoundFoodsSerializer(serializers.Serializer[Any]):
    results = FoodSerializer(many=True)


@extend_schema(parameters=[FoodSearchSerializer], responses=FoundFoodsSerializer)
@api_view(["GET"])
def foods(request: Request) -> Response:
    """Foods by name: your own first, then everyday ones, then USDA's."""
    query = FoodSearchSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    search, limit = query.validated_data["search"], query.validated_data["limit"]
    found = [*personal_foods(user_of(request).pk, search), *current_table().search(search, limit)][:limit]
    return Response(FoundFoodsSerializer({"results": found}).data)


urlpatterns = [path("foods/", foods)]
