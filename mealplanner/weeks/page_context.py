from functools import cache
from typing import Any

from mealplanner.accounts.requests import UserRequest
from mealplanner.web.context import page_context
from mealplanner.web.quick_select import quick_rows


@page_context
def favourites(request: UserRequest) -> dict[str, Any]:
    own = "SELECT recipe_id FROM weeks_favourite WHERE user_id = %s"
    return {"favourite_ids": cache(lambda: {pk for (pk,) in quick_rows(own, request.user.pk)})}
