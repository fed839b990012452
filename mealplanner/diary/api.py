import datetime as dt
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.diary import exports, notes, records, serializers
from mealplanner.diary.barcode_api import BarcodeView
from mealplanner.diary.models import Weight
from mealplanner.diary.summary import period, summarise
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged import personal
from mealplanner.plans.api import DAY, REQUEST_KEY, ChangedEntrySchema, named_food, request_key, with_warnings
from mealplanner.plans.days import load_day_alone
from mealplanner.plans.representation import DaySchema, day_json
from mealplanner.plans.undo_api import recorded
from mealplanner.recipes.replacements import plannable_or_404
from mealplanner.web.dates import FIRST_DAY, LAST_DAY


def _valid(serializer: Any, data: Any) -> Any:
    body = serializer(data=data)
    body.is_valid(raise_exception=True)
    return body.validated_data


class OffPlanView(APIView):
    @extend_schema(
        parameters=[DAY, REQUEST_KEY],
        request=serializers.OffPlanSerializer,
        responses={201: ChangedEntrySchema},
    )
    @recorded
    def post(self, request: Request, day: dt.date) -> Response:
        """Write down something that was eaten off-plan. Change, remove or restore it like any entry."""
        user, given = user_of(request), _valid(serializers.OffPlanSerializer, request.data)
        occasion = records.Occasion(user, day, given["meal"], request_key(request))
        if "food" in given:
            named = named_food(given["food"], user.pk)
            entry = records.eat_food(occasion, named, given.get("grams"), given.get("servings", 1))
        elif "recipe" in given:
            recipe = plannable_or_404(user, given["recipe"])
            entry = records.eat_recipe(occasion, recipe, given.get("servings", 1))
        elif "packaged_food" in given:
            food = _own_label(request, given["packaged_food"])
            entry = records.eat_packaged(
                occasion, food, grams=given.get("grams"), servings=given.get("servings")
            )
        else:
            entry = records.eat_calories(occasion, given["energy_kcal"], given["title"])
        return Response(with_warnings(request, entry), status=201)


class AsPlannedView(APIView):
    @extend_schema(parameters=[DAY], request=None, responses=DaySchema)
    @recorded
    def post(self, request: Request, day: dt.date) -> Response:
        """Mark as eaten all of a day that has no mark yet."""
        records.eat_as_planned(user_of(request), day)
        return Response(day_json(load_day_alone(user_of(request), day)))


class PackagedFoodsView(ListAPIView[PackagedFood]):
    """Your remembered labels, the last used first."""

    serializer_class = serializers.PackagedFoodSchema
    queryset = PackagedFood.objects.none()

    def get_queryset(self) -> QuerySet[PackagedFood]:
        return PackagedFood.objects.of(user_of(self.request).pk)

    @extend_schema(request=serializers.FoodLabelSerializer, responses={201: serializers.PackagedFoodSchema})
    def post(self, request: Request) -> Response:
        """Remember a packaged food from its label."""
        food, _ = personal.remember_label(
            user_of(request), _valid(serializers.FoodLabelSerializer, request.data)
        )
        return Response(serializers.PackagedFoodSchema(food).data, status=201)


class PackagedFoodView(APIView):
    @extend_schema(responses=serializers.PackagedFoodSchema)
    def get(self, request: Request, pk: int) -> Response:
        return Response(serializers.PackagedFoodSchema(_own_label(request, pk)).data)

    @extend_schema(request=serializers.FoodLabelSerializer, responses=serializers.PackagedFoodSchema)
    def put(self, request: Request, pk: int) -> Response:
        """Replace a label. Recipes and coming meals that use it follow."""
        own, given = _own_label(request, pk), _valid(serializers.FoodLabelSerializer, request.data)
        return Response(serializers.PackagedFoodSchema(personal.save_label(own.user, given, own.pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Forget a label. Entries made from it stay as they are."""
        personal.set_forgotten(user_of(request), [_own_label(request, pk).pk], True)
        return Response(status=204)


def _own_label(request: Request, pk: int) -> PackagedFood:
    return get_object_or_404(PackagedFood.objects.of(user_of(request).pk), pk=pk)


@extend_schema_view(get=extend_schema(parameters=[serializers.PeriodSerializer]))
class WeightsView(ListAPIView[Weight]):
    """Your weights, the latest first."""

    serializer_class = serializers.WeightSchema
    queryset = Weight.objects.none()

    def get_queryset(self) -> QuerySet[Weight]:
        period = _valid(serializers.PeriodSerializer, self.request.query_params)
        span = period.get("from", FIRST_DAY), period.get("to", LAST_DAY)
        return Weight.objects.filter(user=user_of(self.request), day__range=span).order_by("-day")


class WeightView(APIView):
    @extend_schema(parameters=[DAY], responses=serializers.WeightSchema)
    def get(self, request: Request, day: dt.date) -> Response:
        weight = get_object_or_404(Weight, user=user_of(request), day=day)
        return Response(serializers.WeightSchema(weight).data)

    @extend_schema(
        parameters=[DAY], request=serializers.NewWeightSerializer, responses=serializers.WeightSchema
    )
    def put(self, request: Request, day: dt.date) -> Response:
        """Log the day's weight, in kilograms or in pounds."""
        given = _valid(serializers.NewWeightSerializer, request.data)
        records.set_weight(user_of(request), day, given["kilograms"])
        return self.get(request, day)

    @extend_schema(parameters=[DAY], responses={204: None})
    def delete(self, request: Request, day: dt.date) -> Response:
        records.set_weight(user_of(request), day, None)
        return Response(status=204)


class DayNoteView(APIView):
    @extend_schema(parameters=[DAY], responses=serializers.DayNoteSerializer)
    def get(self, request: Request, day: dt.date) -> Response:
        """The text is empty where the day has no note."""
        return Response({"date": day, "text": notes.note_on(user_of(request), day)})

    @extend_schema(
        parameters=[DAY], request=serializers.DayNoteSerializer, responses=serializers.DayNoteSerializer
    )
    @recorded
    def put(self, request: Request, day: dt.date) -> Response:
        """Replace the day's note. Empty text removes it."""
        notes.write_note(user_of(request), day, _valid(serializers.DayNoteSerializer, request.data)["text"])
        return self.get(request, day)


class SummaryView(APIView):
    @extend_schema(parameters=[serializers.PeriodSerializer], responses=serializers.DiarySummarySchema)
    def get(self, request: Request) -> Response:
        """Intake against each target, compliant days and the weight trend; four weeks by default."""
        period = _valid(serializers.PeriodSerializer, request.query_params)
        summary = summarise(user_of(request), period.get("from"), period.get("to"))
        return Response(serializers.summary_json(summary))


class _ExportView(APIView):
    file: str  # one of `exports.TABLES`

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A caller who accepts only CSV is not turned away. Errors are JSON all the same."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(parameters=[serializers.ExportSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        user, given = user_of(request), _valid(serializers.ExportSerializer, request.query_params)
        first, last = period(given.get("from"), given.get("to") or user.today())
        name = f"{'simulated-' * (user.origin == user.Origin.SIMULATED)}{self.file}-{first}-to-{last}.csv"
        return HttpResponse(
            exports.as_csv(exports.TABLES[self.file](user, first, last), bom=given["bom"]),
            content_type="text/csv; charset=utf-8",
            headers={
                "Content-Disposition": content_disposition_header(True, name),
                "Cache-Control": "no-store",
            },
        )


class FoodsExportView(_ExportView):
    """A row for each thing eaten, with every measure; four weeks by default. An unknown amount is empty."""

    file = "foods"


class DaysExportView(_ExportView):
    """A row for each day that has a record: its weight, note, totals and targets."""

    file = "days"


urlpatterns = [
    path("days/<date:day>/off-plan/", OffPlanView.as_view(), name="off_plan"),
    path("days/<date:day>/as-planned/", AsPlannedView.as_view(), name="as_planned"),
    path("days/<date:day>/note/", DayNoteView.as_view(), name="day_note"),
    path("packaged-foods/", PackagedFoodsView.as_view(), name="packaged_foods"),
    path("packaged-foods/<int:pk>/", PackagedFoodView.as_view(), name="packaged_food"),
    path("barcodes/<str:code>/", BarcodeView.as_view(), name="barcode"),
    path("weights/", WeightsView.as_view(), name="weights"),
    path("weights/<date:day>/", WeightView.as_view(), name="weight"),
    path("summary/", SummaryView.as_view(), name="diary_summary"),
    path("summary/export.csv", FoodsExportView.as_view(), name="diary_export"),
    path("summary/days.csv", DaysExportView.as_view(), name="diary_days_export"),
]
