"""This installation's feedback as data to evaluate on."""

from dataclasses import replace

import numpy as np

from evaluation.offline import Data, EvaluationError
from evaluation.offline.loading import Zeta, zeta_values
from mealplanner.accounts.models import User
from mealplanner.measures import ALLERGENS, MICRONUTRIENTS, MOST_INDEX
from mealplanner.recipes.catalogue import current_catalogue
from recommender import fold
from recommender.algorithms.data import Dataset, Interactions, Items
from recommender.alignment import find
from recommender.models import Feedback
from recommender.snapshot import live_dataset


def live_data(zeta: Zeta = None) -> Data:
    """Ratings and implicit events on shared recipes, folded by ζ, with people numbered afresh.

    Simulated people are left out, unless they are most of the data, as in a demo. Then everyone else is.
    """
    worth, dataset, notes = zeta_values(zeta), live_dataset(include_private=False), []
    if worth != fold.LIVE:
        dataset = replace(dataset, interactions=_folded_again(dataset, worth))
        notes.append(f"Events are folded by ζ with {worth}.")
    if not len(dataset.interactions):
        raise EvaluationError("Nobody has rated, planned or eaten a shared recipe yet.")
    invented = list(User.objects.filter(origin=User.Origin.SIMULATED).values_list("pk", flat=True))
    by_invented = np.isin(dataset.user_ids, invented)[dataset.interactions.users]
    simulated = bool(by_invented.mean() > 0.5)
    kept = dataset.interactions.take(by_invented == simulated)
    if left_out := len(by_invented) - len(kept):
        notes.append(f"Interactions of {'real' if simulated else 'simulated'} people left out: {left_out:,}.")
    numbers = np.arange(1, len(dataset.user_ids) + 1)
    data = Data.from_dataset(Dataset(numbers, _with_micronutrients(dataset.items), kept), simulated, notes)
    return replace(data, allergens=_allergens(data.items))


def _folded_again(dataset: Dataset, worth: fold.Values) -> Interactions:
    unrated = Feedback.objects.filter(stars=None).values_list(
        "user_id", "item_id", "dismissed", "eaten", "planned", "printed"
    )
    folded = {
        (user, item): fold.zeta(
            dismissed=dismissed, eaten=eaten > 0, planned=planned > 0, printed=printed, values=worth
        )
        for user, item, dismissed, eaten, planned, printed in unrated.iterator()
    }
    rows = dataset.interactions
    pairs = zip(dataset.user_ids[rows.users].tolist(), dataset.items.ids[rows.items].tolist(), strict=True)
    values = np.array(list(map(folded.get, pairs, rows.values.tolist())), dtype=np.float64)
    return replace(rows, values=values).take(~np.isnan(values))


def _with_micronutrients(items: Items) -> Items:
    """As they count under a maximum, since only that keeps a recipe out."""
    catalogue = current_catalogue()
    positions = find(catalogue.ids, items.ids)
    more = {key: np.append(catalogue.amounts[MOST_INDEX[key]], np.nan)[positions] for key in MICRONUTRIENTS}
    return replace(items, measures={**items.measures, **more})


def _allergens(items: Items) -> list[list[str] | None]:
    catalogue = current_catalogue()
    holding = {name: catalogue.holds_any([name]) for name in ALLERGENS}
    return [
        [name for name in ALLERGENS if holding[name][position]]
        if position >= 0 and catalogue.allergens_known[position]
        else None
        for position in find(catalogue.ids, items.ids).tolist()
    ]
