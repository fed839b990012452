"""What the diary's API takes and gives."""

import math
from typing import Any

from rest_framework import serializers

from mealplanner.diary import notes
from mealplanner.diary.intake import STATES, Series
from mealplanner.diary.records import KILOGRAMS_PER_POUND
from mealplanner.diary.summary import OUTCOMES, Summary
from mealplanner.diets.rules import PERIODS
from mealplanner.foods.food import AISLES
from mealplanner.foods.models import NO_GROUP, PackagedFood
from mealplanner.foods.packaged.barcodes import BarcodeError, read_barcode
from mealplanner.foods.packaged.labels import BASES, FIGURES, MAX_KCAL
from mealplanner.foods.packaged.personal import DETAILS, is_personal
from mealplanner.measures import ALLERGENS, FOOD_GROUPS, KJ_PER_KCAL, MEASURES
from mealplanner.plans.api import DayField
from mealplanner.plans.entries import MAX_GRAMS, MAX_SERVINGS
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.representation import NutritionField


class _Amount(serializers.FloatField):
    def __init__(self, most: float, least: float = 0, **options: Any) -> None:
        super().__init__(min_value=least, max_value=most, required=False, allow_null=True, **options)

    def to_internal_value(self, data: Any) -> float:
        amount = super().to_internal_value(data)
        if isinstance(data, bool) or not math.isfinite(amount):
            self.fail("invalid")
        return amount


class BarcodeField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            return read_barcode(super().to_internal_value(data))
        except BarcodeError as error:
            raise serializers.ValidationError(str(error)) from None


class _Rounded(serializers.FloatField):
    def to_representation(self, value: float) -> Any:
        return round(float(value), 3)


def _one_of(attrs: dict[str, Any], *names: str) -> None:
    if sum(attrs.get(name) is not None for name in names) != 1:
        raise serializers.ValidationError(f"Give exactly one of: {', '.join(names)}.")


class PeriodSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {"from": DayField(required=False), "to": DayField(required=False)}


class ExportSerializer(PeriodSerializer):
    def get_fields(self) -> dict[str, Any]:
        hint = "Start with a byte order mark, by which Excel knows UTF-8."
        return super().get_fields() | {"bom": serializers.BooleanField(default=False, help_text=hint)}


class NewWeightSerializer(serializers.Serializer[Any]):
    kilograms = _Amount(10_000)
    pounds = _Amount(10_000)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        _one_of(attrs, "kilograms", "pounds")
        pounds = attrs.get("pounds")
        return attrs if pounds is None else {"kilograms": pounds * KILOGRAMS_PER_POUND}


class WeightSchema(serializers.Serializer[Any]):
    date = serializers.DateField(source="day")
    kilograms = _Rounded()


class FoodLabelSerializer(serializers.Serializer[Any]):
    """A figure that is left out is unknown."""

    name = serializers.CharField(max_length=200, help_text="Takes the place of a label of the same name.")
    per = serializers.ChoiceField(BASES)
    serving_grams = _Amount(MAX_GRAMS, 0.01)
    carbohydrate_includes_fibre = serializers.BooleanField(
        default=False, help_text="True for a US or Canadian label. Only then is fibre taken off for net."
    )
    barcode = BarcodeField(required=False, allow_blank=True, help_text="8, 12, 13 or 14 digits.")
    allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS), required=False, max_length=50)
    allergens_complete = serializers.BooleanField(
        default=False, help_text="True if it has no others. Otherwise its allergens count as unknown."
    )
    piece_grams = _Amount(MAX_GRAMS, 0.01)
    cup_grams = _Amount(MAX_GRAMS, 0.01)
    liquid = serializers.BooleanField(required=False, help_text="Its figures and weights are by the ml.")
    group = serializers.ChoiceField(
        [NO_GROUP, *FOOD_GROUPS], required=False, allow_blank=True, help_text="Empty is unknown."
    )
    aisle = serializers.ChoiceField(AISLES, required=False)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {key: _Amount(figure.most) for key, figure in FIGURES.items()}


class OffPlanSerializer(serializers.Serializer[Any]):
    """One of `food` (with grams), `packaged_food` (with grams or servings), `recipe` (with servings),
    `energy_kcal` and `energy_kj`."""

    meal = serializers.ChoiceField(MEALS)
    food = serializers.CharField(
        required=False, allow_null=True, max_length=200, help_text="A key or a name."
    )
    packaged_food = serializers.IntegerField(required=False, allow_null=True)
    recipe = serializers.IntegerField(required=False, allow_null=True)
    energy_kcal = _Amount(MAX_KCAL)
    energy_kj = _Amount(MAX_KCAL * KJ_PER_KCAL)
    title = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="For just calories."
    )
    grams = _Amount(MAX_GRAMS, 0.01)
    servings = _Amount(MAX_SERVINGS, 0.01)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value is not None}
        _one_of(given, "food", "packaged_food", "recipe", "energy_kcal", "energy_kj")
        amounts = given.keys() & {"grams", "servings"}
        if "packaged_food" in given or is_personal(given.get("food", "")):
            _one_of(given, "grams", "servings")
        elif "recipe" in given:
            if "grams" in given:
                raise serializers.ValidationError({"grams": "A recipe takes servings instead."})
        elif "food" in given and amounts != {"grams"}:
            raise serializers.ValidationError({"grams": "A food takes grams, and no servings."})
        elif "food" not in given and amounts:
            raise serializers.ValidationError("Just calories take neither grams nor servings.")
        if "energy_kj" in given:
            given["energy_kcal"] = given["energy_kj"] / KJ_PER_KCAL
        return given


class PackagedFoodSchema(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    key = serializers.CharField(help_text="What to send as a food, for a plan or a line's correction.")
    name = serializers.CharField()
    per = serializers.ChoiceField(BASES)
    serving_grams = serializers.FloatField(allow_null=True)
    nutrition = NutritionField(help_text="Null where the label gave no figure.")
    allergens = serializers.ListField(child=serializers.ChoiceField(ALLERGENS))
    allergens_complete = serializers.BooleanField()
    piece_grams = serializers.FloatField(allow_null=True)
    cup_grams = serializers.FloatField(allow_null=True)
    liquid = serializers.BooleanField()
    group = serializers.CharField(allow_blank=True)
    aisle = serializers.CharField()
    barcode = serializers.CharField(allow_blank=True, help_text="As a pack prints it.")
    carbohydrate_includes_fibre = serializers.BooleanField()
    credit = serializers.CharField(allow_blank=True, help_text="Where it was copied from. Show it.")

    def to_representation(self, instance: PackagedFood) -> dict[str, Any]:
        plain = (
            "id",
            "key",
            "name",
            "per",
            "serving_grams",
            *DETAILS,
            "carbohydrate_includes_fibre",
            "credit",
        )
        return {name: getattr(instance, name) for name in plain} | {
            "nutrition": instance.stated_nutrition.as_dict(),
            "allergens": instance.seen_allergens,
            "allergens_complete": instance.allergens_known,
            "barcode": instance.printed_barcode,
        }


class DayNoteSerializer(serializers.Serializer[Any]):
    date = serializers.DateField(read_only=True)
    text = serializers.CharField(allow_blank=True, max_length=notes.MAX_LENGTH)


class IntakeSchema(serializers.Serializer[Any]):
    date = serializers.DateField(source="day", help_text="For a weekly target, the Monday.")
    state = serializers.ChoiceField(STATES)
    total = _Rounded(allow_null=True, help_text="Null unless everything is logged and has a figure.")
    at_least = _Rounded(allow_null=True, help_text="The known part of what was eaten.")
    at_most = _Rounded(allow_null=True, help_text="Above the total where that is the low end of a range.")
    unmarked = _Rounded(help_text="Planned, and marked neither eaten nor skipped.")
    min = serializers.FloatField(allow_null=True)
    max = serializers.FloatField(allow_null=True)
    is_reference = serializers.BooleanField(
        help_text="The bounds are a reference intake's, and not the diet's."
    )


class AverageRangeSchema(serializers.Serializer[Any]):
    at_least = serializers.FloatField(allow_null=True)
    at_most = serializers.FloatField(allow_null=True)
    count = serializers.IntegerField(help_text="The days or weeks that are averaged.")

    def to_representation(self, instance: Series) -> dict[str, Any]:
        least, most = (
            round(end, 3) if instance.averaged and end < math.inf else None for end in instance.mean
        )
        return {"at_least": least, "at_most": most, "count": len(instance.averaged)}


class TargetSchema(serializers.Serializer[Any]):
    measure = serializers.ChoiceField(MEASURES, source="target.measure")
    per = serializers.ChoiceField(PERIODS, source="target.per")
    meal = serializers.ChoiceField(MEALS, source="target.meal", allow_null=True)
    average = _Rounded(allow_null=True, help_text="Of the totals that are not null.")
    average_range = AverageRangeSchema(source="*", help_text="Takes in known parts where most lack a total.")
    within = serializers.IntegerField()
    judged = serializers.IntegerField(help_text="Days or weeks that are within, under or over.")
    intakes = IntakeSchema(many=True)


class DayOutcomeSchema(serializers.Serializer[Any]):
    date = serializers.DateField()
    outcome = serializers.ChoiceField(OUTCOMES)


class WeighInSchema(WeightSchema):
    trend = _Rounded()


class DiarySummarySchema(serializers.Serializer[Any]):
    first = serializers.DateField()
    last = serializers.DateField()
    days = DayOutcomeSchema(many=True)
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Days by outcome.")
    targets = TargetSchema(many=True)
    weights = WeighInSchema(many=True)
    kilograms_per_week = _Rounded(allow_null=True)
    measures = TargetSchema(many=True, help_text="Every measure by day, with or without a target.")
    reference_intakes = serializers.CharField(allow_null=True, help_text="The group that is chosen.")


def summary_json(summary: Summary) -> Any:
    return DiarySummarySchema(
        {
            "first": summary.first,
            "last": summary.last,
            "days": [{"date": date, "outcome": outcome} for date, outcome in summary.outcomes.items()],
            "counts": summary.counts,
            "targets": summary.series,
            "weights": summary.weigh_ins,
            "kilograms_per_week": summary.weekly_change,
            "measures": summary.daily.values(),
            "reference_intakes": summary.reference and summary.reference.label,
        }
    ).data
