"""The live feedback as a data set, for training and for offline evaluation."""

from itertools import islice

import numpy as np
from django.db.models import Max

from recommender.algorithms.data import Dataset, Floats, Interactions
from recommender.models import Feedback
from recommender.source import current_items

_ROWS_AT_ONCE = 50_000


def live_dataset(*, include_private: bool = True, up_to_id: int | None = None) -> Dataset:
    """One ζ-folded value per person and item.

    There are times unless no feedback at all is dated. Undated imports count as older than everything else.
    """
    source = current_items()
    # Ingredient names and tags that occur only in private items go with them.
    items = source.items if include_private else source.items.take(np.flatnonzero(source.public))
    user_ids, item_ids, values, times = _feedback_columns(up_to_id)
    known = np.isin(item_ids, items.ids)
    user_ids, users = np.unique(user_ids[known].astype(np.int64), return_inverse=True)
    positions = np.searchsorted(items.ids, item_ids[known]).astype(np.int64)
    undated = len(users) > 0 and bool(np.isnan(times[known]).all())
    interactions = Interactions(
        users, positions, values[known], None if undated else np.nan_to_num(times[known])
    )
    return Dataset(user_ids, items, interactions)


def last_feedback_id() -> int:
    return int(Feedback.objects.aggregate(last=Max("pk"))["last"] or 0)


def _feedback_columns(up_to_id: int | None) -> Floats:
    feedback = Feedback.objects.exclude(value=None).order_by("pk")
    if up_to_id is not None:
        feedback = feedback.filter(pk__lte=up_to_id)
    rows = feedback.values_list("user_id", "item_id", "value", "time").iterator(chunk_size=_ROWS_AT_ONCE)
    blocks = [np.empty((0, 4))]
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        blocks.append(np.array(batch, dtype=np.float64))
    return np.concatenate(blocks).T
