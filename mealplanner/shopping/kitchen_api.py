from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.foods.reading.lines import MAX_GRAMS
from mealplanner.shopping import changes, stocktaking
from mealplanner.shopping.holdings import Holding, holding_of, holdings, past_their_time
from mealplanner.shopping.ledger import Label
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.stock_text import Said
from mealplanner.web.dates import FIRST_DAY, LAST_DAY


class CountSerializer(serializers.Serializer[Any]):
    grams = serializers.FloatField(
        min_value=0,
        max_value=MAX_GRAMS,
        allow_null=True,
        help_text="All that there is. Null: some.",
    )
    use_by = serializers.DateField(allow_null=True, default=None, help_text="Without one, it is estimated.")

    def validate_use_by(self, day: Any) -> Any:
        if day and not FIRST_DAY <= day <= LAST_DAY:
            raise serializers.ValidationError(
                f"Give a date in the years {FIRST_DAY.year} to {LAST_DAY.year}."
            )
        return day


class TypedSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(
        max_length=stocktaking.MAX_TYPED_LENGTH, help_text="“half a cabbage, 6 eggs, spinach by Thursday”"
    )


class HoldingSchema(serializers.Serializer[Any]):
    key = serializers.CharField()
    food = serializers.CharField(help_text="Its name, or the words that were not understood.")
    grams = serializers.FloatField(allow_null=True, help_text="Null where nobody said how much.")
    use_by = serializers.DateField(
        allow_null=True, help_text="Of what goes first. Null: it keeps for months."
    )
    use_by_is_estimate = serializers.BooleanField()
    frozen = serializers.BooleanField()


class KitchenSchema(serializers.Serializer[Any]):
    items = HoldingSchema(many=True)
    past_their_time = HoldingSchema(many=True, help_text="No longer counted. `PUT` what is still good.")


class TypedSchema(KitchenSchema):
    not_understood = serializers.ListField(child=serializers.CharField(), help_text="It is kept as written.")


def _holding_json(holding: Holding) -> dict[str, Any]:
    return {
        "key": holding.key,
        "food": holding.food.name if holding.food else holding.name,
        "grams": holding.grams,
        "use_by": holding.label.use_by,
        "use_by_is_estimate": holding.label.is_estimate,
        "frozen": holding.label.is_frozen,
    }


def _kitchen_json(stock: Stock) -> dict[str, Any]:
    return {
        "items": list(map(_holding_json, holdings(stock))),
        "past_their_time": list(map(_holding_json, past_their_time(stock))),
    }


class KitchenView(APIView):
    @extend_schema(responses=KitchenSchema)
    def get(self, request: Request) -> Response:
        """What you, or your household, have now: what was ticked or stated, less what was cooked."""
        return Response(_kitchen_json(Stock.load(user_of(request))))

    @extend_schema(request=TypedSerializer, responses=TypedSchema)
    def post(self, request: Request) -> Response:
        """Say in words what you have."""
        body = TypedSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        with stocktaking.taking_stock(user_of(request)) as stock:
            things = stocktaking.read_typed(stock, body.validated_data["text"])
            stocktaking.state(stock, things)
        unread = [said.text for said in things if said.doubt]
        return Response(_kitchen_json(stock.afresh()) | {"not_understood": unread})


class HoldingView(APIView):
    @extend_schema(request=CountSerializer, responses=HoldingSchema)
    def put(self, request: Request, key: str) -> Response:
        """Say how much of this food there is. It is stored as it is bought: cooked rice as dry rice."""
        user, body = user_of(request), CountSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        grams, use_by = body.validated_data["grams"], body.validated_data["use_by"]
        food, share = changes.as_stocked(key, user)
        with stocktaking.taking_stock(user) as stock:
            stocktaking.state(stock, [Said(food=food, grams=grams and grams * share, use_by=use_by)])
        nothing = Holding(food.key, food.name, stock.today, food, 0, label=Label(use_by, use_by is None))
        stock = stock.afresh()
        past = (each for each in past_their_time(stock) if each.key == food.key)
        return Response(_holding_json(holding_of(stock, food.key) or next(past, nothing)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """There is none left."""
        with stocktaking.taking_stock(user_of(request)) as stock:
            if key not in stock.notes and key not in stock.foods:
                key = changes.food_to_stock(key, stock.user).key
            if key in stock.notes or key in stock.foods:
                stocktaking.store(stock, [stocktaking.none_left(key)])
        return Response(status=204)


urlpatterns = [
    path("kitchen/", KitchenView.as_view(), name="kitchen"),
    path("kitchen/<str:key>/", HoldingView.as_view(), name="kitchen_food"),
]
