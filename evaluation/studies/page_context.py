from typing import Any

from evaluation.studies.standing import Standing, standings
from mealplanner.accounts.requests import UserRequest
from mealplanner.web.context import page_context


@page_context
def _study_notice(request: UserRequest) -> dict[str, Any]:
    def waiting() -> Standing | None:
        return next((one for one in standings(request.user) if one.needs_answer or one.due), None)

    return {"waiting_study": waiting}
