"""What the recommender thinks a person likes, and their word on it."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.dislikes import explain
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import current_version
from mealplanner.foods.current import current_table
from mealplanner.foods.reading.lines import read_line
from mealplanner.panel.opinions import OPINIONS, opinion_of, set_opinions, state_opinion
from mealplanner.recipes import replacements
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.views.lookup import readable_or_404
from mealplanner.web.actions import given, undo_tag
from recommender import serving
from recommender.history import History

_GUESSES_SHOWN = 12
_DISMISSED_AT_ONCE = 20
_LONGEST_NAME = 200


@dataclass(frozen=True)
class _Taste:
    name: str
    strength: float
    opinion: str  # "auto" where the person has not said


@require_safe
def taste_page(request: UserRequest) -> HttpResponse:
    return render(request, "panel/taste.html", _context(request))


def _context(request: UserRequest) -> dict[str, Any]:
    user, catalogue = request.user, current_catalogue()
    history = History.load(user.pk, catalogue.items, catalogue.readable_by(user.pk))
    diet = current_version(user)
    dislikes = explain(user.pk, diet.dislikes)
    settled = {*history.taste, *(food for dislike in dislikes for food in dislike.foods)}
    guessed = [
        _Taste(name, strength, "auto") for name, strength in serving.taste(history) if name not in settled
    ]
    guessed.sort(key=lambda taste: -abs(taste.strength))
    own = [_Taste(name, strength, opinion_of(strength)) for name, strength in sorted(history.taste.items())]
    page = Paginator(replacements.dismissed_dishes(request.user.pk), _DISMISSED_AT_ONCE).get_page(
        request.GET.get("page")
    )
    recipes = (
        Recipe.objects.readable_by(request.user.pk).only("title", "photo", "drawing").in_bulk(list(page))
    )
    table = current_table()
    # A dish that was liked may have held it, but nobody should be told that they like what they exclude.
    liked = (
        taste
        for taste in guessed
        if taste.strength > 0 and diet.exclusions.isdisjoint(read_line(taste.name, table).findings.contained)
    )
    return {
        "liked": list(islice(liked, _GUESSES_SHOWN)),
        "disliked": [taste for taste in guessed if taste.strength < 0][:_GUESSES_SHOWN],
        "own": own,
        "dislikes": dislikes,
        "page": page,
        "dismissed": [recipes[pk] for pk in page if pk in recipes],
    }


@require_POST
def correct(request: UserRequest) -> HttpResponse:
    text, opinion = given(request, "ingredient").strip(), given(request, "opinion")
    if opinion not in OPINIONS:
        raise BadRequest(f"The opinion is one of {', '.join(OPINIONS)}.")
    try:
        heard = state_opinion(request.user, text, opinion)
    except DietError as error:
        messages.error(request, f"Nothing was saved. {error}")
        return render(request, "panel/taste.html", _context(request) | {"typed": text})
    undo = undo_tag("panel:undo_taste", name=list(heard.before), was=list(heard.before.values()))
    level = messages.SUCCESS if heard.in_full else messages.WARNING if heard.before else messages.ERROR
    messages.add_message(request, level, " ".join(heard.sentences), extra_tags=undo if heard.before else "")
    return redirect("panel:taste")


@require_POST
def undo_correction(request: UserRequest) -> HttpResponse:
    names, opinions = request.GET.getlist("name"), request.GET.getlist("was")
    if len(names) != len(opinions) or set(opinions).difference(OPINIONS):
        raise BadRequest(f"Each name needs one opinion of {', '.join(OPINIONS)}.")
    try:
        set_opinions(
            request.user, {name[:_LONGEST_NAME]: was for name, was in zip(names, opinions, strict=True)}
        )
    except DietError as error:
        messages.error(request, f"That cannot be undone. {error}")
    else:
        messages.success(request, "That change is undone.")
    return redirect("panel:taste")


@require_POST
def set_dismissed(request: UserRequest) -> HttpResponse:
    try:
        recipe = readable_or_404(request, int(given(request, "recipe")))
    except ValueError:
        raise Http404 from None
    if given(request, "dismissed"):
        replacements.dismiss(request.user.pk, recipe.pk)
        messages.success(request, f"{recipe.title} won’t be suggested.")
    else:
        replacements.undismiss(request.user.pk, recipe.pk)
        undo = undo_tag("panel:set_dismissed", recipe=recipe.pk, dismissed=1)
        messages.success(request, f"{recipe.title} can be suggested again.", extra_tags=undo)
    return redirect("panel:taste")
