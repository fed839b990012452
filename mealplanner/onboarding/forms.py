"""What set-up asks that no other page's form does."""

from typing import Any

from django import forms

from mealplanner.accounts.forms import time_zone_choices
from mealplanner.accounts.models import User, validate_time_zone
from mealplanner.weeks.forms import CookDaysField, EffortField
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.habits import change_habits


class EffortForm(forms.Form):
    """Saves only what was changed on its page, so that an old tab resets nothing."""

    effort = EffortField()
    cook_days = CookDaysField()
    shown_effort = forms.CharField(required=False, widget=forms.HiddenInput)
    shown_cook_days = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, user: User, data: Any = None) -> None:
        habits = Habits.of(user.pk)
        initial = {"effort": habits.effort, "cook_days": habits.cook_days}
        super().__init__(data, initial=initial | {f"shown_{name}": str(initial[name]) for name in initial})
        self.fields["effort"].label = "Effort over a week"
        self._user = user

    def save(self) -> None:
        given, changes = self.cleaned_data, dict[str, Any]()
        if given["effort"] not in ("", given["shown_effort"]):
            changes["effort"] = given["effort"]
        days = sorted(set(given["cook_days"]))
        if str(days) != (given["shown_cook_days"] or "[]"):
            changes["cook_days"] = days
        if changes:
            change_habits(self._user.pk, **changes)


class AnswerForm(forms.Form):
    recipe = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    value = forms.IntegerField(min_value=1, max_value=5, required=False)  # none skips the dish
    clear = forms.BooleanField(required=False)


class TimeZoneForm(forms.Form):
    # Any valid name, since browsers report some that the list leaves out.
    time_zone = forms.CharField(
        max_length=64,
        validators=[validate_time_zone],
        widget=forms.Select,
        help_text="Your days begin at midnight here.",
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"time_zone": user.time_zone})
        widget = self.fields["time_zone"].widget
        widget.choices = list(({user.time_zone: user.time_zone} | dict(time_zone_choices())).items())
        widget.attrs["data-detect-time-zone"] = zone_is_unset(user) and data is None


def zone_is_unset(user: User) -> bool:
    return user.onboarded_at is None and user.time_zone == "UTC"
