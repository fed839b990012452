"""What a sampled list was drawn from and asked for, so that another model can be asked for the same list."""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from recommender.algorithms import samplers
from recommender.algorithms.data import Floats, Indexes
from recommender.algorithms.rerankers import Request
from recommender.models import Pool

# A request is two bytes for each id from the first candidate's to the last's: these flags, and the nudge.
_ALLOWED, _LAST, _FIRST_GROUP = 1, 2, 4
_MOST_GROUPS = 6
_MOST_NUDGED = 2000  # of more candidates, only the shortlists' nudges are kept
_STEPS = 127  # of a nudge on either side of 0. It is stored above 0, which stands for "never asked"


class NotedNudge:
    """Rounds nudges to what a pool can hold, and notes them."""

    def __init__(self, nudge: Callable[[Indexes], Floats] | None, size: int) -> None:
        self._nudge, self.codes = nudge, np.zeros(size, np.uint8)

    def __call__(self, positions: Indexes) -> Floats:
        nudges = np.zeros(len(positions)) if self._nudge is None else np.nan_to_num(self._nudge(positions))
        self.codes[positions] = np.rint(np.clip(nudges, -1, 1) * _STEPS) + _STEPS + 1
        return _nudges(self.codes[positions])


def fields_of(
    user_id: int, draw: samplers.Draw, request: Request, nudge: NotedNudge, item_ids: Indexes
) -> dict[str, Any]:
    """A `Pool`'s. `draw` and `request` are over the sorted `item_ids`. The same list always gets one id."""
    candidates = np.flatnonzero(request.allowed)
    ids, groups = item_ids[candidates], request.preferred[:_MOST_GROUPS]
    if len(candidates) <= _MOST_NUDGED:
        nudge(candidates)
    flags = _ALLOWED + _LAST * request.last[candidates]
    for place, group in enumerate(groups):
        flags += (_FIRST_GROUP << place) * group[candidates]
    table = np.zeros((2, ids[-1] - ids[0] + 1), np.uint8)
    table[:, ids - ids[0]] = flags, nudge.codes[candidates]
    packed = base64.b64encode(zlib.compress(table.tobytes(), 1)).decode()
    fields = {
        "user_id": user_id,
        "items": item_ids[list(draw.pool)].tolist(),
        "share": draw.share,
        "request": {"k": request.k, "seed": request.seed, "groups": len(groups), "from": int(ids[0])},
        "candidates": packed,
    }
    return fields | {"id": hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:32]}


def request_of(pool: Pool, item_ids: Indexes) -> Request:
    """For `LiveModel.answer`, over the items with these ids. Those never nudged get the others' mean."""
    table = np.frombuffer(zlib.decompress(base64.b64decode(pool.candidates)), np.uint8).reshape(2, -1)
    columns = np.asarray(item_ids, np.int64) - pool.request["from"]
    flags, codes = table.take(columns, axis=1, mode="clip") * ((columns >= 0) & (columns < table.shape[1]))
    noted = table[1][table[1] > 0]
    usual = _nudges(noted).mean() if len(noted) else 0.0
    return Request(
        allowed=flags & _ALLOWED > 0,
        k=pool.request["k"],
        last=flags & _LAST > 0,
        nudge=np.where(codes > 0, _nudges(codes), usual).take,
        seed=pool.request["seed"],
        preferred=[flags & _FIRST_GROUP << place > 0 for place in range(pool.request["groups"])],
    )


def _nudges(codes: np.ndarray[Any, Any]) -> Floats:
    return np.asarray((codes.astype(np.float64) - _STEPS - 1) / _STEPS)
