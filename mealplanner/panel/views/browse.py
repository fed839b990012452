"""The planner's left side: the tree, a branch at a time, and the search for recipes and single foods."""

from collections.abc import Collection
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.usda import KEY_PREFIX
from mealplanner.households.cautions import exclusions_to_warn_of
from mealplanner.panel.views.food_choices import food_choices
from mealplanner.panel.views.items import recipe_item
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.search import search
from mealplanner.recipes.tree import GROUPINGS, branches, recipes_in

_RECIPES_AT_ONCE = 25
_FOODS_BESIDE_RECIPES = 2
_FOODS_AT_ONCE = 12
_LONGEST_QUERY = 200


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
    exclude = _exclude(request)
    context = _page_of(request, search(request.user, text), exclude)
    if "page" in request.GET:
        return render(request, "panel/recipe_rows.html", context)
    found = food_choices(request.user, text, exclude, _FOODS_BESIDE_RECIPES)
    if context["items"]:  # someone looking for a curry does not want a brand of frozen dinner first
        found = [amounts for amounts in found if not amounts[0].fields["food"].startswith(KEY_PREFIX)]
    return render(request, "panel/search_results.html", context | {"text": text, "foods": found})


@require_safe
def foods(request: UserRequest) -> HttpResponse:
    text = _query(request)
    context = {
        "text": text,
        "foods": food_choices(request.user, text, _exclude(request), _FOODS_AT_ONCE),
        "with_measures": "measures" in request.GET,
    }
    return render(request, "panel/food_rows.html", context)


def _query(request: UserRequest) -> str:
    return request.GET.get("q", "").strip()[:_LONGEST_QUERY]


def _exclude(request: UserRequest) -> Collection[str]:
    return exclusions_to_warn_of(request.user)


def _page_of(request: UserRequest, recipes: RecipeList, exclude: Collection[str]) -> dict[str, Any]:
    page = Paginator(recipes, _RECIPES_AT_ONCE).get_page(request.GET.get("page"))
    return {"page": page, "items": [recipe_item(recipe, exclude) for recipe in page]}
