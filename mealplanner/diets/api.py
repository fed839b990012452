from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.diets.models import MAX_COOKING_LIMIT, MAX_DISLIKE_LENGTH, MAX_DISLIKES, DietVersion
from mealplanner.diets.rules import MAX_RULES, PERIODS, DietError
from mealplanner.diets.store import change_diet, current_version
from mealplanner.foods.measures import ALLERGENS, MEASURES
from mealplanner.recipes.api import StrictFloatField
from mealplanner.recipes.courses import MEALS


class _NoUnknownKeys(serializers.Serializer[Any]):
    """A misspelt "max" or "exclude" must not pass for a diet without it."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            hint = f"Unknown field. Use: {', '.join(self.fields)}."
            raise serializers.ValidationError({name: [hint] for name in sorted(unknown)})
        return super().to_internal_value(data)


class RuleSerializer(_NoUnknownKeys):
    measure = serializers.ChoiceField(MEASURES)
    per = serializers.ChoiceField(PERIODS, default="day")
    min = StrictFloatField(required=False, allow_null=True)
    max = StrictFloatField(required=False, allow_null=True)
    meal = serializers.ChoiceField(MEALS, required=False, allow_null=True, help_text="For a rule per meal.")


def _cooking_limit() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_COOKING_LIMIT, required=False, allow_null=True)


class DietSerializer(_NoUnknownKeys):
    rules = serializers.ListField(child=RuleSerializer(), max_length=MAX_RULES, required=False)
    exclude = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), required=False)
    dislikes = serializers.ListField(
        child=serializers.CharField(max_length=MAX_DISLIKE_LENGTH), max_length=MAX_DISLIKES, required=False
    )
    max_steps = _cooking_limit()
    max_ingredients = _cooking_limit()
    max_minutes = _cooking_limit()


def _diet_json(version: DietVersion) -> dict[str, Any]:
    """Preferences appear only where they are set."""
    preferences = {name: value for name, value in vars(version.preferences).items() if value}
    return version.diet.as_dict() | preferences


class DietView(APIView):
    @extend_schema(responses=DietSerializer)
    def get(self, request: Request) -> Response:
        """Your diet. Energy is always in kcal."""
        return Response(_diet_json(current_version(user_of(request))))

    @extend_schema(request=DietSerializer, responses=DietSerializer)
    def put(self, request: Request) -> Response:
        """Change your diet from today on. What is left out stays as it is, so that no exclusion is lost."""
        serializer = DietSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        changes = dict(serializer.validated_data)
        if "rules" in changes:
            changes["preset"] = ""
        try:
            return Response(_diet_json(change_diet(user_of(request), **changes)))
        except DietError as error:
            raise serializers.ValidationError({"rules": [str(error)]}) from None


urlpatterns = [path("diet/", DietView.as_view(), name="api_diet")]
