"""What the list's page can ask for. Each gives what to tell the person, and the fields of its opposite."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.shopping import changes, receipts, stocktaking, ticking
from mealplanner.shopping.dates import Span
from mealplanner.shopping.holdings import name_of
from mealplanner.shopping.models import Receipt
from mealplanner.shopping.reading import list_of

Outcome = tuple[str, dict[str, Any] | None]
_OLDEST = dt.timedelta(days=60)


@dataclass(frozen=True)
class Action:
    name: str
    key: str = ""  # to tick, several may be given with spaces between them
    text: str = ""
    on: bool = False
    amount: float | None = None
    id: str = ""
    age: float | None = None  # seconds
    unticked_at: dt.datetime | None = None
    note: int | None = None

    @property
    def ago(self) -> dt.timedelta:
        """A phone's clock may have been put back or forward in between."""
        return dt.timedelta(seconds=min(max(self.age or 0, 0), _OLDEST.total_seconds()))


def perform(user: User, span: Span, action: Action) -> Outcome:
    if action.name not in _ACTIONS:
        raise ValidationError(f"The action is one of {', '.join(_ACTIONS)}.")
    with receipts.once(user, action.id) as receipt:
        if receipt is None:
            return "", None
        key = " ".join(receipts.known_key(user, key) for key in action.key.split(" "))
        return _ACTIONS[action.name](user, span, replace(action, key=key), receipt)


def _tick(user: User, span: Span, action: Action, _receipt: Receipt) -> Outcome:
    if ticking.set_ticked(user, span, action.key.split(), action.on, action.amount, action.ago):
        return "", None
    is_stock = action.on and list_of(user).ticks.filter(key=action.key, pot=ticking.NO_POT, is_settled=False)
    return f"{changes.GONE} What you bought is in your kitchen." if is_stock else changes.GONE, None


def _untick_all(user: User, span: Span, action: Action, _receipt: Receipt) -> Outcome:
    unticked = ticking.untick_all(user, span, action.ago)
    undo = unticked and {
        "action": "tick_again",
        "unticked_at": unticked[0].isoformat(),
        "key": " ".join(unticked[1]),
    }
    return "Nothing is ticked now.", undo


def _tick_again(user: User, span: Span, action: Action, _receipt: Receipt) -> Outcome:
    if action.unticked_at is None:
        raise ValidationError("Say when the ticks were taken away.")
    ticking.tick_again(user, span, action.unticked_at, action.key.split())
    return "", None


def _add(user: User, _span: Span, action: Action, receipt: Receipt) -> Outcome:
    item = receipt.own_item = changes.add_own_item(list_of(user), action.text)
    return f"Added {item.text} under {item.aisle}.", None


def _remove(user: User, _span: Span, action: Action, _receipt: Receipt) -> Outcome:
    item = changes.set_removed(list_of(user), action.key, action.on)
    if action.on:
        return f"Removed {item.text}.", {"action": "remove", "key": action.key, "on": False}
    return f"{item.text} is back on the list.", None


def _staple(user: User, _span: Span, action: Action, _receipt: Receipt) -> Outcome:
    food = changes.food_to_stock(action.key, user)
    changes.set_staples(list_of(user), {food.key: action.on})
    where = "left off the list from now on" if action.on else "listed whenever it is needed"
    undo = {"action": "staple", "key": action.key, "on": not action.on}
    return f"{capfirst(name_of(food, user))} is {where}.", undo


def _have(user: User, span: Span, action: Action, _receipt: Receipt) -> Outcome:
    food, notes = changes.have_already(user, span, action.key)
    undo = {"action": "have_not", "note": notes[0].pk} if notes else None
    return f"Your kitchen has enough {name_of(food, user)} for these days.", undo


def _have_not(user: User, _span: Span, action: Action, _receipt: Receipt) -> Outcome:
    stocktaking.take_back(list_of(user), [action.note or 0])
    return "It is back on the list.", None


_ACTIONS: dict[str, Callable[[User, Span, Action, Receipt], Outcome]] = {
    "tick": _tick,
    "untick_all": _untick_all,
    "tick_again": _tick_again,
    "add": _add,
    "remove": _remove,
    "staple": _staple,
    "have": _have,
    "have_not": _have_not,
}
