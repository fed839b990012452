from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.reading.links import without_markup
from mealplanner.imports import duplicates
from mealplanner.imports.models import Merge
from mealplanner.imports.views.common import ids_in, until_recipes_change
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.models import Recipe
from mealplanner.web.actions import undo_tag
from recommender.models import Feedback

_GROUPS_PER_PAGE = 10
_RECENT_MERGES = 10


def _row(recipe: Recipe, ratings: int) -> tuple[Recipe, int, str, str]:
    return (
        recipe,
        ratings,
        without_markup("; ".join(recipe.lines)),
        allergen_words(recipe.seen_allergens, ", "),
    )


@role_required("admin")
def overview(request: UserRequest) -> HttpResponse:
    groups = until_recipes_change("duplicates", duplicates.duplicate_groups)
    page = Paginator(groups, _GROUPS_PER_PAGE).get_page(request.GET.get("page"))
    pks = [pk for group in page for pk in group]
    recipes = Recipe.objects.select_related("collection").in_bulk(pks)
    rated = Feedback.objects.filter(item_id__in=pks, stars__isnull=False)
    ratings = dict(rated.values_list("item_id").annotate(count=Count("pk")))
    merges = Merge.objects.select_related("kept__collection", "duplicate__collection")
    context = {
        "page": page,
        "groups": [
            sorted((_row(recipes[pk], ratings.get(pk, 0)) for pk in group), key=lambda row: -row[1])
            for group in page
        ],
        "merges": merges.order_by("-pk")[:_RECENT_MERGES],
    }
    return render(request, "imports/duplicates.html", context)


@role_required("admin")
@require_POST
def merge(request: UserRequest) -> HttpResponse:
    shared = Recipe.objects.filter(collection__isnull=False)
    kept = shared.filter(pk__in=ids_in(request.POST.getlist("keep"))).first()
    chosen = shared.filter(pk__in=ids_in(request.POST.getlist("recipe"))).order_by("pk")
    others = [recipe for recipe in chosen if recipe != kept]
    if not (kept and others):
        messages.error(request, "Choose the recipe to keep and at least one other to merge into it.")
    elif done := duplicates.merge(kept, others):
        cautions = duplicates.cautions(kept, done)
        if left := len(others) - len(done):
            cautions.append(f"{left} recipe{pluralize(left)} had been merged or removed meanwhile.")
        messages.add_message(
            request,
            messages.WARNING if cautions else messages.SUCCESS,
            " ".join([f"Merged into {kept.title}.", *cautions]),
            undo_tag("imports:unmerge", kept.pk, duplicate=[recipe.pk for recipe in done]),
        )
    else:
        messages.error(request, "Nothing was merged: these recipes were merged, removed or hidden meanwhile.")
    return redirect(f"{reverse('imports:duplicates')}?{request.GET.urlencode()}")


@role_required("admin")
@require_POST
def unmerge(request: UserRequest, pk: int) -> HttpResponse:
    kept = get_object_or_404(Recipe, pk=pk, collection__isnull=False)
    if duplicates.unmerge(kept, ids_in(request.GET.getlist("duplicate"))):
        messages.success(request, "The recipes are separate again.")
    else:
        messages.info(request, "That merge had already been undone.")
    return redirect("imports:duplicates")
