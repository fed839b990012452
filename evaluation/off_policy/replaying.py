"""Asking an algorithm for the lists that were shown, knowing only what came before each."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evaluation.off_policy.errors import OffPolicyError
from evaluation.off_policy.past import Past
from evaluation.off_policy.sample import Sample
from evaluation.online.logs import Numbering
from recommender.algorithms.live import LiveModel
from recommender.algorithms.rerankers import Request
from recommender.algorithms.samplers import Draw, chance

MOST_FITTINGS = 30
_LEAST_SECONDS_BETWEEN_FITTINGS = 3600
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class ShownList:
    """Items are rows of the catalogue. One that has been deleted is the row after the last."""

    user_id: int
    time: float
    request: Request
    items: Sequence[int]
    probabilities: Sequence[float]
    accepted: Sequence[bool]
    pool: Sequence[int]

    def could_show(self, place: int) -> Sequence[int]:
        return self.pool if place < len(self.pool) else self.items[place : place + 1]


def answers(
    spec: str, past: Past, lists: Iterable[ShownList], seconds: float
) -> Iterator[tuple[ShownList, Draw]]:
    """`lists` are in order of time, and span about so many `seconds`.

    As on the live site, a model observes the news between its fittings.
    """
    refit_after = max(seconds / MOST_FITTINGS, _LEAST_SECONDS_BETWEEN_FITTINGS)
    model, fitted_at, told_at = None, -math.inf, -math.inf
    for shown in lists:
        try:
            if model is None or shown.time - fitted_at >= refit_after:
                model, fitted_at = LiveModel.train(spec, past.dataset(shown.time)), shown.time
            else:
                model.observe(past.news(told_at, shown.time))
            draw = model.answer(past.profile(shown.user_id, shown.time), shown.request)
        except Exception as error:  # a researcher's own algorithm may raise anything
            raise OffPolicyError(f"{spec} failed with {type(error).__name__}: {error}") from error
        told_at = shown.time
        yield shown, draw


def sample_of(answered: Iterable[tuple[ShownList, Draw]], item_count: int) -> Sample:
    whole, fractional, slots, sums = array("q"), array("d"), Numbering(), _Sums(item_count + 1)
    wanted, unsupported, lists = 0.0, 0.0, 0
    for shown, draw in answered:
        lists += 1
        for place, item in enumerate(shown.items):
            odds, slot = _odds(draw, place), slots[shown.user_id, place]
            whole.extend((shown.user_id, item, place, slot))
            fractional.extend((shown.accepted[place], shown.probabilities[place], odds.get(item, 0.0)))
            sums.add(slot, odds)
            wanted += sum(odds.values())
            unsupported += sum(odds[other] for other in odds.keys() - shown.could_show(place))
    users, items, places, rows = np.array(whole).reshape(-1, 4).T
    clicks, propensities, chances = np.array(fractional).reshape(-1, 3).T
    target = sparse.csr_array(sparse.diags_array(1 / np.bincount(rows)) @ sums.table(len(slots)))
    share = min(unsupported / wanted, 1.0) if wanted else 1.0
    return Sample(users, items, places, clicks, propensities, chances, rows, target, share, lists)


def _odds(draw: Draw, place: int) -> dict[int, float]:
    """The probability of each item at this place. A sampler's own draw is not used: it may be the log's."""
    size = len(draw.pool)
    if draw.share is None or place >= size:
        return {pick.item: 1.0 for pick in draw.picks[place : place + 1]}
    return {item: chance(rank, place, size, draw.share) for rank, item in enumerate(draw.pool)}


class _Sums:
    """Slots × items, added up as they come, since a sampled list alone can have thousands of cells."""

    def __init__(self, width: int) -> None:
        self._table = sparse.csr_array((0, width))
        self._slots, self._items, self._odds = array("q"), array("q"), array("d")

    def add(self, slot: int, odds: dict[int, float]) -> None:
        self._slots.extend([slot] * len(odds))
        self._items.extend(odds)
        self._odds.extend(odds.values())
        if len(self._odds) > _CELLS_AT_ONCE:
            self.table(max(self._table.shape[0], max(self._slots) + 1))

    def table(self, height: int) -> sparse.csr_array:
        self._table.resize((height, self._table.shape[1]))
        cells = (np.array(self._odds), (np.array(self._slots), np.array(self._items)))
        self._table += sparse.csr_array(cells, self._table.shape)
        del self._slots[:], self._items[:], self._odds[:]
        return self._table
