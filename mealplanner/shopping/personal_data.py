from typing import Any

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import exports
from mealplanner.shopping.reading import list_of, standing_own_items


@exports("shopping_list")
def current_list(user: User) -> dict[str, Any]:
    """A household's list hangs from no one person, so the raw tables leave it out."""
    stored = list_of(user)
    items = standing_own_items(stored).order_by("pk").values("text", "aisle", "created_at", "ticked_at")
    return {"own_items": list(items), "pantry": stored.pantry}
