"""How much of what a list's cookings need is in the kitchen, is ticked, and is still to buy. Plain Python."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from mealplanner.foods.shop.shop_measures import Measure, to_buy
from mealplanner.shopping.ledger import NOISE, Ledger, Taking

_SLACK = 0.01  # of a weight or volume


class Ticked(Protocol):
    pot: int
    amount: float
    ticked_at: dt.datetime
    is_settled: bool


@dataclass(frozen=True)
class Shortfall:
    """All in the thing's own measure."""

    needed: float  # by the cookings that are listed
    amount: float  # of that, what the stock does not cover: what is ticked, and what is still to buy
    missing: dict[int, float]  # still to buy, for each cooking that is yet to come
    is_met: bool  # nothing more need be bought
    has_tick: bool
    from_stock: dict[int, list[Taking]]
    bought_for: list[int]  # the cookings to come that the stock does not cover

    @property
    def ticked(self) -> float:
        return max(self.amount - sum(self.missing.values()), 0)


def shortfall_of(
    needs: Mapping[int, float],
    cooked: Collection[int],
    ticks: Sequence[Ticked],
    ledger: Ledger | None,
    measure: Measure | None,
    *,
    recounted: bool = False,
) -> Shortfall:
    """`needs` are by pot, earliest first. What a `cooked` one took is listed only as far as it was ticked.

    What this list's own ticks bought counts as ticked, and any other lot as stock.
    """
    own = {tick.ticked_at for tick in ticks}
    takings = ledger.takings if ledger else {}
    done = sum(
        min(needs[pot], sum(t.amount for t in ticks if t.pot == pot)) for pot in needs if pot in cooked
    )
    coming = {pot: amount for pot, amount in needs.items() if pot not in cooked}
    from_stock = {
        pot: taken for pot in coming if (taken := [t for t in takings.get(pot, ()) if t.source not in own])
    }
    stocked = sum(taking.amount for taken in from_stock.values() for taking in taken)
    missing = {
        pot: max(amount - sum(t.amount for t in takings.get(pot, ())), 0) for pot, amount in coming.items()
    }
    needed = sum(coming.values())

    # What was ticked for a meal that has since been dropped serves this list's others, whatever its date.
    ticked = max(sum(tick.amount for tick in ticks) - done, 0)
    spare = ticked - (needed - stocked - sum(missing.values()))
    if ledger:
        settled = sum(tick.amount for tick in ticks if tick.is_settled and tick.pot not in cooked)
        spare = min(spare, settled + sum(lot.free for lot in ledger.lots if lot.source in own))
    for pot, amount in missing.items():
        missing[pot] -= (covered := max(min(amount, spare), 0))
        spare -= covered

    short = sum(missing.values())
    amount = max(needed - stocked, min(needed - short, ticked) + short if ticks else 0)
    if needed:
        is_met = _makes_do(needed - short, needed, measure)
        if ticks and measure and not recounted:  # whoever ticked off a part of a can has bought all of it
            is_met = is_met or to_buy(amount - short - NOISE, measure) >= to_buy(amount, measure)
    else:
        is_met = all(takings.get(pot) for pot in coming) or bool(ticks and not recounted)
    has_tick = bool(ticks) and (is_met or done + amount - short > NOISE)
    bought_for = [
        pot
        for pot, wanted in coming.items()
        if pot not in from_stock or sum(taking.amount for taking in from_stock[pot]) < wanted - NOISE
    ]
    return Shortfall(needed + done, amount + done, missing, is_met, has_tick, from_stock, bought_for)


def _makes_do(had: float, needed: float, measure: Measure | None) -> bool:
    if had >= needed - NOISE or measure is None:
        return had >= needed - NOISE
    return had >= (
        min(needed, to_buy(needed, measure)) - NOISE if measure.is_counted else needed * (1 - _SLACK)
    )
