from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.diets.dislikes import checked_dislikes, explain
from mealplanner.diets.models import MAX_COOKING_LIMIT, MAX_DISLIKES, MAX_OWN_BRANDS, DietVersion
from mealplanner.diets.own_brands import checked_brands
from mealplanner.diets.reference_intakes import GROUPS
from mealplanner.diets.rules import MAX_RULES, PERIODS, DietError
from mealplanner.diets.store import change_diet, current_version, locked_version
from mealplanner.measures import ALLERGENS, MEASURES
from mealplanner.recipes.api import StrictFloatField
from mealplanner.recipes.courses import MEALS
from mealplanner.web.strict_api import IF_MATCH, NoUnknownKeys, check_if_match


class RuleSerializer(NoUnknownKeys):
    measure = serializers.ChoiceField(MEASURES)
    per = serializers.ChoiceField(PERIODS, default="day")
    min = StrictFloatField(required=False, allow_null=True)
    max = StrictFloatField(required=False, allow_null=True)
    meal = serializers.ChoiceField(MEALS, required=False, allow_null=True, help_text="For a rule per meal.")


def _cooking_limit() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_COOKING_LIMIT, required=False, allow_null=True)


class OwnBrandSerializer(NoUnknownKeys):
    product = serializers.CharField(max_length=200, help_text="The key of a product, such as a food's.")
    allergen = serializers.ChoiceField(ALLERGENS)


class DietSerializer(NoUnknownKeys):
    rules = serializers.ListField(child=RuleSerializer(), max_length=MAX_RULES, required=False)
    exclude = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), required=False)
    dislikes = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text=f"Up to {MAX_DISLIKES} foods or groups. A list within one is split.",
    )
    own_brands = serializers.ListField(
        child=OwnBrandSerializer(),
        max_length=MAX_OWN_BRANDS,
        required=False,
        help_text="Products of which your own brand is free of an allergen that only some brands hold.",
    )
    max_steps = _cooking_limit()
    max_ingredients = _cooking_limit()
    max_minutes = _cooking_limit()
    reference_group = serializers.ChoiceField(
        list(GROUPS),
        required=False,
        allow_blank=True,
        help_text="Whose reference intakes are shown beside your rules. They limit nothing. Empty for none.",
    )


class UnderstoodSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    means = serializers.CharField(allow_blank=True, help_text="Empty where it is just what the text says.")
    foods = serializers.ListField(child=serializers.CharField())
    recipes = serializers.IntegerField(help_text="How many of the recipes that you can see it covers.")


def _etag(version: DietVersion) -> str:
    return f'"{version.pk or 0}"'


def _answer(version: DietVersion) -> Response:
    """Preferences and brands appear only where they are set."""
    optional = {name: value for name, value in version.optional_fields().items() if value}
    return Response(version.diet.as_dict() | optional, headers={"ETag": _etag(version)})


@contextmanager
def _refusing(field: str) -> Iterator[None]:
    try:
        yield
    except DietError as error:
        raise serializers.ValidationError({field: [str(error)]}) from None


class DietView(APIView):
    @extend_schema(responses=DietSerializer)
    def get(self, request: Request) -> Response:
        """Your diet. Energy is always in kcal."""
        return _answer(current_version(user_of(request)))

    @extend_schema(
        request=DietSerializer,
        responses=DietSerializer,
        parameters=[IF_MATCH],
    )
    def put(self, request: Request) -> Response:
        """Change your diet from today on. What is left out stays as it is, so that no exclusion is lost.

        A list that is given replaces the stored one. With `If-Match`, a diet that has changed gives a 412.
        """
        serializer = DietSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        user, changes = user_of(request), dict(serializer.validated_data)
        with transaction.atomic():
            current = locked_version(user)
            check_if_match(request, _etag(current), "Your diet")
            if "rules" in changes:
                changes["preset"] = ""
            if "dislikes" in changes:
                with _refusing("dislikes"):
                    changes["dislikes"] = checked_dislikes(changes["dislikes"], current.dislikes)
            if "own_brands" in changes:
                brands = [(each["product"], each["allergen"]) for each in changes["own_brands"]]
                with _refusing("own_brands"):
                    changes["own_brands"] = checked_brands(brands, current)
            with _refusing("rules"):
                return _answer(change_diet(user, **changes))


class DislikesView(APIView):
    @extend_schema(responses=UnderstoodSerializer(many=True))
    def get(self, request: Request) -> Response:
        """How each of your dislikes is understood."""
        user = user_of(request)
        return Response([vars(each) for each in explain(user.pk, current_version(user).dislikes)])


urlpatterns = [
    path("diet/", DietView.as_view(), name="api_diet"),
    path("diet/dislikes/", DislikesView.as_view(), name="api_dislikes"),
]
