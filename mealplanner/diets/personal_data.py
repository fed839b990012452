from typing import Any

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import exports
from mealplanner.diets.store import current_version


@exports("diet")
def current_diet(user: User) -> dict[str, Any]:
    """As `PUT diet/` takes it. Earlier versions are among the person's rows."""
    version = current_version(user)
    return version.diet.as_dict() | version.optional_fields()
