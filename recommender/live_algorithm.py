"""Which algorithm serves whom."""

from recommender.algorithms import registry
from recommender.algorithms.pipeline import Pipeline
from recommender.algorithms.specs import scorer_of
from recommender.experiment_hook import Assignment, current_experiments
from recommender.models import LiveAlgorithm
from recommender.sql import rows

MAX_SPEC_LENGTH = 200


def live_spec() -> str:
    chosen = rows("SELECT spec FROM recommender_livealgorithm")
    return str(chosen[0][0]) if chosen else registry.DEFAULT


def storable(spec: str) -> Pipeline:
    """Raises ValueError for a spec that names no pipeline, or is too long to store."""
    if len(spec) > MAX_SPEC_LENGTH:
        raise ValueError(f"An algorithm and its parameters may take at most {MAX_SPEC_LENGTH} characters.")
    return Pipeline.parse(spec)


def set_live_spec(spec: str) -> None:
    """Raises ValueError as `storable` does. Retrain afterwards."""
    storable(spec)
    LiveAlgorithm.objects.update_or_create(pk=1, defaults={"spec": spec.strip()})


def assignment_for(user_id: int) -> Assignment:
    return current_experiments().assignment(user_id) or Assignment(live_spec())


def specs_in_use() -> list[str]:
    """The scorers that need a trained model."""
    of_arms = current_experiments().specs()
    return list(dict.fromkeys(map(scorer_of, [live_spec(), *of_arms])))
