"""The web app manifest, which lets a phone or desktop install the site."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

_PAGE_COLOUR = "#faf6ef"
_ICONS = (
    ("icon-192.png", 192, "any"),
    ("icon-512.png", 512, "any"),
    ("icon-maskable-512.png", 512, "maskable"),
)
_SHORTCUTS = (("Shopping list", "shopping:list"), ("Diary", "diary:home"), ("This week", "weeks:current"))


@login_not_required  # Browsers fetch it without cookies.
@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    home = reverse("panel:today")
    description = {
        "id": home,
        "name": "Mealplanner",
        "short_name": "Mealplanner",
        "description": "Plan meals that fit your diet, shop for them, and see how it went.",
        "lang": "en",
        "start_url": home,
        "scope": home,
        "display": "standalone",
        "background_color": _PAGE_COLOUR,
        "theme_color": _PAGE_COLOUR,
        "categories": ["food", "health"],
        "icons": [
            {"src": static(f"img/{name}"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for name, size, purpose in _ICONS
        ],
        "shortcuts": [{"name": name, "url": reverse(page)} for name, page in _SHORTCUTS],
    }
    return JsonResponse(description, content_type="application/manifest+json")
