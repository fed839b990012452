"""What happens to a list and its stock when someone joins a household, leaves it, or leaves the site.

The stock is first carried forward, since the pots that took from it are about to be another kitchen's.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from django.db.models import F

from mealplanner.accounts.models import User
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.households.membership import member_of
from mealplanner.households.models import Member
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.models import Entry
from mealplanner.shopping import stocktaking
from mealplanner.shopping.carrying_forward import carry_forward
from mealplanner.shopping.holdings import LEFT_BEHIND
from mealplanner.shopping.ledger import NOISE, Kind, Label
from mealplanner.shopping.locking import lock, stamp
from mealplanner.shopping.models import ShoppingList, StockNote
from mealplanner.shopping.stock import Stock


def carry_in(member: Member) -> None:
    """Whoever joins brings their items, ticks and stock. The first member's pantry holds for all."""
    user, shared = member.user, ShoppingList.objects.get_or_create(household=member.household)[0]
    others = [pk for pk in kitchen_of(user.pk) if pk != user.pk]
    own = ShoppingList.objects.get_or_create(user=user)[0]
    carry_forward(_locked(user, shared, others))
    carry_forward(_locked(user, own, [user.pk]))
    _move_all(own, shared, with_pantry=not others)


def carry_out(member: Member) -> None:
    """What was ticked for their own meals goes with them. The rest stays, unless nobody else does."""
    user, shared = member.user, ShoppingList.objects.get_or_create(household=member.household)[0]
    others = list(member.household.members.present().values_list("user_id", flat=True))
    own = ShoppingList.objects.get_or_create(user=user)[0]
    stock = _locked(user, shared, [user.pk, *others])
    theirs = _pots_of_one(stock)
    carry_forward(stock, parting=theirs)
    lock(own)
    if others:
        shared.ticks.filter(pot__in=theirs).update(shopping_list=own)
        _settle_like(own, shared)
    else:
        _move_all(shared, own, with_pantry=True)


def before_account_goes(user: User) -> None:
    """Their ticks go, lest they tick a newcomer's food. The household is asked about what those bought."""
    if member_of(user) is None:
        return
    stock = Stock.load(user)
    lock(stock.stored)
    theirs = _pots_of_one(stock)
    carry_forward(stock, parting=theirs)
    stock = stock.afresh()
    left_behind = []
    for key, food in stock.foods.items():
        amount = sum(f.amount for f in stock.facts(key) if f.bought_for and theirs.issuperset(f.bought_for))
        amount += sum(
            t.amount
            for ticks in stock.purchases.get(key, {}).values()
            for t in ticks
            if t.pot in theirs and not theirs.issuperset(each.pot for each in ticks)
        )
        if amount > NOISE:
            note = StockNote(kind=Kind.ADDED, key=key, grams=amount * measure_of(food).grams)
            note.label = Label(stock.today - dt.timedelta(days=1), remark=LEFT_BEHIND)
            left_behind.append(note)
    stocktaking.store(stock, left_behind)
    ticked = {tick.pot for tick in stock.ticks}
    for pot in stock.pots.values():
        own = sum(entry.servings for entry in pot.portions if entry.user_id == user.pk)
        if own and pot.id in ticked and pot.id not in theirs:
            stock.stored.ticks.filter(pot=pot.id).update(amount=F("amount") * (1 - own / pot.cooked_servings))
    stock.stored.ticks.filter(pot__in=theirs).delete()


def _pots_of_one(stock: Stock) -> set[int]:
    """The ticked pots, dropped ones too, that nobody but `stock.user` eats from."""
    ticked = stock.stored.ticks.values("pot")
    rows = Entry.objects.filter(pk__in=ticked) | Entry.objects.filter(cooked_with__in=ticked)
    eaters: dict[int, dict[bool, set[int]]] = defaultdict(lambda: defaultdict(set))
    for pk, cooked_with, user_id, removed_at in rows.values_list("pk", "cooked_with", "user", "removed_at"):
        if user_id in stock.kitchen:
            eaters[cooked_with or pk][removed_at is None].add(user_id)
    return {pot for pot, users in eaters.items() if (users[True] or users[False]) == {stock.user.pk}}


def _locked(user: User, stored: ShoppingList, kitchen: Collection[int]) -> Stock:
    lock(stored)
    return Stock.ahead(user, stored, list(kitchen))


def _move_all(source: ShoppingList, target: ShoppingList, *, with_pantry: bool) -> None:
    for rows in (source.own_items, source.ticks, source.stock_notes):
        rows.update(shopping_list=target)
    if with_pantry:
        target.pantry |= source.pantry
    _settle_like(target, source)


def _settle_like(target: ShoppingList, source: ShoppingList) -> None:
    target.settled_on = max(source.settled.day, target.settled.day)
    target.settled_pots = sorted({*source.settled_pots, *target.settled_pots})
    target.changed_at = max(filter(None, [source.changed_at, target.changed_at]), default=None)
    target.save(update_fields=["pantry", "settled_on", "settled_pots"])
    stamp(target)
