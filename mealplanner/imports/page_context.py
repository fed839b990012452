from functools import cache
from typing import Any

from mealplanner.accounts.requests import UserRequest
from mealplanner.imports import upgrading
from mealplanner.web.context import page_context


@page_context
def rereading(request: UserRequest) -> dict[str, Any]:
    return {"outdated_recipes": cache(lambda: upgrading.outdated().count())} if request.user.is_admin else {}
