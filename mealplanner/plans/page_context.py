from functools import cache, partial
from typing import Any

from mealplanner.accounts.requests import UserRequest
from mealplanner.plans import undoing
from mealplanner.web.context import page_context


@page_context
def last_change(request: UserRequest) -> dict[str, Any]:
    return {"last_change": cache(partial(undoing.latest, request.user))}
