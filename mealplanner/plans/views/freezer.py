from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.plans import freezer, undoing
from mealplanner.plans.models import Entry
from mealplanner.plans.undo_views import announce
from mealplanner.web.redirects import local_path
from mealplanner.web.templatetags.ui import servings

_LEFT = forms.FloatField(error_messages={"required": "Say how many servings are left."})


@require_safe
@never_cache
def freezer_page(request: UserRequest) -> HttpResponse:
    stored = freezer.in_freezer(request.user)
    context = {
        "frozen": [each for each in stored if each.pot.is_cooked],
        "coming": [each for each in stored if not each.pot.is_cooked],
        "fresh": freezer.in_fridge(request.user),
    }
    return render(request, "plans/freezer.html", context)


@require_POST
def change_spare(request: UserRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.of(request.user.pk), pk=pk)
    back = local_path(request.POST.get("next", "")) or reverse("plans:freezer")
    try:
        with undoing.recording(request.user) as change:
            if "freeze" in request.POST:
                freezes = request.POST["freeze"] == "true"
                freezer.freeze_spare(entry, freezes)
                change.what = f"{'Put' if freezes else 'Took'} the spare {entry.title} "
                change.what += "in the freezer" if freezes else "off the freezer’s list"
            else:
                left = _LEFT.clean(request.POST.get("left"))
                freezer.leave_spare(entry, left)
                change.what = (
                    f"Left {servings(left)} of {entry.title}"
                    if left
                    else f"Struck off the spare {entry.title}"
                )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    return announce(request, change, f"{change.what}.", back)
