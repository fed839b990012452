from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from mealplanner.plans import undo_views
from mealplanner.web.manifest import manifest

PAGES = {
    "mealplanner.operations": "",
    "mealplanner.accounts": "account/",
    "mealplanner.jobs": "jobs/",
    "mealplanner.foods": "foods/",
    "mealplanner.recipes": "recipes/",
    "mealplanner.imports": "imports/",
    "mealplanner.diets": "diet/",
    "mealplanner.households": "household/",
    "mealplanner.onboarding": "welcome/",
    "mealplanner.weeks": "week/",
    "mealplanner.plans": "",
    "mealplanner.shopping": "shopping/",
    "mealplanner.costs": "prices/",
    "mealplanner.diary": "diary/",
    "mealplanner.cookmode": "cook/",
    "evaluation.runs": "research/offline/",
    "evaluation.experiments": "research/online/",
    "evaluation.off_policy": "research/off-policy/",
    "evaluation.studies": "studies/",
    "mealplanner.panel": "",
}

# Routes are tried one by one, so those of most requests come first.
BUSIEST = ("mealplanner.plans", "mealplanner.panel", "mealplanner.recipes")

api: list[URLPattern | URLResolver] = [
    *(path("", include(f"{app}.api")) for app in BUSIEST),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api_docs"),
    path("", include("mealplanner.plans.undo_api")),
    path("", include("mealplanner.search.api")),
    *(path("", include(f"{app}.api")) for app in PAGES if app not in BUSIEST),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("manifest.webmanifest", manifest, name="manifest"),
    path("", include("mealplanner.offline.urls")),
    path("undo/<int:pk>/", undo_views.undo, name="undo"),
    *(path(prefix, include(f"{app}.urls")) for app, prefix in PAGES.items()),
]

handler400 = "mealplanner.web.errors.bad_request"
handler403 = "mealplanner.web.errors.forbidden"
handler404 = "mealplanner.web.errors.not_found"
handler500 = "mealplanner.web.errors.server_error"
