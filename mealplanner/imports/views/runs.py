"""Upload, choose columns, preview, import, report and undo."""

from django.contrib import messages
from django.core.files.storage import default_storage
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.imports import runs
from mealplanner.imports.columns import layouts_of
from mealplanner.imports.forms import CollectionImportForm, ColumnsForm, PersonalImportForm
from mealplanner.imports.held_back import Audience
from mealplanner.imports.models import Change, ImportRun
from mealplanner.imports.pasting import PastedForm
from mealplanner.imports.report import recipe_ids_in
from mealplanner.imports.views.pasting import preview_page
from mealplanner.recipes.formats.table_columns import REQUIRED_FIELDS, for_layout, recognised_columns
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.web.limits import rate_limited

Stage = ImportRun.Stage

_RUNS_PER_PAGE = 15
_RECIPES_PER_PAGE = 25


def _run_for(request: UserRequest, pk: int) -> ImportRun:
    """Admins share the imports of collections; a personal import is its owner's alone."""
    mine = Q(owner=request.user) | Q(owner=None) if request.user.is_admin else Q(owner=request.user)
    return get_object_or_404(ImportRun.objects.filter(mine), pk=pk)


def _start_page(request: UserRequest, personal: bool) -> HttpResponse:
    form_class = PersonalImportForm if personal else CollectionImportForm
    owner = request.user if personal else None
    form = form_class(initial={"collection": request.GET.get("collection", "")})
    if request.method == "POST" and (form := form_class(request.POST, request.FILES)).is_valid():
        given = form.cleaned_data
        if pasted := given.get("text") and PastedForm.for_text(given["text"]):
            return preview_page(request, pasted)
        run = ImportRun(owner=owner, url=given["url"], collection_name=given.get("collection", ""))
        return redirect(runs.begin(run, form.given_files(), request.user))
    earlier = ImportRun.objects.filter(owner=owner).select_related("job").order_by("-pk")
    context = {
        "form": form,
        "page": Paginator(earlier, _RUNS_PER_PAGE).get_page(request.GET.get("page")),
        "collection_names": Collection.objects.order_by("name").values_list("name", flat=True),
    }
    return render(request, "imports/personal.html" if personal else "imports/home.html", context)


@role_required("admin")
def home(request: UserRequest) -> HttpResponse:
    return _start_page(request, personal=False)


@rate_limited("imports")
def personal(request: UserRequest) -> HttpResponse:
    return _start_page(request, personal=True)


def detail(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    if run.stage == Stage.COLUMNS:
        return redirect("imports:columns", pk)
    settled = run.job is None or run.job.status == "done"
    context = {
        "run": run,
        "summary": run.summary,
        "settled": settled,
        "changes": run.summary.get("created", 0) + run.summary.get("updated", 0),
        "already_here": run.summary.get("unchanged", 0) - run.summary.get("deleted_count", 0),
        "asks_about_namesakes": run.stage == Stage.PREVIEW and settled and run.summary.get("namesake_count"),
        "has_stored": run.changes.exists(),
        "left_alone": run.changes.filter(undone=False).count() if run.stage == Stage.UNDONE else 0,
        "kept": _kept_edits(run),
        "only_edits_kept": not run.changes.filter(kept__in=[Change.Kept.HELD, Change.Kept.DELETED]).exists(),
        "has_columns": run.stage == Stage.PREVIEW and not run.is_busy and runs.table_source(run),
        "collection": Collection.objects.filter(name=run.collection_name).first(),
    }
    return render(request, "imports/run.html", context)


def _kept_edits(run: ImportRun) -> Page[Change]:
    kept = run.changes.exclude(kept="").filter(undone=run.stage == Stage.UNDONE).select_related("recipe")
    return Paginator(kept.order_by("pk"), _RECIPES_PER_PAGE).page(1)


def never_offered(request: UserRequest, pk: int) -> HttpResponse:
    """As things stand now, so that a recipe leaves the list once it is put right."""
    run = _run_for(request, pk)
    audience = Audience.of(None if request.GET.get("for") == "anyone" else request.user)
    held_back = audience.held_back_among(recipe_ids_in(run.summary))
    page = Paginator(held_back, _RECIPES_PER_PAGE).get_page(request.GET.get("page"))
    recipes = Recipe.objects.readable_by(request.user.pk).in_bulk(list(page))
    rows = [(recipes[pk], audience.obstacles(recipes[pk])) for pk in page if pk in recipes]
    return render(
        request, "imports/never_offered.html", {"run": run, "page": page, "rows": rows, "audience": audience}
    )


def columns(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    allowed = [Stage.COLUMNS, Stage.PREVIEW]
    if not (layouts := layouts_of(run) if run.stage in allowed else []):
        error = f"{run.name}: its columns can no longer be chosen."
        return render(request, "imports/columns.html", {"run": run, "error": error})
    asked = request.GET.get("table")
    layout = min(layouts, key=lambda each: (each.key != asked, not each.holds_up, each.is_settled))
    waiting = [each for each in layouts if each.holds_up and each is not layout]
    initial = recognised_columns(layout.header) if layout.is_left_out else layout.choices
    form = ColumnsForm(layout.header, request.POST or None, initial=initial)
    if (is_left_out := "leave_out" in request.POST) or form.is_valid():
        mapping = run.mapping | for_layout(layout.key, {"title": ""} if is_left_out else form.cleaned_data)
        if waiting and run.stage == Stage.COLUMNS:
            ImportRun.objects.filter(pk=pk, stage=Stage.COLUMNS).update(mapping=mapping)
        elif not runs.advance(run, allowed, Stage.PREVIEW, "import_preview", request.user, mapping=mapping):
            messages.warning(request, "The columns were not changed, because the import is busy. Try again.")
        return redirect(run)
    context = {
        "run": run,
        "form": form,
        "layout": layout,
        "layouts": layouts,
        "is_last": not (waiting and run.stage == Stage.COLUMNS),
        "can_leave_out": len(layouts) > 1 or len(run.uploads) > 1 or layout.names != [run.name],
        "common": (*REQUIRED_FIELDS, "steps", "servings", "course", "energy_kcal"),
    }
    return render(request, "imports/columns.html", context)


@require_POST
def confirm(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    if run.summary:
        keeps_both = request.POST.get("namesakes", "keep" if run.is_pasted else "replace") == "keep"
        keeps_both &= bool(run.summary.get("namesake_count"))
        runs.advance(run, [Stage.PREVIEW], Stage.IMPORTING, "import", request.user, keeps_both=keeps_both)
    return redirect(run)


@require_POST
def undo(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    if runs.advance(run, [Stage.IMPORTING, Stage.IMPORTED], Stage.UNDONE, "undo_import", request.user):
        messages.success(
            request, "Undoing the import.", extra_tags="undo:" + reverse("imports:redo", args=[pk])
        )
    return redirect(run)


@require_POST
def redo(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    if not runs.advance(run, [Stage.UNDONE], Stage.IMPORTED, "redo_import", request.user):
        messages.info(request, "The import can be restored once its undo has finished.")
    return redirect(run)


@require_POST
def discard(request: UserRequest, pk: int) -> HttpResponse:
    run = _run_for(request, pk)
    if run.stage not in (Stage.COLUMNS, Stage.PREVIEW):
        return redirect(run)
    runs.discard(run)
    messages.info(request, "Nothing was imported.")
    return redirect("imports:personal" if run.owner_id else "imports:home")


def report(request: UserRequest, pk: int) -> HttpResponseBase:
    run = _run_for(request, pk)
    if not run.report or not default_storage.exists(run.report):
        raise Http404
    name = f"import-{run.pk}-report.csv"
    return FileResponse(
        default_storage.open(run.report), as_attachment=True, filename=name, content_type="text/csv"
    )
