"""The one interface that every algorithm has, offline and live."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from numpy.typing import NDArray

from recommender.algorithms.data import Dataset, Floats, Interactions, Items, Profile
from recommender.algorithms.stage import Stage

if TYPE_CHECKING:
    from recommender.algorithms.opinion import Opinion

State = dict[str, NDArray[Any]]
Grounds = Literal["", "chance", "ties", "acclaim", "neighbours", "ingredients", "together", "similar"]


class Algorithm(Stage, ABC):
    """The scorer of a list. A subclass needs only `fit` and `score`.

    `observe` and `set_items` rebind attributes and never write into arrays, so a shallow copy of a model
    can be updated while other threads score with the original.
    """

    needs_features: ClassVar[bool] = False
    needs_times: ClassVar[bool] = False
    predicts_ratings: ClassVar[bool] = True
    ranks_by_stars: ClassVar[bool] = True  # False where `score` is on another scale than `predict`
    default_reranker: ClassVar[str] = "plain"  # for a spec that names none
    grounds: ClassVar[Grounds] = ""  # what a high score means, so that a reason can be true
    opinion_type: ClassVar["type[Opinion] | None"] = None  # for reasons that `grounds` cannot give
    # The keys of `state` that the parameters bear on. Models in which all the rest is equal share that.
    tuned_state: ClassVar[tuple[str, ...]] = ()

    seed: int = 0

    def __init__(self, *, seed: int = 0, **parameters: object) -> None:
        self.seed = seed
        super().__init__(**parameters)

    @abstractmethod
    def fit(self, dataset: Dataset) -> Self:
        """Learn from `dataset`, forgetting whatever was learned before."""

    @abstractmethod
    def score(self, profile: Profile) -> Floats:
        """One number for each item of the catalogue: higher is better, and NaN is no prediction."""

    def predict(self, profile: Profile) -> Floats:
        """The stars that this person would give each item, where `predicts_ratings` holds."""
        return self.score(profile)

    def strongest_link(self, profile: Profile, item: int) -> int | None:
        """Under the grounds "together" and "similar": the item of the profile that adds most to the score."""
        return None

    def observe(self, interactions: Interactions) -> None:
        """Take note of events newer than the training data. Their users may be new."""

    def set_items(self, items: Items) -> None:
        """Follow a changed catalogue, in which known items and features keep their numbers."""

    def state(self) -> State:
        """What was learned, as arrays that `numpy.savez` writes without pickle."""
        raise NotImplementedError(f"{type(self).__name__} cannot be saved: it has no state()")

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        """Become the model that gave `state`, over the catalogue as it is now."""
        raise NotImplementedError(f"{type(self).__name__} cannot be loaded: it has no restore()")

    def tuned(self, parameters: Any, state: Mapping[str, NDArray[Any]]) -> Self:
        """A shallow copy with another model's parameters and `tuned_state`. It is asked for each list."""
        raise NotImplementedError(f"{type(self).__name__} has a tuned_state, but no tuned()")
