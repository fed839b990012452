"""Old facts are replaced by what is left of them, so that the stock is always read from a few days."""

import datetime as dt
from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.households.models import Member
from mealplanner.shopping.holdings import ASKED_ABOUT_FOR
from mealplanner.shopping.ledger import NOISE, Kind, Moment
from mealplanner.shopping.locking import lock, stamp
from mealplanner.shopping.models import LINE_PREFIX, Receipt, ShoppingList, StockNote, Tick
from mealplanner.shopping.stock import Stock

# For this long a meal can still be skipped, resized or moved, or a tick taken back, and the stock follows.
OPEN_FOR = dt.timedelta(days=8)
_EVERY = dt.timedelta(days=3)
_RECEIPTS_KEPT = dt.timedelta(days=90)


def carry_all_forward() -> None:
    Receipt.objects.filter(received_at__lt=timezone.now() - _RECEIPTS_KEPT).delete()
    due = Q(settled_on=None) | Q(settled_on__lte=timezone.localdate() - OPEN_FOR - _EVERY)
    ticks = Tick.objects.filter(shopping_list=OuterRef("pk"), is_settled=False)
    notes = StockNote.objects.filter(shopping_list=OuterRef("pk"))
    for stored in list(ShoppingList.objects.filter(due).filter(Exists(ticks) | Exists(notes))):
        member = Member.objects.present().filter(household=stored.household_id).first()
        if user := (member.user if member else stored.user):
            with transaction.atomic():
                stock = Stock.load(user)
                lock(stock.stored)
                carry_forward_if_due(stock)


def carry_forward_if_due(stock: Stock) -> None:
    """With the list locked, and before anything is read of `stock`."""
    day = stock.user.today() - OPEN_FOR
    if stock.stored.settled.day <= day - _EVERY:
        carry_forward(replace(stock, as_of=None), day)


def carry_forward(stock: Stock, day: dt.date | None = None, *, parting: Collection[int] = ()) -> None:
    """All that came before this day, or all up to now. The stock is the same afterwards.

    A purchase from which nothing has been taken stays, so that it can be unticked whole, unless it is for
    both `parting` pots and others.
    """
    stored = stock.stored
    cut = Moment(day, _eaten_early(stock, day)) if day else stock.moment
    before = day or dt.date.max
    for key in {*stock.notes, *stock.purchases}:
        if key in stock.foods:
            _carry_food(stock, key, cut, before, parting)
        else:
            _carry_other(stock, key, cut)
    stored.ticks.filter(unticked_at__lt=timezone.now() - OPEN_FOR).delete()
    if cut.day >= stored.settled.day:
        still_ahead = (
            pot for pot in stored.settled_pots if pot in stock.pots and stock.pots[pot].first.day >= cut.day
        )
        stored.settled_on, stored.settled_pots = cut.day, sorted({*cut.cooked, *still_ahead})
        stored.save(update_fields=["settled_on", "settled_pots"])
    stamp(stored)


def _eaten_early(stock: Stock, day: dt.date) -> list[int]:
    """The pots of this day or later that are known to have been eaten before it."""
    earlier = (fact.moment for key in stock.foods for fact in stock.facts(key) if fact.moment.day < day)
    return sorted({pot for moment in earlier for pot in moment.cooked if pot in stock.pots})


def _carry_food(stock: Stock, key: str, cut: Moment, before: dt.date, parting: Collection[int]) -> None:
    facts = [fact for fact in stock.facts(key) if fact.moment.day < before]
    ticked_late = {pot for fact in stock.facts(key) if fact.moment.day >= before for pot in fact.bought_for}
    uses = [replace(u, is_cooked=cut.follows(u) and u.pot not in ticked_late) for u in stock.uses(key)]
    ledger, over = stock.ledger_of(key, facts, uses), {use.pot for use in uses if use.is_cooked}
    purchases = stock.purchases.get(key, {})
    kept, settled, dropped = set(), [], []
    touched = ledger.touched | {fact.at for fact in facts if not fact.bought_for}
    for fact in facts:
        ticks = purchases.get(fact.at, []) if fact.bought_for else []
        is_wanted = any(t.pot not in over and (t.pot in ledger.uses or t.day >= cut.day) for t in ticks)
        if is_wanted and fact.at not in touched and len({t.pot in parting for t in ticks}) == 1:
            kept.add(fact.at)
            continue
        for tick in ticks:
            waiting = [
                lot.reserved[tick.pot]
                for lot in ledger.now
                if lot.source == fact.at and tick.pot in lot.reserved
            ]
            if waiting:
                Tick.objects.filter(pk=tick.pk).update(amount=sum(waiting), pack=0)
            elif tick.pot in over or (tick.pot not in ledger.uses and tick.day < cut.day):
                settled.append(tick.pk)
            else:
                dropped.append(tick.pk)
    Tick.objects.filter(pk__in=settled).update(is_settled=True)
    Tick.objects.filter(pk__in=dropped).delete()
    if facts:
        stock.stored.stock_notes.filter(key=key, noted_on__lt=before).delete()
    grams, days = measure_of(stock.foods[key]).grams, {fact.at: fact.moment.day for fact in facts}
    for lot in ledger.now:
        if lot.source not in kept and lot.free > NOISE and not lot.label.is_past(cut.day - ASKED_ABOUT_FOR):
            note = StockNote(shopping_list=stock.stored, kind=Kind.ADDED, key=key, grams=lot.free * grams)
            note.noted_at, note.noted_on, note.label = lot.source, days[lot.source], lot.label
            note.save()


def _carry_other(stock: Stock, key: str, cut: Moment) -> None:
    """Of words that were not understood, only the last note counts. A deleted food leaves nothing."""
    notes = stock.notes.get(key, [])
    if notes and key.startswith(LINE_PREFIX) and notes[-1].noted_on >= cut.day:
        notes = []
    elif notes and key.startswith(LINE_PREFIX) and notes[-1].is_vague:
        notes = notes[:-1]
    StockNote.objects.filter(pk__in=[note.pk for note in notes]).delete()
    stock.stored.ticks.filter(key=key, is_settled=False).update(is_settled=True)
