"""The pages and buttons for those who eat without an account. Each leads back to its `next`."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.households import eaters
from mealplanner.households.eater_form import EaterForm
from mealplanner.households.models import Eater
from mealplanner.households.views import action
from mealplanner.households.wording import eater_in_words, excluded_in_words
from mealplanner.measures import ALLERGENS
from mealplanner.web.actions import next_url, undo_tag


def _eater(request: UserRequest, pk: int) -> Eater:
    return get_object_or_404(eaters.eaters_of(request.user.pk), pk=pk)


def _back(request: UserRequest) -> str:
    return next_url(request, reverse("households:home"))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def edit(request: UserRequest, pk: int | None = None) -> HttpResponse:
    eater = None if pk is None else _eater(request, pk)
    form = EaterForm(request.user, eater, request.POST if request.method == "POST" else None)
    if changed := form.try_to_save():
        tell(request, changed, _back(request))
        return redirect(_back(request))
    return render(request, "households/eater.html", {"eater_form": form, "back": _back(request)})


def tell(request: UserRequest, changed: eaters.Changed, back: str) -> None:
    eater, undo = changed.eater, ""
    notes = [f"Saved. {eater_in_words(eater)}"]
    if changed.kept_from_elsewhere:
        notes.append("This includes a change that was made elsewhere while your page was open.")
    if eater.removed_at:
        notes.append(f"{eater.name} has been removed, and counts only once you bring them back.")
    if changed.dropped:
        notes.append(f"{eater.name} no longer excludes {excluded_in_words(changed.dropped)}.")
        undo = undo_tag("households:exclude_again", eater.pk, exclude=changed.dropped, next=back)
    level = messages.WARNING if len(notes) > 1 else messages.SUCCESS
    if changed.gained and request.user.onboarded_at:
        notes.append("What is already planned stays, with a warning on any dish that is not for them.")
    messages.add_message(request, level, " ".join(notes), extra_tags=undo)


@action
def exclude_again(request: UserRequest, pk: int) -> None:
    eater, names = _eater(request, pk), request.GET.getlist("exclude")
    if set(names) - set(ALLERGENS):
        raise BadRequest(f"What can be excluded: {', '.join(ALLERGENS)}.")
    changed = eaters.change(request.user, eater.pk, {"exclude": []}, {"exclude": names})
    messages.success(request, eater_in_words(changed.eater))


@action
def remove(request: UserRequest, pk: int) -> None:
    eater = eaters.remove(request.user, _eater(request, pk).pk)
    text = f"{eater.name} is no longer at your table."
    if eater.exclude:
        text += f" Meals are no longer kept free of {excluded_in_words(eater.exclude)} for them."
    messages.success(request, text, extra_tags=undo_tag("households:restore_eater", pk, next=_back(request)))


@action
def restore(request: UserRequest, pk: int) -> None:
    messages.success(request, eater_in_words(eaters.restore(request.user, _eater(request, pk).pk)))


@action
def merge(request: UserRequest, pk: int) -> None:
    eater = eaters.merge_into_namesake(request.user, _eater(request, pk).pk)
    undo = undo_tag("households:restore_eater", pk, next=_back(request))
    messages.success(request, f"They are one now. {eater_in_words(eater)}", extra_tags=undo)
