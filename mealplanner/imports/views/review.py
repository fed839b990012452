"""The review queue: ingredient names in doubt, and recipes with a doubtful yield."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.imports.review import example_of, open_questions
from mealplanner.imports.views.common import ids_in
from mealplanner.jobs.models import Job
from mealplanner.recipes.models import Collection, Recipe

_PER_PAGE = 25
_FOODS_OFFERED = 10
_SEARCH_CHARS = 200


def _collection_filter(request: UserRequest) -> dict[str, Any]:
    chosen = next(iter(ids_in(request.GET.getlist("collection"))), None)
    return {"collections": Collection.objects.order_by("name"), "chosen": chosen}


@role_required("admin")
def lines(request: UserRequest) -> HttpResponse:
    context = _collection_filter(request)
    page = Paginator(open_questions(context["chosen"]), _PER_PAGE).get_page(request.GET.get("page"))
    recipes = Recipe.objects.in_bulk([question.recipe_ids[0] for question in page])
    examples = [(question, recipes[question.recipe_ids[0]]) for question in page]
    unfinished = Job.objects.filter(
        kind="recompute_recipes", status__in=[Job.Status.QUEUED, Job.Status.RUNNING]
    )
    context |= {
        "page": page,
        "rows": [(question, recipe, *example_of(question, recipe)) for question, recipe in examples],
        "job": unfinished.filter(owner=request.user).last(),
    }
    return render(request, "imports/review.html", context)


@role_required("admin")
def answer(request: UserRequest) -> HttpResponse:
    table = current_table()
    if "search" in request.GET:
        foods = table.search(request.GET["search"][:_SEARCH_CHARS], limit=_FOODS_OFFERED)
        return render(request, "imports/answer.html#foods", {"foods": foods})
    name, read_as = request.GET.get("name", "")[:_SEARCH_CHARS], request.GET.get("read_as", "")
    # An unknown name seldom matches as a whole, but its last word is often the food.
    searches = (table.search(words, limit=_FOODS_OFFERED) for words in (name, *reversed(name.split())))
    offered = [table.get(read_as), *next(filter(None, searches), [])]
    foods = list({food.key: food for food in offered if food}.values())
    return render(request, "imports/answer.html", {"name": name, "read_as": read_as, "foods": foods})


@role_required("admin")
def notes(request: UserRequest) -> HttpResponse:
    context = _collection_filter(request)
    recipes = Recipe.objects.filter(collection__isnull=False, archived=False).exclude(review_notes=[])
    if context["chosen"]:
        recipes = recipes.filter(collection_id=context["chosen"])
    recipes = recipes.only("title", "servings", "review_notes", "collection_id").order_by("pk")
    context["page"] = Paginator(recipes, _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "imports/notes.html", context)
