"""Which recipes of the catalogue a person may be offered, before any amounts are looked at."""

import re
from collections.abc import Collection

import numpy as np

from mealplanner.diets.rules import Preferences
from mealplanner.foods.analysis import features_for
from mealplanner.recipes.catalogue import Catalogue
from recommender.algorithms.data import Mask

_CACHED_DISLIKES = 100


def free_of(catalogue: Catalogue, exclude: Collection[str]) -> Mask:
    """With any exclusion, a recipe whose allergens are unknown is not safe."""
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
        chosen = np.zeros(len(catalogue.feature_columns))
        for dislike in dislikes:
            chosen[_columns_naming(catalogue, dislike)] = 1
        mask = cache[dislikes] = np.asarray(catalogue.features @ chosen > 0)
    return mask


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


def _columns_naming(catalogue: Catalogue, dislike: str) -> list[int]:
    """“Mushrooms” takes in “cream of mushroom soup”, but “olives” leaves “olive oil” alone."""
    names = set(features_for(dislike))
    stem = re.sub(r"(?:(?<=o)es|ies|s|y)$", "", dislike.strip().lower())
    pattern = re.compile(rf"\b{re.escape(stem)}(?:s|es|y|ies)?\b(?! oil)")
    return [
        column
        for name, column in catalogue.feature_columns.items()
        if name in names or (stem and stem in name and pattern.search(name))
    ]
