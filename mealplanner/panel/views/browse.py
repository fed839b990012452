"""The planner's left side: the tree, a branch at a time, and the search."""

from collections.abc import Collection
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.households.cautions import exclusions_to_warn_of
from mealplanner.panel.views.items import offered_rows, recipe_item
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.tree import GROUPINGS, branches, recipes_in
from mealplanner.search.finding import Results, find
from mealplanner.search.offers import Offer, recipe_offer

_RECIPES_AT_ONCE = 25
_FOODS_BESIDE_RECIPES = 7
_OFFERS_AT_ONCE = 12


def top_of_tree(user: User) -> dict[str, Any]:
    """The first grouping starts open."""
    grouping = next(iter(GROUPINGS))
    return {"groupings": GROUPINGS, "grouping": grouping, "branches": branches(user, grouping)}


@require_safe
def tree(request: UserRequest) -> HttpResponse:
    grouping = request.GET.get("grouping", "")
    if "key" not in request.GET:
        context = {"grouping": grouping, "branches": branches(request.user, grouping)}
        return render(request, "panel/branches.html", context)
    recipes = recipes_in(request.user, grouping, request.GET["key"])
    return render(request, "panel/recipe_rows.html", _page_of(request, recipes, _exclude(request)))


@require_safe
def search_results(request: UserRequest) -> HttpResponse:
    text = _query(request)
    if not text:
        return HttpResponse()
    if "page" in request.GET:
        return _further_recipes(request, text)
    found = find(request.user, text, foods=_FOODS_BESIDE_RECIPES, recipes=_RECIPES_AT_ONCE)
    page = Paginator(found.recipes or [], _RECIPES_AT_ONCE).page(1)
    return _offers(request, "panel/search_results.html", found, found.offers, page=page)


@require_safe
def foods(request: UserRequest) -> HttpResponse:
    """For the dialog, or without `measures` for the tree, which has its recipes elsewhere."""
    in_dialog = "measures" in request.GET
    found = find(request.user, _query(request), foods=_OFFERS_AT_ONCE, recipes=_OFFERS_AT_ONCE * in_dialog)
    offers = found.offers[:_OFFERS_AT_ONCE]
    return _offers(request, "panel/food_rows.html", found, offers, with_measures=in_dialog)


def _further_recipes(request: UserRequest, text: str) -> HttpResponse:
    found = find(request.user, text, foods=0, recipes=1)
    page = Paginator(found.recipes or [], _RECIPES_AT_ONCE).get_page(request.GET["page"])
    offers = [recipe_offer(recipe, found.asked) for recipe in page]
    return _offers(request, "panel/offer_rows.html", found, offers, page=page)


def _offers(
    request: UserRequest, template: str, found: Results, offers: list[Offer], **context: Any
) -> HttpResponse:
    return render(
        request, template, {"found": found, "rows": offered_rows(offers, _exclude(request)), **context}
    )


def _query(request: UserRequest) -> str:
    return request.GET.get("q", "").strip()


def _exclude(request: UserRequest) -> Collection[str]:
    return exclusions_to_warn_of(request.user)


def _page_of(request: UserRequest, recipes: RecipeList, exclude: Collection[str]) -> dict[str, Any]:
    page = Paginator(recipes, _RECIPES_AT_ONCE).get_page(request.GET.get("page"))
    return {"page": page, "items": [recipe_item(recipe, exclude) for recipe in page]}
