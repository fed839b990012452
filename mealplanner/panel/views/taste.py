"""What the recommender thinks a person likes, and their word on it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.store import current_version
from mealplanner.foods.analysis import features_for
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.models import Recipe
from recommender import feedback, serving
from recommender.history import History

_GUESSES_SHOWN = 12
_DISMISSED_AT_ONCE = 20
_LONGEST_NAME = 200
_OPINIONS = {"like": 1.0, "neutral": 0.0, "dislike": -1.0, "auto": None}
_CONFIRMATIONS = {
    "like": "You will see more with {}.",
    "neutral": "{} will not count for or against a recipe.",
    "dislike": "You will see less with {}.",
    "auto": "Your taste for {} will be learned from what you do.",
}


@dataclass(frozen=True)
class _Taste:
    name: str
    strength: float
    opinion: str  # "auto" where the person has not said


@require_safe
def taste_page(request: UserRequest) -> HttpResponse:
    history = _history(request.user, current_catalogue())
    guessed = [
        _Taste(name, strength, "auto")
        for name, strength in serving.taste(history)
        if name not in history.taste
    ]
    guessed.sort(key=lambda taste: -abs(taste.strength))
    own = [_Taste(name, strength, _opinion(strength)) for name, strength in sorted(history.taste.items())]
    page = Paginator(feedback.dismissed_items(request.user.pk), _DISMISSED_AT_ONCE).get_page(
        request.GET.get("page")
    )
    recipes = Recipe.objects.readable_by(request.user.pk).only("title").in_bulk(list(page))
    context = {
        "liked": [taste for taste in guessed if taste.strength > 0][:_GUESSES_SHOWN],
        "disliked": [taste for taste in guessed if taste.strength < 0][:_GUESSES_SHOWN],
        "own": own,
        "never": current_version(request.user).dislikes,
        "page": page,
        "dismissed": [recipes[pk] for pk in page if pk in recipes],
    }
    return render(request, "panel/taste.html", context)


@require_POST
def correct(request: UserRequest) -> HttpResponse:
    text, opinion = _given(request, "ingredient").strip()[:_LONGEST_NAME], _given(request, "opinion")
    if opinion not in _OPINIONS:
        raise BadRequest(f"The opinion is one of {', '.join(_OPINIONS)}.")
    catalogue = current_catalogue()
    corrections = _history(request.user, catalogue).taste
    name = text if text in corrections else _ingredient_named(text, request.user, catalogue)
    if name is None:
        messages.error(request, f"No recipe here has an ingredient called “{text}”. Try another name for it.")
    else:
        feedback.correct_taste(request.user.pk, name, _OPINIONS[opinion])
        words = _CONFIRMATIONS[opinion].format(name)
        undo = _undo("panel:correct_taste", ingredient=name, opinion=_opinion(corrections.get(name)))
        messages.success(request, words[0].upper() + words[1:], extra_tags=undo)
    return redirect("panel:taste")


@require_POST
def set_dismissed(request: UserRequest) -> HttpResponse:
    try:
        recipe = get_object_or_404(Recipe.objects.readable_by(request.user.pk), pk=_given(request, "recipe"))
    except ValueError:
        raise Http404 from None
    if _given(request, "dismissed"):
        feedback.record(request.user.pk, recipe.pk, "dismiss")
        messages.success(request, f"{recipe.title} won’t be suggested.")
    else:
        feedback.undismiss(request.user.pk, recipe.pk)
        undo = _undo("panel:set_dismissed", recipe=recipe.pk, dismissed=1)
        messages.success(request, f"{recipe.title} can be suggested again.", extra_tags=undo)
    return redirect("panel:taste")


def _history(user: User, catalogue: Catalogue) -> History:
    return History.load(user.pk, catalogue.items, catalogue.readable_by(user.pk))


def _opinion(strength: float | None) -> str:
    if strength is None:
        return "auto"
    return "like" if strength > 0 else "dislike" if strength < 0 else "neutral"


def _ingredient_named(text: str, user: User, catalogue: Catalogue) -> str | None:
    """Only among recipes that this person may read, so that the answer tells nothing of private ones."""
    readable = catalogue.readable_by(user.pk)
    for name in (text, text.lower(), *features_for(text)):
        if name in catalogue.feature_columns:
            chosen = np.zeros(len(catalogue.feature_columns))
            chosen[catalogue.feature_columns[name]] = 1
            if (catalogue.features @ chosen)[readable].any():
                return name
    return None


def _given(request: UserRequest, name: str) -> str:
    """A toast's Undo button can only put its fields in the address."""
    return request.POST.get(name) or request.GET.get(name, "")


def _undo(url_name: str, **fields: Any) -> str:
    return f"undo:{reverse(url_name)}?{urlencode(fields)}"
