from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.panel.making import what_can_i_make
from mealplanner.panel.views.meal_choice import RECIPES_SHOWN, meal_page


@require_http_methods(["GET", "HEAD", "POST"])
def make_page(request: UserRequest) -> HttpResponse:
    return meal_page(
        request, "panel/make.html", lambda day, meal: {"making": what_can_i_make(day, meal, RECIPES_SHOWN)}
    )
