"""A few short steps. Each is saved as it is left, by any of its buttons, and the rest can be skipped."""

import datetime as dt
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.compliance import monday_of
from mealplanner.diets.editing import Saved, add_to_diet
from mealplanner.diets.forms import AvoidForm, BaseForm, CookingForm
from mealplanner.diets.targets import TargetsForm
from mealplanner.diets.telling import tell
from mealplanner.households import eater_views, membership
from mealplanner.households.eater_form import EaterForm
from mealplanner.households.forms import MealsForm
from mealplanner.households.representation import eater_rows, household_json
from mealplanner.households.sharing import eats_alone, kitchen_of
from mealplanner.onboarding.forms import AnswerForm, EffortForm, TimeZoneForm, zone_is_unset
from mealplanner.onboarding.tasting import Tasting
from mealplanner.web.errors import error_response

_STEPS = {"start": "Diet", "avoid": "Avoid", "table": "Table", "cooking": "Cooking", "taste": "Taste"}
_FEWEST_DAYS_TO_PLAN = 3


def _posted(request: UserRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _skips(request: UserRequest) -> bool:
    return request.POST.get("then") == "finish"


def _step(request: UserRequest, name: str, **context: Any) -> HttpResponse:
    context |= {"steps": _STEPS.items(), "step": list(_STEPS).index(name) + 1, "action": f"onboarding:{name}"}
    return render(request, f"onboarding/{name}.html", context)


def _mark_onboarded(user: User) -> None:
    user.onboarded_at = user.onboarded_at or timezone.now()
    user.save(update_fields=["onboarded_at", "time_zone"])


def _end(request: UserRequest) -> None:
    zone = TimeZoneForm(request.user, request.POST)
    if zone_is_unset(request.user) and zone.is_valid():
        request.user.time_zone = zone.cleaned_data["time_zone"]
    _mark_onboarded(request.user)


def _onwards(request: UserRequest, step: str, saved: Saved | None = None, headline: str = "") -> HttpResponse:
    """To `step`, unless the button that was pressed names another. Each step's Undo leads back to it."""
    if saved:
        tell(request, saved, headline, back_to=request.path)
    if _skips(request):
        _end(request)
        return redirect("/")
    then = request.POST.get("then", "")
    return redirect(f"onboarding:{then if then in _STEPS else step}")


@require_http_methods(["GET", "POST"])
@never_cache
def start(request: UserRequest) -> HttpResponse:
    form = TargetsForm(request.user, _posted(request))
    if _skips(request) and not form.has_changed():
        return _onwards(request, "avoid")
    if saved := form.try_to_save():
        had_others = saved.replaced.rules and saved.replaced.rules != saved.version.rules
        return _onwards(request, "avoid", saved, "Your earlier rules are replaced." if had_others else "")
    return _step(request, "start", form=form, base=form.base)


@require_http_methods(["GET", "POST"])
@never_cache
def avoid(request: UserRequest) -> HttpResponse:
    base = BaseForm(request.user, _posted(request))
    form = AvoidForm(base.version, _posted(request))
    if form.is_valid():
        following = "table" if request.POST.get("who") == "others" else "cooking"
        return _onwards(request, following, base.save(**form.cleaned_data))
    return _avoid_step(request, form, base)


def _avoid_step(request: UserRequest, form: AvoidForm, base: BaseForm) -> HttpResponse:
    alone = eats_alone(request.user.pk)
    return _step(request, "avoid", avoid=form, base=base, alone=alone, who=request.POST.get("who"))


@require_http_methods(["GET", "POST"])
@never_cache
def table(request: UserRequest) -> HttpResponse:
    user, data = request.user, _posted(request)
    member = membership.member_of(user) if len(kitchen_of(user.pk)) > 1 else None
    form = EaterForm(user, data=data)
    own = MealsForm(data, initial={"meals": member.meals}, prefix="own") if member else None
    if data is not None and (own is None or own.is_valid()):
        if member and own and "with_housemates" in data:
            name, meals = member.household.name, own.cleaned_data["meals"]
            membership.change(member, name=name, meals=meals, servings=member.servings)
        wants_another = data.get("then") == "another"
        if form.is_blank() and not wants_another:
            return _onwards(request, "cooking")
        if added := form.try_to_save():
            eater_views.tell(request, added, request.path)
            return redirect(f"{request.path}?another") if wants_another else _onwards(request, "cooking")
    household = household_json(member) if member else None
    return _step(request, "table", eater_form=form, own=own, household=household, **eater_rows(user.pk))


@require_http_methods(["GET", "POST"])
@never_cache
def cooking(request: UserRequest) -> HttpResponse:
    user, data = request.user, _posted(request)
    base = BaseForm(user, data)
    limits, zone, effort = CookingForm(base.version, data), TimeZoneForm(user, data), EffortForm(user, data)
    if limits.is_valid() and zone.is_valid() and effort.is_valid():
        user.time_zone = zone.cleaned_data["time_zone"]
        _mark_onboarded(user)
        effort.save()
        return _onwards(request, "taste", base.save(**limits.cleaned_data))
    return _step(request, "cooking", cooking=limits, zone=zone, effort=effort, base=base)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def taste(request: UserRequest) -> HttpResponse:
    """One dish at a time. An answer names its dish, so one from an old tab is filed under what it showed."""
    tasting, wants_more = Tasting(request.user, request.session), "more" in request.GET
    if request.method != "POST":
        return _step(request, "taste", sheet=tasting.sheet(wants_more))
    form, in_place = AnswerForm(request.POST), "HX-Request" in request.headers
    if not form.is_valid():
        return error_response(request, 400, "An answer names a recipe, and a rating from 1 to 5 or none.")
    if not tasting.answer(**form.cleaned_data):
        messages.info(request, "That recipe is no longer offered to you, so it was not rated.")
        if in_place:
            return HttpResponseClientRefresh()
    if in_place:
        return render(request, "onboarding/taste.html#answered", {"sheet": tasting.sheet(wants_more)})
    return redirect(request.get_full_path())


@require_POST
def finish(request: UserRequest) -> HttpResponse:
    """Also the way to skip the rest, which still takes the browser's time zone and what is to be avoided."""
    base = BaseForm(request.user, request.POST)
    avoided = AvoidForm(base.version, request.POST)
    if not avoided.is_valid():
        return _avoid_step(request, avoided, base)
    _end(request)
    if any(avoided.cleaned_data.values()):
        saved = add_to_diet(request.user, ticked=base.ticked, **avoided.cleaned_data)
        tell(request, saved, "What you avoid is saved.")
    if request.POST.get("then") == "week":
        soon = request.user.today() + dt.timedelta(days=_FEWEST_DAYS_TO_PLAN - 1)
        return redirect("weeks:week", monday_of(soon))
    return redirect("/")
