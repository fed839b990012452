from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.labels import MAX_KCAL
from mealplanner.foods.pages.personal_forms import (
    GRAMS_BY_UNIT,
    KILOGRAMS_BY_UNIT,
    AmountField,
    LabelFields,
    as_typed,
    wanted_nutrients,
)
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import display_unit

__all__ = [
    "AmountField",
    "AmountForm",
    "CaloriesForm",
    "FoodForm",
    "LabelForm",
    "OffPlanForm",
    "ProductForm",
    "WeightForm",
    "as_typed",
    "valid",
]

_Form = TypeVar("_Form", bound=forms.Form)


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
        return {"servings": amount} if unit == "servings" else {"grams": amount * GRAMS_BY_UNIT[unit]}


class ProductForm(OffPlanForm, AmountForm):
    """The amount is one that was offered, as a `choice` such as "170 g", or else the typed one."""

    choice = forms.CharField(required=False, max_length=50)

    def __init__(self, user: User, data: Any = None, **options: Any) -> None:
        if data and data.get("choice"):
            data = data.copy()
            data["amount"], _, data["unit"] = data["choice"].partition(" ")
        super().__init__(user, data, **options)
        self.fields["amount"].label = "Another amount"


class LabelForm(OffPlanForm, AmountForm, LabelFields):
    """It asks first for the usual four figures and for what the person's diet counts."""

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(user, *arguments, **options)
        diet = current_version(user).diet
        self.wanted = wanted_nutrients(rule.measure for rule in diet.rules)
        if "net_carbohydrate_g" in self.wanted:
            self.wanted.append("fibre_g")
        self.asks_for_allergens = bool(diet.exclude)

    @staticmethod
    def filled_from(food: PackagedFood) -> Mapping[str, Any]:
        last = food.last_grams or food.last_servings
        amount = {"amount": as_typed(last)} if last else {}
        by_weight = food.last_grams or (not last and food.per == "100g")
        return {**LabelFields.filled_from(food), **amount, "unit": "g" if by_weight else "servings"}


class WeightForm(forms.Form):
    unit = forms.ChoiceField(choices=[("kg", "kg"), ("lb", "lb")])
    weight = forms.CharField(error_messages={"required": "Type your weight first."})

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors:
            # A unit typed after the number wins over the one chosen beside it.
            typed = AmountField(given["unit"], zero=False).clean(given["weight"])
            given["kilograms"] = typed * KILOGRAMS_BY_UNIT[given["unit"]]
        return given


def valid(form: _Form) -> _Form:
    if not form.is_valid():
        raise ValidationError([str(message) for errors in form.errors.values() for message in errors])
    return form
