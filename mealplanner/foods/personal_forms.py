"""A label's fields, for a person's own foods and for the diary."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.foods.food import AISLES
from mealplanner.foods.labels import MAX_KCAL
from mealplanner.foods.measures import ALLERGEN_LABELS, FOOD_GROUPS, KJ_PER_KCAL, MEASURE_BY_KEY
from mealplanner.foods.models import NO_GROUP, PackagedFood
from mealplanner.foods.personal import fingerprint
from mealplanner.foods.typed_numbers import read_amount
from mealplanner.web.templatetags.ui import GRAMS_PER_OUNCE

KILOGRAMS_PER_POUND = 0.45359237
_MOST_GRAMS = 5000
GRAMS_BY_UNIT = {"g": 1.0, "ml": 1.0, "mg": 0.001, "oz": GRAMS_PER_OUNCE}
_KCAL = {"kcal": 1.0, "cal": 1.0, "kj": 1 / KJ_PER_KCAL}
KILOGRAMS_BY_UNIT = {"kg": 1.0, "lb": KILOGRAMS_PER_POUND, "lbs": KILOGRAMS_PER_POUND}
_LONGEST_NUMBER = 30


class AmountField(forms.Field):
    """A text box, since a browser's number box drops a decimal comma. Its value is in `unit`."""

    def __init__(
        self, unit: str = "", most: float = _MOST_GRAMS, *, zero: bool = True, **options: Any
    ) -> None:
        attributes = {"inputmode": "decimal", "autocomplete": "off", "maxlength": _LONGEST_NUMBER}
        super().__init__(widget=forms.TextInput(attributes), **options)
        self.unit, self.most, self.zero = unit, most, zero

    def to_python(self, value: Any) -> float | None:
        text, unit = str(value or "").strip(), self.unit.lower()
        if text in ("", "-", "–"):
            return None
        if len(text) > _LONGEST_NUMBER:
            raise ValidationError("That is too long for a number.")
        family = next((sizes for sizes in (GRAMS_BY_UNIT, _KCAL, KILOGRAMS_BY_UNIT) if unit in sizes), {})
        units = {name: size / family[unit] for name, size in family.items()}
        try:
            amount = read_amount(text, units, often_thousands=unit in ("kcal", "kj", "mg"))
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if amount < 0 or amount > self.most or not (amount or self.zero):
            lowest = "from 0" if self.zero else "above 0 and"
            raise ValidationError(f"Give a number {lowest} up to {self.most:,.0f} {self.unit}".strip() + ".")
        return amount


def _figure(label: str, unit: str = "g", most: float = _MOST_GRAMS) -> AmountField:
    return AmountField(unit, most, label=f"{label} ({unit})", required=False)


class LabelFields(forms.Form):
    name = forms.CharField(max_length=200)
    per = forms.ChoiceField(
        label="The figures are for",
        choices=[("100g", "100 g or ml"), ("serving", "One serving")],
        widget=forms.RadioSelect,
    )
    serving_grams = AmountField("g", zero=False, required=False, label="A serving weighs (g, optional)")
    energy_kcal = _figure("Energy", "kcal", MAX_KCAL)
    energy_kj = _figure("or energy", "kJ", MAX_KCAL * KJ_PER_KCAL)
    fat_g = _figure("Fat")
    saturated_fat_g = _figure("Saturated fat")
    carbohydrate_g = _figure("Carbohydrate")
    sugar_g = _figure("Sugar")
    fibre_g = _figure("Fibre")
    protein_g = _figure("Protein")
    salt_g = _figure("Salt", most=100)
    sodium_mg = _figure("or sodium", "mg", 40_000)
    allergens = forms.MultipleChoiceField(
        label="It contains, or may contain",
        choices=list(ALLERGEN_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    allergens_complete = forms.BooleanField(
        label="I read the ingredients, and it has none of the others",
        required=False,
        help_text="Without this, its allergens count as unknown.",
    )

    def figures(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.endswith(("_kcal", "_kj", "_g", "_mg"))]

    @staticmethod
    def filled_from(food: PackagedFood) -> Mapping[str, Any]:
        numbers = food.nutrition | {"serving_grams": food.serving_grams}
        return {name: as_typed(value) for name, value in numbers.items() if value is not None} | {
            "name": food.name,
            "per": food.per,
            "allergens": food.seen_allergens,
            "allergens_complete": food.allergens_known,
        }


class PersonalFoodForm(LabelFields):
    piece_grams = AmountField(
        "g", zero=False, required=False, label="One piece weighs (g, optional)", help_text="For “2 of them”."
    )
    liquid = forms.BooleanField(label="It is a liquid, and the label goes by ml", required=False)
    cup_grams = AmountField(
        "g",
        zero=False,
        required=False,
        label="One cup weighs (g)",
        help_text="For cups and spoons of a solid.",
    )
    group = forms.ChoiceField(
        label="Food group",
        choices=[
            ("", "Not sure"),
            (NO_GROUP, "None of these"),
            *((group, MEASURE_BY_KEY[f"{group}_units"].label) for group in FOOD_GROUPS),
        ],
        required=False,
        help_text="For diets that count food units.",
    )
    aisle = forms.ChoiceField(choices=[(aisle, aisle) for aisle in AISLES], required=False)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_aisle(self) -> str:
        return str(self.cleaned_data["aisle"] or AISLES[-1])

    @staticmethod
    def filled_from(food: PackagedFood) -> Mapping[str, Any]:
        weights = {name: as_typed(g) for name in ("piece_grams", "cup_grams") if (g := getattr(food, name))}
        choices = {name: getattr(food, name) for name in ("liquid", "group", "aisle")}
        return {**LabelFields.filled_from(food), **weights, **choices, "seen": fingerprint(food)}


def as_typed(value: float) -> str:
    """Never with three decimals, which could be read back as thousands."""
    return f"{value:.2f}".rstrip("0").rstrip(".")
