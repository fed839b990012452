from typing import Any

from django.http import Http404, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary.gaps import recipes_for_gap
from mealplanner.diary.overview import gap_words
from mealplanner.diary.views.period import asked_summary
from mealplanner.measures import COOKING_LOSSES, MEASURE_BY_KEY, MICRONUTRIENTS
from mealplanner.panel.views.meal_choice import RECIPES_SHOWN, meal_page
from mealplanner.plans.days import Day


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def gap_page(request: UserRequest, measure: str) -> HttpResponse:
    if measure not in MEASURE_BY_KEY:
        raise Http404

    def listing(day: Day, meal: str) -> dict[str, Any]:
        summary, context = asked_summary(request)
        return context | {
            "measure": MEASURE_BY_KEY[measure],
            "gaps": gap_words(summary, measure, request.user),
            "sources": recipes_for_gap(day, meal, measure, summary.reference, RECIPES_SHOWN),
            "cooking_losses": COOKING_LOSSES if measure in MICRONUTRIENTS else "",
        }

    return meal_page(request, "diary/gap.html", listing)
