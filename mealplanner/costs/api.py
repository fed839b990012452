from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.costs import changes
from mealplanner.costs.currencies import currencies
from mealplanner.costs.foods import bought_food, own_foods
from mealplanner.costs.own import LEAST_GRAMS, MONTHS, MOST_GRAMS, MOST_PRICE
from mealplanner.costs.shop import Shop
from mealplanner.foods.food import Food
from mealplanner.plans.undo_api import recorded
from mealplanner.recipes.api import StrictFloatField


class _StrictSerializer(serializers.Serializer[Any]):
    """Every field is optional, so a misspelt one would otherwise pass as no change."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError(dict.fromkeys(unknown, f"Use {', '.join(self.fields)}."))
        return super().to_internal_value(data)


class MarketSerializer(_StrictSerializer):
    currency = serializers.ChoiceField(list(currencies()), required=False)
    level = serializers.IntegerField(required=False, help_text="Per cent of the estimates.")
    keep_figures = serializers.BooleanField(
        required=False, help_text="Your own prices were in the new currency all along."
    )


class OwnBuyingSerializer(_StrictSerializer):
    """Null goes back to the estimate."""

    pack_grams = StrictFloatField(
        min_value=0, max_value=MOST_GRAMS, required=False, allow_null=True, help_text="0: sold loose."
    )
    keeps_days = serializers.IntegerField(min_value=1, max_value=MONTHS, required=False, allow_null=True)
    opened_days = serializers.IntegerField(min_value=1, max_value=MONTHS, required=False, allow_null=True)
    freezes = serializers.BooleanField(required=False, allow_null=True)
    price_per_kg = StrictFloatField(min_value=0, max_value=MOST_PRICE, required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "pack_grams" in attrs:
            if 0 < (attrs["pack_grams"] or 0) < LEAST_GRAMS:
                raise serializers.ValidationError({"pack_grams": f"A pack holds at least {LEAST_GRAMS} g."})
            attrs["pack_label"] = f"{attrs['pack_grams']:g} g" if attrs["pack_grams"] else ""
        if "price_per_kg" in attrs:
            attrs |= {"price": attrs.pop("price_per_kg"), "price_grams": 1000, "price_label": "1 kg"}
        return attrs


class BuyingSchema(serializers.Serializer[Any]):
    key = serializers.CharField()
    food = serializers.CharField()
    pack_grams = serializers.FloatField(allow_null=True, help_text="Drained or peeled. Null: sold loose.")
    pack_label = serializers.CharField(allow_blank=True)
    keeps_days = serializers.IntegerField(allow_null=True, help_text="From the shop. Null: months or more.")
    opened_days = serializers.IntegerField(allow_null=True)
    freezes = serializers.BooleanField()
    price_per_kg = serializers.FloatField(allow_null=True, help_text="Null: unknown.")
    own = serializers.ListField(
        child=serializers.CharField(),
        help_text="Which of pack, keeps and price are your own. The rest is a model's estimate.",
    )


class PricesSchema(serializers.Serializer[Any]):
    currency = serializers.CharField()
    level = serializers.IntegerField()
    foods = BuyingSchema(many=True, help_text="Those on which you have your own word.")


def _buying_json(food: Food, shop: Shop) -> dict[str, Any]:
    buying = shop.buying(food)
    shown = ("pack_grams", "pack_label", "keeps_days", "opened_days", "freezes")
    return {
        "key": food.key,
        "food": food.name,
        **{name: getattr(buying, name) for name in shown},
        "price_per_kg": buying.price_per_kg and round(buying.price_per_kg, 4),
        "own": sorted(buying.own),
    }


class PricesView(APIView):
    @extend_schema(operation_id="prices_list", responses=PricesSchema)
    def get(self, request: Request) -> Response:
        """Your household's currency and price level, and its own packs, times and prices."""
        shop = Shop.of(user_of(request))
        foods = [_buying_json(food, shop) for food in own_foods(shop)]
        return Response({"currency": shop.currency, "level": shop.level, "foods": foods})

    @extend_schema(operation_id="prices_set_market", request=MarketSerializer, responses=PricesSchema)
    @recorded
    def patch(self, request: Request) -> Response:
        """Nothing is converted: own prices in another currency wait, and a budget keeps its figure."""
        body = MarketSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        changes.set_market(user_of(request), **body.validated_data)
        return self.get(request)


class BuyingView(APIView):
    @extend_schema(responses=BuyingSchema)
    def get(self, request: Request, key: str) -> Response:
        """How you buy this food, or the food that it is made from."""
        user = user_of(request)
        return Response(_buying_json(bought_food(user, key), Shop.of(user)))

    @extend_schema(request=OwnBuyingSerializer, responses=BuyingSchema)
    @recorded
    def patch(self, request: Request, key: str) -> Response:
        user = user_of(request)
        food, body = bought_food(user, key), OwnBuyingSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        changes.set_own(user, food, body.validated_data)
        return self.get(request, key)

    @extend_schema(responses={204: None})
    @recorded
    def delete(self, request: Request, key: str) -> Response:
        """Go back to the estimates."""
        user = user_of(request)
        changes.forget_own(user, bought_food(user, key))
        return Response(status=204)


urlpatterns = [
    path("prices/", PricesView.as_view(), name="api_prices"),
    path("prices/<str:key>/", BuyingView.as_view(), name="api_buying"),
]
