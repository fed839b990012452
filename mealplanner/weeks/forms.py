import calendar
from dataclasses import dataclass
from typing import Any

from django import forms

from mealplanner.weeks.models import Habits
from mealplanner.weeks.solver.problem import KINDS

_MINUTES = (10, 15, 20, 30, 45, 60, 90)
_COOKED_MEALS_A_WEEK = 14


@dataclass(frozen=True)
class EffortInWords:
    name: str
    meaning: str


EFFORTS: dict[str, EffortInWords] = {
    Habits.Effort.LIGHT: EffortInWords(
        "Light", "Cook a few times, and eat leftovers often. The shortest list."
    ),
    Habits.Effort.USUAL: EffortInWords("Usual", "Cook on most days. Dinner is often the next day’s lunch."),
    Habits.Effort.VARIED: EffortInWords(
        "Varied", "Something new at every meal. Much more cooking and shopping."
    ),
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


class HabitsForm(forms.Form):
    def __init__(self, habits: Habits, data: Any = None) -> None:
        super().__init__(data)
        self._habits = habits
        limits = [("", "No limit"), *((str(minutes), f"Up to {minutes} min") for minutes in _MINUTES)]
        for weekday, name in enumerate(calendar.day_name):
            self.fields[f"minutes_{weekday}"] = forms.TypedChoiceField(
                label=name, choices=limits, coerce=int, empty_value=None, required=False
            )
            self.initial[f"minutes_{weekday}"] = habits.max_minutes.get(str(weekday))
        self.fields["leftover_days"] = forms.TypedMultipleChoiceField(
            label="Leftover nights",
            help_text="On these days dinner is yesterday’s, cooked once, wherever that fits your diet.",
            choices=list(enumerate(calendar.day_name)),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        self.initial["leftover_days"] = habits.leftover_days
        stored = {frequency["kind"]: frequency for frequency in habits.frequencies}
        for kind, (label, _) in KINDS.items():
            for bound, words in (("min", "at least"), ("max", "at most")):
                self.fields[f"{kind}_{bound}"] = forms.IntegerField(
                    min_value=0,
                    max_value=_COOKED_MEALS_A_WEEK,
                    required=False,
                    widget=forms.NumberInput({"aria-label": f"{label}, {words}"}),
                )
                self.initial[f"{kind}_{bound}"] = stored.get(kind, {}).get(bound)

    def weekdays(self) -> list[forms.BoundField]:
        return [self[f"minutes_{weekday}"] for weekday in range(7)]

    def kinds(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(label, [self[f"{kind}_min"], self[f"{kind}_max"]]) for kind, (label, _) in KINDS.items()]

    def clean(self) -> None:
        for kind in KINDS:
            low, high = (self.cleaned_data.get(f"{kind}_{bound}") for bound in ("min", "max"))
            if low is not None and high is not None and low > high:
                self.add_error(f"{kind}_min", f"This is above the maximum of {high}.")

    def save(self) -> None:
        given = self.cleaned_data
        bounds = [
            {"kind": kind, "min": given[f"{kind}_min"] or None, "max": given[f"{kind}_max"]} for kind in KINDS
        ]
        values = {
            "max_minutes": {str(day): limit for day in range(7) if (limit := given[f"minutes_{day}"])},
            "leftover_days": sorted(set(given["leftover_days"])),
            "frequencies": [each for each in bounds if each["min"] or each["max"] is not None],
        }
        Habits.objects.update_or_create(user_id=self._habits.user_id, defaults=values)
