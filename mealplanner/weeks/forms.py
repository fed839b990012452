"""Auto-plan's settings as a form."""

import calendar
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db import transaction

from mealplanner.costs.changes import settle_currency
from mealplanner.households.sharing import kitchen_of
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.habits import change_habits, locked_habits
from mealplanner.weeks.solver.problem import KINDS

_COOKED_MEALS_A_WEEK = 14
_MINUTES_A_DAY = 24 * 60
_LARGEST_BUDGET = 100_000_000  # some currencies count a week's food in millions
_DAMAGED = "This page is damaged. Reload it, and make your changes again."
_WEEKDAYS = range(7)
_BOUNDS = {"min": "at least", "max": "at most"}
# The prefix of each weekday's field, and the setting that holds them.
_MINUTES = {"minutes": "max_minutes", "day_minutes": "day_minutes"}
_STORED_AS_THEY_ARE = (
    "effort",
    "cook_days",
    "same_breakfasts",
    "own_recipes_only",
    "for_housemates",
    "budget",
    "leftover_days",
)
# Release 0.1.0's form had only these, and there a field that was not posted was cleared.
_FIRST_FIELDS = {
    "leftover_days",
    *(f"minutes_{weekday}" for weekday in _WEEKDAYS),
    *(f"{kind}_{bound}" for kind in KINDS for bound in _BOUNDS),
}


@dataclass(frozen=True)
class EffortInWords:
    name: str
    meaning: str


EFFORTS: dict[str, EffortInWords] = {
    Habits.Effort.LIGHT: EffortInWords("Light", "About 10 recipes and 3 hours a week, with many leftovers"),
    Habits.Effort.USUAL: EffortInWords(
        "Usual", "About 14 recipes and 5 hours. Dinner is often tomorrow’s lunch"
    ),
    Habits.Effort.VARIED: EffortInWords("Varied", "Something new every day, with more to cook and to buy"),
}


class EffortField(forms.ChoiceField):
    """Drawn by weeks/effort_field.html. Left out of a post, it cleans to an empty string."""

    efforts = EFFORTS

    def __init__(self, **options: Any) -> None:
        super().__init__(
            label="How much do you want to cook?",
            choices=[(value, words.name) for value, words in EFFORTS.items()],
            widget=forms.RadioSelect,
            required=False,
            **{"initial": Habits.Effort.USUAL, **options},
        )


class WeekdaysField(forms.TypedMultipleChoiceField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(
            label=label,
            help_text=help_text,
            choices=list(enumerate(calendar.day_name)),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


class CookDaysField(WeekdaysField):
    def __init__(self) -> None:
        super().__init__(
            "Days on which you cook",
            "On other days nothing takes over 10 minutes. Choose none to cook on any day.",
        )


def _number_field(label: str, least: int, most: int) -> forms.Field:
    return forms.IntegerField(
        label=label,
        min_value=least,
        max_value=most,
        required=False,
        widget=forms.NumberInput({"aria-label": label}),
    )


class HabitsForm(forms.Form):
    """Saves only what differs from what its page showed, so a stale tab undoes nothing."""

    shown = forms.JSONField(
        widget=forms.HiddenInput, error_messages=dict.fromkeys(("required", "invalid"), _DAMAGED)
    )
    effort = EffortField()
    cook_days = CookDaysField()
    meals = forms.MultipleChoiceField(
        label="Meals to plan",
        help_text="The others stay empty, for you to fill.",
        choices=[(meal, meal.capitalize()) for meal in MEALS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one meal."},
    )
    same_breakfasts = forms.BooleanField(label="Keep the same breakfasts through the week", required=False)
    own_recipes_only = forms.BooleanField(label="Plan only from my own recipes", required=False)
    for_housemates = forms.BooleanField(
        label="Plan shared meals for my housemates too",
        help_text="Each gets a portion within their own diet, in their own plan.",
        required=False,
    )
    budget = forms.FloatField(
        label="Weekly budget",
        help_text="For the week’s list, in whole packs. Until you give prices, they are a model’s estimates.",
        min_value=1,
        max_value=_LARGEST_BUDGET,
        required=False,
    )
    leftover_days = WeekdaysField(
        "Leftover nights", "On these days dinner is one that was cooked before, wherever that fits your diet."
    )

    def __init__(self, habits: Habits, data: Any = None) -> None:
        super().__init__(data)
        self._habits = habits
        if len(kitchen_of(habits.user_id)) < 2:
            del self.fields["for_housemates"]
        for weekday, name in enumerate(calendar.day_name):
            for prefix, words in (("minutes", "one dish"), ("day_minutes", "the whole day")):
                label = f"{name}, minutes for {words}"
                self.fields[f"{prefix}_{weekday}"] = _number_field(label, 1, _MINUTES_A_DAY)
        for kind, (label, _) in KINDS.items():
            for bound, words in _BOUNDS.items():
                self.fields[f"{kind}_{bound}"] = _number_field(f"{label}, {words}", 0, _COOKED_MEALS_A_WEEK)
        self._stored = {name: value for name, value in _as_fields(habits).items() if name in self.fields}
        self.initial = self._stored | {"shown": self._stored}
        if self.is_bound and not data.get("shown"):
            self.data = self._completed(data)

    def weekdays(self) -> list[forms.BoundField]:
        """Each day's minutes for one dish, as released."""
        return [for_a_dish for _, (for_a_dish, _) in self.minutes()]

    def minutes(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (name, [self[f"{prefix}_{weekday}"] for prefix in _MINUTES])
            for weekday, name in enumerate(calendar.day_name)
        ]

    def kinds(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(label, [self[f"{kind}_{bound}"] for bound in _BOUNDS]) for kind, (label, _) in KINDS.items()]

    def uses_finer_settings(self) -> bool:
        finer = [field for _, fields in (*self.minutes(), *self.kinds()) for field in fields]
        return any(
            field.errors or field.value() not in (None, "", []) for field in [*finer, self["leftover_days"]]
        )

    def clean_shown(self) -> dict[str, Any]:
        shown = self.cleaned_data["shown"]
        if not isinstance(shown, dict):
            raise forms.ValidationError(_DAMAGED)
        return shown

    def clean_effort(self) -> str:
        return str(self.cleaned_data["effort"] or self._stored["effort"])

    def clean(self) -> None:
        merged = self._stored | self._changes()
        for kind in KINDS:
            low, high = (merged[f"{kind}_{bound}"] for bound in _BOUNDS)
            if low is not None and high is not None and low > high:
                self.add_error(f"{kind}_min", f"This is above the maximum of {high}.")

    @transaction.atomic
    def save(self) -> None:
        user, changes = self._habits.user, self._changes()
        if changes.get("budget"):
            settle_currency(user)
        change_habits(user.pk, **_as_settings(_as_fields(locked_habits(user.pk)) | changes))

    def _changes(self) -> dict[str, Any]:
        shown = self.cleaned_data.get("shown", {})
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in self._stored and name in shown and value != shown[name]
        }

    def _completed(self, data: Mapping[str, Any]) -> dict[str, Any]:
        """A post that did not come from this page, with the stored values of the fields that it lacks."""
        posted = {
            name: field.widget.value_from_datadict(data, self.files, name)
            for name, field in self.fields.items()
            if name in data and name in self._stored
        }
        if not posted or not _FIRST_FIELDS.isdisjoint(posted):
            posted = dict.fromkeys(_FIRST_FIELDS) | posted
        return self._stored | posted | {"shown": json.dumps(self._stored)}


def _as_fields(habits: Habits) -> dict[str, Any]:
    fields = {name: getattr(habits, name) for name in _STORED_AS_THEY_ARE}
    fields["meals"] = [meal for meal in MEALS if meal not in habits.unplanned_meals]
    if habits.budget and habits.budget.is_integer():
        fields["budget"] = int(habits.budget)
    for prefix, setting in _MINUTES.items():
        fields |= {f"{prefix}_{day}": getattr(habits, setting).get(str(day)) for day in _WEEKDAYS}
    stored = {frequency["kind"]: frequency for frequency in habits.frequencies}
    return fields | {
        f"{kind}_{bound}": stored.get(kind, {}).get(bound) for kind in KINDS for bound in _BOUNDS
    }


def _as_settings(fields: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: fields[name] for name in _STORED_AS_THEY_ARE}
    values |= {name: sorted(set(fields[name])) for name in ("cook_days", "leftover_days")}
    values["unplanned_meals"] = [meal for meal in MEALS if meal not in fields["meals"]]
    for prefix, setting in _MINUTES.items():
        values[setting] = {str(day): limit for day in _WEEKDAYS if (limit := fields[f"{prefix}_{day}"])}
    bounds = [
        {"kind": kind, "min": fields[f"{kind}_min"] or None, "max": fields[f"{kind}_max"]} for kind in KINDS
    ]
    return values | {"frequencies": [each for each in bounds if each["min"] or each["max"] is not None]}
