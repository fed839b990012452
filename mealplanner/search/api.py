from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from mealplanner.accounts.requests import user_of
from mealplanner.foods.lookup.name_index import LONGEST_QUERY
from mealplanner.measures import ALLERGENS, allergen_mask, allergens_in
from mealplanner.recipes.representation import NutritionField, RangesField, nutrition_json
from mealplanner.search.finding import find
from mealplanner.search.offers import Amount, Kind, Offer


class SearchSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(
        max_length=LONGEST_QUERY,
        default="",
        allow_blank=True,
        help_text="A name, perhaps with an amount: `2 slices of toast`. Without one, what you had lately.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)


class OfferedAmountSchema(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    entry = serializers.DictField(help_text="With a `meal`, the body for `entries/` or `off-plan/`.")
    nutrition = NutritionField(help_text="Of this amount; null where unknown.")
    nutrition_ranges = RangesField()


class OfferSchema(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=f"One of {', '.join(get_args(Kind))}.")
    title = serializers.CharField()
    other_name = serializers.CharField(help_text="By which it was found, if not by its title.")
    remark = serializers.CharField()
    recent = serializers.BooleanField()
    source = serializers.CharField(allow_null=True, help_text="Of a food's figures.")  # type: ignore[assignment]
    allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), allow_null=True)
    amounts = OfferedAmountSchema(many=True, help_text="The one that was typed is first, unless `problem`.")
    problem = serializers.CharField(
        allow_null=True, help_text="Why the amount that was typed is not offered."
    )


class SearchResultsSchema(serializers.Serializer[Any]):
    results = OfferSchema(many=True)
    near = serializers.BooleanField(help_text="The best guess leaves out some of the words.")


@extend_schema(parameters=[SearchSerializer], responses=SearchResultsSchema)
@api_view(["GET"])
def search(request: Request) -> Response:
    """Everything that can be eaten, the best guess first. An amount that no entry can hold is a 400."""
    query = SearchSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    limit = query.validated_data["limit"]
    found = find(user_of(request), query.validated_data["search"], foods=limit, recipes=limit)
    if found.problem:
        raise serializers.ValidationError({"search": [found.problem]})
    return Response(
        {"results": [_offer_json(offer) for offer in found.offers[:limit]], "near": found.is_near}
    )


def _offer_json(offer: Offer) -> dict[str, Any]:
    allergens = offer.findings.allergens
    return {
        "kind": offer.kind,
        "title": offer.title,
        "other_name": offer.other_name,
        "remark": offer.remark,
        "recent": offer.is_recent,
        "source": offer.food.source if offer.food else None,
        "allergens": None if allergens is None else allergens_in(allergen_mask(allergens)),
        "amounts": [_amount_json(offer, amount) for amount in offer.amounts],
        "problem": offer.problem or None,
    }


def _amount_json(offer: Offer, amount: Amount) -> dict[str, Any]:
    return {
        "label": amount.label,
        "entry": offer.fields(amount),
        **nutrition_json(amount.nutrition.as_stored()),
    }


urlpatterns = [path("search/", search)]
