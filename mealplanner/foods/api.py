from dataclasses import replace
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from mealplanner.accounts.requests import user_of
from mealplanner.foods.current import current_table
from mealplanner.foods.lookup.asked import read_asked
from mealplanner.foods.lookup.finding import matching_foods
from mealplanner.foods.lookup.helpings import helpings_of
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.table import Food
from mealplanner.measures import allergen_mask, allergens_in


class FoodSearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(max_length=200, help_text="A name, whole or in part.")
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
    portions = serializers.SerializerMethodField(help_text="The usual helping first.")
    source = serializers.CharField(help_text="Of its figures.")  # type: ignore[assignment]

    @extend_schema_field(FoodPortionSerializer(many=True))
    def get_portions(self, food: Food) -> Any:
        helpings = helpings_of(food)
        # The table weighs a bottle as a jar, which nothing is drunk from.
        taken = {label for label, _ in helpings} | ({"jar"} if food.aisle == "Drinks" else set())
        others = [portion for portion in food.portions if portion.label not in taken]
        return FoodPortionSerializer([*helpings, *others], many=True).data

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
    """Foods alone, the likeliest first. `search/` has recipes too, and reads an amount."""
    query = FoodSearchSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    table, labels = current_table(), list(PackagedFood.objects.of(user_of(request).pk))
    name = read_asked(query.validated_data["search"], table.names.has_name).name
    matches = matching_foods(
        table, labels, replace(table.query(name), whole_only=True), query.validated_data["limit"]
    )
    found = [food for food, _ in matches]
    return Response(FoundFoodsSerializer({"results": found}).data)


urlpatterns = [path("foods/", foods)]
