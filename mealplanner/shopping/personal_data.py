from typing import Any

import mealplanner.plans.personal_data  # noqa: F401
from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion, exports
from mealplanner.shopping.holdings import holdings
from mealplanner.shopping.moving import before_account_goes
from mealplanner.shopping.reading import list_of, standing_own_items
from mealplanner.shopping.stock import Stock

# Registered after that of plans, so that it runs before: it must see the pots as they were shared.
before_deletion(before_account_goes, first=True)


@exports("shopping_list")
def current_list(user: User) -> dict[str, Any]:
    """A household's list hangs from no one person, so the raw tables leave it out."""
    stored = list_of(user)
    items = standing_own_items(stored).order_by("pk").values("text", "aisle", "created_at", "ticked_at")
    return {"own_items": list(items), "pantry": stored.pantry}


@exports("kitchen")
def current_stock(user: User) -> list[dict[str, Any]]:
    found = holdings(Stock.load(user))
    return [{"key": h.key, "food": h.name, "grams": h.grams, "use_by": h.label.use_by} for h in found]
