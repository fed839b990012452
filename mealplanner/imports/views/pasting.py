"""The preview of a pasted recipe."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.imports import runs
from mealplanner.imports.held_back import Audience
from mealplanner.imports.models import ImportRun
from mealplanner.imports.pasting import PastedForm
from mealplanner.recipes.display import reading_context
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.web.limits import rate_limited


def _read(request: UserRequest, form: PastedForm) -> dict[str, Any]:
    recipe = form.previewed(request.user)
    findings = recipe.findings
    return reading_context(recipe, request.user.pk) | {
        "contained": allergen_words(findings.contained, ", "),
        "by_brand": allergen_words(findings.seen - findings.contained, ", "),
        "obstacles": Audience.of(request.user).obstacles(recipe),
    }


def preview_page(request: UserRequest, form: PastedForm) -> HttpResponse:
    return render(request, "imports/pasted.html", _read(request, form) | {"form": form})


@require_POST
@rate_limited("imports")
def save(request: UserRequest) -> HttpResponse:
    form = PastedForm.sent(request.POST)
    if form is None:
        messages.error(request, "Paste the recipe again.")
        return redirect("imports:personal")
    if form.is_valid():
        return redirect(runs.begin(ImportRun(owner=request.user), [form.file()], request.user))
    return preview_page(request, form)


@require_POST
def readings(request: UserRequest) -> HttpResponse:
    """How the recipe would be read as it now stands in the form."""
    form = PastedForm.sent(request.POST)
    if form is None:
        return HttpResponse(status=204)
    context = _read(request, form) | {"problems": form.errors.get("lines") if form.data.get("lines") else ()}
    return render(request, "imports/pasted.html#readings", context)
