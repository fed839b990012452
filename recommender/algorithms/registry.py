"""Algorithms by name, as typed in a command or chosen by an admin."""

import re
from typing import TypeVar

from recommender.algorithms.als import Als
from recommender.algorithms.base import Algorithm
from recommender.algorithms.baselines import Mean, Popular, Random, UserMean
from recommender.algorithms.blend.model import Blend
from recommender.algorithms.cb import ContentBased
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.ease import Ease
from recommender.algorithms.hybrid import HybridIngredient, HybridRecipe
from recommender.algorithms.item_knn import ItemKnn
from recommender.algorithms.tfidf import TfIdf
from recommender.algorithms.trending import Trending

DEFAULT = "blend"

AlgorithmClass = TypeVar("AlgorithmClass", bound=type[Algorithm])

_BUILT_IN: tuple[type[Algorithm], ...] = (
    Blend,
    ContentBased,
    Collaborative,
    HybridRecipe,
    HybridIngredient,
    Ease,
    ItemKnn,
    Als,
    TfIdf,
    Trending,
    Popular,
    Mean,
    UserMean,
    Random,
)
_classes = {cls.name: cls for cls in _BUILT_IN}


def register(cls: AlgorithmClass) -> AlgorithmClass:
    """Make a class known by its `name`; a decorator. Registering a name again replaces the class."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", cls.name):
        raise ValueError(f"{cls.__name__} needs a name of lower-case letters, digits and underscores.")
    if any(cls.name == own.name and cls is not own for own in _BUILT_IN):
        raise ValueError(f"{cls.name!r} is the name of a built-in algorithm. Choose another.")
    _classes[cls.name] = cls
    return cls


def available() -> dict[str, type[Algorithm]]:
    return dict(_classes)


def create(spec: str, seed: int = 0) -> Algorithm:
    """An unfitted algorithm from `name` or `name:key=value,key=value`."""
    name, _, settings = spec.partition(":")
    name = name.strip().lower()
    if name not in _classes:
        raise ValueError(f"Unknown algorithm {name!r}. Choose from {', '.join(_classes)}.")
    parameters: dict[str, str] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise ValueError(f"{name}: write {setting.strip()!r} as key=value.")
        if key in parameters:
            raise ValueError(f"{name}: {key} is given twice.")
        if key in ("seed", "self"):
            raise ValueError(f"{name} has no parameter {key!r}. The seed is set for the whole run.")
        parameters[key] = value
    return _classes[name](seed=seed, **parameters)
