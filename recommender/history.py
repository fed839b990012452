"""One person's feedback as it is now."""

from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from recommender.algorithms.data import Floats, Indexes, Items, Mask, Profile
from recommender.algorithms.live import LOWEST_WELCOME_RATING
from recommender.alignment import find
from recommender.loaded import LoadedModel
from recommender.sql import rows


@dataclass(frozen=True, eq=False)
class History:
    user_id: int
    catalogue: Items
    positions: Indexes
    values: Floats
    times: Floats
    unwelcome: Indexes  # positions of what they dismissed or rated under 3
    taste: dict[str, float]

    @classmethod
    def load(cls, user_id: int, catalogue: Items, readable: Mask) -> "History":
        """Items outside `readable` are left out, so that no reason can name one."""
        feedback = rows(
            "SELECT item_id, value, time, dismissed FROM recommender_feedback"
            " WHERE user_id = %s AND value IS NOT NULL ORDER BY item_id",
            user_id,
        )
        item_ids, values, times, dismissed = np.array(feedback, dtype=np.float64).reshape(-1, 4).T
        positions = find(catalogue.ids, item_ids.astype(np.int64))
        kept = np.flatnonzero(positions >= 0)
        kept = kept[readable[positions[kept]]]
        unwelcome = kept[(values[kept] < LOWEST_WELCOME_RATING) | (dismissed[kept] > 0)]
        taste = rows("SELECT feature, strength FROM recommender_tastecorrection WHERE user_id = %s", user_id)
        return cls(
            user_id,
            catalogue,
            positions[kept],
            values[kept],
            np.nan_to_num(times[kept]),
            positions[unwelcome],
            dict(taste),
        )

    def profile(self, loaded: LoadedModel) -> Profile:
        columns = loaded.alignment.feature_columns
        return Profile(
            items=loaded.alignment.rows[self.positions],
            values=self.values,
            times=self.times,
            user=loaded.user_row(self.user_id),
            now=timezone.now().timestamp(),
            taste={columns[name]: strength for name, strength in self.taste.items() if name in columns},
        )
