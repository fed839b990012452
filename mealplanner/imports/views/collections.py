"""Collections: what they hold, which diets they serve, and changes to many recipes at once."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.imports import bulk
from mealplanner.imports.coverage import coverage_of
from mealplanner.imports.exporting import export_json
from mealplanner.imports.forms import BulkForm, CollectionForm
from mealplanner.imports.models import BulkEdit, ImportRun
from mealplanner.imports.views.common import ids_in, show_errors, until_recipes_change
from mealplanner.jobs.queue import cancel, enqueue
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import set_collection_hidden, update_recipes

_RECIPES_PER_PAGE = 50
_RECENT_EDITS = 5


@role_required("admin")
def overview(request: UserRequest) -> HttpResponse:
    present = Q(recipes__archived=False)
    collections = Collection.objects.order_by("name").annotate(
        size=Count("recipes", filter=present),
        allergens_known=Count("recipes", filter=present & Q(recipes__allergens_known=True)),
    )
    return render(request, "imports/collections.html", {"collections": collections})


def _matching(collection: Collection, query: QueryDict) -> QuerySet[Recipe]:
    recipes: QuerySet[Recipe] = collection.recipes.filter(archived=False)
    for word in query.get("q", "")[:200].split():
        recipes = recipes.filter(title__icontains=word)
    return recipes.filter(course=query["course"]) if query.get("course") else recipes


@role_required("admin")
def detail(request: UserRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    form = CollectionForm(request.POST or None, instance=Collection.objects.get(pk=pk))
    if form.is_valid():
        ImportRun.objects.filter(collection_name=collection.name).update(collection_name=form.save().name)
        if "name" in form.changed_data:  # every process has the collection's name in its cache
            update_recipes(collection.recipes.all())
        messages.success(request, "Saved.")
        return redirect("imports:collection", pk)
    recipes = _matching(collection, request.GET).only("title", "course", "tags").order_by("title", "pk")
    edits = collection.bulk_edits.select_related("job").order_by("-pk")[:_RECENT_EDITS]
    context = {
        "collection": collection,
        "form": form,
        "coverage": until_recipes_change(f"coverage:{pk}", lambda: coverage_of(collection)),
        "open_links": collection.recipes.filter(archived=False).exclude(link_problems={}).count(),
        "page": Paginator(recipes, _RECIPES_PER_PAGE).get_page(request.GET.get("page")),
        "courses": COURSE_LABELS,
        "edits": [(edit, bulk.describe(edit)) for edit in edits],
    }
    return render(request, "imports/collection.html", context)


@role_required("admin")
@require_POST
def set_hidden(request: UserRequest, pk: int, hidden: bool) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    set_collection_hidden(collection, hidden)
    said = "is hidden. Plans and ratings keep its recipes." if hidden else "is shown again."
    undo = reverse("imports:show" if hidden else "imports:hide", args=[pk])
    messages.success(request, f"{collection.name} {said}", extra_tags="undo:" + undo)
    return redirect("imports:collection", pk)


@role_required("admin")
@require_POST
def recompute(request: UserRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    return redirect(enqueue("recompute_collection", {"collection": collection.pk}, request.user, unique=True))


@role_required("admin")
def export(request: UserRequest, pk: int) -> StreamingHttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    disposition = content_disposition_header(True, f"{slugify(collection.name) or 'recipes'}.json")
    return StreamingHttpResponse(
        export_json(collection.recipes.all()),
        content_type="application/ld+json",
        headers={"Content-Disposition": disposition or ""},
    )


def _after_edit(request: UserRequest, collection_id: int, action: str) -> HttpResponse:
    page = (
        reverse("imports:notes")
        if action == "reviewed"
        else reverse("imports:collection", args=[collection_id])
    )
    return redirect(f"{page}?{request.GET.urlencode()}")


@role_required("admin")
@require_POST
def edit(request: UserRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    form = BulkForm(request.POST)
    recipes = _matching(collection, request.GET)
    if not form.is_valid():
        show_errors(request, form)
        return _after_edit(request, pk, request.POST.get("action", ""))
    if not form.cleaned_data["all_matching"]:
        recipes = recipes.filter(pk__in=ids_in(request.POST.getlist("recipe")))
    is_review = form.cleaned_data["action"] == "reviewed"
    if request.POST.get("in_doubt") and recipes.filter(review_notes=[], doubts=[]).exists():
        messages.warning(request, "That recipe was edited or reviewed meanwhile, so nothing was changed.")
    elif (
        is_review
        and not form.value
        and (request.POST.get("in_doubt") or recipes.filter(servings=None).exists())
    ):
        messages.error(request, "Say how many it serves. Until then it stays on this list.")
    elif recipes.exists():
        made = bulk.start_edit(collection, recipes, form.cleaned_data["action"], form.value, request.user)
        undo = reverse("imports:undo_edit", args=[made.pk])
        said = [bulk.describe(made) + ".", *(bulk.news_of_review(made) if is_review else ())]
        messages.success(request, " ".join(said), extra_tags="undo:" + undo)
    else:
        messages.error(request, "Tick at least one recipe.")
    return _after_edit(request, pk, form.cleaned_data["action"])


@role_required("admin")
@require_POST
def undo_edit(request: UserRequest, pk: int) -> HttpResponse:
    made = get_object_or_404(BulkEdit, pk=pk)
    if not made.undone:
        if made.job:
            cancel(made.job)
        if count := bulk.undo_edit(made, request.user):
            said = f"Undone, except for {count:,} recipe{pluralize(count)} that had been changed again since."
            messages.warning(request, said)
        else:
            messages.success(request, "Undone.")
    return _after_edit(request, made.collection_id, made.action)
