from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.recipes import editing
from mealplanner.recipes.amending import amend_recipe
from mealplanner.recipes.courses import COURSES
from mealplanner.recipes.details import (
    ListedRecipeSchema,
    RecipeDetailSchema,
    detail_json,
    listed_json,
    version_of,
)
from mealplanner.recipes.keeping import MAX_KEEPS_DAYS
from mealplanner.recipes.models import STATED_AS, Recipe
from mealplanner.recipes.replacements import plannable_or_404, readable_current_id
from mealplanner.recipes.search import search
from mealplanner.recipes.store import writing
from recommender import feedback


class StrictFloatField(serializers.FloatField):
    """DRF's own reads true as 1, and lets the text "nan" past any limit."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not abs(number := super().to_internal_value(data)) < float("inf"):
            self.fail("invalid")
        return number


class CorrectionSerializer(serializers.Serializer[Any]):
    food = serializers.CharField(
        source="food_key", required=False, allow_null=True, help_text="A food's key."
    )
    grams = StrictFloatField(min_value=0, max_value=editing.MAX_GRAMS, required=False, allow_null=True)
    ignored = serializers.BooleanField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError(dict.fromkeys(unknown, "Use food, grams or ignored."))
        return super().to_internal_value(data)


class OwnRecipeSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=300)
    ingredients = serializers.ListField(
        source="lines", child=serializers.CharField(), allow_empty=False, validators=[editing.check_lines]
    )
    servings = StrictFloatField(min_value=editing.MIN_SERVINGS, max_value=editing.MAX_SERVINGS)
    steps = serializers.ListField(
        child=serializers.CharField(), required=False, validators=[editing.check_steps]
    )
    description = serializers.CharField(max_length=editing.MAX_TEXT_LENGTH, required=False, allow_blank=True)
    courses = serializers.ListField(
        child=serializers.ChoiceField(COURSES), required=False, help_text="Inferred if left out."
    )
    cuisine = serializers.CharField(max_length=100, required=False, allow_blank=True)
    minutes = serializers.IntegerField(
        min_value=1, max_value=editing.MAX_MINUTES, required=False, allow_null=True
    )
    keeps_days = serializers.IntegerField(
        min_value=0,
        max_value=MAX_KEEPS_DAYS,
        required=False,
        allow_null=True,
        help_text="Days after the day of cooking; 0 is to be eaten at once. Null has it inferred.",
    )
    freezes = serializers.BooleanField(required=False, allow_null=True, help_text="Null has it inferred.")
    private = serializers.BooleanField(
        source="is_private", required=False, help_text="True for a new recipe."
    )
    corrections = serializers.DictField(
        child=CorrectionSerializer(allow_null=True),
        required=False,
        help_text="By the text of the line; null takes one back. Other lines keep theirs.",
    )
    links = serializers.DictField(
        child=serializers.IntegerField(),
        required=False,
        help_text="The id of the recipe that `[recipe:Title]` stands for, by that title.",
    )
    not_in_dish = serializers.DictField(
        child=serializers.BooleanField(),
        required=False,
        help_text="By the name of one of the `mentions`; false takes it back.",
    )
    if_version = serializers.CharField(
        required=False, help_text="The `version` that you read. If it has changed since, the answer is a 409."
    )


class RatingSerializer(serializers.Serializer[Any]):
    value = StrictFloatField(min_value=1, max_value=5, help_text="From 1, “Not at all”, to 5, “A lot”.")


class StaleVersion(APIException):
    status_code = 409
    default_detail = "The recipe has changed since you read it. Nothing was saved."


def _edited(recipe: Recipe, request: Request) -> dict[str, Any]:
    user_id = user_of(request).pk
    serializer = OwnRecipeSerializer(data=request.data, partial=request.method == "PATCH")
    serializer.is_valid(raise_exception=True)
    changes = dict(serializer.validated_data)
    if recipe.owner_id is None and changes.get("is_private"):
        raise serializers.ValidationError({"private": "A collection's recipe cannot be private."})
    with writing():
        editing.catch_up(recipe)
        if changes.pop("if_version", None) not in (None, version_of(recipe)):
            raise StaleVersion
        # Sending back a whole recipe as it was read does not turn its estimates into the owner's word.
        for name in STATED_AS.keys() & changes.keys() if "keeping_sources" in request.data else ():
            if changes[name] == getattr(recipe, name):
                del changes[name]
        amend_recipe(recipe, user_id, **changes)
    return detail_json(recipe, user_id)


class RecipesView(GenericAPIView[Recipe]):
    serializer_class = OwnRecipeSerializer  # OPTIONS describes it

    @extend_schema(
        operation_id="recipes_list",
        parameters=[
            OpenApiParameter("search", str, description="Words of the title or the ingredients."),
            OpenApiParameter("near", bool, description="Also by slips, other names and some of the words."),
        ],
        responses=ListedRecipeSchema(many=True),
    )
    def get(self, request: Request) -> Response:
        """The recipes that you can see: best match first, or from A to Z without a search."""
        near = request.query_params.get("near") in serializers.BooleanField.TRUE_VALUES
        found: Any = search(user_of(request), request.query_params.get("search", ""), near=near)
        return self.get_paginated_response(
            [listed_json(each) for each in self.paginate_queryset(found) or []]
        )

    @extend_schema(request=OwnRecipeSerializer, responses={201: RecipeDetailSchema})
    def post(self, request: Request) -> Response:
        """Write a recipe of your own."""
        return Response(_edited(Recipe(owner=user_of(request), is_private=True), request), status=201)


class RecipeView(APIView):
    @extend_schema(responses=RecipeDetailSchema)
    def get(self, request: Request, id: int) -> Response:
        """The id of a recipe that was merged into another gives that one."""
        user = user_of(request)
        return Response(detail_json(plannable_or_404(user, id), user.pk))

    @extend_schema(request=OwnRecipeSerializer, responses=RecipeDetailSchema)
    def put(self, request: Request, id: int) -> Response:
        """Optional fields that are left out stay as they are."""
        return Response(_edited(self._editable(id), request))

    @extend_schema(request=OwnRecipeSerializer, responses=RecipeDetailSchema)
    def patch(self, request: Request, id: int) -> Response:
        return Response(_edited(self._editable(id), request))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Days that hold the recipe keep it."""
        editing.set_deleted(self._editable(id), True)
        return Response(status=204)

    def _editable(self, id: int) -> Recipe:
        return get_object_or_404(Recipe.objects.editable_by(user_of(self.request)), pk=id, archived=False)


class RatingView(APIView):
    @extend_schema(responses=RatingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """404 while you have not rated the recipe."""
        user_id, id = self._rater_and_dish(id)
        stars = feedback.stars_of(user_id, [id]).get(id)
        if stars is None:
            return Response({"detail": "You have not rated this recipe."}, status=404)
        return Response({"value": stars})

    @extend_schema(request=RatingSerializer, responses=RatingSerializer)
    def put(self, request: Request, id: int) -> Response:
        user_id, id = self._rater_and_dish(id)
        serializer = RatingSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        feedback.rate(user_id, id, serializer.validated_data["value"])
        return Response(serializer.validated_data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        feedback.rate(*self._rater_and_dish(id), None)
        return Response(status=204)

    def _rater_and_dish(self, id: int) -> tuple[int, int]:
        user_id: int = user_of(self.request).pk
        if (current := readable_current_id(user_id, id)) is None:
            raise Http404("No Recipe matches the given query.")
        return user_id, current


urlpatterns = [
    path("recipes/", RecipesView.as_view(), name="api_recipes"),
    path("recipes/<int:id>/", RecipeView.as_view(), name="api_recipe"),
    path("recipes/<int:id>/rating/", RatingView.as_view(), name="api_rating"),
]
