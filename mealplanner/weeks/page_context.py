from functools import cache
from typing import Any

from mealplanner.accounts.requests import UserRequest
from mealplanner.web.context import page_context


@page_context
def favourites(request: UserRequest) -> dict[str, Any]:
    return {"favourite_ids": cache(lambda: set(request.user.favourites.values_list("recipe_id", flat=True)))}
