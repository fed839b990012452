import datetime as dt
import math
from dataclasses import replace
from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import user_of
from mealplanner.diets.compliance import monday_of
from mealplanner.plans.days import Day
from mealplanner.plans.pots import pots_of
from mealplanner.plans.representation import DaySchema, day_json
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import LAST_DAY
from mealplanner.weeks import changes
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning import offers
from mealplanner.weeks.planning.autoplan import Refusal, Wish, another_than_last, autoplan, swap_of
from mealplanner.weeks.planning.wording import demand_json
from mealplanner.weeks.repeats import plan_repeats
from mealplanner.weeks.week import dates_of_week, load_week

_MONDAY = OpenApiParameter("monday", OpenApiTypes.DATE, OpenApiParameter.PATH)
_FROM_SETTINGS = "Default: as in the person's settings."


class AutoplanSerializer(serializers.Serializer[Any]):
    days = serializers.ListField(
        child=serializers.DateField(),
        required=False,
        min_length=1,
        max_length=7,
        help_text="Default: all seven.",
    )
    meals = serializers.ListField(
        child=serializers.ChoiceField(MEALS),
        required=False,
        min_length=1,
        max_length=4,
        help_text=_FROM_SETTINGS,
    )
    effort = serializers.ChoiceField(Habits.Effort.values, required=False, help_text=_FROM_SETTINGS)
    cook_days = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6),
        required=False,
        max_length=7,
        help_text=f"0 is Monday. On other days no dish takes over 10 minutes. {_FROM_SETTINGS}",
    )
    budget = serializers.FloatField(
        min_value=0.01,
        max_value=1e9,
        required=False,
        allow_null=True,
        help_text=f"For the week, in the household's currency; null: none. {_FROM_SETTINGS}",
    )
    for_housemates = serializers.BooleanField(
        required=False, allow_null=True, help_text=f"They get portions of shared meals. {_FROM_SETTINGS}"
    )
    swap = serializers.BooleanField(default=False, help_text="Replace what those meals hold, unless eaten.")
    another = serializers.BooleanField(default=False, help_text="Replace what the last auto-plan added.")
    accept_nearest = serializers.BooleanField(
        default=False, help_text="If rules conflict, store the nearest plan."
    )


class WeekSchema(serializers.Serializer[Any]):
    monday = serializers.DateField()
    days = DaySchema(many=True)


class PlannedWeekSchema(WeekSchema):
    added = serializers.ListField(child=serializers.IntegerField(), help_text="The new entries' ids.")
    conflicts = serializers.ListField(
        child=serializers.DictField(), help_text="Empty, except for a nearest plan."
    )
    notes = serializers.ListField(child=serializers.CharField(), help_text="Wishes that were not met.")


class ConflictSchema(serializers.Serializer[Any]):
    detail = serializers.CharField()
    date = serializers.DateField(help_text="The first day that could not be planned.")
    conflicts = serializers.ListField(
        child=serializers.DictField(), help_text="Each has a type and a description; a rule also its fields."
    )
    proven = serializers.BooleanField(help_text="False if no plan was found, though there may be one.")
    nearest = WeekSchema(help_text="As it would be with the nearest plan. New entries have a null id.")


class WeekView(APIView):
    @extend_schema(parameters=[_MONDAY], responses=WeekSchema)
    def get(self, request: Request, monday: dt.date) -> Response:
        """Seven days, each as days/{date}/ gives it."""
        plan_repeats(user_of(request), _dates(monday))
        return Response(_week_json(load_week(user_of(request), monday)))


class AutoplanView(APIView):
    @extend_schema(
        parameters=[_MONDAY],
        request=AutoplanSerializer,
        responses={200: PlannedWeekSchema, 422: ConflictSchema, 429: OpenApiTypes.OBJECT},
    )
    def post(self, request: Request, monday: dt.date) -> Response:
        """Fill the empty meals so that every rule holds. If that cannot be done, nothing changes."""
        user, body = user_of(request), AutoplanSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        given = body.validated_data
        settings = {name: given.get(name) for name in ("effort", "cook_days", "budget", "for_housemates")}
        if "budget" in given and given["budget"] is None:
            settings["budget"] = math.inf
        outcome = autoplan(user, replace(_wish(user, monday, given), **settings))
        conflicts = []
        if isinstance(outcome, Refusal):
            conflicts = [demand_json(demand, user.energy_unit) for demand in outcome.conflict.demands]
            if not given["accept_nearest"]:
                return Response(_refusal_json(outcome) | {"conflicts": conflicts}, status=422)
            outcome = offers.accept(offers.offer_nearest(user, outcome))
        done = {"added": outcome.added if outcome else [], "notes": outcome.notes if outcome else []}
        return Response(_week_json(load_week(user, monday)) | done | {"conflicts": conflicts})


def _dates(monday: dt.date) -> list[dt.date]:
    if monday != monday_of(monday):
        raise serializers.ValidationError(
            f"{monday} is a {monday:%A}. That week's Monday is {monday_of(monday)}."
        )
    return [date for date in dates_of_week(monday) if date <= LAST_DAY]


def _wish(user: User, monday: dt.date, given: dict[str, Any]) -> Wish:
    week = _dates(monday)
    dates, meals = sorted(set(given.get("days", week))), list(dict.fromkeys(given.get("meals", MEALS)))
    if strays := [date for date in dates if date not in week]:
        raise serializers.ValidationError({"days": f"{strays[0]} is not in the week of {monday}."})
    if not given["another"]:
        return (
            swap_of(user, dates, meals) if given["swap"] else Wish(dates, meals if "meals" in given else None)
        )
    if given["swap"] or "days" in given or "meals" in given:
        raise serializers.ValidationError({"another": "It takes the days and meals of the last auto-plan."})
    return another_than_last(user, monday) or Wish(dates, None)


def _week_json(week: list[Day]) -> dict[str, Any]:
    pots = pots_of(week[0].user, [entry for day in week for entry in day.entries])
    return {"monday": week[0].date, "days": [day_json(day, pots) for day in week]}


def _refusal_json(refusal: Refusal) -> dict[str, Any]:
    nearest = _week_json(changes.preview(refusal.week, refusal.nearest))
    for day in nearest["days"]:
        for entry in day["entries"]:
            entry["id"] = entry["id"] if entry["id"] < changes.PREVIEW_IDS_FROM else None
    conflict = refusal.conflict
    return {
        "detail": refusal.explanation,
        "date": conflict.day,
        "proven": conflict.proven,
        "nearest": nearest,
    }


urlpatterns = [
    path("weeks/<date:monday>/", WeekView.as_view(), name="week"),
    path("weeks/<date:monday>/autoplan/", AutoplanView.as_view(), name="autoplan"),
]
