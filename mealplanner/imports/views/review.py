"""The review queue: ingredient names in doubt, and recipes with a doubtful yield."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.foods.lines import read_line
from mealplanner.foods.models import RememberedName
from mealplanner.foods.store import forget_name, remember_name
from mealplanner.foods.table import search_text
from mealplanner.imports.forms import AnswerForm
from mealplanner.imports.review import PROBLEMS, example_of, open_questions, problem_of
from mealplanner.imports.views.common import ids_in, show_errors
from mealplanner.jobs.models import Job
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import reading_json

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
        "job": unfinished.last(),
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
@require_POST
def remember(request: UserRequest) -> HttpResponse:
    form = AnswerForm(request.POST)
    if form.is_valid():
        name = form.cleaned_data["name"]
        earlier = RememberedName.objects.filter(name=search_text(name).strip()).first()
        if _remembered(request, form):
            before = (
                {"food": earlier.food_key, "piece_grams": str(earlier.piece_grams or "")} if earlier else {}
            )
            undo = f"{reverse('imports:take_back')}?{urlencode({'name': name, **before})}"
            messages.success(request, f"Remembered what “{name}” is.", extra_tags="undo:" + undo)
            _warn_if_unsettled(request, request.POST.get("line", ""))
    else:
        show_errors(request, form)
    return redirect(f"{reverse('imports:review')}?{request.GET.urlencode()}")


@role_required("admin")
@require_POST
def take_back(request: UserRequest) -> HttpResponse:
    """The address holds the earlier answer, if there was one."""
    form = AnswerForm(request.GET)
    if form.is_valid():
        _remembered(request, form)
    else:
        forget_name(request.GET.get("name", "")[:_SEARCH_CHARS])
    return redirect("imports:review")


def _remembered(request: UserRequest, form: AnswerForm) -> bool:
    given = form.cleaned_data
    try:
        remember_name(given["name"], given["food"], given["piece_grams"])
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return False
    return True


def _warn_if_unsettled(request: UserRequest, line: str) -> None:
    if line and (problem := problem_of(line, reading_json(read_line(line, current_table())))):
        advice = "Give the grams of one piece, or" if problem == "weight" else "To settle it,"
        messages.warning(
            request, f"“{line[:80]}” is still open: {PROBLEMS[problem].lower()}. {advice} edit the recipe."
        )


@role_required("admin")
def notes(request: UserRequest) -> HttpResponse:
    context = _collection_filter(request)
    recipes = Recipe.objects.filter(collection__isnull=False, archived=False).exclude(review_notes=[])
    if context["chosen"]:
        recipes = recipes.filter(collection_id=context["chosen"])
    recipes = recipes.only("title", "servings", "review_notes", "collection_id").order_by("pk")
    context["page"] = Paginator(recipes, _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "imports/notes.html", context)
