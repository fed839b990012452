"""Four short steps. Each is saved as it is left, and every one can be skipped."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mealplanner.accounts.forms import time_zone_choices
from mealplanner.accounts.models import User, validate_time_zone
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.editing import Saved, add_to_diet
from mealplanner.diets.forms import AvoidForm, BaseForm, CookingForm
from mealplanner.diets.targets import TargetsForm
from mealplanner.diets.telling import tell
from mealplanner.onboarding.sampler import recipes_to_rate
from recommender.feedback import stars_of

_STEPS = {"start": "Diet", "avoid": "Avoid", "cooking": "Cooking", "taste": "Taste"}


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
        widget.attrs["data-detect-time-zone"] = _zone_is_unset(user) and data is None


def _zone_is_unset(user: User) -> bool:
    return user.onboarded_at is None and user.time_zone == "UTC"


def _posted(request: UserRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _step(request: UserRequest, name: str, **context: Any) -> HttpResponse:
    steps = [(f"onboarding:{step}", label) for step, label in _STEPS.items()]
    context |= {"steps": steps, "step": list(_STEPS).index(name) + 1, "action": f"onboarding:{name}"}
    return render(request, f"onboarding/{name}.html", context)


def _mark_onboarded(user: User) -> None:
    user.onboarded_at = user.onboarded_at or timezone.now()
    user.save(update_fields=["onboarded_at", "time_zone"])


def _onwards(request: UserRequest, saved: Saved, step: str, headline: str = "") -> HttpResponse:
    """Each step's Undo leads back to it."""
    tell(request, saved, headline, back_to=request.path)
    return redirect(f"onboarding:{step}")


@require_http_methods(["GET", "POST"])
@never_cache
def start(request: UserRequest) -> HttpResponse:
    form = TargetsForm(request.user, _posted(request))
    if saved := form.try_to_save():
        had_others = saved.replaced.rules and saved.replaced.rules != saved.version.rules
        return _onwards(request, saved, "avoid", "Your earlier rules are replaced." if had_others else "")
    return _step(request, "start", form=form, base=form.base)


@require_http_methods(["GET", "POST"])
@never_cache
def avoid(request: UserRequest) -> HttpResponse:
    base = BaseForm(request.user, _posted(request))
    form = AvoidForm(base.version, _posted(request))
    if form.is_valid():
        return _onwards(request, base.save(**form.cleaned_data), "cooking")
    return _step(request, "avoid", avoid=form, base=base)


@require_http_methods(["GET", "POST"])
@never_cache
def cooking(request: UserRequest) -> HttpResponse:
    user, data = request.user, _posted(request)
    base = BaseForm(user, data)
    limits, zone = CookingForm(base.version, data), TimeZoneForm(user, data)
    if limits.is_valid() and zone.is_valid():
        user.time_zone = zone.cleaned_data["time_zone"]
        _mark_onboarded(user)
        return _onwards(request, base.save(**limits.cleaned_data), "taste")
    return _step(request, "cooking", cooking=limits, zone=zone, base=base)


@require_safe
def taste(request: UserRequest) -> HttpResponse:
    recipes = recipes_to_rate(request.user)
    stars = stars_of(request.user.pk, [recipe.pk for recipe in recipes])
    return _step(request, "taste", cards=[(recipe, stars.get(recipe.pk)) for recipe in recipes])


@require_POST
def finish(request: UserRequest) -> HttpResponse:
    """Also the way to skip the rest, which still takes the browser's time zone and what is to be avoided."""
    base = BaseForm(request.user, request.POST)
    avoided = AvoidForm(base.version, request.POST)
    if not avoided.is_valid():
        return _step(request, "avoid", avoid=avoided, base=base)
    zone = TimeZoneForm(request.user, request.POST)
    if _zone_is_unset(request.user) and zone.is_valid():
        request.user.time_zone = zone.cleaned_data["time_zone"]
    _mark_onboarded(request.user)
    if any(avoided.cleaned_data.values()):
        saved = add_to_diet(request.user, ticked=base.ticked, **avoided.cleaned_data)
        tell(request, saved, "What you avoid is saved.")
    return redirect("/")
