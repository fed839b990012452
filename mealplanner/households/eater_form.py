"""An eater's form, for the household's pages and for set-up."""

import json
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diets.dislikes import Understood, explain
from mealplanner.diets.forms import AvoidForm, clean_dislikes
from mealplanner.households import eaters
from mealplanner.households.forms import MEAL_CHOICES
from mealplanner.households.models import MAX_NAME_LENGTH, Eater
from mealplanner.households.wording import PORTIONS, portion_in_words
from mealplanner.measures import ALLERGEN_LABELS
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import servings

_NOTHING_SEEN: dict[str, Any] = {"name": None, "portion": None, "meals": [], "exclude": [], "dislikes": []}


class EaterForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, error_messages={"required": "Give them a name."})
    portion = forms.FloatField(label="Eats as much as", widget=forms.RadioSelect)
    meals = forms.MultipleChoiceField(
        label="Eats at home at",
        choices=MEAL_CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="These meals are cooked and bought for them too.",
    )
    exclude = forms.MultipleChoiceField(
        label="Must never have",
        choices=list(ALLERGEN_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Left out of everything that is suggested or planned for their meals.",
    )
    dislikes = forms.CharField(
        label="Ingredients they dislike",
        required=False,
        help_text="Foods or groups, separated by commas. Auto-plan keeps them out of their meals.",
        widget=forms.Textarea({"placeholder": "mushrooms, spicy food", "rows": 2}),
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # what the page first showed

    shortcuts = AvoidForm.shortcuts
    use_required_attribute = False  # set-up's buttons also lead on from an empty form

    def __init__(self, user: User, eater: Eater | None = None, data: Any = None) -> None:
        self.user, self.eater = user, eater
        shown = eaters.fields_of(eater or Eater(meals=list(MEALS)))
        initial: dict[str, Any] = {
            "portion": float(shown["portion"]),
            "dislikes": ", ".join(shown["dislikes"]),
        }
        super().__init__(data, initial=shown | initial | {"seen": json.dumps(shown) if eater else ""})
        self.fields["portion"].widget.choices = [
            (
                repr(size),
                f"{PORTIONS[size]} ({servings(size)})" if size in PORTIONS else portion_in_words(size),
            )
            for size in sorted({*PORTIONS, initial["portion"]})
        ]

    def clean_dislikes(self) -> list[str]:
        return clean_dislikes(self.cleaned_data["dislikes"], self.eater.dislikes if self.eater else [])

    def understood(self) -> list[Understood]:
        stored = self.eater.dislikes if self.eater else []
        return explain(self.user.pk, self.cleaned_data.get("dislikes", []) if self.is_bound else stored)

    def is_blank(self) -> bool:
        return not any(self[name].value() for name in ("name", "exclude", "dislikes"))

    def try_to_save(self) -> eaters.Changed | None:
        """None if the form has errors to show."""
        if not self.is_valid():
            return None
        fields = {name: self.cleaned_data[name] for name in eaters.FIELDS}
        try:
            if self.eater:
                return eaters.change(self.user, self.eater.pk, self._seen(), fields)
            return eaters.Changed(eaters.add(self.user, **fields), fields["exclude"], [], [])
        except ValidationError as error:
            self.add_error(None, error)
            return None

    def _seen(self) -> dict[str, Any]:
        """A page that cannot say what it showed can only add to the lists."""
        try:
            seen = json.loads(self.cleaned_data["seen"])
            is_whole = seen.keys() == _NOTHING_SEEN.keys()
            return (
                seen
                if is_whole and all(isinstance(seen[name], list) for name in eaters.LISTS)
                else _NOTHING_SEEN
            )
        except (ValueError, AttributeError, RecursionError):
            return _NOTHING_SEEN
