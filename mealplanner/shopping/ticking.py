"""Ticks. Each says how much is bought in all, so one that arrives twice, or from two people, counts once."""

import datetime as dt
from collections.abc import Collection, Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.food import Food
from mealplanner.foods.reading.lines import MAX_GRAMS
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.shopping import stocktaking
from mealplanner.shopping.carrying_forward import carry_forward_if_due
from mealplanner.shopping.dates import Span
from mealplanner.shopping.ledger import NOISE
from mealplanner.shopping.locking import lock, stamp
from mealplanner.shopping.models import OWN_ITEM_PREFIX, OwnItem, ShoppingList, Tick
from mealplanner.shopping.packing import pack_of, whole_packs
from mealplanner.shopping.reading import Shopping, may_stock
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.stock_text import Said

NO_POT = 0
# A change's time is known only to within the time that its request took.
_IN_TRANSIT = dt.timedelta(seconds=20)


@transaction.atomic
def set_ticked(
    user: User,
    span: Span,
    keys: Collection[str],
    ticked: bool,
    seen: float | None = None,
    age: dt.timedelta | None = None,
) -> int:
    """Gives how many of the keys are on the list.

    `seen` is the amount that the person had before them, which may not be what the plan now needs. `age` is
    how long ago they did it: the tick is for the list as it was then, and an untick spares newer ticks.
    """
    shopping, at = _locked(user, span, age)
    keys = list(dict.fromkeys(keys))
    own = own_items(shopping.stored, keys).filter(removed_at=None)
    count = sum(key in shopping.totals for key in keys) + own.count()
    if ticked:
        Tick.objects.bulk_create(tick for key in keys for tick in _ticks_for(shopping, key, seen, at))
        _tick_own(shopping.stock, own, at)
    else:
        _untick(shopping, keys, own, at, at + _IN_TRANSIT if age else None)
    return count


@transaction.atomic
def untick_all(
    user: User, span: Span, age: dt.timedelta | None = None
) -> tuple[dt.datetime, list[str]] | None:
    """What `tick_again` needs: the time, and the own items' keys. None if nothing was ticked."""
    shopping, at = _locked(user, span, age)
    keys = [item.key for item in shopping.items]
    own = own_items(shopping.stored, keys).exclude(ticked_at=None)
    own_keys = [item.key for item in own]
    return (at, own_keys) if _untick(shopping, keys, own, at, at + _IN_TRANSIT if age else None) else None


@transaction.atomic
def tick_again(user: User, span: Span, unticked_at: dt.datetime, own_keys: Collection[str]) -> None:
    """Each tick as it was, part-ticks and dates too. What someone has ticked since is not bought twice."""
    shopping, at = _locked(user, span, None)
    since = [key for key, ticks in shopping.ticks.items() if any(t.ticked_at > unticked_at for t in ticks)]
    shopping.stored.ticks.filter(unticked_at=unticked_at).exclude(key__in=since).update(unticked_at=None)
    _tick_own(shopping.stock, own_items(shopping.stored, own_keys).filter(removed_at=None), at)


def own_items(stored: ShoppingList, keys: Collection[str]) -> QuerySet[OwnItem]:
    numbers = (key.removeprefix(OWN_ITEM_PREFIX) for key in keys if key.startswith(OWN_ITEM_PREFIX))
    return stored.own_items.filter(
        pk__in=[int(n) for n in numbers if n.isascii() and n.isdigit() and len(n) < 18]
    )


def _locked(user: User, span: Span, age: dt.timedelta | None) -> tuple[Shopping, dt.datetime]:
    shopping = Shopping.load(user, span)
    lock(shopping.stored)
    carry_forward_if_due(Stock.ahead(user, shopping.stored, shopping.kitchen))
    [now] = stamp(shopping.stored)
    return (replace(shopping, as_of=now - age), now - age) if age else (shopping, now)


def _ticks_for(shopping: Shopping, key: str, seen: float | None, at: dt.datetime) -> list[Tick]:
    total = shopping.totals.get(key)
    food = total.food if total and not total.line else None
    if total is None and seen and may_stock(shopping.kitchen, key):  # bought, though the plan has moved on
        food = shopping.stock.table.get(key)
    if total is None and food is None:
        return []
    if seen is not None:
        seen = min(seen, MAX_GRAMS / measure_of(food).grams if food else total.amount if total else 0)
    moment = shopping.stock.moment
    return [
        Tick(
            shopping_list=shopping.stored,
            key=key,
            pot=pot,
            day=shopping.pots[pot].first.day if pot != NO_POT else shopping.span.first,
            amount=amount,
            pack=pack_of(food, shopping.shop.buying(food)) if food else 0,
            ticked_at=at,
            ticked_on=moment.day,
            already_cooked=moment.cooked,
            is_settled=food is None or shopping.stored.is_staple(food),
        )
        for pot, amount in _shares(shopping, key, seen).items()
    ]


def _shares(shopping: Shopping, key: str, seen: float | None) -> dict[int, float]:
    """What a new tick adds to the earlier ones, by pot. A pot that takes "some" gets a tick of nothing."""
    shortfall, ticks = shopping.shortfalls.get(key), shopping.ticks.get(key, [])
    if shortfall is None:
        left, missing = (seen or 0) - sum(tick.amount for tick in ticks), {}
    elif not shortfall.needed and not seen:
        return {} if shortfall.is_met else dict.fromkeys(shortfall.missing, 0)
    elif seen is None:
        left, missing = 0 if shortfall.is_met else sum(shortfall.missing.values()), shortfall.missing
    else:
        left, missing = seen - shortfall.ticked, shortfall.missing
    shares = {}
    for pot, amount in (*missing.items(), *_cooked_since(shopping, key)):
        if (share := min(amount, left)) > NOISE:
            shares[pot], left = share, left - share
    if left > NOISE:
        last = next(reversed(missing), NO_POT)
        shares[last] = shares.get(last, 0) + left
    return shares


def _cooked_since(shopping: Shopping, key: str) -> Iterator[tuple[int, float]]:
    """What the pots lacked that may have been eaten between a tick and its arrival, latest first."""
    total, ledger = shopping.totals.get(key), shopping.stock.ledger(key)
    for pot, amount in reversed(total.amounts.items()) if total else ():
        if pot in shopping.cooked and shopping.pots[pot].first.day >= shopping.stock.today:
            yield (
                pot,
                amount - sum(taking.amount for taking in (ledger.takings.get(pot, ()) if ledger else ())),
            )


def _untick(
    shopping: Shopping,
    keys: Collection[str],
    own: QuerySet[OwnItem],
    at: dt.datetime,
    until: dt.datetime | None,
) -> int:
    ticks = Tick.objects.filter(pk__in=[tick.pk for key in keys for tick in shopping.ticks.get(key, ())])
    if until:
        ticks, own = ticks.filter(ticked_at__lte=until), own.filter(ticked_at__lte=until)
    shopping.stored.stock_notes.filter(own_item__in=own).delete()
    return ticks.update(unticked_at=at) + own.update(ticked_at=None)


def _tick_own(stock: Stock, own: QuerySet[OwnItem], at: dt.datetime) -> None:
    """One that names a food adds it to the stock, in whole packs."""
    reader, notes = stocktaking.reader_for(stock), []
    for item in own.filter(ticked_at=None):
        for said in reader.read(item.text):
            if said.food and said.grams != 0 and not stock.stored.is_staple(said.food):
                notes.append(note := stocktaking.note_of(stock, _in_packs(stock, said, said.food)))
                note.own_item, note.may_freeze = item, False
    if notes:
        stocktaking.store(stock, notes)
    own.filter(ticked_at=None).update(ticked_at=min(at, timezone.now()))


def _in_packs(stock: Stock, said: Said, food: Food) -> Said:
    measure = measure_of(food)
    packs = whole_packs((said.grams or 0) / measure.grams, pack_of(food, stock.shop.buying(food)), measure)
    return replace(said, grams=said.grams and min(packs.amount * measure.grams, MAX_GRAMS), is_more=True)
