"""Where the items come from. The application that owns them registers itself here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # every command imports this module, and scipy is slow to load
    from recommender.algorithms.data import Items, Mask


@dataclass(frozen=True, eq=False)
class ItemSource:
    items: "Items"  # in order of id; the same object for as long as nothing changes
    public: "Mask"


_providers: list[Callable[[], ItemSource]] = []


def register_item_source(provider: Callable[[], ItemSource]) -> None:
    _providers[:] = [provider]


def current_items() -> ItemSource:
    return _providers[0]()
