"""Where the items come from. The setting ITEM_SOURCE names the function that gives them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from recommender.wired import wired

if TYPE_CHECKING:  # every command imports this module, and scipy is slow to load
    from recommender.algorithms.data import Items, Mask


@dataclass(frozen=True, eq=False)
class ItemSource:
    items: "Items"  # in order of id; the same object for as long as nothing changes
    public: "Mask"


def register_item_source(provider: Callable[[], ItemSource]) -> None:
    """Takes the setting's place."""
    settings.ITEM_SOURCE = provider


def current_items() -> ItemSource:
    provider: Callable[[], ItemSource] = wired("ITEM_SOURCE")
    return provider()
