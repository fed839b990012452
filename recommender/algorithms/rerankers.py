"""Rerankers: from a scorer's opinion of every item to a short list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy import special

from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.lineup import NO_RULES, Lineup, Pick, Rules
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.samplers import SAMPLERS
from recommender.algorithms.stage import ListStage, check_name
from recommender.algorithms.taste import NEUTRAL


@dataclass(frozen=True, eq=False)
class Request:
    """What a list is asked for."""

    allowed: Mask  # the candidates. No stage may show anything else
    k: int
    last: Mask  # these come after all others
    nudge: Callable[[Indexes], Floats] | None = None  # -1 to 1 for each item of a shortlist; moves it mildly
    seed: int = 0  # settles ties and draws
    preferred: Sequence[Mask] = ()  # the best of each group gets a place near the top, in their order
    first_new: int = 0  # the items from this one on came after the training; the model fills it in


class Reranker(ListStage, ABC):
    """A subclass needs only `order`. It keeps no state, since every thread shares it."""

    @abstractmethod
    def order(self, opinion: Opinion, request: Request) -> list[Pick]:
        """The best `request.k` allowed items, or all of them."""

    def unwanted(self, opinion: Opinion) -> Mask:
        """Items that it holds back whatever their score. No sampler draws them."""
        return opinion.unwanted

    def liking(self, opinion: Opinion) -> Floats:
        """From 0 to 1 for every item, for a caller that chooses many at once, as auto-plan does."""
        scores, profile = opinion.scores, opinion.profile
        known = ~np.isnan(scores)
        liking = (np.nan_to_num(opinion.fallback_scores, nan=NEUTRAL) - 1) / 4
        if opinion.in_stars:
            liking[known] = (scores[known] - 1) / 4
        elif known.any():
            liking[known] = special.expit(
                (scores[known] - scores[known].mean()) / (scores[known].std() + 1e-9)
            )
        fans = opinion.crowd.fans(opinion.size)
        liking = 0.7 * liking + 0.3 * special.expit(3.0 * opinion.taste.evidence + 0.3 * np.log1p(fans))
        liking += 0.5 * (1 - liking) * np.clip(opinion.taste.corrected, 0, 1)
        liking[profile.items] = 0.2 * liking[profile.items] + 0.8 * (profile.values - 1) / 4
        liking[self.unwanted(opinion)] *= 0.2
        return np.asarray(np.clip(liking, 0, 1))


class Plain(Reranker):
    """The scorer's order, filled up from the fallbacks."""

    name = "plain"
    label = "Plain"

    @property
    def rules(self) -> Rules:
        return NO_RULES

    def order(self, opinion: Opinion, request: Request) -> list[Pick]:
        lineup = Lineup(opinion, request.k, request.nudge, request.seed, request.first_new, self.rules)
        return lineup.picks(
            request.allowed & ~request.last, request.allowed & request.last, request.preferred
        )

    def unwanted(self, opinion: Opinion) -> Mask:
        return self.rules.unwanted(opinion)


class Varied(Plain):
    """Varies the dishes, and keeps places for clear likes, favourites and a new recipe."""

    name = "varied"
    label = "Varied"

    @dataclass(frozen=True)
    class Parameters(Rules):
        pass

    parameters: Parameters

    @property
    def rules(self) -> Rules:
        return self.parameters


RerankerClass = TypeVar("RerankerClass", bound=type[Reranker])

_BUILT_IN: tuple[type[Reranker], ...] = (Varied, Plain)
_classes = {cls.name: cls for cls in _BUILT_IN}


def register(cls: RerankerClass) -> RerankerClass:
    """Make a class known by its `name`; a decorator. Registering a name again replaces the class."""
    check_name(cls)
    if cls.name in SAMPLERS or any(cls.name == own.name and cls is not own for own in _BUILT_IN):
        raise ValueError(f"{cls.name!r} is the name of a built-in stage. Choose another.")
    _classes[cls.name] = cls
    return cls


def available() -> dict[str, type[Reranker]]:
    return dict(_classes)
