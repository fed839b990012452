import uuid

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods import store
from mealplanner.foods.current import OWN_PREFIX, current_table
from mealplanner.foods.jobs import LOAD_FOODS
from mealplanner.foods.models import LoadedFood, OwnFood, RememberedName
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.pages.forms import DownloadForm, FoodForm
from mealplanner.foods.pages.remembering import put_back, query_of
from mealplanner.foods.pages.wording import allergens_in_words
from mealplanner.foods.sources.everyday import UNDRAINED
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue

_PER_PAGE = 30
_MOST_FOUND = 300


@role_required("admin")
def food_list(request: UserRequest) -> HttpResponse:
    table, search = current_table(), request.GET.get("search", "").strip()
    own = set(OwnFood.objects.filter(removed=False).values_list("key", flat=True))
    everyday = sorted(table.foods.values(), key=lambda food: (food.key not in own, food.name.lower()))
    foods = table.search(search, _MOST_FOUND) if search else everyday
    page = Paginator(foods, _PER_PAGE).get_page(request.GET.get("page"))
    rows = [(food, food.per_100g["energy_kcal"], allergens_in_words(food), food.key in own) for food in page]
    return render(request, "foods/list.html", {"search": search, "page": page, "rows": rows})


@role_required("admin")
def edit(request: UserRequest, key: str | None = None) -> HttpResponse:
    table = current_table()
    food = table.get(key.removesuffix(UNDRAINED)) if key else None
    if key and (food is None or is_personal(key)):
        raise Http404("There is no such food.")
    form = FoodForm(
        request.POST if request.method == "POST" else None, table, food, request.GET.get("name", "")
    )
    if form.is_valid():
        try:
            row = store.save_food(
                food.key if food else None, seen=form.cleaned_data["seen"], **form.food_fields()
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Saved {row.name}. Recipes that use it are being read again.")
            return redirect("foods:list")
    own = food and OwnFood.objects.filter(key=food.key, removed=False).exists()
    added = food and food.key.startswith(OWN_PREFIX)
    return render(request, "foods/edit.html", {"form": form, "food": food, "own": own, "added": added})


@require_POST
@role_required("admin")
def set_removed(request: UserRequest, key: str, removed: bool) -> HttpResponse:
    row = get_object_or_404(OwnFood, key=key)
    store.set_removed(row, removed)
    if removed:
        text = (
            f"Removed {row.name}." if key.startswith(OWN_PREFIX) else f"Removed the correction of {row.name}."
        )
        messages.success(request, text, extra_tags="undo:" + reverse("foods:restore", args=[key]))
    return redirect("foods:list")


@role_required("admin")
def names(request: UserRequest) -> HttpResponse:
    table = current_table()
    page = Paginator(RememberedName.objects.order_by("name"), _PER_PAGE).get_page(request.GET.get("page"))
    rows = [(row, table.get(row.food_key)) for row in page]
    return render(request, "foods/names.html", {"page": page, "rows": rows})


@require_POST
@role_required("admin")
def forget(request: UserRequest, id: int) -> HttpResponse:
    row = get_object_or_404(RememberedName, pk=id)
    store.forget_name(row.name)
    again = f"{reverse('foods:remember')}?{query_of(row)}"
    messages.success(request, f"Forgot “{row.name}”.", extra_tags=f"undo:{again}")
    return redirect("foods:names")


@require_POST
@role_required("admin")
def remember(request: UserRequest) -> HttpResponse:
    put_back(request)
    return redirect("foods:names")


@role_required("admin")
def load(request: UserRequest) -> HttpResponse:
    form = DownloadForm(request.POST, request.FILES) if request.method == "POST" else DownloadForm()
    if form.is_valid():
        upload = form.cleaned_data["file"]
        stored = default_storage.save(f"tmp/foods/{uuid.uuid4().hex}.zip", upload)
        enqueue(LOAD_FOODS, {"stored": stored, "name": upload.name}, owner=request.user)
        return redirect("foods:load")
    job = Job.objects.filter(kind=LOAD_FOODS, owner=request.user).order_by("pk").last()
    return render(request, "foods/load.html", {"form": form, "job": job, "count": LoadedFood.objects.count()})
