"""Lists that need no model: recipes like this one, and recipes worth asking a newcomer about."""

import numpy as np

from recommender.algorithms.content import Content
from recommender.algorithms.data import Floats, Indexes, Items, Mask
from recommender.algorithms.ordering import best, shuffled


def similar_items(items: Items, item: int, allowed: Mask, k: int) -> Indexes:
    """Up to `k` allowed items, most alike first, by their rarer ingredients and title words."""
    cosines = Content.of(items).similarity_to(item)
    cosines[item] = 0
    return best(np.flatnonzero(allowed & (cosines > 0)), [cosines.take], max(k, 0))


def items_to_rate(
    items: Items, allowed: Mask, k: int, popularity: Floats | None = None, seed: int = 0
) -> Indexes:
    """`k` allowed items whose ratings would say most about someone's taste.

    Each adds the most ingredients that are not yet covered and that split the catalogue well. Popular
    items are preferred, since one can only rate a dish that one knows.
    """
    content, order = Content.of(items), shuffled(seed)
    known = np.zeros(len(items)) if popularity is None else np.log1p(np.maximum(popularity, 0))
    pool = best(np.flatnonzero(allowed), [known.take, order], max(400, k))
    if not len(pool):
        return pool
    held = content.features[pool]
    share = held.sum(axis=0) / len(pool)
    worth = np.sqrt(share) * (1 - share) ** 2 * ~content.basic * (1 + 4 * content.centrepiece)
    luck = np.random.default_rng(seed % 2**64).uniform(1, 1.25, len(pool))
    appeal = luck * (1 + 0.5 * known[pool] / max(known.max(), 1)) / np.sqrt(np.diff(held.indptr) + 3)
    vectors, open_ = content.dense(pool), np.ones(len(pool), bool)
    taken = []
    for _ in range(min(k, len(pool))):
        taken.append(choice := int(np.where(open_, (held @ worth + 1e-9) * appeal, -1).argmax()))
        open_[choice] = False
        worth[content.held_by(pool[choice])] *= 0.3
        appeal *= 1 - 0.9 * np.minimum(vectors @ vectors[choice], 1)
    return pool[taken]
