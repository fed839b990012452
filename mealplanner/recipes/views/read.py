"""One recipe: its page, print view, photo and rating."""

import io
import mimetypes
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.measures import ALLERGEN_LABELS, ALLERGENS, COOKING_LOSSES
from mealplanner.recipes import display
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import allergen_words, avoided_by, product_name
from mealplanner.recipes.forms import ReadingForm, servings_field
from mealplanner.recipes.link_display import pieces_of, shown_links
from mealplanner.recipes.linking import dishes_using
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.methods import Method
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.photos import smaller_photo
from mealplanner.recipes.replacements import listed_replacement, new_warning
from mealplanner.recipes.sheets import sheets_of
from mealplanner.recipes.views.lookup import readable_or_404
from mealplanner.recipes.views.opened_from import day_and_meal
from mealplanner.web.disk import unless_full
from mealplanner.web.prefetch import is_prefetch
from recommender import feedback
from recommender.algorithms.live import similar_items
from recommender.tokens import InvalidToken

_SIMILAR = 4
_DISHES_NAMED = 12
_SMALLER_SIDES = {"320": 320, "700": 700}  # that recipes/picture.html offers
_PHOTO_TYPES = ("image/png", "image/webp", "image/gif", "image/avif")


def _refusal(text: str) -> HttpResponse:
    return HttpResponse(text, status=400, content_type="text/plain")


def _record(request: UserRequest, recipe: Recipe, kind: str) -> str:
    """Returns the suggestion's token if it holds. A link that was passed on still opens, as a plain visit."""
    token = request.GET.get("token", "")
    if request.method == "GET" and not is_prefetch(request):
        with unless_full(f"a {kind}"):
            try:
                feedback.record(request.user.pk, recipe.pk, kind, token=token)
            except InvalidToken:
                token = ""
                feedback.record(request.user.pk, recipe.pk, kind)
    return token


def _context(request: UserRequest, recipe: Recipe) -> dict[str, Any]:
    try:
        servings = servings_field().clean(request.GET.get("servings"))
    except ValidationError:
        servings = recipe.serves
    avoided = avoided_by(request.user)
    read, findings = display.reading_context(recipe, request.user.pk), recipe.findings
    conflicts = avoided.exclusions.conflicts(findings)
    return read | {
        "servings": servings,
        "lines": display.scaled_lines(recipe, servings, read["links"]),
        "description": recipe.plain_description,
        "steps": [pieces_of(step, read["links"]) for step in recipe.steps],
        "nutrition": display.nutrition_rows(recipe),
        "cooking_losses": COOKING_LOSSES,
        "allergens": [
            (ALLERGEN_LABELS[name], name in avoided.exclude)
            for name in ALLERGENS
            if name in findings.contained
        ],
        "brands": display.brand_rows(recipe, avoided),
        "excluded": allergen_words(conflicts.contained, ", "),
        "excluded_brands": [
            (product_name(product), allergen_words(held)) for product, held in conflicts.products.items()
        ],
        "cannot_check": avoided.cannot_check(recipe),
        "keeping": display.keeping_rows(recipe, request.user.pk),
        "source_host": display.source_host(recipe),
    }


def _leads_on(request: UserRequest, recipe: Recipe, kept: Recipe) -> bool:
    """Not where this very copy is wanted: by name, for use with no signal, or to cook what was bought."""
    if "merged" in request.GET or is_prefetch(request) or not recipe.archived:
        return False
    coming = recipe.entries.filter(user=request.user, day__gte=request.user.today(), removed_at=None)
    return recipe.lines == kept.lines or not coming.exists()


@require_safe
def detail(request: UserRequest, pk: int) -> HttpResponse:
    recipe, user = readable_or_404(request, pk), request.user
    kept, rated = listed_replacement(recipe), recipe.replaced_by_id or pk
    caution = new_warning(user, recipe, kept) if kept else ""
    if kept and not caution and _leads_on(request, recipe, kept):
        messages.info(request, f"“{recipe.title}” was merged into this recipe.")
        planning = {name: request.GET[name] for name in ("day", "meal") if name in request.GET}
        return redirect(reverse("recipes:detail", args=[kept.pk], query=planning))
    context, dishes = _context(request, recipe), dishes_using(recipe, user.pk)
    can_edit = Recipe.objects.editable_by(user).filter(pk=pk).exists()
    named = list(dishes.only("title")[:_DISHES_NAMED])
    day, meal = day_and_meal(request)
    usual_meal = recipe.course if recipe.course in MEALS else (recipe.meals or ["dinner"])[-1]
    context |= {
        "token": _record(request, recipe, "view"),
        "stars": feedback.stars_of(user.pk, [rated]).get(rated),
        "kept": kept,
        "kept_caution": caution,
        "open_lines": sum(bool(reading["problem"]) for reading in context["readings"]),
        "can_edit": can_edit,
        "form": ReadingForm(recipe=recipe, user_id=user.pk) if can_edit else None,
        "dishes": named,
        "more_dishes": dishes.count() - len(named) if len(named) == _DISHES_NAMED else 0,
        "meals": MEALS,
        "usual_meal": meal or usual_meal,
        "plan_day": day,
    }
    return render(request, "recipes/detail.html", context)


@require_safe
def scaled(request: UserRequest, pk: int) -> HttpResponse:
    recipe = readable_or_404(request, pk)
    try:
        servings = servings_field().clean(request.GET.get("servings"))
    except ValidationError as error:
        return _refusal(f"Servings: {error.messages[0]}")
    lines = display.scaled_lines(recipe, servings, shown_links(recipe, request.user.pk))
    return render(request, "recipes/lines.html", {"lines": lines})


@require_safe
def print_view(request: UserRequest, pk: int) -> HttpResponse:
    recipe = readable_or_404(request, pk)
    _record(request, recipe, "print")
    context = _context(request, recipe)
    _, *parts = sheets_of(Method.of(recipe), context["servings"], current_table())
    return render(request, "recipes/print.html", context | {"parts": parts})


@require_safe
def similar(request: UserRequest, pk: int) -> HttpResponse:
    recipe, user, catalogue = readable_or_404(request, pk), request.user, current_catalogue()
    allowed = catalogue.visible_to(user.pk) & avoided_by(user).acceptable(catalogue)
    allowed &= (catalogue.meal_mask & recipe.meal_mask != 0) | catalogue.of_course(recipe.course)
    allowed &= (catalogue.meal_mask != 0) | catalogue.of_course("basic")  # others without a meal are in doubt
    allowed[catalogue.positions(feedback.dismissed_items(user.pk))] = False
    alike = similar_items(catalogue.items, int(catalogue.positions([pk])[0]), allowed, _SIMILAR)
    return render(request, "recipes/similar.html", {"recipes": RecipeList(user.pk, catalogue.ids[alike])[:]})


@require_safe
@cache_control(private=True, max_age=3600)
def photo(request: UserRequest, pk: int) -> FileResponse:
    return _photo_response(request, readable_or_404(request, pk).photo)


@require_safe
@cache_control(private=True, max_age=3600)
def own_photo(request: UserRequest, pk: int) -> FileResponse:
    return _photo_response(request, get_object_or_404(request.user.own_photos, pk=pk).photo)


def _photo_response(request: UserRequest, stored: FieldFile) -> FileResponse:
    # Whatever a file is called, it is never served as something that a browser would run.
    named, _ = mimetypes.guess_type(stored.name or "")
    try:
        if stored.name and (side := _SMALLER_SIDES.get(request.GET.get("side", ""))):
            return FileResponse(io.BytesIO(smaller_photo(stored.name, side)), content_type="image/jpeg")
        return FileResponse(stored.open("rb"), content_type=named if named in _PHOTO_TYPES else "image/jpeg")
    except (ValueError, OSError):
        raise Http404 from None


@require_POST
def rate(request: UserRequest, pk: int) -> HttpResponse:
    """Without a value, the rating is taken back."""
    recipe, value = readable_or_404(request, pk), request.POST.get("value")
    if value not in (None, "1", "2", "3", "4", "5"):
        return _refusal("A rating is from 1 to 5.")
    stars = int(value) if value else None
    feedback.rate(request.user.pk, recipe.replaced_by_id or pk, stars)
    return render(request, "recipes/rating.html", {"recipe": recipe, "stars": stars, "cleared": not stars})
