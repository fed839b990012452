from typing import Any

from evaluation.studies.status import StudyStatus, statuses
from mealplanner.accounts.requests import UserRequest
from mealplanner.web.context import page_context


@page_context
def _study_notice(request: UserRequest) -> dict[str, Any]:
    def waiting() -> StudyStatus | None:
        return next((one for one in statuses(request.user) if one.needs_answer or one.due), None)

    return {"waiting_study": waiting}
