"""Settling a doubt about a recipe's amounts, from its page or the review queue."""

from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.published import published_for
from mealplanner.recipes.store import writing

_SALT = "a settled doubt"


def _answers(recipe: Recipe) -> dict[str, tuple[str, dict[str, Any]]]:
    """What each says once it is done, and what it changes."""
    confirmed = [*recipe.confirmed_doubts, *(doubt["text"] for doubt in recipe.doubts)]
    return {
        "right": ("The amounts stand.", {"confirmed_doubts": confirmed}),
        "divide": (
            "The published nutrition was shared among the servings.",
            {"published_nutrition": published_for(recipe, recipe.serves)},
        ),
        "computed": (
            "The computed nutrition now replaces what the source published.",
            {"published_nutrition": {}},
        ),
    }


@require_POST
def settle(request: UserRequest, pk: int) -> HttpResponse:
    """The address has the revision that was looked at and, for an undo, what to put back."""
    onwards = request.GET.get("next", "")
    with writing():
        recipe = get_object_or_404(Recipe.objects.editable_by(request.user), pk=pk)
        answer = _answers(recipe).get(request.POST.get("answer", "")) or _undoing(request, pk)
        if answer is None or request.GET.get("revision") != str(recipe.revision):
            messages.warning(
                request, "That recipe has changed meanwhile, so nothing was done. Look at it again."
            )
        else:
            said, changes = answer
            before = signing.dumps(
                {name: getattr(recipe, name) for name in changes}, salt=f"{_SALT} {pk}", compress=True
            )
            edit_recipe(recipe, **changes)
            query = urlencode({"revision": str(recipe.revision), "before": before, "next": onwards})
            undo = "" if "before" in request.GET else f"undo:{reverse('recipes:settle', args=[pk])}?{query}"
            messages.success(request, said, extra_tags=undo)
    is_local = onwards.startswith("/") and url_has_allowed_host_and_scheme(onwards, None)
    return redirect(onwards if is_local else recipe)


def _undoing(request: UserRequest, pk: int) -> tuple[str, dict[str, Any]] | None:
    try:
        return "Undone.", signing.loads(request.GET.get("before", ""), salt=f"{_SALT} {pk}")
    except signing.BadSignature:
        return None
