"""Lists that need no model: recipes like this one, and recipes worth asking a newcomer about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.content import Content
from recommender.algorithms.data import Floats, Indexes, Items, Mask, Profile
from recommender.algorithms.interview import Interview
from recommender.algorithms.ordering import best, shuffled

JUDGED = 300  # items that stand for the catalogue
CANDIDATES = 150  # for each question


def similar_items(items: Items, item: int, allowed: Mask, k: int) -> Indexes:
    """Up to `k` allowed items, most alike first, by their rarer ingredients and title words."""
    cosines = Content.of(items).similarity_to(item)
    cosines[item] = 0
    return best(np.flatnonzero(allowed & (cosines > 0)), [cosines.take], max(k, 0))


def items_to_rate(
    items: Items,
    allowed: Mask,
    k: int,
    popularity: Floats | None = None,
    seed: int = 0,
    *,
    answers: Profile | None = None,
    skipped: Sequence[int] = (),
    turns: Sequence[Mask] = (),
    kinds: NDArray[Any] | None = None,
) -> Indexes:
    """The next `k` allowed items whose ratings would say most about someone's taste, given their `answers`.

    Questions come from the masks of `turns` in rotation, or from any allowed item where a mask has none
    left. Popular items are preferred, since one can only rate a dish that one knows, and those like a
    skipped one are put off.

    Ask again after every answer. Items after the first cannot follow one up, so they are spread out: over
    ingredients, and over `kinds`, a label for each item.
    """
    answers = answers or Profile(np.empty(0, np.int64), np.empty(0))
    known = np.zeros(len(items)) if popularity is None else np.log1p(np.maximum(popularity, 0))
    unasked = allowed.copy()
    unasked[[*answers.items.tolist(), *skipped]] = False

    def best_known(among: Mask, count: int) -> Indexes:
        return best(np.flatnonzero(among), [known.take, shuffled(seed)], count)

    anything = best_known(unasked, max(JUDGED, k))
    if k <= 0 or not len(anything):
        return anything[:0]
    groups = [best_known(unasked & turn, max(CANDIDATES, k)) for turn in turns[:k]] or [anything]
    interview = Interview(Content.of(items), anything, np.concatenate(groups), answers, skipped)
    luck = 1 + 0.25 * shuffled(seed + 1)(interview.items)  # so that a site's first ratings are spread
    appeal = luck * (1 + 0.5 * known[interview.items] / max(known.max(), 1))
    taken: list[int] = []
    for turn in range(min(k, len(anything))):
        among = np.setdiff1d(groups[turn % len(groups)], taken)
        places = interview.places(among if len(among) else np.setdiff1d(anything, taken))
        place = int(places[(interview.worth(places) * appeal[places]).argmax()])
        interview.suppose_answered(place)
        taken.append(int(interview.items[place]))
        if kinds is not None:
            appeal[kinds[interview.items] == kinds[taken[-1]]] *= 0.3
    return np.array(taken, np.int64)
