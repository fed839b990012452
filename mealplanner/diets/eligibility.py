"""Which recipes of the catalogue a person may be offered, before any amounts are looked at."""

from collections.abc import Collection, Iterable

import numpy as np

from mealplanner.diets.rules import Preferences
from mealplanner.foods.food import Food
from mealplanner.foods.lookup.dislikes import NameIndex, split_dislikes, understand
from mealplanner.measures import allergen_mask
from mealplanner.recipes.catalogue import Catalogue
from recommender.algorithms.data import Mask

_CACHED_DISLIKES = 100

_names = NameIndex()


def free_of(catalogue: Catalogue, exclude: Collection[str]) -> Mask:
    """`Exclusions.allows`, for every recipe at once."""
    if not exclude:
        return np.ones(len(catalogue), dtype=bool)
    return catalogue.allergens_known & ~catalogue.holds_any(exclude)


def unverifiable(catalogue: Catalogue, exclude: Collection[str]) -> Mask:
    """Recipes that are held back only because a line of theirs was not recognised."""
    if not exclude:
        return np.zeros(len(catalogue), dtype=bool)
    return ~catalogue.allergens_known & ~catalogue.holds_any(exclude)


def disliked(catalogue: Catalogue, dislikes: tuple[str, ...]) -> Mask:
    cache: dict[tuple[str, ...], Mask] = catalogue.cache.setdefault("dislikes", {})
    mask = cache.get(dislikes)
    if mask is None:
        if len(cache) >= _CACHED_DISLIKES:
            cache.clear()
        texts = split_dislikes(dislikes)
        names = {name for text in texts for name in names_covered(catalogue, text)}
        allergens = allergen_mask(name for text in texts for name in understand(text).allergens)
        mask = cache[dislikes] = catalogue.has_any_food(names) | (catalogue.contained_mask & allergens != 0)
    return mask


def names_covered(catalogue: Catalogue, dislike: str) -> list[str]:
    """The catalogue's features and varieties that one dislike covers."""
    if _names not in catalogue.cache:
        _names.add(catalogue.feature_columns.keys() | catalogue.variety_columns.keys())
        catalogue.cache[_names] = True
    covered = _names.covered_by(understand(dislike))
    return [
        name for name in covered if name in catalogue.feature_columns or name in catalogue.variety_columns
    ]


def is_disliked(food: Food, dislikes: Iterable[str]) -> bool:
    return any(understand(text).covers_food(food) for text in split_dislikes(dislikes))


def too_demanding(catalogue: Catalogue, preferences: Preferences) -> Mask:
    """Past the person's limits on steps, ingredients or minutes."""
    demanding = np.zeros(len(catalogue), dtype=bool)
    for counts, limit in (
        (catalogue.step_count, preferences.max_steps),
        (catalogue.line_count, preferences.max_ingredients),
        (catalogue.minutes, preferences.max_minutes),
    ):
        if limit is not None:
            demanding |= counts > limit
    return demanding
