"""A label's fields, for a person's own foods and for the diary."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.foods.food import AISLES
from mealplanner.foods.language.typed_numbers import read_amount
from mealplanner.foods.models import NO_GROUP, PackagedFood
from mealplanner.foods.packaged.barcodes import BarcodeError, read_barcode
from mealplanner.foods.packaged.labels import FIGURES, MOST_GRAMS
from mealplanner.foods.packaged.personal import fingerprint
from mealplanner.measures import (
    ALLERGEN_LABELS,
    FOOD_GROUPS,
    KJ_PER_KCAL,
    MAIN_NUTRIENTS,
    MEASURE_BY_KEY,
    MICRONUTRIENTS,
    NUTRIENTS,
    VITAMIN_D_IU_PER_UG,
)
from mealplanner.web.templatetags.ui import GRAMS_PER_OUNCE

KILOGRAMS_PER_POUND = 0.45359237
GRAMS_BY_UNIT = {"g": 1.0, "ml": 1.0, "mg": 0.001, "oz": GRAMS_PER_OUNCE}
_MASSES = GRAMS_BY_UNIT | dict.fromkeys(("µg", "μg", "ug", "mcg"), 1e-6)  # the micro sign, and Greek mu
_KCAL = {"kcal": 1.0, "cal": 1.0, "kj": 1 / KJ_PER_KCAL}
KILOGRAMS_BY_UNIT = {"kg": 1.0, "lb": KILOGRAMS_PER_POUND, "lbs": KILOGRAMS_PER_POUND}
_LONGEST_NUMBER = 30
_USUALLY_WANTED = ("energy_kcal", "fat_g", "carbohydrate_g", "protein_g")


def wanted_nutrients(ruled: Iterable[str]) -> list[str]:
    """The usual four, and those among the measures that someone has rules for."""
    return [key for key in dict.fromkeys((*_USUALLY_WANTED, *ruled)) if key in NUTRIENTS]


class AmountField(forms.Field):
    """A text box, since a browser's number box drops a decimal comma. Its value is in `unit`."""

    def __init__(
        self, unit: str = "", most: float = MOST_GRAMS, *, zero: bool = True, **options: Any
    ) -> None:
        attributes = {"inputmode": "decimal", "autocomplete": "off", "maxlength": _LONGEST_NUMBER}
        super().__init__(widget=forms.TextInput(attributes), **options)
        self.unit, self.most, self.zero = unit, most, zero
        self.other_units: dict[str, float] = {}

    def to_python(self, value: Any) -> float | None:
        text, unit = str(value or "").strip(), self.unit.lower()
        if text in ("", "-", "–"):
            return None
        if len(text) > _LONGEST_NUMBER:
            raise ValidationError("That is too long for a number.")
        family = next((sizes for sizes in (_MASSES, _KCAL, KILOGRAMS_BY_UNIT) if unit in sizes), {})
        units = {name: size / family[unit] for name, size in family.items()} | self.other_units
        try:
            amount = read_amount(text, units, often_thousands=unit in ("kcal", "kj", "mg"))
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if amount < 0 or amount > self.most or not (amount or self.zero):
            lowest = "from 0" if self.zero else "above 0 and"
            raise ValidationError(f"Give a number {lowest} up to {self.most:,.0f} {self.unit}".strip() + ".")
        return amount


class FigureField(AmountField):
    def __init__(self, key: str) -> None:
        figure = FIGURES[key]
        super().__init__(figure.unit, figure.most, label=f"{figure.label} ({figure.unit})", required=False)
        if key == "vitamin_d_ug":
            self.other_units["iu"] = 1 / VITAMIN_D_IU_PER_UG

    def to_python(self, value: Any) -> float | None:
        text = str(value or "").strip().lower()
        # Countries' daily values differ, and an IU of vitamin A weighs more from plants than from animals.
        if "%" in text or (text.endswith("iu") and not self.other_units):
            raise ValidationError(f"Give the amount in {self.unit}. If the label does not, leave it empty.")
        return super().to_python(value)


class BarcodeField(forms.CharField):
    """Its value has 14 digits."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}), **options)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        try:
            return read_barcode(text) if text else ""
        except BarcodeError as error:
            raise ValidationError(str(error)) from None


@dataclass(frozen=True)
class Fold:
    """Fields that stay out of the way until one of them holds something."""

    fields: list[forms.BoundField]

    @property
    def is_open(self) -> bool:
        return any(field.errors or field.value() for field in self.fields)


class LabelFields(forms.Form):
    wanted: Collection[str] = _USUALLY_WANTED  # the measures that are not folded away
    asks_for_allergens = False

    name = forms.CharField(max_length=200)
    per = forms.ChoiceField(
        label="The figures are for",
        choices=[("100g", "100 g or ml"), ("serving", "One serving")],
        widget=forms.RadioSelect,
    )
    serving_grams = AmountField("g", zero=False, required=False, label="A serving weighs (g, optional)")
    carbohydrate_includes_fibre = forms.BooleanField(
        label="It is a US or Canadian label",
        required=False,
        help_text="Those count fibre in “Total Carbohydrate”, so it is taken off for net carbohydrate.",
    )
    barcode = BarcodeField(label="Barcode (optional)", required=False)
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

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields.update({key: FigureField(key) for key in FIGURES})

    def figures(self) -> list[forms.BoundField]:
        return [self[key] for key in FIGURES]

    def first_figures(self) -> list[forms.BoundField]:
        return [field for field in self.figures() if self._is_first(field.name)]

    def other_figures(self) -> Fold:
        return Fold([field for field in self._folded() if field.name not in MICRONUTRIENTS])

    def micronutrients(self) -> Fold:
        return Fold([field for field in self._folded() if field.name in MICRONUTRIENTS])

    def _is_first(self, key: str) -> bool:
        return FIGURES[key].measure in self.wanted

    def _folded(self) -> list[forms.BoundField]:
        return [field for field in self.figures() if not self._is_first(field.name)]

    @staticmethod
    def filled_from(food: PackagedFood) -> Mapping[str, Any]:
        numbers = food.nutrition | {"serving_grams": food.serving_grams}
        return {name: as_typed(value) for name, value in numbers.items() if value is not None} | {
            "name": food.name,
            "per": food.per,
            "carbohydrate_includes_fibre": food.carbohydrate_includes_fibre,
            "allergens": food.seen_allergens,
            "allergens_complete": food.allergens_known,
        }


class PersonalFoodForm(LabelFields):
    wanted = MAIN_NUTRIENTS
    asks_for_allergens = True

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
        return {
            **LabelFields.filled_from(food),
            **weights,
            **choices,
            "barcode": food.printed_barcode,
            "seen": fingerprint(food),
        }


def as_typed(value: float) -> str:
    """Never with three decimals, which could be read back as thousands."""
    text = f"{value:.{2 if value >= 1 else 4}f}".rstrip("0").rstrip(".")
    return f"{text}0" if text[-4:-3] == "." else text
