"""What becomes of price lists when someone joins or leaves a household."""

from typing import Any

from mealplanner.costs.changes import settle_currency
from mealplanner.costs.models import PriceList
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.households.models import Member


def carry_in(member: Member) -> None:
    """The first member's list becomes the household's. A later one's fills its gaps, and waits for them."""
    own = PriceList.objects.filter(user=member.user).first()
    if own is None:
        return
    if member.household.members.present().count() == 1:
        PriceList.objects.filter(household=member.household).delete()
        PriceList.objects.filter(pk=own.pk).update(user=None, household=member.household)
    elif (shared := settle_currency(member.user)).currency == own.currency:
        shared.foods = own.foods | shared.foods
        shared.save(update_fields=["foods"])


def carry_out(member: Member) -> None:
    """The leaver has their own list back, with the household's word on other foods, or else a copy."""
    shared = PriceList.objects.select_for_update(no_key=True).filter(household=member.household).first()
    if shared is None:
        return
    theirs = _personal_keys(member.user_id)
    foods = {key: own for key, own in shared.foods.items() if key in theirs or not is_personal(key)}
    market: dict[str, Any] = {"currency": shared.currency, "level": shared.level}
    own = PriceList.objects.get_or_create(user=member.user, defaults=market)[0]
    if not member.household.members.present().exists():
        own.currency, own.level, own.foods = shared.currency, shared.level, own.foods | foods
    elif own.currency == shared.currency:
        own.foods = foods | own.foods
    own.save()
    withdraw_personal_foods(shared, member.user_id)


def withdraw_personal_foods(shared: PriceList, user_id: int) -> None:
    theirs = _personal_keys(user_id)
    shared.foods = {key: own for key, own in shared.foods.items() if key not in theirs}
    shared.save(update_fields=["foods"])


def _personal_keys(user_id: int) -> set[str]:
    return {row.key for row in PackagedFood.objects.filter(user_id=user_id).only("pk")}
