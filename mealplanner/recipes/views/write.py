"""The editor, and deleting with its undo."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.recipes.display import reading_rows
from mealplanner.recipes.editing import set_deleted
from mealplanner.recipes.forms import IngredientsForm, RecipeForm
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute

_FOODS_OFFERED = 12
_LONGEST_SEARCH = 200


def _editable(request: UserRequest, pk: int) -> Recipe:
    return get_object_or_404(Recipe.objects.editable_by(request.user), pk=pk)


@require_http_methods(["GET", "POST"])
def edit(request: UserRequest, pk: int | None = None) -> HttpResponse:
    recipe = Recipe(owner=request.user, is_private=True, servings=2) if pk is None else _editable(request, pk)
    form = RecipeForm(recipe, request.POST, request.FILES) if request.method == "POST" else RecipeForm(recipe)
    if form.is_valid():
        form.save()
        messages.success(request, "Recipe saved.")
        return redirect(recipe)
    return render(request, "recipes/edit.html", {"form": form, "recipe": recipe})


@require_POST
def readings(request: UserRequest) -> HttpResponse:
    """How the lines in the editor would be read. Nothing is stored."""
    form = IngredientsForm(request.POST)
    form.fields["lines"].required = form.fields["servings"].required = False
    problems = [str(problem) for errors in form.errors.values() for problem in errors]
    given = form.cleaned_data
    recipe = recompute(
        Recipe(
            lines=given.get("lines", []),
            servings=given.get("servings"),
            corrections=given.get("corrections", {}),
        )
    )
    context: dict[str, Any] = {"recipe": recipe, "readings": reading_rows(recipe), "problems": problems}
    return render(request, "recipes/edit.html#readings", context)


@require_safe
def foods(request: UserRequest) -> HttpResponse:
    text = request.GET.get("food_search", "")[:_LONGEST_SEARCH].strip()
    found = current_table().search(text, limit=_FOODS_OFFERED) if text else []
    return render(request, "recipes/correction.html#foods", {"foods": found})


@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    recipe = _editable(request, pk)
    set_deleted(recipe, True)
    undo = reverse("recipes:restore", args=[pk])
    messages.success(request, f"Deleted “{recipe.title}”.", extra_tags=f"undo:{undo}")
    return redirect("recipes:list")


@require_POST
def restore(request: UserRequest, pk: int) -> HttpResponse:
    recipe = _editable(request, pk)
    set_deleted(recipe, False)
    messages.success(request, "The recipe is back.")
    return redirect(recipe)
