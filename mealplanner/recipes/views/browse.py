"""The list of recipes, with its search and filters."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from mealplanner.accounts.requests import UserRequest
from mealplanner.recipes import tree
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.search import ranked

_PAGE_SIZE = 24
_TIME_LIMITS = {"15": "15 min or less", "30": "30 min or less", "60": "1 hour or less"}


@require_safe
@vary_on_headers("HX-Request")
def browse(request: UserRequest) -> HttpResponse:
    user, catalogue, avoided = request.user, current_catalogue(), avoided_by(request.user)
    chosen = {name: request.GET.get(name, "") for name in (*tree.GROUPINGS, "q", "minutes", "suitable")}
    among = catalogue.visible_to(user.pk)
    for grouping in filter(chosen.get, tree.GROUPINGS):
        among &= tree.members(catalogue, user, grouping, chosen[grouping])
    if chosen["minutes"] in _TIME_LIMITS:
        among &= (catalogue.minutes > 0) & (catalogue.minutes <= int(chosen["minutes"]))
    if chosen["suitable"]:
        among &= avoided.acceptable(catalogue)
    found = RecipeList(user.pk, catalogue.ids[ranked(catalogue, chosen["q"], among)])
    page = Paginator(found, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "cards": [(recipe, avoided.warning(recipe)) for recipe in page],
        "chosen": chosen,
        "filters_in_use": [name for name, value in chosen.items() if value],
    }
    if request.htmx and not request.htmx.history_restore_request:
        return render(request, "recipes/list.html#results", context)
    branches = {grouping: tree.branches(user, grouping) for grouping in tree.GROUPINGS}
    if not any(branch.key == tree.MINE for branch in branches["collection"]):
        branches["collection"].insert(0, tree.Branch(tree.MINE, "My recipes", 0))
    menus = [
        {"name": name, "label": label, "branches": branches[name], "chosen": chosen[name]}
        for name, label in tree.GROUPINGS.items()
        if name != "course"
    ]
    context |= {"courses": branches["course"], "menus": menus, "time_limits": _TIME_LIMITS}
    return render(request, "recipes/list.html", context)
