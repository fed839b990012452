"""Algorithms by name, as typed in a command or chosen by an admin."""

from typing import TypeVar

from recommender.algorithms import specs
from recommender.algorithms.als import Als
from recommender.algorithms.base import Algorithm
from recommender.algorithms.baselines import Mean, Popular, Random, UserMean
from recommender.algorithms.blend.model import Blend
from recommender.algorithms.cb import ContentBased
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.ease import Ease
from recommender.algorithms.hybrid import HybridIngredient, HybridRecipe
from recommender.algorithms.item_knn import ItemKnn
from recommender.algorithms.stage import check_name, name_in, parameters_in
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
    check_name(cls)
    if any(cls.name == own.name and cls is not own for own in _BUILT_IN):
        raise ValueError(f"{cls.name!r} is the name of a built-in algorithm. Choose another.")
    _classes[cls.name] = cls
    return cls


def available() -> dict[str, type[Algorithm]]:
    return dict(_classes)


def create(spec: str, seed: int = 0) -> Algorithm:
    """An unfitted scorer from `name` or `name:key=value,key=value`. Any later stages are only checked."""
    scorer, *later = specs.split(spec)
    algorithm = class_of(scorer)(seed=seed, **parameters_in(scorer))
    specs.stages(later)
    return algorithm


def class_of(scorer: str) -> type[Algorithm]:
    name, plus, stage = name_in(scorer).partition("+")
    if name.strip() not in _classes:
        raise ValueError(f"Unknown algorithm {name!r}. Choose from {', '.join(_classes)}.")
    if plus:
        raise specs.unknown_stage(stage)
    return _classes[name]
