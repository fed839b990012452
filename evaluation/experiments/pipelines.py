"""The arms as pipelines: giving them one reranker, telling how they differ, and promoting one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evaluation.experiments.models import Arm
from recommender.algorithms import specs
from recommender.algorithms.pipeline import Pipeline
from recommender.live_algorithm import live_spec


class Stages(NamedTuple):
    scorer: str
    reranker: str
    sampler: str


def stages_of(spec: str) -> Stages:
    """The later stages are empty for an algorithm that has left the settings: its experiment still opens."""
    try:
        pipeline = Pipeline.parse(spec)
    except ValueError:
        return Stages(specs.scorer_of(spec), "", "")
    return Stages(pipeline.scorer.lower(), pipeline.reranker.spec, pipeline.sampler.spec)


def with_one_reranker(arms: Sequence[Arm]) -> list[Arm]:
    """Where rerankers would differ, an arm that names none gets the first that is named, or else the site's.

    It keeps its own if another arm has the same scorer and names a different one: that is what they test.
    """
    parsed = {arm.algorithm: Pipeline.parse(arm.algorithm) for arm in arms if arm.algorithm}
    if len({pipeline.reranker.spec for pipeline in parsed.values()}) < 2:
        return list(arms)
    named = [pipeline for pipeline in parsed.values() if pipeline.names_reranker]
    common = named[0].reranker.spec if named else stages_of(live_spec()).reranker or "plain"

    def aligned(spec: str) -> str:
        own = parsed[spec]
        is_tested = any(other.scorer.lower() == own.scorer.lower() for other in named)
        keeps = own.names_reranker or is_tested or own.reranker.spec == common
        return spec if keeps else own.with_reranker(common)

    return [replace(arm, algorithm=arm.algorithm and aligned(arm.algorithm)) for arm in arms]


def rerankers_differ(arms: Sequence[Arm]) -> bool:
    return "the reranker" in differences(arms)


def differences(arms: Sequence[Arm]) -> list[str]:
    """What is not the same in all the arms that have a panel."""
    staged = [(arm, stages_of(arm.algorithm)) for arm in arms if arm.algorithm]
    aspects: dict[str, Callable[[Arm, Stages], object]] = {
        "the scorer": lambda arm, stages: stages.scorer,
        "the reranker": lambda arm, stages: stages.reranker,
        "sampling": lambda arm, stages: stages.sampler,
        "the length of the list": lambda arm, stages: arm.length,
        "reasons": lambda arm, stages: arm.reasons,
        "predicted stars": lambda arm, stages: arm.stars,
    }
    return [name for name, of in aspects.items() if len({of(*one) for one in staged} - {""}) > 1]


def promoted(spec: str) -> str:
    """The default that an arm would become: its scorer and reranker, and the site's sampling.

    Raises ValueError for an algorithm that has left the settings.
    """
    return Pipeline.parse(spec).with_sampler(stages_of(live_spec()).sampler or "top")


def is_default(spec: str) -> bool:
    return stages_of(spec)[:2] == stages_of(live_spec())[:2]
