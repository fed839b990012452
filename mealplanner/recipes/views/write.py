"""The editor, corrections from a recipe's page, and deleting with its undo."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import get_text_list
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.foods.packaged.personal import personal_foods
from mealplanner.foods.reading.links import link_key, link_to
from mealplanner.recipes.display import days, reading_context
from mealplanner.recipes.editing import estimated_keeping, own_copy, previewed, set_deleted
from mealplanner.recipes.forms import ChangedElsewhere, IngredientsForm, ReadingForm, RecipeForm
from mealplanner.recipes.linking import dishes_using
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.search import search
from mealplanner.recipes.views.lookup import readable_or_404

_CHOICES_OFFERED = 12
_LONGEST_SEARCH = 200


def _editable(request: UserRequest, pk: int | None) -> Recipe:
    if pk is None:
        return Recipe(owner=request.user, is_private=True, servings=2)
    return get_object_or_404(Recipe.objects.editable_by(request.user), pk=pk)


def _problems(form: ReadingForm) -> list[str]:
    return [str(problem) for errors in form.errors.values() for problem in errors]


def _save(request: UserRequest, form: ReadingForm) -> None:
    had_published = form.recipe.published_nutrition
    said = ["Recipe saved."]
    had_labels, estimate = form.recipe.model_labelled, _estimate_beside_owners_word(form.recipe)
    form.save()
    if form.kept:
        kept = get_text_list([label.lower() for label in form.kept], "and")
        said.append(f"It had been changed elsewhere meanwhile ({kept}). Those changes were kept too.")
    if had_published and not form.recipe.published_nutrition:
        said.append("The computed nutrition now replaces what the source published.")
    elif had_published != form.recipe.published_nutrition:
        said.append("The published nutrition was shared among the servings.")
    said += _keeping_news(form.recipe, had_labels, estimate)
    said += [f"“{name}” still counts: the text that names it has changed." for name in form.lapsed_rulings()]
    messages.add_message(request, messages.WARNING if said[1:] else messages.SUCCESS, " ".join(said))


def _estimate_beside_owners_word(recipe: Recipe) -> int | None:
    return estimated_keeping(recipe).days if recipe.keeping_sources["keeps_days"] == "owner" else None


def _keeping_news(recipe: Recipe, had_labels: list[str], estimate_before: int | None) -> list[str]:
    said = []
    if any(recipe.keeping_sources[name] == "estimate" for name in had_labels):
        said.append("An estimate of how it keeps now replaces the model’s label.")
    now = _estimate_beside_owners_word(recipe)
    if now is not None and now < min(estimate_before or 0, recipe.keeps_days):
        said.append(
            f"Check how long it keeps: you say {days(recipe.keeps_days)}; the estimate is now {days(now)}."
        )
    return said


@require_http_methods(["GET", "POST"])
def edit(request: UserRequest, pk: int | None = None) -> HttpResponse:
    recipe = _editable(request, pk)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = RecipeForm(recipe, *sent, user_id=request.user.pk)
    if form.is_valid():
        try:
            _save(request, form)
            return redirect(recipe)
        except ChangedElsewhere as clash:
            form = form.reopened(clash.merged)
    named = [mention["name"] for mention in recipe.mentions if mention["name"] == request.GET.get("add")]
    context = {
        "form": form,
        "recipe": recipe,
        "line_to_add": named[0] if named and not sent else "",
        "photo_was_sent": "photo" in request.FILES and "photo" not in form.errors,
        "dish_count": dishes_using(recipe, request.user.pk).count() if pk else 0,
    }
    return render(request, "recipes/edit.html", context)


@require_POST
def correct(request: UserRequest, pk: int) -> HttpResponse:
    """One fix, made on the recipe's own page."""
    recipe = _editable(request, pk)
    form = ReadingForm(request.POST, recipe=recipe, user_id=request.user.pk)
    try:
        if form.is_valid():
            _save(request, form)
        else:
            messages.error(request, " ".join(["Nothing was saved.", *_problems(form)]))
    except ChangedElsewhere:
        messages.error(request, "Nothing was saved: that was changed elsewhere meanwhile. Look at it again.")
    return redirect(recipe)


@require_POST
def readings(request: UserRequest, pk: int | None = None) -> HttpResponse:
    """How the lines in the editor would be read. Nothing is stored."""
    recipe = _editable(request, pk)
    form = IngredientsForm(request.POST, recipe=recipe, user_id=request.user.pk)
    form.fields["lines"].required = form.fields["servings"].required = False
    problems = _problems(form)
    changes = {"lines": [], "servings": None, **form.entered()}
    if recipe.owner_id:
        changes["is_private"] = "shared" not in request.POST
    context = reading_context(previewed(recipe, request.user.pk, **changes), request.user.pk)
    return render(request, "recipes/edit.html#readings", context | {"problems": problems})


@require_safe
def foods(request: UserRequest) -> HttpResponse:
    text = request.GET.get("food_search", "")[:_LONGEST_SEARCH].strip()
    own = personal_foods(request.user.pk, text)[:_CHOICES_OFFERED]
    found = current_table().search(text, limit=_CHOICES_OFFERED) if text else []
    return render(request, "recipes/correction.html#foods", {"foods": [*own, *found], "own_count": len(own)})


@require_safe
def parts(request: UserRequest) -> HttpResponse:
    """Recipes to link to. Without a search, the person's latest own ones."""
    text = request.GET.get("part_search", "")[:_LONGEST_SEARCH].strip()
    visible = Recipe.objects.visible_to(request.user.pk).select_related("collection")
    if text:
        ids = search(request.user, text).ids[: _CHOICES_OFFERED + 1].tolist()
        found = sorted(visible.filter(pk__in=ids), key=lambda recipe: ids.index(recipe.pk))
    else:
        found = list(visible.filter(owner=request.user).order_by("-revision")[: _CHOICES_OFFERED + 1])
    choices = [
        {"recipe": recipe, "link": link_to(recipe.title), "key": link_key(recipe.title)}
        for recipe in found
        if str(recipe.pk) != request.GET.get("dish")
    ]
    return render(request, "recipes/picker.html#parts", {"choices": choices, "searched": bool(text)})


@require_POST
def copy(request: UserRequest, pk: int) -> HttpResponse:
    recipe = readable_or_404(request, pk)
    own = own_copy(recipe, request.user.pk)
    messages.success(request, "This is your own copy, private to you. You can correct it.")
    if lost := [f"“{line}”" for line in recipe.corrections if line not in own.corrections]:
        lines = get_text_list(list(lost), "and")
        messages.warning(request, f"The original uses someone’s own food for {lines}. Choose one yourself.")
    return redirect(own)


@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    recipe = _editable(request, pk)
    set_deleted(recipe, True)
    undo = reverse("recipes:restore", args=[pk])
    said = f"Deleted “{recipe.title}”."
    if count := dishes_using(recipe, request.user.pk).count():
        said += f" The allergens of {count} dish{pluralize(count, 'es')} made with it are now unknown."
    messages.success(request, said, extra_tags=f"undo:{undo}")
    return redirect("recipes:list")


@require_POST
def restore(request: UserRequest, pk: int) -> HttpResponse:
    recipe = _editable(request, pk)
    set_deleted(recipe, False)
    messages.success(request, "The recipe is back.")
    return redirect(recipe)
