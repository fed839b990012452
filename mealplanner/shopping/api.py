from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.foods.food import AISLES
from mealplanner.recipes.costing import CostDetailsSchema
from mealplanner.shopping import changes, kitchen_api
from mealplanner.shopping.dates import Span
from mealplanner.shopping.merging import Item
from mealplanner.shopping.models import MAX_TEXT_LENGTH
from mealplanner.shopping.reading import Shopping, list_of, own_item, staples

_SPAN = [
    OpenApiParameter("from", OpenApiTypes.DATE, description="The first day. By default, today."),
    OpenApiParameter("to", OpenApiTypes.DATE, description="The last day, included. By default, the seventh."),
]


class TickSerializer(serializers.Serializer[Any]):
    checked = serializers.BooleanField()


class OwnItemSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_TEXT_LENGTH)


class ShoppingItemSchema(TickSerializer):
    key = serializers.CharField()
    food = serializers.CharField(help_text="Its name, or the text of an own item or an unrecognised line.")
    grams = serializers.FloatField(
        allow_null=True, help_text="What the plan needs after the kitchen's stock, not rounded up."
    )
    bought_grams = serializers.FloatField(allow_null=True, help_text="That, in whole packs.")
    packs = serializers.CharField(
        allow_blank=True, help_text="Those packs, where `display` does not say them."
    )
    keeps_days = serializers.IntegerField(
        allow_null=True, help_text="From the shop. Null: months, or unknown."
    )
    cost = serializers.FloatField(allow_null=True, help_text="Of the packs. Null where no price is known.")
    advice = serializers.CharField(allow_blank=True, help_text="On what will not keep until it is cooked.")
    in_stock = serializers.CharField(allow_blank=True, help_text="What the kitchen has towards it.")
    display = serializers.CharField(help_text="An amount that one can buy, in your units.")
    aisle = serializers.ChoiceField(AISLES)
    notes = serializers.ListField(child=serializers.CharField())
    more = serializers.CharField(allow_blank=True, help_text="What has been added since it was ticked.")
    used_in = serializers.ListField(child=serializers.CharField())
    purposes = serializers.ListField(
        child=serializers.CharField(), help_text="The dishes, each with the linked recipe that takes it."
    )
    reminders = serializers.ListField(
        child=serializers.CharField(), help_text="What its brand must be free of, for those who eat it."
    )
    own = serializers.BooleanField()


class ShoppingListSchema(serializers.Serializer[Any]):
    items = ShoppingItemSchema(many=True)
    pantry = ShoppingItemSchema(many=True, help_text="Staples that these days use.")
    in_kitchen = ShoppingItemSchema(many=True, help_text="What these days use and the stock covers.")
    text = serializers.CharField(help_text="What is still to buy.")
    cost = serializers.FloatField(allow_null=True, help_text="Of the items that have a price, ticked or not.")
    cost_details = CostDetailsSchema(help_text="The currency, and how much is known or only estimated.")


class StapleSchema(serializers.Serializer[Any]):
    key = serializers.CharField()
    food = serializers.CharField()


class PantrySchema(serializers.Serializer[Any]):
    staples = StapleSchema(many=True)


def _item_json(item: Item) -> dict[str, Any]:
    shown = (
        "key",
        "grams",
        "display",
        "aisle",
        "checked",
        "notes",
        "more",
        "used_in",
        "purposes",
        "reminders",
        "bought_grams",
        "packs",
        "keeps_days",
        "advice",
        "in_stock",
    )
    return {
        "food": item.table_name or item.name,
        **{name: getattr(item, name) for name in shown},
        "own": item.is_own,
        "cost": item.cost.known,
    }


def _span(request: Request) -> Span:
    return Span.asked_for(request.query_params, user_of(request).today())


class ShoppingListView(APIView):
    @extend_schema(parameters=_SPAN, responses=ShoppingListSchema)
    def get(self, request: Request) -> Response:
        """What you, or your household, must buy for what is cooked on these days."""
        shopping = Shopping.load(user_of(request), _span(request))
        parts = {
            name: list(map(_item_json, getattr(shopping, name))) for name in ("items", "pantry", "in_kitchen")
        }
        cost = {"cost": shopping.cost.known, "cost_details": shopping.cost.details(shopping.shop.currency)}
        return Response({**parts, "text": shopping.text, **cost})


class OwnItemsView(APIView):
    @extend_schema(request=OwnItemSerializer, responses={201: ShoppingItemSchema})
    def post(self, request: Request) -> Response:
        """Add an item of your own. It is on the list for any dates until it is ticked."""
        body = OwnItemSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        added = changes.add_own_item(list_of(user_of(request)), body.validated_data["text"])
        return Response(_item_json(own_item(added)), status=201)


class ItemView(APIView):
    @extend_schema(parameters=_SPAN, request=TickSerializer, responses=ShoppingItemSchema)
    def patch(self, request: Request, key: str) -> Response:
        """Tick off what these days need of an item, or take the tick away."""
        user, span = user_of(request), _span(request)
        body = TickSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        changes.set_ticked(user, span, [key], body.validated_data["checked"])
        shopping = Shopping.load(user, span)
        for item in (*shopping.items, *shopping.pantry, *shopping.in_kitchen):
            if item.key == key:
                return Response(_item_json(item))
        raise Http404(changes.GONE)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Remove an own item."""
        changes.set_removed(list_of(user_of(request)), key, True)
        return Response(status=204)


class PantryView(APIView):
    @extend_schema(responses=PantrySchema)
    def get(self, request: Request) -> Response:
        """The foods that are left off the list."""
        stored = list_of(user_of(request))
        kept = filter(stored.is_staple, staples(stored))
        return Response({"staples": [{"key": food.key, "food": food.name} for food in kept]})


class StapleView(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, key: str) -> Response:
        """Leave this food off the list."""
        return self._set(request, key, True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """List this food whenever it is needed."""
        return self._set(request, key, False)

    def _set(self, request: Request, key: str, is_staple: bool) -> Response:
        user = user_of(request)
        changes.set_staples(list_of(user), {changes.food_to_stock(key, user).key: is_staple})
        return Response(status=204)


urlpatterns = [
    path("shopping-list/", ShoppingListView.as_view(), name="shopping_list"),
    path("shopping-list/items/", OwnItemsView.as_view(), name="shopping_items"),
    path("shopping-list/items/<str:key>/", ItemView.as_view(), name="shopping_item"),
    path("pantry/", PantryView.as_view(), name="pantry"),
    path("pantry/<str:key>/", StapleView.as_view(), name="staple"),
    *kitchen_api.urlpatterns,
]
