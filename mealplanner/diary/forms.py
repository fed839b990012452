from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diary.labels import MAX_KCAL
from mealplanner.diary.models import PackagedFood
from mealplanner.diary.records import KILOGRAMS_PER_POUND
from mealplanner.diary.typed_numbers import read_amount
from mealplanner.foods.measures import ALLERGEN_LABELS, KJ_PER_KCAL
from mealplanner.plans.entries import MAX_GRAMS
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import GRAMS_PER_OUNCE, display_unit

_GRAMS = {"g": 1.0, "ml": 1.0, "mg": 0.001, "oz": GRAMS_PER_OUNCE}
_KCAL = {"kcal": 1.0, "cal": 1.0, "kj": 1 / KJ_PER_KCAL}
_KILOGRAMS = {"kg": 1.0, "lb": KILOGRAMS_PER_POUND, "lbs": KILOGRAMS_PER_POUND}
_LONGEST_NUMBER = 30
_Form = TypeVar("_Form", bound=forms.Form)


class AmountField(forms.Field):
    """A text box, since a browser's number box drops a decimal comma. Its value is in `unit`."""

    def __init__(self, unit: str = "", most: float = MAX_GRAMS, *, zero: bool = True, **options: Any) -> None:
        attributes = {"inputmode": "decimal", "autocomplete": "off", "maxlength": _LONGEST_NUMBER}
        super().__init__(widget=forms.TextInput(attributes), **options)
        self.unit, self.most, self.zero = unit, most, zero

    def to_python(self, value: Any) -> float | None:
        text, unit = str(value or "").strip(), self.unit.lower()
        if text in ("", "-", "–"):
            return None
        if len(text) > _LONGEST_NUMBER:
            raise ValidationError("That is too long for a number.")
        family = next((sizes for sizes in (_GRAMS, _KCAL, _KILOGRAMS) if unit in sizes), {})
        units = {name: size / family[unit] for name, size in family.items()}
        try:
            amount = read_amount(text, units, often_thousands=unit in ("kcal", "kj", "mg"))
        except ValueError as error:
            raise ValidationError(str(error)) from None
        if amount < 0 or amount > self.most or not (amount or self.zero):
            lowest = "from 0" if self.zero else "above 0 and"
            raise ValidationError(f"Give a number {lowest} up to {self.most:,.0f} {self.unit}".strip() + ".")
        return amount


def _figure(label: str, unit: str = "g", most: float = MAX_GRAMS) -> AmountField:
    return AmountField(unit, most, label=f"{label} ({unit})", required=False)


class OffPlanForm(forms.Form):
    meal = forms.ChoiceField(choices=[(meal, meal.capitalize()) for meal in MEALS], widget=forms.RadioSelect)
    key = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)


class FoodForm(OffPlanForm):
    choice = forms.CharField(max_length=300, error_messages={"required": "Choose a food and an amount."})

    def clean_choice(self) -> tuple[str, float]:
        grams, _, key = self.cleaned_data["choice"].partition(" ")
        return key, forms.FloatField().clean(grams)


class CaloriesForm(OffPlanForm):
    name = forms.CharField(label="What was it? (optional)", required=False, max_length=200)

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(user, *arguments, **options)
        self.factor, unit = display_unit("energy_kcal", user)
        self.fields["energy"] = AmountField(
            unit, MAX_KCAL * self.factor, zero=False, label=f"Energy ({unit})", help_text="A guess is fine."
        )

    def clean_energy(self) -> float:
        return float(self.cleaned_data["energy"] / self.factor)


class AmountForm(forms.Form):
    amount = AmountField(label="You had", zero=False)
    unit = forms.ChoiceField(
        label="Measured in", choices=[("g", "g or ml"), ("oz", "oz"), ("servings", "servings")]
    )

    def portion(self) -> dict[str, float]:
        amount, unit = self.cleaned_data["amount"], self.cleaned_data["unit"]
        return {"servings": amount} if unit == "servings" else {"grams": amount * _GRAMS[unit]}


class LabelForm(OffPlanForm, AmountForm):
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
        numbers["amount"] = food.last_grams or food.last_servings
        return {name: as_typed(value) for name, value in numbers.items() if value is not None} | {
            "name": food.name,
            "per": food.per,
            "unit": "g" if food.last_grams else "servings",
            "allergens": food.seen_allergens,
            "allergens_complete": food.allergens_known,
        }


class WeightForm(forms.Form):
    unit = forms.ChoiceField(choices=[("kg", "kg"), ("lb", "lb")])
    weight = forms.CharField(error_messages={"required": "Type your weight first."})

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors:
            # A unit typed after the number wins over the one chosen beside it.
            typed = AmountField(given["unit"], zero=False).clean(given["weight"])
            given["kilograms"] = typed * _KILOGRAMS[given["unit"]]
        return given


def as_typed(value: float) -> str:
    """Never with three decimals, which could be read back as thousands."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def valid(form: _Form) -> _Form:
    if not form.is_valid():
        raise ValidationError([str(message) for errors in form.errors.values() for message in errors])
    return form
