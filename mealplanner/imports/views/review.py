"""The review queue: ingredient names in doubt, and recipes with a doubtful yield."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.pages.remembering import put_back, query_of
from mealplanner.foods.reading.lines import MAX_LINE_LENGTH
from mealplanner.foods.reading.weights import Counted
from mealplanner.foods.store import remember_name, remembered_name
from mealplanner.foods.table import FoodTable
from mealplanner.imports.answering import (
    PREVIEWED_RECIPES,
    Answer,
    answer_for,
    counted_by,
    preview_of,
    problem_in,
)
from mealplanner.imports.forms import AnswerForm
from mealplanner.imports.review import PROBLEMS, example_of, open_questions
from mealplanner.imports.views.common import ids_in, show_errors
from mealplanner.jobs.models import Job
from mealplanner.recipes.models import Collection, Recipe

_PER_PAGE = 25
_FOODS_OFFERED = 10
_FOODS_BESIDE_A_READING = 4
_SEARCH_CHARS = 200
_CHANGES_SHOWN = 8
_ANY_FOOD = "water"  # until one is chosen, to tell what a line counts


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
    foods = foods[:_FOODS_BESIDE_A_READING] if offered[0] else foods
    line = request.GET.get("line", "")[:MAX_LINE_LENGTH]
    context = {"name": name, "read_as": read_as, "foods": foods, "line": line}
    counted = counted_by(line, table, foods[0].key if foods else _ANY_FOOD) if line else Counted("piece")
    return render(request, "imports/answer.html", context | {"counted": counted})


def _answer_in(form: AnswerForm, table: FoodTable) -> Answer:
    given = form.cleaned_data
    return answer_for(given["name"], given["food"], given["piece_grams"], given["line"], table)


@role_required("admin")
@require_POST
def preview(request: UserRequest) -> HttpResponse:
    form, table = AnswerForm(request.POST), current_table()
    if not form.is_valid() or is_personal(form.cleaned_data["food"]):
        return HttpResponse()
    given, line = _answer_in(form, table), form.cleaned_data["line"]
    shown = preview_of(given, table)
    shown.changed.sort(key=lambda change: change.before.text != line)
    context = {
        "preview": shown,
        "changed": shown.changed[:_CHANGES_SHOWN],
        "more": len(shown.changed[_CHANGES_SHOWN:]),
        "changes_others": any(change.before.text != line for change in shown.changed),
        "text": _still_open(given, line),
        "most": PREVIEWED_RECIPES,
    }
    return render(request, "imports/answer.html#preview", context)


@role_required("admin")
@require_POST
def remember(request: UserRequest) -> HttpResponse:
    form = AnswerForm(request.POST)
    if not form.is_valid():
        show_errors(request, form)
    else:
        try:
            _remember(request, form)
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return redirect(f"{reverse('imports:review')}?{request.GET.urlencode()}")


def _remember(request: UserRequest, form: AnswerForm) -> None:
    name = form.cleaned_data["name"]
    undo = f"{reverse('imports:take_back')}?{query_of(remembered_name(name))}"
    given = _answer_in(form, current_table())
    row = given.remembered
    remember_name(name, row.food_key, row.piece_grams, row.weights)
    what = f"one {given.weighed} of “{name}” weighs" if given.weighed else f"“{name}” is"
    messages.success(request, f"Remembered what {what}.", extra_tags="undo:" + undo)
    if warning := _still_open(given, form.cleaned_data["line"]):
        messages.warning(request, warning)


def _still_open(given: Answer, line: str) -> str:
    if given.unused_grams:
        return f"The grams are not used: “{line[:80]}” has no amount, or states its own weight."
    if not line or not (problem := problem_in(line, given.table)):
        return ""
    advice = "Give the grams of one, or" if problem == "weight" else "To settle it,"
    return f"“{line[:80]}” is still open: {PROBLEMS[problem].lower()}. {advice} edit the recipe."


@role_required("admin")
@require_POST
def take_back(request: UserRequest) -> HttpResponse:
    """The address holds the earlier answer, if there was one."""
    put_back(request)
    return redirect("imports:review")


@role_required("admin")
def notes(request: UserRequest) -> HttpResponse:
    context = _collection_filter(request)
    recipes = Recipe.objects.filter(collection__isnull=False, archived=False).exclude(
        review_notes=[], doubts=[]
    )
    if context["chosen"]:
        recipes = recipes.filter(collection_id=context["chosen"])
    recipes = recipes.only(
        "title", "servings", "review_notes", "doubts", "revision", "collection_id"
    ).order_by("pk")
    context["page"] = Paginator(recipes, _PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "imports/notes.html", context)
