from django import forms

from mealplanner.households.membership import MAX_SERVINGS, MIN_SERVINGS, USUAL_MEALS, USUAL_NAME
from mealplanner.households.models import MAX_NAME_LENGTH
from mealplanner.recipes.courses import MEALS

MEAL_CHOICES = [(meal, meal.capitalize()) for meal in MEALS]


class MealsForm(forms.Form):
    meals = forms.MultipleChoiceField(
        label="Meals that you eat with the household",
        choices=MEAL_CHOICES,
        initial=USUAL_MEALS,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Housemates can give you portions of these. Suggestions for them leave out whatever anyone "
        "at the table excludes.",
    )


class StartForm(MealsForm):
    name = forms.CharField(label="Name of the household", max_length=MAX_NAME_LENGTH, initial=USUAL_NAME)

    field_order = ["name", "meals"]


class SettingsForm(StartForm):
    servings = forms.FloatField(
        label="Your portion of a shared dish, in servings",
        required=False,
        min_value=MIN_SERVINGS,
        max_value=MAX_SERVINGS,
        help_text="Leave it empty to get the portion that fits your diet that day.",
    )


class InvitationForm(forms.Form):
    note = forms.CharField(label="Who is it for? (optional)", max_length=MAX_NAME_LENGTH, required=False)
