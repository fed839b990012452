import datetime as dt
from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.panel.making import what_can_i_make
from mealplanner.panel.suggestions import MAX_SUGGESTIONS, USUAL_LENGTH, Suggestion, suggest
from mealplanner.plans.api import DAY
from mealplanner.plans.days import load_day
from mealplanner.plans.representation import RuleStatusSchema, status_json
from mealplanner.recipes import replacements
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import RecipeSchema, recipe_json
from recommender import feedback
from recommender.logbook import log_impression
from recommender.tokens import MAX_TOKEN_LENGTH, InvalidToken, read_token


class SuggestionsQuery(serializers.Serializer[Any]):
    meal = serializers.ChoiceField(MEALS, default="dinner")
    k = serializers.IntegerField(
        min_value=1,
        max_value=MAX_SUGGESTIONS,
        required=False,
        help_text="10, unless an experiment sets the length.",
    )


class SuggestionSchema(serializers.Serializer[Any]):
    recipe = RecipeSchema()
    servings = serializers.FloatField()
    reason = serializers.CharField(allow_blank=True, help_text="Empty where an experiment hides it.")
    token = serializers.CharField(allow_blank=True, help_text="Send it with events and entries.")
    placed_by = serializers.CharField(
        allow_blank=True, help_text="The algorithm, or the fallback that filled in."
    )
    caution = serializers.CharField(allow_blank=True, help_text="Why it stands at the end of the list.")
    stars = serializers.FloatField(allow_null=True, help_text="Predicted, where an experiment shows them.")


class PanelSchema(serializers.Serializer[Any]):
    algorithm = serializers.CharField(allow_null=True, help_text="Null where an experiment shows no panel.")
    items = SuggestionSchema(many=True)
    hidden_for_allergens = serializers.IntegerField(
        help_text="Recipes held back as their allergens are unknown."
    )
    warning = serializers.CharField(allow_blank=True)
    explanation = serializers.CharField(allow_blank=True, help_text="Why there are no items.")
    blocked_by = RuleStatusSchema(allow_null=True)
    least_over = SuggestionSchema(many=True, help_text="Only when nothing fits. These pass a maximum.")


class MakeableSchema(serializers.Serializer[Any]):
    recipe = RecipeSchema()
    servings = serializers.FloatField()
    uses = serializers.ListField(child=serializers.CharField(), help_text="Of what the kitchen has to spare.")
    missing = serializers.ListField(child=serializers.CharField())
    missing_count = serializers.IntegerField(help_text="With the lines that name no known food.")
    reason = serializers.CharField(allow_blank=True)
    caution = serializers.CharField(allow_blank=True)


class MakingSchema(serializers.Serializer[Any]):
    items = MakeableSchema(many=True)


class EventSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(["shown", "view", "print", "dismiss", "undismiss"])
    token = serializers.CharField(
        required=False,
        max_length=MAX_TOKEN_LENGTH,
        help_text="Of the suggestion; for `shown`, of any in the list.",
    )
    recipe = serializers.IntegerField(required=False, help_text="For a recipe that was reached another way.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "token" not in attrs and attrs["kind"] == "shown":
            raise serializers.ValidationError(
                {"token": "A list is reported as shown with one of its tokens."}
            )
        if "token" not in attrs and "recipe" not in attrs:
            raise serializers.ValidationError("Give the suggestion's token, or the recipe.")
        return attrs


class SuggestionsView(APIView):
    @extend_schema(parameters=[DAY, SuggestionsQuery], responses=PanelSchema)
    def get(self, request: Request, day: dt.date) -> Response:
        """What this person will like, out of what keeps the day within their diet."""
        query = SuggestionsQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        panel = suggest(load_day(user_of(request), day, with_recipes=False), **query.validated_data)
        return Response(
            {
                "algorithm": panel.algorithm,
                "items": [_suggestion_json(item) for item in panel.items],
                "hidden_for_allergens": panel.hidden_for_allergens,
                "warning": panel.warning,
                "explanation": panel.explanation,
                "blocked_by": status_json(panel.blocked_by) if panel.blocked_by else None,
                "least_over": [_suggestion_json(item) for item in panel.least_over],
            }
        )


class MakeableView(APIView):
    @extend_schema(parameters=[DAY, SuggestionsQuery], responses=MakingSchema)
    def get(self, request: Request, day: dt.date) -> Response:
        """What fits this meal, by how little of it is missing from the kitchen."""
        query = SuggestionsQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = {"k": USUAL_LENGTH} | query.validated_data
        making = what_can_i_make(load_day(user_of(request), day, with_recipes=False), **asked)
        return Response(
            {"items": [vars(item) | {"recipe": recipe_json(item.recipe)} for item in making.items]}
        )


class EventsView(APIView):
    @extend_schema(request=EventSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Report that a list was shown, or that a recipe was opened, printed or dismissed."""
        user = user_of(request)
        body = EventSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        kind, token, recipe_id = (body.validated_data.get(name) for name in ("kind", "token", "recipe"))
        if token:
            try:
                placement = read_token(token, user.pk, recipe_id)
            except InvalidToken as error:
                raise serializers.ValidationError({"token": str(error)}) from None
            if kind == "shown":
                log_impression(placement.served)
                return Response(status=204)
            recipe_id = placement.item_id
        if not Recipe.objects.readable_by(user.pk).filter(pk=recipe_id).exists():
            raise Http404("There is no such recipe.")
        if kind == "undismiss":
            replacements.undismiss(user.pk, recipe_id)
        elif kind == "dismiss":
            replacements.dismiss(user.pk, recipe_id, token)
        else:
            feedback.record(user.pk, recipe_id, kind, token)
        return Response(status=204)


def _suggestion_json(suggestion: Suggestion) -> dict[str, Any]:
    return {
        "recipe": recipe_json(suggestion.recipe),
        "servings": suggestion.servings,
        "reason": suggestion.reason,
        "token": suggestion.token,
        "placed_by": suggestion.source,
        "caution": suggestion.caution,
        "stars": suggestion.stars,
    }


urlpatterns = [
    path("days/<date:day>/suggestions/", SuggestionsView.as_view(), name="suggestions"),
    path("days/<date:day>/makeable/", MakeableView.as_view(), name="makeable"),
    path("events/", EventsView.as_view(), name="events"),
]
