"""Looking up a barcode through the API."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.foods.packaged.barcodes import BarcodeError, printed, read_barcode
from mealplanner.foods.packaged.labels import BASES
from mealplanner.foods.packaged.products import SOURCES, NoProduct, Product, find_product
from mealplanner.measures import ALLERGENS
from mealplanner.recipes.representation import NutritionField

_CODE = OpenApiParameter("code", str, "path", description="8, 12, 13 or 14 digits.")


class Unanswered(exceptions.APIException):
    status_code = 503


class ProductSchema(serializers.Serializer[Any]):
    barcode = serializers.CharField(help_text="As a pack prints it.")
    name = serializers.CharField()
    found_in = serializers.ChoiceField(SOURCES)
    credit = serializers.CharField(allow_blank=True, help_text="Show it with the figures.")
    food = serializers.CharField(allow_null=True, help_text="Its key. Null until it is kept, by a POST.")
    packaged_food = serializers.IntegerField(allow_null=True, help_text="Its id, if it is a label of yours.")
    per = serializers.ChoiceField(BASES)
    serving_grams = serializers.FloatField(allow_null=True)
    nutrition = NutritionField(help_text="Null where there is no figure.")
    left_out = serializers.ListField(child=serializers.CharField(), help_text="Figures that cannot be right.")
    allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS))
    allergens_complete = serializers.BooleanField(help_text="If false, it may hold any other.")


class BarcodeView(APIView):
    @extend_schema(parameters=[_CODE], responses=ProductSchema)
    def get(self, request: Request, code: str) -> Response:
        """The product, from your labels, FoodData Central or Open Food Facts. 503 if that is down."""
        return _answer(*_find(request, code))

    @extend_schema(parameters=[_CODE], request=None, responses=ProductSchema)
    def post(self, request: Request, code: str) -> Response:
        """The same, and a product of Open Food Facts is kept as a label of yours, to eat or plan."""
        barcode, product = _find(request, code)
        return _answer(barcode, product.kept())


def _find(request: Request, code: str) -> tuple[str, Product]:
    try:
        barcode = read_barcode(code)
    except BarcodeError as error:
        raise exceptions.ValidationError({"code": [str(error)]}) from None
    found = find_product(user_of(request), barcode)
    if isinstance(found, NoProduct):
        raise (Unanswered if found.unanswered else exceptions.NotFound)(found.reason)
    return barcode, found


def _answer(barcode: str, product: Product) -> Response:
    label, findings = product.as_label, product.food.findings
    return Response(
        {
            "barcode": printed(barcode),
            "name": product.food.name,
            "found_in": product.source,
            "credit": product.credit,
            "food": None if product.source == "open_food_facts" else product.food.key,
            "packaged_food": label.pk,
            "per": label.per,
            "serving_grams": label.serving_grams,
            "nutrition": (label.stated_nutrition if product.label else product.food.per_100g).as_dict(),
            "left_out": list(product.left_out),
            "allergens": [name for name in ALLERGENS if name in findings.seen],
            "allergens_complete": findings.known,
        }
    )
