"""This installation's feedback as data to evaluate on."""

import numpy as np

from evaluation.offline import Data, EvaluationError
from mealplanner.accounts.models import User
from recommender.algorithms.data import Dataset
from recommender.snapshot import live_dataset


def live_data() -> Data:
    """Ratings and implicit events on shared recipes, folded by ζ, with people numbered afresh.

    Simulated people are left out, unless they are most of the data, as in a demo. Then everyone else is.
    """
    dataset = live_dataset(include_private=False)
    if not len(dataset.interactions):
        raise EvaluationError("Nobody has rated, planned or eaten a shared recipe yet.")
    invented = list(User.objects.filter(origin=User.Origin.SIMULATED).values_list("pk", flat=True))
    by_invented = np.isin(dataset.user_ids, invented)[dataset.interactions.users]
    simulated = bool(by_invented.mean() > 0.5)
    kept = dataset.interactions.take(by_invented == simulated)
    notes = []
    if left_out := len(by_invented) - len(kept):
        notes.append(f"Interactions of {'real' if simulated else 'simulated'} people left out: {left_out:,}.")
    numbers = np.arange(1, len(dataset.user_ids) + 1)
    return Data.from_dataset(Dataset(numbers, dataset.items, kept), simulated, notes)
