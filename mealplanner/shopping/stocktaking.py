"""What people say of their stock. Each is one more note, so it is undone by taking the note away."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.foods.food import Food
from mealplanner.foods.packaged.personal import personal_foods
from mealplanner.foods.reading.lines import MAX_GRAMS
from mealplanner.foods.shop.needs import need_of_text
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.plans.pots import FROZEN_DAYS
from mealplanner.shopping.carrying_forward import carry_forward_if_due
from mealplanner.shopping.ledger import NOISE, Kind, Label
from mealplanner.shopping.locking import lock, stamp
from mealplanner.shopping.models import MAX_TEXT_LENGTH, ShoppingList, StockNote
from mealplanner.shopping.packing import pack_of, usual_amount
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.stock_text import Said, StockReader

MAX_TYPED_LENGTH = 10_000
MAX_TYPED_THINGS = 200
MAX_THINGS = 1000
_LEAST_REPRIEVE = 2  # days, for what is still good


@contextmanager
def taking_stock(user: User) -> Iterator[Stock]:
    """One person at a time."""
    with transaction.atomic():
        stock = Stock.load(user)
        lock(stock.stored)
        carry_forward_if_due(stock)
        yield stock


def reader_for(stock: Stock) -> StockReader:
    def own_food(name: str) -> Food | None:
        return next(
            (f for f in personal_foods(stock.user.pk, name) if f.name.casefold() == name.casefold()), None
        )

    return StockReader(stock.table, stock.shop.buying, stock.today, stock.shop.us, own_food)


def read_typed(stock: Stock, text: str) -> list[Said]:
    if len(text) > MAX_TYPED_LENGTH:
        raise ValidationError({"text": f"That is over {MAX_TYPED_LENGTH:,} characters. Add it in parts."})
    things: list[Said] = []
    for said in reader_for(stock).read(text.replace("\0", " ")):
        if len(things) == MAX_TYPED_THINGS:
            raise ValidationError({"text": f"That is over {MAX_TYPED_THINGS} things. Add them in parts."})
        if len(said.text) > MAX_TEXT_LENGTH and said.food is None:
            raise ValidationError(
                {"text": f"“{said.text[:30]}…” is too long. Put commas between the things."}
            )
        is_again = said.food and said.grams and any(earlier.food == said.food for earlier in things)
        things.append(replace(said, is_more=True) if is_again else said)
    if not things:
        raise ValidationError({"text": "Say what you have, such as “6 eggs, spinach by Thursday”."})
    return things


def state(stock: Stock, things: Iterable[Said]) -> list[StockNote]:
    """Each is all that there is of its food, unless it says “more”."""
    return store(stock, notes_of(stock, things))


def notes_of(stock: Stock, things: Iterable[Said]) -> list[StockNote]:
    notes = [note_of(stock, said) for said in things]
    new = {note.key for note in notes if note.grams or note.is_vague}.difference(stock.notes)
    if new and len(new) + len(stock.notes) > MAX_THINGS:
        raise ValidationError(f"A kitchen holds at most {MAX_THINGS:,} things. Remove some first.")
    return notes


def note_of(stock: Stock, said: Said) -> StockNote:
    food, grams = said.food, said.grams
    if food is None:
        return StockNote(kind=Kind.COUNTED, key=need_of_text(said.text).key, text=said.text, is_vague=True)
    if food.sold_by == "nothing":
        raise ValidationError(f"No stock is kept of {food.name}, which is never on the list.")
    if grams is not None and not 0 <= grams <= MAX_GRAMS:
        raise ValidationError({"grams": f"An amount is between 0 and {MAX_GRAMS // 1000} kg."})
    buying, each = stock.shop.buying(food), measure_of(food).grams
    is_part = grams is not None and grams < pack_of(food, buying) * each - NOISE
    is_open = said.is_open or (is_part and not _is_whole(grams or 0, food))
    times = [
        days for days in (buying.keeps_days, buying.opened_days if is_open else None) if days is not None
    ]
    is_frozen = said.is_frozen and bool(times)
    days = FROZEN_DAYS if is_frozen else min(times, default=None)
    since = said.since or stock.today
    note = StockNote(
        kind=Kind.ADDED if said.is_more else Kind.COUNTED,
        key=food.key,
        grams=usual_amount(food, buying) * each if grams is None else grams,
    )
    note.label = Label(
        use_by=said.use_by or (None if days is None else since + dt.timedelta(days=days)),
        is_estimate=said.use_by is None,
        is_vague=grams is None,
        is_frozen=is_frozen,
        may_freeze=buying.freezes and not (said.use_by or is_frozen),
        remark=said.doubt[:MAX_TEXT_LENGTH],
    )
    return note


def none_left(key: str) -> StockNote:
    return StockNote(kind=Kind.COUNTED, key=key)


def thrown_away(key: str) -> StockNote:
    """Only what is past its time."""
    return StockNote(kind=Kind.GONE, key=key)


def still_good(stock: Stock, food: Food, *, frozen: bool = False) -> StockNote:
    """What is past its time gets a quarter of its usual time again."""
    keeps = stock.shop.buying(food).keeps_days
    days = FROZEN_DAYS if frozen or keeps is None else max(keeps // 4, _LEAST_REPRIEVE)
    use_by = stock.today + dt.timedelta(days=days)
    return StockNote(kind=Kind.KEPT, key=food.key, use_by=use_by, is_frozen=frozen)


def store(stock: Stock, notes: list[StockNote]) -> list[StockNote]:
    """With the list locked."""
    moment = stock.moment
    for note, at in zip(notes, stamp(stock.stored, len(notes)), strict=True):
        note.shopping_list, note.noted_at = stock.stored, stock.as_of or at
        note.noted_on, note.already_cooked = moment.day, moment.cooked
    return StockNote.objects.bulk_create(notes)


@transaction.atomic
def take_back(stored: ShoppingList, note_ids: Collection[int]) -> bool:
    """False once they have been carried forward, or have stayed with a household that this person left."""
    lock(stored)
    stamp(stored)
    return bool(stored.stock_notes.filter(pk__in=note_ids).delete()[0])


def _is_whole(grams: float, food: Food) -> bool:
    """Four eggs of a box are not an opened egg."""
    measure = measure_of(food)
    return measure.is_counted and abs(grams / measure.grams - round(grams / measure.grams)) < 0.01
