from typing import Any

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion, exports
from mealplanner.costs.models import PriceList
from mealplanner.costs.moving import withdraw_personal_foods
from mealplanner.costs.shop import Shop


@exports("prices")
def prices_in_use(user: User) -> dict[str, Any]:
    """A household's price list hangs from no one person, so the raw tables leave it out."""
    shop = Shop.of(user)
    return {"currency": shop.currency, "level": shop.level, "foods": shop.own}


@before_deletion
def withdraw_from_price_lists(user: User) -> None:
    lists = PriceList.objects.select_for_update(no_key=True)
    for shared in lists.filter(household__in=user.memberships.values("household")):
        withdraw_personal_foods(shared, user.pk)
