"""One entry's cooking: how much is cooked, its leftovers, and who else eats it."""

import datetime as dt
import uuid
from typing import Any, get_args

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.once import stores_request_key
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.wording import listed
from mealplanner.households.models import Member
from mealplanner.plans import cooking, entries, portions, undoing
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import PotNote, day_in_words, notes_on
from mealplanner.plans.pots import Pot, pot_of
from mealplanner.plans.undo_views import announce
from mealplanner.plans.views import sharing
from mealplanner.plans.views.cooking_layout import pot_context
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import FIRST_DAY, LAST_DAY
from mealplanner.web.redirects import local_path


class _CookedForm(forms.Form):
    cooked_servings = forms.FloatField(
        label="Servings to cook",
        required=False,
        min_value=0.25,
        max_value=cooking.MAX_COOKED_SERVINGS,
        help_text="Cook more for guests or the freezer. Leave it empty to cook just what is planned.",
    )

    def __init__(self, data: Any, pot: Pot, own: list[Entry]) -> None:
        asked = max(portion.cooked_servings or 0 for portion in own)
        is_fixed = pot.is_cooked or pot.batch_servings
        super().__init__(
            data, initial={"cooked_servings": _plain(pot.cooked_servings if is_fixed else asked)}
        )
        if pot.is_cooked:
            field = self.fields["cooked_servings"]
            field.label, field.help_text = "Servings cooked", "Put it right if you made more, or fewer."


class _LeftoverForm(forms.Form):
    day = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    meal = forms.ChoiceField(choices=[(meal, meal.capitalize()) for meal in MEALS])
    servings = forms.FloatField(label="Your servings", min_value=0.25, max_value=entries.MAX_SERVINGS)
    only_me = forms.BooleanField(required=False)
    request_key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def clean_day(self) -> dt.date:
        day: dt.date = self.cleaned_data["day"]
        if not FIRST_DAY <= day <= LAST_DAY:
            raise ValidationError(f"Give a day in the years {FIRST_DAY.year} to {LAST_DAY.year}.")
        return day


class _ShareForm(forms.Form):
    entry = forms.IntegerField(required=False)  # another of the person's meals from the same pot
    member = forms.IntegerField(required=False)
    if_planned = forms.ChoiceField(
        choices=[(way, way) for way in get_args(portions.IfPlanned)], required=False
    )


@stores_request_key
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def cooking_page(request: UserRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.of(request.user.pk), pk=pk, off_plan=False)
    pot, company = pot_of(entry), portions.company_of(entry)
    action, here = request.POST.get("action"), request.get_full_path()
    back = local_path(request.GET.get("next", "")) or reverse("panel:day", args=[entry.day])
    own = [portion for portion in pot.entries if portion.user_id == entry.user_id]
    cooked = _CookedForm(request.POST if action == "cook" else None, pot, own)
    leftover = _LeftoverForm(
        request.POST if action == "leftover" else None, initial=_next_leftover(own[-1], company)
    )
    try:
        if cooked.is_valid():
            _set_cooked(request, entry, cooked.cleaned_data["cooked_servings"], here)
        elif leftover.is_valid():
            _plan_leftovers(request, entry, leftover.cleaned_data, here)
        elif action == "share":
            _share(request, entry, own, here)
        elif action == "take_back":
            sharing.take_back(request, forms.IntegerField().clean(request.POST.get("portion")), here)
        else:
            names = listed([member.name for member in company])
            context = {"cooked": cooked, "leftover": leftover, "back": back, "company": names}
            return render(request, "plans/cooking.html", pot_context(entry, pot) | context)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(here)


@require_POST
def drop_leftover(request: UserRequest, pk: int, leftover: int) -> HttpResponse:
    with undoing.recording(request.user):
        entries.remove(get_object_or_404(Entry, user=request.user, pk=leftover))
    return redirect("plans:cooking", pk)


def _set_cooked(request: UserRequest, entry: Entry, servings: float | None, back: str) -> None:
    with undoing.recording(request.user, what=f"Changed the cooking of {entry.title}") as change:
        cooking.set_cooked_servings(entry, servings)
    announce(request, change, "Saved. The shopping list follows.", back)


def _plan_leftovers(request: UserRequest, entry: Entry, asked: dict[str, Any], back: str) -> None:
    key = asked["request_key"]
    with undoing.recording(request.user, request_key=key) as change:
        added, shared = portions.plan_leftovers(
            entry,
            asked["day"],
            asked["meal"],
            asked["servings"],
            request_key=key,
            for_all=not asked["only_me"],
        )
    if added.removed_at:
        raise ValidationError("Those leftovers were planned and then removed. Plan them again below.")
    text = f"Leftovers are planned for {added.meal} on {day_in_words(added.day, entry.day)}"
    text += f", for {listed(['you', *shared.names])}." if shared.given else "."
    pot = pot_of(added)
    if pot.is_thawed(added) and pot.today <= pot.fresh_until and not pot.freezes_spare:
        text += f" Freeze them by {day_in_words(pot.fresh_until, added.day)}."
    announce(request, undoing.made_by(request.user, key) or change, text, back)
    sharing.report_left_out(request, shared)
    if warning := notes_on(request.user, [added], {added.pk: pot}).get(added.pk, PotNote()).warning:
        messages.warning(request, warning)


def _share(request: UserRequest, entry: Entry, own: list[Entry], back: str) -> None:
    form = _ShareForm(request.POST)
    asked = form.cleaned_data if form.is_valid() else {}
    chosen = next((each for each in own if each.pk == (asked.get("entry") or entry.pk)), None)
    if not asked or chosen is None:
        raise ValidationError("That meal can no longer be shared from here. Choose again.")
    members = None if asked["member"] is None else [asked["member"]]
    with undoing.recording(request.user) as change:
        shared = portions.share(chosen, members, asked["if_planned"] or "ask")
        change.what = sharing.in_words(shared)
    sharing.report(request, shared, back, change)


def _plain(number: float) -> str:
    return f"{number:g}" if number else ""


def _next_leftover(last: Entry, company: list[Member]) -> dict[str, Any]:
    """Tonight's dinner is tomorrow's lunch, unless those who share it have lunch apart."""
    wanted = ("lunch", "dinner") if last.meal == "dinner" else (last.meal, "dinner")
    together = (meal for meal in wanted if all(meal in member.meals for member in company))
    return {
        "day": min(max(last.day + dt.timedelta(days=1), last.user.today()), LAST_DAY),
        "meal": next(together, last.meal),
        "servings": _plain(last.servings),
        "request_key": uuid.uuid4().hex,
    }
