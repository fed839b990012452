"""Every change to a shopping list. Each gives absolute values, so one that arrives twice counts once."""

from collections.abc import Collection, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.lines import read_line
from mealplanner.foods.personal import is_personal, personal_foods
from mealplanner.households.models import Member
from mealplanner.households.sharing import kitchen_of
from mealplanner.shopping.dates import Span
from mealplanner.shopping.models import MAX_TEXT_LENGTH, OWN_ITEM_PREFIX, OwnItem, ShoppingList, Tick
from mealplanner.shopping.needs import OTHER_AISLE, need_of_food
from mealplanner.shopping.reading import Shopping, may_stock, standing_own_items

MAX_OWN_ITEMS = 300
GONE = "That is no longer on the list."


@transaction.atomic
def set_ticked(user: User, span: Span, keys: Collection[str], ticked: bool, seen: float | None = None) -> int:
    """Gives how many of the keys are on the list.

    `seen` is the amount that the person had before them, which may be less than the plan now needs.
    """
    shopping = Shopping.load(user, span)
    _lock(shopping.stored)
    planned = [key for key in keys if key in shopping.totals]
    for key in planned:
        total, earlier = shopping.totals[key], shopping.ticks.get(key, [])
        amount = total.amount if seen is None else min(seen, total.amount)
        if ticked and earlier and sum(tick.amount for tick in earlier) >= amount:
            continue
        Tick.objects.filter(pk__in=[tick.pk for tick in earlier]).delete()
        if ticked:
            share = amount / total.amount if total.amount else 0
            Tick.objects.bulk_create(
                Tick(
                    shopping_list=shopping.stored,
                    key=key,
                    pot=pot,
                    day=shopping.pots[pot].first.day,
                    amount=part * share,
                )
                for pot, part in total.amounts.items()
            )
    own = _own_items(shopping.stored, keys).filter(removed_at=None)
    return len(planned) + own.update(ticked_at=timezone.now() if ticked else None)


@transaction.atomic
def add_own_item(stored: ShoppingList, text: str) -> OwnItem:
    """What is already waiting on the list in the same words is not added again."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        raise ValidationError({"text": f"Say what to buy, in at most {MAX_TEXT_LENGTH} characters."})
    _lock(stored)
    waiting = list(standing_own_items(stored).filter(ticked_at=None))
    if same := [item for item in waiting if item.text.casefold() == text.casefold()]:
        return same[0]
    if len(waiting) >= MAX_OWN_ITEMS:
        raise ValidationError(f"A list holds at most {MAX_OWN_ITEMS} items of your own. Tick some off first.")
    food = _named_food(text)
    return stored.own_items.create(text=text, aisle=food.aisle if food else OTHER_AISLE)


def set_removed(stored: ShoppingList, key: str, removed: bool) -> OwnItem:
    item = _own_items(stored, [key]).first()
    if item is None:
        raise Http404(GONE)
    item.removed_at = timezone.now() if removed else None
    item.save(update_fields=["removed_at"])
    return item


def food_to_stock(text: str, user: User | None = None) -> Food:
    """By key or name, and as it is bought: whoever keeps cooked rice in stock keeps rice."""
    table = current_table()
    own = (
        [food for food in personal_foods(user.pk, text) if food.name.casefold() == text.casefold()]
        if user
        else []
    )
    if is_personal(text):
        food = table.get(text) if user and may_stock(kitchen_of(user.pk), text) else None
    else:
        food = next(iter(own), None) or table.get(text) or _named_food(text)
    if food is None:
        raise ValidationError(f"No food is called “{text}”. Try a plainer name, such as “rice”.")
    return need_of_food(food, 0, table).food or food


@transaction.atomic
def set_staples(stored: ShoppingList, foods: Mapping[str, bool]) -> None:
    """By food key."""
    _lock(stored)
    stored.pantry |= foods
    stored.save(update_fields=["pantry"])


def carry_in(member: Member) -> None:
    """Whoever joins brings their items and ticks. The first member's pantry becomes the household's."""
    shared = ShoppingList.objects.get_or_create(household=member.household)[0]
    if own := ShoppingList.objects.filter(user=member.user).first():
        _move(own, shared, with_pantry=member.household.members.present().count() == 1)


def carry_out(member: Member) -> None:
    """The list stays with the household, unless nobody else does."""
    if not member.household.members.present().exists():
        shared = ShoppingList.objects.get_or_create(household=member.household)[0]
        _move(shared, ShoppingList.objects.get_or_create(user=member.user)[0], with_pantry=True)


def _move(source: ShoppingList, target: ShoppingList, *, with_pantry: bool) -> None:
    source.own_items.update(shopping_list=target)
    ticks = list(source.ticks.all())
    source.ticks.all().delete()
    Tick.objects.bulk_create(
        [Tick(shopping_list=target, key=t.key, pot=t.pot, day=t.day, amount=t.amount) for t in ticks],
        ignore_conflicts=True,
    )
    if with_pantry:
        set_staples(target, source.pantry)


def _named_food(text: str) -> Food | None:
    """Only if every word is understood: “apple shampoo” is not fruit."""
    reading = read_line(text, current_table())
    food = reading.food
    return food if food and (reading.allergens is not None or food.allergens is None) else None


def _own_items(stored: ShoppingList, keys: Collection[str]) -> QuerySet[OwnItem]:
    numbers = (key.removeprefix(OWN_ITEM_PREFIX) for key in keys if key.startswith(OWN_ITEM_PREFIX))
    return stored.own_items.filter(
        pk__in=[int(n) for n in numbers if n.isascii() and n.isdigit() and len(n) < 18]
    )


def _lock(stored: ShoppingList) -> None:
    stored.refresh_from_db(from_queryset=ShoppingList.objects.select_for_update(no_key=True))
