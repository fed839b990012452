"""What everyone has been cooking this week, this month and this year."""

import numpy as np

from recommender.algorithms.data import Floats, Interactions, Profile
from recommender.algorithms.history import Memorising
from recommender.algorithms.timeline import Timeline


class Trending(Memorising):
    """Σ exp(−age/τ) over strictly earlier interactions for τ of 7, 30 and 365 days, standardised, added."""

    name = "trending"
    label = "Trending"
    needs_times = True
    predicts_ratings = False
    grounds = "acclaim"

    def _build(self) -> None:
        self._timeline = Timeline(self.interactions, (7, 30, 365))
        self.interactions = self._timeline.events

    def observe(self, interactions: Interactions) -> None:
        self._timeline = self._timeline.extended(interactions)
        self.interactions = self._timeline.events

    def score(self, profile: Profile) -> Floats:
        total = np.zeros(len(self.items))
        if not len(total):
            return total
        for sums in self._timeline.sums(profile, len(total)):
            mean = sums.mean()
            sums -= mean
            spread = np.sqrt(sums @ sums / len(sums))
            if spread > 1e-12 * mean:
                total += sums / spread
        return total
