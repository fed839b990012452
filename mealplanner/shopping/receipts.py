"""A phone sends a change until it has an answer. Its id makes it count once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.shopping.locking import lock
from mealplanner.shopping.models import OWN_ITEM_PREFIX, Receipt
from mealplanner.shopping.reading import list_of

NEW_ITEM_PREFIX = "new:"


@contextmanager
def once(user: User, change_id: str) -> Iterator[Receipt | None]:
    """None if the change has been made. One that fails, or has no id, leaves no receipt."""
    with transaction.atomic():
        lock(list_of(user))
        if change_id and Receipt.objects.filter(user=user, change_id=change_id).exists():
            yield None
            return
        receipt = Receipt(user=user, change_id=change_id)
        yield receipt
        if change_id:
            receipt.save()


def known_key(user: User, key: str) -> str:
    """Until the phone hears of it, an own item goes by the id of the change that added it."""
    if not key.startswith(NEW_ITEM_PREFIX):
        return key
    receipts = Receipt.objects.filter(user=user, change_id=key.removeprefix(NEW_ITEM_PREFIX))
    item = receipts.values_list("own_item", flat=True).first()
    return f"{OWN_ITEM_PREFIX}{item}" if item else key
