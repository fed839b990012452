"""Every change to a price list. Refusals are `ValidationError`s, in words for the person."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.costs.currencies import NO_CURRENCY
from mealplanner.costs.models import LEAST_LEVEL, MOST_LEVEL, PriceList
from mealplanner.costs.own import OwnBuying
from mealplanner.costs.shop import Shop
from mealplanner.costs.wording import priced_by
from mealplanner.foods.food import Food
from mealplanner.foods.language.local_names import local_food
from mealplanner.households.membership import member_of
from mealplanner.plans import undoing
from mealplanner.plans.models import Change

MOST_FOODS = 2000
# With no currency to go by, the level alone must bring pounds to whatever is used.
_MOST_LEVEL_WITHOUT_CURRENCY = 10_000_000


@transaction.atomic
def settle_currency(user: User) -> PriceList:
    """The kitchen's price list, locked. From now on its currency no longer follows anyone's time zone."""
    member = member_of(user)
    owner: dict[str, Any] = {"household": member.household} if member else {"user": user}
    locked = PriceList.objects.select_for_update(no_key=True)
    return locked.get_or_create(**owner, defaults={"currency": Shop.of(user).currency})[0]


def set_market(
    user: User, *, currency: str | None = None, level: int | None = None, keep_figures: bool = False
) -> Change:
    """With `keep_figures`, the own prices in use are taken to have been in the new currency all along."""
    with undoing.recording(user) as change:
        stored = settle_currency(user)
        before = [stored.currency, stored.level]
        relabelled = []
        if currency and currency != stored.currency and keep_figures:
            relabelled = [key for key, own in stored.foods.items() if own.get("currency") == stored.currency]
        after = [currency or stored.currency, stored.level if level is None else level]
        write_market(stored, after, relabelled)
        if after != before:
            change.what = "Changed the currency" if after[0] != before[0] else "Changed the price level"
            change.steps.append(["market", stored.pk, before, after, relabelled])
    return change


def write_market(stored: PriceList, market: list[Any], relabelled: list[str]) -> None:
    currency, level = market
    most = _MOST_LEVEL_WITHOUT_CURRENCY if currency == NO_CURRENCY else MOST_LEVEL
    if not LEAST_LEVEL <= level <= most:
        raise ValidationError({"level": f"Give a price level from {LEAST_LEVEL} to {most:,} per cent."})
    for key in relabelled:
        if stored.foods.get(key, {}).get("currency") == stored.currency:
            stored.foods[key]["currency"] = currency
    stored.currency, stored.level = currency, level
    stored.save()


def set_own(user: User, food: Food, facts: Mapping[str, Any]) -> Change:
    """`facts` are fields of `OwnBuying`; those left out stay.

    A price is in the kitchen's currency. With no `price_grams` it is that of one pack.
    """
    with undoing.recording(user) as change:
        stored = settle_currency(user)
        before = stored.foods.get(food.key, {})
        own = replace(OwnBuying.of(before), **facts)
        if own.price is None:
            own = replace(own, price_grams=None, price_label="", currency="")
        elif "price" in facts:
            own = replace(own, currency=stored.currency)
            if "price_grams" not in facts:
                shop = Shop.of(user)
                label, grams = priced_by(own.over(shop.estimate(food), shop.currency), shop)
                own = replace(own, price_grams=grams, price_label=label)
        if own.stored != before:
            write_own(stored, food.key, own.stored)
            name = local_food(food, us=user.units == User.Units.US).name
            change.what = f"Changed how you buy {name}" if own.stored else f"Reset {name} to the estimates"
            change.steps.append(["own buying", stored.pk, food.key, before, own.stored])
    return change


def forget_own(user: User, food: Food) -> Change:
    return set_own(user, food, vars(OwnBuying()))


def write_own(stored: PriceList, key: str, own: Mapping[str, Any]) -> None:
    stored.foods.pop(key, None)
    if own:
        if len(stored.foods) >= MOST_FOODS:
            raise ValidationError(f"You can have your own word on {MOST_FOODS:,} foods. Reset one first.")
        stored.foods[key] = own
    stored.save(update_fields=["foods"])
