"""The list of recipes, with its search, filters and orders."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.recipes import tree
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.filters import TIME_LIMITS, Filters, Limit
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.search import Found, nearest
from mealplanner.recipes.sorting import sort_keys, sorts_for
from mealplanner.web.templatetags.ui import display_unit, format_amount, number

_PAGE_SIZE = 24
_USUAL_LIMITS = ("energy_kcal", "protein_g", "fibre_g")


@require_safe
@vary_on_headers("HX-Request")
def browse(request: UserRequest) -> HttpResponse:
    user, catalogue = request.user, current_catalogue()
    filters, sorts = Filters(user, catalogue, request.GET), sorts_for(user.pk)
    chosen = filters.chosen
    found = nearest(catalogue, chosen["q"], filters.among, filters.visible)
    order = found.positions
    if any(chosen["sort"] in group for group in sorts.values()):
        order = order[np.lexsort([sort_keys(filters, chosen["sort"])[order], found.missed(order)])]
    elif chosen["sort"]:
        filters.problems.append(f"The list cannot be sorted by “{chosen['sort'][:40]}”.")
    page = Paginator(RecipeList(user.pk, catalogue.ids[order]), _PAGE_SIZE).get_page(request.GET.get("page"))
    in_use = [name for name, value in chosen.items() if value] + ["measure"] * bool(filters.limits)
    context = {
        "page": page,
        "cards": [(each, filters.avoided.warning(each), _remark(each, filters, found)) for each in page],
        "chosen": chosen,
        "filters": filters,
        "filters_in_use": in_use,
        "notes": _notes(filters, found),
        "is_front": not in_use and page.number == 1,
    }
    if request.htmx and not request.htmx.history_restore_request:
        return replace_url(render(request, "recipes/list.html#results", context), filters.url())
    return render(request, "recipes/list.html", context | _form(filters) | {"sorts": sorts})


def _form(filters: Filters) -> dict[str, Any]:
    user = filters.user
    branches = {grouping: tree.branches(user, grouping) for grouping in tree.GROUPINGS}
    if not any(branch.key == tree.MINE for branch in branches["collection"]):
        branches["collection"].insert(0, tree.Branch(tree.MINE, "My recipes", 0))
    rows = [limit for limit in filters.limits if limit.measure in MEASURE_BY_KEY]
    spare = [Limit(key) for key in MEASURE_BY_KEY if all(row.measure != key for row in rows)]
    spare.sort(key=lambda row: row.measure not in _USUAL_LIMITS)
    return {
        "courses": branches["course"],
        "menus": [
            {"name": name, "label": label, "branches": branches[name], "chosen": filters.chosen[name]}
            for name, label in tree.GROUPINGS.items()
            if name != "course"
        ],
        "time_limits": TIME_LIMITS,
        "currency": filters.prices.symbol.strip(),
        "measures": {
            key: f"{measure.label} ({display_unit(key, user)[1]})" for key, measure in MEASURE_BY_KEY.items()
        },
        "limit_rows": rows + spare[: max(len(_USUAL_LIMITS) - len(rows), 1)],
    }


def _notes(filters: Filters, found: Found) -> list[str]:
    """Where the list is not just what was asked for."""
    notes = [f"“{typed}” is read as “{meant}”." for typed, meant in found.slips.items()]
    whole = np.count_nonzero(found.missed(found.positions) == 0)
    if whole < len(found.positions):
        none = (
            "No recipe within these filters" if filters.applied or filters.chosen["course"] else "No recipe"
        )
        start = f"{whole} {'has' if whole == 1 else 'have'}" if whole else f"{none} has"
        notes.append(f"{start} every word. Those with the most come first.")
    doubted = filters.in_doubt & found.holds.all(axis=0) if found.terms else filters.in_doubt
    if count := np.count_nonzero(doubted):
        lacking = dict.fromkeys(each.lacking for each in filters.unknown if (each.recipes & doubted).any())
        notes.append(f"Left out: {number(count)} without {' or '.join(lacking)}.")
    if _shows_cost(filters):
        notes.append("Costs are a model’s estimates, except where you have given a price.")
    return notes


def _shows_cost(filters: Filters) -> bool:
    return bool(filters.chosen["cost"]) or filters.chosen["sort"] == "cost"


def _remark(recipe: Recipe, filters: Filters, found: Found) -> str:
    """The figures that the list is sorted or narrowed by, and the words of a partial match."""
    [position] = filters.catalogue.positions([recipe.pk])
    parts = []
    if len(terms := found.terms_in(position)) < len(found.terms):
        parts.append(f"Matches {', '.join(terms)}")
    if _shows_cost(filters):
        cost = filters.costs[position]
        parts.append("Cost unknown" if np.isnan(cost) else f"{filters.prices.money(cost)} a serving")
    sort = filters.chosen["sort"]
    if sort == "ingredients":
        parts.append(f"{recipe.line_count} ingredient{'s' * (recipe.line_count != 1)}")
    for key in dict.fromkeys([sort.removeprefix("-"), *(limit.measure for limit in filters.limits)]):
        if key in MEASURE_BY_KEY and key != "energy_kcal":  # every card has that
            nutrition = Nutrition.of(recipe.nutrition)
            part = 0 if nutrition.is_exact(key) else nutrition.at_least(key)
            amount = format_amount(part or nutrition[key], key, filters.user)
            parts.append(f"{MEASURE_BY_KEY[key].label} {'at least ' * bool(part)}{amount}")
    return "\n".join(parts)
