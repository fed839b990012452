import datetime as dt
from typing import Any, get_args

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mealplanner.accounts.requests import user_of
from mealplanner.foods.current import current_table
from mealplanner.foods.packaged.labels import per_serving_of
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.sources.ready import READY_PREFIX
from mealplanner.foods.table import Food, FoodTable
from mealplanner.plans import cooking, corrections, entries, freezer, portions, pots_api
from mealplanner.plans.days import load_day_alone
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.plans.pots import pots_of
from mealplanner.plans.recording import current_change
from mealplanner.plans.representation import DaySchema, EntrySchema, day_json, entry_json, warnings_of
from mealplanner.plans.undo_api import recorded
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.replacements import plannable_or_404
from mealplanner.web.compiled import compiled
from mealplanner.web.dates import parse_day
from recommender.tokens import MAX_TOKEN_LENGTH

DAY = OpenApiParameter("day", OpenApiTypes.DATE, OpenApiParameter.PATH)
REQUEST_KEY = OpenApiParameter(
    "Idempotency-Key", str, OpenApiParameter.HEADER, description="Makes a retry safe."
)
_NOTE_VERSION = OpenApiParameter("version", str, description="Of the note as you saw it. A later one stays.")
_REQUEST_KEY_LENGTH = 64


def request_key(request: Request) -> str:
    key = request.headers.get(REQUEST_KEY.name, "")
    if len(key) > _REQUEST_KEY_LENGTH or not key.isprintable():
        raise serializers.ValidationError(
            f"{REQUEST_KEY.name} takes at most {_REQUEST_KEY_LENGTH} printable characters."
        )
    return key


def named_food(text: str, user_id: int | None = None) -> Food:
    """Someone else's personal food is answered just as one that does not exist."""
    table = current_table()
    if is_personal(text):
        food = table.get(text) if user_id and entries.may_plan(user_id, text) else None
    else:
        food = table.get(text) or _ready_food(text, table) or read_line(f"100 g {text}", table).food
    if food is None:
        raise serializers.ValidationError(f"No food is called “{text}”. Look one up at foods/?search=.")
    return food


def _ready_food(text: str, table: FoodTable) -> Food | None:
    """Where that is its very name. The reader of recipes takes a pizza for its base."""
    if not table.names.has_name(text):
        return None
    best = next(iter(table.search(text, 1)), None)
    return best if best and best.key.startswith(READY_PREFIX) else None


class DayField(serializers.DateField):
    def to_internal_value(self, value: Any) -> dt.date:
        try:
            return parse_day(super().to_internal_value(value).isoformat())
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class NewEntrySerializer(serializers.Serializer[Any]):
    meal = serializers.ChoiceField(MEALS)
    recipe = serializers.IntegerField(required=False, allow_null=True)
    servings = serializers.FloatField(default=1)
    cooked_servings = serializers.FloatField(required=False, allow_null=True)
    token = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        max_length=MAX_TOKEN_LENGTH,
        help_text="Of the suggestion.",
    )
    food = serializers.CharField(
        required=False, allow_null=True, max_length=200, help_text="A food's key or name."
    )
    grams = serializers.FloatField(required=False, allow_null=True)
    energy_kcal = serializers.FloatField(required=False, allow_null=True, help_text="Of a meal out.")
    title = serializers.CharField(default="", allow_blank=True, max_length=200, help_text="Of a meal out.")

    def validate_food(self, text: str | None) -> Food | None:
        return None if text is None else named_food(text, self.context.get("user_id"))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        food, has_grams = attrs.get("food"), attrs.get("grams") is not None
        if sum(attrs.get(name) is not None for name in ("food", "recipe", "energy_kcal")) != 1:
            raise serializers.ValidationError(
                "Give either a recipe, or a food and its grams, or the energy_kcal of a meal out."
            )
        if attrs.get("energy_kcal") is not None and (attrs["servings"] != 1 or attrs.get("cooked_servings")):
            raise serializers.ValidationError("A meal out takes no servings. Give all of its energy_kcal.")
        if (has_grams and not food) or (food and not has_grams and per_serving_of(food) is None):
            raise serializers.ValidationError(
                {"grams": "A food needs grams; a recipe takes servings instead."}
            )
        return attrs


class EntryChangeSerializer(serializers.Serializer[Any]):
    date = DayField(required=False)
    meal = serializers.ChoiceField(MEALS, required=False)
    servings = serializers.FloatField(required=False)
    grams = serializers.FloatField(required=False)
    status = serializers.ChoiceField(Entry.Status.choices, required=False)
    cooked_servings = serializers.FloatField(required=False, allow_null=True)
    freezes_spare = serializers.BooleanField(required=False)
    spare_servings = serializers.FloatField(required=False, help_text="What is left of a cooked pot's spare.")


class LeftoverSerializer(serializers.Serializer[Any]):
    date = DayField()
    meal = serializers.ChoiceField(MEALS)
    servings = serializers.FloatField(default=1)
    for_everyone = serializers.BooleanField(
        default=True, help_text="Housemates who have a portion of the dish get a leftover too."
    )


class ShareSerializer(serializers.Serializer[Any]):
    members = serializers.ListField(
        child=serializers.IntegerField(), required=False, max_length=100, help_text="By default, everyone."
    )
    if_planned = serializers.ChoiceField(
        get_args(portions.IfPlanned),
        default="ask",
        help_text="For whoever has a meal there: list them in `can_replace`, replace it, or add beside it.",
    )


class ReplaceableSchema(serializers.Serializer[Any]):
    member = serializers.IntegerField()
    name = serializers.CharField()


class SharedSchema(serializers.Serializer[Any]):
    shared_with = serializers.ListField(child=serializers.CharField())
    refused = serializers.ListField(child=serializers.CharField(), help_text="Who got none, and why.")
    can_replace = ReplaceableSchema(many=True, help_text="Those of them who have another meal planned there.")


class ChangedEntrySchema(EntrySchema):
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Of its day, as it is now.")


class LeftoverSchema(ChangedEntrySchema, SharedSchema):
    pass


class DayView(APIView):
    @extend_schema(parameters=[DAY], responses=DaySchema)
    def get(self, request: Request, day: dt.date) -> Response:
        """A day's entries and totals, and how it stands against each rule."""
        return Response(day_json(load_day_alone(user_of(request), day)))


class DayEntriesView(APIView):
    @extend_schema(
        parameters=[DAY, REQUEST_KEY],
        request=NewEntrySerializer,
        responses={201: ChangedEntrySchema},
    )
    @recorded
    def post(self, request: Request, day: dt.date) -> Response:
        """Plan a recipe, a food or a meal out. What does not fit the diet is warned of, not refused."""
        user = user_of(request)
        body = NewEntrySerializer(data=request.data, context={"user_id": user.pk})
        body.is_valid(raise_exception=True)
        given = body.validated_data
        key = request_key(request)
        if food := given.get("food"):
            entry = entries.add_food(
                user, day, given["meal"], food, given.get("grams"), given["servings"], request_key=key
            )
        elif (kcal := given.get("energy_kcal")) is not None:
            entry = entries.add_calories(user, day, given["meal"], kcal, given["title"], request_key=key)
        else:
            recipe = plannable_or_404(user, given["recipe"])
            entry = entries.add_recipe(
                user,
                day,
                given["meal"],
                recipe,
                given["servings"],
                token=given.get("token") or "",
                request_key=key,
            )
        if given.get("cooked_servings") is not None:
            cooking.set_cooked_servings(entry, given["cooked_servings"])
        return Response(with_warnings(request, entry), status=201)


class EntryView(APIView):
    @extend_schema(responses=EntrySchema)
    def get(self, request: Request, pk: int) -> Response:
        return Response(entry_json(_own_entry(request, pk)))

    @extend_schema(request=EntryChangeSerializer, responses=ChangedEntrySchema)
    @recorded
    def patch(self, request: Request, pk: int) -> Response:
        """Move or resize an entry, or mark it eaten or skipped."""
        entry = _own_entry(request, pk)
        body = EntryChangeSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        changes = dict(body.validated_data)
        status = changes.pop("status", None)
        freezes, left = changes.pop("freezes_spare", None), changes.pop("spare_servings", None)
        if "cooked_servings" in changes:
            cooking.set_cooked_servings(entry, changes.pop("cooked_servings"))
        entries.change(entry, day=changes.pop("date", None), **changes)
        if status:
            entries.set_status(entry, status)
        if freezes is not None:
            freezer.freeze_spare(entry, freezes)
        if left is not None:
            freezer.leave_spare(entry, left)
        return Response(with_warnings(request, entry))

    @extend_schema(responses={204: None})
    @recorded
    def delete(self, request: Request, pk: int) -> Response:
        entries.remove(_own_entry(request, pk))
        return Response(status=204)


class RestoreEntryView(APIView):
    @extend_schema(request=None, responses=ChangedEntrySchema)
    @recorded
    def post(self, request: Request, pk: int) -> Response:
        """Bring back a removed entry."""
        entry = get_object_or_404(Entry, user=user_of(request), pk=pk)
        return Response(with_warnings(request, entries.restore(entry)))


class CorrectionView(APIView):
    @extend_schema(parameters=[_NOTE_VERSION], responses={204: None, 409: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Put away the note that the entry has followed a correction."""
        if corrections.put_away(_own_entry(request, pk), request.query_params.get("version", "")):
            return Response(status=204)
        return Response({"detail": corrections.CORRECTED_AGAIN}, status=409)


class LeftoversView(APIView):
    @extend_schema(parameters=[REQUEST_KEY], request=LeftoverSerializer, responses={201: LeftoverSchema})
    @recorded
    def post(self, request: Request, pk: int) -> Response:
        """Plan a later meal from the same cooking, which is bought once."""
        entry = _own_entry(request, pk)
        body = LeftoverSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        given = body.validated_data
        leftover, shared = portions.plan_leftovers(
            entry,
            given["date"],
            given["meal"],
            given["servings"],
            request_key=request_key(request),
            for_all=given["for_everyone"],
        )
        return Response(with_warnings(request, leftover) | _shared_json(shared), status=201)


class ShareView(APIView):
    @extend_schema(request=ShareSerializer, responses=SharedSchema)
    @recorded
    def post(self, request: Request, pk: int) -> Response:
        """Give housemates a portion of their own. Nobody gets what they exclude, or a second meal unasked."""
        entry = _own_entry(request, pk)
        body = ShareSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        given = body.validated_data
        return Response(_shared_json(portions.share(entry, given.get("members"), given["if_planned"])))


def _shared_json(shared: portions.Shared) -> dict[str, Any]:
    offers = [f'{each.reason} Share with "if_planned": "replace" to replace it.' for each in shared.occupied]
    return {
        "shared_with": shared.names,
        "refused": [*shared.refusals, *offers],
        "can_replace": [{"member": each.member.pk, "name": each.member.name} for each in shared.occupied],
    }


def _own_entry(request: Request, pk: int) -> Entry:
    for entry in _entry_of(user_of(request).pk, pk):
        entry.user = user_of(request)
        return entry
    raise Http404("No Entry matches the given query.")


@compiled
def _entry_of(user_id: int, pk: int) -> EntryQuerySet:
    return Entry.objects.of(user_id).filter(pk=pk)


def with_warnings(request: Request, entry: Entry) -> dict[str, Any]:
    day = load_day_alone(user_of(request), entry.day)
    pots = pots_of(day.user, day.entries)
    warnings = [*current_change().notes, *warnings_of(day, pots)]
    return entry_json(entry, pots.get(entry.pk)) | {"warnings": warnings}


urlpatterns = [
    path("days/<date:day>/", DayView.as_view(), name="day"),
    path("days/<date:day>/entries/", DayEntriesView.as_view(), name="day_entries"),
    path("entries/<int:pk>/", EntryView.as_view(), name="entry"),
    path("entries/<int:pk>/restore/", RestoreEntryView.as_view(), name="restore_entry"),
    path("entries/<int:pk>/correction/", CorrectionView.as_view(), name="entry_correction"),
    path("entries/<int:pk>/leftovers/", LeftoversView.as_view(), name="entry_leftovers"),
    path("entries/<int:pk>/share/", ShareView.as_view(), name="share_entry"),
    *pots_api.urlpatterns,
]
