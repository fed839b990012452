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
from mealplanner.shopping import changes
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
    grams = serializers.FloatField(allow_null=True, help_text="What the plan needs, not rounded up.")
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
    text = serializers.CharField(help_text="What is still to buy.")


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
    )
    return {"food": item.name, **{name: getattr(item, name) for name in shown}, "own": item.is_own}


def _span(request: Request) -> Span:
    return Span.asked_for(request.query_params, user_of(request).today())


class ShoppingListView(APIView):
    @extend_schema(parameters=_SPAN, responses=ShoppingListSchema)
    def get(self, request: Request) -> Response:
        """What you, or your household, must buy for what is cooked on these days."""
        shopping = Shopping.load(user_of(request), _span(request))
        items, pantry = map(_item_json, shopping.items), map(_item_json, shopping.pantry)
        return Response({"items": list(items), "pantry": list(pantry), "text": shopping.text})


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
        for item in (*shopping.items, *shopping.pantry):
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
]
