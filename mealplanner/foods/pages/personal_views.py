"""The pages of a person's own foods."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.food import AISLES
from mealplanner.foods.models import NAME_LENGTH, PackagedFood
from mealplanner.foods.packaged import personal
from mealplanner.foods.pages.personal_forms import PersonalFoodForm
from mealplanner.foods.pages.wording import allergens_in_words
from mealplanner.web.actions import next_url, undo_tag

_PER_PAGE = 30


@require_safe
@never_cache
def food_list(request: UserRequest) -> HttpResponse:
    search = request.GET.get("search", "").strip()[:NAME_LENGTH]
    found = sorted(personal.labels_matching(request.user.pk, search), key=lambda row: row.name.casefold())
    page = Paginator(found, _PER_PAGE).get_page(request.GET.get("page"))
    rows = [(row, row.nutrition.get("energy_kcal"), allergens_in_words(row.food)) for row in page]
    return render(request, "foods/mine.html", {"search": search, "page": page, "rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def edit(request: UserRequest, pk: int | None = None) -> HttpResponse:
    user = request.user
    row = None if pk is None else get_object_or_404(PackagedFood, user=user, pk=pk)
    back = next_url(request, reverse("foods:mine"))
    blank = {
        "name": request.GET.get("name", "")[:NAME_LENGTH],
        "per": "serving" if user.units == "us" else "100g",
        "carbohydrate_includes_fibre": user.units == "us",
        "aisle": AISLES[-1],
    }
    form = PersonalFoodForm(
        request.POST if request.method == "POST" else None,
        initial=dict(PersonalFoodForm.filled_from(row)) if row else blank,
    )
    if form.is_valid():
        try:
            saved = personal.save_label(user, form.cleaned_data, pk, form.cleaned_data["seen"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            follows = " Your recipes and coming meals that use it follow." if row else ""
            messages.success(request, f"Saved {saved.name}.{follows}")
            if not saved.label.basis_grams:
                messages.warning(
                    request, "Without the weight of a serving, its nutrition is unknown in recipes."
                )
            return redirect(back)
    return render(request, "foods/mine_edit.html", {"form": form, "food": row, "back": back})


@require_POST
def set_removed(request: UserRequest, pk: int, removed: bool) -> HttpResponse:
    row = get_object_or_404(PackagedFood, user=request.user, pk=pk)
    personal.set_forgotten(request.user, [pk], removed)
    if removed:
        text = f"Removed {row.name}. Recipes and meals that use it keep it."
        messages.success(request, text, extra_tags=undo_tag("foods:mine_restore", pk))
    return redirect("foods:mine")
