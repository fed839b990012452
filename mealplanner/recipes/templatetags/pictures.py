from typing import Any

from django import template

from mealplanner.recipes.models import OwnPhoto, Recipe
from mealplanner.recipes.own_photos import Place, photos_of
from mealplanner.recipes.photos import MAX_PHOTO_BYTES
from mealplanner.recipes.pictures.serving import drawing_src

register = template.Library()

_SAMPLES = (
    "porridge_fbf4e6_9441_yoghurt9_strawberry9_cereal5_sesame1",
    "stew_cd512e_5744_brown-rice9_chickpeas9_spinach4",
    "tray_e1c054_3202_chicken9_broccoli3_carrot2",
)


@register.simple_tag(takes_context=True)
def own_photo(context: template.Context, recipe: Recipe | None) -> OwnPhoto | None:
    """The reader's own photo of it. They are kept on the request, so a page of cards takes one query."""
    request: Any = getattr(context, "request", None)
    if not (recipe and request and request.user.is_authenticated):
        return None
    if not hasattr(request, "own_photos"):
        request.own_photos = photos_of(request.user.pk)
    found: OwnPhoto | None = request.own_photos.get(recipe.pk)
    return found


@register.simple_tag(takes_context=True)
def photo_place(context: template.Context, recipe: Recipe) -> dict[str, Any]:
    place = Place.of(context["user"], recipe)
    return {
        "name": place.name,
        "is_for_everyone": not (place.is_own or recipe.is_private),
        "most_bytes": MAX_PHOTO_BYTES,
    }


@register.simple_tag
def sample_drawings() -> list[str]:
    """For the pages before sign-in, which may show nobody's recipes."""
    return [drawing_src(code) for code in _SAMPLES]
